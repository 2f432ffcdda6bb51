//! The parameters of a search for places.

use serde::{Deserialize, Serialize};

use crate::LonLat;
use crate::places::PlaceOptions;

/// The options of a search for places, other than the position to search near.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PlaceParams {
    /// The maximum number of results, up to 100. The default is 10.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub limit: Option<usize>,
}

impl PlaceParams {
    /// Converts to options that prefer results `near` a position, if there is one.
    pub fn to_options(&self, near: Option<LonLat>) -> PlaceOptions {
        let options = self.limit.into_iter().fold(PlaceOptions::default(), PlaceOptions::limit);
        near.into_iter().fold(options, PlaceOptions::near)
    }
}
