//! Test maps defined by ASCII diagrams.

use std::collections::BTreeMap;

use wayline::{BuildOptions, LonLat, Profile};

use crate::{BuiltMap, OsmData, parse_profile, sphere};

/// A map defined by an ASCII diagram, with north at the top.
///
/// Each letter or digit is a node, whose id is its character code. By convention, digits are only
/// query points. Other characters are ignored. A way is identified by its node names, and ways get
/// the ids 1, 2, 3 in insertion order. A letter that is not in the diagram is a node that is
/// missing from the extract.
#[derive(Clone)]
pub struct AsciiMap {
    /// Each node's offset east and south of the diagram's top left corner, in metres.
    offsets_m: BTreeMap<char, (f64, f64)>,
    /// The OSM data. A test may modify it directly for cases that a diagram cannot express.
    pub osm: OsmData,
}

impl AsciiMap {
    /// Parses `diagram` at 50 m per column and row.
    pub fn new(diagram: &str) -> Self {
        Self::with_scale(50.0, diagram)
    }

    /// Parses `diagram` at `cell_size_m` metres per column and row.
    pub fn with_scale(cell_size_m: f64, diagram: &str) -> Self {
        let mut offsets_m = BTreeMap::new();
        for (row, line) in (0..).zip(diagram.lines()) {
            for (column, name) in
                (0..).zip(line.chars()).filter(|(_, character)| character.is_alphanumeric())
            {
                let offset_m = (f64::from(column) * cell_size_m, f64::from(row) * cell_size_m);
                assert!(
                    offsets_m.insert(name, offset_m).is_none(),
                    "node {name} occurs twice in the diagram"
                );
            }
        }
        let first_name = *offsets_m.keys().next().expect("the diagram has at least one node");
        Self { offsets_m, osm: OsmData::default() }.anchor_at(first_name, LonLat::new(10.0, 0.0))
    }

    /// Translates all nodes so that the node `anchor` is at `position`.
    pub fn anchor_at(mut self, anchor: char, position: LonLat) -> Self {
        let (left, top) = self.offsets_m[&anchor];
        for (&name, (x, y)) in &self.offsets_m {
            let node = self.osm.nodes.entry(name as i64).or_insert((position, String::new()));
            node.0 = sphere::offset_point(position, x - left, top - y);
        }
        self
    }

    /// Moves the node `name` to `position`.
    pub fn move_node(mut self, name: char, position: LonLat) -> Self {
        self.osm.nodes.get_mut(&(name as i64)).expect("the node is in the diagram").0 = position;
        self
    }

    /// Replaces the tags of the node `name`.
    pub fn tag_node(mut self, name: char, tags: &str) -> Self {
        self.osm.nodes.get_mut(&(name as i64)).expect("the node is in the diagram").1 = tags.into();
        self
    }

    /// Adds ways, such as `abc ced`, that all have `tags`.
    pub fn add_ways(mut self, names: &str, tags: &str) -> Self {
        for name in names.split_whitespace() {
            self.osm.add_way(parse_node_ids(name), tags);
        }
        self
    }

    /// Adds residential streets.
    pub fn add_streets(self, names: &str) -> Self {
        self.add_tagged_streets(names, "")
    }

    /// Adds residential streets with additional `tags`.
    pub fn add_tagged_streets(self, names: &str, tags: &str) -> Self {
        self.add_ways(names, &format!("highway=residential {tags}"))
    }

    /// Adds a turn restriction. Its members are `from > via > to`, as in `ab > b > bc` or
    /// `ab > bc cd > de`.
    pub fn add_restriction(mut self, members: &str, tags: &str) -> Self {
        let parse_member = |name: &str, role| match parse_node_ids(name) {
            nodes if nodes.len() == 1 => ("node", nodes[0], role),
            nodes => {
                let way = self.osm.ways.iter().find(|(_, way)| way.0 == nodes);
                ("way", *way.unwrap_or_else(|| panic!("no way has the nodes {name}")).0, role)
            }
        };
        let roles = members.split('>').zip(["from", "via", "to"]);
        let members = roles
            .flat_map(|(names, role)| names.split_whitespace().map(move |name| (name, role)))
            .map(|(name, role)| parse_member(name, role))
            .collect();
        self.osm.add_relation(members, &format!("type=restriction {tags}"));
        self
    }

    /// Returns the coordinates of the node `name`.
    pub fn get_position(&self, name: char) -> LonLat {
        self.osm.nodes[&(name as i64)].0
    }

    /// Builds the map with `options`.
    pub fn build(&self, options: &BuildOptions) -> BuiltMap {
        BuiltMap::new(self.clone(), options)
    }

    /// Returns two maps with the profile in `toml`: one has it built in, and the other has it
    /// applied after the build.
    #[track_caller]
    pub fn build_with_profile(&self, toml: &str) -> [BuiltMap; 2] {
        let profile = parse_profile(toml);
        let base_map =
            self.build(&BuildOptions::default().profile(Profile::for_mode(profile.mode())));
        [self.build(&BuildOptions::default().profile(profile)), base_map.with_profile(toml)]
    }

    /// Builds the map with the car profile and the time metric.
    pub fn build_car(&self) -> BuiltMap {
        self.build(&BuildOptions::default())
    }

    /// Builds the map with the bike profile and the time metric.
    pub fn build_bike(&self) -> BuiltMap {
        self.build(&BuildOptions::default().profile(Profile::bike()))
    }

    /// Builds the map with the foot profile and the time metric.
    pub fn build_foot(&self) -> BuiltMap {
        self.build(&BuildOptions::default().profile(Profile::foot()))
    }
}

fn parse_node_ids(name: &str) -> Vec<i64> {
    name.chars().map(|node| node as i64).collect()
}
