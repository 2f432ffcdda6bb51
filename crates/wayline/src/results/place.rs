//! The result of a search for places.

use serde::{Deserialize, Serialize};

/// The serializable form of [`crate::places::Place`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Its local name, the number of a road, or `LON,LAT`.
    pub name: String,
    /// The value of OSM's `place`, or `street` or `coordinate`.
    pub kind: String,
    /// Its position.
    pub location: [f64; 2],
    /// The name of a settlement nearby.
    pub locality: Option<String>,
}

impl From<crate::places::Place> for Place {
    fn from(
        crate::places::Place { name, kind, location, locality, .. }: crate::places::Place,
    ) -> Self {
        Self { name, kind: kind.name().into(), location: super::to_array(&location), locality }
    }
}
