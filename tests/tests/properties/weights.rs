//! The weights of random profiles, compared with a reference that evaluates each edge separately.

use std::collections::BTreeSet;

use geo::{Intersects, LineString, Polygon};
use serde_json::Value;
use wayline::{Direction, Interrupt, LonLat, Metric, Profile};
use wayline_costing::tags::{Context, Tags};
use wayline_costing::weighting::Weighting;
use wayline_costing::{evaluate_node, evaluate_way, parse_usable_class};
use wayline_graph::{Access, DirectedEdge, JunctionId, Monitor, Network};
use wayline_tests::{OsmData, assert_near, parse_profile};

use crate::create_rng;
use crate::random_profile::{ProfileCase, for_each_profile_case};

fn parse_tags(text: &str) -> Vec<(&str, &str)> {
    text.split_whitespace().filter_map(|tag| tag.split_once('=')).collect()
}

/// Returns the value of a rule's `key` on `edge`, from the OSM data.
fn get_value(case: &ProfileCase<'_>, edge: DirectedEdge, key: &str) -> String {
    let (osm, roads) = (&case.random_network.osm, &case.file.map().network.roads);
    let tags = parse_tags(&osm.ways[&roads.get_way(edge.edge()).osm_id].1);
    let find_tag = |key| tags.iter().find(|tag| tag.0 == key).map(|tag| tag.1);
    let value = match key {
        "@class" => find_tag("highway").or(find_tag("route")),
        "@maxspeed_kmh" => find_tag("maxspeed:backward")
            .filter(|_| edge.direction() == Direction::Backward)
            .or(find_tag("maxspeed")),
        "@area" => {
            let line =
                LineString::from_iter(roads.iter_node_ids(edge.edge()).map(|id| osm.nodes[&id].0));
            let areas = case.json["areas"].as_object().unwrap().iter().filter(|(_, ring)| {
                let ring: Vec<(f64, f64)> = serde_json::from_value((*ring).clone()).unwrap();
                Polygon::new(ring.into(), vec![]).intersects(&line)
            });
            return Vec::from_iter(areas.map(|(name, _)| name.as_str())).join(";");
        }
        _ => find_tag(key),
    };
    value.unwrap_or_default().replace('~', " ")
}

fn is_match(expected: &Value, value: &str) -> bool {
    match expected {
        Value::String(text) => value.split(';').any(|item| item.eq_ignore_ascii_case(text)),
        Value::Array(items) => items.iter().any(|item| is_match(item, value)),
        range => value.parse().is_ok_and(|number: f64| {
            range["min"].as_f64().is_none_or(|min| number >= min)
                && range["max"].as_f64().is_none_or(|max| number <= max)
        }),
    }
}

/// Returns the indices of the rules that apply to `edge`.
fn find_rules(case: &ProfileCase<'_>, edge: DirectedEdge) -> Vec<usize> {
    let test_clause = |clause: &Value| {
        let mut conditions = clause.as_object()?.iter();
        Some(conditions.all(|(key, expected)| is_match(expected, &get_value(case, edge, key))))
    };
    let applies = |&index: &usize| {
        let rule = &case.json["rules"][index];
        test_clause(&rule["when"]) != Some(false) && test_clause(&rule["unless"]) != Some(true)
    };
    (0..case.profile.rule_count()).filter(applies).collect()
}

