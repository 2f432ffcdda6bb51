//! The kinds of the ways of a road graph, looked up by edge.

use wayline_costing::{DirectionProperties, WayProperties};
use wayline_graph::{Access, DirectedEdge, EdgeId, Flags, Id, Roads};

use crate::extract::WayKind;

/// What the shape of the search graph depends on. It is the same for all profiles of a mode.
pub struct WayKinds {
    pub kinds: Vec<WayKind>,
    /// The index in `kinds` for each way.
    pub indices: Vec<u32>,
}

impl WayKinds {
    /// Whether any profile can open `edge`.
    #[inline]
    pub fn may_be_open(&self, roads: &Roads<'_>, edge: DirectedEdge) -> bool {
        self.get_kind(roads, edge.edge()).may_be_open[edge.direction() as usize]
    }

    /// Whether the built-in profile opens `edge`.
    pub fn is_open(&self, roads: &Roads<'_>, edge: DirectedEdge) -> bool {
        self.get_direction(roads, edge).access != Access::Closed
    }

    /// Whether a cyclist must dismount and push on `edge`.
    #[inline]
    pub fn is_pushed(&self, roads: &Roads<'_>, edge: DirectedEdge) -> bool {
        self.get_direction(roads, edge).flags.contains(Flags::PUSHED)
    }

    /// Returns the initial bearing of `edge`, ignoring the ways that the built-in profile closes.
    pub fn compute_bearing(&self, roads: &Roads<'_>, edge: DirectedEdge) -> f64 {
        roads.compute_initial_bearing(edge, |other| self.get_properties(roads, other).is_usable())
    }

    pub fn get_properties(&self, roads: &Roads<'_>, edge: EdgeId) -> &WayProperties {
        &self.get_kind(roads, edge).properties
    }

    #[inline]
    fn get_direction(&self, roads: &Roads<'_>, edge: DirectedEdge) -> &DirectionProperties {
        &self.get_properties(roads, edge.edge()).directions[edge.direction() as usize]
    }

    #[inline]
    fn get_kind(&self, roads: &Roads<'_>, edge: EdgeId) -> &WayKind {
        &self.kinds[self.indices[roads.edges[edge].way.index()] as usize]
    }
}
