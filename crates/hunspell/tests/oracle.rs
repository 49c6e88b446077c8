//! Holds the expansion, and the reading of compounds, to `spellbook`, which strips affixes instead.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spelld_hunspell::{Hunspell, Part};

/// Every word of `a` and `b`, up to this length, is checked.
const LONGEST: u32 = 7;

fn words() -> impl Iterator<Item = String> {
    let word = |length, bits: u32| {
        (0..length)
            .map(|at| ['a', 'b'][(bits >> at & 1) as usize])
            .collect()
    };
    (1..=LONGEST).flat_map(move |length| (0..1 << length).map(move |bits| word(length, bits)))
}

/// Lists the forms once, and gives a test of any word.
fn checker(hunspell: &Hunspell) -> impl Fn(&str) -> bool {
    let (mut listed, mut parts) = (Vec::new(), Vec::new());
    hunspell.expand(|form| {
        if form.is_word || form.is_forbidden {
            listed.push((form.text.to_owned(), form.is_word));
        }
        parts.extend(form.part.map(|traits| (form.text.to_owned(), traits)));
    });
    move |word| {
        if let Some((_, is_right)) = listed.iter().find(|(text, _)| text == word) {
            return *is_right;
        }
        let parts_at = |at: usize| {
            let here = parts
                .iter()
                .filter(move |(text, _)| word[at..].starts_with(text));
            here.map(|(text, traits)| Part {
                text,
                traits: *traits,
                length: text.len(),
                id: 0,
            })
        };
        let mut is_compound = false;
        hunspell
            .rules()
            .compounds(word, parts_at, |_, spelled| is_compound |= spelled == word);
        is_compound
    }
}

fn assert_agreement(aff: &str, stems: &[String]) {
    let dic = format!("{}\n{}\n", stems.len(), stems.join("\n"));
    let hunspell = Hunspell::read(aff.as_bytes(), dic.as_bytes()).unwrap();
    let (accepts, oracle) = (
        checker(&hunspell),
        spellbook::Dictionary::new(aff, &dic).unwrap(),
    );
    for word in words() {
        assert_eq!(accepts(&word), oracle.check(&word), "{word}\n{aff}\n{dic}");
    }
}

/// An affix class whose rules have flags that match `flags`.
fn class(head: &'static str, flags: &'static str) -> impl Strategy<Value = String> {
    let rule = ("0|0|a|b", "0|[ab]{1,2}", flags, r"\.|\.|a|\[\^a\]|\[ab\]b");
    ("Y|Y|Y|N", vec(rule, 1..3)).prop_map(move |(crosses, rules)| {
        let mut text = format!("{head} {crosses} {}\n", rules.len());
        for (strip, add, flags, condition) in rules {
            let slash = if flags.is_empty() { "" } else { "/" };
            text += &format!("{head} {strip} {add}{slash}{flags} {condition}\n");
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn prefixes_and_two_suffixes(
        classes in (class("PFX P", ""), class("SFX S", "T?"), class("SFX T", "")),
        stems in vec("[ab]{2,4}/P?S?T?n?o?x", 1..4),
    ) {
        let (p, s, t) = classes;
        assert_agreement(&format!("NEEDAFFIX n\nONLYINCOMPOUND o\n{p}{s}{t}"), &stems);
    }

    #[test]
    fn affixes_that_open_or_need_others(
        classes in (class("PFX P", "S?c?"), class("PFX Q", "c?"), class("SFX S", "Q?c?")),
        // Not P and S: the oracle, unlike Hunspell, would then put S on twice.
        stems in vec("[ab]{2,4}/(P|Q?S?)x", 1..4),
    ) {
        let (p, q, s) = classes;
        assert_agreement(&format!("CIRCUMFIX c\n{p}{q}{s}"), &stems);
    }

    #[test]
    fn compounds_by_flags(
        options in "(CHECKCOMPOUNDTRIPLE\n)?(COMPOUNDWORDMAX 2\n)?(CHECKCOMPOUNDPATTERN 1\nCHECKCOMPOUNDPATTERN a b\n)?",
        classes in (class("PFX P", "p?"), class("SFX S", "p")),
        stems in vec("[ab]{2,3}/P?S?[BMEC]{1,2}o?", 1..4),
    ) {
        let flags = "COMPOUNDMIN 2\nCOMPOUNDBEGIN B\nCOMPOUNDMIDDLE M\nCOMPOUNDEND E\n\
                     COMPOUNDFLAG C\nCOMPOUNDPERMITFLAG p\nONLYINCOMPOUND o\n";
        assert_agreement(&format!("{flags}{options}{}{}", classes.0, classes.1), &stems);
    }

    #[test]
    fn compounds_by_rules(rule in "([XYZ][*?]?){1,4}", stems in btree_map("[ab]{1,3}", "[XYZ]{1,2}", 1..5)) {
        // No stem comes twice: here the oracle, unlike Hunspell, tries only one of its entries.
        let stems: Vec<_> = stems.iter().map(|(stem, flags)| format!("{stem}/{flags}")).collect();
        assert_agreement(&format!("COMPOUNDMIN 1\nCOMPOUNDRULE 1\nCOMPOUNDRULE {rule}\n"), &stems);
    }

    #[test]
    fn no_files_cause_a_panic(
        aff in vec("(SET|FLAG|AF|[PS]FX|[IO]CONV|IGNORE|BREAK|REP|COMPOUND(RULE|FLAG|MIN)|CHECKCOMPOUNDPATTERN|SIMPLIFIEDTRIPLE|FULLSTRIP)( (1|1|0|A|Y|long|num|[aé/^$.*()\\[\\]]{1,3})){0,4}", 0..4),
        dic in "1(\n[aéA1/\\\\ :\t-]{0,6}){0,4}",
        word in "[aé.-]{0,9}",
    ) {
        let aff = format!("SET UTF-8\nBREAK 1\nREP 1\nICONV 1\nCOMPOUNDRULE 1\n{}", aff.join("\n"));
        if let Ok(hunspell) = Hunspell::read(aff.as_bytes(), dic.as_bytes()) {
            let (accepts, rules) = (checker(&hunspell), hunspell.rules());
            let stored = spelld_hunspell::Rules::parse(rules.as_str()).unwrap();
            let verdict = |word: &str| accepts(word).then_some(true);
            prop_assert_eq!(rules.accepts(&word, &verdict), stored.accepts(&word, &verdict));
            prop_assert!(rules.respellings(&word).eq(stored.respellings(&word)));
        }
    }
}
