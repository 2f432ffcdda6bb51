//! Groups ways into streets: the roads in one area that share a name or a number.

use rustc_hash::FxHashMap;
use wayline_graph::{Coord, Direction, EdgeId, Id, Network, StringId, UnionFind};

/// Ways belong to one street if their ends are in adjacent cells of this size: 0.005 degrees.
const CELL_SIZE: i32 = 50_000;

pub struct Street {
    pub name: StringId,
    /// An edge near its centre.
    pub edge: EdgeId,
    pub length_m: f64,
}

/// A way under one of its names.
#[derive(Clone, Copy)]
struct NamedWay {
    name: StringId,
    ends: [Coord; 2],
    middle_edge: EdgeId,
    length_m: f32,
}

/// Returns the streets of a network, ordered by name. A ferry is not one.
pub fn list_streets(Network { roads, weights, .. }: &Network<'_>) -> Vec<Street> {
    let (mut ways, mut first_edge) = (Vec::new(), 0);
    for edges in roads.edges.chunk_by(|left, right| left.way == right.way) {
        let way = &roads.ways.get(edges[0].way);
        let class = weights
            .get_attributes(EdgeId::from_index(first_edge).directed(Direction::Forward))
            .class();
        let reference =
            Some(roads.signs[way.signs].reference).filter(|&reference| reference != way.name);
        let names = reference
            .into_iter()
            .chain([way.name])
            .filter(|&name| name != StringId::default() && !class.is_ferry_or_shuttle());
        ways.extend(names.map(|name| NamedWay {
            name,
            ends:
                [edges[0].ends[0], edges[edges.len() - 1].ends[1]].map(|end| roads.junctions[end]),
            middle_edge: EdgeId::from_index(first_edge + edges.len() / 2),
            length_m: edges.iter().map(|edge| edge.length.metres() as f32).sum(),
        }));
        first_edge += edges.len();
    }
    ways.sort_unstable_by_key(|way| (way.name, way.middle_edge));
    ways.chunk_by(|left, right| left.name == right.name).flat_map(group_ways).collect()
}

/// Splits `ways`, which have the same name, into streets.
fn group_ways(ways: &[NamedWay]) -> Vec<Street> {
    let (mut groups, mut way_by_cell) = (UnionFind::new(ways.len()), FxHashMap::default());
    for (index, way) in (0..).zip(ways) {
        for end in way.ends {
            let cell = [end.lon, end.lat].map(|value| value.div_euclid(CELL_SIZE));
            groups.union([*way_by_cell.entry(cell).or_insert(index), index]);
        }
    }
    for (&[x, y], &way) in &way_by_cell {
        let neighbours = [[x + 1, y - 1], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        neighbours
            .iter()
            .filter_map(|cell| way_by_cell.get(cell))
            .for_each(|&other| _ = groups.union([way, other]));
    }
    let mut members =
        Vec::from_iter((0..).zip(ways).map(|(index, way)| (groups.find_root(index), way)));
    members.sort_by_key(|&(root, _)| root);
    members
        .chunk_by(|left, right| left.0 == right.0)
        .map(|members| build_street(members.iter().map(|&(_, way)| way)))
        .collect()
}

fn build_street<'a>(ways: impl ExactSizeIterator<Item = &'a NamedWay> + Clone) -> Street {
    let get_centre = |way: &NamedWay| {
        [way.ends.map(|end| end.lon), way.ends.map(|end| end.lat)]
            .map(|[start, end]| i64::from(start.midpoint(end)))
    };
    let mean = [0, 1]
        .map(|axis| ways.clone().map(|way| get_centre(way)[axis]).sum::<i64>() / ways.len() as i64);
    let get_offset = |way: &&NamedWay| {
        (0..2).map(|axis| get_centre(way)[axis].abs_diff(mean[axis])).sum::<u64>()
    };
    let central_way = ways.clone().min_by_key(get_offset).expect("a street has a way");
    Street {
        name: central_way.name,
        edge: central_way.middle_edge,
        length_m: ways.map(|way| f64::from(way.length_m)).sum(),
    }
}
