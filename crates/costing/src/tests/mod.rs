//! Table-driven tests of the profiles: each row has tags, and the expected result in each column.
//!
//! A cell `a/b` means `a` forward and `b` backward. A way is `highway=residential` unless its row
//! has a `highway`, a `route` or another key that sets the road class.

mod access;
mod attributes;
mod countries;
mod nodes;
mod oneway;
#[cfg(feature = "files")]
mod profile_file;
mod speed;
mod vehicles;

use wayline_graph::{Access, Flags};

use crate::tags::{Context, Tags};
use crate::{DirectionProperties, Profile, WayProperties, evaluate_way, parse_usable_class};

/// Asserts for each row of `table` that `compute_cells` maps its first cell to the other cells.
#[track_caller]
fn assert_rows(table: &'static str, compute_cells: impl Fn(&'static str) -> Vec<String>) {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#'));
    let failures: Vec<_> = rows
        .filter_map(|row| {
            let mut cells = row.split(" | ").map(str::trim);
            let actual = compute_cells(cells.next()?);
            cells.ne(&actual).then(|| format!("{row}\n    actual: {}", actual.join(" | ")))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// [`assert_rows`] for a `table` with a column for each built-in profile: car, bike and foot.
#[track_caller]
fn assert_profiles(table: &'static str, compute_cell: impl Fn(&Profile, &'static str) -> String) {
    let profiles = [Profile::car(), Profile::bike(), Profile::foot()];
    assert_rows(table, |tags| profiles.iter().map(|profile| compute_cell(profile, tags)).collect());
}

/// Parses `key=value, key=value`.
fn parse_tags(text: &'static str) -> Tags<'static> {
    Tags::new(text.split(", ").filter_map(|tag| tag.split_once('=')).collect::<Vec<_>>().leak())
}

/// Returns the context of the vehicle of `profile`, in December 2026.
fn create_context(profile: &Profile) -> Context {
    Context { mode: profile.mode(), vehicle: profile.get_vehicle(), timestamp: Some(1_796_083_200) }
}

/// Evaluates `profile` on a way with the tags of `row`. Returns `None` if it is closed.
fn evaluate_row(profile: &Profile, row: &'static str) -> Option<WayProperties> {
    let class_keys = ["highway=", "route=", "railway=", "public_transport=", "man_made="];
    let has_class = class_keys.iter().any(|key| row.contains(key));
    let tags =
        parse_tags(if has_class { row } else { format!("highway=residential, {row}").leak() });
    Some(evaluate_way(profile, &create_context(profile), &tags, parse_usable_class(&tags)?))
        .filter(WayProperties::is_usable)
}

fn join_directions([forward, backward]: [String; 2]) -> String {
    if forward == backward { forward } else { format!("{forward}/{backward}") }
}

/// Formats each open direction of a way with `format_open`, and each closed one as `no`.
fn format_directions(
    profile: &Profile,
    row: &'static str,
    format_open: fn(DirectionProperties) -> String,
) -> String {
    let format_if_open = |properties: DirectionProperties| {
        (properties.access != Access::Closed).then(|| format_open(properties))
    };
    let cells =
        evaluate_row(profile, row).map_or([None, None], |way| way.directions.map(format_if_open));
    join_directions(cells.map(|cell| cell.unwrap_or("no".into())))
}

fn get_access_label(access: Access) -> &'static str {
    match access {
        Access::Open => "yes",
        Access::Discouraged => "avoid",
        Access::Destination => "dest",
        Access::Private => "private",
        Access::Closed => "no",
    }
}

fn format_access(profile: &Profile, row: &'static str) -> String {
    format_directions(profile, row, |properties| {
        let access = properties.access.max(properties.vehicle_access.access);
        match (properties.flags.contains(Flags::PUSHED), access) {
            (true, Access::Open) => "push".into(),
            (true, access) => format!("push {}", get_access_label(access)),
            (false, access) => get_access_label(access).into(),
        }
    })
}

fn format_speed_kmh(profile: &Profile, row: &'static str) -> String {
    format_directions(profile, row, |properties| {
        (f64::from(properties.speed_m_per_h / 100) / 10.0).to_string()
    })
}
