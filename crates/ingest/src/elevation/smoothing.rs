//! Smooths elevations along the network.
//!
//! The result minimises `∫ (z - sample)² + (L dz/ds)² ds` over all roads at once, so it is continuous at
//! junctions, and a short link between two roads gets no false slope. The length `L` grows with the
//! roughness of the raster, so exact data stays exact. Off the ground, the first term is absent, which
//! makes a bridge straight. The samples inside edges are eliminated, so only junctions are iterated on.

use rayon::prelude::*;
use wayline_graph::{
    BitSet, EdgeId, Id, Interner, Interrupt, Interrupted, JunctionId, RoadClass, Roads, UnionFind,
};

use super::positions::SampleLayout;
use super::solver::{ChainSolver, LaplacianSystem};
use super::sources::Samples;

/// `L` for a minor road on a raster with a roughness of 1 m. It grows with the square root of that.
const SMOOTHING_LENGTH_M: f64 = 50.0;
/// The number of consecutive edges, which are close to each other, that share a median roughness.
const EDGES_PER_REGION: usize = 256;
/// The extra weight of a dead end, as a multiple of its edge's length. Without it, the last part of a
/// climb would be flattened.
const DEAD_END_WEIGHT: f64 = 4.0;
/// The weight that keeps a junction at its elevation.
const FIXED_WEIGHT: f64 = 1e6;
/// The length that an edge between coincident junctions counts as.
const MIN_LENGTH_M: f64 = 0.1;

/// Smooths the elevations of `samples` in place.
pub fn smooth(
    roads: &Roads<'_>,
    layout: &SampleLayout,
    get_class: impl Fn(EdgeId) -> RoadClass + Sync,
    samples: &mut Samples,
    interrupt: &Interrupt,
) -> Result<(), Interrupted> {
    let lengths_m = compute_region_lengths_m(roads, layout, &samples.roughness_m);
    let elevations_m = &mut samples.elevations_m;
    let levelled_junctions =
        level_off_ground_junctions(roads, layout, &get_class, elevations_m, interrupt)?;

    // The stiffness of each interval relative to its weight, and its length. An incomplete edge has none.
    let get_parameters = |edge: EdgeId, elevations_m: &[f32]| {
        let interval_m =
            get_length_m(roads, edge) / (layout.get_inner_range(edge).len() + 1) as f64;
        let length_m = (lengths_m[edge.index() / EDGES_PER_REGION]
            * get_class_factor(get_class(edge)))
        .max(1.0);
        let is_complete =
            layout.iter_indices(roads, edge).all(|index| !elevations_m[index].is_nan());
        is_complete.then(|| ((length_m / interval_m).powi(2), interval_m))
    };
    let junction_count = roads.junctions.len();
    let mut values = Vec::from_iter(
        elevations_m[..junction_count]
            .iter()
            .map(|&metres| if metres.is_nan() { 0.0 } else { metres.into() }),
    );
    let (weights, weighted_targets) = (vec![0.0; junction_count], vec![0.0; junction_count]);
    let (mut system, mut chain) =
        (LaplacianSystem { weights, weighted_targets, links: Vec::new() }, ChainSolver::default());
    for (edge, data) in roads.edges.iter_entries() {
        let Some((stiffness, interval_m)) = get_parameters(edge, elevations_m) else { continue };
        let reduced =
            reduce_chain(&mut chain, &elevations_m[layout.get_inner_range(edge)], stiffness);
        system.links.push((data.ends.map(|end| end.0), reduced.stiffness * interval_m));
        for (end, weighted_target) in data.ends.into_iter().zip(reduced.weighted_targets) {
            let own_weight = match roads.outgoing_edges.iter_list(end).len() {
                _ if layout.off_ground_edges.contains(edge) => 0.0,
                // Steps from a bridge must not pull it down.
                _ if levelled_junctions.contains(end) => FIXED_WEIGHT,
                1 => interval_m / 2.0 + DEAD_END_WEIGHT * data.length.metres(),
                _ => interval_m / 2.0,
            };
            system.weights[end.index()] += own_weight + reduced.weight * interval_m;
            system.weighted_targets[end.index()] +=
                own_weight * values[end.index()] + weighted_target * interval_m;
        }
    }
    system.solve(&mut values, 0.002, 100, interrupt)?;

    for (edge, data) in
        roads.edges.iter_entries().filter(|&(edge, _)| !layout.get_inner_range(edge).is_empty())
    {
        if let Some((stiffness, _)) = get_parameters(edge, elevations_m) {
            let inner_m = &mut elevations_m[layout.get_inner_range(edge)];
            let solution = chain.solve(
                inner_m.iter().copied(),
                stiffness,
                data.ends.map(|end| values[end.index()]),
            );
            inner_m
                .iter_mut()
                .zip(solution)
                .for_each(|(elevation_m, &value)| *elevation_m = value as f32);
        }
    }
    let known_junctions =
        elevations_m.iter_mut().zip(values).filter(|(elevation_m, _)| !elevation_m.is_nan());
    known_junctions.for_each(|(elevation_m, value)| *elevation_m = value as f32);
    Ok(())
}

