//! Closes the coastlines of an extract into rings that enclose the sea.
//!
//! An extract cuts its coastlines. Two loose ends are joined if they are close, and otherwise continue to a
//! frame around the data. Under the even-odd rule, the direction of a ring around that frame is irrelevant: it
//! only swaps land and sea, and the roads then tell which is which.

use geo::{LineString, Simplify};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayline_graph::{BoundingBox, Coast, Coord};

/// The maximum error of a stored coastline in units of 1e-7 degrees: about 2 m.
const TOLERANCE: f64 = 200.0;
/// The least margin of the frame around the data, in the same units.
const MIN_MARGIN: i64 = 1_000_000;
const SAMPLE_COUNT: usize = 1_000;
/// Piers and bridges put a few junctions in the sea. More indicate a missing or broken coastline.
const MAX_FLOODED_FRACTION: f64 = 0.02;

const WORLD: BoundingBox = BoundingBox {
    min: Coord { lon: -Coord::MAX_LON, lat: -Coord::MAX_LAT },
    max: Coord { lon: Coord::MAX_LON, lat: Coord::MAX_LAT },
};

/// Returns the coast of `lines`, which each have two or more points, or `None` if there are none. `land_points`
/// are positions on roads.
pub fn build_coast(
    lines: &[Vec<Coord>],
    land_points: impl Iterator<Item = Coord> + Clone,
) -> Option<Coast<'static>> {
    if lines.is_empty() {
        return None;
    }
    let lines = Vec::from_iter(lines.iter().map(|line| simplify_line(line)));
    let bounds =
        BoundingBox::from_points(lines.iter().flatten().copied().chain(land_points.clone()));
    let (mut coast, mut frame) = (Coast::default(), WORLD);
    for (chain, is_cycle) in list_chains(&find_successors(&lines, bounds)) {
        let get_end = |index: usize| lines[index][lines[index].len() - 1];
        let next_lines = chain.iter().cycle().skip(1);
        let mut links = Vec::from_iter(
            chain.iter().zip(next_lines).map(|(&line, &next)| vec![get_end(line), lines[next][0]]),
        );
        if let Some(link) = links.last_mut().filter(|_| !is_cycle) {
            frame = add_margin(bounds);
            *link = build_frame_path([link[0], link[1]], bounds, frame);
        }
        links.iter_mut().for_each(Vec::dedup);
        let parts = chain.iter().zip(&links);
        coast.push_ring(
            parts.flat_map(|(&line, link)| [(&lines[line][..], true), (&link[..], false)]),
        );
    }

    let stride = land_points.clone().count().div_ceil(SAMPLE_COUNT).max(1);
    let samples = Vec::from_iter(land_points.step_by(stride).map(|point| coast.contains(point)));
    let inside_fraction =
        samples.iter().filter(|&&is_inside| is_inside).count() as f64 / samples.len() as f64;
    if inside_fraction > 0.5 {
        let corners = list_corners(frame);
        coast.push_ring([(&[0, 1, 2, 3, 0].map(|index| corners[index])[..], false)]);
    }
    coast.encloses_sea = inside_fraction.min(1.0 - inside_fraction) <= MAX_FLOODED_FRACTION;
    Some(coast)
}

fn to_array(point: Coord) -> [f64; 2] {
    [point.lon.into(), point.lat.into()]
}

fn simplify_line(line: &[Coord]) -> Vec<Coord> {
    let indices = LineString::from_iter(line.iter().copied().map(to_array)).simplify_idx(TOLERANCE);
    indices.into_iter().map(|index| line[index]).collect()
}

