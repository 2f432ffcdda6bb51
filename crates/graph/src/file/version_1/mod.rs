//! The migration of a format 1 network, which stores the results of its profile and no tags.
//!
//! Its costs become base weights, which are exactly those that its stored hierarchy has. Its tags
//! are those that its attributes imply.

mod limits;

use bytemuck::{Pod, Zeroable};

use crate::rtree::{Leaf, RTree};
use crate::stored::{BadSection, Loader, Stored};
use crate::{
    Access, Arc, Array, AttributesId, BitSet, Centiseconds, Cost, CsrArray, CurrentSpeeds,
    Decimetres, Digraph, DirectedEdge, DirectionalAttributes, Edge, EdgeSpeed, EdgeWeight, Flags,
    GraphKind, Id, Index, JunctionId, JunctionTags, Metadata, Network, Overlay, RoadTags, Roads,
    SearchGraph, Signs, Source, StringId, StringTable, TagSetId, TagSets, TurnWeight, TurnWeights,
    VertexId, Way, WayId, Weights, compute_turn_cost, find_main_vertices,
};
use limits::{JunctionLimitsRecord, LimitsRecord};

/// The index version that format 1 was released with.
pub(super) const INDEX_VERSION: u32 = 1;

/// The keys that rules can test on a migrated OSM map, besides `name`.
pub const IMPLIED_KEYS: &[&str] = &["highway", "route", "ref"];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct EdgeRecord {
    ends: [JunctionId; 2],
    way: WayId,
    length: Decimetres,
    durations: [Centiseconds; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DirectionRecord {
    access: u8,
    class: u8,
    flags: Flags,
    cost_factor_percent: u32,
    limits: LimitsRecord,
    destination: StringId,
    lanes: StringId,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AttributesRecord {
    directions: [DirectionRecord; 2],
    reference: StringId,
}

impl DirectionRecord {
    fn to_attributes(self) -> DirectionalAttributes {
        let Self { access, class, flags, cost_factor_percent, .. } = self;
        let defaults = DirectionalAttributes::with_access(Access::from_byte(access));
        DirectionalAttributes { class, flags, cost_factor_percent, ..defaults }
    }
}

/// Converts the network in `loader`. It may panic if the sections are inconsistent.
pub(super) fn migrate_network<'a>(loader: &Loader<'a>) -> Result<Network<'a>, BadSection> {
    let metadata: Metadata = load(loader, "metadata")?;
    let edges = loader.get_array("network.roads.edges")?;
    let attributes = loader.get_array("network.roads.attributes")?;
    let junction_limits = loader.get_array("network.roads.junction_limits")?;
    let roads = migrate_roads(loader, metadata.source, edges, attributes, junction_limits)?;
    let arcs: CsrArray<'a, Arc, VertexId> = load(loader, "search.arcs")?;
    let heads = arcs.items.iter().map(|arc| arc.head).collect();
    let search = SearchGraph {
        heads: Digraph { offsets: arcs.offsets.iter().copied().collect(), items: heads },
        restriction_vertices: load(loader, "search.copies")?,
        arc_edges: load(loader, "search.arc_edges")?,
        conditional_turns: Array::default(),
    };

    let to_weight = |edge: &EdgeRecord| EdgeWeight {
        durations: edge.durations,
        attributes: AttributesId(roads.ways.get(edge.way).signs.0),
    };
    let is_built_in = metadata.profile == metadata.mode.name();
    let profile_json = is_built_in.then(|| format!(r#"{{"base":"{}"}}"#, metadata.profile));
    let weights = Weights {
        edges: edges.iter().map(to_weight).collect(),
        attributes: (attributes.iter())
            .map(|record| record.directions.map(DirectionRecord::to_attributes))
            .collect(),
        restricted_area_nodes: load(loader, "roads.enclosed")?,
        profile_json: profile_json.unwrap_or_default().into_bytes().into(),
        ..Weights::default()
    };
    let mut network = Network::new(metadata, roads, search, weights);
    let delays = loader.get_array("network.search.delays")?;
    network.weights.turns = migrate_turns(&network, &arcs.items, delays)?;
    network.overlay = migrate_overlay(loader, &network)?;
    network.speeds = migrate_speeds(loader, &network)?;

    let vehicle = loader.get_array::<LimitsRecord>("network.overlay.vehicle")?[0];
    if !vehicle.is_empty() {
        let limits = attributes.iter().map(|record| record.directions.map(|way| way.limits));
        let weights = limits::apply_vehicle(&network, vehicle, limits, junction_limits)
            .map_err(|_| BadSection("network.overlay.vehicle".into()))?;
        network.base_weights = Some(std::mem::replace(&mut network.weights, weights));
    }
    Ok(network)
}

/// Converts the index in `loader`, which belongs to `network`. It has no customizable hierarchy.
pub(super) fn migrate_index<'a>(
    loader: &Loader<'a>,
    network: &Network<'_>,
) -> Result<Index<'a>, BadSection> {
    let leaves: &[Leaf] = loader.get_array("index.rtree.leaves")?;
    let rtree = RTree {
        bounds: Stored::load("index.rtree.bounds", loader)?,
        boxes: Stored::load("index.rtree.boxes", loader)?,
        first_child: Stored::load("index.rtree.first_child", loader)?,
        leaf_edges: leaves.iter().map(|leaf| leaf.edge).collect(),
        leaf_segments: leaves.iter().map(|leaf| leaf.first_segment).collect(),
    };
    Ok(Index {
        version: Index::VERSION,
        rtree,
        small_component_edges: Stored::load("index.scraps", loader)?,
        main_vertices: find_main_vertices(network),
        min_cost_per_m: Stored::load("index.least_cost_per_m", loader)?,
        hierarchy: Stored::load("index.hierarchy", loader)?,
        cch: None,
    })
}

fn load<'a, T: Stored<'a>>(loader: &Loader<'a>, name: &str) -> Result<T, BadSection> {
    T::load(&format!("network.{name}"), loader)
}

/// Each set of attributes becomes the signs and the tag set with the same index.
fn migrate_roads<'a>(
    loader: &Loader<'a>,
    source: Source,
    edges: &[EdgeRecord],
    attributes: &[AttributesRecord],
    junction_limits: &[JunctionLimitsRecord],
) -> Result<Roads<'a>, BadSection> {
    let ways: &[Way] = loader.get_array("network.roads.ways")?;
    let strings: StringTable<'a> = load(loader, "roads.texts")?;
    let list_tags = |record: &AttributesRecord| {
        let class = record.directions[0].to_attributes().class();
        let class_key = if class.is_ferry_or_shuttle() { "route" } else { "highway" };
        let tags = [(class_key, class.name()), ("ref", strings.get(record.reference))];
        let tags = tags.into_iter().filter(|(_, value)| source == Source::Osm && !value.is_empty());
        let limit_tags = match record.directions.map(|direction| direction.limits) {
            [forward, backward] if forward == backward => forward.to_tags(""),
            [forward, backward] => {
                [forward.to_tags(":forward"), backward.to_tags(":backward")].concat()
            }
        };
        Vec::from_iter(tags.map(|(key, value)| [key.into(), value.into()]).chain(limit_tags))
    };
    let junction_sets = junction_limits.iter().map(|record| record.limits.to_tags(""));
    let sets = Vec::from_iter(attributes.iter().map(list_tags).chain(junction_sets));
    let junctions = (attributes.len() as u32..).map(TagSetId).zip(junction_limits);
    let tags = RoadTags {
        sets: TagSets::new(
            sets.iter().map(|set| set.iter().map(|[key, value]| (&**key, &**value))),
        )
        .map_err(|_| BadSection("network.roads.attributes".into()))?,
        ways: ways.iter().map(|way| TagSetId(way.signs.0)).collect(),
        junctions: junctions
            .map(|(tag_set, record)| JunctionTags { junction: record.junction, tag_set })
            .collect(),
        ..RoadTags::default()
    };
    let to_signs = |&AttributesRecord { directions, reference }| Signs {
        reference,
        destinations: directions.map(|direction| direction.destination),
        lanes: directions.map(|direction| direction.lanes),
    };
    Ok(Roads {
        elevations: None,
        mini_roundabouts: Default::default(),
        translated_names: Default::default(),
        junctions: load(loader, "roads.junctions")?,
        outgoing_edges: load(loader, "roads.exits")?,
        exit_signs: load(loader, "roads.exit_signs")?,
        edges: (edges.iter())
            .map(|&EdgeRecord { ends, way, length, .. }| Edge { ends, way, length })
            .collect(),
        shapes: load(loader, "roads.shapes")?,
        node_ids: load(loader, "roads.node_ids")?,
        node_names: load(loader, "roads.node_names")?,
        weights: load(loader, "roads.weights")?,
        ways: ways.iter().copied().collect(),
        signs: attributes.iter().map(to_signs).collect(),
        tags,
        bearings: Array::default(),
        strings,
    })
}

