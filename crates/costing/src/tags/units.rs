//! Lengths and weights with units.

use wayline_graph::LimitKind;

use super::syntax::{ValueTable, lookup_value, split_before_digit, split_leading_number};

const INCH_CM: f64 = 2.54;
const FOOT_CM: f64 = 12.0 * INCH_CM;
const CM_PER_UNIT: ValueTable<f64> = &[
    (100.0, &["", "m", "metre", "metres", "meter", "meters"]),
    (1.0, &["cm"]),
    (FOOT_CM, &["'", "’", "′", "ft", "feet", "foot"]),
    (INCH_CM, &["\"", "''", "”", "″", "in", "inch", "inches"]),
];
const KG_PER_UNIT: ValueTable<f64> = &[
    (1000.0, &["", "t", "tonne", "tonnes", "ton", "tons"]),
    (1.0, &["kg"]),
    (0.453_592_37, &["lb", "lbs"]),
    (907.184_74, &["st"]),
    (1_016.046_9, &["lt"]),
];

/// Parses the value of a limit of `kind`, in whole centimetres or kilograms.
pub fn parse_size(kind: LimitKind, text: &str) -> Option<u32> {
    let size = match kind {
        LimitKind::Height | LimitKind::Width | LimitKind::Length => parse_length_cm(text),
        _ => parse_weight_kg(text),
    };
    size.map(|size| size.round() as u32)
}

/// Parses a number with a unit, or feet and inches as in `11'6"`. The default unit is the metre.
pub fn parse_length_cm(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let (number, rest) = split_leading_number(&text)?;
    let (unit, inches) = split_before_digit(rest);
    let unit_cm = lookup_value(CM_PER_UNIT, unit.trim_matches([' ', '-']))?;
    match split_leading_number(inches) {
        None => Some(number * unit_cm),
        Some((inches, _)) => (unit_cm == FOOT_CM).then_some(number * unit_cm + inches * INCH_CM),
    }
}

/// Parses a number with a unit. The default unit is the tonne.
fn parse_weight_kg(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let unit_kg = lookup_value(KG_PER_UNIT, split_leading_number(&text)?.1)?;
    // The comma is a thousands separator in `10,000 lbs`, and a decimal separator in `3,5 t`.
    let ungrouped = if unit_kg <= 1.0 { text.replace(',', "") } else { text };
    Some(split_leading_number(&ungrouped)?.0 * unit_kg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_lengths_in_every_unit() {
        for value in ["3.51", "3,51", "3.51 m", "351cm", "11'6\"", "11' 6", "11 ft 6 in", "11.5 ft"]
        {
            assert_eq!(parse_length_cm(value).map(f64::round), Some(351.0), "{value}");
        }
        for value in ["default", "none", "below_default", "-2", "3 cubits", "3 m 6"] {
            assert_eq!(parse_length_cm(value), None, "{value}");
        }
    }

    #[test]
    fn parses_weights_in_every_unit() {
        let cases = [
            ("7.5", 7500.0),
            ("7,5 t", 7500.0),
            ("7500 kg", 7500.0),
            ("10,000 lbs", 4536.0),
            ("5 st", 4536.0),
            ("1 lt", 1016.0),
        ];
        for (value, expected_kg) in cases {
            assert_eq!(parse_weight_kg(value).map(f64::round), Some(expected_kg), "{value}");
        }
    }
}
