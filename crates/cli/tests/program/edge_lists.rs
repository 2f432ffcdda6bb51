//! Custom networks from edge lists, in CSV and DIMACS format.

use serde_json::{Value, json};

use crate::CliHarness;

const TBILISI_TO_BATUMI_OPTIONS: &str = "--from-node Tbilisi --to-node Batumi --format json";

/// Returns a harness with `georgia.csv`, `cities.csv` and the `georgia.wayline` built from them.
pub fn build_georgia_map() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("georgia.csv", include_str!("../../../../data/georgia-roads.csv"));
    cli.write_file("cities.csv", include_str!("../../../../data/georgia-cities.csv"));
    cli.run_command("build georgia.csv --undirected --nodes cities.csv", 0);
    cli
}

/// Writes `text` to the file `name`, and returns its route from node 1 to node 3 as JSON.
fn query_route(name: &str, text: &str, options: &str) -> Value {
    let cli = CliHarness::new();
    cli.write_file(name, text);
    cli.get_json(&format!("route {name} --from-node 1 --to-node 3 --format json {options}"))
}

#[test]
fn georgia_routes_match_the_textbook_example() {
    let cli = build_georgia_map();
    let query_georgia_route = |options| {
        cli.get_json(&format!("route georgia.wayline {TBILISI_TO_BATUMI_OPTIONS} {options}"))
    };
    let best = query_georgia_route("");
    assert_eq!(best["cost"], 371.264);
    assert_eq!(
        best["nodes"],
        json!(["Tbilisi", "Gori", "Khashuri", "Borjomi", "Akhaltsikhe", "Batumi"])
    );
    assert_eq!(best["edge_ids"], json!([2, 3, 5, 6, 14]));
    assert_eq!(query_georgia_route("--algorithm dijkstra")["settled"], 12);
    assert_eq!(query_georgia_route("--algorithm astar")["settled"], 6);
    let expected_detour = json!(["Tbilisi", "Gori", "Khashuri", "Kutaisi", "Samtredia", "Batumi"]);
    for closure in
        ["--close-edge Akhaltsikhe,Batumi", "--close-edge Batumi,Akhaltsikhe", "--close-way 14"]
    {
        assert_eq!(query_georgia_route(closure)["nodes"], expected_detour);
    }
    let route_by_coordinates = cli.get_json(
        "route georgia.wayline --from 44.8271,41.7151 --to 41.6367,41.6168 --format json",
    );
    assert_eq!(
        (&route_by_coordinates["cost"], &route_by_coordinates["nodes"]),
        (&best["cost"], &best["nodes"])
    );
}

#[test]
fn features_that_an_edge_list_lacks_are_omitted_or_rejected() {
    let cli = build_georgia_map();
    let route =
        cli.get_json(&format!("route georgia.csv --undirected {TBILISI_TO_BATUMI_OPTIONS}"));
    for field in ["distance_m", "duration_s", "geometry", "way_ids"] {
        assert_eq!(route.get(field), None, "{field}");
    }
    assert_eq!(route["waypoints"][0], json!({"name": "Tbilisi", "node_id": "Tbilisi"}));

    let command_line = "route georgia.csv --from-node Tbilisi --to-node Gori";
    cli.assert_fails(&format!("{command_line} --format gpx"), 1, &["no geometry", "--nodes"]);
    cli.assert_fails(&format!("{command_line} --steps"), 2, &["no directions", "--nodes"]);
    cli.assert_fails(&format!("{command_line} --avoid toll"), 1, &["no kinds of road"]);
    cli.assert_fails(&format!("{command_line} --tolerance 2"), 1, &["for GeoJSON lines"]);
    cli.assert_fails(
        &format!("{command_line} --close-edge Gori,Tbilisi"),
        1,
        &["swap the two nodes"],
    );
    cli.assert_fails("nearest georgia.csv 44.8,41.7", 1, &["no coordinates", "--nodes"]);
    cli.assert_fails("route georgia.csv --from-node Gori --to-node Tbilisi", 3, &["no route"]);
    cli.assert_fails(
        "route georgia.csv --from-node Tiblisi --to-node Gori",
        1,
        &["did you mean \"Tbilisi\""],
    );
    cli.assert_fails("info georgia.wayline --undirected", 1, &["built already"]);
    cli.assert_fails("build georgia.csv town.osm", 1, &["different kind"]);
    cli.assert_fails("build georgia.csv --nodes cities.csv -o cities.csv", 1, &["both an input"]);
}

