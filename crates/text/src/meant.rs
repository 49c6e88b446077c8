//! Signs that an unknown word was written on purpose, however much it looks like a slip.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spelld_speller::{Case, Speller, Suggestion};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::caution::{has_function_word, is_short};
use crate::sentence::Sentence;
use crate::tokens::Gap;

/// What English writers freely add to a word.
const PREFIXES: [&str; 12] = [
    "anti", "co", "de", "inter", "multi", "non", "over", "post", "pre", "re", "sub", "un",
];
const SUFFIXES: [&str; 8] = ["s", "d", "ed", "ing", "er", "ers", "able", "less"];
const QUOTES: [char; 8] = ['"', '\'', '“', '”', '‘', '’', '«', '»'];

/// Whether the word at `at` has a sign of being meant as it stands, rather than as `first`.
pub fn looks_meant(
    speller: &Speller,
    sentence: &Sentence<'_>,
    at: usize,
    first: &Suggestion,
) -> bool {
    let (word, span, replacement) = (sentence.word(at), &sentence.tokens[at].span, &*first.word);
    let is_hyphenated = sentence.tokens[at..]
        .iter()
        .take(2)
        .any(|token| token.gap == Gap::Hyphen);
    let is_case_alone = first.distance == 0;

    // `pre-war`, `per diem`, `unicode-rs`
    let is_affix_or_abbreviation = [is_short(word), is_hyphenated, is_case_alone]
        .iter()
        .filter(|&&sign| sign)
        .count()
        > 1;
    // `endian` is not `Indian`, and `micheal` may be how he writes it.
    let becomes_a_name = !is_case_alone
        && Case::of(word) == Case::Lower
        && Case::of(replacement) != Case::Lower
        && !replacement.starts_with("I'");
    // `chargé`
    let loses_accent =
        replacement.is_ascii() && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    // `farmworkers`
    let is_compound =
        replacement.contains(' ') && !has_function_word(speller, replacement.split(' '));
    // `also-rans`
    let is_coined_plural = is_hyphenated && word.strip_suffix('s') == Some(replacement);
    // `column "adress" does not exist`
    let is_quoted = sentence.text[..span.start].ends_with(QUOTES)
        && sentence.text[span.end..].starts_with(QUOTES);

    is_affix_or_abbreviation
        || becomes_a_name
        || loses_accent
        || is_compound
        || is_coined_plural
        || is_quoted
        || speller.is_rare_word(word)
        || loses_derivation(speller, word, replacement)
}

/// Whether `word` differs from `first` only in ways that seldom make a real word: in accents,
/// apostrophes and doubled letters, or by one swap.
pub fn is_mechanical(speller: &Speller, word: &str, first: &Suggestion) -> bool {
    let [typed, meant] = [word, &first.word].map(|word| {
        let key = speller.dictionary().fold(word);
        Vec::from_iter(key.nfd().filter(|&c| c != '\'' && !is_combining_mark(c)))
    });
    let agree_after = |change: fn(&mut Vec<char>)| {
        let [mut typed, mut meant] = [typed.clone(), meant.clone()];
        change(&mut typed);
        change(&mut meant);
        typed == meant
    };
    word.to_lowercase() != first.word.to_lowercase()
        && (agree_after(Vec::dedup) || first.distance == 1 && agree_after(|it| it.sort_unstable()))
}

/// `deduplicate` is not `duplicate`, nor `inlined` `inclined`; but `occured` is `occurred`.
fn loses_derivation(speller: &Speller, word: &str, replacement: &str) -> bool {
    let is_stem =
        |stem: &str| !is_short(stem) && (speller.knows(stem) || speller.is_rare_word(stem));
    let loses_prefix = |prefix: &&str| {
        word.strip_prefix(prefix).is_some_and(is_stem) && !replacement.starts_with(prefix)
    };
    // An inflection may change the stem's last letter: `babys` is `babies`.
    let keeps =
        |stem: &str| replacement.starts_with(&stem[..stem.floor_char_boundary(stem.len() - 1)]);
    let loses_stem = |suffix: &&str| {
        word.strip_suffix(suffix)
            .is_some_and(|stem| is_stem(stem) && !keeps(stem))
    };
    PREFIXES.iter().any(loses_prefix) || SUFFIXES.iter().any(loses_stem)
}

/// The words among the `unknown` spans that `text` also has in code or in a URL, where they name
/// something. A short word is there by chance.
pub fn names_in_code<'a>(
    text: &'a str,
    unknown: &mut dyn Iterator<Item = Range<usize>>,
) -> impl Fn(&str) -> bool + use<'a> {
    let mut beyond_prose = FxHashMap::<&'a str, isize>::default();
    for word in unknown
        .map(|span| &text[span])
        .filter(|word| !is_short(word))
    {
        *beyond_prose.entry(word).or_default() -= 1;
    }
    if !beyond_prose.is_empty() {
        for run in text.split(|c: char| !c.is_alphabetic()) {
            beyond_prose
                .get_mut(run)
                .into_iter()
                .for_each(|count| *count += 1);
        }
    }
    move |word| beyond_prose.get(word).is_some_and(|&count| count > 0)
}