/// Returns the line that follows each of `lines`: the one that starts at its end, or else the nearest unused
/// one, if that is nearer than the sides of `bounds`, or close to it at one side, as the banks of a river are.
fn find_successors(lines: &[Vec<Coord>], bounds: BoundingBox) -> Vec<Option<usize>> {
    let starts =
        lines.iter().enumerate().map(|(index, line)| GeomWithData::new(to_array(line[0]), index));
    let (mut starts, mut successors) =
        (RTree::bulk_load(starts.collect()), vec![None; lines.len()]);
    for allows_gap in [false, true] {
        for (line, successor) in
            lines.iter().zip(&mut successors).filter(|(_, successor)| successor.is_none())
        {
            let end = line[line.len() - 1];
            let Some(&nearest) = starts.nearest_neighbor(to_array(end)) else { break };
            let start = lines[nearest.data][0];
            let gap =
                (to_array(end)[0] - nearest.geom()[0]).hypot(to_array(end)[1] - nearest.geom()[1]);
            let [(side, distance), (other_side, other_distance)] =
                [end, start].map(|point| find_nearest_side(point, bounds));
            let is_short = gap < f64::from(distance) + f64::from(other_distance)
                || side == other_side && gap < get_size(bounds) as f64 / 4.0;
            if start == end || allows_gap && is_short {
                *successor = starts.remove(&nearest).map(|start| start.data);
            }
        }
    }
    successors
}

/// Returns the maximal sequences of lines that follow each other, each with whether it is a cycle.
fn list_chains(successors: &[Option<usize>]) -> Vec<(Vec<usize>, bool)> {
    let mut has_predecessor = vec![false; successors.len()];
    successors.iter().flatten().for_each(|&line| has_predecessor[line] = true);
    let (mut chains, mut is_visited) = (Vec::new(), vec![false; successors.len()]);
    for is_cycle in [false, true] {
        for first in (0..successors.len()).filter(|&line| has_predecessor[line] == is_cycle) {
            let lines = std::iter::successors(Some(first), |&line| successors[line]);
            let chain = Vec::from_iter(
                lines.take_while(|&line| !std::mem::replace(&mut is_visited[line], true)),
            );
            chains.extend((!chain.is_empty()).then_some((chain, is_cycle)));
        }
    }
    chains
}

/// Returns the corners of `bounds`, counterclockwise from the south-west. Side `n` starts at corner `n`.
fn list_corners(BoundingBox { min, max }: BoundingBox) -> [Coord; 4] {
    [min, Coord { lon: max.lon, ..min }, max, Coord { lon: min.lon, ..max }]
}

/// Returns the side of `bounds` that is nearest to `point`, and its distance.
fn find_nearest_side(point: Coord, BoundingBox { min, max }: BoundingBox) -> (usize, u32) {
    let distances = [
        point.lat.abs_diff(min.lat),
        point.lon.abs_diff(max.lon),
        point.lat.abs_diff(max.lat),
        point.lon.abs_diff(min.lon),
    ];
    distances
        .into_iter()
        .enumerate()
        .min_by_key(|&(_, distance)| distance)
        .expect("a box has sides")
}

/// Returns the length of the longer side of a box.
fn get_size(BoundingBox { min, max }: BoundingBox) -> i64 {
    min.lon.abs_diff(max.lon).max(min.lat.abs_diff(max.lat)).into()
}

/// Returns `bounds` with its own size added on each side, so that the sea fills a view of the whole map.
fn add_margin(bounds: BoundingBox) -> BoundingBox {
    let margin = get_size(bounds).max(MIN_MARGIN);
    let shift = |corner: Coord, offset: i64| {
        let shift_axis = |value: i32, limit: i32| {
            (i64::from(value) + offset).clamp((-limit).into(), limit.into()) as i32
        };
        Coord {
            lon: shift_axis(corner.lon, Coord::MAX_LON),
            lat: shift_axis(corner.lat, Coord::MAX_LAT),
        }
    };
    BoundingBox { min: shift(bounds.min, -margin), max: shift(bounds.max, margin) }
}

/// Returns a path between `ends` that follows `frame`. It leaves `bounds` through the side nearest to each end.
fn build_frame_path(ends: [Coord; 2], bounds: BoundingBox, frame: BoundingBox) -> Vec<Coord> {
    let (corners, sides) = (list_corners(frame), ends.map(|end| find_nearest_side(end, bounds).0));
    let project = |end: Coord, side: usize| match side % 2 {
        0 => Coord { lat: corners[side].lat, ..end },
        _ => Coord { lon: corners[side].lon, ..end },
    };
    let passed_corners =
        (1..=(sides[1] + 4 - sides[0]) % 4).map(|offset| corners[(sides[0] + offset) % 4]);
    [ends[0], project(ends[0], sides[0])]
        .into_iter()
        .chain(passed_corners)
        .chain([project(ends[1], sides[1]), ends[1]])
        .collect()
}
