//! The first pass over the inputs, which reads ways and relations.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use wayline_costing::tags::{Tags, parse_road_class};
use wayline_costing::{Profile, parse_usable_class};
use wayline_graph::RoadClass::Ferry;
use wayline_graph::{Coord, CsrArray, Interner, Stage, TooLarge};

use super::inputs::Inputs;
use super::model::{RoutableWay, WayKind, WayName};
use super::places::{PlaceArea, sample_outline};
use super::relations::{self, RelationBatch, Relations, WayGroup};
use super::revision::{CopyIndex, NewestCopies, Revision, RevisionLog};
use super::tag_list::TagList;
use crate::osm::{ObjectKind, Origin, Relation, Sink, Way};
use crate::{IngestError, Report};

/// The ways and relations of an [`Extract`](super::model::Extract), with nodes still referenced by
/// OSM id.
pub struct WayPassOutput {
    pub ways: Vec<RoutableWay>,
    pub way_nodes: CsrArray<'static, i64>,
    pub coastline_nodes: CsrArray<'static, i64>,
    pub place_areas: Vec<PlaceArea>,
    /// One entry for each input file.
    pub locations: Vec<WayLocations>,
    pub way_kinds: Vec<WayKind>,
    pub names: Vec<WayName>,
    pub relations: Relations,
    /// The time of the last edit of any way, in seconds since the Unix epoch.
    pub last_edit_time: Option<i64>,
}

/// The node positions embedded in the ways of one input, as by `LocationsOnWays` or Overpass's `out
/// geom`.
#[derive(Clone, Default)]
pub struct WayLocations {
    /// The node ids and positions from routable ways and coastlines.
    pub kept: Vec<(i64, Coord)>,
    /// Whether the input's other ways may have positions that a routable way lacks.
    pub has_fallback: bool,
}

/// Reads the newest copy of each way and relation, and keeps those that apply to `profile`.
pub fn read_ways(
    inputs: &mut Inputs<'_>,
    profile: &Profile,
    report: &mut Report,
) -> Result<WayPassOutput, IngestError> {
    let file_count = inputs.files.len();
    let new_sink = || WaySink::new(profile, file_count > 1);
    let (mut batches, mut logs, mut relations) = (Vec::new(), Vec::new(), Vec::new());
    let (mut negative_id_ways, mut last_edit_time) = (Vec::new(), None);
    let (mut coastlines, mut place_ways) = (Vec::new(), Vec::new());
    let mut has_relations = vec![false; file_count];
    let mut locations = vec![WayLocations::default(); file_count];
    for (index, (file_index, sink)) in
        inputs.scan(Stage::ReadingWays, new_sink)?.into_iter().enumerate()
    {
        has_relations[file_index] |= sink.counts.relations_read > 0;
        locations[file_index].has_fallback |= sink.has_locations;
        last_edit_time = last_edit_time.max(sink.last_edit_time);
        report.ways_read += sink.counts.ways_read;
        report.ways_closed += sink.counts.ways_closed;
        report.relations_read += sink.counts.relations_read;
        negative_id_ways.extend(
            sink.negative_id_ways.into_iter().flatten().map(|(id, hash)| (id, file_index, hash)),
        );
        batches.push(WayBatch { file_index, index, ..sink.batch });
        coastlines.push(WayBatch { file_index, index, ..sink.coastlines });
        place_ways.extend(
            sink.places.into_iter().map(|(id, log_index, area)| (id, (index, log_index), area)),
        );
        logs.push(sink.log);
        relations.push(sink.relations);
    }
    inputs.check_truncation(&has_relations, report)?;

    let mut relations = relations::merge_batches(relations);
    if !relations.groups.is_empty() || !relations.places.is_empty() {
        batches.extend(read_members(inputs, profile, &mut relations)?);
    }
    let ids = batches
        .iter()
        .chain(&coastlines)
        .flat_map(|batch| &batch.entries)
        .map(|entry| entry.way.id);
    let newest = NewestCopies::from_logs(ids.chain(place_ways.iter().map(|&(id, ..)| id)), logs);
    place_ways.retain(|&(id, index, _)| newest.get(id).is_some_and(|(newest, _)| newest == index));
    place_ways.sort_by_key(|&(id, ..)| id);
    let place_areas =
        place_ways.into_iter().map(|(.., area)| area).chain(relations.places.drain(..)).collect();
    negative_id_ways.retain(|&(id, ..)| newest.get(id).is_some());
    negative_id_ways.sort_unstable();
    for pair in negative_id_ways.windows(2) {
        let [(id, file_index, hash), (other_id, other_file_index, other_hash)] = [pair[0], pair[1]];
        if id == other_id && file_index != other_file_index && hash != other_hash {
            return Err(inputs.make_id_conflict_error("way", id, [file_index, other_file_index]));
        }
    }
    let (way_kinds, names) = merge_kinds_and_names(&mut batches);
    let (ways, way_nodes) = select_newest_ways(&batches, &newest, &mut locations)?;
    if let [only_input] = &mut locations[..] {
        only_input.has_fallback &=
            ways.len() < batches.iter().map(|batch| batch.entries.len()).sum();
    }
    let (_, coastline_nodes) = select_newest_ways(&coastlines, &newest, &mut locations)?;
    Ok(WayPassOutput {
        ways,
        way_nodes,
        coastline_nodes,
        place_areas,
        locations,
        way_kinds,
        names,
        relations,
        last_edit_time,
    })
}

