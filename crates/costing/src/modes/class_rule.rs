//! The defaults and user limits of one road class.

use wayline_graph::{Access, RoadClass};

/// The defaults of a mode. A row has the class, its access, its speed in km/h and its cost factor
/// in percent.
pub type ClassTable = &'static [(RoadClass, Access, f64, u32)];

/// How a profile treats one road class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassRule {
    /// The access of a way without access tags.
    pub access: Access,
    /// The speed of a way without a speed limit or surface tags.
    pub speed_kmh: f64,
    /// The multiplier from duration to cost. Above 100, routes prefer other classes.
    pub cost_factor_percent: u32,
    /// The cap on the speed after tags are applied. Infinite unless a profile file sets it.
    pub max_speed_kmh: f64,
    /// Whether a profile file set `access`, which then applies in every country.
    pub has_custom_access: bool,
}

impl ClassRule {
    /// Returns the rule of `class` in `table`. An unlisted class is closed, and has walking speed
    /// where an access tag opens it.
    pub fn from_table(table: ClassTable, class: RoadClass) -> Self {
        let row = table.iter().find(|(row_class, ..)| *row_class == class);
        let (_, access, speed_kmh, cost_factor_percent) =
            row.copied().unwrap_or((class, Access::Closed, 5.0, 100));
        Self {
            access,
            speed_kmh,
            cost_factor_percent,
            max_speed_kmh: f64::INFINITY,
            has_custom_access: false,
        }
    }

    /// Whether a profile file closed the class, which no access tag overrides.
    pub fn is_excluded(&self) -> bool {
        self.has_custom_access && self.access == Access::Closed
    }
}
