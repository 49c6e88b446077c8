//! Requests in, responses out: the one synchronous service behind every front.
//!
//! A call validates its request, takes a snapshot of the dictionaries and metrics so that it sees
//! one version of each from start to end, and then asks the speller.

mod admin;
mod aliases;
mod compare;
mod complete;
mod correct;
mod dictionaries;
mod error;
mod evaluate;
mod extra_words;
pub mod limits;
mod list;
mod metric;
mod snapshot;
mod stream;
mod text;
mod word_file;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use spelld_registry::Registry;

pub use aliases::{AliasTables, AliasesError, PARAMETER as ALIASES_PARAMETER};
pub use dictionaries::{DEFAULT_DICTIONARY, Dictionaries, DictionariesError, DictionarySource};
pub use error::ServiceError;
pub use evaluate::OnProgress;
pub use extra_words::{ExtraWords, PROJECT_WORDS, add_project_word, project_words};
pub use list::{Reloads, describe};
use snapshot::Snapshot;
pub use spelld_text::KeepGoing;
pub use stream::StreamState;
pub use word_file::{
    WordError, WordFile, WordFileError, listed_word, read_given_words, storable_word,
};

/// The metric of a correction that names none.
const DEFAULT_CORRECTING_METRIC: &str = spelld_speller::typo::NAME;
/// The metric of a comparison that names none: `typo` is asymmetric, and takes only words.
const DEFAULT_COMPARING_METRIC: &str = "damerau-levenshtein";

/// Answers the calls of `spelld.v1.SpellerService`.
pub struct Service {
    aliases: Arc<AliasTables>,
    dictionaries: Arc<Dictionaries>,
    registry: Registry,
}

impl Service {
    /// A service over these dictionaries and metrics.
    pub fn new(dictionaries: Dictionaries, registry: Registry) -> Self {
        Self {
            aliases: Arc::default(),
            dictionaries: Arc::new(dictionaries),
            registry,
        }
    }

    /// Lets requests name these alias tables.
    pub fn with_aliases(mut self, aliases: AliasTables) -> Self {
        self.aliases = Arc::new(aliases);
        self
    }

    /// Reads every dictionary's user words now, instead of when it is first asked for.
    pub fn open_dictionaries(&self) -> Result<(), ServiceError> {
        (self.dictionaries.names()).try_for_each(|name| self.dictionaries.get(name).map(drop))
    }

    /// Builds every search table now, and those of each change before it is served, so that no
    /// request has to wait for one.
    pub fn warm(&self) {
        self.dictionaries.warm();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            aliases: Arc::clone(&self.aliases),
            dictionaries: Arc::clone(&self.dictionaries),
            changes: self.dictionaries.changes(),
            metrics: self.registry.snapshot(),
        }
    }
}

/// Reads an enum's number, which a client may have taken from a later version.
fn known_value<Enum: TryFrom<i32>>(field: &'static str, value: i32) -> Result<Enum, ServiceError> {
    Enum::try_from(value)
        .map_err(|_| ServiceError::invalid(field, format!("{value} is not a known {field}")))
}

/// On the wire, a name that is left out is empty.
fn or_default<'a>(name: &'a str, default: &'a str) -> &'a str {
    if name.is_empty() { default } else { name }
}

/// Whatever a panic left half done under a lock, the next change puts right.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Narrows a count to its size on the wire.
fn wire_count(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
