//! `width`, `incline` and the height of a kerb, in any of their units.

use wayline_graph::Direction;

use super::syntax::split_leading_number;
use super::units::parse_length_cm;
use super::view::Tags;

/// Returns the minimum tagged width of a way or of the opening at a node, in metres.
pub fn parse_width_m(tags: &Tags<'_>) -> Option<f64> {
    let parse = |key| parse_length_m(tags, key).filter(|&width_m| width_m > 0.0);
    // On most barriers, `width` is that of the obstacle, such as a bollard.
    let is_passage =
        tags.get("barrier").is_none_or(|barrier| barrier.contains("gate") || barrier == "entrance");
    let width_m = parse("width").or_else(|| parse("est_width")).filter(|_| is_passage);
    [width_m, parse("maxwidth:physical"), parse("opening")].into_iter().flatten().reduce(f64::min)
}

pub fn parse_kerb_height_m(tags: &Tags<'_>) -> Option<f64> {
    let is_kerb = tags.has_value("barrier", &["kerb"]);
    parse_length_m(tags, "kerb:height")
        .or_else(|| parse_length_m(tags, "height").filter(|_| is_kerb))
}

/// Returns the incline in `direction`, if `incline` is a number in percent or degrees.
pub fn parse_incline_percent(tags: &Tags<'_>, direction: Direction) -> Option<f64> {
    let text = tags.get("incline")?;
    let (number, unit) = split_leading_number(text.trim_start_matches(['-', '+']))?;
    let percent = match unit {
        "" | "%" => number,
        "°" if number < 90.0 => (1_000.0 * number.to_radians().tan()).round() / 10.0,
        _ => return None,
    };
    Some(if text.starts_with('-') == (direction == Direction::Backward) {
        percent
    } else {
        0.0 - percent
    })
}

fn parse_length_m(tags: &Tags<'_>, key: &str) -> Option<f64> {
    // Rounding to millimetres makes 80 cm equal to 0.8.
    Some((parse_length_cm(tags.get(key)?)? * 10.0).round() / 1_000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_inclines_and_widths() {
        for (text, expected) in
            [("10%", Some(10.0)), ("-7,5 %", Some(-7.5)), ("45°", Some(100.0)), ("up", None)]
        {
            let pairs = [("incline", text)];
            let actual = Direction::BOTH
                .map(|direction| parse_incline_percent(&Tags::new(&pairs), direction));
            assert_eq!(actual, [expected, expected.map(|percent| -percent)], "{text}");
        }
        assert_eq!(
            parse_width_m(&Tags::new(&[("width", "80 cm"), ("est_width", "0.5")])),
            Some(0.8)
        );
        assert_eq!(parse_width_m(&Tags::new(&[("barrier", "bollard"), ("width", "0.2")])), None);
    }
}
