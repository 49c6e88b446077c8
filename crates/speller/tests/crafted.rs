//! Files made to do harm, with a right checksum if they are compiled: each is refused, or harmless.

use spelld_index::{FileReader, FileWriter, FormatError, Index, Strings, Tag};
use spelld_speller::{Dictionary, DictionaryError, Layers, Settings, Speller};

fn compiled(words: &str) -> Vec<u8> {
    let dictionary = Dictionary::from_bytes(words.into()).unwrap();
    dictionary.with_sounds().as_bytes().into()
}

fn hunspell(aff: &str, dic: &str) -> Dictionary {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("words.dic");
    std::fs::write(path.with_extension("aff"), aff).unwrap();
    std::fs::write(&path, dic).unwrap();
    Dictionary::load(&path).unwrap()
}

fn section(file: &[u8], tag: &Tag) -> Vec<u8> {
    let file = FileReader::open(file.to_vec().into()).unwrap();
    file.section(*tag).unwrap().into()
}

/// `file` with the sections that `write` adds in place of its own, as the first of a name is read.
fn with(file: &[u8], write: impl FnOnce(&mut FileWriter)) -> Vec<u8> {
    let mut crafted = FileWriter::default();
    write(&mut crafted);
    for (tag, content) in FileReader::open(file.to_vec().into()).unwrap().sections() {
        crafted.add(tag, content);
    }
    crafted.finish().into()
}

fn patched(file: &[u8], tag: &Tag, at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut content = section(file, tag);
    content[at..][..bytes.len()].copy_from_slice(bytes);
    with(file, |crafted| crafted.add(*tag, &content))
}

fn with_texts(words: &str, texts: &[&str]) -> Vec<u8> {
    with(&compiled(words), |file| {
        Strings::write(file, [*b"stxt", *b"soff"], texts.iter().copied()).unwrap();
    })
}

#[track_caller]
fn assert_refused(file: Vec<u8>, section: &Tag) {
    match Dictionary::from_bytes(file).err() {
        Some(DictionaryError::Format(FormatError::Section(tag))) => assert_eq!(&tag, section),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_fst_is_held_to_its_keys_at_every_depth() {
    let file = compiled("cat\ndog\n");
    assert_refused(patched(&file, b"ktxt", 0, b"r"), b"kfst");
    let sounds = patched(&section(&file, b"snds"), b"kfst", 16, &[0x80; 3]);
    assert_refused(with(&file, |file| file.add(*b"snds", &sounds)), b"kfst");
}

#[test]
fn a_key_and_a_spelling_are_as_long_as_a_word() {
    for (words, key, section) in [
        ("Cat", String::new(), b"krec"),
        ("Cat", "a".repeat(193), b"krec"),
        ("cat", "a".repeat(65), b"stxt"),
        ("cat", " ".into(), b"stxt"),
    ] {
        let write = |file: &mut _| Index::write(file, [&*key].into_iter()).unwrap();
        assert_refused(with(&compiled(words), write), section);
    }
    assert_refused(with_texts("Cat", &["\u{AD}"]), b"stxt");
    assert_refused(with_texts("cat always-flag dog", &["cat\t"]), b"stxt");
    Dictionary::from_bytes(compiled(&"ﬃ".repeat(64))).unwrap();
}

#[test]
fn a_flagged_word_has_one_replacement() {
    let words = "cat always-flag dog\nrat always-flag hog\n";
    assert_refused(with_texts(words, &["cat\tdog", "cat\thog"]), b"stxt");
}

#[test]
fn keys_share_no_spellings() {
    let file = compiled("Cat\nDog\n");
    assert_refused(patched(&file, b"krec", 12, &[0]), b"srec");
}

#[test]
fn a_key_that_is_offered_has_a_spelling_and_a_frequency() {
    let frequency = |words, log: f32| patched(&compiled(words), b"krec", 0, &log.to_le_bytes());
    assert_refused(frequency("cat always-flag", -1.0), b"krec");
    assert_refused(frequency("cat", f32::MIN), b"krec");
}

#[test]
fn what_was_compiled_compiles_again() {
    assert!(Dictionary::from_bytes("cat\n\u{AD} \u{AD}\n".into()).is_err());
    let padded = Dictionary::from_bytes(compiled("\u{AD} cat\n")).unwrap();
    let turkish = padded.with_language(&"tr".parse().unwrap());
    assert_eq!(turkish.entries(), padded.entries());
}

#[test]
fn the_built_in_files_would_be_taken_from_outside() {
    for name in ["en", "en-GB", "en-US"] {
        Dictionary::load(format!("dictionaries/en/{name}.spelld").as_ref()).unwrap();
    }
}

#[test]
fn the_parts_of_compounds_are_checked_too() {
    let dictionary = hunspell("COMPOUNDFLAG C\n", "2\ncat/C\ndog/C\n");
    let file = dictionary.as_bytes().to_vec();
    Dictionary::from_bytes(file.clone()).unwrap();
    for (tag, bytes, faulty) in [
        (b"ktxt", "r", b"kfst"),
        (b"ptxt", "   ", b"ptxt"),
        (b"pfst", "\x02", b"ptxt"),
    ] {
        let parts = patched(&section(&file, b"cmpd"), tag, 0, bytes.as_bytes());
        assert_refused(with(&file, |file| file.add(*b"cmpd", &parts)), faulty);
    }
}

#[test]
fn a_key_may_have_very_many_spellings() {
    let spelling = |bits: u32| (0..16).map(move |at| ['a', 'A'][(bits >> at & 1) as usize]);
    let list: String = (0..1 << 16)
        .flat_map(|bits| spelling(bits).chain(['\n']))
        .collect();
    let layers = Layers::from(Dictionary::from_bytes(list.into()).unwrap());
    assert_eq!(layers.spellings(&"a".repeat(16)).len(), 1 << 16);
}

#[test]
fn a_word_with_many_readings_and_respellings_gets_its_verdict() {
    let rules = "COMPOUNDMIN 1\nCOMPOUNDFLAG C\nCHECKCOMPOUNDREP\nREP 9002\nREP ^a b\n";
    let aff = format!("{rules}{}REP ^a c\n", "REP a x\n".repeat(9_000));
    let run = "a".repeat(29);
    let dic = format!("5\na/C\naa/C\naaa/C\nb{run}\nc{run}a\n");
    let speller = Speller::typo(hunspell(&aff, &dic), Settings::default());
    assert!(!speller.knows(&format!("a{run}")));
    assert!(speller.knows(&run));
    // It is a respelling away from a word too, but by a row past those that are tried.
    assert!(speller.knows(&format!("aa{run}")));
}
