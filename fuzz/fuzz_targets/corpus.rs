//! Corpora and aliases are refused or read, and a document can be edited in place.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::text::insert;
use spelld_input::{Passage, read_aliases, read_corrections, read_in_pieces, read_matches};

fuzz_target!(|bytes: &[u8]| {
    let lines = 1..=1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    if let Ok(corpus) = read_corrections(bytes) {
        assert!(!corpus.rows.is_empty());
        for pair in corpus.rows {
            assert!(lines.contains(&pair.line) && !pair.wrong.is_empty() && !pair.right.is_empty());
        }
        assert!(corpus.unusable.iter().all(|row| lines.contains(&row.line)));
    }
    if let Ok(corpus) = read_matches(bytes) {
        assert!(!corpus.rows.is_empty());
        assert!(corpus.unusable.iter().all(|row| lines.contains(&row.line)));
    }
    for alias in read_aliases(bytes).unwrap_or_default() {
        assert!(!alias.nickname.is_empty());
    }
    let mut pieces = String::new();
    let read = read_in_pieces(bytes, |piece| pieces.push_str(piece));
    if let Ok(document) = Passage::document(bytes) {
        read.unwrap();
        let without_marks = |text: &str| text.trim_start_matches('\u{FEFF}').to_owned();
        assert_eq!(without_marks(&pieces), without_marks(document.text()));
        let (text, edited) = insert(&document, bytes, "é🌻");
        assert_eq!(Passage::document(&edited).unwrap().text(), text);
    }
});
