//! Building the road graph by splitting ways into edges at junctions.

use std::ops::Range;

use rayon::prelude::*;
use wayline_costing::tags::{self, Tags};
use wayline_graph::{
    Array, CompactLists, Coord, CsrArray, Decimetres, DirectedEdge, Direction, Edge, EdgeId,
    ExitSign, Id, InnerNodeTags, Interner, JunctionId, JunctionTags, NodeIds, RoadTags, Roads,
    Shapes, Signs, SignsId, StringId, StringTable, TagSetId, TagSets, TooLarge, TranslatedName,
    Way, WayId, Ways, release_free_memory,
};

use crate::Report;
use crate::extract::{Extract, NodeIndex, RoutableWay, WayKind};

/// The maximum number of edges. Vertex ids are 32 bits, each edge has two vertices, and restrictions
/// add more.
pub const MAX_EDGES: usize = 1 << 30;

/// Builds the road graph of `extract`, and returns it with the index of each way's kind and the tags
/// of each restriction. Removes the ways from `extract`, and adds their counts to `report`.
pub fn build_roads(
    extract: &mut Extract,
    report: &mut Report,
) -> Result<(Roads<'static>, Vec<u32>, Vec<TagSetId>), TooLarge> {
    let layout = WayLayout::new(extract, report);
    (extract.ways, extract.way_nodes) = Default::default();
    let extract = &*extract;
    let get_position = |&node: &NodeIndex| {
        extract.nodes.get_position(node).expect("runs contain only nodes that have a position")
    };
    let (split_edges, junctions) = split_at_junctions(&layout, extract)?;
    release_free_memory();
    let iter_points = |split: &SplitEdge| split.get_nodes(&layout).iter().map(get_position);
    let measure_edge = |split: &SplitEdge| {
        let length_m = Coord::compute_length_m(iter_points(split));
        // The A* heuristic uses the minimum cost per metre, which must not round to zero.
        let length = Decimetres::from_metres(length_m).max(Decimetres((length_m > 0.0).into()));
        Edge { ends: split.ends, way: split.way, length }
    };
    let edges: Vec<Edge> = split_edges.par_iter().map(measure_edge).collect();

    let get_node_id = |&node: &NodeIndex| extract.nodes.ids[node as usize];
    let (shapes, node_ids) = rayon::join(
        || Shapes::new(split_edges.iter().map(iter_points)),
        || {
            NodeIds::new(
                &junctions,
                &split_edges,
                |split| split.get_inner_nodes(&layout),
                get_node_id,
            )
        },
    );
    let mut strings = Interner::default();
    strings.intern_str("");
    let (ways, signs) = build_ways(&layout, extract, &mut strings);
    let translated_names = build_translated_names(&layout, extract, &mut strings);
    let exit_signs = (0..).map(JunctionId).zip(&junctions).filter_map(|(junction, node)| {
        let sign = extract.nodes.exit_signs.get(node)?;
        let [number, destination] = sign.each_ref().map(|text| StringId(strings.intern_str(text)));
        Some(ExitSign { junction, number, destination })
    });
    let (tags, restriction_tags) = build_tags(&layout, extract, &junctions, &split_edges)?;
    let is_mini_roundabout =
        |node: &&JunctionTags| tags::is_mini_roundabout(tags.sets.iter_tags(node.tag_set));
    let roads = Roads {
        mini_roundabouts: tags
            .junctions
            .iter()
            .filter(is_mini_roundabout)
            .map(|node| node.junction)
            .collect(),
        translated_names: translated_names.into(),
        junctions: junctions.iter().map(get_position).collect(),
        outgoing_edges: build_outgoing_edges(junctions.len(), &edges),
        exit_signs: exit_signs.collect(),
        edges: edges.into(),
        shapes,
        node_ids: node_ids?,
        node_names: Default::default(),
        weights: Array::default(),
        ways,
        signs: signs.into(),
        tags,
        bearings: Array::default(),
        elevations: None,
        strings: StringTable::new(strings.into_values().iter().map(|text| &**text))?,
    };
    Ok((roads, layout.ways.iter().map(|(way, _)| way.kind_index).collect(), restriction_tags))
}

/// Returns the outgoing directed edges of each of `junction_count` junctions, in ascending order.
pub fn build_outgoing_edges(
    junction_count: usize,
    edges: &[Edge],
) -> CompactLists<'static, DirectedEdge, JunctionId> {
    let get_entries = |(edge, Edge { ends, .. }): (usize, &Edge)| {
        Direction::BOTH.map(|direction| {
            (ends[direction as usize], EdgeId::from_index(edge).directed(direction))
        })
    };
    CsrArray::from_entries(junction_count, edges.iter().enumerate().flat_map(get_entries)).into()
}