/// Asserts the access, the duration and the cost of `edge`.
fn assert_edge_weight(case: &ProfileCase<'_>, edge: DirectedEdge) {
    let (osm, network) = (&case.random_network.osm, &case.file.map().network);
    let (roads, direction) = (&network.roads, edge.direction() as usize);
    let mut tags = parse_tags(&osm.ways[&roads.get_way(edge.edge()).osm_id].1);
    let stored_tags = roads.tags.sets.iter_tags(roads.tags.ways.get(roads.edges[edge.edge()].way));
    tags.extend(stored_tags.filter(|(key, _)| key.starts_with('@')));
    let context =
        &Context { vehicle: network.weights.vehicle, ..Context::new(case.profile.mode()) };
    let class = parse_usable_class(&Tags::new(&tags)).unwrap();
    let way = evaluate_way(&case.profile, context, &Tags::new(&tags), class);
    let base = way.directions[direction];
    let way_edges = roads.iter_way_edges(roads.edges[edge.edge()].way);
    let way_length_m: f64 = way_edges.map(|edge| roads.edges[edge].length.metres()).sum();

    let mut speed_kmh =
        way.duration.map_or(base.speed_kmh(), |duration| 3.6 * way_length_m / duration.seconds());
    let (mut access, mut cost_factor) = (base.access, 1.0);
    for rule in find_rules(case, edge).into_iter().map(|index| &case.json["rules"][index]) {
        speed_kmh = rule["speed_kmh"].as_f64().unwrap_or(speed_kmh);
        speed_kmh *= rule["speed_factor"].as_f64().unwrap_or(1.0);
        speed_kmh = speed_kmh.min(rule["max_speed_kmh"].as_f64().unwrap_or(f64::INFINITY));
        cost_factor *= rule["cost_factor"].as_f64().unwrap_or(1.0);
        let level = (0..5).map(Access::from_byte).find(|level| rule["access"] == level.name());
        access = level.map_or(access, |level| level.max(way.min_access[direction]));
    }
    access = access.max(base.vehicle_access.access);
    if let Some(max_speed_kmh) =
        case.json["max_speed"].as_f64().or(context.vehicle.is_heavy().then_some(90.0))
        && !class.is_ferry_or_shuttle()
    {
        speed_kmh = speed_kmh.min(max_speed_kmh);
    }
    assert_eq!(network.weights.get_attributes(edge).access(), access, "{tags:?}");
    if access == Access::Closed {
        return;
    }

    let node_ids = Vec::from_iter(roads.iter_node_ids(edge.edge()));
    let inner_nodes = node_ids[1..node_ids.len() - 1]
        .iter()
        .map(|id| evaluate_node(&case.profile, context, &Tags::new(&parse_tags(&osm.nodes[id].1))));
    let delay_s: f64 = inner_nodes.map(|node| node.delays[direction].seconds()).sum();
    let length_m = roads.edges[edge.edge()].length.metres();
    let duration_s = network.get_duration(edge).seconds();
    assert_near(duration_s, 3.6 * length_m / speed_kmh.clamp(0.1, 500.0) + delay_s, 0.011);

    // A cost unit is a centisecond or a decimetre.
    let distance_cost_s_per_km = case.json["distance_cost_s_per_km"].as_f64().unwrap_or(0.0);
    let expected_cost = if case.metric == Metric::Time {
        duration_s * f64::from(base.cost_factor_percent) * cost_factor
            + length_m * distance_cost_s_per_km / 10.0
    } else {
        10.0 * length_m * cost_factor
    };
    let expected_cost = expected_cost.min(wayline_graph::Cost::OVERFLOW.0.into());
    let tolerance = 1.5 + cost_factor + 1e-6 * expected_cost;
    assert_near(network.get_travel_cost(edge).0.into(), expected_cost, tolerance);
}

#[test]
fn edge_weights_match_the_reference() {
    let mut edge_count = 0;
    for_each_profile_case(2300..2320, |_, case| {
        for edge in case.file.map().network.roads.iter_edge_ids() {
            for direction in Direction::BOTH {
                assert_edge_weight(case, edge.directed(direction));
            }
            edge_count += 1;
        }
    });
    assert!(edge_count > 4_000, "only {edge_count} edges were compared");
}

#[test]
fn explained_and_unmatched_rules_match_the_reference() {
    let (mut matched_count, mut unmatched_count) = (0, 0);
    for_each_profile_case(2400..2408, |rng, case| {
        let roads = &case.file.map().network.roads;
        let applied = case.apply_to(&case.original, rng);
        // A map stores its profile as JSON, which sorts the values of a condition.
        let stored_profile = Profile::from_json("stored", &case.profile.to_json()).unwrap();
        let mut unmatched = BTreeSet::from_iter(0..case.profile.rule_count());
        for (way_index, way) in roads.ways.iter_entries() {
            let mut describe_rules = |edge| {
                let indices = find_rules(case, edge);
                unmatched.retain(|index| !indices.contains(index));
                Vec::from_iter(indices.into_iter().map(|index| stored_profile.describe_rule(index)))
            };
            let mut expected = Vec::from_iter(roads.iter_way_edges(way_index).map(|edge| {
                Direction::BOTH.map(|direction| describe_rules(edge.directed(direction)))
            }));
            expected.dedup();
            let explanation = applied.explain(way.osm_id).unwrap();
            assert_eq!(explanation, case.built.explain(way.osm_id).unwrap());
            let sections = explanation.sections.into_iter();
            let mut actual = Vec::from_iter(
                sections.map(|section| [section.forward.rules, section.backward.rules]),
            );
            actual.dedup();
            assert_eq!(actual, expected, "{:?}", explanation.tags);
        }
        let router = case.original.with_profile(&case.profile).unwrap();
        let actual = router.unmatched().rules.iter().map(|rule| rule.index);
        assert_eq!(BTreeSet::from_iter(actual), unmatched);
        unmatched_count += unmatched.len();
        matched_count += case.profile.rule_count() - unmatched.len();
    });
    assert!(matched_count > 50 && unmatched_count > 10, "{matched_count}, {unmatched_count}");
}

