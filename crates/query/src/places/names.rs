//! Finds names by the prefixes of their words, whatever their case, accents or script.

use memchr::memmem::Finder;

/// Returns the words of `text` in lower-case ASCII, each after a space.
pub fn fold_text(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase();
    let (mut folded, mut previous) = (String::with_capacity(ascii.len() + 1), b' ');
    for (index, byte) in ascii.bytes().enumerate() {
        // "John's" is one word, and "L'Aquila" is two.
        let starts_suffix =
            || matches!(ascii.as_bytes()[index + 1..], [b's'] | [b's', b' ' | b',' | b'-', ..]);
        if byte == b'\'' && starts_suffix() {
            continue;
        }
        if byte.is_ascii_alphanumeric() {
            // "A1" and "A 1" are the same road.
            if !previous.is_ascii_alphanumeric()
                || previous.is_ascii_digit() != byte.is_ascii_digit()
            {
                folded.push(' ');
            }
            folded.push(byte.into());
        }
        previous = byte;
    }
    folded
}

/// Folded names in one string, which a query scans with SIMD.
#[derive(Default)]
pub struct NameList<T> {
    text: String,
    /// The end of each name in `text`, and its value.
    entries: Vec<(usize, T)>,
}

impl<T: Copy> NameList<T> {
    /// Adds a result of [`fold_text`].
    pub fn push(&mut self, folded_name: &str, value: T) {
        self.text.push_str(folded_name);
        self.entries.push((self.text.len(), value));
    }

    /// Yields the value of each name in which every one of `words` starts a different word, with a score from
    /// 0 to 1 for how much of the name they are.
    pub fn find<'a>(&'a self, words: &'a [&str]) -> impl Iterator<Item = (T, f64)> {
        let longest_word = words.iter().max_by_key(|word| word.len()).unwrap_or(&"");
        let (finder, mut offset) = (Finder::new(&format!(" {longest_word}")).into_owned(), 0);
        let candidates = std::iter::from_fn(move || {
            let match_offset = offset + finder.find(&self.text.as_bytes()[offset..])?;
            let index = self.entries.partition_point(|&(end, _)| end <= match_offset);
            let start = index.checked_sub(1).map_or(0, |previous| self.entries[previous].0);
            offset = self.entries[index].0;
            Some((&self.text[start + 1..offset], self.entries[index].1))
        });
        candidates.filter_map(|(name, value)| Some((value, score_name(name, words)?)))
    }
}

fn score_name(name: &str, words: &[&str]) -> Option<f64> {
    let mut unused_words = smallvec::SmallVec::<[&str; 8]>::from_iter(name.split(' '));
    let (letter_count, mut exact_count) = (name.len() + 1 - unused_words.len(), 0);
    // A longer word has fewer choices, so it chooses first.
    let mut sorted_words = smallvec::SmallVec::<[&str; 8]>::from(words);
    sorted_words.sort_unstable_by_key(|word| std::cmp::Reverse(word.len()));
    for word in sorted_words {
        let choices = unused_words.iter().enumerate().filter(|(_, other)| other.starts_with(word));
        let (index, _) = choices.min_by_key(|(_, other)| other.len())?;
        exact_count += usize::from(unused_words.swap_remove(index) == word);
    }
    let coverage = words.iter().map(|word| word.len()).sum::<usize>() as f64 / letter_count as f64;
    let exactness = exact_count as f64 / words.len() as f64;
    let is_whole_name = unused_words.is_empty() && exact_count == words.len();
    Some(
        0.35 * coverage
            + 0.25 * exactness
            + 0.1 * f64::from(name.starts_with(words[0]))
            + 0.3 * f64::from(is_whole_name),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_are_folded() {
        for (text, expected) in [
            ("Triq il-Ħamrun", " triq il hamrun"),
            ("GROẞE Straße", " grosse strasse"),
            ("Se\u{301}  (Łódź)", " se lodz"),
            ("St John’s, L'Aquila", " st johns l aquila"),
            ("Москва", " moskva"),
            ("A1;E 25", " a 1 e 25"),
            ("?!", ""),
        ] {
            assert_eq!(fold_text(text), expected);
        }
    }

    #[test]
    fn scan_finds_the_names_that_a_test_of_each_name_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let create_text = |rng: &mut fastrand::Rng, length| {
            fold_text(&String::from_iter((0..length).map(|_| ['a', 'b', ' '][rng.usize(..3)])))
        };
        let names = Vec::from_iter((0..300).map(|index| create_text(&mut rng, index % 12)));
        let mut list = NameList::default();
        names.iter().enumerate().for_each(|(index, name)| list.push(name, index));
        for _ in 0..200 {
            let query = create_text(&mut rng, 5) + " a";
            let words = Vec::from_iter(query.split_whitespace());
            // Words with a common prefix need as many words of the name with that prefix.
            let count_with_prefix = |text: &str, prefix: &str| {
                text.split_whitespace().filter(|word| word.starts_with(prefix)).count()
            };
            let is_match = |&index: &usize| {
                words.iter().all(|word| {
                    count_with_prefix(&names[index], word) >= count_with_prefix(&query, word)
                })
            };
            assert_eq!(
                Vec::from_iter(list.find(&words).map(|(index, _)| index)),
                Vec::from_iter((0..names.len()).filter(is_match)),
                "{query}"
            );
        }
    }
}
