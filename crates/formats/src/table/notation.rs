//! Distinguishes thousands separators from decimal separators, using the other numbers in the file.

use std::borrow::Cow;
use std::cell::Cell;

use crate::number::parse_plain_number;

/// Thousands separators that are never decimal separators.
const GROUPING_ONLY_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const AMBIGUOUS_MESSAGE: &str = "the separator may mark thousands or decimals; use no separator of \
    thousands, and either decimal points with commas between fields or decimal commas with semicolons";
const INCONSISTENT_MESSAGE: &str = "the decimal separator differs from that of earlier rows, \
    in which it may mark thousands; use one decimal separator throughout, and no separator of thousands";

/// The number format of a file, which determines whether `1.200` is 1.2 or 1200.
pub struct Notation {
    /// The decimal separator that unambiguous numbers in the sample use.
    detected: Option<char>,
    /// The decimal separator that the field separator suggests, if the sample has none.
    assumed: Option<char>,
    /// The decimal separator with which an ambiguous number has already been parsed.
    applied: Cell<Option<char>>,
}

impl Notation {
    /// Infers the notation from a `sample` of numeric fields, and the field `separator`.
    pub fn infer(sample: impl Iterator<Item = impl AsRef<[u8]>>, separator: u8) -> Self {
        let mut decimal_marks = Vec::new();
        for field in sample {
            let text = String::from_utf8_lossy(field.as_ref());
            if let NumberForm::Unambiguous(ungrouped, Some(mark)) = classify_number(text.trim())
                && !decimal_marks.contains(&mark)
                && parse_plain_number(ungrouped.as_bytes()).is_some()
            {
                decimal_marks.push(mark);
            }
        }
        let (detected, assumed) = match decimal_marks[..] {
            [] => (None, Some(if separator == b';' { ',' } else { '.' })),
            [mark] => (Some(mark), None),
            _ => (None, None),
        };
        Self { detected, assumed, applied: Cell::new(None) }
    }

    /// Returns the notation of a file whose numbers are known to have decimal points.
    #[cfg(feature = "parquet")]
    pub fn with_decimal_point() -> Self {
        Self { detected: Some('.'), assumed: None, applied: Cell::new(None) }
    }

    /// Returns `text` without thousands separators. Text that is not a number is unchanged.
    #[inline]
    pub fn remove_grouping<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, &'static str> {
        match classify_number(text) {
            NumberForm::Unambiguous(_, Some(mark))
                if self.applied.get().is_some_and(|applied| applied != mark) =>
            {
                Err(INCONSISTENT_MESSAGE)
            }
            NumberForm::Unambiguous(ungrouped, _) => Ok(ungrouped),
            NumberForm::Ambiguous(mark) => {
                let decimal = self
                    .detected
                    .or(self.assumed.filter(|&assumed| assumed == mark))
                    .ok_or(AMBIGUOUS_MESSAGE)?;
                self.applied.set(Some(decimal));
                Ok(if decimal == mark { text.into() } else { text.replace(mark, "").into() })
            }
        }
    }
}

/// Returns whether `text` is a number with thousands separators, such as `1.200,5`.
pub fn is_grouped(text: &str) -> bool {
    matches!(classify_number(text), NumberForm::Unambiguous(Cow::Owned(_), _))
}

/// The result of classifying the separators in a number.
enum NumberForm<'t> {
    /// The text without thousands separators, and the decimal separator that it implies.
    Unambiguous(Cow<'t, str>, Option<char>),
    /// A single point or comma, with one to three digits before it and exactly three after it.
    Ambiguous(char),
}

fn classify_number(text: &str) -> NumberForm<'_> {
    let skip_digits =
        |text| str::trim_start_matches(text, |character: char| character.is_ascii_digit());
    let unsigned = text.trim_start_matches(['-', '−', '+']);
    let mut rest = skip_digits(unsigned);
    let Some(separator) = rest.chars().next() else {
        return NumberForm::Unambiguous(text.into(), None);
    };
    let may_be_decimal = matches!(separator, '.' | ',');

    let mut group_count = 0;
    if (1..=3).contains(&(unsigned.len() - rest.len()))
        && !unsigned.starts_with('0')
        && (may_be_decimal || GROUPING_ONLY_SEPARATORS.contains(&separator))
    {
        while let Some(group) = rest.strip_prefix(separator)
            && group.len() - skip_digits(group).len() == 3
        {
            (rest, group_count) = (&group[3..], group_count + 1);
        }
    }
    let decimal = rest.chars().next().filter(|character| matches!(character, '.' | ','));
    let is_number = decimal.map_or(rest, |_| skip_digits(&rest[1..])).is_empty();
    match (group_count, decimal) {
        (0, _) => NumberForm::Unambiguous(text.into(), decimal.filter(|_| is_number)),
        _ if !is_number || decimal == Some(separator) => NumberForm::Unambiguous(text.into(), None),
        (1, None) if may_be_decimal => NumberForm::Ambiguous(separator),
        _ => {
            let implied = may_be_decimal.then_some(if separator == '.' { ',' } else { '.' });
            NumberForm::Unambiguous(text.replace(separator, "").into(), decimal.or(implied))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sample_resolves_ambiguous_separator() {
        for (text, other_number, separator, expected) in [
            ("1.200", "300,5", b';', Ok("1200")),
            ("1.200", "2.000.000", b'\t', Ok("1200")),
            ("1.200", "0.125", b';', Ok("1.200")),
            ("1.200", "900", b',', Ok("1.200")),
            ("1.200", "900", b';', Err(AMBIGUOUS_MESSAGE)),
            ("-1,200", "300.5", b',', Ok("-1200")),
            ("1,200", "900", b';', Ok("1,200")),
            ("1,200", "900", b'\t', Err(AMBIGUOUS_MESSAGE)),
            ("1.200,5", "900", b',', Ok("1200,5")),
            ("1\u{a0}200,5", "900", b';', Ok("1200,5")),
            ("1'200'000", "900", b';', Ok("1200000")),
            ("1.200e3", "900", b';', Ok("1.200e3")),
            ("1.200.5", "900", b';', Ok("1.200.5")),
            ("1.20.000", "900", b';', Ok("1.20.000")),
        ] {
            let notation = Notation::infer([text, other_number].iter(), separator);
            assert_eq!(
                notation.remove_grouping(text),
                expected.map(Cow::from),
                "{text} {other_number}"
            );
        }
    }

    #[test]
    fn mixed_decimal_separators_are_rejected() {
        let mixed = Notation::infer(["0.5", "0,5"].iter(), b',');
        assert_eq!(mixed.remove_grouping("1.200"), Err(AMBIGUOUS_MESSAGE));

        let assumed = Notation::infer(["1.200"].iter(), b'\t');
        assert_eq!(assumed.remove_grouping("1.200").unwrap(), "1.200");
        assert_eq!(assumed.remove_grouping("300,5"), Err(INCONSISTENT_MESSAGE));
    }
}
