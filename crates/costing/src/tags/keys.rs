//! Which tag keys a map stores.

/// The length of the longest word in [`is_dropped_family`] and [`is_dropped_suffix`], rounded up.
const MAX_WORD_BYTES: usize = 24;

/// Returns whether a map stores tags with this `key`, which may have any letter case.
///
/// Ways with equal tags share one tag set. Keys that are of no use for routing are dropped, because
/// their values would make most sets unique.
pub fn is_stored_key(key: &str) -> bool {
    if key.starts_with('@') {
        return false;
    }
    let Some((prefix, rest)) = key.split_once(':') else {
        return !test_lowercase(key, is_dropped_family);
    };
    let suffix = rest.rsplit_once(':').map_or(rest, |(_, suffix)| suffix);
    // `source:maxspeed` names the legal default speed limit, such as `DE:urban`.
    key == "source:maxspeed"
        || !(prefix.eq_ignore_ascii_case("name")
            || test_lowercase(prefix, is_dropped_family)
            || test_lowercase(suffix, is_dropped_suffix))
}

/// Applies `predicate` to `word` in lower case, without allocating.
fn test_lowercase(word: &str, predicate: impl Fn(&[u8]) -> bool) -> bool {
    let mut buffer = [0; MAX_WORD_BYTES];
    buffer.get_mut(..word.len()).is_some_and(|lowercase| {
        lowercase.copy_from_slice(word.as_bytes());
        lowercase.make_ascii_lowercase();
        predicate(lowercase)
    })
}

/// Returns whether both the key `word` and every key `word:*` are dropped.
#[rustfmt::skip]
fn is_dropped_family(word: &[u8]) -> bool {
    is_dropped_suffix(word) || matches!(
        word,
        // Editing metadata and history.
        b"source_ref" | b"todo" | b"comment" | b"created_by" | b"converted_by" | b"attribution"
        | b"survey" | b"lastcheck" | b"start_date" | b"history"
        // Identifiers from imports.
        | b"import" | b"import_uuid" | b"uuid" | b"tiger" | b"osak" | b"kms" | b"gnis" | b"nhd"
        | b"yh" | b"ksj2" | b"nysgissam" | b"massgis" | b"canvec" | b"geobase" | b"statscan"
        | b"linz" | b"and_nosr_r" | b"mvdgis" | b"loc_ref"
        // Links and addresses.
        | b"wikimedia_commons" | b"image" | b"mapillary" | b"panoramax" | b"kartaview"
        | b"website" | b"url" | b"addr" | b"postal_code" | b"is_in"
        // Other names.
        | b"alt_name" | b"old_name" | b"loc_name" | b"official_name" | b"short_name" | b"int_name"
        | b"nat_name" | b"reg_name" | b"sorting_name" | b"name_1" | b"name_2" | b"not"
    )
}

/// Returns whether every key `*:word` is dropped.
#[rustfmt::skip]
fn is_dropped_suffix(word: &[u8]) -> bool {
    matches!(
        word,
        b"source" | b"note" | b"fixme" | b"description" | b"check_date" | b"wikidata" | b"wikipedia"
        // National street identifiers, as in `ref:GB:usrn`.
        | b"usrn" | b"fantoir"
    )
}

#[cfg(test)]
mod tests {
    use super::is_stored_key;

    #[test]
    fn only_keys_without_use_for_routing_are_dropped() {
        let stored_keys = "name ref surface source:maxspeed destination:ref maxspeed:type notes \
                           motor_vehicle:forward:conditional a_key_longer_than_the_buffer_is é :";
        for key in stored_keys.split(' ') {
            assert!(is_stored_key(key), "{key}");
        }
        let dropped_keys = "source source:geometry FIXME tiger:cfcc NHD:FCode name:fi old_name:sv \
                            operator:wikidata check_date:surface lit:note addr:street @id";
        for key in dropped_keys.split(' ') {
            assert!(!is_stored_key(key), "{key}");
        }
    }
}