/// Format 1 stores only the sum of an arc's edge cost, turn cost and penalty.
fn migrate_turns(
    network: &Network<'_>,
    arcs: &[Arc],
    delays: &[u16],
) -> Result<TurnWeights<'static>, BadSection> {
    let metric = network.metadata.metric;
    let turns = TurnWeights::new(&network.search, |tail, turns| {
        for (arc, _) in network.search.iter_outgoing_arcs(tail) {
            let edge = network.get_arc_edge(tail, arc);
            let is_u_turn = network.get_entered_edge(arc) == edge.reversed();
            let delay = Centiseconds(delays[arc.index()].into());
            let penalty = match arcs[arc.index()].cost {
                Cost::OVERFLOW => Cost::OVERFLOW,
                sum => {
                    sum - network.get_travel_cost(edge)
                        - compute_turn_cost(metric, delay, is_u_turn)
                }
            };
            turns.push(TurnWeight::new(metric, delay, penalty, is_u_turn));
        }
    });
    turns.map_err(|_| BadSection("network.search.delays".into()))
}

fn migrate_overlay<'a>(
    loader: &Loader<'a>,
    network: &Network<'_>,
) -> Result<Overlay<'a>, BadSection> {
    // Format 1 does not mark the edges that turn onto a changed edge.
    let stored: BitSet<'a, DirectedEdge> = load(loader, "overlay.changed")?;
    let mut changed = stored.clone();
    for edge in stored.iter().filter(|_| network.metadata.graph_kind == GraphKind::EdgeBased) {
        let outgoing_edges = network.roads.outgoing_edges.iter_list(network.roads.get_start(edge));
        outgoing_edges.for_each(|outgoing| changed.insert(outgoing.reversed()));
    }
    Ok(Overlay {
        changed,
        closed: load(loader, "overlay.closed")?,
        avoided: load(loader, "overlay.avoided")?,
        areas: load(loader, "overlay.areas")?,
        area_bounds: load(loader, "overlay.area_bounds")?,
    })
}

