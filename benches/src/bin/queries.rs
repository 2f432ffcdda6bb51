//! Times snapping (against rstar), routes and matrices on built maps.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use rstar::primitives::Line;
use rstar::{PointDistance, RTree};
use wayline::{LonLat, Router, SnapOptions};
use wayline_benches::timing::{compute_median, format_duration, measure_time, time_interleaved};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};
use wayline_graph::{Cost, EARTH_RADIUS_M, Map, VertexId};
use wayline_query::backend::ch::ChQuery;
use wayline_search::Seed;

const PAIR_COUNT: usize = 10_000;
/// The ranges of straight-line distance in kilometres for short, medium and long routes.
const DISTANCE_RANGES_KM: [(f64, f64); 3] = [(0.5, 3.0), (5.0, 20.0), (50.0, f64::INFINITY)];
const MATRIX_SIZES: [[usize; 2]; 5] =
    [[10, 10], [100, 100], [1_000, 1_000], [1, 10_000], [10_000, 1]];

/// Times snapping (against rstar), routes and matrices on built maps
#[derive(Parser)]
struct Options {
    /// .wayline files
    #[arg(required = true)]
    maps: Vec<PathBuf>,
}

fn main() -> Result<()> {
    println!("| map | job | time | beside it |\n|---|---|--:|---|");
    for path in &Options::parse().maps {
        let (file, router) = (MapFile::open(path, Checksums::Verify)?, Router::open(path)?);
        let mut bench = Bench { path, map: file.map(), router, rng: Rng::with_seed(1) };
        bench.time_snapping()?;
        DISTANCE_RANGES_KM.into_iter().for_each(|range| bench.time_routes(range));
        MATRIX_SIZES.into_iter().try_for_each(|size| bench.time_matrix(size))?;
    }
    Ok(())
}

struct Bench<'a> {
    path: &'a Path,
    map: &'a Map<'a>,
    router: Router,
    rng: Rng,
}

