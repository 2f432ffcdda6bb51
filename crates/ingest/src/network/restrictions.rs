//! Resolving turn restriction relations to sequences of directed edges.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use wayline_costing::tags::{RestrictionRule, RestrictionRules, TurnKind};
use wayline_graph::{
    DirectedEdge, Direction, EdgeId, Id, JunctionId, Roads, TagSetId, TooLarge, WayId,
    compute_turn_angle,
};

use super::way_kinds::WayKinds;
use crate::Report;
use crate::extract::Restriction;

/// The maximum number of `via` ways, more than any real interchange needs.
const MAX_VIA_WAYS: usize = 256;
/// The maximum number of `from` or `to` ways, more than meet at any real junction.
const MAX_FROM_TO_WAYS: usize = 32;
/// The work budget for all restrictions is this plus [`STEPS_PER_EDGE`] for each edge of the map. A
/// step is one edge tried or stored; their number is the product of members and rules. Real maps need
/// less than one step for each edge.
const BASE_STEP_BUDGET: usize = 1 << 20;
const STEPS_PER_EDGE: usize = 8;

/// A sequence of two or more edges that is prohibited or, if its rule is mandatory, is the only permitted
/// continuation of its first edge.
#[derive(Clone, Debug)]
pub struct RestrictionPath {
    pub edges: Vec<DirectedEdge>,
    pub rule: StoredRule,
}

/// One rule of a restriction, as a map refers to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StoredRule {
    pub tag_set: TagSetId,
    pub code: u16,
    pub is_mandatory: bool,
    /// Whether it binds only some vehicles, or at some times.
    pub is_conditional: bool,
}

/// The reason that a restriction is ignored.
enum SkipReason {
    OffNetwork,
    Malformed,
}

/// Returns the paths of all `restrictions`, whose tags are `tag_sets`, and counts those kept and skipped in `report`. Fails if
/// the work budget is exceeded.
pub fn resolve_restrictions(
    roads: &Roads<'_>,
    kinds: &WayKinds,
    restrictions: &[Restriction],
    tag_sets: &[TagSetId],
    report: &mut Report,
) -> Result<Vec<RestrictionPath>, TooLarge> {
    let members = restrictions.iter().flat_map(|restriction| {
        restriction.from.iter().chain(&restriction.via_ways).chain(&restriction.to)
    });
    let mut way_edges: FxHashMap<i64, Range<usize>> = members.map(|&id| (id, 0..0)).collect();
    let mut first_edge = 0;
    for edges in roads.edges.chunk_by(|left, right| left.way == right.way) {
        if let Some(range) = way_edges.get_mut(&roads.ways.get(edges[0].way).osm_id) {
            *range = first_edge..first_edge + edges.len();
        }
        first_edge += edges.len();
    }

    let max_steps = BASE_STEP_BUDGET + STEPS_PER_EDGE * roads.edges.len();
    let resolver = Resolver { roads, kinds, way_edges, step_count: Cell::new(0), max_steps };
    let mut paths = Vec::new();
    for (restriction, &tag_set) in restrictions.iter().zip(tag_sets) {
        match resolver.resolve_restriction(restriction, tag_set) {
            Ok(resolved) => {
                report.restrictions_kept += 1;
                paths.extend(resolved);
            }
            Err(SkipReason::OffNetwork) => report.restrictions_off_network += 1,
            Err(SkipReason::Malformed) => report.restrictions_malformed += 1,
        }
        TooLarge::check_count(
            "steps through turn restrictions",
            resolver.step_count.get(),
            max_steps,
        )?;
    }
    Ok(paths)
}

struct Resolver<'a> {
    roads: &'a Roads<'a>,
    kinds: &'a WayKinds,
    /// The range of edge indices of each member way, by OSM id. It is empty if the way is not in the
    /// network.
    way_edges: FxHashMap<i64, Range<usize>>,
    step_count: Cell<usize>,
    max_steps: usize,
}