/// Major roads are graded with cuttings and embankments, and paths follow the ground.
fn get_class_factor(class: RoadClass) -> f64 {
    use RoadClass::*;
    match class {
        Motorway | Trunk | Primary => 2.0,
        MotorwayLink | TrunkLink | PrimaryLink | Secondary | Tertiary | Cycleway => 1.5,
        Track | Path | Bridleway => 0.6,
        Steps | Elevator => 0.3,
        _ => 1.0,
    }
}

fn get_length_m(roads: &Roads<'_>, edge: EdgeId) -> f64 {
    roads.edges[edge].length.metres().max(MIN_LENGTH_M)
}

/// Returns `L` for each region.
fn compute_region_lengths_m(
    roads: &Roads<'_>,
    layout: &SampleLayout,
    roughness_m: &[f32],
) -> Vec<f64> {
    let compute_length_m = |first_edge: usize| {
        let edges = (first_edge..roads.edges.len()).take(EDGES_PER_REGION).map(EdgeId::from_index);
        let values =
            edges.flat_map(|edge| layout.iter_indices(roads, edge)).map(|index| roughness_m[index]);
        let mut values = Vec::from_iter(values.filter(|value| !value.is_nan()));
        let middle = values.len() / 2;
        let median_m = if values.is_empty() {
            0.0
        } else {
            *values.select_nth_unstable_by(middle, f32::total_cmp).1
        };
        SMOOTHING_LENGTH_M * f64::from(median_m).sqrt()
    };
    (0..roads.edges.len()).into_par_iter().step_by(EDGES_PER_REGION).map(compute_length_m).collect()
}

/// What an edge adds to the system of the junctions, once its inner samples are eliminated.
struct ReducedChain {
    stiffness: f64,
    weight: f64,
    weighted_targets: [f64; 2],
}

fn reduce_chain(chain: &mut ChainSolver, targets: &[f32], stiffness: f64) -> ReducedChain {
    if targets.is_empty() {
        return ReducedChain { stiffness, weight: 0.0, weighted_targets: [0.0; 2] };
    }
    let get_ends = |solution: &[f64]| [solution[0], solution[solution.len() - 1]];
    let [near, far] = get_ends(chain.solve(targets.iter().map(|_| 0.0), stiffness, [1.0, 0.0]));
    ReducedChain {
        stiffness: stiffness * far,
        weight: stiffness * (1.0 - near - far),
        weighted_targets: get_ends(chain.solve(targets.iter().copied(), stiffness, [0.0; 2]))
            .map(|elevation| stiffness * elevation),
    }
}

