//! A word list is refused, or compiles to a file that opens and is harmless.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::dictionary::exercise;
use spelld_speller::{Bigrams, Dictionary, Language};

fuzz_target!(|bytes: &[u8]| {
    let Ok(entries) = spelld_input::read_word_list(bytes) else {
        return;
    };
    let bigrams = Bigrams::from_entries(&entries, &Language::default());
    let Ok(mut dictionary) = Dictionary::from_entries(entries) else {
        return;
    };
    if let Ok(bigrams) = bigrams {
        dictionary = dictionary.with_bigrams(&bigrams);
    }
    let file = dictionary.with_sounds().as_bytes().into();
    exercise(Dictionary::from_bytes(file).unwrap(), &[]);
});
