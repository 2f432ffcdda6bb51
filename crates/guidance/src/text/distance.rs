//! Distances as they are spoken.

use strum::IntoStaticStr;

use super::language::Language;

const FOOT_M: f64 = 0.3048;
const MILE_M: f64 = 5_280.0 * FOOT_M;

/// The units of distances in instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Units {
    /// Metres and kilometres.
    #[default]
    Metric,
    /// Feet and miles.
    Imperial,
}

impl Units {
    /// `metric` or `imperial`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A round distance in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpokenDistance {
    units: Units,
    /// Whether the unit is the kilometre or the mile.
    is_long: bool,
    tenths: u32,
}

/// Rounds `metres` to a distance that is easy to say in `units`.
pub fn round_distance(metres: f64, units: Units) -> SpokenDistance {
    let (short_m, long_m, max_short) =
        if units == Units::Metric { (1.0, 1_000.0, 950.0) } else { (FOOT_M, MILE_M, 1_050.0) };
    let is_long = metres / short_m >= max_short;
    let count = metres / if is_long { long_m } else { short_m };
    let step_tenths = match (is_long, count) {
        (false, ..75.0) if units == Units::Metric => 100,
        (false, ..275.0) => 500,
        (false, _) => 1_000,
        (true, ..0.75) => 1,
        (true, ..2.75) => 5,
        (true, _) => 10,
    };
    let step_count = (count * 10.0 / f64::from(step_tenths) + 0.5) as u16;
    SpokenDistance { units, is_long, tenths: u32::from(step_count.max(1)) * step_tenths }
}

impl SpokenDistance {
    pub fn to_metres(self) -> f64 {
        f64::from(self.tenths) / 10.0 * self.get_unit().1
    }

    /// Returns the message and the length of the unit.
    fn get_unit(self) -> (&'static str, f64) {
        match (self.units, self.is_long) {
            (Units::Metric, false) => ("metres", 1.0),
            (Units::Metric, true) => ("kilometres", 1_000.0),
            (Units::Imperial, false) => ("feet", FOOT_M),
            (Units::Imperial, true) => ("miles", MILE_M),
        }
    }

    pub(super) fn format(self, language: Language) -> String {
        let count = f64::from(self.tenths) / 10.0;
        let number = count.to_string().replace('.', &language.format("decimal-separator", &[]));
        language.format(self.get_unit().0, &[("count", count.into()), ("number", number.into())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_rounded_and_inflected() {
        let cases = [
            (3.0, Units::Metric, "en", "10 metres"),
            (230.0, Units::Metric, "en", "250 metres"),
            (960.0, Units::Metric, "en", "1 kilometre"),
            (1_400.0, Units::Metric, "de", "1,5 Kilometern"),
            (1_400.0, Units::Metric, "fr", "1,5 kilomètre"),
            (150.0, Units::Imperial, "en", "500 feet"),
            (800.0, Units::Imperial, "en", "0.5 miles"),
            (1_700.0, Units::Imperial, "it", "un miglio"),
        ];
        for (metres, units, tag, expected) in cases {
            assert_eq!(round_distance(metres, units).format(tag.parse().unwrap()), expected);
        }
    }
}