/// Interpolates the junctions inside bridges, tunnels and ferries between the *portals*, where those meet
/// the ground. A structure with an unknown portal, or with none, keeps its samples. Returns the
/// interpolated junctions.
fn level_off_ground_junctions(
    roads: &Roads<'_>,
    layout: &SampleLayout,
    get_class: impl Fn(EdgeId) -> RoadClass,
    elevations_m: &mut [f32],
    interrupt: &Interrupt,
) -> Result<BitSet<'static, JunctionId>, Interrupted> {
    let mut interner = Interner::<JunctionId>::default();
    let to_link = |edge| {
        (roads.edges[edge].ends.map(|end| interner.intern(end)), get_length_m(roads, edge).recip())
    };
    let mut links = Vec::from_iter(layout.off_ground_edges.iter().map(to_link));
    let junctions = interner.into_values();
    let is_portal = |junction| is_portal(roads, layout, &get_class, junction);
    let is_portal = Vec::from_iter(junctions.iter().copied().map(is_portal));

    // Whether each structure has a known portal, and an unknown one.
    let (mut structures, mut portals) =
        (UnionFind::new(junctions.len()), vec![[false; 2]; junctions.len()]);
    links
        .iter()
        .filter(|(ends, _)| ends.iter().all(|&end| !is_portal[end as usize]))
        .for_each(|&(ends, _)| _ = structures.union(ends));
    let is_unknown = |index: u32| elevations_m[junctions[index as usize].index()].is_nan();
    for [inner, portal] in links
        .iter()
        .flat_map(|&([a, b], _)| [[a, b], [b, a]])
        .filter(|[_, end]| is_portal[*end as usize])
    {
        portals[structures.find_root(inner) as usize][usize::from(is_unknown(portal))] = true;
    }
    let (mut system, mut values, mut is_known) =
        (LaplacianSystem::default(), Vec::new(), Vec::new());
    let mut levelled = BitSet::default();
    for (index, junction) in (0..).zip(&junctions) {
        let is_free = !is_portal[index as usize]
            && portals[structures.find_root(index) as usize] == [true, false];
        let weight = if is_free || is_unknown(index) { 0.0 } else { FIXED_WEIGHT };
        let value = if is_unknown(index) { 0.0 } else { f64::from(elevations_m[junction.index()]) };
        system.weights.push(weight);
        system.weighted_targets.push(weight * value);
        values.push(value);
        if is_free {
            levelled.insert(*junction);
        }
        is_known.push(is_free || !is_unknown(index));
    }
    links.retain(|(ends, _)| ends.iter().all(|&end| is_known[end as usize]));
    LaplacianSystem { links, ..system }.solve(&mut values, 1e-6, 1_000, interrupt)?;
    for ((junction, value), _) in
        junctions.iter().zip(values).zip(is_known).filter(|&(_, is_known)| is_known)
    {
        elevations_m[junction.index()] = value as f32;
    }
    Ok(levelled)
}

/// Returns whether a bridge, tunnel or ferry meets the ground at `junction`. It does not where one
/// continues, and the other roads only lead up or down to it.
fn is_portal(
    roads: &Roads<'_>,
    layout: &SampleLayout,
    get_class: impl Fn(EdgeId) -> RoadClass,
    junction: JunctionId,
) -> bool {
    let edges = roads.outgoing_edges.iter_list(junction).map(|edge| edge.edge());
    let (off_ground, ground): (Vec<_>, Vec<_>) =
        edges.partition(|&edge| layout.off_ground_edges.contains(edge));
    let is_vertical = |&edge: &EdgeId| {
        matches!(get_class(edge), RoadClass::Steps | RoadClass::Elevator | RoadClass::Corridor)
    };
    let is_mid_span =
        off_ground.windows(2).any(|pair| roads.edges[pair[0]].way == roads.edges[pair[1]].way);
    let continues = off_ground.len() > 1
        && !get_class(off_ground[0]).is_ferry_or_shuttle()
        && (is_mid_span || ground.iter().all(is_vertical));
    !ground.is_empty() && !continues
}
