//! `wayline nearest`

use std::path::PathBuf;

use wayline::LonLat;
use wayline::params::SnapParams;

use crate::format::{GeometryFormat, QueryFormat};
use crate::map::ChangedMapArgs;
use crate::output::OutputArgs;
use crate::{batch, gpx, json, point, text};

const EXAMPLES: &str = "\
Examples:
  wayline nearest malta.wayline 14.5146,35.8989
  wayline nearest malta.wayline 14.5146,35.8989 --snap node --count 5 --format json
  wayline nearest malta.wayline --points addresses.csv -o snapped.csv";

/// Find the roads or junctions nearest to a point
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct NearestCommand {
    #[command(flatten)]
    map: ChangedMapArgs,
    /// The point, as LON,LAT
    #[arg(allow_hyphen_values = true, value_parser = point::parse_lon_lat, help_heading = None, required_unless_present = "points")]
    point: Option<LonLat>,
    /// Snap each row of a CSV or Parquet file with lon,lat; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["point", "count"], help_heading = None)]
    points: Option<PathBuf>,
    /// The number of results, nearest first
    #[arg(long, value_name = "K", default_value_t = 1, help_heading = None)]
    count: usize,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    output: OutputArgs<QueryFormat>,
}

impl NearestCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self
            .output
            .validate_and_get_format(self.map.iter_input_paths().chain(self.points.as_deref()))?;
        let (format, table_format) = format.resolve("--points", self.points.is_some())?;
        let (router, options) = (self.map.open()?, self.snapping.to_options());
        if let Some((path, format)) = self.points.as_ref().zip(table_format) {
            return batch::points::snap_points(path, &router, &options, (&self.output, format));
        }
        let waypoints = router.nearest_with(
            self.point.expect("clap requires the point unless --points is present"),
            self.count,
            &options,
        )?;
        self.output.write(|out| match format {
            GeometryFormat::Text | GeometryFormat::Csv => waypoints
                .iter()
                .try_for_each(|waypoint| Ok(writeln!(out, "{}", text::format_waypoint(waypoint))?)),
            GeometryFormat::Json => {
                json::write_value(out, &Vec::from_iter(waypoints.iter().map(json::from_waypoint)))
            }
            GeometryFormat::Geojson => json::write_value(
                out,
                &json::to_feature_collection(waypoints.iter().map(json::to_waypoint_feature)),
            ),
            GeometryFormat::Gpx => gpx::write_document(out, &waypoints, []),
        })
    }
}
