//! The instant that a request names.

use wayline_graph::{Direction, Map, TimeZones};

use crate::snap::Snapper;
use crate::{QueryError, Role, RouteOptions, Stop};

/// The end of a route whose time is given.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// The time in seconds since the Unix epoch.
    pub time_s: i64,
    /// `Forward` for a departure, and `Backward` for an arrival.
    pub direction: Direction,
}

impl Anchor {
    /// Resolves the time of `options`, which must have one. A local time is that at the first of the
    /// starts for a departure, and at the last of the ends for an arrival. `roles` names both lists.
    pub fn resolve(
        map: &Map<'_>,
        zones: &TimeZones,
        options: &RouteOptions,
        [starts, ends]: [&[Stop]; 2],
        roles: [Role; 2],
    ) -> Result<Self, QueryError> {
        let (time, direction) = options.get_time()?.expect("the request has a time");
        let time_s = time.resolve(|| {
            let (index, stop) = match direction {
                Direction::Forward => (0, starts.first()),
                Direction::Backward => (ends.len().saturating_sub(1), ends.last()),
            };
            let Some(stop) = stop.filter(|_| zones.zones.len() > 1) else {
                return Ok(&zones.zones[0]);
            };
            let snapper =
                Snapper::new(map, &options.snapping)?.with_role(roles[direction as usize]);
            Ok(&zones.zones
                [zones.get_index(&map.network.roads, snapper.snap_point(index, stop)?.edge)])
        })?;
        Ok(Self { time_s, direction })
    }
}
