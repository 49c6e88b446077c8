//! An error model with a right checksum is refused, or harmless.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use spelld_fuzz::{compiled, dictionary::exercise};
use spelld_speller::{Dictionary, typo::Model};

static WORDS: LazyLock<Dictionary> = LazyLock::new(|| {
    Dictionary::from_bytes("the 900\nphone 40\ntone 30\nParis 9\nice cream 2\n".into()).unwrap()
});

fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(model) = Model::load(file.path()) {
        exercise(WORDS.with_model(&model), &["teh", "fone"]);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let file = data[..size].to_vec();
    compiled::mutate(&file, data, size, most, seed)
});
