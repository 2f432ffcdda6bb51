//! Why a way has its access, speed and cost. See [`Router::explain`].

use wayline_costing::Key;
use wayline_costing::weighting::{RuleIndex, Value, get_edge_value, parse_current_profile};
use wayline_graph::{DirectedEdge, Direction, EdgeId, Flags, Interrupt, Mode, Network};
use wayline_query::QueryError;
use wayline_query::changes::ChangeError;

use crate::Router;

/// The tags of a way, and the result of the profile and the changes for it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Explanation {
    /// The id of the way.
    pub way_id: i64,
    /// The stored keys and values, in ascending order.
    pub tags: Vec<(String, String)>,
    /// The parts of the way, in its order. There are several if areas or changes affect only some.
    pub sections: Vec<Section>,
}

/// A part of a way to which the same rules and changes apply.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Section {
    /// The length in metres, if the map has coordinates.
    pub length_m: Option<f64>,
    /// Travel in the order of the way's nodes.
    pub forward: Traversal,
    /// Travel against that order.
    pub backward: Traversal,
}

/// Travel along a [`Section`] in one direction, without turns. The numbers are `None` if it is closed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Traversal {
    /// `yes`, `discouraged`, `destination`, `private` or `no`.
    pub access: String,
    /// The mean speed in km/h, including the delays between junctions.
    pub speed_kmh: Option<f64>,
    /// The duration in seconds.
    pub duration_s: Option<f64>,
    /// The cost, in the map's metric.
    pub cost: Option<f64>,
    /// A description of each rule that applies, in order.
    pub rules: Vec<String>,
    /// What else affects it: `closure`, `vehicle limit`, `estimated speed limit`, `avoided`,
    /// `current speed`, `slope` or `pushing`.
    pub notes: Vec<String>,
}

impl Router {
    /// Explains how this router treats the way, line or row with the id `way_id`.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let way = router.explain(router.nearest((24.9384, 60.1699))?.way_id)?;
    /// assert!(way.tags.iter().any(|(key, _)| key == "highway"));
    /// println!("{:?} km/h", way.sections[0].forward.speed_kmh);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, way_id: i64) -> Result<Explanation, QueryError> {
        self.run_query(|map| {
            let network @ Network { roads, lookup, .. } = &map.network;
            let candidates = lookup.find_ways_by_id(roads, [way_id].into_iter());
            let ways =
                Vec::from_iter(candidates.filter(|&way| roads.ways.get(way).osm_id == way_id));
            let &[way, ..] = &ways[..] else {
                return Err(QueryError::BadRequest(ChangeError::UnknownWay(way_id).to_string()));
            };
            let name = Some(("name", roads.strings.get(roads.ways.get(way).name)))
                .filter(|(_, name)| !name.is_empty());
            let tags = roads.tags.iter_way_tags(way).chain(name);
            let mut tags = Vec::from_iter(tags.map(|(key, value)| (key.into(), value.into())));
            tags.sort_unstable();

            let profile = parse_current_profile(network).map_err(QueryError::BadRequest)?;
            let rule_index = RuleIndex::new(&profile, &roads.tags.sets, &Interrupt::default())?;
            let descriptions =
                Vec::from_iter((0..profile.rule_count()).map(|rule| profile.describe_rule(rule)));
            let describe_edge = |edge: EdgeId| {
                let traversals = Direction::BOTH.map(|direction| {
                    let rules = rule_index.find_matching_rules(network, edge.directed(direction));
                    describe_traversal(
                        network,
                        edge.directed(direction),
                        rules.into_iter().map(|rule| descriptions[rule].clone()).collect(),
                    )
                });
                (edge, traversals)
            };
            let edges = Vec::from_iter(
                ways.iter().flat_map(|&way| roads.iter_way_edges(way)).map(describe_edge),
            );
            let sections = edges
                .chunk_by(|left, right| left.1 == right.1)
                .map(|edges| sum_section(network, edges));
            Ok(Explanation { way_id, tags, sections: sections.collect() })
        })
    }
}

/// Returns the description of `edge` without its numbers.
fn describe_traversal(network: &Network<'_>, edge: DirectedEdge, rules: Vec<String>) -> Traversal {
    let (attributes, access) = (network.weights.get_attributes(edge), network.get_access(edge));
    let is_closure = network.overlay.closed.contains(edge);
    let has_estimated_limit = network.get_base_weights().is_none()
        && network.metadata.mode == Mode::Car
        && get_edge_value(network, edge, &Key::EstimatedMaxspeedKmh) != Value::Absent;
    let notes = [
        (is_closure, "closure"),
        (attributes.limit.kind().is_some(), "vehicle limit"),
        (has_estimated_limit, "estimated speed limit"),
        (network.overlay.avoided.contains(edge), "avoided"),
        (network.speeds.contains(edge), "current speed"),
        (attributes.slope_model.is_active() && !network.speeds.contains(edge), "slope"),
        (attributes.flags.contains(Flags::PUSHED), "pushing"),
    ];
    Traversal {
        access: if is_closure { "no" } else { access.name() }.into(),
        speed_kmh: None,
        duration_s: None,
        cost: None,
        rules,
        notes: notes
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, note)| note.into())
            .collect(),
    }
}

/// Returns the section of `edges`, which have equal descriptions.
fn sum_section(network: &Network<'_>, edges: &[(EdgeId, [Traversal; 2])]) -> Section {
    let converter = network.metadata.unit_converter();
    let sum = |direction, get_value: &dyn Fn(DirectedEdge) -> f64| {
        let total: f64 = edges.iter().map(|(edge, _)| get_value(edge.directed(direction))).sum();
        // Rounding removes the noise of summing decimal fractions.
        Some((total * 1e9).round() / 1e9).filter(|total| total.is_finite())
    };
    let length_m = sum(Direction::Forward, &|edge| {
        converter.to_distance_m(network.get_duration_distance(edge))
    });
    let [forward, backward] = Direction::BOTH.map(|direction| {
        let traversal = edges[0].1[direction as usize].clone();
        if !network.is_open(edges[0].0.directed(direction)) {
            return traversal;
        }
        let duration_s =
            sum(direction, &|edge| converter.to_duration_s(network.get_duration_distance(edge)));
        let cost = sum(direction, &|edge| {
            converter
                .to_cost_f64(network.get_travel_cost(edge), network.get_duration_distance(edge))
        });
        let speed_kmh = length_m
            .zip(duration_s)
            .map(|(metres, seconds)| (36.0 * metres / seconds).round() / 10.0);
        Traversal {
            speed_kmh: speed_kmh.filter(|kmh| kmh.is_finite()),
            duration_s,
            cost,
            ..traversal
        }
    });
    Section { length_m, forward, backward }
}
