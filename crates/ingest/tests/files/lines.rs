//! The default direction fields of a GeoJSON line layer.

use serde_json::{Value, json};
use wayline_costing::Profile;
use wayline_graph::{Direction, Monitor};
use wayline_ingest::{Settings, read_network};

/// Builds a layer of a two-way line and a line with `properties`. Returns whether the latter is open
/// forward and backward, or `None` if it is skipped.
fn get_open_directions(profile: Profile, properties: &Value) -> Option<[bool; 2]> {
    let make_feature = |id: i32, properties: &Value| {
        let coordinates = [id, id + 1].map(|step| [f64::from(step) * 0.001, 0.0]);
        let geometry = json!({"type": "LineString", "coordinates": coordinates});
        json!({"type": "Feature", "id": id, "properties": properties, "geometry": geometry})
    };
    let features = [make_feature(1, &json!({})), make_feature(2, properties)];
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("roads.geojson");
    let layer = json!({"type": "FeatureCollection", "features": features});
    std::fs::write(&path, layer.to_string()).unwrap();

    let settings = Settings { profile, ..Settings::default() };
    let (network, report) = read_network(&[path], &settings, &Monitor::default()).unwrap();
    let (roads, weights) = (network.roads, network.weights);
    let edge =
        roads.iter_edge_ids().find(|&edge| roads.ways.get(roads.edges[edge].way).osm_id == 2);
    assert_eq!(report.ways_closed, usize::from(edge.is_none()));
    edge.map(|edge| Direction::BOTH.map(|direction| weights.is_open(edge.directed(direction))))
}

#[test]
fn a_reversible_line_is_closed_to_vehicles() {
    let properties = json!({"oneway": "reversible"});
    assert_eq!(get_open_directions(Profile::car(), &properties), None);
    assert_eq!(get_open_directions(Profile::bike(), &properties), None);
    assert_eq!(get_open_directions(Profile::foot(), &properties), Some([true, true]));
}

#[test]
fn bikes_prefer_oneway_bicycle() {
    let (forward, both) = (Some([true, false]), Some([true, true]));
    for (properties, expected) in [
        (json!({"oneway": "yes", "oneway:bicycle": "no"}), [forward, both]),
        (json!({"oneway": "yes", "oneway:bicycle": "opposite"}), [forward, both]),
        (json!({"oneway": "reversible", "oneway:bicycle": "no"}), [None, both]),
        (json!({"oneway:bicycle": "yes"}), [both, forward]),
        (json!({"oneway": "yes", "oneway:bicycle": null}), [forward, forward]),
        (json!({"oneway": "yes", "oneway:bicycle": "sometimes"}), [forward, forward]),
    ] {
        let actual = [Profile::car(), Profile::bike()]
            .map(|profile| get_open_directions(profile, &properties));
        assert_eq!(actual, expected, "{properties}");
    }
}