#[test]
fn matrix_accepts_node_names_and_outputs_costs() {
    let cli = build_georgia_map();
    cli.write_file("ends.csv", "id\nTbilisi\nBatumi\n");
    assert_eq!(
        cli.get_stdout("matrix georgia.csv --sources ends.csv"),
        "source,target,cost\nTbilisi,Tbilisi,0.0\nTbilisi,Batumi,371.264\nBatumi,Tbilisi,\nBatumi,Batumi,0.0\n"
    );
    let cells = cli
        .get_json("matrix georgia.wayline --sources ends.csv --targets cities.csv --format json");
    assert_eq!((&cells[12]["target"], &cells[12]["cost"]), (&json!("Tbilisi"), &json!(371.264)));
    assert!((cells[12]["distance_m"].as_f64().unwrap() - 371_264.0 / 1.3).abs() < 10.0);
}

#[test]
fn common_header_variants_give_the_same_route() {
    for (text, options) in [
        ("source,target,weight\n1,2,0.1\n2,3,0.2\n1,3,0.4\n", ""),
        ("My roads\n\nTo;From;Length\r\n2;1;0,1\r\n;;\r\n3;2;0,2\r\n3;1;0,4\r\n", ""),
        ("# a graph\n1 2 0.1\n2 3 0.2\n", ""),
        (
            "source,target,length,length_m,cost,reverse_cost\n2,1,7,0.1,-7,7\n2,3,7,0.2,7,-7\n1,3,0,0,-1,1\n",
            "--metric distance",
        ),
        ("1,2,0.1\n2,3,0.2\n1,3,0.4\n", ""),
        ("id,source,target,cost,reverse_cost\n7,1,2,0.1,-1\n8,3,2,-1,0.2\n9,1,3,-2,0\n", ""),
        ("source,target,cost,reverse_cost\n2,1,0.1,5\n3,2,-1,0.2\n", "--undirected"),
        ("u,v,length,time\n1,2,9,0.1\n2,3,9,0.2\n1,3,1,0.4\n", "--metric time"),
        (
            "u,v,cost,Toll Fee,reverse_toll_fee\n1,2,9,0.1,\n3,2,9,7,0.2\n",
            "--weight-field toll_fee",
        ),
    ] {
        let route = query_route("roads.csv", text, options);
        assert_eq!(
            (&route["cost"], &route["nodes"]),
            (&json!(0.3), &json!(["1", "2", "3"])),
            "{text}"
        );
    }
    assert_eq!(query_route("roads.csv", "from,to\n1,2\n2,3\n", "")["cost"], 2.0);
}

#[test]
fn extreme_weight_ranges_are_routed_exactly_or_rejected() {
    let cli = CliHarness::new();
    cli.write_file("far.csv", "source,target,weight\n1,2,1e-9\n2,3,1e-9\n1,3,3e-9\n3,4,1e9\n");
    cli.assert_fails(
        "build far.csv",
        1,
        &["far.csv", "too far apart", "1000000000.0 from \"3\" to \"4\""],
    );
    let chain = String::from_iter(
        (4..500).rev().map(|node| format!("{node},depot,1\n{node},{},10.000001\n", node + 1)),
    );
    let chain = query_route("far.csv", &format!("from,to,weight\n{chain}1,4,0\n500,3,0\n"), "");
    assert!((chain["cost"].as_f64().unwrap() - 4_960.000_496).abs() < 1e-9);
    // A tiny weight cannot change the result if no competing path has a weight of its magnitude.
    assert_eq!(
        query_route("far.csv", "source,target,weight\n1,2,1e-9\n2,3,1e6\n1,3,2e6\n", "")["cost"],
        1e-9 + 1e6
    );
    assert_eq!(
        query_route("far.csv", "source,target,weight\n1,2,1e30\n2,3,2e30\n", "")["cost"],
        1e30 + 2e30
    );
}

