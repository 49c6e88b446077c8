//! A compiled dictionary with a right checksum is refused, or harmless.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use spelld_fuzz::{compiled, dictionary::exercise, load_hunspell};
use spelld_speller::Dictionary;

/// A seed may be a word list or Hunspell files.
fn compile(seed: &[u8]) -> Vec<u8> {
    if spelld_index::is_compiled(seed) {
        return seed.into();
    }
    let dictionary = load_hunspell(seed).or_else(|| Dictionary::from_bytes(seed.into()).ok());
    dictionary.map_or_else(Vec::new, |it| it.with_sounds().as_bytes().into())
}

fuzz_target!(|bytes: &[u8]| {
    if let Ok(dictionary) = Dictionary::from_bytes(compile(bytes)) {
        exercise(dictionary, &["teh", "cupof"]);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    compiled::mutate(&compile(&data[..size]), data, size, most, seed)
});
