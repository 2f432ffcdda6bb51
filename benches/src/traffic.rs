//! Writes files of synthetic speeds for random ways.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use wayline_graph::Roads;

/// One way in this many gets a speed.
const WAY_RATIO: usize = 5;

/// Writes a speeds file with 10 to 60 km/h.
pub fn write_speeds(path: &Path, roads: &Roads<'_>, rng: &mut Rng) -> Result<()> {
    let rows =
        sample_way_ids(roads, rng).into_iter().map(|id| format!("{id},{}\n", rng.u8(10..=60)));
    Ok(fs::write(path, format!("way_id,speed_kmh\n{}", String::from_iter(rows)))?)
}

/// Writes a weekly speeds file with 10 to 30 km/h from 07:00 to 10:00 on weekdays.
pub fn write_weekly_speeds(path: &Path, roads: &Roads<'_>, rng: &mut Rng) -> Result<()> {
    let rows = sample_way_ids(roads, rng).into_iter().flat_map(|id| {
        let peak_kmh = rng.u8(10..=20);
        [(7, peak_kmh + 10), (8, peak_kmh), (9, peak_kmh + 10)]
            .map(|(hour, kmh)| format!("{id},Mo-Fr,{hour},{kmh}\n"))
    });
    Ok(fs::write(path, format!("way_id,day,hour,speed_kmh\n{}", String::from_iter(rows)))?)
}

fn sample_way_ids(roads: &Roads<'_>, rng: &mut Rng) -> Vec<i64> {
    roads.ways.iter().filter(|_| rng.usize(..WAY_RATIO) == 0).map(|way| way.osm_id).collect()
}
