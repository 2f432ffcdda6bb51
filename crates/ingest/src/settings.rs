//! The options of network construction.

use std::path::PathBuf;

use wayline_costing::Profile;
use wayline_graph::{Direction, DrivingSide, Metric, Source};

use crate::IngestError;

/// The options that control how inputs become a network.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The routing profile, which gives the travel mode and the tag rules.
    pub profile: Profile,
    /// The metric that routes minimise. The default is time, or weight for an edge list.
    pub metric: Option<Metric>,
    /// The driving side. By default each road has that of its country.
    pub driving_side: Option<DrivingSide>,
    /// The elevation files, and directories of them.
    pub elevation: Vec<PathBuf>,
    /// The options for GeoJSON line layers.
    pub lines: LineOptions,
    /// The options for edge lists.
    pub edges: EdgeOptions,
}

/// The options for building a network from a GeoJSON line layer. Construct it with
/// `..Default::default()`. Field names and values are case-insensitive.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineOptions {
    /// The maximum gap, in metres, at which a line is joined to another line's vertex or endpoint.
    pub tolerance_m: f64,
    /// The field with each line's speed, in km/h.
    pub speed_field: Option<String>,
    /// The speed of a line that has none, in km/h. The default is 50 by car, 15 by bike and 5 on
    /// foot.
    pub default_speed_kmh: Option<f64>,
    /// The field with each line's direction. The default is `oneway` or `one_way`, preceded by
    /// `oneway:bicycle` for bikes. There is no default on foot.
    pub direction_field: Option<String>,
    /// The value of `direction_field` for travel in vertex order. If neither this nor
    /// `backward_value` is set, common values such as `yes` and `-1` are recognised.
    pub forward_value: Option<String>,
    /// The value of `direction_field` for travel against vertex order.
    pub backward_value: Option<String>,
    /// The value of `direction_field` for travel in both directions.
    pub both_value: Option<String>,
    /// The one-way direction of a line that has no recognised value. `None` means both directions.
    pub default_direction: Option<Direction>,
    /// The field with each line's name. By default, `name`.
    pub name_field: Option<String>,
    /// The field with each line's integer id. The default is the feature id, then a property such as
    /// `id`, then the line's 1-based index.
    pub id_field: Option<String>,
}

/// The options for building a network from an edge list. Construct it with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EdgeOptions {
    /// Whether each edge can be travelled in both directions.
    pub is_undirected: bool,
    /// The file of node coordinates: CSV with `id,lon,lat`, or a DIMACS `.co` file.
    pub nodes: Option<PathBuf>,
    /// The name of the weight column, if it has none of the default names.
    pub weight_field: Option<String>,
}

impl Settings {
    /// Rejects options that would have no effect on inputs of the kind `source`.
    pub(crate) fn validate(&self, source: Source) -> Result<(), IngestError> {
        let invalid_options = [
            (
                source != Source::Lines && self.lines != LineOptions::default(),
                "the `lines` options (tolerance, speed, direction, name and id) are for GeoJSON lines",
            ),
            (
                source != Source::Edges && self.edges != EdgeOptions::default(),
                "the `edges` options (`is_undirected`, `nodes` and `weight_field`) are for edge lists",
            ),
            (
                source != Source::Edges && self.metric == Some(Metric::Weight),
                "metric=weight is for edge lists",
            ),
            (
                source == Source::Edges && !self.profile.is_mode_default(),
                "a custom `profile` is for OSM data or GeoJSON lines",
            ),
            (
                source == Source::Edges && !self.elevation.is_empty(),
                "`elevation` is for OSM data or GeoJSON lines",
            ),
        ];
        invalid_options.into_iter().find(|&(is_invalid, _)| is_invalid).map_or(
            Ok(()),
            |(_, message)| {
                Err(IngestError::Settings(format!(
                    "{message}, which this input is not; omit the option"
                )))
            },
        )
    }
}
