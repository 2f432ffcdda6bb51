//! The state of a job, and the format of its rows.

use fastrand::Rng;
use wayline::{LonLat, Router};
use wayline_benches::sample;
use wayline_benches::timing::format_duration;
use wayline_benches::valhalla::ValhallaWorker;
use wayline_graph::Network;

pub struct Bench<'a> {
    /// The names of the extract and the profile.
    pub name: String,
    pub network: &'a Network<'a>,
    /// The router without changes.
    pub router: Router,
    pub pair_count: usize,
    pub rng: Rng,
    /// `None` if the job does not use Valhalla, or with `--no-peers`.
    pub valhalla: Option<ValhallaWorker>,
}

/// The time of one side of a row.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub thread_count: usize,
}

impl Timing {
    pub fn on_one_thread(seconds: f64) -> Self {
        Self { seconds, thread_count: 1 }
    }

    /// Returns the timing of work that may use every thread of the current rayon pool.
    pub fn on_current_pool(seconds: f64) -> Self {
        Self { seconds, thread_count: rayon::current_num_threads() }
    }
}

impl Bench<'_> {
    pub fn generate_positions(&mut self, count: usize) -> Vec<LonLat> {
        sample::generate_positions(&self.network.roads, count, &mut self.rng)
    }

    pub fn print_row(
        &self,
        job: &str,
        timing: Timing,
        baseline: Option<(&str, Timing)>,
        notes: &str,
    ) {
        let baseline_cells = baseline.map_or("| | |".into(), |(name, baseline)| {
            let ratio = baseline.seconds / timing.seconds;
            let (duration, precision) =
                (format_duration(baseline.seconds), 1 + usize::from(ratio < 2.0));
            format!("{name} | {} | {duration} | {ratio:.precision$}x", baseline.thread_count)
        });
        let (duration, thread_count) = (format_duration(timing.seconds), timing.thread_count);
        println!(
            "| {} | {job} | {duration} | {thread_count} | {baseline_cells} | {notes} |",
            self.name
        );
    }
}
