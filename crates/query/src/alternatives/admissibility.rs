//! The admissibility tests for alternative routes: bounded stretch and limited sharing.

use rustc_hash::FxHashSet;
use wayline_graph::{Cost, EdgeId};

use super::candidate::{CandidatePath, PathEdge};

/// The maximum fraction by which an alternative's base cost exceeds the best route's.
pub const MAX_STRETCH: f64 = 0.25;
/// The maximum fraction of an alternative that it shares with cheaper selected routes.
pub const MAX_SHARING: f64 = 0.75;
/// Every subpath that costs up to this fraction of the best route must be a shortest path.
const LOCAL_OPTIMALITY_FRACTION: f64 = 0.25;

/// The best path, followed by the admitted alternatives in ascending cost.
pub struct AlternativeSet(Vec<SelectedPath>);

struct SelectedPath {
    candidate: CandidatePath,
    totals: PathTotals,
    edge_ids: FxHashSet<EdgeId>,
}

/// The sums of `PathEdge::base_cost` and `PathEdge::length` over some edges.
#[derive(Clone, Copy)]
struct PathTotals {
    base_cost: f64,
    length: f64,
}

impl AlternativeSet {
    pub fn new(best: CandidatePath) -> Self {
        Self(vec![SelectedPath::new(best)])
    }

    pub fn best(&self) -> &CandidatePath {
        &self.0[0].candidate
    }

    pub fn iter_alternatives(&self) -> impl ExactSizeIterator<Item = &CandidatePath> {
        self.0[1..].iter().map(|selected| &selected.candidate)
    }

    /// The exclusive upper bound on an alternative's cost, including penalties. `None` if the best
    /// route's base cost is 0, as it then has no alternatives.
    pub fn cost_bound(&self) -> Option<Cost> {
        (self.0[0].totals.base_cost > 0.0)
            .then(|| self.best().cost() + self.scale_best_cost(MAX_STRETCH) + Cost(1))
    }

    /// The cost up to which every subpath of an alternative must be a shortest path (the T-test).
    pub fn t_test_cost(&self) -> Cost {
        self.scale_best_cost(LOCAL_OPTIMALITY_FRACTION)
    }

    /// Inserts `candidate` if it has no loop, and both it and all more expensive alternatives are
    /// then admissible.
    pub fn try_insert(&mut self, candidate: CandidatePath) {
        let index = 1 + self
            .iter_alternatives()
            .take_while(|other| other.cost() <= candidate.cost())
            .count();
        if !self.is_admissible(&candidate, index) || has_loop(&candidate.edges) {
            return;
        }
        self.0.insert(index, SelectedPath::new(candidate));
        if !(index + 1..self.0.len())
            .all(|later_index| self.is_admissible(&self.0[later_index].candidate, later_index))
        {
            self.0.remove(index);
        }
    }

    /// Whether `candidate` is within the stretch limit, and within the sharing limit against the
    /// first `preceding_count` paths.
    fn is_admissible(&self, candidate: &CandidatePath, preceding_count: usize) -> bool {
        let is_shared = |path_edge: &&PathEdge| {
            self.0[..preceding_count]
                .iter()
                .any(|selected| selected.edge_ids.contains(&path_edge.edge.edge()))
        };
        let (best, total) = (self.0[0].totals, PathTotals::from_edges(candidate.edges.iter()));
        let shared = PathTotals::from_edges(candidate.edges.iter().filter(is_shared));
        // Taking the minimum with the best route stops a longer route from containing nearly all of
        // it.
        total.base_cost <= (1.0 + MAX_STRETCH) * best.base_cost
            && shared.base_cost <= MAX_SHARING * total.base_cost.min(best.base_cost)
            && shared.length <= MAX_SHARING * total.length.min(best.length)
    }

    /// Returns `fraction` of the best route's base cost.
    fn scale_best_cost(&self, fraction: f64) -> Cost {
        Cost::from_saturating((self.0[0].totals.base_cost * fraction) as u64)
    }
}

impl SelectedPath {
    fn new(candidate: CandidatePath) -> Self {
        let edge_ids = candidate.edges.iter().map(|path_edge| path_edge.edge.edge()).collect();
        Self { totals: PathTotals::from_edges(candidate.edges.iter()), edge_ids, candidate }
    }
}

impl PathTotals {
    fn from_edges<'a>(edges: impl Iterator<Item = &'a PathEdge>) -> Self {
        edges.fold(Self { base_cost: 0.0, length: 0.0 }, |sum, path_edge| Self {
            base_cost: sum.base_cost + f64::from(path_edge.base_cost.0),
            length: sum.length + f64::from(path_edge.length.0),
        })
    }
}

/// Whether `edges` visit a junction twice or make a U-turn.
fn has_loop(edges: &[PathEdge]) -> bool {
    let mut visited = FxHashSet::with_capacity_and_hasher(edges.len() + 1, Default::default());
    let start = edges.first().and_then(|path_edge| path_edge.ends[0]);
    let mut junctions =
        start.into_iter().chain(edges.iter().filter_map(|path_edge| path_edge.ends[1]));
    edges.windows(2).any(|pair| pair[1].edge == pair[0].edge.reversed())
        || !junctions.all(|junction| visited.insert(junction))
}
