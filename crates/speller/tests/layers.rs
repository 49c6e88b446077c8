//! Stacked dictionaries, marks and languages, through the crate's public interface.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spelld_input::{Entry, Mark, read_word_list};
use spelld_registry::Registry;
use spelld_speller::{Dictionary, Layers, Settings, Speller, Suggestion};

fn list(words: &str) -> Layers {
    Dictionary::from_bytes(words.into()).unwrap().into()
}

fn list_in(language: &str, words: &str) -> Layers {
    let entries = read_word_list(words.as_bytes()).unwrap();
    let language = language.parse().unwrap();
    Dictionary::from_entries_in(entries, &language)
        .unwrap()
        .into()
}

fn built_in(name: &str) -> Layers {
    Layers::built_in(name).unwrap()
}

fn speller<const N: usize>(parts: [Layers; N]) -> Speller {
    Speller::typo(Layers::stack(parts.into()), Settings::default())
}

fn words(suggestions: Vec<Suggestion>) -> Vec<String> {
    suggestions.into_iter().map(|each| each.word).collect()
}

fn suggested(speller: &Speller, word: &str) -> Vec<String> {
    words(speller.correct(word).unwrap().suggestions)
}

#[test]
fn a_catalogue_wins_on_any_scale_and_in_any_order() {
    assert_eq!(suggested(&speller([built_in("en")]), "kindel")[0], "kindle");
    for catalogue in ["kindal 3\nzorvix 1", "kindal 3000000000\nzorvix 1000000000"] {
        let parts = [built_in("en"), list(catalogue)];
        for shop in [
            speller(parts.clone()),
            speller([parts[1].clone(), parts[0].clone()]),
        ] {
            assert_eq!(suggested(&shop, "kindel")[0], "kindal");
            assert_eq!(suggested(&shop, "zorvex")[0], "zorvix");
            assert_eq!(words(shop.complete("kinda").unwrap())[0], "kindal");
            assert_eq!(suggested(&shop, "kindd")[0], "kind");
        }
    }
}

#[test]
fn each_dialect_flags_the_other() {
    let [both, british, american] = Layers::BUILT_IN.map(|name| speller([built_in(name)]));
    for (gb, us) in [
        ("colour", "color"),
        ("Centre", "Center"),
        ("travelled", "traveled"),
    ] {
        assert!(both.knows(gb) && both.knows(us));
        assert_eq!(suggested(&british, us)[0], gb);
        assert_eq!(suggested(&american, gb)[0], us);
    }
    assert!(!suggested(&american, "colourr").contains(&"colour".into()));
    assert!(!words(american.complete("colou").unwrap()).contains(&"colour".into()));
    let flagged = include_str!("../dictionaries/en/en-US.tsv").lines().count();
    assert_eq!(american.layers().words(), both.layers().words() - flagged);
    assert!(std::ptr::eq(both.dictionary(), american.dictionary()));
}

#[test]
fn a_flagged_entry_gets_its_replacement_in_the_typed_case() {
    let style =
        list("utilize,always-flag,use\nInternet,always-flag,internet\nGithub,always-flag,GitHub");
    let house = speller([list("utilize\nuse\ninternet\nGitHub"), style]);
    for (typed, meant) in [
        ("utilize", "use"),
        ("UTILIZE", "USE"),
        ("Utilize", "Use"),
        ("Internet", "internet"),
        ("Github", "GitHub"),
    ] {
        assert_eq!(suggested(&house, typed), [meant]);
    }
    assert!(house.knows("GITHUB") && house.knows("internet"));
    assert!(!suggested(&house, "utilise").contains(&"utilize".into()));
}

#[test]
fn two_replacements_for_one_word_are_refused() {
    let error = Dictionary::from_bytes("teh,always-flag,the\na,5\nteh,always-flag,tea".into());
    assert!(error.err().unwrap().to_string().contains("lines 1 and 3"));
}

#[test]
fn turkish_pairs_its_own_capitals() {
    let turkish = speller([list_in("tr", "iklim\nırmak"), list("Işıl")]);
    for right in ["İklim", "Irmak", "İKLİM", "IRMAK", "IŞIL"] {
        assert!(turkish.knows(right), "{right}");
    }
    for (wrong, right) in [("Iklim", "İklim"), ("IKLIM", "İKLİM"), ("irmak", "ırmak")] {
        assert_eq!(suggested(&turkish, wrong)[0], right);
    }
    assert_eq!(turkish.correct("irmak").unwrap().suggestions[0].distance, 1);
}

#[test]
fn a_keep_case_entry_is_right_and_is_offered_only_as_it_stands() {
    let entry = Entry {
        keep_case: true,
        ..Entry::new("kmh")
    };
    let units = speller([Dictionary::from_entries(vec![entry]).unwrap().into()]);
    assert!(units.knows("kmh") && !units.knows("KMH") && !units.knows("Kmh"));
    assert_eq!(suggested(&units, "KMH"), ["kmh"]);
}

fn mark() -> impl Strategy<Value = Mark> {
    prop_oneof![
        3 => Just(Mark::None),
        1 => Just(Mark::NeverSuggest),
        1 => Just(Mark::AlwaysFlag { replacement: None }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn a_stack_is_its_lists_laid_over_each_other(
        lists in vec(btree_map("[aé]{1,3}", mark(), 1..8), 1..4),
        typed in "[aé]{1,3}",
    ) {
        let compile = |list: &BTreeMap<String, Mark>| {
            let entry = |(word, mark): (&String, &Mark)| Entry { mark: mark.clone(), ..Entry::new(word) };
            Dictionary::from_entries(list.iter().map(entry).collect()).unwrap().into()
        };
        let layers = Layers::stack(lists.iter().map(compile).collect());
        let mut merged: BTreeMap<_, _> = lists.into_iter().flatten().collect();
        merged.retain(|_, mark| !matches!(mark, Mark::AlwaysFlag { .. }));
        prop_assert_eq!(layers.words(), merged.len());

        let scorer = Registry::built_in().snapshot().get("osa").unwrap().scorer(&[]).unwrap();
        let settings = Settings { limit: 99, max_distance: Some(3), suggest_for_known: true, ..Settings::default() };
        let correction = Speller::new(layers, scorer, settings).correct(&typed).unwrap();
        prop_assert_eq!(correction.known, merged.contains_key(&typed));
        let mut offered = words(correction.suggestions);
        offered.sort();
        merged.retain(|_, mark| *mark == Mark::None);
        prop_assert_eq!(offered, Vec::from_iter(merged.into_keys()));
    }
}
