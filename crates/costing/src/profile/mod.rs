//! A travel mode, and the settings that adjust it.
//!
//! | module | job |
//! |---|---|
//! | `base`, `built_in` | have the built-in profiles |
//! | `rule`, `key`, `matcher` | define a rule and its conditions |
//! | `json`, `toml`, `file` | read JSON or TOML into a document; `json` also writes a profile |
//! | `document` | has the tree that both syntaxes share, and locates errors in it |
//! | `schema`, `rule_schema`, `area_schema` | validate a document and convert it to a profile |

mod area_schema;
mod base;
mod built_in;
mod document;
#[cfg(feature = "files")]
mod file;
mod json;
mod key;
mod matcher;
mod rule;
mod rule_schema;
mod schema;
mod toml;

use std::path::{Path, PathBuf};

use geo::Polygon;
use wayline_graph::{Access, Mode, RoadClass};

pub(crate) use self::base::Base;
pub use self::key::Key;
pub(crate) use self::matcher::Matcher;
pub(crate) use self::rule::{Condition, Effects, MAX_RULES, Rule};
use crate::modes::ClassRule;

/// The access, speeds and costs of a travel mode: built in, or adjusted in TOML or JSON.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) base: &'static Base,
    /// The built-in profile that this one adjusts: `base`, or a preset over it.
    pub(crate) base_name: &'static str,
    /// The line of `base` in a TOML source.
    pub(crate) base_line: Option<usize>,
    /// Indexed by [`RoadClass`]. Includes `max_speed_kmh`, `class_speeds_kmh` and `class_access`.
    pub(crate) class_rules: Vec<ClassRule>,
    /// The entries of `[speeds]`, sorted by class name.
    class_speeds_kmh: Vec<(RoadClass, f64)>,
    /// The entries of `[access]`, sorted by class name.
    class_access: Vec<(RoadClass, Access)>,
    pub(crate) max_speed_kmh: Option<f64>,
    /// Whether `[speeds]` or `[access]` has an entry.
    pub(crate) has_class_overrides: bool,
    /// The classes that `[access]` sets to a level other than `no`.
    pub(crate) opened_classes: Vec<RoadClass>,
    pub(crate) distance_cost_s_per_km: f64,
    pub(crate) climbing_power_w: Option<f64>,
    pub(crate) vehicle: Vehicle,
    pub(crate) turns: TurnOverrides,
    /// Those of the preset come first.
    pub(crate) rules: Vec<Rule>,
    pub(crate) node_rules: Vec<Rule>,
    /// Sorted by name, ignoring letter case.
    pub(crate) areas: Vec<NamedArea>,
}

/// The table `[vehicle]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vehicle {
    pub(crate) height_m: Option<f64>,
    pub(crate) width_m: Option<f64>,
    pub(crate) length_m: Option<f64>,
    pub(crate) weight_t: Option<f64>,
    pub(crate) axle_load_t: Option<f64>,
    pub(crate) hazmat: bool,
}

/// The table `[turns]`. `None` keeps the value of the base profile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TurnOverrides {
    pub(crate) u_turn_s: Option<f64>,
    pub(crate) right_angle_s: Option<f64>,
    pub(crate) across_traffic_s: Option<f64>,
    pub(crate) traffic_signals_s: Option<f64>,
}

/// An entry of `[areas]`. In `polygons`, x is the longitude and y the latitude.
#[derive(Clone, Debug)]
pub(crate) struct NamedArea {
    pub(crate) name: String,
    pub(crate) polygons: Vec<Polygon>,
    /// The file that the polygons were read from, if any.
    path: Option<PathBuf>,
}

/// Ignores `path`.
impl PartialEq for NamedArea {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.polygons == other.polygons
    }
}

/// A profile that is unreadable or invalid.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the profile {name_or_path}: {cause}")]
pub struct ProfileError {
    name_or_path: String,
    cause: String,
}

/// Ignores line numbers.
impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.has_same_settings(other)
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::car()
    }
}

