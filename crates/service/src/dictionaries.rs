//! The dictionaries being served, by name.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use spelld_speller::{Dictionary, DictionaryError};

/// The dictionary of a request that names none: the embedded English one, unless replaced.
pub const DEFAULT_DICTIONARY: &str = "en";

/// A dictionary's file, and the name to serve it under.
#[derive(Debug, Clone)]
pub struct DictionarySource {
    /// The value for `options.dictionary`.
    pub name: String,
    /// A word list or a compiled dictionary.
    pub path: PathBuf,
}

/// Why the dictionaries could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum DictionariesError {
    /// Two sources have this name.
    #[error("dictionary \"{0}\" is given twice")]
    Repeated(String),
    /// A source is missing, empty or corrupt.
    #[error("cannot load dictionary \"{name}\"")]
    Load {
        /// The source's name.
        name: String,
        /// What is wrong with its file.
        source: DictionaryError,
    },
}

/// Dictionaries by name. There is always a [`DEFAULT_DICTIONARY`].
pub struct Dictionaries(BTreeMap<String, Arc<Dictionary>>);

impl Dictionaries {
    /// Loads every source, or none.
    pub fn load(sources: &[DictionarySource]) -> Result<Self, DictionariesError> {
        let mut by_name = BTreeMap::new();
        for DictionarySource { name, path } in sources {
            if by_name.contains_key(name) {
                return Err(DictionariesError::Repeated(name.clone()));
            }
            let dictionary = Dictionary::load(path).map_err(|source| DictionariesError::Load {
                name: name.clone(),
                source,
            })?;
            by_name.insert(name.clone(), Arc::new(dictionary));
        }
        by_name
            .entry(DEFAULT_DICTIONARY.to_owned())
            .or_insert_with(|| Arc::new(Dictionary::english()));
        Ok(Self(by_name))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Arc<Dictionary>> {
        self.0.get(name)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Arc<Dictionary>)> {
        self.0.iter()
    }
}
