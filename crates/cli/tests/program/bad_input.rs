//! Invalid input. Each error message names the input, the cause and a hint.

use serde_json::json;

use crate::{CliHarness, HELSINKI_PBF, ROUTE_COMMAND, TOWN_OSM};

#[test]
fn invalid_extract_is_rejected_and_the_existing_map_is_preserved() {
    let mut corrupt = HELSINKI_PBF.to_vec();
    corrupt[HELSINKI_PBF.len() / 2..][..64].fill(0xff);
    let history =
        TOWN_OSM.replace(r#"<node id="5""#, r#"<node id="5" version="2" visible="false""#);
    let waterways_only = TOWN_OSM.replace("highway", "waterway");
    let cases: [(&[u8], _); 7] = [
        (b"", ["is empty", "download"]),
        (&HELSINKI_PBF[..HELSINKI_PBF.len() / 2], ["truncated", "download"]),
        (&corrupt, ["corrupt", "download"]),
        (b"404 Not Found", ["not OSM data", ".osm.pbf"]),
        (history.as_bytes(), ["history file", "osmium time-filter"]),
        (b"<osmChange version='0.6'/>", ["change file", "name its extract first"]),
        (waterways_only.as_bytes(), ["no roads", "use an extract"]),
    ];
    let cli = CliHarness::new();
    cli.write_file("bad.wayline", "old");
    for (bytes, [cause, hint]) in cases {
        cli.write_file("bad.osm.pbf", bytes);
        for command_line in ["build bad.osm.pbf", "info bad.osm.pbf"] {
            cli.assert_fails(command_line, 1, &["bad.osm.pbf", cause, hint]);
        }
        assert_eq!(cli.read_file("bad.wayline"), b"old");
    }
}

#[test]
fn missing_file_directory_or_profile_is_named_in_the_error() {
    let cases = [
        ("build absent.osm.pbf", ["cannot read absent.osm.pbf", "check the path"]),
        ("build absent/town.osm", ["cannot read absent/town.osm", "check the path"]),
        ("info absent.wayline", ["cannot open absent.wayline", "check the path"]),
        ("build town.osm -o absent/map", ["cannot write absent/map", "check the directory"]),
        ("info town.osm -o absent/info", ["cannot write absent/info", "check the directory"]),
        ("build town.osm --profile bicycle", ["bicycle", "car, truck, bike, foot"]),
    ];
    for (command_line, phrases) in cases {
        CliHarness::new().assert_fails(command_line, 1, &phrases);
    }
}

#[test]
fn corrupt_or_newer_map_is_rejected() {
    let cli = CliHarness::new();
    cli.get_stdout("build town.osm");
    let map = cli.read_file("town.wayline");
    let invert_byte =
        |offset: usize| [&map[..offset], &[!map[offset]], &map[offset + 1..]].concat();
    let cases = [
        (map[..map.len() / 2].to_vec(), ["truncated", "build it again"]),
        (invert_byte(map.len() - 1), ["damaged", "build it again"]),
        (invert_byte(9), ["format version", "upgrade wayline"]),
        (Vec::new(), ["not a wayline map", "wayline build"]),
    ];
    for (bytes, [cause, hint]) in cases {
        cli.write_file("town.wayline", bytes);
        cli.assert_fails("info town.wayline", 1, &["town.wayline", cause, hint]);
    }
}

#[test]
fn invalid_point_error_names_the_point_and_the_cause() {
    let cases = [
        ("NaN,-34.6", ["is not a position", "-180 to 180"]),
        ("-58.4,-95", ["is not a position", "-90 to 90"]),
        ("-34.6,-58.4", ["swapped", "longitude first"]),
        ("-58.4,-33.6", ["111 km from the nearest road", "raise the snapping limit"]),
    ];
    let cli = CliHarness::new();
    for (point, [cause, hint]) in cases {
        cli.assert_fails(
            &format!("{ROUTE_COMMAND} --via {point}"),
            1,
            &["point 2", point, cause, hint],
        );
        cli.assert_fails(&format!("nearest town.osm {point}"), 1, &[point, cause, hint]);
    }
    assert!(cli.get_stdout("nearest town.osm -58.4,-33.6 --max-snap 120000").contains("way 10"));
}

#[test]
fn unsupported_format_is_named_in_the_error() {
    let cli = CliHarness::new();
    cli.write_file("edges.csv", "source,target\na,b\n");
    let files: [(&[u8], _); 5] = [
        (b"PK\x03\x04\x14\0\0\0xl/workbook.xml", "(xlsx)"),
        (b"PK\x03\x04\x14\0\0\0mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "(ods)"),
        (b"PK\x03\x04\x14\0\0\0doc.kml", "is KMZ"),
        (b"<?xml version=\"1.0\"?>\n<kml><Document/></kml>", "is KML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "(xls)"),
    ];
    for (bytes, format) in files {
        cli.write_file("input", bytes);
        for (command_line, hint) in [
            ("route town.osm --pairs input", "save it as CSV"),
            ("matrix town.osm --sources input", "save it as CSV"),
            ("build edges.csv --nodes input", "save it as CSV"),
            ("grid input --from 0,0 --to 0,0", "save it as CSV"),
            ("match town.osm input", "save it as GPX"),
            (&format!("{ROUTE_COMMAND} --speeds input"), "save it as CSV"),
            (&format!("{ROUTE_COMMAND} --avoid-area input"), "save it as GeoJSON"),
        ] {
            cli.assert_fails(command_line, 1, &["cannot read input", format, hint]);
        }
    }
}

#[test]
fn control_characters_in_input_are_not_printed() {
    let (cli, name) = (CliHarness::new(), "Main\u{1b}[31m\r\u{9b}\u{7f}St");
    let geometry = json!({"type": "LineString", "coordinates": [[4, 50], [4.01, 50]]});
    let feature = json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry});
    cli.write_file("line.geojson", feature.to_string());
    cli.write_file("type.geojson", json!({"type": name}).to_string());
    cli.write_file("edges.csv", format!("source,target,name,weight\n\"{name}\",b,\"{name}\",1\n"));
    cli.write_file("points.csv", format!("id,lon,lat,\"{name}\"\n\"{name}\",4,50\nb,4.01,50\n"));
    cli.write_file("profile.toml", format!("base = \"{name}\""));
    for (command_line, status) in [
        ("route line.geojson --from 4,50 --to 4.01,50 --steps", 0),
        ("route line.geojson --from 4,50 --to 4.01,50 --steps --format json", 0),
        ("route edges.csv --nodes points.csv --from 4,50 --to 4.01,50 --steps", 0),
        ("nearest line.geojson --points points.csv", 0),
        ("nearest line.geojson --points points.csv --format json", 0),
        ("matrix line.geojson --sources points.csv", 0),
        ("matrix line.geojson --sources points.csv --format json", 0),
        ("trip line.geojson --stops points.csv --format csv", 0),
        ("match line.geojson type.geojson", 1),
        ("info town.osm --profile profile.toml", 1),
    ] {
        let output = cli.run_command(command_line, status).concat();
        let has_control_character =
            output.contains(|character: char| character.is_control() && character != '\n');
        assert!(output.contains("Main") && !has_control_character, "{command_line}: {output:?}");
    }
}
