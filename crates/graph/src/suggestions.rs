//! Suggestions for misspelt names.

use crate::normalize_name;

const MAX_SUGGESTIONS: usize = 3;
/// The minimum similarity, from 0 to 1, of a suggested name.
const MIN_SIMILARITY: f64 = 0.6;
/// OSM's limit on the number of characters in a tag value.
const MAX_NAME_LENGTH: usize = 255;

/// Returns up to three of `names` that are similar to `query`, the most similar first.
pub fn find_similar_names<'a>(query: &str, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let query = &normalize_name(query);
    if !(1..=MAX_NAME_LENGTH).contains(&query.chars().count()) {
        return Vec::new();
    }
    let compute_similarity = |name: &str| {
        let edit_similarity = strsim::normalized_levenshtein(query, name);
        // Substrings count as similar, because users often omit "Street" or a first name.
        if name.contains(query) {
            edit_similarity.midpoint(1.0).max(MIN_SIMILARITY)
        } else {
            edit_similarity
        }
    };
    let scored = names.map(|name| (compute_similarity(&normalize_name(name)), name));
    let mut matches =
        Vec::from_iter(scored.filter(|&(similarity, _)| similarity >= MIN_SIMILARITY));
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    matches.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name.into()).collect()
}

/// Formats `similar_names` as a "did you mean" question, or returns `hint` if there are none.
pub fn format_suggestions(similar_names: &[String], hint: &str) -> String {
    let quoted = Vec::from_iter(similar_names.iter().map(|name| format!("{name:?}")));
    if similar_names.is_empty() {
        hint.into()
    } else {
        format!("did you mean {}?", quoted.join(" or "))
    }
}
