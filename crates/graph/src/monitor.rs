//! Progress reporting and cancellation for builds.

use std::sync::Arc;

use wayline_search::{Interrupt, Interrupted};

/// A stage of a build. The variants are in execution order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// The first pass over the input, for ways and relations.
    ReadingWays,
    /// The second pass, for the nodes of the roads.
    ReadingNodes,
    /// Building the road graph, its turns and its spatial index.
    JoiningRoads,
    /// Building the contraction hierarchy.
    Contracting,
    /// Building the hub labels.
    Labelling,
    /// Building the customizable hierarchy.
    Partitioning,
    /// Writing the file.
    Writing,
}

impl Stage {
    /// A short description, for a progress bar.
    pub fn description(self) -> &'static str {
        match self {
            Self::ReadingWays => "reading ways",
            Self::ReadingNodes => "reading nodes",
            Self::JoiningRoads => "joining roads",
            Self::Contracting => "contracting",
            Self::Labelling => "labelling",
            Self::Partitioning => "partitioning",
            Self::Writing => "writing",
        }
    }
}

/// The progress of a build.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The current stage.
    pub stage: Stage,
    /// The completed fraction of that stage, from 0 to 1.
    pub fraction: f64,
}

/// The progress listener and the interrupt of a build.
#[derive(Clone, Default)]
pub struct Monitor {
    /// The deadline and the cancel flag.
    pub interrupt: Interrupt,
    /// The callback that receives progress reports.
    pub listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Monitor {
    /// Reports that `completed` of the `total` work units of `stage` are done. Returns an error if
    /// the build is cancelled or past its deadline.
    pub fn report_progress(
        &self,
        stage: Stage,
        completed: usize,
        total: usize,
    ) -> Result<(), Interrupted> {
        if let Some(listener) = &self.listener {
            listener(Progress {
                stage,
                fraction: (completed as f64 / total.max(1) as f64).min(1.0),
            });
        }
        self.interrupt.check()
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Monitor").field("interrupt", &self.interrupt).finish_non_exhaustive()
    }
}
