//! `access` and its mode-specific keys, such as `vehicle` and `bicycle`.

use wayline_graph::{Access, Direction, Mode};

use super::conditional::{Validity, evaluate_clauses};
use super::context::Context;
use super::syntax::{
    ValueTable, get_direction_suffix, get_directional_values, lookup_value, split_list,
};
use super::view::Tags;

const ACCESS_VALUES: ValueTable<Access> = &[
    (Access::Open, &["yes", "designated", "permissive", "official", "public", "optional_sidepath"]),
    (Access::Discouraged, &["discouraged", "unsuitable", "not_recommended"]),
    (Access::Destination, &["destination", "delivery", "customers", "customer", "use_sidepath"]),
    (Access::Private, &["private", "permit", "residents", "employees", "restricted"]),
    (Access::Closed, &["no", "dismount", "agricultural", "forestry", "military", "emergency"]),
    (Access::Closed, &["psv", "bus", "taxi", "hov", "emergency_access"]),
];
/// The other kinds of traffic that mappers use as a value.
#[rustfmt::skip]
const TRAFFIC_NAMES: &[&str] = &[
    "foot", "bicycle", "horse", "ski", "moped", "mofa", "motorcycle", "motorcar", "motor_vehicle",
    "atv", "snowmobile", "golf_cart", "goods", "hgv", "share_taxi", "minibus", "coach",
    "tourist_bus", "school_bus", "tram", "disabled", "police",
];

/// Parses the value of an access tag. For a list, returns the least restrictive item.
pub fn parse_access_value(value: &str) -> Option<Access> {
    split_list(value).filter_map(|item| lookup_value(ACCESS_VALUES, item)).min()
}

/// Like [`parse_access_value`], where an item may also name the only traffic that is admitted.
fn parse_value_in_context(value: &str, context: &Context) -> Option<Access> {
    let parse_item = |item| match lookup_value(ACCESS_VALUES, item) {
        None if item != "access" && context.get_access_keys().contains(&item) => Some(Access::Open),
        // Mappers name the admitted vehicles without meaning to exclude walkers.
        None if context.mode != Mode::Foot && TRAFFIC_NAMES.contains(&item) => Some(Access::Closed),
        access => access,
    };
    split_list(value).filter_map(parse_item).min()
}

/// The tag that determines an access level.
#[derive(Clone, Copy, Debug)]
pub struct ExplicitAccess<'a> {
    pub access: Access,
    /// The key, without its suffixes.
    pub key: &'static str,
    pub value: &'a str,
}

/// The access tags of a node, or of one direction of a way, for one traveller.
#[derive(Clone, Copy, Debug, Default)]
pub struct AccessTags<'a> {
    /// The most specific tag or clause that always applies and has a recognised value.
    pub explicit: Option<ExplicitAccess<'a>>,
    /// Whether a clause admits trips that start or end there.
    pub exempts_destination: bool,
    /// Whether a clause restricts access at some times.
    has_timed_restriction: bool,
}

impl<'a> AccessTags<'a> {
    /// Parses the access tags of the traveller in `context`. `direction` is `None` for a node.
    pub fn parse(tags: &Tags<'a>, direction: Option<Direction>, context: &Context) -> Self {
        let mut own = Self::parse_keys(tags, context.get_access_keys(), direction, context);
        if context.vehicle.is_heavy() && own.explicit.is_none_or(|tag| tag.key != "hgv") {
            // A ban on lighter vehicles applies to heavier ones too, but a permission does not.
            for key in ["goods", "motorcar"] {
                let lighter = Self::parse_keys(tags, &[key], direction, context);
                let own_access = own.explicit.map_or(Access::Open, |tag| tag.access);
                own.explicit =
                    lighter.explicit.filter(|tag| tag.access > own_access).or(own.explicit);
                own.exempts_destination |= lighter.exempts_destination;
                own.has_timed_restriction |= lighter.has_timed_restriction;
            }
        }
        own
    }

    /// Like [`Self::parse`], with other `keys`.
    pub fn parse_keys(
        tags: &Tags<'a>,
        keys: &[&'static str],
        direction: Option<Direction>,
        context: &Context,
    ) -> Self {
        Self::parse_with(tags, keys, direction, context, |value| {
            parse_value_in_context(value, context)
        })
    }

    /// Parses `keys` in order, up to the first with a value that `parse_value` recognises, which
    /// also overrides the conditional tags of later keys.
    pub fn parse_with(
        tags: &Tags<'a>,
        keys: &[&'static str],
        direction: Option<Direction>,
        context: &Context,
        parse_value: impl Fn(&str) -> Option<Access>,
    ) -> Self {
        let mut result = Self::default();
        for &key in keys {
            let parse = |value| Some(ExplicitAccess { access: parse_value(value)?, key, value });
            for suffix in direction.map(get_direction_suffix).into_iter().chain([""]) {
                let parse_key = |prefix| tags.get_joined([prefix, key, suffix]).and_then(parse);
                result.explicit = parse_key("").or_else(|| parse_key("access:"));
                let conditional = ["", "access:"]
                    .into_iter()
                    .find_map(|prefix| tags.get_joined([prefix, key, suffix, ":conditional"]));
                for (value, validity) in evaluate_clauses(conditional, context) {
                    result.exempts_destination |=
                        (value, validity) == ("none", Validity::ForDestination);
                    let Some(tag) = parse(value) else { continue };
                    match validity {
                        Validity::Always => result.explicit = Some(tag),
                        Validity::Sometimes => {
                            result.has_timed_restriction |= tag.access > Access::Open
                        }
                        Validity::ForDestination => {
                            result.exempts_destination |= tag.access <= Access::Destination
                        }
                    }
                }
                if result.explicit.is_some() {
                    return result;
                }
            }
        }
        result
    }

    /// Returns the explicit access, or else `default`. A restriction that may or may not
    /// hold makes the result at least [`Access::Discouraged`].
    pub fn resolve(self, default: Access) -> Access {
        let mut access = self.explicit.map_or(default, |tag| tag.access);
        if self.exempts_destination {
            access = access.min(Access::Destination);
        }
        if self.has_timed_restriction { access.max(Access::Discouraged) } else { access }
    }

    /// Like [`Self::resolve`], but the generic `access` key cannot open what `class_default` closes:
    /// `access=yes` on a footway refers to pedestrians, and does not admit cars.
    pub fn resolve_for_class(self, class_default: Access) -> Access {
        match self.explicit {
            Some(tag) if tag.key == "access" && class_default == Access::Closed => Access::Closed,
            _ => self.resolve(class_default),
        }
    }
}

/// Returns whether every lane in `direction` is reserved for high-occupancy vehicles.
pub fn is_hov_only(tags: &Tags<'_>, direction: Direction) -> bool {
    match get_directional_values(tags, "hov:lanes", direction).next() {
        Some(lanes) => lanes.split('|').all(|lane| lane.trim() == "designated"),
        None => tags.has_value("hov", &["designated"]),
    }
}

/// Returns whether every lane in `direction` is closed, as on a road with only bus lanes.
pub fn has_no_open_lane(tags: &Tags<'_>, direction: Direction, context: &Context) -> bool {
    let lanes = context.get_access_keys().iter().find_map(|key| {
        let suffixes = [get_direction_suffix(direction), ""];
        suffixes.into_iter().find_map(|suffix| tags.get_joined([key, ":lanes", suffix]))
    });
    lanes.is_some_and(|lanes| {
        lanes.split('|').all(|lane| parse_access_value(lane) == Some(Access::Closed))
    })
}
