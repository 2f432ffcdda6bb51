//! Extraction of relations: turn restrictions, areas, places, ferry routes and signed cycle routes.

use wayline_costing::tags::{RestrictionRules, Tags, parse_name};
use wayline_costing::{Profile, parse_usable_class};
use wayline_graph::Mode;
use wayline_graph::RoadClass::{Ferry, Footway, Pedestrian, Platform};

use super::model::{Restriction, WayKind};
use super::places::PlaceArea;
use super::revision::{NewestCopies, Revision, RevisionLog};
use super::tag_list::TagList;
use crate::osm::{ObjectKind, Relation};

/// The values of `@bike_network`, from the most important. The last is for `route=mtb`.
pub const BIKE_NETWORKS: [&str; 5] = ["icn", "ncn", "rcn", "lcn", "mtb"];
/// The roles of the ways that a route travels, as opposed to its stops and platforms.
const TRAVELLED_ROLES: &[&str] = &["", "forward", "backward", "main", "route"];

/// A pedestrian area, a platform or a ferry route, whose tags are on a relation and not on its ways.
pub struct WayGroup {
    /// The distinct members, in ascending order.
    pub way_ids: Vec<i64>,
    /// It lacks `duration`, which is that of all members together.
    pub kind: WayKind,
    pub name: String,
    pub duration_s: Option<f64>,
}

impl WayGroup {
    pub fn is_ferry(&self) -> bool {
        self.kind.properties.class == Ferry
    }
}

/// The relations that apply to a mode. Each list is in ascending order of their ids.
#[derive(Default)]
pub struct Relations {
    pub restrictions: Vec<Restriction>,
    pub groups: Vec<WayGroup>,
    /// The member ways of each signed route, with its index in [`BIKE_NETWORKS`].
    pub bike_routes: Vec<(Vec<i64>, usize)>,
    pub places: Vec<PlaceArea>,
}

/// The relations of one PBF block or XML file.
#[derive(Default)]
pub struct RelationBatch {
    log: RevisionLog,
    entries: Vec<RelationEntry>,
}

/// A copy of a relation that applies to the profile.
struct RelationEntry {
    id: i64,
    log_index: usize,
    content: Content,
}

enum Content {
    Restriction(Restriction),
    Group(WayGroup),
    BikeRoute(Vec<i64>, usize),
    Place(PlaceArea),
}

impl RelationBatch {
    /// Logs the revision of `relation`, and stores it if it applies to `profile`.
    pub fn push(&mut self, relation: &Relation<'_>, profile: &Profile) {
        let Relation { id, version, status, members, tags } = *relation;
        let is_empty = tags.is_empty() || members.is_empty();
        let log_index = self.log.push(id, Revision::new(version, status, is_empty));
        let content = (read_restriction(relation, profile.mode()).map(Content::Restriction))
            .or_else(|| read_group(relation, profile).map(Content::Group))
            .or_else(|| {
                let network = parse_bike_network(&tags)?;
                Some(Content::BikeRoute(list_way_ids(relation, is_travelled), network))
            })
            .or_else(|| {
                PlaceArea::parse(&tags, || list_way_ids(relation, |_| true)).map(Content::Place)
            });
        self.entries.extend(content.map(|content| RelationEntry { id, log_index, content }));
    }
}

/// Returns `relation` as a turn restriction, if it is one that can apply to `mode`.
fn read_restriction(relation: &Relation<'_>, mode: Mode) -> Option<Restriction> {
    let rules = RestrictionRules::parse(&relation.tags, mode)?;
    let get_member_ids = |role: &str, kind: ObjectKind| {
        let members =
            relation.members.iter().filter(|member| member.role == role && member.kind == kind);
        members.map(|member| member.id).collect()
    };
    Some(Restriction {
        tags: TagList::new(relation.tags.iter().filter(|&(key, _)| is_restriction_key(key))),
        rules,
        from: get_member_ids("from", ObjectKind::Way),
        via_nodes: get_member_ids("via", ObjectKind::Node),
        via_ways: get_member_ids("via", ObjectKind::Way),
        to: get_member_ids("to", ObjectKind::Way),
    })
}

fn is_restriction_key(key: &str) -> bool {
    key.starts_with("restriction") || ["type", "except"].contains(&key)
}

/// Returns `relation` as a group, if it is an area or a ferry route that `profile` can use.
fn read_group(relation: &Relation<'_>, profile: &Profile) -> Option<WayGroup> {
    let tags = &relation.tags;
    let class = parse_usable_class(tags)?;
    let way_ids = match (tags.get("type")?, class) {
        ("route", Ferry) => list_way_ids(relation, is_travelled),
        ("multipolygon", Pedestrian | Footway | Platform) if profile.mode() != Mode::Car => {
            list_way_ids(relation, |_| true)
        }
        _ => return None,
    };
    let duration_s = wayline_costing::tags::parse_duration_s(tags);
    let kind = WayKind::new(
        profile,
        TagList::new(tags.iter().filter(|&(key, _)| key != "duration")),
        class,
    )?;
    Some(WayGroup { way_ids, kind, name: parse_name(tags), duration_s })
}

/// Returns the index in [`BIKE_NETWORKS`] of a signed route. One with no known network is local.
fn parse_bike_network(tags: &Tags<'_>) -> Option<usize> {
    let network = match (tags.get("type")?, tags.get("route")?, tags.get("network")) {
        _ if tags.has_value("state", &["proposed"]) || tags.has_value("signed", &["no"]) => {
            return None;
        }
        ("route", "bicycle", Some(network @ ("icn" | "ncn" | "rcn"))) => network,
        ("route", "bicycle", _) => "lcn",
        ("route", "mtb", _) => "mtb",
        _ => return None,
    };
    BIKE_NETWORKS.iter().position(|&name| name == network)
}

fn is_travelled(role: &str) -> bool {
    TRAVELLED_ROLES.contains(&role)
}

/// Returns the distinct ids of the member ways whose role passes `filter`, in ascending order.
fn list_way_ids(relation: &Relation<'_>, filter: impl Fn(&str) -> bool) -> Vec<i64> {
    let members = relation.members.iter();
    let ways = members.filter(|member| member.kind == ObjectKind::Way && filter(member.role));
    let mut ids = Vec::from_iter(ways.map(|way| way.id));
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Returns the newest copy of each relation.
pub fn merge_batches(batches: Vec<RelationBatch>) -> Relations {
    let (logs, entries): (_, Vec<_>) =
        batches.into_iter().map(|batch| (batch.log, batch.entries)).unzip();
    let newest = NewestCopies::from_logs(entries.iter().flatten().map(|entry| entry.id), logs);
    let mut current_entries = Vec::new();
    for (batch_index, entries) in entries.into_iter().enumerate() {
        // Editors number new relations from -1 in every file, so those are distinct objects unless
        // a change file refers to them.
        current_entries.extend(entries.into_iter().filter(
            |&RelationEntry { id, log_index, .. }| {
                newest.get(id).is_some_and(|(index, revision)| {
                    index == (batch_index, log_index) || id <= 0 && !revision.is_from_change_file()
                })
            },
        ));
    }
    current_entries.sort_by_key(|entry| entry.id);
    let mut relations = Relations::default();
    for entry in current_entries {
        match entry.content {
            Content::Restriction(restriction) => relations.restrictions.push(restriction),
            Content::Group(group) => relations.groups.push(group),
            Content::Place(area) => relations.places.push(area),
            Content::BikeRoute(way_ids, network) => relations.bike_routes.push((way_ids, network)),
        }
    }
    relations
}
