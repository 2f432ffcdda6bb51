//! Random digraphs, and Dijkstra's algorithm as the reference.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use fastrand::Rng;
use wayline_cch::{ArcWeights, Topology, build_cells_with_leaf_size};
use wayline_graph::cch::Cells;
use wayline_graph::{
    ArcId, Centiseconds, Cost, CsrArray, Decimetres, Digraph, Direction, DurationDistance, Id,
    Interrupt, JunctionId, VertexId,
};
use wayline_search::Seed;

/// A digraph with a junction for each arc.
#[derive(Clone)]
pub struct TestGraph {
    pub heads: Digraph<'static>,
    pub tails: Vec<VertexId>,
    pub costs: Vec<Cost>,
    /// The distance of each arc, which is independent of its cost.
    pub distances: Vec<u32>,
    arc_junctions: Vec<u32>,
    junction_count: usize,
    links: Vec<[u32; 2]>,
    /// Selects the distribution of [`Self::generate_cost`].
    cost_kind: u8,
}

impl TestGraph {
    /// Returns a node-based or an edge-based graph with loops, parallel arcs and isolated vertices.
    pub fn generate(rng: &mut Rng, junction_count: u32) -> Self {
        let (link_count, span) = (junction_count * rng.u32(1..=6) / 2, rng.u32(2..12));
        let mut links: Vec<[u32; 2]> = Vec::new();
        for _ in 0..link_count {
            let start = rng.u32(..junction_count);
            let end = (start + rng.u32(..span)) % junction_count;
            links.extend(
                &[[start, end], [end, start]][rng.choice([0..1, 1..2, 0..2, 0..2]).unwrap()],
            );
        }
        let mut graph = if rng.bool() {
            let arcs = links
                .iter()
                .map(|&[tail, head]| [tail, head, if rng.bool() { tail } else { head }]);
            Self::from_arcs(junction_count as usize, junction_count as usize, arcs.collect())
        } else {
            let outgoing = (0..).zip(&links).map(|(edge, link)| (link[0] as usize, edge));
            let outgoing = CsrArray::<u32>::from_entries(junction_count as usize, outgoing);
            let turns = (0..).zip(&links).flat_map(|(tail, &[_, junction])| {
                outgoing[junction as usize].iter().map(move |&head| [tail, head, junction])
            });
            let arcs = turns.filter(|_| rng.u8(..8) > 0).collect();
            Self::from_arcs(links.len() + 1, junction_count as usize, arcs)
        };
        (graph.links, graph.cost_kind) = (links, rng.u8(..6));
        graph.costs = graph.tails.iter().map(|_| graph.generate_cost(rng)).collect();
        graph.distances.fill_with(|| rng.u32(..1000));
        graph
    }

    /// Returns the graph of `arcs`, each `[tail, head, junction]`, with unit costs.
    pub fn from_arcs(vertex_count: usize, junction_count: usize, mut arcs: Vec<[u32; 3]>) -> Self {
        arcs.sort_by_key(|arc| arc[0]);
        let entries = arcs.iter().map(|arc| (VertexId(arc[0]), VertexId(arc[1])));
        Self {
            heads: CsrArray::from_entries(vertex_count, entries).into(),
            tails: arcs.iter().map(|arc| VertexId(arc[0])).collect(),
            costs: vec![Cost(1); arcs.len()],
            distances: vec![1; arcs.len()],
            arc_junctions: arcs.iter().map(|arc| arc[2]).collect(),
            junction_count,
            links: Vec::new(),
            cost_kind: 0,
        }
    }

    pub fn has_many_ties(&self) -> bool {
        self.cost_kind < 2
    }

    pub fn generate_cost(&self, rng: &mut Rng) -> Cost {
        match (rng.u8(..12), self.cost_kind) {
            (0, _) => Cost::UNREACHED,
            (_, 0) => Cost::ZERO,
            (_, 1) => Cost(rng.u32(..3)),
            (_, 2) => Cost(rng.u32(..1 << 28)),
            (1, 3) => Cost::OVERFLOW,
            (2..8, 3) => Cost(rng.u32(..Cost::OVERFLOW.0)),
            _ => Cost(rng.u32(..100_000)),
        }
    }

    pub fn generate_seeds(&self, rng: &mut Rng) -> Vec<Seed> {
        let count = rng.choice([0, 1, 1, 1, 1, 2, 4, 30]).unwrap();
        let generate_seed = |_| Seed {
            vertex: VertexId::from_index(rng.usize(..self.heads.len())),
            cost: self.generate_cost(rng).min(Cost(1 << 31)),
        };
        (0..count).map(generate_seed).collect()
    }

    pub fn build_cells(&self, max_leaf_size: u32) -> Cells<'static> {
        let (heads, junction_count) = (&self.heads, self.junction_count);
        let topology =
            Topology { heads, junction_count, positions: None, links: self.links.clone() };
        let get_junction = |_, arc: ArcId| JunctionId(self.arc_junctions[arc.index()]);
        build_cells_with_leaf_size(topology, get_junction, max_leaf_size, &Interrupt::default())
            .unwrap()
    }

    /// Returns the cost of each vertex in a search in `direction` from `seeds`.
    pub fn run_dijkstra(&self, direction: Direction, seeds: &[Seed]) -> Vec<Cost> {
        let ends = [&*self.tails, &Vec::from_iter(self.heads.items.iter())];
        let (from, to) = (ends[direction as usize], ends[direction.opposite() as usize]);
        let open_arcs = (0..from.len()).filter(|&arc| self.costs[arc] != Cost::UNREACHED);
        let arcs = CsrArray::from_entries(self.heads.len(), open_arcs.map(|arc| (from[arc], arc)));
        let mut costs = vec![Cost::UNREACHED; self.heads.len()];
        let mut queue: BinaryHeap<_> =
            seeds.iter().map(|seed| Reverse((seed.cost, seed.vertex))).collect();
        while let Some(Reverse((cost, vertex))) = queue.pop() {
            if costs[vertex.index()] == Cost::UNREACHED {
                costs[vertex.index()] = cost;
                queue.extend(
                    arcs[vertex].iter().map(|&arc| Reverse((cost + self.costs[arc], to[arc]))),
                );
            }
        }
        costs
    }

    /// Returns the cost of a shortest path from `sources` to `targets`.
    pub fn find_cost(&self, sources: &[Seed], targets: &[Seed]) -> Option<Cost> {
        let costs = self.run_dijkstra(Direction::Forward, sources);
        let reached = targets.iter().filter(|seed| costs[seed.vertex.index()] != Cost::UNREACHED);
        reached.map(|seed| costs[seed.vertex.index()] + seed.cost).min()
    }
}

impl ArcWeights for TestGraph {
    fn get_arc_range(&self, tail: VertexId) -> Range<usize> {
        self.heads.get_range(tail)
    }

    fn for_each_arc_cost(&self, tail: VertexId, visit: impl FnMut(Cost)) {
        self.costs[self.get_arc_range(tail)].iter().copied().for_each(visit);
    }

    /// The duration equals the cost, so that it identifies a shortest path.
    fn get_arc_totals(&self, tail: VertexId, arc: ArcId) -> DurationDistance {
        assert_eq!(self.tails[arc.index()], tail);
        DurationDistance {
            duration: Centiseconds(self.costs[arc.index()].0),
            distance: Decimetres(self.distances[arc.index()]),
        }
    }
}
