//! The named places of a map, such as towns and islands.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::stored::sections;
use crate::{Array, BoundingBox, Coord, Id, StringId, StringTable, TooLarge};

/// The kind of a place: a value of OSM's `place`, or a result of a search.
// Files store a kind as its discriminant, so add new variants last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum PlaceKind {
    /// `city`
    City,
    /// `town`
    Town,
    /// `island`
    Island,
    /// `borough`
    Borough,
    /// `village`
    Village,
    /// `suburb`
    Suburb,
    /// `quarter`
    Quarter,
    /// `hamlet`
    Hamlet,
    /// `neighbourhood`
    Neighbourhood,
    /// `islet`
    Islet,
    /// `locality`
    Locality,
    /// `square`
    Square,
    /// `isolated_dwelling`
    IsolatedDwelling,
    /// `farm`
    Farm,
    /// The roads in one area that share a name or a number.
    #[strum(disabled)]
    Street,
    /// A position that was typed as numbers.
    #[strum(disabled)]
    Coordinate,
}

impl PlaceKind {
    /// The OSM tag value of this kind, or `street` or `coordinate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Street => "street",
            Self::Coordinate => "coordinate",
            _ => self.into(),
        }
    }
}

/// A place, as the input gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPlace {
    /// The position of its node.
    pub position: Coord,
    /// Its kind.
    pub kind: PlaceKind,
    /// The number of inhabitants, or 0 if it is unknown.
    pub population: u32,
    /// The local name, followed by any others.
    pub names: Vec<String>,
}

sections! {
    /// The places, ordered by kind and then by descending population.
    pub struct Places {
        records: Array<'a, PlaceRecord> = "records",
        /// The names of each place, one per line.
        names: StringTable<'a> = "names",
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct PlaceRecord {
    position: Coord,
    kind: u32,
    population: u32,
}

/// One of [`Places`].
#[derive(Clone, Copy, Debug)]
pub struct StoredPlace<'a> {
    /// The position of its node.
    pub position: Coord,
    /// Its kind.
    pub kind: PlaceKind,
    /// The number of inhabitants, or 0 if it is unknown.
    pub population: u32,
    names: &'a str,
}

impl<'a> StoredPlace<'a> {
    /// Returns the local name.
    pub fn get_name(&self) -> &'a str {
        self.names.lines().next().unwrap_or_default()
    }

    /// Iterates over the alternative and translated names.
    pub fn iter_other_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names.lines().skip(1)
    }
}

impl Places<'_> {
    /// Stores `places`, whose names must have no line breaks. Returns `None` if there are none.
    pub fn new(mut places: Vec<NamedPlace>) -> Result<Option<Self>, TooLarge> {
        places.sort_by_key(|place| (place.kind as u32, Reverse(place.population)));
        let names = Vec::from_iter(places.iter().map(|place| place.names.join("\n")));
        let records = places.iter().map(|&NamedPlace { position, kind, population, .. }| {
            PlaceRecord { position, kind: kind as u32, population }
        });
        let names = StringTable::new(names.iter().map(String::as_str))?;
        Ok((!places.is_empty()).then(|| Self { records: records.collect(), names }))
    }

    /// Returns the place at `index`.
    pub fn get(&self, index: usize) -> StoredPlace<'_> {
        let PlaceRecord { position, kind, population } = self.records[index];
        let kind = PlaceKind::VARIANTS.get(kind as usize).copied().unwrap_or(PlaceKind::Locality);
        StoredPlace {
            position,
            kind,
            population,
            names: self.names.get(StringId::from_index(index)),
        }
    }

    /// Iterates over the places.
    pub fn iter(&self) -> impl Iterator<Item = StoredPlace<'_>> {
        (0..self.records.len()).map(|index| self.get(index))
    }

    /// Iterates over the places within `bounds`.
    pub fn iter_within(&self, bounds: BoundingBox) -> impl Iterator<Item = StoredPlace<'_>> {
        let is_within = move |&index: &usize| {
            bounds.intersects(&BoundingBox::from_point(self.records[index].position))
        };
        (0..self.records.len()).filter(is_within).map(|index| self.get(index))
    }
}
