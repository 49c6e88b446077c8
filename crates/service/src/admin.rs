//! Changes what a running service has loaded.

use spelld_input::Mark;
use spelld_proto::{
    AddWordsRequest, AddWordsResponse, ListWordsRequest, ListWordsResponse, ReloadResponse,
    RemoveWordsRequest, RemoveWordsResponse,
};

use crate::limits::{MAX_BATCH_WORDS, at_most};
use crate::list::{describe, describe_refused};
use crate::word_file::storable_words;
use crate::{Service, ServiceError, wire_count};

impl Service {
    /// Answers `AddWords`. It blocks until they are on disk.
    pub fn add_words(&self, request: AddWordsRequest) -> Result<AddWordsResponse, ServiceError> {
        let words = checked(&request.words)?;
        let added = self.dictionaries.add_words(&request.dictionary, words)?;
        Ok(AddWordsResponse {
            added: wire_count(added),
        })
    }

    /// Answers `RemoveWords`. It blocks until the change is on disk.
    pub fn remove_words(
        &self,
        request: RemoveWordsRequest,
    ) -> Result<RemoveWordsResponse, ServiceError> {
        let words = checked(&request.words)?;
        let removed = (self.dictionaries).remove_words(&request.dictionary, &words)?;
        Ok(RemoveWordsResponse {
            removed: wire_count(removed),
        })
    }

    /// Answers `ListWords`.
    pub fn list_words(&self, request: ListWordsRequest) -> Result<ListWordsResponse, ServiceError> {
        let mut listed = ListWordsResponse::default();
        for entry in self.dictionaries.user_words(&request.dictionary)? {
            match entry.mark {
                Mark::AlwaysFlag { .. } => listed.hidden.push(entry.word),
                Mark::None | Mark::NeverSuggest => listed.words.push(entry.word),
            }
        }
        Ok(listed)
    }

    /// Answers `Reload`. It blocks for as long as the slowest trial, and the changed dictionaries
    /// take to build.
    pub fn reload(&self) -> ReloadResponse {
        self.dictionaries.reload();
        let metrics = self.registry.reload();
        ReloadResponse {
            loaded: metrics.plugins().map(|metric| describe(metric)).collect(),
            refused: describe_refused(&metrics),
            dictionaries: self.list_dictionaries().dictionaries,
        }
    }

    /// Takes in what other programs have done to the user words, for a service that does not
    /// [watch](Self::watch). It reads only the files that have changed.
    pub fn refresh_words(&self) {
        self.dictionaries.refresh_lists(None);
    }

    /// Follows changes in the plugin folder, the dictionaries' files and the user words from now on.
    pub fn watch(&self) {
        self.registry.watch();
        self.dictionaries.watch();
    }
}

fn checked(words: &[String]) -> Result<Vec<String>, ServiceError> {
    at_most("words", words.len(), MAX_BATCH_WORDS, "words")?;
    Ok(storable_words(words)?)
}
