//! The services that a URL can name.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::error::{ErrorCode, Result, truncate_input};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Service {
    #[default]
    Route,
    Nearest,
    Table,
    Match,
    Trip,
    Loop,
    Isochrone,
    Explore,
    Search,
}

impl Service {
    /// The services that snap coordinates to roads, and so accept changes and profiles.
    pub const ROUTING: &[Self] = &[
        Self::Route,
        Self::Nearest,
        Self::Table,
        Self::Match,
        Self::Trip,
        Self::Loop,
        Self::Isochrone,
        Self::Explore,
    ];

    pub fn requires_coordinates(self) -> bool {
        self != Self::Search
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn from_name(name: &str) -> Result<Self> {
        name.parse().map_err(|_| {
            let names = Vec::from_iter(Self::VARIANTS.iter().map(|service| service.name()));
            match name {
                "tile" => ErrorCode::NotImplemented
                    .with_message(format!("Service {name} is not supported")),
                _ => ErrorCode::InvalidService
                    .with_message(format!("Service {} not found!", truncate_input(name))),
            }
            .with_detail(format!("use one of {}", names.join(", ")))
        })
    }
}