/// The ways in Z-order, split into runs: maximal sequences of nodes that are present in the input.
struct WayLayout {
    /// Each way, and whether all its nodes are present.
    ways: Vec<(RoutableWay, bool)>,
    /// The nodes of each run.
    runs: CsrArray<'static, NodeIndex>,
    /// The way of each run.
    run_ways: Vec<WayId>,
}

impl WayLayout {
    fn new(extract: &Extract, report: &mut Report) -> Self {
        let Extract { ways, way_nodes, nodes, .. } = extract;
        let compute_sort_key = |way: usize| {
            way_nodes[way]
                .iter()
                .find_map(|&node| nodes.get_position(node))
                .map(compute_morton_code)
        };
        let mut order: Vec<_> =
            (0..ways.len()).into_par_iter().map(|way| (compute_sort_key(way), way)).collect();
        order.par_sort_unstable();

        let mut layout = Self { ways: Vec::new(), runs: CsrArray::default(), run_ways: Vec::new() };
        let is_missing = |&node: &NodeIndex| nodes.get_position(node).is_none();
        for (_, way) in order {
            let (id, previous_run_count) =
                (WayId::from_index(layout.ways.len()), layout.runs.len());
            for run in way_nodes[way]
                .split(is_missing)
                .filter(|run| run.iter().any(|&node| node != run[0]))
            {
                layout
                    .runs
                    .push(run.chunk_by(|left, right| left == right).map(|repeats| repeats[0]));
                layout.run_ways.push(id);
            }
            let is_complete = !way_nodes[way].iter().any(is_missing);
            report.ways_clipped += usize::from(!is_complete);
            if layout.runs.len() > previous_run_count {
                layout.ways.push((ways[way], is_complete));
            }
        }
        let is_usable = |way: &RoutableWay| {
            !way.is_synthetic && extract.way_kinds[way.kind_index as usize].is_usable
        };
        report.ways_kept = layout.ways.iter().filter(|(way, _)| is_usable(way)).count();
        layout
    }
}

/// Returns the Morton code of `point`: its index along a Z-order curve.
pub fn compute_morton_code(point: Coord) -> u64 {
    let spread_bits = |axis: i32| {
        let masks = [
            0x0000_ffff_0000_ffff,
            0x00ff_00ff_00ff_00ff,
            0x0f0f_0f0f_0f0f_0f0f,
            0x3333_3333_3333_3333,
            0x5555_5555_5555_5555,
        ];
        let bits = u64::from(axis.abs_diff(i32::MIN));
        masks
            .into_iter()
            .zip([16, 8, 4, 2, 1])
            .fold(bits, |bits, (mask, shift)| (bits | bits << shift) & mask)
    };
    spread_bits(point.lon) | spread_bits(point.lat) << 1
}

/// An edge, and the range of its nodes in the items of [`WayLayout::runs`].
struct SplitEdge {
    ends: [JunctionId; 2],
    way: WayId,
    nodes: Range<u32>,
}

impl SplitEdge {
    fn get_nodes<'a>(&self, layout: &'a WayLayout) -> &'a [NodeIndex] {
        layout.runs.items.slice(self.nodes.start as usize..self.nodes.end as usize)
    }

    fn get_inner_nodes<'a>(&self, layout: &'a WayLayout) -> &'a [NodeIndex] {
        &self.get_nodes(layout)[1..self.nodes.len() - 1]
    }
}

/// Splits the runs at shared nodes and barriers. Returns the edges and
/// the node of each junction.
fn split_at_junctions(
    layout: &WayLayout,
    extract: &Extract,
) -> Result<(Vec<SplitEdge>, Vec<NodeIndex>), TooLarge> {
    const JUNCTION_USE_COUNT: u8 = 2;
    let WayLayout { runs, run_ways, .. } = layout;
    let mut use_counts = vec![0u8; extract.nodes.ids.len()];
    runs.items
        .iter()
        .for_each(|&node| use_counts[node as usize] = use_counts[node as usize].saturating_add(1));
    let run_ends = runs.iter_ids().flat_map(|run| [runs[run][0], runs[run][runs[run].len() - 1]]);
    let barriers = extract
        .nodes
        .obstacles
        .iter()
        .filter(|(_, obstacle)| obstacle.is_barrier)
        .map(|(&node, _)| node);
    run_ends.chain(barriers).for_each(|node| use_counts[node as usize] = JUNCTION_USE_COUNT);

    const UNASSIGNED: JunctionId = JunctionId(u32::MAX);
    let mut junction_by_node = vec![UNASSIGNED; use_counts.len()];
    let (mut split_edges, mut junctions) = (Vec::new(), Vec::new());
    for (run, &way) in run_ways.iter().enumerate() {
        let mut previous = None;
        for item_index in runs
            .get_range(run)
            .filter(|&item_index| use_counts[runs.items[item_index] as usize] >= JUNCTION_USE_COUNT)
        {
            let junction = &mut junction_by_node[runs.items[item_index] as usize];
            if *junction == UNASSIGNED {
                *junction = JunctionId::from_index(junctions.len());
                junctions.push(runs.items[item_index]);
            }
            if let Some((start, start_index)) = previous.replace((*junction, item_index)) {
                let nodes = start_index as u32..item_index as u32 + 1;
                split_edges.push(SplitEdge { ends: [start, *junction], way, nodes });
            }
        }
    }
    TooLarge::check_count("edges", split_edges.len(), MAX_EDGES)?;
    Ok((split_edges, junctions))
}

