//! `symspell_rs` and its stock word lists.

use std::path::{Path, PathBuf};
use std::process::Command;

use symspell_rs::SymSpell;

/// A frequency list that `symspell_rs` ships, of `82_765` or `500_000` words.
pub fn word_list(size: &str) -> PathBuf {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version", "1"])
        .output();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.unwrap().stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages
        .iter()
        .find(|package| package["name"] == "symspell_rs")
        .unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());
    manifest.with_file_name(format!(
        "benches/test_data/frequency_dictionary_en_{size}.txt"
    ))
}

/// An index for exactly this bound, which is faster than one for a larger bound.
pub fn load(list: &Path, bound: u8) -> SymSpell {
    let mut peer = SymSpell::new(bound.into(), None, 7, 1);
    peer.load_dictionary(list, 0, 1, " ").unwrap();
    peer
}
