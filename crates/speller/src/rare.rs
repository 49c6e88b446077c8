//! Words too rare to accept, as they are more often slips, but too real to rewrite unasked.

use std::path::Path;

use bytes::Bytes;
use spelld_index::{FileReader, FileWriter, FormatError, Tag};

use crate::fold::key_of;
use crate::hashed::{HashedTable, hash_key};
use crate::{DictionaryError, Language};

const TABLE: Tag = *b"tabl";

/// A set of words, kept only as hashes.
pub struct RareWords {
    file: Bytes,
    keys: HashedTable<0>,
}

impl RareWords {
    /// Loads a word list. Its counts are ignored.
    pub fn load(path: &Path, language: &Language) -> Result<Self, DictionaryError> {
        DictionaryError::reading(path, |bytes| {
            let entries = spelld_input::read_word_list(&bytes)?;
            let hashes = entries
                .iter()
                .map(|entry| (hash_key(&key_of(&entry.word, language.casing())), []));
            let mut file = FileWriter::default();
            file.add(TABLE, &HashedTable::bytes_of(hashes));
            Ok(Self::open(file.finish())?)
        })
    }

    pub(crate) fn open(file: Bytes) -> Result<Self, FormatError> {
        let keys = HashedTable::open(&FileReader::open_trusted(file.clone())?, TABLE)?;
        Ok(Self { file, keys })
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    pub(crate) fn contains(&self, key: &str) -> bool {
        self.keys.get(hash_key(key)).is_some()
    }
}
