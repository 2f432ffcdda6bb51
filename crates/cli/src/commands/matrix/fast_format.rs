//! Fast formatting of matrix cells, which would otherwise take longer than computing the routes.
//!
//! Copying a fixed number of bytes and truncating is several times faster than a variable-length copy.

/// The number of bytes of a [`Fragment`] that are stored inline and copied with a fixed size.
const HEAD_CAPACITY: usize = 16;

/// A string that is appended many times. `head` holds its first bytes, and `tail` any remainder.
pub struct Fragment {
    head: [u8; HEAD_CAPACITY],
    head_len: usize,
    tail: Box<[u8]>,
}

impl Fragment {
    pub fn new(text: &str) -> Self {
        let (prefix, tail) = text.as_bytes().split_at(text.len().min(HEAD_CAPACITY));
        let mut head = [0; HEAD_CAPACITY];
        head[..prefix.len()].copy_from_slice(prefix);
        Self { head, head_len: prefix.len(), tail: tail.into() }
    }

    pub fn len(&self) -> usize {
        self.head_len + self.tail.len()
    }

    #[inline(always)]
    pub fn push_to(&self, out: &mut Vec<u8>) {
        push_prefix(out, self.head, self.head_len);
        if !self.tail.is_empty() {
            out.extend_from_slice(&self.tail);
        }
    }
}

/// Appends the non-negative `number` with `DECIMALS` decimal places, which must be 1 or 2.
#[inline(always)]
pub fn push_decimal<const DECIMALS: usize>(out: &mut Vec<u8>, number: f64) {
    let scaled = (number * 10f64.powi(DECIMALS as i32) + 0.5) as u32;
    if scaled >= 100_000_000 {
        return out.extend_from_slice(format!("{number:.DECIMALS$}").as_bytes());
    }
    let digits = split_into_digits(scaled);
    let leading_zero_count = (digits.trailing_zeros() as usize / 8).min(7 - DECIMALS);
    let ascii_digits = digits | u64::from_le_bytes([b'0'; 8]);
    push_prefix(
        out,
        (ascii_digits >> (8 * leading_zero_count)).to_le_bytes(),
        8 - DECIMALS - leading_zero_count,
    );
    push_prefix(
        out,
        (ascii_digits >> (8 * (8 - DECIMALS)) << 8 | u64::from(b'.')).to_le_bytes(),
        1 + DECIMALS,
    );
}

/// Returns the eight decimal digits of `number`, one per byte, with the most significant in the lowest
/// byte. Each step splits all digit groups in half at once (SWAR), and divides by multiplying with a
/// reciprocal.
#[inline(always)]
fn split_into_digits(number: u32) -> u64 {
    let four_digit_groups = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((four_digit_groups * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let two_digit_groups = hundreds | (four_digit_groups - 100 * hundreds) << 16;
    let tens = ((two_digit_groups * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (two_digit_groups - 10 * tens) << 8
}

/// Appends the first `count` of `bytes`.
#[inline(always)]
fn push_prefix<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N], count: usize) {
    let end = out.len() + count;
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn push_decimal_matches_std_formatting() {
        let boundaries = (1..10).flat_map(|power| [10u32.pow(power) - 1, 10u32.pow(power)]);
        let repeated_groups = (0..10_000).map(|group| group * 10_001);
        for scaled in
            (0..2_000).chain(boundaries).chain(repeated_groups).chain([u32::MAX]).map(f64::from)
        {
            let mut out = Vec::new();
            push_decimal::<2>(&mut out, scaled / 100.0);
            push_decimal::<1>(&mut out, scaled / 10.0);
            assert_eq!(
                str::from_utf8(&out).unwrap(),
                format!("{:.2}{:.1}", scaled / 100.0, scaled / 10.0)
            );
        }
    }
}
