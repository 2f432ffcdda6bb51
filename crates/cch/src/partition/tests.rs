use wayline_graph::{CancelFlag, Coord, Interrupt, Interrupted};

use super::{Tree, partition_graph};

const MAX_LEAF_SIZE: u32 = 64;

fn run_partition(sizes: &[u32], edges: &[[u32; 2]], positions: Option<&[Coord]>) -> Option<Tree> {
    partition_graph(sizes, edges.to_vec(), positions, MAX_LEAF_SIZE, &Interrupt::default()).unwrap()
}

fn collect_leaves(tree: &Tree) -> Vec<&[u32]> {
    match tree {
        Tree::Leaf(nodes) => vec![nodes],
        Tree::Pair(children) => children.iter().flat_map(collect_leaves).collect(),
    }
}

fn compute_depth(tree: &Tree) -> u32 {
    match tree {
        Tree::Leaf(_) => 0,
        Tree::Pair(children) => 1 + compute_depth(&children[0]).max(compute_depth(&children[1])),
    }
}

fn count_root_cut_edges(tree: &Tree, edges: &[[u32; 2]]) -> usize {
    let Tree::Pair(children) = tree else { return 0 };
    let mut left_nodes = collect_leaves(&children[0]).concat();
    left_nodes.sort_unstable();
    let is_left = |node| left_nodes.binary_search(node).is_ok();
    edges.iter().filter(|[a, b]| is_left(a) != is_left(b)).count()
}

#[track_caller]
fn assert_invariants(tree: &Tree, sizes: &[u32]) {
    let leaves = collect_leaves(tree);
    for leaf in &leaves {
        let size: u64 = leaf.iter().map(|&node| u64::from(sizes[node as usize])).sum();
        assert!(!leaf.is_empty());
        assert!(leaf.len() == 1 || size <= MAX_LEAF_SIZE.into(), "leaf of size {size}");
    }
    let mut nodes = leaves.concat();
    nodes.sort_unstable();
    assert!(nodes.into_iter().eq(0..sizes.len() as u32));
    let depth = compute_depth(tree);
    assert!(depth <= 3 * leaves.len().ilog2() + 2, "depth {depth} for {} leaves", leaves.len());
}

/// Partitions nodes of size 2, and checks the invariants and the mean leaf size.
#[track_caller]
fn check_partition(node_count: u32, edges: &[[u32; 2]], positions: Option<&[Coord]>) -> Tree {
    let sizes = vec![2; node_count as usize];
    let tree = run_partition(&sizes, edges, positions).expect("the graph has small cuts");
    assert_invariants(&tree, &sizes);
    let mean_size = 2 * node_count / collect_leaves(&tree).len() as u32;
    assert!(mean_size >= MAX_LEAF_SIZE / 2, "mean leaf size {mean_size}");
    tree
}

/// A grid of two-way roads, centred on the antimeridian.
fn create_grid(width: u32, height: u32) -> (Vec<[u32; 2]>, Vec<Coord>) {
    let (mut edges, mut positions) = (Vec::new(), Vec::new());
    for node in 0..width * height {
        let (x, y) = (node % width, node / width);
        let neighbors = [(x > 0).then(|| node - 1), (y > 0).then(|| node - width)];
        edges.extend(neighbors.into_iter().flatten().flat_map(|n| [[node, n], [n, node]]));
        let east = (x as i32 - width as i32 / 2) * 1_000;
        let lon = if east < 0 { east + Coord::MAX_LON } else { east - Coord::MAX_LON };
        positions.push(Coord { lon, lat: y as i32 * 1_000 });
    }
    (edges, positions)
}

fn create_random_edges(rng: &mut fastrand::Rng, node_count: u32, count: u32) -> Vec<[u32; 2]> {
    (0..count).map(|_| [rng.u32(..node_count), rng.u32(..node_count)]).collect()
}

#[test]
fn empty_graph_is_an_empty_leaf() {
    assert_eq!(run_partition(&[], &[], None), Some(Tree::Leaf(Vec::new())));
}

#[test]
fn small_random_graphs_satisfy_invariants() {
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let node_count = rng.u32(1..150);
        let max_size = rng.choice([1, 5, 100, u32::MAX]).unwrap();
        let sizes: Vec<_> =
            (0..node_count).map(|_| if rng.bool() { 0 } else { rng.u32(..=max_size) }).collect();
        let edge_count = rng.u32(..4 * node_count);
        let edges = create_random_edges(&mut rng, node_count, edge_count);
        let positions: Vec<_> =
            sizes.iter().map(|_| Coord { lon: rng.i32(..), lat: rng.i32(..) }).collect();
        let tree = run_partition(&sizes, &edges, rng.bool().then_some(&positions));
        assert_invariants(&tree.unwrap(), &sizes);
    }
}

#[test]
fn path_and_star_have_logarithmic_depth() {
    let path: Vec<_> = (1..1_000_000).map(|node| [node - 1, node]).collect();
    assert_eq!(count_root_cut_edges(&check_partition(1_000_000, &path, None), &path), 1);
    let star: Vec<_> = (1..5_000).map(|node| [0, node]).collect();
    check_partition(5_000, &star, None);
}

#[test]
fn small_components_share_leaves() {
    check_partition(100_000, &[], None);
    let pairs: Vec<_> = (0..100_000).map(|node| [node, node + 100_000]).collect();
    assert_eq!(count_root_cut_edges(&check_partition(200_000, &pairs, None), &pairs), 0);
}

#[test]
fn grid_is_cut_across_its_short_side() {
    let (edges, positions) = create_grid(90, 20);
    let degenerate_positions = vec![Coord::default(); positions.len()];
    for positions in [Some(&positions[..]), Some(&degenerate_positions[..]), None] {
        assert_eq!(count_root_cut_edges(&check_partition(90 * 20, &edges, positions), &edges), 40);
    }
}

#[test]
fn large_grid_is_within_limits() {
    let (edges, positions) = create_grid(300, 300);
    check_partition(300 * 300, &edges, Some(&positions));
    check_partition(300 * 300, &edges, None);
}

#[test]
fn graphs_without_small_cuts_are_rejected() {
    let random = create_random_edges(&mut fastrand::Rng::with_seed(1), 30_000, 120_000);
    assert_eq!(run_partition(&vec![2; 30_000], &random, None), None);
    let complete: Vec<_> = (0..300 * 300).map(|index| [index / 300, index % 300]).collect();
    assert_eq!(run_partition(&[2; 300], &complete, None), None);
    let star: Vec<_> = (1..100_000).map(|node| [0, node]).collect();
    assert_eq!(run_partition(&vec![2; 100_000], &star, None), None);
}

#[test]
fn tree_is_independent_of_thread_count() {
    let (mut edges, positions) = create_grid(100, 100);
    let mut rng = fastrand::Rng::with_seed(1);
    edges.retain(|_| rng.u32(..10) < 6);
    let [serial, parallel] = [1, 4].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| check_partition(100 * 100, &edges, Some(&positions)))
    });
    assert_eq!(serial, parallel);
}

#[test]
fn cancellation_is_reported() {
    let cancel = CancelFlag::new();
    cancel.cancel();
    let interrupt = Interrupt { cancel: Some(cancel), ..Interrupt::default() };
    let result = partition_graph(&[2; 100], Vec::new(), None, MAX_LEAF_SIZE, &interrupt);
    assert_eq!(result, Err(Interrupted::Cancelled));
}
