//! The limits on a vehicle's size, weight and cargo, and bans on heavy goods vehicles.

use wayline_graph::{Access, Direction, Limit, LimitKind};

use super::access::{AccessTags, parse_access_value};
use super::context::Context;
use super::syntax::split_list;
use super::units::{parse_length_cm, parse_size};
use super::view::Tags;

/// The keys of each limit, in order of precedence. All but the last are for heavy goods vehicles.
#[rustfmt::skip]
const SIZE_KEYS: &[(LimitKind, &[&str])] = &[
    (LimitKind::Height, &["maxheight:physical"]),
    (LimitKind::Height, &["maxheight:hgv", "maxheight"]),
    (LimitKind::Width, &["maxwidth:physical"]),
    (LimitKind::Width, &["maxwidth:hgv", "maxwidth"]),
    (LimitKind::Length, &["maxlength:hgv", "maxlength"]),
    (LimitKind::Weight, &["maxweight:hgv", "maxweight:goods", "maxweight"]),
    (LimitKind::Weight, &["maxweightrating:hgv", "maxweightrating:goods", "maxweightrating"]),
    (LimitKind::Weight, &["maxgcweight:hgv", "maxgcweight"]),
    (LimitKind::Weight, &["maxgcweightrating:hgv", "maxgcweightrating"]),
    (LimitKind::AxleLoad, &["maxaxleload:hgv", "maxaxleload"]),
];
/// The tags that imply a height limit, and the limit in centimetres that is assumed without a value.
const IMPLIED_HEIGHTS_CM: [(&str, &str, u32); 2] =
    [("maxheight", "below_default", 390), ("barrier", "height_restrictor", 250)];
/// The class of a cargo is unknown, so the ban on every class and tunnel category applies to it.
#[rustfmt::skip]
const HAZMAT_KEYS: &[&str] = &[
    "hazmat", "hazmat:water", "hazmat:explosive", "hazmat:B", "hazmat:C", "hazmat:D", "hazmat:E",
];

/// The restriction that applies to one vehicle, and not to all. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VehicleAccess {
    /// The least restricted access that the vehicle can have.
    pub access: Access,
    /// The cause, if `access` is closed.
    pub limit: Limit,
}

impl VehicleAccess {
    /// Returns the restriction for one `direction` of a way, or for a node if that is `None`.
    pub(crate) fn parse(tags: &Tags<'_>, direction: Option<Direction>, context: &Context) -> Self {
        let mut result = Self::default();
        if tags.has_key_prefix("max") {
            for (kind, keys) in SIZE_KEYS {
                let keys = if context.vehicle.is_heavy() { keys } else { &keys[keys.len() - 1..] };
                result.restrict_by_size(tags, *kind, keys, direction, context);
            }
        }
        let has_height = |key| tags.get(key).and_then(parse_length_cm).is_some();
        for (key, value, max_cm) in IMPLIED_HEIGHTS_CM {
            if context.vehicle.size.height_cm > max_cm
                && tags.has_value(key, &[value])
                && !["maxheight", "maxheight:physical"].into_iter().any(has_height)
            {
                result.restrict_access(Access::Closed, Limit::new(LimitKind::Height, max_cm));
            }
        }
        let hazmat_keys = HAZMAT_KEYS.iter().filter(|_| context.vehicle.has_hazmat != 0);
        // This ban stays if a rule opens a way that is closed to all. No rule applies to a node.
        let has_hgv_key = context.vehicle.is_heavy() && direction.is_some();
        let hgv_key = has_hgv_key.then_some(("hgv", LimitKind::Access));
        for (key, kind) in hazmat_keys.map(|&key| (key, LimitKind::Hazmat)).chain(hgv_key) {
            let access_tags =
                AccessTags::parse_with(tags, &[key], direction, context, parse_access_value);
            result.restrict_access(access_tags.resolve(Access::Open), Limit::new(kind, 0));
        }
        result
    }

    /// Adds the access tags' restriction, if the vehicle's `own` access is more restricted than the `general` one.
    pub(crate) fn restrict_by_access(&mut self, own: Access, general: Access) {
        if own > general {
            self.restrict_access(own, Limit::new(LimitKind::Access, 0));
        }
    }

    fn restrict_by_size(
        &mut self,
        tags: &Tags<'_>,
        kind: LimitKind,
        keys: &[&'static str],
        direction: Option<Direction>,
        context: &Context,
    ) {
        let actual = context.get_vehicle_size(kind);
        let parse_max = |value: &str| {
            let limits = split_list(value).filter_map(|item| parse_size(kind, item));
            let is_unlimited = ["none", "no", "0"].contains(&value);
            limits.filter(|&limit| limit > 0).min().or(is_unlimited.then_some(u32::MAX))
        };
        let parse_access = |value: &str| {
            Some(if actual > parse_max(value)? { Access::Closed } else { Access::Open })
        };
        let mut access_tags = AccessTags::parse_with(tags, keys, direction, context, parse_access);
        let Some(max_value) = access_tags.explicit.and_then(|tag| parse_max(tag.value)) else {
            return self.restrict_access(access_tags.resolve(Access::Open), Limit::NONE);
        };
        access_tags.exempts_destination |= keys.iter().any(|key| {
            let values = [":destination", ":delivery"].map(|suffix| tags.get_joined([key, suffix]));
            let key_tags = AccessTags::parse_with(tags, &[key], direction, context, parse_access);
            key_tags.exempts_destination
                || values
                    .into_iter()
                    .flatten()
                    .any(|value| parse_access(value) == Some(Access::Open))
        });
        self.restrict_access(access_tags.resolve(Access::Open), Limit::new(kind, max_value));
    }

    fn restrict_access(&mut self, access: Access, limit: Limit) {
        if access > self.access {
            *self =
                Self { access, limit: if access == Access::Closed { limit } else { Limit::NONE } };
        }
    }
}
