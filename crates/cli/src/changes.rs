//! The arguments that change a map: closures, avoidances, speeds and vehicle dimensions.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use wayline::params::{ChangeParams, WeeklySpeedTable};
use wayline::{Changes, MAX_AREA_POINTS, Router, Speed, WeeklySpeeds};

use crate::output::print_notice;
use crate::text::{format_count, format_count_with_noun};

// The fields other than `params` have a syntax that is specific to the command line.
#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct ChangeArgs {
    #[command(flatten)]
    params: ChangeParams,
    /// Avoid the polygons in this file; repeatable
    #[arg(long, value_name = "FILE.geojson")]
    avoid_area: Vec<PathBuf>,
    /// Close the edge from node A to node B; double-quote a name that contains a comma; repeatable
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = parse_node_pair)]
    close_edge: Vec<(String, String)>,
    /// Current speeds, as way_id,speed_kmh or from_node,to_node,speed_kmh; repeatable
    #[arg(long, value_name = "FILE")]
    speeds: Vec<PathBuf>,
    /// Speeds for routes with a time, as the columns of --speeds with day and hour; repeatable
    #[arg(long, value_name = "FILE")]
    weekly_speeds: Vec<PathBuf>,
}

impl ChangeArgs {
    /// Returns the paths that the changes are read from.
    pub fn iter_input_paths(&self) -> impl Iterator<Item = &Path> {
        self.avoid_area.iter().chain(&self.speeds).chain(&self.weekly_speeds).map(PathBuf::as_path)
    }

    pub fn has_weekly_speeds(&self) -> bool {
        !self.weekly_speeds.is_empty()
    }

    /// Removes the speeds files from the changes, and returns their paths.
    pub fn take_speed_paths(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.speeds)
    }

    /// Reads and parses the files. Call it before opening or building a map, so that errors come early.
    pub fn read(&self) -> anyhow::Result<ParsedChanges> {
        let (mut speeds, mut areas) = (Vec::new(), Vec::new());
        for path in &self.speeds {
            let file_speeds = wayline::read_speeds(path)?;
            if file_speeds.is_empty() {
                print_notice(format_args!("note: {} has no speeds", path.display()));
            }
            speeds.extend(file_speeds);
        }
        for path in &self.avoid_area {
            areas.extend(wayline::read_areas(path)?);
            // The library checks this limit too, but later, and without the file name.
            let rings =
                areas.iter().flat_map(|area| area.interiors().iter().chain([area.exterior()]));
            ensure!(
                rings.map(|ring| ring.0.len()).sum::<usize>() <= MAX_AREA_POINTS,
                "{} makes the avoided areas exceed the limit of {MAX_AREA_POINTS} points; simplify the polygons",
                path.display()
            );
        }
        let mut params = self.params.clone();
        let mut weekly_speeds = WeeklySpeeds::default();
        for path in &self.weekly_speeds {
            let file_speeds = wayline::read_weekly_speeds(path)?;
            if file_speeds.is_empty() {
                print_notice(format_args!("note: {} has no speeds", path.display()));
            }
            file_speeds.iter().for_each(|(target, curve)| weekly_speeds.insert(target, curve));
        }
        params.weekly_speeds = Some(WeeklySpeedTable(weekly_speeds.into()));
        params.avoid_area = areas.into_iter().map(Into::into).collect();
        params.close_edge.clone_from(&self.close_edge);
        params.speeds = speeds.iter().copied().map(Into::into).collect();
        Ok(ParsedChanges { changes: params.to_changes(), speeds })
    }
}

/// Parses `A,B` as one CSV record of two node names.
fn parse_node_pair(text: &str) -> Result<(String, String), &'static str> {
    let mut rows =
        ::csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    let row = rows.next().and_then(Result::ok).filter(|row| row.len() == 2);
    row.map(|row| (row[0].into(), row[1].into()))
        .ok_or(r#"expected two node names, such as Gori,Khashuri or '"Paris, TX",Dallas'"#)
}

/// Parsed changes that have not yet been applied to a map.
pub struct ParsedChanges {
    changes: Changes,
    /// The speeds in input order, to name an unmatched one in a notice.
    speeds: Vec<Speed>,
}

impl ParsedChanges {
    pub fn is_empty(&self) -> bool {
        self.changes == Changes::default()
    }

    /// Returns `router` with the changes applied. Prints a notice for speeds and areas that match no road.
    pub fn apply(&self, router: &Router) -> anyhow::Result<Router> {
        let router = router.with_changes(&self.changes)?;
        self.report_unmatched_speeds(&router);
        report_unmatched_weekly_speeds(std::slice::from_ref(&router));
        report_unmatched_areas(std::slice::from_ref(&router));
        Ok(router)
    }

    /// Returns each of `routers` with its applicable changes. `paths` names the maps in messages.
    pub fn apply_to_all(
        &self,
        routers: &[Router],
        paths: &[PathBuf],
    ) -> anyhow::Result<Vec<Router>> {
        let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        let changes_per_map = Router::distribute_changes(routers, &self.changes)
            .with_context(|| format!("cannot change {}", names.join(" or ")))?;
        let mut changed_routers = Vec::new();
        for ((router, changes), name) in routers.iter().zip(changes_per_map).zip(names) {
            let router =
                router.with_changes(&changes).with_context(|| format!("cannot change {name}"))?;
            changed_routers.push(router);
        }
        report_unmatched_weekly_speeds(&changed_routers);
        report_unmatched_areas(&changed_routers);
        Ok(changed_routers)
    }

    fn report_unmatched_speeds(&self, router: &Router) {
        let unmatched = &router.unmatched().speeds;
        let Some(&first_index) = unmatched.first() else { return };
        let example = self.speeds[first_index].target;
        let (unmatched_count, total) =
            (format_count(unmatched.len()), format_count_with_noun(self.speeds.len(), "speed"));
        print_notice(format_args!(
            "note: {unmatched_count} of {total} matched no road of the map; the first is for {example}"
        ));
    }
}

/// Prints a notice for the weekly speeds that match no road in any of `routers` that they apply to.
fn report_unmatched_weekly_speeds(routers: &[Router]) {
    let mut lists = routers.iter().map(|router| &router.unmatched().weekly_speeds);
    let mut unmatched = lists.find(|targets| !targets.is_empty()).cloned().unwrap_or_default();
    for router in routers.iter().filter(|router| router.info().changes.edges_with_weekly_speeds > 0)
    {
        unmatched.retain(|target| router.unmatched().weekly_speeds.binary_search(target).is_ok());
    }
    if let Some(example) = unmatched.first() {
        let count = format_count_with_noun(unmatched.len(), "road");
        print_notice(format_args!(
            "note: the map lacks {count} with weekly speeds, such as {example}"
        ));
    }
}

/// Prints a notice for the avoided areas that intersect no road in any of `routers`.
fn report_unmatched_areas(routers: &[Router]) {
    let mut index_lists = routers.iter().map(|router| &router.unmatched().areas);
    let mut unmatched = index_lists.next().cloned().unwrap_or_default();
    index_lists.for_each(|indices| unmatched.retain(|index| indices.binary_search(index).is_ok()));
    if let Some(first_index) = unmatched.first() {
        let area_count = format_count_with_noun(unmatched.len(), "avoided area");
        print_notice(format_args!(
            "note: {area_count} intersected no road, such as area {}; check its coordinates",
            first_index + 1
        ));
    }
}