impl Resolver<'_> {
    /// Consumes `steps` of the work budget, and returns whether the total is within it. If not, all
    /// results are incomplete and must be discarded.
    fn consume_budget(&self, steps: usize) -> bool {
        self.step_count.update(|consumed| consumed + steps);
        self.step_count.get() <= self.max_steps
    }

    /// Returns the paths of `restriction` for every combination of `from` way, `to` way and rule.
    fn resolve_restriction(
        &self,
        restriction: &Restriction,
        tag_set: TagSetId,
    ) -> Result<Vec<RestrictionPath>, SkipReason> {
        let Restriction { rules, from, via_nodes, via_ways, to, .. } = restriction;
        let RestrictionRules { ref rules, is_conditional } = *rules;
        let has_via = matches!((via_nodes.len(), via_ways.len()), (1, 0) | (0, 1..=MAX_VIA_WAYS));
        if rules.is_empty()
            || !has_via
            || [from, to].iter().any(|ways| !(1..=MAX_FROM_TO_WAYS).contains(&ways.len()))
        {
            return Err(SkipReason::Malformed);
        }
        let is_present = |way: &&i64| !self.way_edges[*way].is_empty();
        if !via_ways.iter().all(|way| is_present(&way)) {
            return Err(SkipReason::OffNetwork);
        }

        let (mut paths, mut skip_reason) = (Vec::new(), SkipReason::OffNetwork);
        for &from in from.iter().filter(is_present) {
            for &to in to.iter().filter(is_present) {
                let candidates = self.find_candidate_paths(from, restriction, to);
                let steps = 1 + candidates.iter().map(Vec::len).sum::<usize>();
                for &rule in rules.iter().take_while(|_| self.consume_budget(steps)) {
                    let selected = self.select_paths(candidates.clone(), rule);
                    let (code, is_mandatory) = (rule.to_code(), rule.is_mandatory);
                    let rule = StoredRule { tag_set, code, is_mandatory, is_conditional };
                    match selected {
                        Ok(selected) => paths.extend(
                            selected.into_iter().map(|edges| RestrictionPath { edges, rule }),
                        ),
                        Err(SkipReason::Malformed) => skip_reason = SkipReason::Malformed,
                        Err(SkipReason::OffNetwork) => {}
                    }
                }
            }
        }
        if paths.is_empty() { Err(skip_reason) } else { Ok(paths) }
    }

    /// Returns every edge sequence from the way `from`, through the via members of `restriction`, to
    /// the way `to`.
    fn find_candidate_paths(
        &self,
        from: i64,
        restriction: &Restriction,
        to: i64,
    ) -> Vec<Vec<DirectedEdge>> {
        let roads = self.roads;
        let mut candidates = Vec::new();
        for first in self
            .iter_way_edges(from)
            .flat_map(|edge| Direction::BOTH.map(|direction| edge.directed(direction)))
            .take_while(|_| self.consume_budget(1 + restriction.via_ways.len()))
        {
            let mut edges = vec![first];
            let junction = match restriction.via_nodes[..] {
                [node] => Some(roads.get_end(first)).filter(|&end| roads.get_node_id(end) == node),
                _ => {
                    self.traverse_via_ways(&restriction.via_ways, roads.get_end(first), &mut edges)
                }
            };
            let outgoing_edges =
                junction.iter().flat_map(|&junction| roads.outgoing_edges.iter_list(junction));
            let last_edges =
                outgoing_edges.filter(|edge| self.way_edges[&to].contains(&edge.edge().index()));
            let last_edges = last_edges.take_while(|_| self.consume_budget(edges.len()));
            candidates.extend(last_edges.map(|last| [&edges[..], &[last]].concat()));
        }
        candidates
    }

    /// Traverses all `ways` from `junction` in the order in which they connect, appends their edges
    /// to `edges`, and returns the final junction.
    fn traverse_via_ways(
        &self,
        ways: &[i64],
        mut junction: JunctionId,
        edges: &mut Vec<DirectedEdge>,
    ) -> Option<JunctionId> {
        let mut ways: VecDeque<i64> = ways.iter().copied().collect();
        while !ways.is_empty() {
            let (index, way_edges) = ways
                .iter()
                .enumerate()
                .find_map(|(index, &way)| Some((index, self.get_edges_from(way, junction)?)))?;
            ways.remove(index);
            self.consume_budget(index + way_edges.len()).then_some(())?;
            for edge in way_edges {
                // A clipped way may have a gap.
                junction =
                    (self.roads.get_start(edge) == junction).then(|| self.roads.get_end(edge))?;
                edges.push(edge);
            }
        }
        Some(junction)
    }

    /// Returns the directed edges of `way` starting at `junction`, or `None` if that is not one of
    /// its endpoints.
    fn get_edges_from(&self, way: i64, junction: JunctionId) -> Option<Vec<DirectedEdge>> {
        let mut forward = self.iter_way_edges(way).map(|edge| edge.directed(Direction::Forward));
        if self.roads.get_start(forward.clone().next()?) == junction {
            Some(forward.collect())
        } else {
            let backward = forward.clone().rev().map(DirectedEdge::reversed);
            (self.roads.get_end(forward.next_back()?) == junction).then(|| backward.collect())
        }
    }

    /// Selects the `candidates` that `rule` refers to. There are several if a way is not split at the
    /// via member or is a loop; one-way directions and the turn kind then disambiguate.
    fn select_paths(
        &self,
        mut candidates: Vec<Vec<DirectedEdge>>,
        rule: RestrictionRule,
    ) -> Result<Vec<Vec<DirectedEdge>>, SkipReason> {
        // If `from` and `to` are the same way, only the rule distinguishes a U-turn from continuing
        // straight.
        candidates.retain(|edges| match edges[..] {
            [from, to] if to == from.reversed() => {
                rule.turn == TurnKind::UTurn || !rule.is_mandatory
            }
            [from, to] if self.get_way(from) == self.get_way(to) => rule.turn != TurnKind::UTurn,
            _ => true,
        });
        if candidates.is_empty() {
            return Err(SkipReason::Malformed);
        }
        // Restrictions apply only while riding, and must not force a cyclist to dismount.
        let Self { roads, kinds, .. } = *self;
        let is_rideable =
            |&edge: &DirectedEdge| kinds.may_be_open(roads, edge) && !kinds.is_pushed(roads, edge);
        // Nor may they force anyone onto a road that is closed by default.
        let is_open = |&edge: &DirectedEdge| !rule.is_mandatory || kinds.is_open(roads, edge);
        candidates.retain(|edges| edges.iter().all(is_rideable) && edges[1..].iter().all(is_open));
        if candidates.is_empty() {
            return Err(SkipReason::OffNetwork);
        }
        if candidates.len() > 1 && rule.turn != TurnKind::Any {
            candidates.retain(|edges| self.classify_turn(edges) == rule.turn);
        }
        match (candidates.len(), rule.turn) {
            (1, _) | (2.., TurnKind::UTurn | TurnKind::Any) => Ok(candidates),
            _ => Err(SkipReason::Malformed),
        }
    }

    /// Classifies the turn from the first to the last of `edges` by its angle.
    fn classify_turn(&self, edges: &[DirectedEdge]) -> TurnKind {
        let (first, last) = (edges[0], edges[edges.len() - 1]);
        match compute_turn_angle(
            self.kinds.compute_bearing(self.roads, first.reversed()) + 180.0,
            self.kinds.compute_bearing(self.roads, last),
        ) {
            _ if last == first.reversed() => TurnKind::UTurn,
            -30.0..=30.0 => TurnKind::Straight,
            ..-160.0 | 160.0.. => TurnKind::UTurn,
            ..0.0 => TurnKind::Left,
            _ => TurnKind::Right,
        }
    }

    fn get_way(&self, edge: DirectedEdge) -> WayId {
        self.roads.edges[edge.edge()].way
    }

    fn iter_way_edges(&self, way: i64) -> impl DoubleEndedIterator<Item = EdgeId> + Clone + use<> {
        self.way_edges[&way].clone().map(EdgeId::from_index)
    }
}
