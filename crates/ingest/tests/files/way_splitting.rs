//! Splitting ways into edges, and measuring the edges.

use wayline_costing::Profile;
use wayline_graph::Network;

use crate::fixtures::{Object, format_xml, make_node, make_node_grid, make_way};
use crate::read_files;

fn build_car_network(objects: &[Object]) -> Network<'static> {
    read_files(Profile::car(), &[format_xml(&[&make_node_grid(), objects].concat())]).unwrap().0
}

#[test]
fn a_way_is_split_at_a_missing_node_but_not_at_a_repeated_node() {
    let roads = build_car_network(&[make_way(1, &[1, 2, 2, 99, 8, 9], "highway=primary")]).roads;
    let lengths: Vec<_> = roads.edges.iter().map(|edge| edge.length.0).collect();
    assert_eq!((lengths, roads.junctions.len()), (vec![1112, 1112], 4));
}

#[test]
fn the_halves_of_a_road_meet_at_the_antimeridian() {
    let longitudes = [179_999_000, 180_000_000, -180_000_000, -179_999_000];
    let mut map: Vec<_> =
        (11..).zip(longitudes).map(|(id, lon)| make_node(id, [lon, 0], "")).collect();
    map.extend([
        make_way(1, &[11, 12], "highway=primary"),
        make_way(2, &[13, 14], "highway=primary"),
    ]);
    let roads = build_car_network(&map).roads;
    let lengths: Vec<_> = roads.edges.iter().map(|edge| edge.length.0).collect();
    assert_eq!((lengths, roads.junctions.len()), (vec![1112, 1112], 3));
}

#[test]
fn a_road_may_pass_over_a_pole() {
    let ends = [make_node(11, [0, 89_999_000], ""), make_node(12, [180_000_000, 89_999_000], "")];
    let roads =
        build_car_network(&[&ends[..], &[make_way(1, &[11, 12], "highway=primary")]].concat())
            .roads;
    assert_eq!(roads.edges.iter().map(|edge| edge.length.0).sum::<u32>(), 2224);
}

#[test]
fn a_duration_tag_is_distributed_over_a_complete_way() {
    let get_durations_s = |nodes| -> Vec<_> {
        let ways = [
            make_way(1, nodes, "route=ferry, duration=20"),
            make_way(2, &[2, 5], "highway=primary"),
        ];
        let network = build_car_network(&ways);
        let roads = &network.roads;
        let ferry = roads.iter_edge_ids().filter(|&edge| roads.get_way(edge).osm_id == 1);
        ferry.map(|edge| network.weights.edges[edge].durations[0].seconds().round()).collect()
    };
    assert_eq!(get_durations_s(&[1, 2, 3]), [600.0; 2]);
    assert_eq!(get_durations_s(&[1, 2, 3, 99]), [27.0; 2]);
}

#[test]
fn a_tiny_edge_has_nonzero_length_and_duration() {
    let ends = [make_node(11, [0, 80_000_000], ""), make_node(12, [1, 80_000_000], "")];
    let network =
        build_car_network(&[&ends[..], &[make_way(1, &[11, 12], "highway=primary")]].concat());
    let (edge, weight) =
        network.roads.edges.iter().zip(network.weights.edges.iter()).next().unwrap();
    assert_eq!((edge.length.0, weight.durations.map(|duration| duration.0)), (1, [1, 1]));
}
