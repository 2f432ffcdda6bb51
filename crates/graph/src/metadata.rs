//! The build settings of a network: the only section that is decoded rather than read in place.
//!
//! bincode stores no names: it identifies a field or an enum variant by its index in the
//! declaration. Renaming one is safe, but reordering changes the format, so add variants last.

use bincode::config::{Config, standard};
use bincode::{Decode, Encode};
use strum::IntoStaticStr;

use crate::stored::{BadSection, Loader, Section, Stored};
use crate::{GraphKind, Metric, Scale, UnitConverter};

/// The settings that a network was built with.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Metadata {
    /// The kind of input data.
    pub source: Source,
    /// The name of the profile.
    pub profile: String,
    /// The profile's mode of travel.
    pub mode: Mode,
    /// The quantity that routes minimise.
    pub metric: Metric,
    /// The conversion from that quantity to a cost.
    pub scale: Scale,
    /// The side that traffic keeps to on most roads.
    pub driving_side: DrivingSide,
    /// Whether the search graph is edge-based or node-based.
    pub graph_kind: GraphKind,
    /// The west, south, east and north bounds in degrees, or `None` if there are no coordinates.
    pub bbox: Option<[f64; 4]>,
}

impl Metadata {
    /// The converter from this network's integer path totals to user-facing units.
    #[inline]
    pub fn unit_converter(&self) -> UnitConverter {
        let (has_durations, has_coordinates) = (self.metric != Metric::Weight, self.bbox.is_some());
        UnitConverter { scale: self.scale, has_durations, has_coordinates }
    }
}

/// Returns the bincode configuration. Its limit stops a corrupt length from allocating gigabytes.
fn get_bincode_config() -> impl Config {
    standard().with_limit::<{ 1 << 20 }>()
}

impl Stored<'_> for Metadata {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        let bytes = bincode::encode_to_vec(self, get_bincode_config())
            .expect("encoding to a Vec cannot fail");
        sections.push(Section { name, bytes: bytes.into() });
    }

    fn load(name: &str, loader: &Loader<'_>) -> Result<Self, BadSection> {
        let decoded = bincode::decode_from_slice(loader.get_array(name)?, get_bincode_config());
        decoded.map(|(metadata, _)| metadata).map_err(|_| BadSection(name.into()))
    }

    fn to_borrowed(&self) -> Self {
        self.clone()
    }
}

/// The kind of data that a map was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// OpenStreetMap.
    Osm,
    /// A layer of line geometries.
    Lines,
    /// A list of weighted edges between named nodes.
    Edges,
}

impl Source {
    /// `osm`, `lines` or `edges`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A mode of transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    /// By car.
    Car,
    /// By bicycle.
    Bike,
    /// On foot.
    Foot,
}

impl Mode {
    /// `car`, `bike` or `foot`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The side of the road that traffic keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum DrivingSide {
    /// Right-hand traffic, as in most of the world.
    Right,
    /// Left-hand traffic, as in Britain, India and Japan.
    Left,
}

impl DrivingSide {
    /// The other side.
    pub fn opposite(self) -> Self {
        if self == Self::Right { Self::Left } else { Self::Right }
    }

    /// `right` or `left`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
