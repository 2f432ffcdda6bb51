//! The elements of OSM XML and of change files, as the API, JOSM, osmium and Overpass write them.

use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use wayline_costing::tags::Tags;
use wayline_graph::{Coord, LonLat};

use super::objects::{Member, Node, ObjectKind, Origin, Relation, Sink, Status, Way};
use super::scan::{make_corrupt_error, push_bounded};
use crate::InputError;

/// The maximum element depth. Valid OSM elements nest four deep.
const MAX_DEPTH: usize = 32;

/// A state machine that converts XML events to OSM objects, and passes them to `sink`.
pub struct Document<S> {
    pub sink: S,
    /// The number of open elements.
    pub depth: usize,
    pub has_root: bool,
    pub is_change_file: bool,
    /// The time of the data, in seconds since the Unix epoch.
    pub timestamp: Option<i64>,
    is_first_input: bool,
    is_from_josm: bool,
    in_remark: bool,
    section: Option<Section>,
    object: Option<PendingObject>,
}

/// A child of `<osmChange>`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Create,
    Modify,
    Delete { if_unused: bool },
}

impl<S: Sink> Document<S> {
    pub fn new(sink: S, is_first_input: bool) -> Self {
        Self {
            sink,
            depth: 0,
            has_root: false,
            is_change_file: false,
            timestamp: None,
            is_first_input,
            is_from_josm: false,
            in_remark: false,
            section: None,
            object: None,
        }
    }

