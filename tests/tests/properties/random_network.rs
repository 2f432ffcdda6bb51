//! Random road networks: an irregular street grid with random tags and turn restrictions.

use fastrand::Rng;
use wayline::{Direction, LonLat};
use wayline_tests::{OsmData, sphere};

use crate::pick_point_near;

/// The number of grid nodes along each side.
const GRID_SIZE: usize = 6;
/// The distance between adjacent grid nodes, in metres.
const GRID_SPACING_M: f64 = 120.0;

const ROAD_CLASS_TAGS: &[&str] = &[
    "highway=residential",
    "highway=residential",
    "highway=tertiary",
    "highway=primary maxspeed=100",
    "highway=service",
    "highway=motorway_link",
    "highway=cycleway",
    "highway=footway",
    "route=ferry duration=00:01",
];
const WAY_TAGS: &[&str] = &[
    "oneway=yes",
    "oneway=yes",
    "oneway=-1",
    "oneway:foot=yes",
    "access=destination",
    "access=private",
    "surface=mud",
    "bridge=movable",
];
const NODE_TAGS: &[&str] = &[
    "highway=traffic_signals",
    "barrier=gate",
    "barrier=gate access=private",
    "barrier=bollard",
    "barrier=wall",
];

/// A way id and a direction of travel.
pub type DirectedWay = (i64, Direction);

pub struct RandomNetwork {
    pub osm: OsmData,
    /// The way sequences that the `no_*` restrictions prohibit.
    pub prohibited_paths: Vec<Vec<DirectedWay>>,
}

impl RandomNetwork {
    pub fn random(rng: &mut Rng, origin: LonLat) -> Self {
        let mut random_network = Self { osm: OsmData::default(), prohibited_paths: Vec::new() };
        let grid_nodes: Vec<i64> = (0..GRID_SIZE * GRID_SIZE)
            .map(|cell| {
                let [east, north] = [cell % GRID_SIZE, cell / GRID_SIZE]
                    .map(|index| (index as f64 - 2.0) * GRID_SPACING_M);
                random_network.add_node_near(rng, sphere::offset_point(origin, east, north))
            })
            .collect();
        for (cell, &grid_node) in grid_nodes.iter().enumerate() {
            let east = grid_nodes.get(cell + 1).filter(|_| (cell + 1) % GRID_SIZE != 0);
            for &neighbour in east.into_iter().chain(grid_nodes.get(cell + GRID_SIZE)) {
                if rng.u8(..8) > 0 {
                    random_network.add_street(rng, grid_node, neighbour);
                }
            }
        }
        (0..25).for_each(|_| random_network.add_random_restriction(rng));
        // Adds loops, parallel ways and grade-separated crossings.
        for _ in 0..6 {
            let from = rng.usize(..grid_nodes.len() - 2);
            let to = from + rng.usize(..3);
            random_network.add_street(rng, grid_nodes[from], grid_nodes[to]);
        }
        random_network
    }

    /// Returns a random point, either exactly on a node or near one.
    pub fn pick_point(&self, rng: &mut Rng) -> LonLat {
        let &(position, _) = rng.choice(self.osm.nodes.values()).unwrap();
        if rng.bool() { position } else { pick_point_near(rng, position, GRID_SPACING_M) }
    }

    fn add_node_near(&mut self, rng: &mut Rng, position: LonLat) -> i64 {
        self.osm.add_node(
            pick_point_near(rng, position, GRID_SPACING_M / 4.0),
            pick_optional_tags(rng, 8, NODE_TAGS),
        )
    }

    fn add_street(&mut self, rng: &mut Rng, from: i64, to: i64) {
        let mut nodes = vec![from, to];
        for _ in 0..rng.u8(..3) {
            nodes.insert(1, self.add_node_near(rng, self.osm.nodes[&from].0));
        }
        let tags = format!(
            "{} {}",
            rng.choice(ROAD_CLASS_TAGS).unwrap(),
            pick_optional_tags(rng, 3, WAY_TAGS)
        );
        self.osm.add_way(nodes, &tags);
    }

    /// Adds a turn restriction along a random walk that visits no node twice.
    fn add_random_restriction(&mut self, rng: &mut Rng) {
        let (mut nodes, mut path) = (vec![rng.i64(1..=(GRID_SIZE * GRID_SIZE) as i64)], Vec::new());
        for _ in 0..rng.u8(2..=4) {
            let successors: Vec<_> = (self.osm.ways.iter())
                .flat_map(|(&id, (way, _))| {
                    let (first, last) = (way[0], way[way.len() - 1]);
                    [
                        ((id, Direction::Forward), first, last),
                        ((id, Direction::Backward), last, first),
                    ]
                })
                .filter(|(_, from, to)| nodes.last() == Some(from) && !nodes.contains(to))
                .collect();
            let Some((directed_way, _, to)) = rng.choice(successors) else { return };
            path.push(directed_way);
            nodes.push(to);
        }
        let [(from, _), via @ .., (to, _)] = path.as_slice() else { return };
        let mut members = vec![("way", *from, "from"), ("way", *to, "to")];
        members.extend(via.iter().map(|&(way, _)| ("way", way, "via")));
        members.extend(via.is_empty().then_some(("node", nodes[1], "via")));
        if rng.u8(..5) == 0 {
            self.osm.add_relation(members, "type=restriction restriction=only_straight_on");
        } else {
            self.osm.add_relation(members, "type=restriction restriction=no_straight_on");
            self.prohibited_paths.push(path);
        }
    }
}

/// Returns a random element of `tags` with probability `1 / odds`, otherwise an empty string.
fn pick_optional_tags(rng: &mut Rng, odds: u8, tags: &[&'static str]) -> &'static str {
    if rng.u8(..odds) == 0 { tags[rng.usize(..tags.len())] } else { "" }
}