impl Profile {
    /// Returns the built-in profile that has the name of `mode`.
    pub fn for_mode(mode: Mode) -> Self {
        match mode {
            Mode::Car => Self::car(),
            Mode::Bike => Self::bike(),
            Mode::Foot => Self::foot(),
        }
    }

    /// Returns the name of a built-in profile, the stem of a file, or the `name` given with text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name of the built-in profile that it adjusts, or its own if it is built in.
    pub fn base_name(&self) -> &'static str {
        self.base_name
    }

    /// Returns the travel mode.
    #[inline]
    pub fn mode(&self) -> Mode {
        self.base.mode
    }

    /// Returns whether the profile sets nothing but its `base`.
    pub fn is_built_in(&self) -> bool {
        Self::named(self.base_name).is_some_and(|base| self.has_same_settings(&base))
    }

    /// Returns whether the profile has the settings of [`Self::for_mode`].
    pub fn is_mode_default(&self) -> bool {
        self.has_same_settings(&Self::for_mode(self.mode()))
    }

    /// Iterates over the paths of the files that the profile's areas were read from.
    pub fn iter_area_paths(&self) -> impl Iterator<Item = &Path> {
        self.areas.iter().filter_map(|area| area.path.as_deref())
    }

    /// Returns the number of rules.
    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// Describes the rule at `index` in one line. The text numbers rules from 1.
    ///
    /// # Panics
    /// If `index` is not below [`rule_count`](Self::rule_count).
    pub fn describe_rule(&self, index: usize) -> String {
        format!("{}: {}", self.format_rule_name("rule", &self.rules, index), self.rules[index])
    }

    /// Returns whether the profile has any `[[node_rules]]`.
    pub fn has_node_rules(&self) -> bool {
        !self.node_rules.is_empty()
    }

    /// Returns `noun` with the number and the line that `rules[index]` has in its own file.
    pub(crate) fn format_rule_name(&self, noun: &str, rules: &[Rule], index: usize) -> String {
        let Rule { is_inherited, line, .. } = rules[index];
        let number =
            rules[..=index].iter().filter(|rule| rule.is_inherited == is_inherited).count();
        let origin = if is_inherited { format!(" of {}", self.base_name) } else { String::new() };
        let location = line.map(|line| format!(" (line {line})")).unwrap_or_default();
        format!("{noun} {number}{origin}{location}")
    }

    /// Returns the base's vehicle with the values of `[vehicle]`, in the units of a map.
    pub(crate) fn get_vehicle(&self) -> wayline_graph::Vehicle {
        let Vehicle { height_m, width_m, length_m, weight_t, axle_load_t, hazmat } = self.vehicle;
        wayline_graph::Vehicle::new([height_m, width_m, length_m, weight_t, axle_load_t], hazmat)
            .or(wayline_graph::Vehicle { size: self.base.size, has_hazmat: 0 })
    }

    fn has_same_settings(&self, other: &Self) -> bool {
        self.base == other.base
            && self.class_rules == other.class_rules
            && self.class_speeds_kmh == other.class_speeds_kmh
            && self.class_access == other.class_access
            && self.max_speed_kmh == other.max_speed_kmh
            && self.distance_cost_s_per_km == other.distance_cost_s_per_km
            && self.climbing_power_w == other.climbing_power_w
            && self.node_rules == other.node_rules
            && self.vehicle == other.vehicle
            && self.turns == other.turns
            && self.rules == other.rules
            && self.areas == other.areas
    }

    fn from_base(base: &'static Base) -> Self {
        let class_rules = RoadClass::ALL
            .iter()
            .map(|&class| ClassRule::from_table(base.classes, class))
            .collect();
        Self {
            name: base.name.into(),
            base,
            base_name: base.name,
            base_line: None,
            class_rules,
            class_speeds_kmh: Vec::new(),
            class_access: Vec::new(),
            max_speed_kmh: None,
            has_class_overrides: false,
            opened_classes: Vec::new(),
            distance_cost_s_per_km: 0.0,
            climbing_power_w: None,
            node_rules: Vec::new(),
            vehicle: Vehicle::default(),
            turns: TurnOverrides::default(),
            rules: Vec::new(),
            areas: Vec::new(),
        }
    }
}
