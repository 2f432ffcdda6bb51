//! The turns that a restriction relation removes from the search graph of this map:
//!
//! ```text
//! 1   2---3
//!     |   |
//! 4---5---6
//!     |
//! 7   8   9
//! ```

use std::collections::BTreeSet;

use wayline_costing::Profile;
use wayline_graph::VertexId;

use crate::fixtures::{Object, format_xml, make_node_grid, make_relation, make_way};
use crate::read_files;

const STREET: &str = "highway=residential";
const ONE_WAY: &str = "highway=residential, oneway=yes";

/// Returns a way for each line of the diagram. The digits of a way's id are its node ids.
fn make_streets() -> Vec<Object> {
    [45, 56, 52, 58, 23, 63].map(|id| make_way(id, &[id / 10, id % 10], STREET)).into()
}

/// Returns the node ids along every permitted path of up to four edges, and the counts of kept,
/// off-network and malformed restrictions.
fn enumerate_paths(profile: Profile, objects: &[Object]) -> (BTreeSet<String>, [usize; 3]) {
    let (network, report) =
        read_files(profile, &[format_xml(&[&make_node_grid(), objects].concat())]).unwrap();
    let (roads, search) = (&network.roads, &network.search);
    let format_node_id = |junction| roads.get_node_id(junction).to_string();
    let starts = (0..roads.edges.len() as u32 * 2).map(VertexId);
    let mut stack: Vec<_> =
        starts.map(|start| (format_node_id(network.get_junction(start)), start)).collect();
    let mut paths = BTreeSet::new();
    while let Some((path, vertex)) = stack.pop() {
        let path = path + format_node_id(roads.get_end(search.get_edge(vertex))).as_str();
        if path.len() < 5 {
            let arcs = search.iter_outgoing_arcs(vertex);
            let open_arcs = arcs.filter(|&(arc, _)| network.weights.turns.get(arc).is_open());
            stack.extend(open_arcs.map(|(_, head)| (path.clone(), head)));
        }
        paths.insert(path);
    }
    let counts =
        [report.restrictions_kept, report.restrictions_off_network, report.restrictions_malformed];
    (paths, counts)
}

/// Returns the minimal paths that a restriction prohibits, or the reason that it was skipped. In
/// `members`, `f45 n5 t52` means from way 45, via node 5, to way 52; `w` marks a via way.
fn describe_effect(profile: Profile, ways: &[Object], members: &str, tags: &str) -> String {
    let parse_member = |text: &str| {
        let (kind, role) = match &text[..1] {
            "f" => ("way", "from"),
            "n" => ("node", "via"),
            "w" => ("way", "via"),
            _ => ("way", "to"),
        };
        (kind, text[1..].parse().unwrap(), role)
    };
    let members: Vec<_> = members.split_whitespace().map(parse_member).collect();
    let tags =
        if tags.contains("type=") { tags.into() } else { format!("type=restriction, {tags}") };
    let restricted = [ways, &[make_relation(1, &members, tags.leak())]].concat();
    let ((before, _), (after, counts)) =
        (enumerate_paths(profile.clone(), ways), enumerate_paths(profile, &restricted));
    let is_minimal =
        |path: &&String| after.contains(&path[1..]) && after.contains(&path[..path.len() - 1]);
    match counts {
        [1, 0, 0] => {
            before.difference(&after).filter(is_minimal).cloned().collect::<Vec<_>>().join(" ")
        }
        [0, 1, 0] => "off".into(),
        [0, 0, 1] => "malformed".into(),
        _ => "-".into(),
    }
}

