//! Uses a dictionary in every way, as one that opens must be harmless.

use std::sync::{Arc, LazyLock};

use spelld_plugin::Scorer;
use spelld_registry::Registry;
use spelld_speller::{Dictionary, Layers, MAX_DISTANCE, Settings, Speller};
use spelld_text::{Checker, Format};

use crate::text::{assert_suggestions, check_and_fix};

/// How many of a dictionary's own entries are typed.
const TYPED_ENTRIES: usize = 3;
/// A few bytes of affix rules can make millions of entries, and compiling those again is no hang.
const MOST_RECOMPILED: usize = 5_000;

static METRIC: LazyLock<Arc<dyn Scorer>> = LazyLock::new(|| {
    let metrics = Registry::built_in().snapshot();
    let metric = metrics.get("damerau-levenshtein").unwrap();
    metric.scorer(&[]).unwrap()
});

/// Its letter cases are not the usual ones, so one of two stacked dictionaries is compiled again.
static TURKISH: LazyLock<Layers> = LazyLock::new(|| {
    let words = "ırmak 9\nthe 5\ntea 3\nten always-flag tea\ncup never-suggest\n";
    let dictionary = Dictionary::from_bytes(words.into()).unwrap();
    dictionary.with_language(&"tr".parse().unwrap()).into()
});

/// Asks `dictionary` about its own entries and about `more` words, alone and in stacks.
pub fn exercise(dictionary: Dictionary, more: &[&str]) {
    let entries = dictionary.entries();
    let spread = entries.iter().step_by(entries.len() / TYPED_ENTRIES + 1);
    let own: Vec<&str> = spread.map(|entry| &*entry.word).collect();
    let mut typed: Vec<String> = more.iter().map(|&word| word.into()).collect();
    typed.push(own.concat());
    for (nth, word) in own.iter().enumerate() {
        let (start, end) = word.split_at(word.floor_char_boundary(word.len() / 2));
        typed.push(match nth {
            0 => format!("{start}e{end}"),
            1 => word.to_uppercase(),
            _ => format!("{word}{start}"),
        });
    }
    let text = format!("{} {}", own.join(" "), typed.join(" "));

    let alone = Layers::from(dictionary);
    alone.warm();
    let typo = Speller::typo(alone.clone(), Settings::default());
    let far = Settings {
        max_distance: Some(MAX_DISTANCE),
        suggest_for_known: true,
        no_swaps: true,
        ..Settings::default()
    };
    let by_metric = Speller::new(alone.clone(), Arc::clone(&METRIC), far);
    for word in &typed {
        ask(&typo, word);
        ask(&by_metric, word);
    }
    for format in [Format::Plain, Format::Query] {
        let checker = Checker::new(typo.clone(), format).with_real_words(true);
        check_and_fix(&checker, &text, Some(0.5));
    }

    if entries.len() <= MOST_RECOMPILED {
        let again = alone.base().with_language(TURKISH.language());
        Dictionary::from_bytes(again.as_bytes().into()).expect("what is compiled opens");
        let on_top = vec![TURKISH.clone(), again.into()];
        for stack in [on_top, vec![alone, TURKISH.clone()]].map(Layers::stack) {
            assert!(stack.words() <= entries.len() + TURKISH.words());
            let speller = Speller::typo(stack, Settings::default());
            typed.iter().take(2).for_each(|word| ask(&speller, word));
        }
    }
}

/// Corrects and completes `word`, which may be anything.
pub fn ask(speller: &Speller, word: &str) {
    let corrections = speller.correct(word).map(|verdict| verdict.suggestions);
    for suggestions in [corrections, speller.complete(word)].iter().flatten() {
        assert!(suggestions.len() <= speller.settings().limit);
        assert_suggestions(suggestions);
    }
}
