//! Times of departure and arrival, and weekly speeds.

use crate::CliHarness;
use crate::deliveries::{DEPOT, FARM, HOUSE};

/// Builds the depot's map, in which the only road to the farm closes at night.
pub fn build_timed_map() -> CliHarness {
    let cli = CliHarness::new();
    let condition = r#"k="access:conditional" v="no @ (22:00-06:00); no @ fog""#;
    cli.write_file(
        "depot.osm",
        include_str!("depot.osm").replace(r#"k="maxweight" v="7.5""#, condition),
    );
    cli.write_file("week.csv", "way_id,day,hour,speed_kmh\n11,Mo-Fr,7,5\n11,Mo-Fr,8,5\n");
    let [_, report] = cli.run_command("build depot.osm", 0);
    assert!(report.contains(r#"2 conditions; 1 not understood, such as "fog""#), "{report}");
    cli
}

fn format_route_command(options: &str) -> String {
    format!("route depot.wayline --from {DEPOT} --to {FARM} {options}")
}

#[test]
fn route_has_local_times_at_each_point() {
    let cli = build_timed_map();
    let command =
        format_route_command(&format!("--via {HOUSE} --dwell 3600 --arrive-by 2027-07-01T10:00Z"));
    let route = cli.get_json(&format!("{command} --format json"));
    assert_eq!(route["arrival_time"], "2027-07-01T12:00:00+02:00");
    let [arrival, departure] =
        [&route["legs"][0]["arrival_time"], &route["legs"][1]["departure_time"]]
            .map(|time| time.as_str().unwrap());
    assert_eq!(arrival.replace("T10:", "T11:"), departure);
    assert!(cli.get_stdout(&command).contains(&format!("arrive {arrival}, depart {departure}")));
}

#[test]
fn weekly_speeds_apply_from_a_file_or_from_the_map() {
    let cli = build_timed_map();
    cli.run_command("build depot.wayline --weekly-speeds week.csv -o week.wayline", 0);
    assert!(cli.get_stdout("info week.wayline").contains("weekly edge speeds"));
    cli.write_file(
        "sheet.csv",
        "Speeds\n\nHour;Day;Way;km/h\n07:00;monday - FRI;11;5,0\n8;Mo,Tu-Fr;11;5\n",
    );
    let get_duration_s = |map: &str, options: &str| {
        let command =
            format!("route {map} --from {DEPOT} --to 4.41,50.805 --format json {options}");
        cli.get_json(&command)["duration_s"].as_f64().unwrap().round()
    };
    let sources = [
        ("week.wayline", ""),
        ("depot.wayline", "--weekly-speeds week.csv"),
        ("depot.wayline", "--weekly-speeds sheet.csv"),
    ];
    for (map, speeds) in sources {
        let durations_s = ["02T08:00", "06T08:00"]
            .map(|time| get_duration_s(map, &format!("{speeds} --depart-at 2027-03-{time}")));
        assert_eq!(durations_s, [253.0, 51.0], "{map} {speeds}");
    }
    assert_eq!(get_duration_s("week.wayline", ""), 51.0);
}

#[test]
fn every_service_takes_a_time() {
    let cli = build_timed_map();
    cli.write_file("stops.csv", format!("id,lon,lat\ndepot,{DEPOT}\nfarm,{FARM}\n"));
    cli.write_file(
        "pairs.csv",
        format!("from_lon,from_lat,to_lon,to_lat\n{DEPOT},{FARM}\n{DEPOT},{HOUSE}\n"),
    );
    let [day, night] =
        ["12:00", "23:00"].map(|time| format!("depot.wayline --depart-at 2027-03-02T{time}"));
    let get_outputs =
        |command: &str| [&day, &night].map(|map| cli.get_stdout(&command.replace("MAP", map)));
    assert_eq!(
        get_outputs("route MAP --pairs pairs.csv")
            .map(|output| output.contains("no route at this time")),
        [false, true]
    );
    assert_eq!(
        get_outputs(&format!("isochrone MAP --from {DEPOT} --minutes 9 --roads"))
            .map(|output| output.contains("4.416")),
        [true, false]
    );
    let [by_day, by_night] = get_outputs("matrix MAP --sources stops.csv");
    assert_ne!(by_day, by_night);
    let trip = cli.get_stdout(&format!("trip {day} --stops stops.csv --dwell 600 --format csv"));
    assert!(trip.contains("1,depot,0.00,0.0,,2027-03-02T12:00:00+01:00\n"), "{trip}");
}

#[test]
fn errors_name_their_cause() {
    let cli = build_timed_map();
    let cases: [(&str, i32, &[&str]); 6] = [
        ("--depart-at 2027-03-02T23:00", 3, &["at this time", "way 12"]),
        ("--depart-at 2027-03-28T02:30", 2, &["Europe/Brussels", "daylight saving"]),
        ("--depart-at now --arrive-by now", 2, &["--depart-at and --arrive-by"]),
        ("--arrive-by tomorrow", 2, &["--arrive-by", "2027-03-02T07:30"]),
        ("--dwell 60", 2, &["--dwell", "--depart-at"]),
        ("--weekly-speeds week.csv", 2, &["--depart-at"]),
    ];
    for (options, status, phrases) in cases {
        cli.assert_fails(&format_route_command(options), status, phrases);
    }
    for (row, phrase) in
        [("11,1,7,5", "the day is"), ("11,Mo,24,5", "the hour is"), ("11,Mo,7,0", "above 0")]
    {
        cli.write_file("bad.csv", format!("way_id,day,hour,speed_kmh\n{row}\n"));
        cli.assert_fails(
            &format_route_command("--depart-at now --weekly-speeds bad.csv"),
            1,
            &["bad.csv", phrase],
        );
    }
    cli.write_file("edges.csv", "from,to,weight\na,b,1\n");
    cli.assert_fails(
        "route edges.csv --from-node a --to-node b --depart-at now",
        2,
        &["edge list"],
    );
}

#[test]
fn time_does_not_change_a_stored_speed_on_a_road_without_conditions() {
    let cli = CliHarness::new();
    let way = |id, nodes: &[u8], tag: &str| {
        let nodes = String::from_iter(nodes.iter().map(|node| format!(r#"<nd ref="{node}"/>"#)));
        format!(r#"<way id="{id}">{nodes}<tag k="highway" v="primary"/><tag {tag}/></way>"#)
    };
    let nodes = (1..=7).map(|id| format!(r#"<node id="{id}" lat="60" lon="24.0{id}"/>"#));
    let ways = [
        way(1, &[1, 2], r#"k="maxspeed" v="80""#),
        way(2, &[2, 3, 4, 5], r#"k="maxspeed:hgv" v="30""#),
        way(3, &[5, 6], r#"k="maxspeed" v="80""#),
        way(4, &[6, 7], r#"k="access:conditional" v="no @ (07:00-09:00)""#),
    ];
    let elements = String::from_iter(nodes.chain(ways));
    cli.write_file("roads.osm", format!(r#"<osm version="0.6">{elements}</osm>"#));
    let rule = "[[rules]]\nwhen = { highway = \"primary\" }\nspeed_kmh = 80";
    cli.write_file("fast.toml", format!("base = \"truck\"\n{rule}"));
    cli.write_file("speeds.csv", "from_node,to_node,speed_kmh\n3,4,25\n");
    cli.get_stdout("build roads.osm --profile fast.toml --speeds speeds.csv -o map.wayline");
    let [untimed, timed] = ["", "--depart-at 2027-07-01T12:00"].map(|time| {
        cli.get_json(&format!(
            "route map.wayline --from 24.015,60 --to 24.055,60 --format json {time}"
        ))
    });
    assert_eq!(timed["duration_s"], untimed["duration_s"]);
}
