//! The mutable state that closures and avoided roads write to.

use wayline_graph::{
    BitSet, DirectedEdge, Direction, DirectionalAttributes, EdgeId, GraphKind, Id, Interrupt,
    Interrupted, JunctionId, Network, Overlay,
};

/// Loop iterations between two checks of the [`Interrupt`].
const POLL_INTERVAL: usize = 1024;

/// Checks `interrupt` if `iteration` is a multiple of [`POLL_INTERVAL`].
#[inline]
pub fn poll_interrupt(interrupt: &Interrupt, iteration: usize) -> Result<(), Interrupted> {
    if iteration.is_multiple_of(POLL_INTERVAL) { interrupt.check() } else { Ok(()) }
}

/// An overlay under construction.
pub struct OverlayBuilder<'n> {
    /// The network before the changes.
    pub network: &'n Network<'n>,
    pub overlay: Overlay<'static>,
    /// The edges whose arcs may have another cost or duration than in `network`.
    pub dirty_edges: BitSet<'static, DirectedEdge>,
    pub interrupt: &'n Interrupt,
}

impl<'n> OverlayBuilder<'n> {
    pub fn new(network: &'n Network<'n>, interrupt: &'n Interrupt) -> Self {
        Self {
            network,
            overlay: network.overlay.to_static(),
            dirty_edges: BitSet::default(),
            interrupt,
        }
    }

    /// Records that the overlay changes the arcs that traverse `edge`.
    fn mark_arcs(&mut self, edge: DirectedEdge) {
        self.overlay.changed.insert(edge);
        self.dirty_edges.insert(edge);
    }

    /// Records that the overlay changes the turns at `junction`. In a node-based graph, a turn is a
    /// part of the arc that it leads onto.
    fn mark_turns(&mut self, junction: JunctionId) {
        let Network { roads, metadata, .. } = self.network;
        if metadata.graph_kind == GraphKind::EdgeBased {
            roads
                .outgoing_edges
                .iter_list(junction)
                .for_each(|edge| self.mark_arcs(edge.reversed()));
        }
    }

    /// Records that the overlay changes the access of `edge`, and so the turns onto it.
    fn mark_access(&mut self, edge: DirectedEdge) {
        self.mark_arcs(edge);
        self.mark_turns(self.network.roads.get_start(edge));
    }

    pub fn close_edge(&mut self, edge: DirectedEdge) {
        if !self.overlay.closed.contains(edge) {
            self.overlay.closed.insert(edge);
            self.mark_access(edge);
        }
    }

    pub fn close_both_directions(&mut self, edge: EdgeId) {
        Direction::BOTH.into_iter().for_each(|direction| self.close_edge(edge.directed(direction)));
    }

    pub fn avoid_edge(&mut self, edge: DirectedEdge) {
        if !self.overlay.avoided.contains(edge) {
            self.overlay.avoided.insert(edge);
            self.mark_arcs(edge);
        }
    }

    /// Calls `apply` with each directed edge whose attributes pass `filter`.
    pub fn for_each_edge(
        &mut self,
        filter: impl Fn(&DirectionalAttributes) -> bool,
        apply: impl Fn(&mut Self, DirectedEdge),
    ) -> Result<(), Interrupted> {
        let weights = &self.network.weights;
        let matches =
            Vec::from_iter(weights.attributes.iter().map(|pair| pair.each_ref().map(&filter)));
        if !matches.as_flattened().contains(&true) {
            return Ok(());
        }
        let edges =
            weights.edges.iter_entries().map(|(id, edge)| (id, matches[edge.attributes.index()]));
        for (index, (edge, is_match)) in
            edges.filter(|&(_, is_match)| is_match != [false; 2]).enumerate()
        {
            poll_interrupt(self.interrupt, index)?;
            for direction in
                Direction::BOTH.into_iter().filter(|&direction| is_match[direction as usize])
            {
                apply(self, edge.directed(direction));
            }
        }
        Ok(())
    }
}
