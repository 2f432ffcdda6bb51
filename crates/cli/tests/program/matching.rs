//! `wayline match`

use serde_json::json;

use crate::CliHarness;

/// `(lon, lat, second)` of a trace through node 2 of `town.osm`, with an outlier far from any road.
const TRACE_POINTS: [(f64, f64, u8); 5] = [
    (-58.3930, -34.60004, 0),
    (-58.3915, -34.59997, 15),
    (-58.3910, -34.59000, 22),
    (-58.39003, -34.6005, 30),
    (-58.38996, -34.6020, 45),
];

/// Concatenates `format_point(lon, lat, timestamp)` for each of `TRACE_POINTS`.
fn format_trace(format_point: impl Fn(f64, f64, String) -> String) -> String {
    TRACE_POINTS
        .map(|(lon, lat, second)| format_point(lon, lat, format!("2024-05-01T08:30:{second:02}Z")))
        .concat()
}

fn create_trace_harness() -> CliHarness {
    let cli = CliHarness::new();
    let rows = format_trace(|lon, lat, time| format!("{lon},{lat},{time},8\n"));
    cli.write_file("trace.csv", format!("lon,lat,time,accuracy\n{rows}"));
    cli
}

#[test]
fn all_trace_formats_give_the_same_matching() {
    let cli = create_trace_harness();
    let expected = cli.get_json("match town.osm trace.csv --format json");
    assert_eq!(expected["matchings"][0]["way_ids"], json!([10, 11]));
    assert_eq!(expected["points"][2], json!(null));
    assert_eq!(expected["points"][3], json!({"matching": 0, "waypoint": 2, "rivals": 0}));

    let track = format_trace(|lon, lat, time| {
        format!(
            "<trkpt lat='{lat}' lon='{lon}'><time>{time}</time>\
             <extensions><x:accuracy>8</x:accuracy></extensions></trkpt>"
        )
    });
    let line_feature = json!({
        "type": "Feature",
        "geometry": {"type": "LineString", "coordinates": TRACE_POINTS.map(|point| [point.0, point.1])},
        "properties": {"coordTimes": TRACE_POINTS.map(|point| point.2), "accuracy": 8},
    });
    let points = TRACE_POINTS.map(|(lon, lat, second)| {
        let geometry = json!({"type": "Point", "coordinates": [lon, lat, 25]});
        json!({"type": "Feature", "geometry": geometry, "properties": {"Time": second, "accuracy": "8"}})
    });
    for (name, text) in [
        ("a.gpx", format!("<gpx><wpt lat='0' lon='0'/><trk><trkseg>{track}</trkseg></trk></gpx>")),
        ("b.geojson", line_feature.to_string()),
        ("c.txt", json!({"type": "FeatureCollection", "features": points}).to_string()),
    ] {
        cli.write_file(name, text);
        assert_eq!(
            cli.get_json(&format!("match town.osm {name} --format json")),
            expected,
            "{name}"
        );
    }
}

#[test]
fn matching_is_written_in_every_format() {
    let cli = create_trace_harness();
    let [text, stderr] = cli.run_command("match town.osm trace.csv --steps", 0);
    assert!(text.contains("4 points, confidence") && text.contains("ways  10 11"), "{text}");
    assert!(
        text.contains("Head east") && stderr.contains("skipped 1 of 5 points"),
        "{text} {stderr}"
    );
    let rows = cli.get_stdout("match town.osm trace.csv --format csv");
    assert_eq!(rows.lines().nth(3), Some("-58.391,-34.59,,,,,,,"));
    assert!(rows.lines().nth(1).unwrap().ends_with(",10,Calle Ñandú"), "{rows}");

    for name in ["out.gpx", "out.geojson"] {
        cli.get_stdout(&format!("match town.osm trace.csv -o {name}"));
        assert!(cli.get_stdout(&format!("match town.osm {name}")).contains("ways  10 11"));
    }
}

