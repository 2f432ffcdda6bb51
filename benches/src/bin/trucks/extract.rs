//! The tags and the truck turn restrictions of an extract, read without wayline's parsers.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use osmpbfreader::{OsmObj, OsmPbfReader, Relation, Tags};

#[derive(Default)]
pub struct Extract {
    pub nodes: HashMap<i64, Tags>,
    pub ways: HashMap<i64, Tags>,
    /// Keyed by the via node and the `from` way.
    restrictions: HashMap<(i64, i64), Vec<Restriction>>,
}

/// A restriction that names trucks, and has one via node.
struct Restriction {
    id: i64,
    is_mandatory: bool,
    to_way_id: i64,
}

impl Extract {
    pub fn read(path: &Path) -> Result<Self> {
        let mut extract = Self::default();
        for object in OsmPbfReader::new(File::open(path)?).par_iter() {
            match object? {
                object if object.tags().is_empty() => {}
                OsmObj::Node(node) => _ = extract.nodes.insert(node.id.0, node.tags),
                OsmObj::Way(way) => _ = extract.ways.insert(way.id.0, way.tags),
                OsmObj::Relation(relation) => {
                    if let Some((key, restriction)) = parse_restriction(&relation) {
                        extract.restrictions.entry(key).or_default().push(restriction);
                    }
                }
            }
        }
        Ok(extract)
    }

    /// Returns the id of a restriction that prohibits the turn between two ways at a node.
    pub fn find_broken_restriction(&self, node_id: i64, [from, to]: [i64; 2]) -> Option<i64> {
        let mut restrictions = self.restrictions.get(&(node_id, from))?.iter();
        Some(restrictions.find(|rule| rule.is_mandatory != (rule.to_way_id == to))?.id)
    }
}

fn parse_restriction(relation: &Relation) -> Option<((i64, i64), Restriction)> {
    let tags = &relation.tags;
    let is_for_trucks = tags.contains("type", "restriction:hgv");
    let value =
        tags.get("restriction:hgv").or(tags.get("restriction").filter(|_| is_for_trucks))?;
    let find_member = |role| Some(relation.refs.iter().find(|member| member.role == role)?.member);
    let restriction = Restriction {
        id: relation.id.0,
        is_mandatory: value.starts_with("only_"),
        to_way_id: find_member("to")?.way()?.0,
    };
    Some(((find_member("via")?.node()?.0, find_member("from")?.way()?.0), restriction))
}
