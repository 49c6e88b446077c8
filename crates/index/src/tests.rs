//! Both searches, the scan on every vector level that this machine has, against a full scan.

use std::collections::BTreeSet;

use fearless_simd::{Level, Simd};
use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::automaton::Automaton;
use crate::crown::Crown;
use crate::{Edits, FileReader, FileWriter, Index, MAX_BOUND, Match, Reach, prefix, walk};

fn index_of(keys: &BTreeSet<String>) -> Index {
    let mut file = FileWriter::default();
    Index::write(&mut file, keys.iter().map(String::as_str)).unwrap();
    let index = Index::open(&FileReader::open(file.finish()).unwrap()).unwrap();
    index.verify().unwrap();
    index
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline(), Level::fallback()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    #[cfg(target_arch = "aarch64")]
    levels.extend(best.as_neon().map(Simd::level));
    levels
}

fn sorted(search: impl FnOnce(&mut Vec<Match>)) -> Vec<Match> {
    let mut found = Vec::new();
    search(&mut found);
    found.sort();
    found
}

fn assert_exact(keys: &BTreeSet<String>, query: &str) {
    let index = index_of(keys);
    let chars: Vec<char> = query.chars().collect();
    let prefixes = (0..)
        .zip(keys)
        .filter(|(_, key)| !key.is_empty() && query.starts_with(*key));
    assert!(
        index
            .prefixes(query)
            .eq(prefixes.map(|(id, key)| (key.len(), id)))
    );
    for edits in [Edits::Levenshtein, Edits::WithSwaps] {
        let oracle = match edits {
            Edits::Levenshtein => strsim::levenshtein,
            Edits::WithSwaps => strsim::osa_distance,
        };
        let measure = |(id, key): (u32, &String)| Match {
            id,
            distance: oracle(query, key) as u8,
        };
        let all: Vec<Match> = (0..).zip(keys).map(measure).collect();
        for bound in 0..=MAX_BOUND {
            let expected: Vec<Match> = all
                .iter()
                .copied()
                .filter(|m| m.distance <= bound)
                .collect();
            assert_eq!(
                sorted(|found| index.search(query, Reach::within(bound, edits), found)),
                expected
            );
            let reach = Reach {
                bound,
                edits,
                same_initial: true,
            };
            let mut alike = expected.clone();
            alike.retain(|m| index.keys.get(m.id).chars().next() == query.chars().next());
            assert_eq!(sorted(|found| index.search(query, reach, found)), alike);
            let automaton = Automaton::new(&chars, bound, edits);
            assert_eq!(
                sorted(|found| walk::search(&index.fst, &automaton, found)),
                expected
            );
            for level in levels().into_iter().filter(|_| bound > 0) {
                let scan = index.scan();
                let found = sorted(|found| {
                    scan.search(
                        level,
                        &index.keys,
                        &chars,
                        Reach::within(bound, edits),
                        found,
                    )
                });
                assert_eq!(found, expected, "{level:?}, bound {bound}, {edits:?}");
            }
        }
    }
}

fn assert_starts_exact(keys: &BTreeSet<String>, query: &str) {
    let index = index_of(keys);
    let crowns = [
        Crown::bare(index.fst.clone()),
        Crown::new(index.fst.clone(), &index.keys),
    ];
    let nearest_start = |key: &String| {
        let ends = key.char_indices().map(|(at, _)| at).chain([key.len()]);
        ends.map(|end| strsim::osa_distance(query, &key[..end]))
            .min()
    };
    let distances: Vec<_> = keys.iter().filter_map(nearest_start).collect();
    for bound in 0..=MAX_BOUND {
        let expected = (0..).zip(&distances).filter(|(_, it)| **it <= bound.into());
        let expected: Vec<u32> = expected.map(|(id, _)| id).collect();
        for crown in &crowns {
            let ranges = prefix::search(crown, query, bound, Edits::WithSwaps);
            assert_eq!(Vec::from_iter(ranges.into_iter().flatten()), expected);
        }
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn exact_on_characters_of_every_width(keys in btree_set("[abé語🌻]{0,8}", 0..90), query in "[abé語🌻ж]{0,9}") {
        assert_exact(&keys, &query);
    }

    #[test]
    fn starts_are_exact_with_the_crown_and_without(keys in btree_set("[abé語]{1,7}", 0..200), query in "[abé語]{1,7}") {
        assert_starts_exact(&keys, &query);
    }

    #[test]
    fn exact_on_long_keys(middles in btree_set("[ab]{0,4}c{30}[ab]{0,4}", 1..20), query in "[ab]{0,4}c{29,31}[ab]{0,4}") {
        let pad = |middle: &String| format!("{}{middle}", "é".repeat(31));
        assert_exact(&middles.iter().map(pad).collect(), &pad(&query));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn exact_across_blocks(keys in btree_set("[abcd]{7,8}", 1200..2400), query in "[abcd]{4,11}") {
        assert_exact(&keys, &query);
    }

    #[test]
    fn exact_where_long_queries_leave_blocks_early(keys in btree_set("[abc]{5}defg[ab]{5,6}", 1200..2400), query in "[abc]{3,6}[de]efg[ab]{5,7}") {
        assert_exact(&keys, &query);
    }

    #[test]
    fn exact_when_symbols_are_shared(keys in btree_set("[一-仿]{1,2}[ab]{0,3}[一-仿]?", 500..900), query in "[一-仿]{1,2}[ab]{0,3}") {
        assert_exact(&keys, &query);
    }
}
