//! The rasters of a build. Each thread has one open at a time, and only those that cover roads are read.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use wayline_formats::elevation::{Bounds, Raster, Sample, list_raster_files, read_raster_headers};
use wayline_graph::{BoundingBox, Coord, Interrupt};

use crate::{IngestError, Report};

/// The number of consecutive positions that share a bounding box. Their order keeps them close.
const POSITIONS_PER_BATCH: usize = 1 << 10;

/// The rasters under each path that the user gave.
pub struct ElevationSources(Vec<Source>);

struct Source {
    path: PathBuf,
    rasters: Vec<Raster>,
    /// The files of a directory that are not usable, each with the cause.
    rejected_files: Vec<(PathBuf, String)>,
}

/// A value for each position, which is NaN where no raster has one.
pub struct Samples {
    pub elevations_m: Vec<f32>,
    pub roughness_m: Vec<f32>,
}

/// The order of preference between values: real data, then fine cells, then the earlier raster.
type Rank = (bool, u16, u32);

impl ElevationSources {
    /// Reads the headers of the files at `paths`, and in the directories among them.
    pub fn open(paths: &[PathBuf]) -> Result<Self, IngestError> {
        paths.iter().map(|path| Source::open(path)).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Samples `positions`. Fails if a source has a value for none of them.
    pub(super) fn sample(
        &self,
        positions: &[Coord],
        interrupt: &Interrupt,
        report: &mut Report,
    ) -> Result<Samples, IngestError> {
        let get_box = |batch: &[Coord]| {
            batch
                .iter()
                .copied()
                .map(BoundingBox::from_point)
                .fold(BoundingBox::EMPTY, BoundingBox::union)
        };
        let boxes: Vec<_> = positions.par_chunks(POSITIONS_PER_BATCH).map(get_box).collect();
        let unknown = vec![f32::NAN; positions.len()];
        let samples = Samples { elevations_m: unknown.clone(), roughness_m: unknown };
        let best = Mutex::new((samples, vec![(true, u16::MAX, u32::MAX); positions.len()]));

        let sample_raster = |(raster_index, raster): (usize, &&Raster)| {
            let overlaps = |&batch: &usize| raster.bounds.intersects(boxes[batch].into());
            let mut batches = (0..boxes.len()).filter(overlaps).peekable();
            if batches.peek().is_none() {
                return Ok(false);
            }
            let to_error = |cause| IngestError::from_invalid_input(&raster.path, cause);
            let (mut sampler, mut values, mut is_used) =
                (raster.open().map_err(to_error)?, Vec::new(), false);
            let resolution_dm = (sampler.get_resolution_m() * 10.0).round() as u16;
            for first_index in batches.map(|batch| batch * POSITIONS_PER_BATCH) {
                interrupt.check()?;
                for (index, position) in
                    (first_index..).zip(&positions[first_index..]).take(POSITIONS_PER_BATCH)
                {
                    values.extend(
                        sampler
                            .sample(position.to_degrees())
                            .map_err(to_error)?
                            .map(|sample| (index, sample)),
                    );
                }
                is_used |= !values.is_empty();
                let (samples, ranks) = &mut *best.lock().expect("no holder of the lock panics");
                for (index, Sample { elevation_m, roughness_m, is_estimate }) in values.drain(..) {
                    let rank: Rank = (is_estimate, resolution_dm, raster_index as u32);
                    if rank < ranks[index] {
                        (samples.elevations_m[index], samples.roughness_m[index], ranks[index]) =
                            (elevation_m, roughness_m, rank);
                    }
                }
            }
            Ok(is_used)
        };
        let rasters = Vec::from_iter(self.0.iter().flat_map(|source| &source.rasters));
        let is_used: Vec<bool> = rasters
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(sample_raster)
            .collect::<Result<_, IngestError>>()?;

        let mut is_used = is_used.into_iter();
        for source in &self.0 {
            let used_count =
                is_used.by_ref().take(source.rasters.len()).filter(|&is_used| is_used).count();
            if used_count == 0 {
                return Err(source.make_coverage_error(
                    boxes.iter().copied().fold(BoundingBox::EMPTY, BoundingBox::union).into(),
                ));
            }
            report.elevation_rasters_used += used_count;
            let describe =
                |(path, cause): &(PathBuf, String)| format!("skipped {}: {cause}", path.display());
            report.elevation_warnings.extend(source.rejected_files.iter().map(describe));
        }
        Ok(best.into_inner().expect("no holder of the lock panics").0)
    }
}

impl Source {
    fn open(path: &Path) -> Result<Self, IngestError> {
        let files = if path.is_dir() { list_raster_files(path) } else { Ok(vec![path.into()]) };
        let mut source =
            Self { path: path.into(), rasters: Vec::new(), rejected_files: Vec::new() };
        // A directory often has a projected original beside its conversion.
        for file in files.map_err(|cause| IngestError::from_invalid_input(path, cause))? {
            match read_raster_headers(&file) {
                Ok(rasters) => source.rasters.extend(rasters),
                Err(cause) => source.rejected_files.push((file, cause)),
            }
        }
        match &source.rejected_files[..] {
            [(file, cause), ..] if source.rasters.is_empty() => {
                Err(IngestError::from_invalid_input(file, cause))
            }
            _ => Ok(source),
        }
    }

    fn make_coverage_error(&self, map_bounds: Bounds) -> IngestError {
        let detail = match (&self.rasters[..], &self.rejected_files[..]) {
            (_, [(file, cause), ..]) => format!(", and {} was skipped: {cause}", file.display()),
            ([raster], _) if raster.bounds.intersects(map_bounds) => {
                ", where it has no data from -500 to 9,000 m; pass files for that area".into()
            }
            ([raster], _) => {
                format!(", and it spans {}; pass files for the map's area", raster.bounds)
            }
            _ => "; add files for that area".into(),
        };
        IngestError::from_invalid_input(
            &self.path,
            format!("it covers none of the map's roads: they lie in {map_bounds}{detail}"),
        )
    }
}