/// Returns the way records and their distinct signs, and interns their text in `strings`.
fn build_ways(
    layout: &WayLayout,
    extract: &Extract,
    strings: &mut Interner<Box<str>>,
) -> (Ways<'static>, Vec<Signs>) {
    let mut signs = Interner::default();
    // Ids are assigned in layout order, so that the output does not depend on input order.
    let (mut signs_ids, mut name_ids) =
        (vec![None; extract.way_kinds.len()], vec![None; extract.names.len()]);
    let ways = layout.ways.iter().map(|&(RoutableWay { id, kind_index, name_index, .. }, _)| Way {
        osm_id: id,
        name: *name_ids[name_index as usize].get_or_insert_with(|| {
            StringId(strings.intern_str(&extract.names[name_index as usize].text))
        }),
        signs: *signs_ids[kind_index as usize].get_or_insert_with(|| {
            SignsId(signs.intern(build_signs(&extract.way_kinds[kind_index as usize], strings)))
        }),
    });
    (ways.collect(), signs.into_values())
}

fn build_translated_names(
    layout: &WayLayout,
    extract: &Extract,
    strings: &mut Interner<Box<str>>,
) -> Vec<TranslatedName> {
    let mut entries = Vec::new();
    for (way, (RoutableWay { name_index, .. }, _)) in (0..).map(WayId).zip(&layout.ways) {
        for (language, name) in &extract.names[*name_index as usize].translations {
            let [language, name] = [language, name].map(|text| StringId(strings.intern_str(text)));
            entries.push(TranslatedName { way, language, name });
        }
    }
    entries
}

fn build_signs(kind: &WayKind, strings: &mut Interner<Box<str>>) -> Signs {
    let texts =
        tags::Signs::parse(&Tags::new(&Vec::from_iter(kind.tags.iter())), kind.properties.class);
    let mut intern = |text: String| StringId(strings.intern_str(&text));
    Signs {
        reference: intern(texts.reference),
        destinations: texts.destinations.map(&mut intern),
        lanes: texts.turn_lanes.map(&mut intern),
    }
}

/// Returns the tags of the ways, and of the obstacles at `junctions` and inside `split_edges`. Also
/// returns the set of each restriction.
fn build_tags(
    layout: &WayLayout,
    extract: &Extract,
    junctions: &[NodeIndex],
    split_edges: &[SplitEdge],
) -> Result<(RoadTags<'static>, Vec<TagSetId>), TooLarge> {
    let (mut sets, mut kind_sets) = (Interner::default(), vec![None; extract.way_kinds.len()]);
    let kind_indices = layout.ways.iter().map(|(way, _)| way.kind_index as usize);
    let get_way_set = |kind: usize| {
        *kind_sets[kind].get_or_insert_with(|| TagSetId(sets.intern(&extract.way_kinds[kind].tags)))
    };
    let ways = kind_indices.map(get_way_set).collect();

    let mut get_node_set =
        |node| Some(TagSetId(sets.intern(&extract.nodes.obstacles.get(node)?.tags)));
    let junctions = (0..).map(JunctionId).zip(junctions);
    let junctions = junctions
        .filter_map(|(junction, node)| {
            Some(JunctionTags { junction, tag_set: get_node_set(node)? })
        })
        .collect();
    let inner_nodes = (0..).map(EdgeId).zip(split_edges);
    let inner_nodes = inner_nodes
        .flat_map(|(edge, split)| {
            split.get_inner_nodes(layout).iter().map(move |node| (edge, node))
        })
        .filter_map(|(edge, node)| Some(InnerNodeTags { edge, tag_set: get_node_set(node)? }))
        .collect();
    let clipped_ways =
        (0..).map(WayId).zip(&layout.ways).filter(|(_, (_, is_complete))| !is_complete);
    let restrictions = extract.restrictions.iter();
    let restriction_sets =
        restrictions.map(|restriction| TagSetId(sets.intern(&restriction.tags))).collect();
    let tags = RoadTags {
        sets: TagSets::new(sets.into_values().into_iter().map(|tags| tags.iter()))?,
        ways,
        junctions,
        inner_nodes,
        clipped_ways: clipped_ways.map(|(way, _)| way).collect(),
        complete_classes: Some(0),
    };
    Ok((tags, restriction_sets))
}
