//! `wayline grid`

use std::io::{Cursor, Write};

use image::{DynamicImage, GrayImage, ImageFormat, Luma, Rgba, RgbaImage};
use serde_json::json;

use crate::CliHarness;

const TWO_WALLS_CSV: &str = include_str!("../../../../data/two-walls.csv");
const TWO_WALLS_COMMAND: &str = "grid two-walls.csv --from 0,0 --to 4,4";
const MOVING_AI_MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n.G@.\nTSW.\n....\n";
const ESRI_HEADER: &str = "ncols 4\nnrows 3\nxllcorner 10.5\nyllcorner -3\ncellsize 30\n";

fn create_two_walls_harness() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("two-walls.csv", TWO_WALLS_CSV);
    cli
}

/// Returns the text output for the path from the top left to the top right cell of a grid file
/// that is 4 cells wide.
#[track_caller]
fn render_path(contents: impl AsRef<[u8]>) -> String {
    let cli = CliHarness::new();
    cli.write_file("grid", contents);
    cli.get_stdout("grid grid --from 0,0 --to 3,0 --moves 4")
}

fn encode_png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn every_algorithm_finds_the_shortest_path_around_two_walls() {
    let cli = create_two_walls_harness();
    for (option, name) in [("", "jps"), ("--heuristic-weight 3", "astar")]
        .map(|(option, name)| (option.to_owned(), name))
        .into_iter()
        .chain(
            ["astar", "dijkstra", "greedy", "jps"]
                .map(|name| (format!("--algorithm {name}"), name)),
        )
    {
        let actual = cli.get_json(&format!("{TWO_WALLS_COMMAND} --moves 4 --format json {option}"));
        let path = actual["path"].as_array().unwrap();
        assert_eq!((&actual["cost"], &actual["algorithm"]), (&json!(8.0), &json!(name)));
        assert_eq!((path.len(), &path[0], &path[8]), (9, &json!([0, 0]), &json!([4, 4])));
    }
    let actual = cli.get_json(&format!("{TWO_WALLS_COMMAND} --format json --algorithm dijkstra"));
    assert_eq!((&actual["cost"], &actual["settled"]), (&json!(8.0), &json!(19)));
}

#[test]
fn small_grid_is_rendered_as_text() {
    let expected = "\
cost 8, 8 steps
astar settled 9 cells of this 5 by 5 uniform grid

S . x . .
* # # # .
* * * * *
x # # # *
x x . . G

S start   G goal   * path   # wall   x kept off
";
    let options = "--algorithm astar --moves 4 --avoid 2,0,2,0 --avoid 1,9,0,3";
    assert_eq!(
        create_two_walls_harness().get_stdout(&format!("{TWO_WALLS_COMMAND} {options}")),
        expected
    );
}

