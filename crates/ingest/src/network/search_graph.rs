//! The search graph, which has every arc that some profile may use. Weights close the others.

use wayline_graph::{
    ArcId, BitSet, ConditionalTurn, CsrArray, DirectedEdge, Id, Roads, SearchGraph, TooLarge,
    VertexId,
};

use super::automaton::{Automaton, State};
use super::way_kinds::WayKinds;

/// The maximum junction degree. The number of turns is quadratic in it, and real junctions stay below
/// 20.
const MAX_JUNCTION_DEGREE: usize = 256;
/// The limit on turns is this plus [`MAX_TURNS_PER_EDGE`] for each edge. Real maps have about five
/// for each edge.
const BASE_TURN_LIMIT: usize = 1 << 20;
const MAX_TURNS_PER_EDGE: usize = 32;

/// Rejects junctions and restrictions that would make the search graph disproportionately large.
pub fn check_size(roads: &Roads<'_>, automaton: &Automaton) -> Result<(), TooLarge> {
    let degrees = roads
        .outgoing_edges
        .iter_ids()
        .map(|junction| roads.outgoing_edges.iter_list(junction).len());
    TooLarge::check_count(
        "roads at one junction",
        degrees.max().unwrap_or(0),
        MAX_JUNCTION_DEGREE,
    )?;
    let directed_edges = (0..roads.edges.len() * 2).map(DirectedEdge::from_index);
    let vertices =
        directed_edges.chain(automaton.collect_via_states().into_iter().map(|(edge, _)| edge));
    let turn_count =
        vertices.map(|edge| roads.outgoing_edges.iter_list(roads.get_end(edge)).len()).sum();
    TooLarge::check_count(
        "turns",
        turn_count,
        BASE_TURN_LIMIT + MAX_TURNS_PER_EDGE * roads.edges.len(),
    )
}

/// Builds the graph for cars and bikes: a vertex for each directed edge, followed by the vertices
/// duplicated for via-way restrictions, and an arc for each turn that no restriction always prohibits.
pub fn build_edge_based_graph(
    roads: &Roads<'_>,
    kinds: &WayKinds,
    automaton: &Automaton,
) -> Result<SearchGraph<'static>, TooLarge> {
    let (edge_count, via_states) = (roads.edges.len() * 2, automaton.collect_via_states());
    let get_vertex = |edge: DirectedEdge, state| match via_states.binary_search(&(edge, state)) {
        Ok(index) => VertexId::from_index(edge_count + index),
        Err(_) => VertexId(edge.0),
    };
    let directed_edges = (0..edge_count).map(DirectedEdge::from_index);
    let open_edges =
        BitSet::from_iter(directed_edges.clone().filter(|&edge| kinds.may_be_open(roads, edge)));

    let (mut heads, mut conditional_turns) = (CsrArray::default(), Vec::new());
    let edge_states = directed_edges.map(|edge| (edge, automaton.advance(State::ROOT, edge)));
    for (edge, state) in edge_states.chain(via_states.iter().copied()) {
        let outgoing_edges = roads.outgoing_edges.iter_list(roads.get_end(edge));
        TooLarge::check_count(
            "turns",
            heads.items.len() + outgoing_edges.len(),
            TooLarge::MAX_ID_COUNT,
        )?;
        let next_edges =
            outgoing_edges.filter(|&next| open_edges.contains(edge) && open_edges.contains(next));
        let mut arc = ArcId::from_index(heads.items.len());
        heads.push(next_edges.filter_map(|next| {
            // A cyclist who pushes counts as a pedestrian, to whom turn restrictions do not apply.
            let is_pushed = || kinds.is_pushed(roads, edge) || kinds.is_pushed(roads, next);
            let state = if state == State::ROOT || is_pushed() { State::ROOT } else { state };
            automaton.allows(state, next).then_some(())?;
            conditional_turns.extend(automaton.iter_conditional_rules(state, next).map(
                |(rule, is_required)| ConditionalTurn {
                    arc,
                    tag_set: rule.tag_set,
                    rule_code: rule.code,
                    is_required: is_required.into(),
                },
            ));
            arc.0 += 1;
            Some(get_vertex(next, automaton.advance(state, next)))
        }));
        TooLarge::check_count(
            "conditional turns",
            conditional_turns.len(),
            BASE_TURN_LIMIT + roads.edges.len(),
        )?;
    }
    let restriction_vertices = via_states.iter().map(|&(edge, _)| edge).collect();
    let conditional_turns = conditional_turns.into();
    Ok(SearchGraph {
        heads: heads.into(),
        restriction_vertices,
        conditional_turns,
        ..SearchGraph::default()
    })
}

/// Builds the graph for pedestrians and custom networks, which turn freely: a vertex for each
/// junction, and an arc for each directed edge that `may_be_open`.
pub fn build_node_based_graph(
    roads: &Roads<'_>,
    may_be_open: impl Fn(DirectedEdge) -> bool,
) -> SearchGraph<'static> {
    let (mut heads, mut arc_edges) = (CsrArray::default(), Vec::new());
    for junction in roads.outgoing_edges.iter_ids() {
        let first_arc = arc_edges.len();
        arc_edges
            .extend(roads.outgoing_edges.iter_list(junction).filter(|&edge| may_be_open(edge)));
        heads.push(arc_edges[first_arc..].iter().map(|&edge| VertexId(roads.get_end(edge).0)));
    }
    SearchGraph { heads: heads.into(), arc_edges: arc_edges.into(), ..SearchGraph::default() }
}