#[test]
fn unmatchable_trace_reports_the_cause() {
    let cli = create_trace_harness();
    let oversized_trace = format!("lon,lat\n{}", "1,1\n".repeat(100_001));
    for (name, text, status, cause) in [
        ("t.csv", "lon,lat\n", 1, "has no points"),
        ("t.csv", "lon,lat\n-58.395,-34.6\n", 1, "only one point"),
        ("t.csv", "lon,lat\n1,1\n1,1.001\n", 1, "off the map"),
        ("t.csv", "lat,lon\n-58.395,-34.6\n-58.394,-34.6\n", 1, "swapped"),
        ("t.csv", "lon,lat\n-58.395,-34.6\n500000,4000000\n", 1, "point 2 has the position"),
        ("t.csv", "lon,lat,time\n-58.395,-34.6,9\n-58.394,-34.6,5\n", 1, "backwards at point 2"),
        (
            "t.csv",
            "lon,lat,time\n1,1,1\n1,1,99\n1,1,2\n1,1,3\n1,1,0\n",
            1,
            "point 2 has a time 97 s later",
        ),
        ("t.csv", "lon,lat,time\n-58.395,-34.6,noon\n", 1, "line 2: the time"),
        ("t.csv", "lon,lat\n-58.395,-34.6\n-58.295,-34.6\n", 3, "joins any two"),
        ("t.csv", &oversized_trace, 1, "more than 100000 points"),
        ("t.gpx", "<gpx><trk><trkseg><trkpt lat='1' lon='1'/>", 1, "truncated"),
        ("t.gpx", "<gpx>\n<wpt lat='1'/></gpx>", 1, "line 2: a point has no number for lon"),
        ("t.gpx", "<html/>", 1, "not gpx"),
        ("t.json", r#"{"type":"Polygon","coordinates":[]}"#, 1, "neither a line nor a point"),
    ] {
        cli.write_file(name, text);
        cli.assert_fails(&format!("match town.osm {name} -o out.json"), status, &[name, cause]);
    }
    cli.assert_fails("match town.osm trace.csv --accuracy -1", 2, &["accuracy"]);
    cli.assert_fails("match town.osm trace.csv -o trace.csv", 1, &["trace.csv"]);
}

#[test]
fn custom_network_requires_coordinates() {
    let cli = create_trace_harness();
    cli.write_file("edges.csv", "source,target,weight\na,b,7\nb,c,0.5\n");
    cli.write_file("nodes.csv", "id,lon,lat\na,-58.4,-34.6\nb,-58.39,-34.6\nc,-58.39,-34.61\n");
    cli.assert_fails("match edges.csv trace.csv", 1, &["without coordinates", "--nodes"]);
    let matched =
        cli.get_json("match edges.csv trace.csv --nodes nodes.csv --undirected --format json");
    let cost = matched["matchings"][0]["cost"].as_f64().unwrap();
    assert!((cost - (0.3 * 7.0 + 0.2 * 0.5)).abs() < 0.01, "{matched}");
}

/// Returns a GPX track of 20 points along way 10. `get_date` maps a point's index to its date.
fn make_track(get_date: impl Fn(u8) -> &'static str) -> String {
    let points = String::from_iter((0..20).map(|index| {
        let (lon, date) = (-58.399 + 0.0002 * f64::from(index), get_date(index));
        let time = format!("{date}T09:00:{:02}Z", 3 * index);
        format!("<trkpt lat='-34.6' lon='{lon}'><time>{time}</time></trkpt>")
    }));
    format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
}

#[test]
fn outlier_date_is_ignored_and_out_of_order_section_is_rejected() {
    let (cli, date) = (CliHarness::new(), "2025-06-03");
    cli.write_file("track.gpx", make_track(|_| date));
    let expected = cli.get_stdout("match town.osm track.gpx");
    assert!(expected.contains("20 points"), "{expected}");
    let (future, past) = ("2045-01-17", "1970-01-01");
    for outlier in [(0, future), (9, future), (18, future), (1, past), (9, past), (19, past)] {
        cli.write_file(
            "track.gpx",
            make_track(|index| if index == outlier.0 { outlier.1 } else { date }),
        );
        assert_eq!(cli.get_stdout("match town.osm track.gpx"), expected, "{outlier:?}");
    }
    cli.write_file("track.gpx", make_track(|index| if index < 10 { date } else { past }));
    cli.assert_fails("match town.osm track.gpx", 1, &["backwards at point 11"]);
}

#[test]
fn gpx_route_includes_its_extension_points() {
    let cli = CliHarness::new();
    cli.write_file(
        "route.gpx",
        "<gpx><rte><rtept lat='-34.6' lon='-58.393'><time>2025-06-03T09:00:00Z</time>\
         <extensions><gpxx:RoutePointExtension><gpxx:rpt lat='-34.6' lon='-58.391'/>\
         <gpxx:rpt lat='-34.601' lon='-58.39'><gpxx:Subclass>00</gpxx:Subclass></gpxx:rpt>\
         </gpxx:RoutePointExtension></extensions></rtept>\
         <rtept lat='-34.602' lon='-58.39'><time>2019-01-01T09:00:00Z</time></rtept></rte></gpx>",
    );
    cli.write_file(
        "line.csv",
        "lon,lat\n-58.393,-34.6\n-58.391,-34.6\n-58.39,-34.601\n-58.39,-34.602",
    );
    let expected = cli.get_json("match town.osm line.csv --format json");
    assert_eq!(expected["matchings"][0]["way_ids"], json!([10, 11]));
    assert_eq!(cli.get_json("match town.osm route.gpx --format json"), expected);
}

#[test]
#[cfg(unix)]
fn trace_is_read_from_a_pipe() {
    use std::io::Write;
    use std::process::Stdio;

    let (cli, track) = (CliHarness::new(), make_track(|_| "2025-06-03"));
    cli.write_file("track.gpx", &track);
    let expected = cli.get_stdout("match town.osm track.gpx");
    for path in ["-", "/dev/fd/0"] {
        let mut command = cli.build_command(&format!("match town.osm {path}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(track.as_bytes()).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, expected.as_bytes(), "{path}");
    }
}