#[test]
fn members_and_restriction_values_determine_the_banned_paths() {
    for (members, tags, expected) in [
        ("f45 n5 t52", "restriction=no_left_turn", "452"),
        ("f45 n5 t45", "restriction=no_u_turn", "454"),
        ("f45 n5 t56", "restriction=only_straight_on", "452 454 458"),
        ("f45 f58 n5 t52", "restriction=no_entry", "452 852"),
        ("f45 n5 t52 t58", "restriction=no_exit", "452 458"),
        ("f45 w52 t23", "restriction=no_right_turn", "4523"),
        ("f45 w23 w52 t63", "restriction=no_u_turn", "45236"),
        ("f23 w52 t45", "restriction=only_right_turn", "3252 3256 3258"),
        ("f45 n5 t99", "restriction=only_left_turn", "off"),
        ("f45 w99 t23", "restriction=no_left_turn", "off"),
        ("f45 n5", "restriction=no_left_turn", "malformed"),
        ("f45 t52", "restriction=no_left_turn", "malformed"),
        ("f45 n5 t23", "restriction=no_left_turn", "malformed"),
        ("f45 w63 t23", "restriction=no_left_turn", "malformed"),
        ("f45 n5 t45", "restriction=only_straight_on", "malformed"),
        ("f45 n5 t52", "restriction=maybe", "malformed"),
        ("f45 n5 t52", "note=no value", "malformed"),
    ] {
        assert_eq!(
            describe_effect(Profile::car(), &make_streets(), members, tags),
            expected,
            "{members} {tags}"
        );
    }
}

#[test]
fn restriction_tags_select_the_affected_modes() {
    // An empty effect is that of a restriction that is stored for other vehicles.
    for (tags, expected) in [
        ("restriction=no_left_turn", ["452", "452"]),
        ("restriction=no_left_turn, except=psv; bicycle", ["452", "-"]),
        ("restriction=no_left_turn, except=motorcar", ["", "452"]),
        ("restriction:motor_vehicle=no_left_turn", ["452", "-"]),
        ("restriction:bicycle=no_left_turn", ["-", "452"]),
        ("restriction:hgv=no_left_turn", ["", "-"]),
        ("type=restriction:motorcar, restriction=no_left_turn", ["452", "-"]),
        ("restriction=no_left_turn, restriction:bicycle=give_way", ["452", "-"]),
        ("restriction:conditional=no_left_turn @ (Mo 07:00-09:00)", ["452", "452"]),
        ("restriction=no_left_turn, restriction:conditional=none @ Su", ["452", "452"]),
        ("restriction:conditional=no_left_turn @ (length>10)", ["", ""]),
        ("restriction=no_left_turn_on_red", ["-", "-"]),
    ] {
        let get_effect = |profile| describe_effect(profile, &make_streets(), "f45 n5 t52", tags);
        assert_eq!([Profile::car(), Profile::bike()].map(get_effect), expected, "{tags}");
    }
}

#[test]
fn ways_not_split_at_the_via_node_are_disambiguated() {
    for (cross_street_tags, members, tags, expected) in [
        (STREET, "f45 n5 t28", "restriction=no_left_turn", "452"),
        (STREET, "f45 n5 t28", "restriction=no_right_turn", "458"),
        (STREET, "f45 n5 t28", "restriction=no_straight_on", "malformed"),
        (STREET, "f28 n5 t28", "restriction=no_u_turn", "252 858"),
        (ONE_WAY, "f28 n5 t28", "restriction=no_u_turn", "off"),
        (ONE_WAY, "f28 n5 t28", "restriction=only_straight_on", "254"),
    ] {
        let ways = [make_way(45, &[4, 5], STREET), make_way(28, &[2, 5, 8], cross_street_tags)];
        assert_eq!(
            describe_effect(Profile::car(), &ways, members, tags),
            expected,
            "{members} {tags}"
        );
    }
}

#[test]
fn a_mandatory_turn_never_forces_a_cyclist_to_push() {
    let ways = [
        make_way(45, &[4, 5], STREET),
        make_way(56, &[5, 6], STREET),
        make_way(25, &[2, 5], ONE_WAY),
    ];
    assert_eq!(
        describe_effect(Profile::bike(), &ways, "f45 n5 t25", "restriction=only_left_turn"),
        "off"
    );
}