/// Returns the member ways of the groups, with the tags of their group, and sets the outlines of the places.
fn read_members(
    inputs: &mut Inputs<'_>,
    profile: &Profile,
    Relations { groups, places, .. }: &mut Relations,
) -> Result<Vec<WayBatch>, IngestError> {
    // A way in several groups belongs to the first that is usable, regardless of input order.
    let mut groups = Vec::from_iter(groups.iter());
    groups.sort_by_key(|group| !group.kind.is_usable);
    let members = groups
        .into_iter()
        .rev()
        .flat_map(|group| group.way_ids.iter().map(move |&way| (way, group)));
    let groups = &members.collect();
    let outline_ids = &places.iter().flat_map(|area| &area.ids).copied().collect();
    let new_sink = || MemberSink {
        profile,
        groups,
        outline_ids,
        outlines: Vec::new(),
        batch: WayBatch::default(),
        way_count: 0,
    };
    let (mut batches, mut outlines) = (Vec::new(), FxHashMap::default());
    for (index, (file_index, sink)) in
        inputs.scan(Stage::ReadingWays, new_sink)?.into_iter().enumerate()
    {
        batches.push(WayBatch { file_index, index, ..sink.batch });
        outlines.extend(sink.outlines);
    }
    for area in places {
        area.ids = area.ids.iter().filter_map(|way| outlines.get(way)).flatten().copied().collect();
    }
    Ok(batches)
}

/// Returns the distinct kinds and names of all `batches`, and makes their ways refer to those.
fn merge_kinds_and_names(batches: &mut [WayBatch]) -> (Vec<WayKind>, Vec<WayName>) {
    let (mut way_kinds, mut names) = (Interner::default(), Interner::default());
    for batch in batches {
        let kind_indices = way_kinds.merge_from(std::mem::take(&mut batch.way_kinds));
        let name_indices = names.merge_from(std::mem::take(&mut batch.names));
        for WayEntry { way, .. } in &mut batch.entries {
            (way.kind_index, way.name_index) =
                (kind_indices[way.kind_index as usize], name_indices[way.name_index as usize]);
        }
    }
    (way_kinds.into_values(), names.into_values())
}

/// Returns each way whose newest copy is in one of `batches`, with its nodes, and adds its `locations`.
fn select_newest_ways(
    batches: &[WayBatch],
    newest: &NewestCopies,
    locations: &mut [WayLocations],
) -> Result<(Vec<RoutableWay>, CsrArray<'static, i64>), TooLarge> {
    let node_count = batches.iter().map(|batch| batch.nodes.len()).sum();
    TooLarge::check_count("nodes in its ways", node_count, TooLarge::MAX_ID_COUNT)?;

    let mut copies = Vec::new();
    for batch in batches {
        copies.extend(batch.entries.iter().map(|entry| WayCopy { batch, entry }));
    }
    copies.sort_by_key(|copy| copy.entry.way.id);
    let (mut ways, mut way_nodes) = (Vec::with_capacity(copies.len()), CsrArray::default());
    for copies in copies.chunk_by(|left, right| left.entry.way.id == right.entry.way.id) {
        let index = newest.get(copies[0].entry.way.id).map(|(index, _)| index);
        // A copy with the tags of a relation follows the same copy without them.
        let Some(newest) = copies.iter().rfind(|copy| Some(copy.index()) == index) else {
            continue;
        };
        let copy =
            copies.iter().fold(
                newest,
                |longest, copy| if longest.is_clipped_from(copy) { copy } else { longest },
            );
        ways.push(copy.entry.way);
        way_nodes.push(copy.nodes().iter().copied());
        locations[copy.batch.file_index]
            .kept
            .extend(&copy.batch.node_locations[copy.entry.node_locations.clone()]);
    }
    Ok((ways, way_nodes))
}