#[test]
fn obstacle_grid_is_parsed_equally_from_every_format() {
    let plain_csv = "0,0,1,0\n1,0,1,0\n0,0,0,0\n";
    let expected = render_path(plain_csv);
    assert!(expected.starts_with("cost 7, 7 steps"), "{expected}");
    let is_wall = |x, y| [(2, 0), (0, 1), (2, 1)].contains(&(x, y));
    let grey_image = GrayImage::from_fn(4, 3, |x, y| Luma([if is_wall(x, y) { 127 } else { 128 }]));
    let transparent_image =
        RgbaImage::from_fn(4, 3, |x, y| Rgba([0, 0, 40, if is_wall(x, y) { 250 } else { 9 }]));
    let mut gzip_encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip_encoder.write_all(MOVING_AI_MAP.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{}", plain_csv.replace(',', "\t"));
    let texts = [
        MOVING_AI_MAP,
        &format!("\u{feff}My map\r\n{}\r\n", MOVING_AI_MAP.to_uppercase().replace('\n', " \r\n")),
        &format!("{ESRI_HEADER}0 0 1 0 1 0\n1 0 0 0 0 0"),
        "# 3 rows\n  0  0 1\t0\n\n1 0 1 0 \r0.0e+00 0 0 -0",
        "Level 2;;;;\r\n;;;;\r\nA;B;C;D;\r\n0;0;1;0;\r\n1;0;1,0;0;\r\n0;0;0;0\r\n;;;;\r\n",
        "\"0\", 0, 1, 0\n1, 0, 1, 0\n \n0, 0, 0, 0",
        "P2\n# a plan\n4 3\n15\n15 8 7 9\n0 15 1 15\n15 15 15 15\n",
    ];
    let files = [
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip_encoder.finish().unwrap(),
        [b"P5 4 3 255\n", &grey_image.as_raw()[..]].concat(),
        encode_png(DynamicImage::from(grey_image.clone()).into_rgb16()),
        encode_png(grey_image),
        encode_png(transparent_image),
    ];
    for file in texts.map(Vec::from).into_iter().chain(files) {
        assert_eq!(render_path(&file), expected, "{}", file.escape_ascii());
    }
}

#[test]
fn cost_raster_is_parsed_equally_from_every_format() {
    let expected = render_path("1,2.5,#,1\n#,0,#,1\n9,1,1,1\n");
    assert!(expected.starts_with("cost 7.5, 7 steps"), "{expected}");
    let cells = "1 2.5 X 1\nX 0 X 1\n9 1 1 1\n";
    for text in [
        "1,2.5,,1\n,0,,1\n9,1,1,1\n",
        "sep=;\n1;2,500;;1\n;0;#;1\n9;1;1;1\n",
        "1 2,5 # 1\n# 0 # 1\n9 1 1 1\n",
        &format!("{ESRI_HEADER}{}", cells.replace('X', "-9999")),
        &format!("{}NODATA_value nan\n{}", ESRI_HEADER.to_uppercase(), cells.replace('X', "nan")),
        &format!(
            "{ESRI_HEADER}nodata_value -3.40282346639e+38\n{}",
            cells.replace('X', "-3.4028235e38")
        ),
    ] {
        assert_eq!(render_path(text), expected, "{text}");
    }
}

#[test]
fn cell_kind_is_inferred_unless_the_cells_option_is_set() {
    let cli = CliHarness::new();
    for (text, option, expected_cost) in [
        ("0,0,0\n0,0,0", "", 2.0),
        ("1,1,1\n1,1,1", "", 2.0),
        ("0,1,0\n0,0,0", "", 4.0),
        ("0,1,0\n0,0,0", "--cells costs", 0.0),
        ("0,1,0\n0,0,0\n#,0,0", "", 4.0),
        ("0,1,0\n0,#,0", "--cells costs", 1.0),
        ("0,7,0\n0,0,0", "", 0.0),
        ("0,-7,0\n0,0,0", "--cells walls", 4.0),
        ("0,1,2\n0,0,1\n0,1,1", "--cells costs", 2.0),
    ] {
        cli.write_file("grid", text);
        let command_line =
            format!("grid grid --from 0,0 --to 2,0 --moves 4 --format json {option}");
        assert_eq!(cli.get_json(&command_line)["cost"], expected_cost, "{text} {option}");
    }
}

#[test]
fn invalid_grid_file_reports_the_cause() {
    let cli = CliHarness::new();
    let complete_png = encode_png(GrayImage::new(40, 40));
    let texts = [
        ("", "no cells"),
        ("1,2\n3,-4\n", "cell 1,1 costs -4"),
        ("1,inf\n", "cell 1,0 costs inf"),
        ("1,2\r\n\r\nnan,4\r\n", "line 3: cell 0,1 is \"nan\""),
        ("x,0,0\n0,1,0\n", "line 1: cell 0,0 is \"x\""),
        ("NA,NA\n0,1\n", "line 1: cell 0,0 is \"NA\""),
        ("1,2,3\n4,5\n", "line 2: the row has 2 cells"),
        ("1\t1,200\n", "separator of thousands"),
        ("0,1\n,\n0,0\n", "row 1 is empty"),
        (",0,1,2\n0,5,5,5\n1,5,5,5\n2,5,5,5\n", "first row and column"),
        ("0,1,2\n0,0,1\n0,1,1", "column indices"),
        ("PK\x03\x04\0\0", "a ZIP archive"),
        ("1\0,\x002\0", "not a PNG"),
        ("1;1.200\n", "separator of thousands"),
        (&MOVING_AI_MAP.replace('W', "?"), "line 6: cell 2,1 is \"?\""),
        (&MOVING_AI_MAP.replace("height 3", "height 4"), "the height is 4"),
        (&MOVING_AI_MAP.replace("width 4", "width 4000000000000"), "more than 268435456 cells"),
        (&format!("{ESRI_HEADER}1 2 3"), "the file has 3 cells"),
        (&ESRI_HEADER.replace("nrows 3", "nrows 2.5"), "line 2: nrows is \"2.5\""),
        (&ESRI_HEADER.replace("nrows 3", "nrows 1e30"), "more than 268435456 cells"),
        ("P5 90000 90000 255\n", "more than 268435456 cells"),
    ];
    let files = texts.map(|(text, cause)| (text.as_bytes(), cause));
    for (file, cause) in
        files.into_iter().chain([(&complete_png[..complete_png.len() / 2], "corrupt")])
    {
        cli.write_file("bad.txt", file);
        cli.assert_fails("grid bad.txt --from 0,0 --to 0,0", 1, &["bad.txt", cause]);
    }
}

#[test]
fn each_failure_has_the_expected_exit_status() {
    let cli = create_two_walls_harness();
    cli.write_file("plan.png", encode_png(GrayImage::from_pixel(2, 2, Luma([255]))));
    for (arguments, status, phrase) in [
        ("two-walls.csv --from 0,0 --to 4,4 --avoid 2,0,2,4 --picture a.png", 3, "no route"),
        ("two-walls.csv --from 0,0 --to 4,4 --clearance 1", 3, "less clearance"),
        ("two-walls.csv --from 0,0 --to 4,4 --clearance 1.5", 1, "start (0,0) is too near"),
        ("two-walls.csv --from 0,0 --to 1,1", 1, "goal (1,1) is a wall"),
        ("two-walls.csv --from 5,0 --to 4,4", 1, "column from 0 to 4"),
        ("none.csv --from 0,0 --to 4,4", 1, "cannot read none.csv"),
        ("plan.png --from 0,0 --to 1,1 --picture plan.png", 1, "plan.png"),
        ("two-walls.csv --from 0,0 --to 4,4 -o two-walls.csv", 1, "two-walls.csv"),
        ("plan.png --from 0,0 --to 1,1 --picture a.jpg", 2, "extension of a.jpg to .png"),
        ("plan.png --from 0,0 --to 1,1 --cells costs", 2, "no costs"),
        ("plan.png --from -1,0 --to 1,1", 2, "from 0 at the top left"),
        ("plan.png --from 0,0 --to 1,1 --clearance -1", 2, "0 or more"),
        ("plan.png --from 0,0 --to 1,1 --heuristic-weight nan", 2, "0 to 1000"),
        ("plan.png --from 0,0 --to 1,1 --heuristic-weight 2 --algorithm jps", 2, "for astar"),
        ("two-walls.csv --from 0,0 --to 4,4 --cells costs --algorithm jps", 2, "use astar"),
    ] {
        cli.assert_fails(&format!("grid {arguments}"), status, &[phrase]);
    }
}

#[test]
fn picture_uses_a_distinct_colour_for_each_cell_kind() {
    let cli = CliHarness::new();
    cli.write_file("grid.csv", "1,1,1,1,1,1,1,1,1\n1,#,1,1,1,1,1,9,1\n");
    let options = "--algorithm dijkstra --avoid 6,1,6,1 --picture seen.png -o path.csv";
    cli.run_command(&format!("grid grid.csv --from 0,0 --to 2,0 {options}"), 0);
    assert_eq!(cli.read_file("path.csv"), b"x,y\n0,0\n1,0\n2,0\n");
    let rendered_image = image::load_from_memory(&cli.read_file("seen.png")).unwrap().into_rgb8();
    let pixels_per_cell = rendered_image.height() / 2;
    let get_colour = |[x, y]: [u32; 2]| {
        rendered_image
            [(x * pixels_per_cell + pixels_per_cell / 2, y * pixels_per_cell + pixels_per_cell / 2)]
            .0
    };
    let colours = [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [6, 1], [7, 1], [8, 1]].map(get_colour);
    assert_eq!(std::collections::HashSet::from(colours).len(), colours.len());
    assert_eq!(get_colour([8, 0]), get_colour([8, 1]));
}

#[test]
fn ambiguous_empty_cells_and_row_labels_are_rejected() {
    let cli = CliHarness::new();
    for (text, cause) in [
        ("0,1,0\n0,1,0\n0,1,\n", "cell 2,2 is empty"),
        (",a,b\n0,5,1\n1,5,1\n2,5,1\n", "row indices"),
    ] {
        cli.write_file("grid.csv", text);
        cli.assert_fails("grid grid.csv --from 0,0 --to 2,0", 1, &[cause, "--cells"]);
    }
}

#[test]
fn nodata_cell_does_not_turn_a_mask_into_costs() {
    let cli = CliHarness::new();
    cli.write_file("mask.asc", format!("{ESRI_HEADER}0 1 0 0\n0 1 0 0\n0 1 0 -9999\n"));
    cli.assert_fails("grid mask.asc --from 0,0 --to 2,0", 3, &["no route"]);
    cli.assert_fails("grid mask.asc --from 2,0 --to 3,2", 1, &["is a wall"]);
}

#[test]
fn cost_matrix_accepts_thousands_separators() {
    let expected = render_path("1,1200,300.5,1\n");
    assert!(expected.starts_with("cost 1501.5"), "{expected}");
    for text in ["1;1.200;300,5;1\n", "1\t1,200\t300.5\t1\n", "1;1.200,0;300,5;1\n"] {
        assert_eq!(render_path(text), expected, "{text}");
    }
}
