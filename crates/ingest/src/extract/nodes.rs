//! The second pass over the inputs, which reads the places and the nodes of the kept ways.

use std::num::NonZeroU32;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wayline_costing::Profile;
use wayline_costing::tags::parse_exit_sign;
use wayline_graph::{Coord, CsrArray, NamedPlace, Stage};

use super::id_cursor::IdCursor;
use super::inputs::Inputs;
use super::model::{NodeIndex, Nodes, Obstacle};
use super::places::{PlaceArea, PlaceCopy, add_area_places, select_newest_places};
use super::revision::Revision;
use super::ways::WayLocations;
use crate::osm::{Node, ObjectKind, Sink, Way};
use crate::{IngestError, Report};

/// The nodes of an [`Extract`](super::model::Extract), and what consists of them.
pub struct NodePassOutput {
    pub nodes: Nodes,
    pub way_nodes: CsrArray<'static, NodeIndex>,
    pub places: Vec<NamedPlace>,
    pub coastlines: Vec<Vec<Coord>>,
}

/// Reads the places, and the nodes whose OSM ids are in `way_nodes` or `coastline_nodes`. `locations` has one
/// entry for each input file.
pub fn read_nodes(
    inputs: &mut Inputs<'_>,
    [way_nodes, coastline_nodes]: [CsrArray<'static, i64>; 2],
    place_areas: Vec<PlaceArea>,
    locations: &[WayLocations],
    profile: &Profile,
    report: &mut Report,
) -> Result<NodePassOutput, IngestError> {
    let mut ids = [&*way_nodes.items, &*coastline_nodes.items].concat();
    ids.extend(place_areas.iter().flat_map(|area| &area.ids));
    ids.par_sort_unstable();
    ids.dedup();
    ids.shrink_to_fit();
    let find_index =
        |cursor: &mut IdCursor<'_>, &id: &i64| cursor.find(id).expect("the ids came from the ways");
    let mut indices: Vec<_> =
        way_nodes.items.par_iter().map_init(|| IdCursor::new(&ids), find_index).collect();
    drop(way_nodes.items);

    let new_sink = || NodeSink {
        profile,
        cursor: IdCursor::new(&ids),
        node_count: 0,
        copies: Vec::new(),
        places: Vec::new(),
        first_copy_after_way: None,
        obstacles: FxHashMap::default(),
        exit_signs: FxHashMap::default(),
    };
    let mut sinks = inputs.scan(Stage::ReadingNodes, new_sink)?.into_iter().peekable();
    let mut merger = NodeMerger::new(&ids);
    let (mut negative_id_nodes, mut place_copies) = (FxHashMap::default(), Vec::new());
    for (file_index, WayLocations { kept, .. }) in locations.iter().enumerate() {
        merger.apply_locations(kept);
        let mut has_seen_way = false;
        while let Some((_, mut sink)) =
            sinks.next_if(|(sink_file_index, _)| *sink_file_index == file_index)
        {
            report.nodes_read += sink.node_count;
            place_copies.append(&mut sink.places);
            if locations.len() > 1 {
                check_negative_ids(inputs, &mut negative_id_nodes, &ids, file_index, &sink.copies)?;
            }
            if has_seen_way {
                sink.first_copy_after_way = Some(0);
            }
            has_seen_way = sink.first_copy_after_way.is_some();
            merger.apply_copies(file_index as u32, sink);
        }
    }
    drop(sinks);
    for file_index in
        (0..locations.len()).rev().filter(|&file_index| locations[file_index].has_fallback)
    {
        merger.apply_fallback_locations(inputs, file_index)?;
    }
    let NodeMerger { positions, obstacles, exit_signs, .. } = merger;
    let is_missing = |&node: &NodeIndex| positions[node as usize] == Nodes::MISSING;
    report.nodes_missing = FxHashSet::from_iter(indices.iter().copied().filter(is_missing)).len();

    let (mut coastlines, mut cursor) = (Vec::new(), IdCursor::new(&ids));
    for way in coastline_nodes.iter_ids() {
        let points = Vec::from_iter(
            coastline_nodes[way].iter().map(|id| positions[find_index(&mut cursor, id) as usize]),
        );
        let runs = points.split(|&point| point == Nodes::MISSING);
        coastlines.extend(runs.filter(|run| run.len() > 1).map(Vec::from));
    }
    let mut places = select_newest_places(place_copies);
    let find_position = |id: &i64| {
        Some(positions[find_index(&mut cursor, id) as usize])
            .filter(|&point| point != Nodes::MISSING)
    };
    add_area_places(&mut places, place_areas, find_position);
    merge_antimeridian_nodes(&positions, &mut indices);
    Ok(NodePassOutput {
        nodes: Nodes { ids, positions, obstacles, exit_signs },
        way_nodes: CsrArray { offsets: way_nodes.offsets, items: indices.into() },
        places,
        coastlines,
    })
}

/// Rejects a negative id that two files use for different nodes. `negative_id_nodes` maps each such
/// id seen so far to its file index and position.
fn check_negative_ids(
    inputs: &Inputs<'_>,
    negative_id_nodes: &mut FxHashMap<i64, (usize, Coord)>,
    ids: &[i64],
    file_index: usize,
    copies: &[NodeCopy],
) -> Result<(), IngestError> {
    for &NodeCopy { node, position, revision } in copies {
        let id = ids[node as usize];
        if id < 0
            && let Some((other_file_index, other_position)) =
                negative_id_nodes.insert(id, (file_index, position))
            && other_file_index != file_index
            && other_position != position
            && !revision.is_from_change_file()
        {
            return Err(inputs.make_id_conflict_error("node", id, [other_file_index, file_index]));
        }
    }
    Ok(())
}

/// Keeps the newest copy of each node. Copies must be applied in input order.
struct NodeMerger<'a> {
    ids: &'a [i64],
    /// The revision of each node's newest copy, and the 1-based index of its file.
    newest: Vec<Option<(Revision, NonZeroU32)>>,
    positions: Vec<Coord>,
    obstacles: FxHashMap<NodeIndex, Obstacle>,
    exit_signs: FxHashMap<NodeIndex, [String; 2]>,
}