/// Whether `start` is the only junction on a restricted road in its component of unrestricted roads.
fn is_in_restricted_area(network: &Network<'_>, start: JunctionId) -> bool {
    let get_access = |edge: DirectedEdge| {
        let [forward, backward] =
            [edge, edge.reversed()].map(|edge| network.weights.get_attributes(edge).access());
        forward.min(backward)
    };
    let is_on_restricted_road = |&junction: &JunctionId| {
        let mut edges = network.roads.outgoing_edges.iter_list(junction);
        edges.any(|edge| matches!(get_access(edge), Access::Destination | Access::Private))
    };
    let (mut component, mut index) = (vec![start], 0);
    while let Some(&junction) = component.get(index) {
        for edge in network.roads.outgoing_edges.iter_list(junction) {
            let next = network.roads.get_end(edge);
            if get_access(edge) < Access::Destination && !component.contains(&next) {
                component.push(next);
            }
        }
        index += 1;
    }
    component.retain(is_on_restricted_road);
    component == [start]
}

#[test]
fn restricted_area_nodes_match_a_component_search() {
    let mut node_count = 0;
    for_each_profile_case(2500..2515, |_, case| {
        let network = &case.file.map().network;
        let junctions = network.roads.outgoing_edges.iter_ids();
        let expected =
            Vec::from_iter(junctions.filter(|&junction| is_in_restricted_area(network, junction)));
        assert_eq!(Vec::from_iter(network.weights.restricted_area_nodes.iter()), expected);
        node_count += expected.len();
    });
    assert!(node_count > 100, "only {node_count} junctions were in restricted areas");
}

#[test]
fn weights_do_not_depend_on_the_thread_count() {
    // The grid is large enough for several parallel jobs of edges and of turns.
    const GRID_SIZE: i64 = 100;
    let (mut osm, rng) = (OsmData::default(), &mut create_rng(2600));
    for cell in 0..GRID_SIZE * GRID_SIZE {
        let [lon, lat] = [cell % GRID_SIZE, cell / GRID_SIZE]
            .map(|index| (index as f64 + rng.f64() / 2.0) / 1e3);
        let node = osm.add_node(LonLat::new(lon, lat), "");
        let neighbours = [(cell % GRID_SIZE > 0, node - 1), (cell >= GRID_SIZE, node - GRID_SIZE)];
        for (_, neighbour) in neighbours.into_iter().filter(|&(exists, _)| exists) {
            let (maxspeed, name) = (rng.u8(20..60), rng.u16(..500));
            osm.add_way(
                vec![neighbour, node],
                &format!("highway=residential maxspeed={maxspeed} name={name}"),
            );
        }
    }
    let input = tempfile::NamedTempFile::with_suffix(".osm").unwrap();
    std::fs::write(&input, osm.to_string()).unwrap();
    let (network, _) = wayline_ingest::read_network(
        &[input.path().into()],
        &Default::default(),
        &Monitor::default(),
    )
    .unwrap();

    let profile: &Profile = &parse_profile(
        r#"base = "car"
        rules = [
            { when = { name = { max = 100 } }, access = "destination" },
            { when = { "@maxspeed_kmh" = { min = 40 } }, cost_factor = 0.5, speed_factor = 0.9 },
        ]"#,
    );
    let [serial, parallel] = [1, 5].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let (rtree, interrupt) = (&Default::default(), &Interrupt::default());
        let weighting = Weighting {
            network: &network,
            rtree,
            profile,
            vehicle_overrides: Default::default(),
            metric: Metric::Time,
            interrupt,
        };
        let (weights, _) = pool.install(|| weighting.compute_weights()).unwrap();
        let arrays: [&[u8]; 5] = [
            bytemuck::cast_slice(&weights.edges),
            bytemuck::cast_slice(&weights.attributes),
            bytemuck::cast_slice(&weights.turns.arc_turns),
            bytemuck::cast_slice(&weights.turns.table),
            bytemuck::cast_slice(weights.restricted_area_nodes.words()),
        ];
        arrays.map(<[u8]>::to_vec)
    });
    assert!(serial == parallel);
}
