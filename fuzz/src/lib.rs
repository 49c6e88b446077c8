//! What the fuzz targets share.

pub mod compiled;
pub mod dictionary;
pub mod text;

use std::fs;

use spelld_speller::Dictionary;

/// The line between an `.aff` and its `.dic`, where one input holds both.
const BETWEEN_FILES: &str = "\n%%\n";

/// Loads an `.aff` and a `.dic`, written one after the other, as the daemon would.
pub fn load_hunspell(both: &[u8]) -> Option<Dictionary> {
    let mut places = both.windows(BETWEEN_FILES.len());
    let at = places.position(|place| place == BETWEEN_FILES.as_bytes())?;
    let (aff, dic) = (&both[..at], &both[at + BETWEEN_FILES.len()..]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("words.dic");
    fs::write(path.with_extension("aff"), aff).unwrap();
    fs::write(&path, dic).unwrap();
    Dictionary::load(&path).ok()
}
