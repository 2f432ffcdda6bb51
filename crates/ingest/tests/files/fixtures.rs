//! OSM object fixtures, and their XML serialisation.

#[derive(Clone)]
pub struct Object {
    pub id: i64,
    pub version: i32,
    pub body: Body,
    /// The tags, as `key=value, key=value`.
    tags: &'static str,
}

#[derive(Clone)]
pub enum Body {
    /// Longitude and latitude in millionths of a degree.
    Node([i64; 2]),
    Way(Vec<i64>),
    /// The type, id and role of each member.
    Relation(Vec<(&'static str, i64, &'static str)>),
}

pub fn make_node(id: i64, position: [i64; 2], tags: &'static str) -> Object {
    Object { id, version: 1, body: Body::Node(position), tags }
}

pub fn make_way(id: i64, nodes: &[i64], tags: &'static str) -> Object {
    Object { id, version: 1, body: Body::Way(nodes.into()), tags }
}

pub fn make_relation(
    id: i64,
    members: &[(&'static str, i64, &'static str)],
    tags: &'static str,
) -> Object {
    Object { id, version: 1, body: Body::Relation(members.into()), tags }
}

/// Returns nodes 1 to 9 in a 3 by 3 grid, row by row from the north-west, about 100 m apart.
pub fn make_node_grid() -> Vec<Object> {
    (0..9)
        .map(|index| make_node(index + 1, [-1000 + index % 3 * 1000, 1000 - index / 3 * 1000], ""))
        .collect()
}

/// Returns a map with a gate, a turn restriction, two pedestrian areas and an id beyond 32 bits.
pub fn make_sample_map() -> Vec<Object> {
    const GATE_ID: i64 = 1 << 40;
    let restriction = [("way", 1, "from"), ("node", 5, "via"), ("way", 3, "to")];
    let other_objects = [
        make_node(GATE_ID, [500, 0], "barrier=gate"),
        make_way(1, &[4, 5], "highway=primary, maxspeed=40, name=Töölö & \"Sons\""),
        make_way(2, &[5, GATE_ID, 6], "highway=residential"),
        make_way(3, &[5, 2], "highway=residential, oneway=yes"),
        make_way(4, &[2, 3, 6], "highway=service"),
        make_way(5, &[5, 8], "highway=footway"),
        make_way(6, &[7, 8, 9, 7], ""),
        make_relation(1, &restriction, "type=restriction, restriction=no_left_turn"),
        make_relation(
            2,
            &[("way", 6, "outer")],
            "type=multipolygon, highway=pedestrian, name=Market",
        ),
        make_relation(
            3,
            &[("way", 6, "inner")],
            "type=multipolygon, highway=pedestrian, name=Parade",
        ),
    ];
    make_node_grid().into_iter().chain(other_objects).collect()
}

/// Returns the position of the node `id` in `map`.
pub fn find_position(map: &[Object], id: i64) -> Option<[i64; 2]> {
    map.iter().find_map(|object| match object.body {
        Body::Node(position) if object.id == id => Some(position),
        _ => None,
    })
}

pub fn format_xml(map: &[Object]) -> String {
    let objects: String = map.iter().map(Object::to_xml).collect();
    format!("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n{objects}</osm>")
}

/// Returns an osmChange document with each object in the section that it is paired with.
pub fn format_osc(changes: &[(&str, Object)]) -> String {
    let sections =
        changes.iter().map(|(name, object)| format!("<{name}>{}</{name}>", object.to_xml()));
    format!("<osmChange version='0.6'>{}</osmChange>", Vec::from_iter(sections).concat())
}

pub fn format_lon_lat(position: [i64; 2]) -> String {
    let [lon, lat] = position.map(|axis| axis as f64 / 1e6);
    format!(" lon='{lon}' lat='{lat}'")
}

impl Object {
    pub fn with_version(mut self, version: i32) -> Self {
        self.version = version;
        self
    }

    pub fn iter_tags(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.tags.split(", ").filter_map(|tag| tag.split_once('='))
    }

    pub fn is_untagged_node(&self) -> bool {
        matches!(self.body, Body::Node(_)) && self.tags.is_empty()
    }

    fn to_xml(&self) -> String {
        let format_member =
            |(kind, id, role): &_| format!("<member type='{kind}' ref='{id}' role='{role}'/>");
        let (name, position, mut children) = match &self.body {
            Body::Node(position) => ("node", format_lon_lat(*position), String::new()),
            Body::Way(nodes) => {
                ("way", String::new(), nodes.iter().map(|id| format!("<nd ref='{id}'/>")).collect())
            }
            Body::Relation(members) => {
                ("relation", String::new(), members.iter().map(format_member).collect())
            }
        };
        for (key, value) in self.iter_tags() {
            children
                .push_str(&format!("<tag k='{key}' v='{}'/>", quick_xml::escape::escape(value)));
        }
        let Self { id, version, .. } = self;
        let version = if *version < 0 { String::new() } else { format!(" version='{version}'") };
        format!("<{name} id='{id}'{version}{position}>{children}</{name}>\n")
    }
}