/// One copy of a way, with the batch that stores its nodes.
struct WayCopy<'a> {
    batch: &'a WayBatch,
    entry: &'a WayEntry,
}

impl WayCopy<'_> {
    fn index(&self) -> CopyIndex {
        (self.batch.index, self.entry.log_index)
    }

    fn nodes(&self) -> &[i64] {
        &self.batch.nodes[self.entry.nodes.clone()]
    }

    /// Returns whether this is `other` with end nodes removed, as some tools do at an extract's
    /// boundary.
    fn is_clipped_from(&self, other: &Self) -> bool {
        let (nodes, other_nodes) = (self.nodes(), other.nodes());
        nodes.len() < other_nodes.len()
            && self.entry.revision.is_same_export(other.entry.revision)
            && self.entry.way == other.entry.way
            && nodes.first().is_none_or(|first| {
                let start = other_nodes.iter().position(|node| node == first);
                start.is_some_and(|start| other_nodes[start..].starts_with(nodes))
            })
    }
}

/// The routable ways, or the coastlines, of one PBF block or XML file.
#[derive(Default)]
struct WayBatch {
    file_index: usize,
    /// The index of the batch among those of all files. It is the same in every scan.
    index: usize,
    entries: Vec<WayEntry>,
    nodes: Vec<i64>,
    node_locations: Vec<(i64, Coord)>,
    way_kinds: Interner<WayKind>,
    names: Interner<WayName>,
}

/// A way in a [`WayBatch`]. The ranges index the batch's vectors of the same names.
struct WayEntry {
    way: RoutableWay,
    revision: Revision,
    log_index: usize,
    nodes: Range<usize>,
    node_locations: Range<usize>,
}

impl WayBatch {
    fn push(&mut self, way: &Way<'_>, log_index: usize, kind_index: u32, name: WayName) {
        let (first_node, first_location) = (self.nodes.len(), self.node_locations.len());
        self.nodes.extend(way.nodes);
        self.node_locations.extend(way.node_locations);
        self.entries.push(WayEntry {
            way: RoutableWay {
                id: way.id,
                kind_index,
                name_index: self.names.intern(name),
                is_synthetic: false,
            },
            revision: get_revision(way),
            log_index,
            nodes: first_node..self.nodes.len(),
            node_locations: first_location..self.node_locations.len(),
        });
    }
}

fn get_revision(way: &Way<'_>) -> Revision {
    Revision::new(way.version, way.status, way.tags.is_empty() || way.nodes.is_empty())
}

/// Collects routable ways, coastlines and relations, and logs the revisions of all others.
struct WaySink<'a> {
    profile: &'a Profile,
    batch: WayBatch,
    /// These ways have no kinds or names.
    coastlines: WayBatch,
    /// Each with its id and its index in `log`.
    places: Vec<(i64, usize, PlaceArea)>,
    /// For each distinct list of tags: the index of its kind in `batch` if the way is stored, and
    /// whether it is usable.
    kinds_by_tags: FxHashMap<TagList, (Option<u32>, bool)>,
    /// The encoded tags of the current way.
    tag_text: String,
    log: RevisionLog,
    relations: RelationBatch,
    /// Each negative id, with a hash of the way's nodes. `None` if there is only one input.
    negative_id_ways: Option<Vec<(i64, u64)>>,
    has_locations: bool,
    last_edit_time: Option<i64>,
    counts: Report,
}

impl<'a> WaySink<'a> {
    fn new(profile: &'a Profile, has_multiple_inputs: bool) -> Self {
        Self {
            profile,
            batch: WayBatch::default(),
            coastlines: WayBatch::default(),
            places: Vec::new(),
            kinds_by_tags: FxHashMap::default(),
            tag_text: String::new(),
            log: RevisionLog::default(),
            relations: RelationBatch::default(),
            negative_id_ways: has_multiple_inputs.then(Vec::new),
            has_locations: false,
            last_edit_time: None,
            counts: Report::default(),
        }
    }
}