/// Format 1 stores the durations, from which the speeds follow.
fn migrate_speeds<'a>(
    loader: &Loader<'a>,
    network: &Network<'_>,
) -> Result<CurrentSpeeds<'a>, BadSection> {
    let mut speeds = CurrentSpeeds {
        entries: Array::default(),
        durations: load(loader, "overlay.durations")?,
        segments: load::<Option<_>>(loader, "overlay.current_speeds.segments")?.unwrap_or_default(),
    };
    let marked_edges: BitSet<'a, DirectedEdge> =
        load::<Option<_>>(loader, "overlay.current_speeds")?.unwrap_or_default();
    let mut entries = Vec::new();
    for (edge, &duration) in speeds.durations.iter_entries() {
        let is_changed =
            marked_edges.contains(edge) || duration != network.weights.get_duration(edge);
        if !is_changed || network.weights.get_attributes(edge).access() == Access::Closed {
            continue;
        }
        let mut push_speed = |segment_number, length_m: f64, duration_s: f64| {
            let kmh = length_m * 3.6 / duration_s.max(f64::MIN_POSITIVE);
            entries.push(EdgeSpeed { edge, segment_number, kmh });
        };
        let segments = speeds.get_segments(edge);
        if segments.is_empty() {
            let length_m = network.roads.edges[edge.edge()].length.metres();
            push_speed(EdgeSpeed::WHOLE_EDGE, length_m, duration.seconds());
        }
        for (number, segment) in (1..).zip(segments) {
            if segment.has_current_speed != 0 {
                push_speed(number, segment.length_m.into(), segment.duration_s.into());
            }
        }
    }
    speeds.entries = entries.into();
    Ok(speeds)
}
