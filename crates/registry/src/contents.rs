//! Remembers the verdict on each content of a plugin file, whatever its name.
//!
//! A library is never unloaded and a trial can take seconds, so the same bytes are judged once.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::{BuildHasher, RandomState},
    mem,
    sync::Arc,
};

use crate::{LoadError, LoadedMetric};

/// A hash of a file's bytes, under a key that is random for each process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentId(u64);

pub type Verdict = Result<Vec<LoadedMetric>, Arc<LoadError>>;

#[derive(Debug, Default)]
pub struct Contents {
    hasher: RandomState,
    /// `None` until the trial ends.
    verdicts: HashMap<ContentId, Option<Verdict>>,
    untried: Vec<(ContentId, Vec<u8>)>,
}

impl Contents {
    /// Queues `library` for a trial, unless it has been seen before.
    pub fn submit(&mut self, library: Vec<u8>) -> ContentId {
        let id = ContentId(self.hasher.hash_one(&library));
        if let Entry::Vacant(new) = self.verdicts.entry(id) {
            new.insert(None);
            self.untried.push((id, library));
        }
        id
    }

    /// Empties the queue. The caller owes a [`record`](Self::record) for each.
    pub fn take_untried(&mut self) -> Vec<(ContentId, Vec<u8>)> {
        mem::take(&mut self.untried)
    }

    pub fn record(&mut self, id: ContentId, verdict: Result<Vec<LoadedMetric>, LoadError>) {
        self.verdicts.insert(id, Some(verdict.map_err(Arc::new)));
    }

    pub fn verdict(&self, id: ContentId) -> Option<&Verdict> {
        self.verdicts.get(&id)?.as_ref()
    }

    /// Forgets the refusals that the system may be to blame for, such as a full disk or a library
    /// that was not installed.
    pub fn forget_system_failures(&mut self) {
        self.verdicts.retain(|_, verdict| {
            !matches!(verdict, Some(Err(error))
                if matches!(**error, LoadError::Io { .. } | LoadError::Unloadable(_)))
        });
    }
}
