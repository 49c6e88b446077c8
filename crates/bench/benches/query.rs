//! Whole queries, beside `symspell_rs`'s compound look-up with its stock word list, on one core.
//!
//! That crate ships no bigrams, so the peer does without them.

#[expect(dead_code, reason = "it needs no plugins")]
mod common;
#[path = "common/symspell.rs"]
mod symspell;

use common::{print_row, race};
use spelld_speller::{Dictionary, Settings, Speller};
use spelld_text::{Checker, Format};

/// Each is the rest of a query, with `_` for the misspelling.
const FRAMES: [&str; 9] = [
    "cheap _",
    "_ review",
    "_ meaning",
    "best _ online",
    "_ for women",
    "how to _",
    "red leather _ case",
    "_ jobs near london",
    "history of _ music",
];

fn main() {
    common::start("query");
    let speller = Speller::typo(Dictionary::english(), Settings::default());
    speller.dictionary().warm();
    let checker = Checker::new(speller, Format::Query);
    let peer = symspell::load(&symspell::word_list("82_765"), 2);
    let queries: Vec<String> = (common::misspellings::read().iter())
        .zip(FRAMES.iter().cycle())
        .map(|(word, frame)| frame.replace('_', word))
        .collect();

    let theirs = |query: &String| peer.lookup_compound(query, 2, &None, false);
    let check = |query: &String| checker.check(query, &|| true).unwrap();
    let fix = |query: &String| checker.fix(query, Some(0.0), &|| true).unwrap().text;
    let fixed: Vec<String> = queries.iter().map(fix).collect();

    common::print_heading(&format!("{} queries", queries.len()), "SymSpell");
    print_row("check, one typo", "µs", race(&queries, check, theirs));
    print_row("fix, one typo", "µs", race(&queries, fix, theirs));
    print_row("fix, already fixed", "µs", race(&fixed, fix, theirs));
}
