//! A small map with varied tags, to which the targets apply what they have parsed.

use std::fmt::Write;

use wayline::{BuildOptions, Profile, RouteOptions, Router};

use crate::{check_error_message, with_temp_file};

/// The nodes along each side of the square grid. They are numbered from 1, row by row.
const SIDE: usize = 4;
/// Two opposite corners of the grid, which is in Berlin.
pub const CORNERS: [(f64, f64); 2] = [(13.40, 52.50), (13.43, 52.53)];
/// The tags of the ways: first the rows, and then the columns. They are numbered from 1.
const WAY_TAGS: [&str; 2 * SIDE] = [
    "highway=primary|name=High Street|ref=B 1|maxspeed=50|lanes=2|turn:lanes:forward=left",
    "highway=residential|name=Mill Lane|surface=sett|lit=yes|incline=8%|width=3 m",
    "highway=tertiary|tunnel=yes|maxheight=3.5|toll=yes|oneway=yes",
    "highway=secondary|cycleway=lane|access:conditional=no @ (Mo-Fr 07:00-09:00)",
    "highway=unclassified|bridge=yes|maxweight=7.5|maxspeed:conditional=30 @ (22:00-06:00)",
    "highway=service|service=parking_aisle|access=destination",
    "route=ferry|motor_vehicle=yes|foot=yes|bicycle=yes|duration=00:10",
    "highway=residential|name=Mühlenweg|sidewalk=both",
];
const NODE_TAGS: [(usize, &str); 3] =
    [(2, "highway=traffic_signals"), (6, "barrier=kerb|kerb=raised"), (16, "place=town|name=Ulm")];

/// Returns the map as OSM XML. `extra_tags`, which is XML, is added to way 1, to node 3 and to a
/// turn restriction.
pub fn create_extract(extra_tags: &str) -> String {
    let get_extra_tags = |is_selected| if is_selected { extra_tags } else { "" };
    let mut xml = String::from("<osm version='0.6'>");
    for (id, index) in (1..).zip(0..SIDE * SIDE) {
        let (lon, lat) = CORNERS[0];
        let (lon, lat) = (lon + 0.01 * (index % SIDE) as f64, lat + 0.01 * (index / SIDE) as f64);
        let tags = NODE_TAGS.iter().find(|entry| entry.0 == id).map_or("", |entry| entry.1);
        let tags = format_tags(tags.split('|')) + get_extra_tags(id == 3);
        write!(xml, "<node id='{id}' version='1' lon='{lon:.2}' lat='{lat:.2}'>{tags}</node>")
            .unwrap();
    }
    for (id, (index, tags)) in (1..).zip(WAY_TAGS.iter().enumerate()) {
        let (first, step) = if index < SIDE { (index * SIDE, 1) } else { (index - SIDE, SIDE) };
        let nodes = (first + 1..).step_by(step).take(SIDE).map(|id| format!("<nd ref='{id}'/>"));
        let content = String::from_iter(nodes.chain([format_tags(tags.split('|'))]));
        write!(xml, "<way id='{id}' version='1'>{content}{}</way>", get_extra_tags(id == 1))
            .unwrap();
    }
    format!(
        "{xml}<relation id='1' version='1'><member type='way' ref='1' role='from'/>
         <member type='node' ref='4' role='via'/><member type='way' ref='8' role='to'/>
         <tag k='type' v='restriction'/>{extra_tags}</relation></osm>"
    )
}

/// Converts each `key=value` of `pairs` to an XML element, and skips the other items.
pub fn format_tags<'a>(pairs: impl Iterator<Item = &'a str>) -> String {
    let escape =
        |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&apos;");
    let pairs = pairs.filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| format!("<tag k='{}' v='{}'/>", escape(key), escape(value))).collect()
}

/// Builds the map for `profile`.
pub fn build_router(profile: Profile) -> Router {
    let options = BuildOptions::default().profile(profile);
    with_temp_file(create_extract("").as_bytes(), ".osm", |path| {
        Router::build([path], &options).unwrap()
    })
}

/// Routes between the corners in both directions, and checks the totals.
pub fn check_routes(router: &Router, options: &RouteOptions) {
    for stops in [CORNERS, [CORNERS[1], CORNERS[0]]] {
        check_error_message(router.route_with(&stops, options).map(|route| {
            let totals = [route.distance_m, route.duration_s, route.cost];
            assert!(totals.iter().all(|total| (0.0..f64::INFINITY).contains(total)), "{totals:?}");
        }));
    }
}

/// Like [`check_routes`], with a departure time and with an arrival time, on a Tuesday morning.
pub fn check_timed_routes(router: &Router) {
    let time: wayline::RequestTime = "2027-03-02T08:55".parse().unwrap();
    check_routes(router, &RouteOptions::default().depart_at(time));
    check_routes(router, &RouteOptions::default().arrive_by(time));
}
