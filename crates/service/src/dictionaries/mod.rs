//! The dictionaries being served, by name.
//!
//! A name is a [`stack`] of sources and user words. Each of those keeps its own last good version,
//! built aside, and after any change the stacks are laid anew, which copies only pointers. A
//! request takes its stack with no lock, and keeps it to its end.

mod file;
mod live;
mod stack;
mod tiers;
mod user_words;
mod version;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use spelld_speller::{DictionaryError, Layers};

use self::file::SourceFile;
use self::live::Watches;
use self::stack::{Lists, Served, Source, Stack};
use self::user_words::UserWords;
use crate::{ServiceError, WordFile, lock, or_default};

/// The dictionary of a request that names none: the embedded English one, unless replaced.
pub const DEFAULT_DICTIONARY: &str = "en";

/// One layer of a dictionary.
#[derive(Debug, Clone)]
pub struct DictionarySource {
    /// The value for `options.dictionary`.
    pub name: String,
    /// A dictionary's file, or the bare name of a built-in one.
    pub path: PathBuf,
}

/// A source is missing, empty or corrupt.
#[derive(Debug, thiserror::Error)]
#[error("cannot load dictionary \"{name}\"")]
pub struct DictionariesError {
    /// The source's name.
    pub name: String,
    /// What is wrong with its file.
    pub source: DictionaryError,
}

/// Dictionaries by name. The built-in names are always among them.
pub struct Dictionaries {
    stacks: BTreeMap<String, Stack>,
    files: Vec<Arc<SourceFile>>,
    lists: Lists,
    /// Held while stacks are laid, so that an older one never replaces a newer.
    laying: Mutex<()>,
    changes: AtomicU64,
    keeps_warm: AtomicBool,
    watches: OnceLock<Watches>,
}

impl Dictionaries {
    /// Loads every source, or none. Sources with one name are stacked in order.
    pub fn load(sources: &[DictionarySource]) -> Result<Self, DictionariesError> {
        let built_in = Layers::BUILT_IN.map(|name| (name, Source::BuiltIn(name, Arc::default())));
        let built_in = BTreeMap::from(built_in);
        let mut files = BTreeMap::new();
        let mut by_name = BTreeMap::<String, Vec<Source>>::new();
        for source in sources {
            let layer = match Layers::built_in_name(&source.path) {
                Some(name) => built_in[name].clone(),
                None => Source::File(load_once(source, &mut files)?),
            };
            by_name.entry(source.name.clone()).or_default().push(layer);
        }
        for (name, source) in built_in {
            by_name.entry(name.into()).or_insert_with(|| vec![source]);
        }
        let stack = |(name, sources): (String, _)| (name.clone(), Stack::new(name, sources));
        Ok(Self {
            stacks: by_name.into_iter().map(stack).collect(),
            files: files.into_values().collect(),
            lists: Lists::new(),
            laying: Mutex::default(),
            changes: AtomicU64::default(),
            keeps_warm: AtomicBool::default(),
            watches: OnceLock::new(),
        })
    }

    /// Lays on each dictionary its user words from this state folder, once it is asked for.
    pub fn with_user_words(mut self, state_dir: &Path) -> Self {
        let list = |name: &String| (name.clone(), UserWords::new(WordFile::of(state_dir, name)));
        self.lists = self.stacks.keys().map(list).collect();
        self
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.stacks.keys().map(String::as_str)
    }

    /// The latest revision of the dictionary `name`, or of the default one if that is empty.
    pub(crate) fn get(&self, name: &str) -> Result<Arc<Served>, ServiceError> {
        let (_, stack) = self.stack(name)?;
        if let Some(served) = stack.served.load_full() {
            return Ok(served);
        }
        for owner in stack.lists() {
            if let Some(list) = self.lists.get(owner) {
                list.open(|| stack.language())?;
            }
        }
        let _laying = lock(&self.laying);
        let served = Arc::new(stack.compose(&self.lists));
        stack.served.store(Some(Arc::clone(&served)));
        Ok(served)
    }

    pub(crate) fn problems(&self, name: &str) -> Vec<String> {
        let stack = self.stacks.get(name);
        stack.map_or_else(Vec::new, |stack| stack.problems(&self.lists))
    }

    /// How many new contents of the sources' files were loaded, and how many were refused.
    pub(crate) fn reloads(&self) -> (u64, u64) {
        let versions = self.files.iter().map(|file| file.latest.get());
        versions.fold((0, 0), |(loaded, refused), version| {
            (loaded + version.revision, refused + version.refusals)
        })
    }

    /// Rises after any dictionary has changed.
    pub(crate) fn changes(&self) -> u64 {
        self.changes.load(Ordering::Acquire)
    }

    pub(crate) fn warm(&self) {
        self.keeps_warm.store(true, Ordering::Relaxed);
        // One that cannot be opened says so to each request for it.
        let opened = self.names().filter_map(|name| self.get(name).ok());
        opened.for_each(|served| served.layers.warm());
    }

    fn stack(&self, name: &str) -> Result<(&String, &Stack), ServiceError> {
        let name = or_default(name, DEFAULT_DICTIONARY);
        let found = self.stacks.get_key_value(name);
        found.ok_or_else(|| ServiceError::NotFound {
            kind: "dictionary",
            name: name.to_owned(),
            existing: self.stacks.keys().cloned().collect(),
        })
    }

    /// Serves the latest version of every file.
    fn publish(&self) {
        let _laying = lock(&self.laying);
        for stack in self.stacks.values() {
            let Some(old) = stack.served.load_full() else {
                continue;
            };
            let new = stack.compose(&self.lists);
            if new.revision != old.revision {
                if self.keeps_warm.load(Ordering::Relaxed) {
                    new.layers.warm();
                }
                stack.served.store(Some(new.into()));
                self.changes.fetch_add(1, Ordering::Release);
            }
        }
    }
}

fn load_once(
    DictionarySource { name, path }: &DictionarySource,
    files: &mut BTreeMap<PathBuf, Arc<SourceFile>>,
) -> Result<Arc<SourceFile>, DictionariesError> {
    // Links are not followed: two that lead to one file now may not later.
    let file = match files.entry(path::absolute(path).unwrap_or_else(|_| path.clone())) {
        Entry::Occupied(loaded) => loaded.into_mut(),
        Entry::Vacant(new) => {
            let loaded = SourceFile::load(path).map_err(|source| DictionariesError {
                name: name.clone(),
                source,
            });
            new.insert(loaded?.into())
        }
    };
    Ok(Arc::clone(file))
}