#[test]
fn dimacs_parsing_ignores_whitespace_and_case() {
    for text in [
        "p sp 4 2\na 1 2 7\na 2 3 0\n",
        "\u{feff}c a title\r\n\r\nP SP\t4 2\r\n a  1 2 7 \r\nA 2 3 0",
    ] {
        assert_eq!(query_route("graph.txt", text, "")["cost"], 7.0);
    }
    let cli = CliHarness::new();
    cli.write_file("a.gr", "p sp 3 1\na 1 2 7\n");
    cli.write_file(
        "a.co",
        "p aux sp co 3\nv 1 -73530767 41085396\nv 2 -73530538 41086098\nv 3 0 0\n",
    );
    let route = cli.get_json("route a.gr --nodes a.co --from-node 1 --to-node 2 --format json");
    assert_eq!(route["geometry"]["coordinates"][0], json!([-73.530767, 41.085396]));
    cli.assert_fails("route a.gr --from-node 1 --to-node 3", 3, &["no route"]);
}

#[test]
fn invalid_edge_or_node_list_reports_the_cause() {
    let cli = CliHarness::new();
    for (name, text, cause) in [
        (
            "a.csv",
            "source,target,weight\na,b,1\nb,c,-1\n",
            "line 3: the weight -1.0 between \"b\" and \"c\" is negative",
        ),
        ("a.csv", "source,target,cost\na,b,-5\n", "line 2: the weight -5.0"),
        ("a.csv", "source,target,weight\na,b,NaN\n", "not a usable number"),
        ("a.csv", "source,target,weight\na,b,\n", "line 2: weight is \"\""),
        ("a.csv", "source,target,weight\na,,1\n", "line 2: a node has no name"),
        ("a.csv", "source,target,weight\na,b,\"1,200\"\n", "thousands or decimals"),
        ("a.csv", "source;target;weight\na;b;1.200\nb;c;900\n", "line 2: weight is \"1.200\""),
        ("a.csv", "source,target,weight\n", "no edge"),
        ("a.csv", "source,target,price\na,b,1\n", "--weight-field"),
        ("a.csv", "source,target,length,time\na,b,1,2\n", "two columns"),
        ("a.csv", "1,1,2,50\n", "no header"),
        ("a.csv", "a,b,1\n", "header source,target,weight"),
        ("a.gr", "c nothing", "no line `p sp"),
        ("a.gr", "a 1 2 3", "line 1: expected `p sp"),
        ("a.gr", "p sp 2 1\na 1 2", "line 2: the weight is \"\""),
        ("a.gr", "p sp 2 1\na 1 2 -3", "line 2: the weight is \"-3\""),
        ("a.gr", "p sp 2 1\na 1 3 3", "from 1 to 2"),
        ("a.gr", "p sp 2 2\na 1 2 3", "declares 2 arcs and has 1"),
        ("a.gr", "p sp 1000000000 0", "declares 1000000000 nodes"),
    ] {
        cli.write_file(name, text);
        cli.assert_fails(&format!("build {name}"), 1, &[name, cause]);
    }
    cli.write_file("a.csv", "source,target,fee\na,b,-1\n");
    cli.assert_fails("build a.csv --weight-field fee", 1, &["negative"]);
    cli.write_file("a.csv", "source,target,weight\na,b,1\n");
    for (text, cause) in [
        ("id,lon,lat\na,1,2\n", "no position for the node \"b\""),
        ("id,lon,lat\na,1,2\na,1,3\n", "line 3: the node \"a\" has two positions"),
        ("id,x,y\na,312562,4839261\n", "WGS 84"),
    ] {
        cli.write_file("nodes.csv", text);
        cli.assert_fails("build a.csv --nodes nodes.csv", 1, &["nodes.csv", cause]);
    }
}

