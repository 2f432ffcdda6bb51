//! In-memory OSM data, and building a router from it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs;

use tempfile::TempDir;
use wayline::{BuildOptions, BuildSummary, LonLat, Router};

/// OSM objects by id. Tags are written `key=value key=value`, with `~` for a space. `Display`
/// writes OSM XML.
#[derive(Clone, Default)]
pub struct OsmData {
    /// Each node's position and tags.
    pub nodes: BTreeMap<i64, (LonLat, String)>,
    /// Each way's nodes and tags.
    pub ways: BTreeMap<i64, (Vec<i64>, String)>,
    /// Each relation's members and tags.
    pub relations: BTreeMap<i64, (Vec<Member>, String)>,
}

/// A relation member: element type, id and role.
type Member = (&'static str, i64, &'static str);

impl OsmData {
    /// The name of the file that [`Self::build`] writes.
    pub const MAP_FILE_NAME: &str = "map.wayline";

    /// Adds a node, and returns its id.
    pub fn add_node(&mut self, position: LonLat, tags: &str) -> i64 {
        insert_with_next_id(&mut self.nodes, (position, tags.into()))
    }

    /// Adds a way, and returns its id.
    pub fn add_way(&mut self, nodes: Vec<i64>, tags: &str) -> i64 {
        insert_with_next_id(&mut self.ways, (nodes, tags.into()))
    }

    /// Adds a relation.
    pub fn add_relation(&mut self, members: Vec<Member>, tags: &str) {
        insert_with_next_id(&mut self.relations, (members, tags.into()));
    }

    /// Builds a map file and opens it. Dropping the returned directory deletes the file.
    pub fn build(&self, options: &BuildOptions) -> (Router, BuildSummary, TempDir) {
        let directory = TempDir::new().unwrap();
        let [input_path, output_path] =
            ["map.osm", Self::MAP_FILE_NAME].map(|name| directory.path().join(name));
        fs::write(&input_path, self.to_string()).unwrap();
        let summary = wayline::build(&input_path, &output_path, options).unwrap();
        (Router::open(output_path).unwrap(), summary, directory)
    }
}

/// Inserts `object` with the highest id plus one, and returns that id.
fn insert_with_next_id<T>(objects: &mut BTreeMap<i64, T>, object: T) -> i64 {
    let id = objects.last_key_value().map_or(1, |(last_id, _)| last_id + 1);
    objects.insert(id, object);
    id
}

impl Display for OsmData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<osm version="0.6">"#)?;
        for (id, (LonLat { lon, lat }, tags)) in &self.nodes {
            write!(f, r#"<node id="{id}" lon="{lon:.7}" lat="{lat:.7}">"#)?;
            write_tags_and_end_tag(f, "node", tags)?;
        }
        for (id, (nodes, tags)) in &self.ways {
            write!(f, r#"<way id="{id}">"#)?;
            nodes.iter().try_for_each(|node| write!(f, r#"<nd ref="{node}"/>"#))?;
            write_tags_and_end_tag(f, "way", tags)?;
        }
        for (id, (members, tags)) in &self.relations {
            write!(f, r#"<relation id="{id}">"#)?;
            for (element_type, id, role) in members {
                write!(f, r#"<member type="{element_type}" ref="{id}" role="{role}"/>"#)?;
            }
            write_tags_and_end_tag(f, "relation", tags)?;
        }
        writeln!(f, "</osm>")
    }
}

fn write_tags_and_end_tag(f: &mut fmt::Formatter<'_>, element: &str, tags: &str) -> fmt::Result {
    for tag in tags.split_whitespace() {
        let (key, value) = tag.split_once('=').expect("each tag has the form key=value");
        let value = value.replace('~', " ").replace('&', "&amp;").replace('<', "&lt;");
        write!(f, r#"<tag k="{key}" v="{value}"/>"#)?;
    }
    writeln!(f, "</{element}>")
}
