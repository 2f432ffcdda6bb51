//! Parses the numeric value of a cell.

/// Parses `field` as a number with a decimal point or comma.
#[inline]
pub fn parse(field: &[u8]) -> Option<f64> {
    parse_short_decimal(field).or_else(|| {
        let text = str::from_utf8(field).ok()?.trim();
        text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse()).ok()
    })
}

/// The fast path for unsigned decimals of up to 15 bytes, which most cells are. The mantissa and
/// the power of ten are both exact in `f64`, so their quotient is correctly rounded.
#[inline]
fn parse_short_decimal(field: &[u8]) -> Option<f64> {
    if field.len() > 15 || !field.last()?.is_ascii_digit() {
        return None;
    }
    let (mut mantissa, mut scale) = (0, 0);
    for &byte in field {
        match byte {
            b'0'..=b'9' => (mantissa, scale) = (10 * mantissa + i64::from(byte - b'0'), 10 * scale),
            b'.' | b',' if scale == 0 => scale = 1,
            _ => return None,
        }
    }
    Some(mantissa as f64 / i64::max(scale, 1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_path_matches_standard_parser() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let length = rng.usize(..19);
            let text = String::from_iter(
                (0..length)
                    .filter_map(|_| rng.choice(*b"01234567890123456789..-e"))
                    .map(char::from),
            );
            assert_eq!(parse(text.as_bytes()), text.parse().ok(), "{text}");
        }
    }
}
