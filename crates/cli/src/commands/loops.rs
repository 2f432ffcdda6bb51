//! `wayline loop`

use anyhow::ensure;
use wayline::LonLat;
use wayline::params::{DetailParams, LoopParams, SnapParams, TimeParams};

use crate::exit::UsageError;
use crate::format::GeometryFormat;
use crate::map::ChangedMapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::route_output::RouteOutput;
use crate::{details, point, route_writer, text};

const EXAMPLES: &str = "\
Examples:
  wayline loop malta.bike.wayline --from 14.4256,35.9097 --distance 15000 -o ride.gpx
  wayline loop malta.bike.wayline --from 14.4256,35.9097 --distance 40000 --profile road-bike --heading 270 --seed 2";

/// Find a round trip of a given length from one point
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct LoopCommand {
    /// The start and end, as LON,LAT
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat)]
    from: LonLat,
    #[command(flatten)]
    params: LoopParams,
    #[command(flatten)]
    details: DetailParams,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeParams,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    output: OutputArgs<GeometryFormat>,
}

impl LoopCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self.output.validate_and_get_format(self.map.iter_input_paths())?;
        ensure!(
            format != GeometryFormat::Csv,
            UsageError(
                "this command does not write .csv; choose another format with --format".into()
            )
        );
        details::check_format(&self.details, format)?;
        let loop_options = self.params.to_options()?;
        let options = self.map.apply_time(&self.time, self.snapping.to_route_options())?;
        let router = self.map.open()?;
        router.check_detail_keys(&self.details.details)?;
        let route = router.loop_route_with(self.from, &loop_options, &options)?;
        if self
            .params
            .distance
            .is_some_and(|distance_m| (route.distance_m / distance_m - 1.0).abs() > 0.1)
        {
            let distance = text::format_distance(route.distance_m);
            print_notice(format_args!(
                "note: the best loop that was found has {distance}; try another --seed or --heading"
            ));
        }
        let outputs = [RouteOutput::new(&router, &route, &self.details)?];
        self.output.write(|out| route_writer::write_routes(out, format, &outputs, false))
    }
}
