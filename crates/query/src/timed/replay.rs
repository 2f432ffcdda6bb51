//! Times a known path.

use wayline_graph::{ArcId, Centiseconds, DirectedEdge, Direction};
use wayline_search::TimedCost;

use super::clock::{Clock, Traversal};
use crate::route::LegPath;

/// A part of a path.
#[derive(Clone, Copy, Debug)]
pub enum PathItem {
    /// An edge, between two fractions of its length.
    Edge(DirectedEdge, [f64; 2]),
    /// The rest of an edge that the previous leg has entered.
    Continuation(DirectedEdge, [f64; 2]),
    Turn(ArcId),
    /// The start of a route at the junction at which this edge starts.
    Departure(DirectedEdge),
}

impl Clock<'_> {
    /// Returns the weight of `item` at `time`, or `None` if it is closed.
    #[inline(always)]
    pub(crate) fn traverse_item(&self, item: PathItem, time: Centiseconds) -> Option<Traversal> {
        match item {
            PathItem::Edge(edge, fractions) => self.traverse_edge(edge, fractions, time),
            PathItem::Continuation(edge, fractions) => {
                Some(self.continue_on_edge(edge, fractions, time))
            }
            PathItem::Turn(arc) => self.traverse_turn(arc, time),
            PathItem::Departure(edge) => {
                let cost =
                    self.get_departure_penalty(self.network.roads.get_start(edge), edge, time);
                Some(Traversal { cost, duration: Centiseconds::ZERO })
            }
        }
    }

    /// Extends `label` by `items`, which are in the order of travel, and calls `visit` with each in the
    /// order of the search. Fails with the first that is closed.
    #[inline]
    pub(super) fn follow_items(
        &self,
        mut items: impl DoubleEndedIterator<Item = PathItem>,
        mut label: TimedCost,
        mut visit: impl FnMut(PathItem, Traversal),
    ) -> Result<TimedCost, PathItem> {
        while let Some(item) =
            if self.direction == Direction::Forward { items.next() } else { items.next_back() }
        {
            let traversal = self.traverse_item(item, Centiseconds(label.time)).ok_or(item)?;
            visit(item, traversal);
            label = self.extend_label(label, traversal);
        }
        Ok(label)
    }
}

/// How a leg starts.
#[derive(Clone, Copy, PartialEq)]
pub enum LegStart {
    /// The route starts at a junction.
    Junction,
    /// The leg continues along the edge of the previous one.
    Continuation,
    Other,
}

impl LegStart {
    /// Yields the items of a leg up to the end of `fractions` of its first `edge`.
    pub(super) fn iter_items(
        self,
        edge: DirectedEdge,
        fractions: [f64; 2],
    ) -> impl DoubleEndedIterator<Item = PathItem> {
        let item = if self == Self::Continuation { PathItem::Continuation } else { PathItem::Edge };
        (self == Self::Junction)
            .then_some(PathItem::Departure(edge))
            .into_iter()
            .chain([item(edge, fractions)])
    }
}

/// Follows `path` from `label`, sets its durations, and returns the label at its other end. Fails with
/// the first item that is closed.
pub fn replay_leg(
    clock: &Clock<'_>,
    path: &mut LegPath,
    start: LegStart,
    label: TimedCost,
) -> Result<TimedCost, PathItem> {
    let get_items = |index: usize| {
        let edge = clock.network.get_entered_edge(path.arcs[index]);
        [PathItem::Turn(path.arcs[index]), PathItem::Edge(edge, path.get_fraction_range(index + 1))]
    };
    let items = start.iter_items(path.from.edge, path.get_fraction_range(0));
    let mut durations = Vec::with_capacity(2 * path.arcs.len() + 1);
    let label = clock.follow_items(
        items.chain((0..path.arcs.len()).flat_map(get_items)),
        label,
        |item, traversal| {
            durations
                .extend((!matches!(item, PathItem::Departure(_))).then_some(traversal.duration));
        },
    )?;
    if clock.direction == Direction::Backward {
        durations.reverse();
    }
    path.durations = durations;
    Ok(label)
}
