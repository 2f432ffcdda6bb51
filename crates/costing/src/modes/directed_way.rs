//! The input of each mode's rules.

use wayline_graph::{Access, Direction, Mode, RoadClass};

use super::class_rule::ClassRule;
use crate::country::access::find_default_access;
use crate::tags::access::AccessTags;
use crate::tags::{Context, Tags, derived, oneway};

/// One direction of a way, and its traveller.
#[derive(Clone, Copy)]
pub struct DirectedWay<'a> {
    pub tags: &'a Tags<'a>,
    pub class: RoadClass,
    pub direction: Direction,
    pub context: Context,
}

impl<'a> DirectedWay<'a> {
    /// Returns the same way for a traveller of `mode` who fits every road.
    pub fn to_unlimited(self, mode: Mode) -> Self {
        Self { context: self.context.to_unlimited(mode), ..self }
    }

    /// Parses the traveller's access tags in this direction.
    pub fn parse_access_tags(&self) -> AccessTags<'a> {
        AccessTags::parse(self.tags, Some(self.direction), &self.context)
    }

    /// Returns the access in this direction by the one-way tags alone.
    pub fn parse_oneway_access(&self) -> Access {
        oneway::parse_oneway_access(self.tags, self.class, self.direction, &self.context)
    }

    /// Returns the access of the way's class, whose rule is `rule`, in the way's country.
    pub fn get_class_access(&self, rule: &ClassRule) -> Access {
        let country = self.tags.get(derived::COUNTRY).filter(|_| !rule.has_custom_access);
        let find_access = |country| find_default_access(country, self.context.mode, self.class);
        // Unlike a class that is closed everywhere, one that a country closes is opened by `access`.
        let is_overridden = |access| access == Access::Closed && self.tags.get("access").is_some();
        country
            .and_then(find_access)
            .filter(|&access| !is_overridden(access))
            .unwrap_or(rule.access)
    }

    /// Returns whether the way has motorway-like access rules, whatever its class.
    pub fn is_motorroad(&self) -> bool {
        self.tags.has_value("motorroad", &["yes"])
    }
}
