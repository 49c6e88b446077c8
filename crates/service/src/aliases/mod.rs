//! Alias tables, which let `Bob` stand for `Robert` under any metric.

mod scorer;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use spelld_input::{Alias, InputError, read_aliases};
use unicode_normalization::UnicodeNormalization;

use crate::ServiceError;
pub(crate) use scorer::WithAliases;

/// The parameter that names a table. Every metric but `typo` takes it, and none sees it.
pub const PARAMETER: &str = "aliases";

const ENGLISH_NAME: &str = "en";
static ENGLISH: &[u8] = include_bytes!("../../aliases/en.tsv");

/// Why the alias tables could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum AliasesError {
    /// Two files have this name.
    #[error("alias table \"{0}\" is given twice")]
    Repeated(String),
    /// The file is missing or unreadable.
    #[error("cannot read alias table {}", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    /// The file is no alias table.
    #[error("cannot use alias table {}", .0.display())]
    Malformed(PathBuf, #[source] InputError),
}

/// Alias tables by name. There is always `en`: the embedded one, unless replaced.
#[derive(Default)]
pub struct AliasTables {
    loaded: BTreeMap<String, Arc<AliasTable>>,
    english: OnceLock<Arc<AliasTable>>,
}

impl AliasTables {
    /// Loads each file under its name, or none.
    pub fn load(files: &[(String, PathBuf)]) -> Result<Self, AliasesError> {
        let mut tables = Self::default();
        for (name, path) in files {
            let bytes = fs::read(path).map_err(|e| AliasesError::Unreadable(path.clone(), e))?;
            let table =
                AliasTable::read(&bytes).map_err(|e| AliasesError::Malformed(path.clone(), e))?;
            if tables.loaded.insert(name.clone(), table.into()).is_some() {
                return Err(AliasesError::Repeated(name.clone()));
            }
        }
        Ok(tables)
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Arc<AliasTable>, ServiceError> {
        match self.loaded.get(name) {
            Some(table) => Ok(table),
            None if name == ENGLISH_NAME => Ok(self.english.get_or_init(|| {
                Arc::new(AliasTable::read(ENGLISH).expect("the embedded table is well formed"))
            })),
            None => {
                let others = self.loaded.keys().filter(|name| *name != ENGLISH_NAME);
                Err(ServiceError::NotFound {
                    kind: "alias table",
                    name: name.to_owned(),
                    existing: others.cloned().chain([ENGLISH_NAME.to_owned()]).collect(),
                })
            }
        }
    }
}

/// The full names of each nickname, all in lower case.
pub(crate) struct AliasTable(HashMap<String, Vec<String>>);

impl AliasTable {
    fn read(bytes: &[u8]) -> Result<Self, InputError> {
        let fold = |text: &str| text.to_lowercase().nfc().collect::<String>();
        let mut by_nickname: HashMap<_, Vec<_>> = HashMap::new();
        for Alias { nickname, name } in read_aliases(bytes)? {
            by_nickname
                .entry(fold(&nickname))
                .or_default()
                .push(fold(&name));
        }
        for names in by_nickname.values_mut() {
            names.sort_unstable();
            names.dedup();
        }
        Ok(Self(by_nickname))
    }

    fn full_names(&self, word: &str) -> &[String] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }
}
