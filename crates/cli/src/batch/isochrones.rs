//! `wayline isochrone --points`

use std::io::Write;

use anyhow::ensure;
use wayline::isochrone::{IsochroneOptions, IsochroneUnion, Isochrones};
use wayline::parquet::IsochroneWriter;
use wayline::{QueryError, RouteOptions, Router, StopList};

use crate::output::print_notice;
use crate::progress;
use crate::stops::resolve_stops;
use crate::text::{format_count, format_count_with_noun, sanitize, to_printable_json};

const POINTS_PER_THREAD: usize = 32;

/// The isochrones of each point of a file.
pub struct IsochroneBatch<'a> {
    pub router: &'a Router,
    pub points: &'a StopList,
    pub isochrone_options: &'a IsochroneOptions,
    pub route_options: &'a RouteOptions,
}

impl IsochroneBatch<'_> {
    /// Writes the features of each point, with its `id`.
    pub fn write_geojson(&self, out: &mut dyn Write) -> anyhow::Result<()> {
        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        let mut separator = "\n";
        self.for_each_result(|index, isochrones| {
            let id = format!(r#""id":{},"#, to_printable_json(&self.points.ids()[index]));
            Ok(isochrones.for_each_geojson_feature(&id, |feature| {
                write!(out, "{}{feature}", std::mem::replace(&mut separator, ",\n"))
            })?)
        })?;
        Ok(out.write_all(b"\n]}\n")?)
    }

    /// Writes the features of each point as rows, with its `id`.
    pub fn write_parquet(&self, out: &mut dyn Write) -> anyhow::Result<()> {
        let (mut out, mut writer) = (Some(out), None);
        self.for_each_result(|index, isochrones| {
            if let Some(out) = out.take() {
                writer = Some(IsochroneWriter::new(out, &isochrones, Some(self.points))?);
            }
            Ok(writer.iter_mut().try_for_each(|writer| writer.write(index, &isochrones))?)
        })?;
        Ok(writer.expect("a point has succeeded").finish()?)
    }

    /// Returns the union of the points' areas for each limit.
    pub fn merge(&self) -> anyhow::Result<Isochrones> {
        let mut union = IsochroneUnion::default();
        self.for_each_result(|_, isochrones| Ok(union.add(isochrones)?))?;
        Ok(union.finish().expect("a point has succeeded"))
    }

    /// Calls `visit` with the index and the result of each point. Skips and reports each point that cannot be
    /// snapped, and fails if no point can.
    fn for_each_result(
        &self,
        mut visit: impl FnMut(usize, Isochrones) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (stops, mut failures) = (resolve_stops(self.points, self.router)?, Vec::new());
        let (bar, mut indices) = (progress::create_bar("points", stops.len()), 0..);
        for stops in stops.chunks(POINTS_PER_THREAD * rayon::current_num_threads()) {
            for (result, index) in self
                .router
                .isochrones_batch(stops, self.isochrone_options, self.route_options)
                .into_iter()
                .zip(&mut indices)
            {
                match result {
                    Ok(isochrones) => visit(index, isochrones)?,
                    Err(error)
                        if error.is_no_route() || matches!(error, QueryError::Point { .. }) =>
                    {
                        failures.push((index, error))
                    }
                    Err(error) => return Err(error.into()),
                }
            }
            bar.inc(stops.len() as u64);
        }
        bar.finish_and_clear();

        let Some((index, error)) = failures.first() else { return Ok(()) };
        let first_failure = format!(
            "the first is {}: {}",
            self.points.format_file_location(*index),
            sanitize(&error.to_short_message())
        );
        ensure!(failures.len() < stops.len(), "every point failed; {first_failure}");
        print_notice(format_args!(
            "{}, {} left out; {first_failure}",
            format_count_with_noun(stops.len(), "point"),
            format_count(failures.len())
        ));
        Ok(())
    }
}