impl<'a> NodeMerger<'a> {
    fn new(ids: &'a [i64]) -> Self {
        Self {
            ids,
            newest: vec![None; ids.len()],
            positions: vec![Nodes::MISSING; ids.len()],
            obstacles: FxHashMap::default(),
            exit_signs: FxHashMap::default(),
        }
    }

    /// Applies positions that are embedded in ways. They have no version or tags, so only the
    /// position changes.
    fn apply_locations(&mut self, locations: &[(i64, Coord)]) {
        let mut cursor = IdCursor::new(self.ids);
        for &(id, position) in locations {
            if let Some(node) = cursor.find(id) {
                self.positions[node as usize] = position;
            }
        }
    }

    /// Applies the node copies that `sink` collected from the file at `file_index`.
    fn apply_copies(&mut self, file_index: u32, mut sink: NodeSink<'_>) {
        let file_number = NonZeroU32::MIN.saturating_add(file_index);
        for (index, NodeCopy { node, position, revision }) in sink.copies.into_iter().enumerate() {
            if let Some((earlier, earlier_file_number)) = self.newest[node as usize] {
                // Overpass's `out body; >; out skel qt;` lists nodes after ways and omits their tags.
                let follows_way = sink.first_copy_after_way.is_some_and(|first| index >= first);
                if revision.is_skeleton() && follows_way {
                    self.positions[node as usize] = position;
                    continue;
                }
                // Most nodes have no tags, so any other untagged copy replaces an earlier file's copy.
                let is_newer = revision.supersedes(earlier)
                    || revision.is_skeleton() && earlier_file_number != file_number;
                if !is_newer {
                    continue;
                }
                self.obstacles.remove(&node);
                self.exit_signs.remove(&node);
            }
            self.newest[node as usize] = Some((revision, file_number));
            self.positions[node as usize] = position;
            if let Some(obstacle) = sink.obstacles.remove(&index) {
                self.obstacles.insert(node, obstacle);
            }
            if let Some(sign) = sink.exit_signs.remove(&index) {
                self.exit_signs.insert(node, sign);
            }
        }
    }

