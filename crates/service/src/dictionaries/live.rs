//! Changes dictionaries while they are served: by a call, or because a file has changed.

use std::sync::Arc;
use std::thread;

use spelld_input::Entry;
use spelld_watch::Watch;

use super::Dictionaries;
use super::file::Cause;
use super::user_words::{UserWords, removing};
use crate::ServiceError;
use crate::word_file::{Edit, WordList};

/// Each has a thread, so that building a large dictionary holds up no user's word.
pub struct Watches {
    files: Option<Arc<Watch>>,
    lists: Option<Arc<Watch>>,
}

impl Dictionaries {
    /// Says how many of the words are new to the user's list.
    pub(crate) fn add_words(&self, name: &str, words: Vec<String>) -> Result<usize, ServiceError> {
        self.edit(name, |list| Edit::adding(list, words))
    }

    /// Says how many spellings were deleted or hidden.
    pub(crate) fn remove_words(&self, name: &str, words: &[String]) -> Result<usize, ServiceError> {
        self.refresh(name)?;
        let served = self.get(name)?;
        self.edit(name, |list| {
            removing(list, words, &served.under, &served.layers)
        })
    }

    pub(crate) fn user_words(&self, name: &str) -> Result<Vec<Entry>, ServiceError> {
        Ok(self.refresh(name)?.entries())
    }

    /// Reads every changed file now, however many words it loses.
    pub(crate) fn reload(&self) {
        let watch = self.watches.get().and_then(|it| it.files.as_deref());
        for file in &self.files {
            file.reload(Cause::Operator, watch);
            self.publish();
        }
        for name in self.lists.keys() {
            // Any error is kept as the dictionary's problem.
            let _ = self.refresh(name);
        }
    }

    /// Follows changes in the files until the dictionaries are dropped.
    pub(crate) fn watch(self: &Arc<Self>) {
        self.watches.get_or_init(|| Watches {
            files: (!self.files.is_empty()).then(|| self.keep_looking(Self::look_at_files)),
            lists: (!self.lists.is_empty()).then(|| self.keep_looking(Self::look_at_lists)),
        });
    }

    fn keep_looking(self: &Arc<Self>, look: fn(&Self, &Watch)) -> Arc<Watch> {
        let watch = Arc::new(Watch::start());
        // The first look starts the following, which must not wait for the thread.
        look(self, &watch);
        let (dictionaries, waiter) = (Arc::downgrade(self), Arc::clone(&watch));
        thread::spawn(move || {
            loop {
                waiter.wait();
                let Some(dictionaries) = dictionaries.upgrade() else {
                    return;
                };
                look(&dictionaries, &waiter);
            }
        });
        watch
    }

    fn look_at_files(&self, watch: &Watch) {
        self.files.iter().for_each(|file| file.follow(watch));
        for file in &self.files {
            file.reload(Cause::Watcher, Some(watch));
            self.publish();
        }
    }

    fn look_at_lists(&self, watch: &Watch) {
        self.lists.values().for_each(|list| list.follow(watch));
        self.refresh_lists(Some(watch));
    }

    pub(crate) fn refresh_lists(&self, watch: Option<&Watch>) {
        self.lists.values().for_each(|list| list.look(watch));
        self.publish();
    }

    fn edit(
        &self,
        name: &str,
        plan: impl FnOnce(&WordList) -> Edit,
    ) -> Result<usize, ServiceError> {
        let outcome = self.list(name)?.edit(self.list_watch(), plan);
        self.publish();
        Ok(outcome?)
    }

    fn refresh(&self, name: &str) -> Result<&UserWords, ServiceError> {
        let list = self.list(name)?;
        list.refresh(self.list_watch())?;
        self.publish();
        Ok(list)
    }

    fn list(&self, name: &str) -> Result<&UserWords, ServiceError> {
        let (name, _) = self.stack(name)?;
        self.lists.get(name).ok_or(ServiceError::NoStateFolder)
    }

    fn list_watch(&self) -> Option<&Watch> {
        self.watches.get()?.lists.as_deref()
    }
}
