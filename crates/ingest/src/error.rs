//! The errors of reading inputs and building a network.

use std::io;
use std::path::{Path, PathBuf};

use wayline_formats::{PATH_HINT, TableError, describe_io_error};
use wayline_graph::{Interrupted, TooLarge};

use crate::Report;

/// An error that prevented building a network from the inputs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IngestError {
    /// An input cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Input {
        /// The path of the input.
        path: PathBuf,
        /// The reason that it cannot be read.
        cause: InputError,
    },
    /// The inputs have no road that the profile can use.
    #[error(
        "{} has no roads for the {profile} profile: {}",
        format_paths(inputs),
        diagnose_no_roads(report)
    )]
    NoRoads {
        /// The paths of the inputs.
        inputs: Vec<PathBuf>,
        /// The profile's name.
        profile: String,
        /// The counts of objects that were read and skipped.
        report: Box<Report>,
    },
    /// Two inputs use the same negative id for different objects. Editors assign such ids to new
    /// objects.
    #[error(
        "{} use the id {id} for different {kind}s; give each file its own range of ids with \
         `osmium renumber --start-id`, or merge the layers in the editor",
        format_paths(inputs)
    )]
    IdConflict {
        /// The paths of the two inputs.
        inputs: Vec<PathBuf>,
        /// `node` or `way`.
        kind: &'static str,
        /// The conflicting id.
        id: i64,
    },
    /// The junctions or turn restrictions exceed a limit that guards against a disproportionately
    /// large search graph.
    #[error(
        "{} has more than {} {}, which is the limit for a network of its size; \
         remove the implausible junctions or turn restrictions",
        format_paths(inputs), cause.limit, cause.item_name
    )]
    TurnLimitExceeded {
        /// The paths of the inputs.
        inputs: Vec<PathBuf>,
        /// The limit that was exceeded.
        cause: TooLarge,
    },
    /// An in-memory edge list is invalid.
    #[error("cannot use the edge list: {0}")]
    Edges(EdgeError),
    /// An option is out of range, or does not apply to this kind of input.
    #[error("{0}")]
    Settings(String),
    /// A CSV file cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The network does not fit the file format.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The build was cancelled or reached its deadline.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl IngestError {
    /// Returns an [`InputError::Invalid`] for the input at `path`.
    pub(crate) fn from_invalid_input(path: &Path, cause: impl ToString) -> Self {
        Self::Input { path: path.into(), cause: InputError::Invalid(cause.to_string()) }
    }
}

fn format_paths(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" and ")
}

/// Returns the most likely cause of an empty network, and its hint.
fn diagnose_no_roads(report: &Report) -> &'static str {
    let Report { ways_read, ways_closed, nodes_missing, .. } = report;
    if *nodes_missing > 0 {
        "the nodes of its ways are missing; export the ways with their nodes"
    } else if *ways_closed > 0 {
        "all of its roads and paths are closed to that profile; try another"
    } else if *ways_read > 0 {
        "none of its ways is a road; use an extract that has highway=* ways"
    } else {
        "it has no ways at all; if it is truncated, download it again"
    }
}

/// An error in one input file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// An I/O operation failed.
    #[error("{}", describe_io_error(.0, PATH_HINT))]
    Io(#[from] io::Error),
    /// The path is a directory, a pipe or a device.
    #[error("it is not a regular file, which a build needs to read twice; name a file on disk")]
    NotAFile,
    /// The file is empty.
    #[error("the file is empty; download or export it again")]
    Empty,
    /// The file is in none of the supported input formats.
    #[error(
        "it is not OSM data, or another known network; give a .osm.pbf, .osm, .osm.gz or .osm.bz2 \
         extract, GeoJSON lines, a DIMACS .gr file, or CSV with the header source,target,weight"
    )]
    UnknownFormat,
    /// The file is a built wayline map.
    #[error("it is already a wayline map; route on it, or build from an OSM extract")]
    AlreadyBuilt,
    /// The file ends unexpectedly.
    #[error("the file is truncated; download or copy it again")]
    Truncated,
    /// The file is a PBF that appears to be truncated at a block boundary. The string gives the
    /// evidence.
    #[error(
        "the file is probably truncated: {0}; download or copy it again, \
         or if it is complete, convert it to XML with `osmium cat`"
    )]
    LikelyTruncated(&'static str),
    /// The file violates its format. The string gives the violation.
    #[error("the file is corrupt: {0}; download or export it again")]
    Corrupt(String),
    /// The file is an invalid custom network, or in a recognised but unsupported format. The string
    /// gives the cause and a hint.
    #[error("{0}")]
    Invalid(String),
    /// The file is an OSM history file, which has old versions of objects.
    #[error(
        "it is a history file, with old and deleted objects; \
         take the current map from it with `osmium time-filter`"
    )]
    History,
    /// The file is a change file, and no extract precedes it.
    #[error(
        "it is a change file, not a map; name its extract first, \
         as in `wayline build map.osm.pbf changes.osc.gz`"
    )]
    ChangeFileWithoutExtract,
    /// The file is an Overpass augmented diff, with the old and the new copy of each object.
    #[error("it is an augmented diff; give an extract and an .osc change file instead")]
    AugmentedDiff,
    /// The file uses a feature of its format that is not supported. The string names the feature.
    #[error("it uses {0}, which wayline does not read; export it again with a current tool")]
    Unsupported(String),
    /// The Overpass query that produced the file failed partway. The string is the server's remark.
    #[error("it is incomplete, as Overpass reported {0:?}; query a smaller area")]
    Incomplete(String),
}

/// An error in an edge, a node or a whole [`EdgeList`](crate::EdgeList). The message includes the
/// hint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EdgeError(pub(crate) String);

impl From<TooLarge> for EdgeError {
    fn from(cause: TooLarge) -> Self {
        Self(cause.to_string())
    }
}