    /// Fills in the positions of nodes that no input lists, from those embedded in any way of the
    /// file at `file_index`, routable or not.
    fn apply_fallback_locations(
        &mut self,
        inputs: &mut Inputs<'_>,
        file_index: usize,
    ) -> Result<(), IngestError> {
        let is_absent =
            |&node: &usize| self.newest[node].is_none() && self.positions[node] == Nodes::MISSING;
        let ids = Vec::from_iter((0..self.ids.len()).filter(is_absent).map(|node| self.ids[node]));
        if !ids.is_empty() {
            let new_sink = || LocationSink { cursor: IdCursor::new(&ids), locations: Vec::new() };
            for sink in
                inputs.files[file_index].scan(new_sink, &|_| inputs.monitor.interrupt.check())?
            {
                self.apply_locations(&sink.locations);
            }
        }
        Ok(())
    }
}

/// Merges each pair of nodes at longitudes 180 and -180 with equal latitude, because OSM splits roads
/// at the antimeridian.
fn merge_antimeridian_nodes(positions: &[Coord], way_nodes: &mut [NodeIndex]) {
    let eastern_nodes =
        positions.iter().zip(0..).filter(|(position, _)| position.lon == Coord::MAX_LON);
    let eastern_node_by_latitude: FxHashMap<i32, NodeIndex> =
        eastern_nodes.map(|(position, node)| (position.lat, node)).collect();
    if eastern_node_by_latitude.is_empty() {
        return;
    }
    for node in way_nodes {
        let position = positions[*node as usize];
        if position.lon == -Coord::MAX_LON {
            *node = eastern_node_by_latitude.get(&position.lat).copied().unwrap_or(*node);
        }
    }
}

/// One occurrence of a node in an input.
struct NodeCopy {
    node: NodeIndex,
    /// [`Nodes::MISSING`] for a deletion.
    position: Coord,
    revision: Revision,
}

/// Collects the copies of referenced nodes in one PBF block or XML file.
struct NodeSink<'a> {
    profile: &'a Profile,
    cursor: IdCursor<'a>,
    node_count: usize,
    copies: Vec<NodeCopy>,
    places: Vec<PlaceCopy>,
    /// The index in `copies` from which nodes follow a way in their file. `None` until a way is seen.
    first_copy_after_way: Option<usize>,
    /// Keyed by index in `copies`, as is `exit_signs`.
    obstacles: FxHashMap<usize, Obstacle>,
    exit_signs: FxHashMap<usize, [String; 2]>,
}

impl Sink for NodeSink<'_> {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Node];

    fn visit_node(&mut self, node: Node<'_>) {
        self.places.extend(PlaceCopy::from_node(&node));
        let Node { id, version, status, position, tags } = node;
        self.node_count += usize::from(!status.is_deleted);
        let Some(node) = self.cursor.find(id) else { return };
        if !tags.is_empty() {
            let index = self.copies.len();
            self.obstacles
                .extend(Obstacle::new(self.profile, &tags).map(|obstacle| (index, obstacle)));
            self.exit_signs.extend(parse_exit_sign(&tags).map(|sign| (index, sign)));
        }
        let revision = Revision::new(version, status, tags.is_empty());
        self.copies.push(NodeCopy { node, position: position.unwrap_or(Nodes::MISSING), revision });
    }

    fn visit_way(&mut self, _: Way<'_>) {
        self.skip_ways();
    }

    fn skip_ways(&mut self) {
        self.first_copy_after_way.get_or_insert(self.copies.len());
    }
}

/// Collects the positions that ways embed for the nodes in `cursor`.
struct LocationSink<'a> {
    cursor: IdCursor<'a>,
    locations: Vec<(i64, Coord)>,
}

impl Sink for LocationSink<'_> {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Way];

    fn visit_way(&mut self, way: Way<'_>) {
        self.locations
            .extend(way.node_locations.iter().filter(|(id, _)| self.cursor.find(*id).is_some()));
    }
}
