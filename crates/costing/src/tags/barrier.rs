//! `barrier`, and access tags on nodes.

use wayline_graph::{Access, Mode};

use super::access::AccessTags;
use super::context::Context;
use super::hazards::is_deep_ford;
use super::syntax::{ValueTable, lookup_value};
use super::view::Tags;
use Access::{Closed, Open, Private};

/// The default access of each `barrier` value, indexed by [`Mode`]: car, bike, foot.
#[rustfmt::skip]
const BARRIER_ACCESS: ValueTable<[Access; 3]> = &[
    ([Open, Open, Open], &[
        "no", "entrance", "arch", "sally_port", "toll_booth", "border_control", "checkpoint",
        "cattle_grid", "height_restrictor", "kerb", "coupure", "spikes",
    ]),
    ([Open, Open, Open], GATES),
    ([Closed, Open, Open], &[
        "bollard", "block", "planter", "chain", "rope", "bar", "log", "jersey_barrier", "bus_trap",
        "sump_buster", "tank_trap", "cycle_barrier", "motorcycle_barrier", "wicket_gate",
    ]),
    ([Closed, Closed, Open], &["kissing_gate", "horse_stile", "debris"]),
    ([Closed, Closed, Open], STILES),
    ([Closed, Closed, Closed], &[
        "fence", "wall", "retaining_wall", "city_wall", "hedge", "ditch", "guard_rail",
    ]),
];
/// An unrecognised barrier may block cars, so they pass it only to reach an endpoint behind it.
const UNKNOWN_BARRIER_ACCESS: [Access; 3] = [Private, Open, Open];
/// The barriers that must be opened, which adds a delay.
const GATES: &[&str] = &[
    "gate",
    "lift_gate",
    "swing_gate",
    "sliding_gate",
    "sliding_beam",
    "bump_gate",
    "hampshire_gate",
];
/// The barriers that block even a pushed bike.
const STILES: &[&str] = &["stile", "turnstile", "full-height_turnstile"];

/// Returns the access through a node.
pub fn parse_node_access(tags: &Tags<'_>, context: &Context) -> Access {
    if is_deep_ford(tags) {
        return Closed;
    }
    let barrier = tags.get("barrier");
    // At a crossing, `bicycle=no` refers to the crossing path, not to the road that shares the node.
    let is_crossing = tags.has_value("highway", &["crossing", "traffic_signals"])
        || tags.has_value("railway", &["crossing", "level_crossing"])
        || tags.get("crossing").is_some();
    if is_crossing && barrier.is_none_or(|kind| kind == "kerb") {
        return Open;
    }
    let default = match barrier {
        None => [Open; 3],
        Some("bollard") if tags.has_value("bollard", &["rising"]) => [Private, Open, Open],
        Some("kerb") if tags.has_value("kerb", &["raised"]) => [Closed, Open, Open],
        Some(kind) => lookup_value(BARRIER_ACCESS, kind).unwrap_or(UNKNOWN_BARRIER_ACCESS),
    }[context.mode as usize];

    let access_tags = AccessTags::parse(tags, None, context);
    let access = match access_tags.explicit.map(|tag| (tag.access, tag.key)) {
        // A mode-specific tag overrides both the barrier's default and `locked=yes`.
        Some((_, key)) if key != "access" => return access_tags.resolve(default),
        // `access=yes` opens a barrier to all modes, but a stile still admits only pedestrians.
        Some((Open, _)) if !tags.has_value("barrier", STILES) => access_tags.resolve(default),
        _ => access_tags.resolve_for_class(default),
    };
    if tags.has_value("locked", &["yes"]) { access.max(Private) } else { access }
}

/// Returns whether the node is a barrier that must be opened.
pub fn is_gate(tags: &Tags<'_>) -> bool {
    tags.has_value("barrier", GATES)
}

/// Returns the access through a node for a bike that is pushed or carried.
pub fn parse_pushing_access(tags: &Tags<'_>, context: &Context) -> Access {
    if tags.has_value("barrier", STILES) && !tags.has_value("bicycle", &["dismount"]) {
        Closed
    } else {
        parse_node_access(tags, &context.to_unlimited(Mode::Foot))
    }
}
