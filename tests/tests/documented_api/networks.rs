use std::fs;

use tempfile::NamedTempFile;
use wayline::{BuildOptions, Changes, EdgeList, EdgeOptions, LineOptions, Router, Source};

use crate::{TestResult, get_data_path};

#[test]
fn edge_list_builds_from_memory() -> TestResult {
    let mut edges = EdgeList::default();
    for (source, target, weight) in [("a", "b", 1.0), ("b", "c", 2.0), ("a", "c", 5.0)] {
        edges.add(source, target, weight)?;
    }
    let router = Router::from_edges(edges, &BuildOptions::default())?;
    let (from, to) = (router.node("a")?, router.node("c")?);
    assert_eq!(router.node_names(&router.route(from, to)?)?, ["a", "b", "c"]);
    assert!(router.info().has_hierarchy);
    let changed = router.with_changes(&Changes::default().close_edge("a", "b"))?;
    assert_eq!(changed.route(from, to)?.cost, 5.0);
    Ok(())
}

#[test]
fn edge_lists_and_line_layers_build_from_files() -> TestResult {
    let options =
        BuildOptions::default().edges(EdgeOptions::default()).lines(LineOptions::default());
    let router = Router::build([get_data_path("georgia-roads.csv")], &options)?;
    assert_eq!(router.source(), Source::Edges);

    let file = NamedTempFile::with_suffix(".geojson")?;
    let line = r#"{"type": "LineString", "coordinates": [[24.94, 60.16], [24.95, 60.17]]}"#;
    fs::write(&file, format!(r#"{{"type": "Feature", "properties": {{}}, "geometry": {line}}}"#))?;
    assert_eq!(Router::build([&file], &options)?.source(), Source::Lines);
    Ok(())
}
