//! Elevation, loops and `wayline profile`.

use crate::{CliHarness, HELSINKI_PBF};

/// Builds `hills.wayline`: Helsinki by bike, on a plane that rises by 3 m in each 3 arc-seconds to the north.
pub fn build_hilly_map() -> CliHarness {
    let cli = CliHarness::new();
    let rows = (0..=1_200).rev().flat_map(|row: i16| [(3 * row).to_be_bytes(); 1_201]);
    cli.write_file("N60E024.hgt", Vec::from_iter(rows.flatten()));
    cli.write_file("helsinki.osm.pbf", HELSINKI_PBF);
    let [_, summary] =
        cli.run_command("build helsinki.osm.pbf --profile bike --elevation . -o hills.wayline", 0);
    assert!(summary.contains("from 1 raster"), "{summary}");
    cli
}

#[test]
fn routes_and_loops_have_elevations_in_every_format() {
    let cli = build_hilly_map();
    let command = "route hills.wayline --from 24.9410,60.1660 --to 24.9520,60.1741";
    let route = cli.get_json(&format!("{command} --profile road-bike --format json"));
    let elevations = route["elevations_m"].as_array().unwrap();
    assert_eq!(elevations.len(), route["geometry"]["coordinates"].as_array().unwrap().len());
    let rise_m = route["ascent_m"].as_f64().unwrap() - route["descent_m"].as_f64().unwrap();
    assert!((rise_m - 29.0).abs() < 2.0, "{rise_m}");
    assert!(cli.get_stdout(command).contains(" m up, "));
    assert!(cli.get_stdout(&format!("{command} --format gpx")).contains("<ele>59"));

    let route = cli
        .get_json("loop hills.wayline --from 24.944,60.170 --distance 2000 --seed 2 --format json");
    assert!((route["distance_m"].as_f64().unwrap() - 2_000.0).abs() < 200.0);
    assert_eq!(route["ascent_m"], route["descent_m"]);

    cli.assert_fails(
        "loop hills.wayline --from 24.944,60.170 --distance 15",
        2,
        &["--distance is 15", "metres"],
    );
    cli.assert_fails(&format!("{command} --elevation ."), 1, &["built already", "--elevation"]);
    cli.assert_fails("build town.osm --elevation N60E024.hgt", 1, &["N60E024.hgt", "covers none"]);
}

#[test]
fn a_printed_profile_can_be_used() {
    let cli = CliHarness::new();
    assert!(cli.get_stdout("profile").contains("\nwheelchair\n"));
    cli.write_file("own.toml", cli.get_stdout("profile wheelchair"));
    assert_eq!(cli.get_json("info town.osm --profile own.toml --format json")["mode"], "foot");
    cli.assert_fails("profile tandem", 1, &["tandem", "road-bike"]);
}
