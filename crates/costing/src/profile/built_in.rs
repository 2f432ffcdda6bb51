//! The built-in profiles: the bases, and the presets that are profile files over them.

use std::sync::LazyLock;

use super::{Base, Profile};

/// The name and the text of each preset.
const PRESETS: [(&str, &str); 3] = [
    ("road-bike", include_str!("../../profiles/road-bike.toml")),
    ("mountain-bike", include_str!("../../profiles/mountain-bike.toml")),
    ("wheelchair", include_str!("../../profiles/wheelchair.toml")),
];

static PRESET_PROFILES: LazyLock<[Profile; 3]> = LazyLock::new(|| {
    PRESETS.map(|(name, text)| {
        let mut profile = Profile::from_toml(name, text).expect("a preset is valid");
        profile
            .rules
            .iter_mut()
            .chain(&mut profile.node_rules)
            .for_each(|rule| rule.is_inherited = true);
        Profile { base_name: name, base_line: None, ..profile }
    })
});

impl Profile {
    /// The built-in profile for a private car.
    pub fn car() -> Self {
        Self::from_base(&Base::CAR)
    }

    /// The built-in profile for a semi-trailer truck of 40 tonnes. It works on any car map.
    pub fn truck() -> Self {
        Self::from_base(&Base::TRUCK)
    }

    /// The built-in profile for a city bike, which may be pushed.
    pub fn bike() -> Self {
        Self::from_base(&Base::BIKE)
    }

    /// The built-in profile for a road bike, which keeps to smooth surfaces. It works on any bike map.
    pub fn road_bike() -> Self {
        PRESET_PROFILES[0].clone()
    }

    /// The built-in profile for a mountain bike, which prefers trails. It works on any bike map.
    pub fn mountain_bike() -> Self {
        PRESET_PROFILES[1].clone()
    }

    /// The built-in profile for a pedestrian.
    pub fn foot() -> Self {
        Self::from_base(&Base::FOOT)
    }

    /// The built-in profile for a manual wheelchair. It works on any foot map.
    pub fn wheelchair() -> Self {
        PRESET_PROFILES[2].clone()
    }

    /// Returns the names of the built-in profiles.
    pub fn list_names() -> Vec<&'static str> {
        Base::ALL.iter().map(|base| base.name).chain(PRESETS.map(|(name, _)| name)).collect()
    }

    /// Returns the built-in profile with this `name`, in any letter case, and with `-` or `_`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace('_', "-");
        let base =
            Base::ALL.iter().find(|base| base.name == name).map(|base| Self::from_base(base));
        base.or_else(|| {
            Some(PRESET_PROFILES[PRESETS.iter().position(|preset| preset.0 == name)?].clone())
        })
    }

    /// Returns the profile file of the built-in profile `name`, to read or to adapt.
    pub fn get_built_in_toml(name: &str) -> Result<String, super::ProfileError> {
        let profile = Self::named(name).ok_or_else(|| super::ProfileError {
            name_or_path: format!("{:?}", String::from_iter(name.chars().take(40))),
            cause: format!("it is not built in; expected {}", Self::list_names().join(", ")),
        })?;
        Ok(match PRESETS.iter().find(|preset| preset.0 == profile.name) {
            Some((_, text)) => (*text).into(),
            None => format!(
                "# This base is compiled in. Add rules to adjust it.\nbase = {:?}\n",
                profile.name
            ),
        })
    }
}
