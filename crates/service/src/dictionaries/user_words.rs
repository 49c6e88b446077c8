//! The words that a user has added to one dictionary, or hidden in it, ready to search.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use spelld_input::{Entry, Mark};
use spelld_speller::{Dictionary, Language, Layers, Settings, Speller};
use spelld_watch::{SETTLING_TIME, Stamp, Watch};

use super::tiers::Tiers;
use super::version::Latest;
use crate::word_file::{Changes, Edit, WordList};
use crate::{WordFile, WordFileError, lock};

pub struct UserWords {
    file: WordFile,
    state: Mutex<State>,
    /// Set once a request has needed the words. Until then, an edit compiles nothing.
    latest: OnceLock<Latest<Vec<Arc<Dictionary>>>>,
}

struct State {
    list: WordList,
    tiers: Option<Tiers>,
    /// Of the file when it was last found broken.
    refused: Option<Stamp>,
}

impl UserWords {
    pub fn new(file: WordFile) -> Self {
        Self {
            state: Mutex::new(State {
                list: WordList::new(file.clone()),
                tiers: None,
                refused: None,
            }),
            latest: OnceLock::new(),
            file,
        }
    }

    /// Reads and compiles the words, unless that has been done.
    pub fn open(&self, language: impl FnOnce() -> Language) -> Result<(), WordFileError> {
        let mut state = lock(&self.state);
        if state.tiers.is_none() {
            state.list.refresh(None)?;
            state.list.take_changes();
            let tiers = Tiers::new(state.list.entries(), language());
            let tiers = tiers.map_err(|cause| self.file.broken(cause))?;
            (self.latest).get_or_init(|| Latest::new(tiers.dictionaries()));
            state.tiers = Some(tiers);
        }
        Ok(())
    }

    pub fn latest(&self) -> Option<&Latest<Vec<Arc<Dictionary>>>> {
        self.latest.get()
    }

    pub fn follow(&self, watch: &Watch) {
        watch.follow_file(self.file.path());
    }

    /// Takes in a change that another program has made.
    pub fn look(&self, watch: Option<&Watch>) {
        let now = Stamp::of(self.file.path());
        let state = lock(&self.state);
        if state.tiers.is_none() || now == state.refused.or(state.list.stamp()) {
            return;
        }
        drop(state);
        thread::sleep(SETTLING_TIME);
        // Any error is kept as the problem.
        let _ = self.refresh(watch);
    }

    pub fn refresh(&self, watch: Option<&Watch>) -> Result<(), WordFileError> {
        let mut state = lock(&self.state);
        let stamp = Stamp::of(self.file.path());
        let outcome = state.list.refresh(watch);
        state.refused = stamp.filter(|_| matches!(outcome, Err(WordFileError::Broken { .. })));
        if let Some(latest) = self.latest.get() {
            latest.report(self.file.path(), &outcome);
        }
        self.compile(&mut state).and(outcome)
    }

    pub fn entries(&self) -> Vec<Entry> {
        lock(&self.state).list.entries()
    }

    pub fn edit(
        &self,
        watch: Option<&Watch>,
        plan: impl FnOnce(&WordList) -> Edit,
    ) -> Result<usize, WordFileError> {
        let mut state = lock(&self.state);
        let outcome = state.list.edit(watch, plan);
        if let (Ok(_), Some(latest)) = (&outcome, self.latest.get()) {
            state.refused = None;
            latest.report(self.file.path(), &outcome);
        }
        // Even an edit that failed may have found other programs' words.
        self.compile(&mut state).and(outcome)
    }

    fn compile(&self, State { list, tiers, .. }: &mut State) -> Result<(), WordFileError> {
        let (Some(tiers), Some(latest)) = (tiers, self.latest.get()) else {
            return Ok(());
        };
        let compiled = match list.take_changes() {
            Changes::Added(entries) if entries.is_empty() => return Ok(()),
            Changes::Added(entries) => tiers.add(entries, || list.entries()),
            Changes::Other => {
                Tiers::new(list.entries(), tiers.language().clone()).map(|new| *tiers = new)
            }
        };
        compiled.map_err(|cause| self.file.broken(cause))?;
        latest.replace(tiers.dictionaries());
        Ok(())
    }
}

/// The edit that takes `words` out of the dictionary `whole`, which is `list` on top of `under`.
pub fn removing(list: &WordList, words: &[String], under: &Layers, whole: &Layers) -> Edit {
    let mut edit = Edit::default();
    let speller = Speller::typo(under.clone(), Settings::default());
    for word in words.iter().filter(|word| !list.hides(word)) {
        let mut beneath = under.spellings(word);
        // A compound is accepted without being listed.
        if beneath.is_empty() && speller.knows(word) {
            beneath.push(word);
        }
        let spellings = if list.accepts(word) || beneath.contains(&word.as_str()) {
            vec![word.as_str()]
        } else {
            whole.spellings(word)
        };
        for spelling in spellings {
            if list.accepts(spelling) {
                edit.deleted.insert(spelling.to_owned());
            }
            if beneath.contains(&spelling) && !list.hides(spelling) {
                let hidden = Mark::AlwaysFlag { replacement: None };
                edit.written.insert(spelling.to_owned(), hidden);
            }
        }
    }
    edit
}