#[test]
fn osm_node_ids_are_accepted_as_endpoints() {
    let cli = CliHarness::new();
    cli.write_file("helsinki.osm.pbf", crate::HELSINKI_PBF);
    cli.run_command("build helsinki.osm.pbf", 0);
    let [from, to] = ["24.941,60.166", "24.952,60.1741"].map(|point| {
        cli.get_json(&format!("nearest helsinki.wayline {point} --snap node --format json"))[0]
                ["node_id"]
                .clone()
    });
    let route_by_node_ids = cli.get_json(&format!(
        "route helsinki.wayline --from-node {from} --to-node {to} --format json"
    ));
    let route_by_coordinates = cli.get_json(
        "route helsinki.wayline --from 24.941,60.166 --to 24.952,60.1741 --snap node --format json",
    );
    assert_eq!(
        (&route_by_node_ids["cost"], &route_by_node_ids["geometry"]),
        (&route_by_coordinates["cost"], &route_by_coordinates["geometry"])
    );

    cli.write_file("bend.osm", r#"<osm version="0.6"><node id="1" lon="0" lat="0"/><node id="2" lon="0.001" lat="0"/>
        <node id="3" lon="0.001" lat="0.002"/><way id="9"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="residential"/></way></osm>"#);
    let route = cli.get_json("route bend.osm --from-node 2 --to-node 1 --format json");
    assert_eq!(
        (&route["distance_m"], &route["geometry"]["coordinates"]),
        (&json!(111.2), &json!([[0.001, 0.0], [0.0, 0.0]]))
    );
    cli.assert_fails("route bend.osm --from-node 4 --to-node 1", 1, &["\"4\"", "OSM id"]);
}

#[test]
fn close_way_matches_the_id_column_and_not_the_row_number() {
    let rows = "2,1,2,1\n3,2,3,1\n1,1,3,5\n4a,3,4,1\n-1,4,5,1\n";
    for id_column in ["id", "OSMID"] {
        let text = format!("{id_column},source,target,weight\n{rows}");
        assert_eq!(query_route("roads.csv", &text, "--close-way 1")["edge_ids"], json!([2, 3]));
        assert_eq!(query_route("roads.csv", &text, "--close-way 2")["edge_ids"], json!([1]));
    }
    let cli = CliHarness::new();
    cli.write_file("roads.csv", format!("id,source,target,weight\n{rows}"));
    let command_line = "route roads.csv --from-node 3 --to-node 5 --format json";
    assert_eq!(cli.get_json(command_line)["edge_ids"], json!([-2, -1]));
    cli.assert_fails(&format!("{command_line} --close-way 4"), 1, &["way 4 is not a road"]);
}

#[test]
fn thousands_and_decimal_separators_are_distinguished() {
    for text in [
        "source;target;weight\n1;2;1.200\n2;3;300,5\n",
        "source\ttarget\tweight\n1\t2\t1.200\n2\t3\t300,5\n",
        "source;target;cost;reverse_cost\n1;2;1.200;1\n3;2;7;300,5\n",
        "source,target,weight\n1,2,\"1,200\"\n2,3,300.5\n",
        "source;target;weight\n1;2;1,200\n2;3;300.5\n",
        "source;target;weight\n1;2;1\u{202f}200\n2;3;300,5\n",
        "1;2;1.200,25\n2;3;300,25\n",
    ] {
        assert_eq!(query_route("roads.csv", text, "")["cost"], 1500.5, "{text}");
    }
    let names_with_commas = "source,target,weight\n1,\"2,5\",1.250\n\"2,5\",3,1\n";
    assert_eq!(query_route("roads.csv", names_with_commas, "")["cost"], 2.25);

    let (cli, padding_rows) = (CliHarness::new(), "3\t4\t1\n".repeat(20_000));
    cli.write_file(
        "roads.csv",
        format!("from\tto\tweight\n1\t2\t1.200\n{padding_rows}2\t3\t300,5\n"),
    );
    cli.assert_fails("build roads.csv", 1, &["line 20003", "decimal separator differs"]);
}