impl Sink for WaySink<'_> {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Way, ObjectKind::Relation];

    fn visit_way(&mut self, way: Way<'_>) {
        self.counts.ways_read += usize::from(!way.status.is_deleted);
        self.has_locations |= !way.node_locations.is_empty();
        self.last_edit_time = self.last_edit_time.max(way.timestamp);
        let log_index = self.log.push(way.id, get_revision(&way));
        if let Some(negative_id_ways) = &mut self.negative_id_ways
            && way.id < 0
            && way.status.origin != Origin::ChangeFile
        {
            negative_id_ways.push((way.id, FxBuildHasher.hash_one(way.nodes)));
        }
        self.places.extend(
            PlaceArea::parse(&way.tags, || sample_outline(way.nodes))
                .map(|area| (way.id, log_index, area)),
        );
        if way.tags.get("natural") == Some("coastline") {
            self.coastlines.push(&way, log_index, 0, WayName::default());
        }
        if parse_road_class(&way.tags).is_none() {
            return;
        }
        TagList::encode(way.tags.iter(), &mut self.tag_text);
        let (kind_index, is_usable) =
            self.kinds_by_tags.get(&*self.tag_text).copied().unwrap_or_else(|| {
                let tags = TagList::new(way.tags.iter());
                let kind = parse_usable_class(&way.tags)
                    .and_then(|class| WayKind::new(self.profile, tags.clone(), class));
                let is_usable = kind.as_ref().is_some_and(|kind| kind.is_usable);
                let entry = (kind.map(|kind| self.batch.way_kinds.intern(kind)), is_usable);
                *self.kinds_by_tags.entry(tags).or_insert(entry)
            });
        self.counts.ways_closed += usize::from(!is_usable);
        if let Some(kind_index) = kind_index {
            self.batch.push(&way, log_index, kind_index, WayName::parse(&way.tags));
        }
    }

    fn visit_relation(&mut self, relation: Relation<'_>) {
        self.counts.relations_read += usize::from(!relation.status.is_deleted);
        self.relations.push(&relation, self.profile);
    }
}

/// Collects the member ways of groups, and the outlines of places.
struct MemberSink<'a> {
    profile: &'a Profile,
    groups: &'a FxHashMap<i64, &'a WayGroup>,
    outline_ids: &'a FxHashSet<i64>,
    outlines: Vec<(i64, Vec<i64>)>,
    batch: WayBatch,
    way_count: usize,
}

impl MemberSink<'_> {
    /// Returns the kind and the name of `way` as a member of `group`, or `None` to keep its own.
    fn inherit_tags(&self, way: &Way<'_>, group: &WayGroup) -> Option<(WayKind, WayName)> {
        let (own_tags, own_name) = (TagList::new(way.tags.iter()), WayName::parse(&way.tags));
        match parse_road_class(&way.tags) {
            None if !group.is_ferry() => Some((group.kind.clone(), group.name.clone().into())),
            None | Some(Ferry) if group.is_ferry() => {
                let is_disused = |(key, _): (&str, _)| {
                    ["disused:route", "abandoned:route", "proposed:route"].contains(&key)
                };
                if way.tags.iter().any(is_disused) {
                    return None;
                }
                // Either key of the relation could override the other key of the way.
                let is_car_key = |key| ["motorcar", "motor_vehicle"].contains(&key);
                let has_car_key = way.tags.iter().any(|(key, _)| is_car_key(key));
                let defaults = group.kind.tags.iter();
                let tags = own_tags
                    .with_defaults(defaults.filter(|(key, _)| !(has_car_key && is_car_key(key))));
                let class = parse_usable_class(&Tags::new(&Vec::from_iter(tags.iter())))?;
                let name =
                    if own_name.text.is_empty() { group.name.clone().into() } else { own_name };
                Some((WayKind::new(self.profile, tags, class)?, name))
            }
            _ => None,
        }
    }
}

impl Sink for MemberSink<'_> {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Way];

    fn visit_way(&mut self, way: Way<'_>) {
        if let Some(group) = self.groups.get(&way.id).filter(|_| !way.status.is_deleted)
            && let Some((kind, name)) = self.inherit_tags(&way, group)
        {
            let kind_index = self.batch.way_kinds.intern(kind);
            self.batch.push(&way, self.way_count, kind_index, name);
        }
        if self.outline_ids.contains(&way.id) {
            self.outlines.push((way.id, sample_outline(way.nodes)));
        }
        self.way_count += 1;
    }
}
