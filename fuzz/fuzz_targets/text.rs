//! Any text can be checked and fixed in English, in every format, and taken for a word.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::dictionary::ask;
use spelld_fuzz::text::{FORMATS, check_and_fix};
use spelld_speller::{Dictionary, Layers, Settings, Speller};
use spelld_text::Checker;

static ENGLISH: LazyLock<Speller> = LazyLock::new(|| {
    let own = Dictionary::from_bytes(include_bytes!("../seeds/word_list/marks").into()).unwrap();
    let layers = Layers::built_in("en-GB").unwrap().with_words(own.into());
    Speller::typo(layers, Settings::default())
});

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // The length picks the options, so that a seed is just a text.
    let format = FORMATS[bytes.len() % 4];
    let min_confidence = [None, Some(0.0)][bytes.len() / 4 % 2];
    let checker = Checker::new(ENGLISH.clone(), format).with_real_words(true);
    check_and_fix(&checker, &text, min_confidence);
    ask(&ENGLISH, &text);
});
