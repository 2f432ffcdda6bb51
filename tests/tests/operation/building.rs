//! Building maps: determinism, progress, cancellation and atomic replacement of the output.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use wayline::{
    BuildError, BuildOptions, CancelFlag, IngestError, Interrupted, Profile, Router, Stage,
};
use wayline_tests::{AsciiMap, HELSINKI};

use crate::MapFixture;

const STAGES: [Stage; 7] = [
    Stage::ReadingWays,
    Stage::ReadingNodes,
    Stage::JoiningRoads,
    Stage::Contracting,
    Stage::Labelling,
    Stage::Partitioning,
    Stage::Writing,
];

#[test]
fn output_is_identical_for_any_thread_count() {
    let fixture = MapFixture::new();
    for profile in [Profile::car(), Profile::bike(), Profile::foot()] {
        let options = BuildOptions::default().profile(profile);
        let [one_thread, two_threads, seven_threads] = [1, 2, 7].map(|thread_count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            pool.install(|| wayline::build(HELSINKI, &fixture.map_path, &options)).unwrap();
            fs::read(&fixture.map_path).unwrap()
        });
        assert!(one_thread == two_threads && one_thread == seven_threads, "{options:?}");
    }
}

#[test]
fn build_summary_matches_the_output_file() {
    let fixture = MapFixture::new();
    let summary =
        wayline::build(&fixture.extract_path, &fixture.map_path, &BuildOptions::default()).unwrap();
    assert_eq!(summary.bytes, fs::metadata(&fixture.map_path).unwrap().len());
    assert_eq!(summary.info, Router::open(&fixture.map_path).unwrap().info());
    assert_eq!((summary.info.junctions, summary.info.edges, summary.report.ways_kept), (3, 2, 2));
}

#[test]
fn progress_reports_stages_in_order() {
    let (fixture, stages) = (MapFixture::new(), Arc::new(Mutex::new(Vec::new())));
    let reported_stages = stages.clone();
    let options = BuildOptions::default()
        .on_progress(move |progress| reported_stages.lock().unwrap().push(progress.stage));
    wayline::build(HELSINKI, &fixture.map_path, &options).unwrap();
    let mut stages = stages.lock().unwrap();
    stages.dedup();
    assert_eq!(*stages, STAGES);
}

#[test]
fn build_cancelled_at_any_stage_leaves_files_unchanged() {
    let fixture = MapFixture::new();
    let original_files = fixture.read_files();
    // The last cancellation point is after the new file is written and before it is renamed.
    for cancel_point in STAGES.map(|stage| (stage, 0.0)).into_iter().chain([(Stage::Writing, 0.1)])
    {
        let flag = CancelFlag::new();
        let options = BuildOptions::default().cancel(flag.clone()).on_progress(move |progress| {
            if (progress.stage, progress.fraction) >= cancel_point {
                flag.cancel();
            }
        });
        let error = wayline::build(HELSINKI, &fixture.map_path, &options).unwrap_err();
        assert!(matches!(error, BuildError::Interrupted(Interrupted::Cancelled)), "{error:?}");
        assert!(fixture.read_files() == original_files, "{cancel_point:?}");
    }
}

#[test]
fn build_past_its_deadline_leaves_files_unchanged() {
    let fixture = MapFixture::new();
    let (original_files, options) =
        (fixture.read_files(), BuildOptions::default().deadline(Instant::now()));
    let error = wayline::build(HELSINKI, &fixture.map_path, &options).unwrap_err();
    assert!(matches!(error, BuildError::Interrupted(Interrupted::DeadlinePassed)), "{error:?}");
    assert!(fixture.read_files() == original_files);
}

#[test]
fn failed_build_leaves_files_unchanged() {
    let (fixture, options) = (MapFixture::new(), BuildOptions::default());
    let river = AsciiMap::new("a-b").add_ways("ab", "waterway=river");
    fs::write(&fixture.extract_path, river.osm.to_string()).unwrap();
    let original_files = fixture.read_files();

    let no_roads = wayline::build(&fixture.extract_path, &fixture.map_path, &options);
    assert!(matches!(no_roads, Err(BuildError::Input(IngestError::NoRoads { .. }))));
    let no_input = wayline::build_merged([""; 0], &fixture.map_path, &options);
    assert!(matches!(no_input, Err(BuildError::NoInput)));
    let no_directory =
        wayline::build(HELSINKI, fixture.directory.path().join("absent/map"), &options);
    assert!(matches!(no_directory, Err(BuildError::Output { .. })));
    assert!(fixture.read_files() == original_files);
}

#[test]
fn output_path_that_aliases_an_input_is_rejected() {
    let fixture = MapFixture::new();
    let mut aliases =
        vec![fixture.extract_path.clone(), fixture.directory.path().join("./extract.osm")];
    #[cfg(unix)]
    {
        aliases.push(fixture.directory.path().join("link"));
        std::os::unix::fs::symlink(&fixture.extract_path, &aliases[2]).unwrap();
        aliases.push(fixture.directory.path().join("hard-link"));
        fs::hard_link(&fixture.extract_path, &aliases[3]).unwrap();
    }
    let original_files = fixture.read_files();
    let router = Router::build([&fixture.extract_path], &BuildOptions::default()).unwrap();
    let router = router.with_changes(&wayline::Changes::default().height_m(3.0)).unwrap();
    for output in aliases {
        let save_result = router.save(&output, &BuildOptions::default());
        assert!(matches!(save_result, Err(BuildError::OutputIsInput(_))), "{save_result:?}");
        let build_result = wayline::build(&fixture.extract_path, output, &BuildOptions::default());
        assert!(matches!(build_result, Err(BuildError::OutputIsInput(_))), "{build_result:?}");
    }
    assert!(fixture.read_files() == original_files);
}

#[test]
#[cfg(unix)]
fn memory_mapped_router_survives_replacement_of_its_file() {
    let fixture = MapFixture::new();
    let router =
        Router::open_with(&fixture.map_path, &wayline::OpenOptions::default().copy(false)).unwrap();
    let query_route = || router.route((10.0, 0.0), (10.001, 0.0)).unwrap();
    let expected = query_route();
    wayline::build(HELSINKI, &fixture.map_path, &BuildOptions::default()).unwrap();
    assert_eq!(query_route(), expected);
    assert_ne!(Router::open(&fixture.map_path).unwrap().info(), router.info());
}
