//! Parallel interning, compared with serial interning.

use wayline_graph::{Interner, StringId, TooLarge, intern_in_parallel};

use crate::create_rng;

#[test]
fn parallel_interning_matches_serial_interning() {
    for seed in 0..100 {
        let rng = &mut create_rng(seed);
        let max_value = rng.u32(1..300);
        let chunks = Vec::from_iter(
            (0..rng.usize(..12))
                .map(|_| Vec::from_iter((0..rng.usize(..40)).map(|_| rng.u32(..max_value)))),
        );
        let mut interner = Interner::default();
        let expected_ids =
            Vec::from_iter(chunks.iter().flatten().map(|&value| StringId(interner.intern(value))));
        let expected_values = interner.into_values();

        let chunk_sizes = Vec::from_iter(chunks.iter().map(Vec::len));
        let intern_with_limit = |limit| {
            let limit = TooLarge { item_name: "values", limit };
            intern_in_parallel::<u32, StringId>(&chunk_sizes, limit, |index, ids| {
                chunks[index].iter().for_each(|&value| ids.push(value))
            })
        };
        let value_count = expected_values.len();
        assert_eq!(intern_with_limit(value_count), Ok((expected_ids, expected_values)));
        assert!(value_count == 0 || intern_with_limit(value_count - 1).is_err());
    }
}