impl Bench<'_> {
    fn print_row(&self, job: &str, seconds: f64, comparison: &str) {
        println!(
            "| {} | {job} | {} | {comparison} |",
            get_base_name(self.path),
            format_duration(seconds)
        );
    }

    fn sample_positions(&mut self, count: usize) -> Vec<LonLat> {
        sample::generate_positions(&self.map.network.roads, count, &mut self.rng)
    }

    /// Times snapping against rstar. rstar gets the same segments in a planar projection, which is
    /// accurate enough for a region and needs no trigonometry per query.
    fn time_snapping(&mut self) -> Result<()> {
        let any_road = SnapOptions::default().prefer_streets(false).allow_ferries(true);
        let (roads, [_, south, _, north]) = (
            &self.map.network.roads,
            self.map.network.metadata.bbox.expect("an extract has coordinates"),
        );
        let lon_scale = f64::midpoint(south, north).to_radians().cos();
        let project = |LonLat { lon, lat }| [lon * lon_scale, lat];
        let segments = roads.iter_edge_ids().flat_map(|edge| {
            let shape = roads.get_shape(edge);
            (0..shape.segment_count()).map(move |segment| {
                let [from, to] =
                    [segment, segment + 1].map(|end| project(shape.get_point(end).to_degrees()));
                Line::new(from, to)
            })
        });
        let (tree, points) =
            (RTree::bulk_load(segments.collect()), self.sample_positions(20 * PAIR_COUNT));

        for &point in &points[..PAIR_COUNT] {
            let rstar_degrees = tree
                .nearest_neighbor(project(point))
                .map_or(f64::NAN, |line| line.distance_2(&project(point)).sqrt());
            let (rstar_m, wayline_m) = (
                rstar_degrees.to_radians() * EARTH_RADIUS_M,
                self.router.nearest_with(point, 1, &any_road)?[0].snap_distance_m,
            );
            ensure!(
                (rstar_m - wayline_m).abs() < 0.05 + 0.1 * wayline_m,
                "the snap distance of {point} is {wayline_m} m in wayline, but {rstar_m} m in rstar"
            );
        }
        let [rstar_s, wayline_s] = time_interleaved(
            &points,
            [&mut |&point| _ = black_box(tree.nearest_neighbor(project(point))), &mut |&point| {
                _ = black_box(self.router.nearest_with(point, 1, &any_road))
            }],
        );
        self.print_row(
            "snap",
            wayline_s,
            &format!("rstar {}: {:.2}x", format_duration(rstar_s), rstar_s / wayline_s),
        );
        Ok(())
    }

    fn time_routes(&mut self, (min_km, max_km): (f64, f64)) {
        let Map { network, index, .. } = self.map;
        let (graph, rng) = (&network.search.heads, &mut self.rng);
        let get_position =
            |vertex| network.roads.junctions[network.get_junction(vertex)].to_degrees();
        let non_sink_vertices =
            graph.iter_ids().filter(|&vertex| !graph.get_range(vertex).is_empty());
        let mut vertex_positions =
            Vec::from_iter(non_sink_vertices.map(|vertex| (vertex, get_position(vertex))));
        rng.shuffle(&mut vertex_positions);
        let find_pair = |&(from, from_position): &(VertexId, LonLat)| {
            let is_in_range = |(_, to_position): &&(_, LonLat)| {
                (min_km..max_km).contains(&(from_position.distance_m(*to_position) / 1000.0))
            };
            vertex_positions[rng.usize(..vertex_positions.len())..]
                .iter()
                .take(2_000)
                .find(is_in_range)
                .map(|&(to, _)| [from, to])
        };
        let pairs = vertex_positions.iter().take(PAIR_COUNT).filter_map(find_pair);
        // Offset the points from the junctions, so that they snap inside edges as most real points
        // do.
        let get_offset_position = |vertex| LonLat {
            lon: get_position(vertex).lon + 1e-4,
            lat: get_position(vertex).lat + 5e-5,
        };
        let pairs =
            Vec::from_iter(pairs.map(|vertices| (vertices, vertices.map(get_offset_position))));
        if pairs.len() < PAIR_COUNT / 10 {
            return;
        }

        let (mut query, mut arcs, router) = (ChQuery::default(), Vec::new(), &self.router);
        let create_seeds = |vertex| [Seed { vertex, cost: Cost::ZERO }];
        let encode_polyline = |route: wayline::Route| {
            polyline::encode_coordinates(route.geometry.into_iter().map(Into::into), 5)
        };
        let [search, summary, route, with_polyline_s] = time_interleaved(
            &pairs,
            [
                &mut |&([from, to], _)| {
                    _ = black_box(query.find_path(
                        &index.hierarchy,
                        graph,
                        &create_seeds(from),
                        &create_seeds(to),
                        &mut arcs,
                    ))
                },
                &mut |&(_, [from, to])| _ = black_box(router.summary(from, to)),
                &mut |&(_, [from, to])| _ = black_box(router.route(from, to)),
                &mut |&(_, [from, to])| _ = black_box(router.route(from, to).map(encode_polyline)),
            ],
        );
        let job = if max_km.is_finite() {
            format!("route of {min_km} to {max_km} km")
        } else {
            format!("route of over {min_km} km")
        };
        let [search, summary, route] = [search, summary, route].map(format_duration);
        self.print_row(
            &job,
            with_polyline_s,
            &format!("bare search {search}; summary {summary}; before the polyline {route}"),
        );
    }

    fn time_matrix(&mut self, [row_count, column_count]: [usize; 2]) -> Result<()> {
        let mut times = Vec::new();
        for _ in 0..7 {
            let (sources, targets) =
                (self.sample_positions(row_count), self.sample_positions(column_count));
            let (matrix, seconds) = measure_time(|| self.router.matrix(&sources, &targets));
            let (cell, route) = (
                matrix?.get(row_count - 1, column_count - 1),
                self.router.route(sources[row_count - 1], targets[column_count - 1]),
            );
            ensure!(
                cell.map(|summary| summary.cost) == route.ok().map(|route| route.cost),
                "the cost of the last matrix cell differs from that of its route"
            );
            times.push(seconds);
        }
        self.print_row(
            &format!("matrix of {row_count} x {column_count}"),
            compute_median(times),
            "",
        );
        Ok(())
    }
}
