//! The parameters of a build.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::named::Named;
use crate::{
    BuildOptions, Direction, DrivingSide, EdgeOptions, IndexKind, LineOptions, Metric, Profile,
    ProfileError,
};

/// The parameters that apply to every kind of input. `profile` and `metric` also apply to a built map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct BuildParams {
    /// The profile: car, truck, bike, road-bike, mountain-bike, foot, wheelchair, or a TOML file that adjusts one. The default is a built map's own, or else car.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "NAME|FILE.toml", help_heading = "Profile")
    )]
    pub profile: Option<PathBuf>,
    /// What routes minimise. The default is a built map's own metric, or else time.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true, help_heading = "Profile"))]
    pub metric: Option<Named<Metric>>,
    /// The driving side of every road. By default each has that of its country.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIDE", ignore_case = true))]
    pub driving_side: Option<Named<DrivingSide>>,
    /// An elevation model: an SRTM .hgt tile (plain, .zip or .gz), a GeoTIFF in degrees, or a directory of them; repeatable.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATH"))]
    pub elevation: Vec<PathBuf>,
    /// With cch, the map omits the contraction hierarchy: a smaller file and a quicker build, with slower queries. The default is ch.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub index: Option<Named<IndexKind>>,
}

impl BuildParams {
    /// Returns the built-in profile that `profile` names, or reads its file.
    pub fn load_profile(&self) -> Result<Profile, ProfileError> {
        Ok(self.profile.as_ref().map(Profile::find).transpose()?.unwrap_or_default())
    }

    /// Converts to options, with the result of [`Self::load_profile`].
    pub fn to_options(&self, profile: Profile) -> BuildOptions {
        let mut options = BuildOptions::default().profile(profile);
        options = self.metric.iter().map(|name| name.0).fold(options, BuildOptions::metric);
        options = self.index.iter().map(|name| name.0).fold(options, BuildOptions::index);
        options = self.elevation.iter().fold(options, BuildOptions::elevation);
        self.driving_side.iter().map(|name| name.0).fold(options, BuildOptions::driving_side)
    }
}

/// How GeoJSON lines are read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LineParams {
    /// Join lines within this distance in metres. The default is 0, which joins only shared vertices.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub tolerance: Option<f64>,
    /// The field with each line's speed in km/h.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub speed_field: Option<String>,
    /// The speed in km/h of a line that has none. The default is 50 by car, 15 by bike and 5 on foot.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KMH", allow_negative_numbers = true))]
    pub default_speed: Option<f64>,
    /// The field that marks one-way lines. The default is oneway, except on foot.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub direction_field: Option<String>,
    /// Its value for travel in vertex order. The default is 1, yes, true, forward or FT.
    #[cfg_attr(feature = "clap", arg(long, value_name = "VALUE", allow_hyphen_values = true))]
    pub forward_value: Option<String>,
    /// Its value for travel against vertex order. The default is -1, reverse, backward or TF.
    #[cfg_attr(feature = "clap", arg(long, value_name = "VALUE", allow_hyphen_values = true))]
    pub backward_value: Option<String>,
    /// Its value for travel in both directions. The default is 0, no, false or both.
    #[cfg_attr(feature = "clap", arg(long, value_name = "VALUE", allow_hyphen_values = true))]
    pub both_value: Option<String>,
    /// The direction of a line that has none of those values. The default is both.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIRECTION", ignore_case = true))]
    pub default_direction: Option<Named<Option<Direction>>>,
    /// The field with each line's name. The default is name.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub name_field: Option<String>,
    /// The field with each line's integer id. The default is the feature's id, a field such as id, or its position.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIELD"))]
    pub id_field: Option<String>,
}

impl From<LineParams> for LineOptions {
    fn from(params: LineParams) -> Self {
        Self {
            tolerance_m: params.tolerance.unwrap_or_default(),
            speed_field: params.speed_field,
            default_speed_kmh: params.default_speed,
            direction_field: params.direction_field,
            forward_value: params.forward_value,
            backward_value: params.backward_value,
            both_value: params.both_value,
            default_direction: params.default_direction.unwrap_or_default().0,
            name_field: params.name_field,
            id_field: params.id_field,
        }
    }
}

/// How an edge list is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct EdgeParams {
    /// Treat each edge as bidirectional.
    #[cfg_attr(feature = "clap", arg(long))]
    pub undirected: bool,
    /// The nodes' coordinates: CSV with id,lon,lat, or a DIMACS .co file.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub nodes: Option<PathBuf>,
    /// The column to minimise. The default is weight, cost, or another common name.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub weight_field: Option<String>,
}

impl From<EdgeParams> for EdgeOptions {
    fn from(EdgeParams { undirected, nodes, weight_field }: EdgeParams) -> Self {
        Self { is_undirected: undirected, nodes, weight_field }
    }
}
