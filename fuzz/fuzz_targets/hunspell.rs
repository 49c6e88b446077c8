//! An `.aff` and a `.dic` are refused, or compile to a file that opens and is harmless.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::{dictionary::exercise, load_hunspell};
use spelld_speller::Dictionary;

fuzz_target!(|bytes: &[u8]| {
    if let Some(dictionary) = load_hunspell(bytes) {
        // The first line is a comment in the seeds, with compounds to ask about.
        let text = String::from_utf8_lossy(bytes);
        let first_line = text.lines().next().unwrap_or_default();
        let words: Vec<_> = first_line.split(' ').skip(1).take(3).collect();
        let file = dictionary.as_bytes().into();
        exercise(Dictionary::from_bytes(file).unwrap(), &words);
    }
});