    pub fn handle_event(&mut self, event: Event<'_>) -> Result<(), InputError> {
        match event {
            Event::Start(element) => {
                self.open_element(&element)?;
                self.depth += 1;
            }
            Event::End(_) => {
                self.depth -= 1;
                self.in_remark = false;
                if self.get_level() == 1 {
                    self.close_object()?;
                }
                self.section.take_if(|_| self.depth == 1);
            }
            // Overpass returns well-formed XML after a timeout or memory error, with only a
            // `<remark>` to show it.
            Event::Text(text) if self.in_remark && text.contains("error") => {
                return Err(InputError::Incomplete(text.trim().into()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns the depth without the section of a change file, so that objects are always at level 1.
    fn get_level(&self) -> usize {
        self.depth - usize::from(self.section.is_some())
    }

    fn open_element(&mut self, element: &BytesStart<'_>) -> Result<(), InputError> {
        let expects_section = self.is_change_file && self.depth == 1;
        match (self.get_level(), element.name().0, &mut self.object) {
            (0, "osmChange", _) if self.is_first_input => {
                return Err(InputError::ChangeFileWithoutExtract);
            }
            // The root's `version` is ignored, because tools write arbitrary values.
            (0, name @ ("osm" | "osmChange"), _) => {
                self.has_root = true;
                self.is_change_file = name == "osmChange";
                self.is_from_josm = has_attribute_value(element, "generator", "JOSM")?;
                self.timestamp = parse_timestamp(element, "timestamp")?;
            }
            (1, "meta", _) => self.timestamp = parse_timestamp(element, "osm_base")?,
            (0, "osmAugmentedDiff", _) | (1, "action", _) => return Err(InputError::AugmentedDiff),
            (0, ..) => return Err(InputError::UnknownFormat),
            (1, "create", _) if expects_section => self.section = Some(Section::Create),
            (1, "modify", _) if expects_section => self.section = Some(Section::Modify),
            (1, "delete", _) if expects_section => {
                let if_unused = parse_attribute::<String>(element, "if-unused")?.is_some();
                self.section = Some(Section::Delete { if_unused });
            }
            (1, name @ ("create" | "modify" | "delete"), _) => {
                return Err(make_corrupt_error(format!("<{name}> is not a child of <osmChange>")));
            }
            (1, name @ ("node" | "way" | "relation"), _) if expects_section => {
                return Err(make_corrupt_error(format!(
                    "<{name}> is not in <create>, <modify> or <delete>"
                )));
            }
            (1, "segment", _) => {
                return Err(InputError::Unsupported("the segments of OSM XML 0.4 or older".into()));
            }
            (1, "remark", _) => self.in_remark = true,
            (1, name, _) => {
                let make_object =
                    |kind| PendingObject::new(kind, element, self.read_status(element)?);
                self.object = parse_object_kind(name).map(make_object).transpose()?;
            }
            (2, _, Some(object)) if object.status.is_deleted => {}
            (2, _, Some(object)) => object.add_child(element)?,
            (_, name @ ("osm" | "node" | "way" | "relation"), _) => {
                return Err(make_corrupt_error(format!("<{name}> is nested too deep")));
            }
            (MAX_DEPTH.., ..) => {
                return Err(make_corrupt_error(format!("elements nest over {MAX_DEPTH} deep")));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_status(&self, element: &BytesStart<'_>) -> Result<Status, InputError> {
        let action = parse_attribute::<String>(element, "action")?;
        let is_invisible = has_attribute_value(element, "visible", "false")?;
        let is_deleted = action.as_deref() == Some("delete")
            || matches!(self.section, Some(Section::Delete { .. }));
        // JOSM keeps objects that it found deleted on the server. Any other extract with invisible
        // objects is a history file.
        if is_invisible && !is_deleted && self.is_first_input && !self.is_from_josm {
            return Err(InputError::History);
        }
        let origin = match (self.section, action.as_deref()) {
            (Some(Section::Modify | Section::Delete { .. }), _) => Origin::ChangeFile,
            (None, Some("modify" | "delete")) => Origin::Editor,
            _ => Origin::Extract,
        };
        Ok(Status { origin, is_deleted: is_deleted || is_invisible })
    }

    /// Passes the current object to the sink, unless it is a deletion that has no effect.
    fn close_object(&mut self) -> Result<(), InputError> {
        let Some(object) = self.object.take() else { return Ok(()) };
        let Status { origin, is_deleted } = object.status;
        // A negative id in an extract is local to the file, so it cannot delete another file's.
        let is_local = is_deleted && object.id < 0 && origin != Origin::ChangeFile;
        // A node only matters if a way uses it, and `if-unused` then keeps it.
        let is_conditional = object.kind == ObjectKind::Node
            && self.section == Some(Section::Delete { if_unused: true });
        if is_local || is_conditional { Ok(()) } else { object.emit_to(&mut self.sink) }
    }
}

/// A node, way or relation whose element is open.
struct PendingObject {
    kind: ObjectKind,
    id: i64,
    version: i32,
    status: Status,
    timestamp: Option<i64>,
    position: Option<Coord>,
    tags: Vec<(String, String)>,
    nodes: Vec<i64>,
    node_locations: Vec<(i64, Coord)>,
    members: Vec<(ObjectKind, i64, String)>,
}

impl PendingObject {
    fn new(kind: ObjectKind, element: &BytesStart<'_>, status: Status) -> Result<Self, InputError> {
        Ok(Self {
            kind,
            id: parse_required_attribute(element, "id")?,
            version: parse_attribute(element, "version")?.unwrap_or(-1),
            status,
            timestamp: if kind == ObjectKind::Way {
                parse_timestamp(element, "timestamp")?
            } else {
                None
            },
            position: if status.is_deleted { None } else { parse_position(element)? },
            tags: Vec::new(),
            nodes: Vec::new(),
            node_locations: Vec::new(),
            members: Vec::new(),
        })
    }

    /// Adds a `<tag>`, `<nd>` or `<member>` element to the object.
    fn add_child(&mut self, child: &BytesStart<'_>) -> Result<(), InputError> {
        match (self.kind, child.name().0) {
            (_, "tag") => {
                let tag =
                    (parse_required_attribute(child, "k")?, parse_required_attribute(child, "v")?);
                push_bounded(&mut self.tags, tag, "tags on an object")?;
            }
            (ObjectKind::Way, "nd") => {
                let id = parse_required_attribute(child, "ref")?;
                push_bounded(&mut self.nodes, id, "nodes in a way")?;
                self.node_locations.extend(parse_position(child)?.map(|position| (id, position)));
            }
            (ObjectKind::Relation, "member") => {
                let kind = parse_required_attribute::<String>(child, "type")?;
                let kind = parse_object_kind(&kind).ok_or_else(|| {
                    make_corrupt_error(format!("<member> has the unknown type {kind:?}"))
                })?;
                let role = parse_attribute(child, "role")?.unwrap_or_default();
                let member = (kind, parse_required_attribute(child, "ref")?, role);
                push_bounded(&mut self.members, member, "members in a relation")?;
            }
            (ObjectKind::Way | ObjectKind::Relation, "bounds" | "bbox" | "center") => {}
            (_, name) => {
                return Err(make_corrupt_error(format!(
                    "<{name}> is not a valid child of object {}",
                    self.id
                )));
            }
        }
        Ok(())
    }

    fn emit_to(self, sink: &mut impl Sink) -> Result<(), InputError> {
        let Self { id, version, status, position, .. } = self;
        let pairs: Vec<_> = self.tags.iter().map(|(key, value)| (&**key, &**value)).collect();
        let tags = Tags::new(&pairs);
        match self.kind {
            ObjectKind::Node if position.is_none() && !status.is_deleted => {
                return Err(make_corrupt_error(format!("node {id} lacks lon or lat")));
            }
            ObjectKind::Node => sink.visit_node(Node { id, version, status, position, tags }),
            ObjectKind::Way => sink.visit_way(Way {
                id,
                version,
                status,
                timestamp: self.timestamp,
                nodes: &self.nodes,
                node_locations: &self.node_locations,
                tags,
            }),
            ObjectKind::Relation => {
                let members = self.members.iter().map(|(kind, id, role)| Member {
                    kind: *kind,
                    id: *id,
                    role,
                });
                sink.visit_relation(Relation {
                    id,
                    version,
                    status,
                    members: &members.collect::<Vec<_>>(),
                    tags,
                });
            }
        }
        Ok(())
    }
}

fn parse_object_kind(name: &str) -> Option<ObjectKind> {
    match name {
        "node" => Some(ObjectKind::Node),
        "way" => Some(ObjectKind::Way),
        "relation" => Some(ObjectKind::Relation),
        _ => None,
    }
}

fn parse_position(element: &BytesStart<'_>) -> Result<Option<Coord>, InputError> {
    match parse_attribute(element, "lon")?.zip(parse_attribute(element, "lat")?).map(LonLat::from) {
        Some(position) if !position.is_valid() => {
            Err(make_corrupt_error(format!("the position {position} is out of range")))
        }
        position => Ok(position.map(Coord::from_degrees)),
    }
}

/// Parses the attribute `name` of `element`. Returns `None` if it is absent.
fn parse_attribute<T: FromStr>(
    element: &BytesStart<'_>,
    name: &str,
) -> Result<Option<T>, InputError> {
    let Some(attribute) = element.try_get_attribute(name).map_err(make_corrupt_error)? else {
        return Ok(None);
    };
    let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(make_corrupt_error)?;
    let make_error =
        |_| make_corrupt_error(format!("<{}> has the malformed {name} {text:?}", element.name().0));
    text.trim().parse().map(Some).map_err(make_error)
}

/// Returns the attribute `name` in seconds since the Unix epoch, if it is a valid time.
fn parse_timestamp(element: &BytesStart<'_>, name: &str) -> Result<Option<i64>, InputError> {
    let text = parse_attribute::<String>(element, name)?.unwrap_or_default();
    Ok(wayline_formats::trace::parse_time_s(&text).ok().flatten().map(|seconds| seconds as i64))
}

fn has_attribute_value(
    element: &BytesStart<'_>,
    name: &str,
    value: &str,
) -> Result<bool, InputError> {
    Ok(parse_attribute::<String>(element, name)?.is_some_and(|attribute| attribute == value))
}

fn parse_required_attribute<T: FromStr>(
    element: &BytesStart<'_>,
    name: &str,
) -> Result<T, InputError> {
    parse_attribute(element, name)?
        .ok_or_else(|| make_corrupt_error(format!("<{}> lacks {name}", element.name().0)))
}
