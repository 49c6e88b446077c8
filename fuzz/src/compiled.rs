//! Mutates compiled files a section at a time, so that checksums and lengths stay right.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use spelld_index::{FileReader, FileWriter, Index, Tag};

/// How much a section may grow in one mutation.
const GROWTH: usize = 256;

/// Overwrites the first `size` bytes of `data` with a mutation of `file`. Returns the new size.
pub fn mutate(file: &[u8], data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mutated = mutated(file, &mut Rng::with_seed(seed.into()));
    if mutated.len() > most {
        return size.min(most);
    }
    data[..mutated.len()].copy_from_slice(&mutated);
    mutated.len()
}

/// A section may itself be a file.
fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let Ok(file) = FileReader::open_trusted(bytes.to_vec().into()) else {
        return with_bytes_changed(bytes, rng);
    };
    let mut sections = sections_of(&file);
    if sections.is_empty() {
        return with_bytes_changed(bytes, rng);
    }
    let at = rng.usize(..sections.len());
    match rng.u8(..16) {
        0 => drop(sections.remove(at)),
        // The first of a name is the one that is read.
        1..4 => drop(sections.splice(..0, with_key_changed(&file, rng).unwrap_or_default())),
        _ => sections[at].1 = mutated(&sections[at].1, rng),
    }
    let mut file = FileWriter::default();
    for (at, (tag, content)) in sections.iter().enumerate() {
        if sections[..at].iter().all(|(earlier, _)| earlier != tag) {
            file.add(*tag, content);
        }
    }
    file.finish().into()
}

fn sections_of(file: &FileReader) -> Vec<(Tag, Vec<u8>)> {
    let sections = file.sections();
    sections
        .map(|(tag, content)| (tag, content.into()))
        .collect()
}

/// Most sections are arrays whose length is checked, so most changes keep it.
fn with_bytes_changed(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed.resize(bytes.len() + GROWTH, 0);
    let length = fuzzer_mutate(&mut changed, bytes.len(), bytes.len() + GROWTH);
    changed.truncate(if rng.bool() { bytes.len() } else { length });
    changed
}

/// The sections of an index that is whole, but has a key that nothing else in the file expects.
fn with_key_changed(file: &FileReader, rng: &mut Rng) -> Option<Vec<(Tag, Vec<u8>)>> {
    let index = Index::open(file).ok()?;
    let mut keys: Vec<String> = index.keys().iter().map(Into::into).collect();
    let key = rng.choice(keys.iter_mut())?;
    let changed = with_bytes_changed(key.as_bytes(), rng);
    *key = String::from_utf8_lossy(&changed).into();
    keys.sort();
    let mut file = FileWriter::default();
    Index::write(&mut file, keys.iter().map(String::as_str)).ok()?;
    Some(sections_of(&FileReader::open(file.finish()).ok()?))
}
