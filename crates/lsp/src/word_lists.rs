//! The user's own word list and each project's, read again whenever their files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spelld_service::{ExtraWords, PROJECT_WORDS, WordFile, add_project_word, project_words};
use spelld_watch::Stamp;

use crate::handshake::Session;

type Stamps = Vec<Option<Stamp>>;

pub struct WordLists {
    mine: WordFile,
    workspace_folders: Vec<PathBuf>,
    /// The user's words and a project's together, by the path of the project's list.
    loaded: HashMap<Option<PathBuf>, (Stamps, Arc<ExtraWords>)>,
    troubles: Vec<String>,
}

impl WordLists {
    pub fn new(session: &Session) -> Self {
        let settings = &session.settings;
        Self {
            mine: WordFile::of(&settings.state_dir, &settings.options.dictionary),
            workspace_folders: session.workspace_folders.clone(),
            loaded: HashMap::new(),
            troubles: Vec::new(),
        }
    }

    /// The same `Arc` comes back for as long as the lists of `document` stay the same.
    pub fn words_for(&mut self, document: Option<&Path>) -> Arc<ExtraWords> {
        let project = document.and_then(Path::parent).and_then(project_words);
        let files = [&self.mine].into_iter().chain(&project);
        let stamps: Stamps = files.map(|file| Stamp::of(file.path())).collect();
        let key = project.as_ref().map(|list| list.path().to_owned());
        if let Some((_, words)) = self.loaded.get(&key).filter(|(then, _)| *then == stamps) {
            return Arc::clone(words);
        }
        let (words, errors) = ExtraWords::read(Some(&self.mine), project.as_ref());
        let describe = |error| format!("a word list is not in use: {error}");
        self.troubles.extend(errors.into_iter().map(describe));
        let words = Arc::new(words);
        self.loaded.insert(key, (stamps, Arc::clone(&words)));
        words
    }

    /// Why lists could not be read, since this was last asked.
    pub fn take_troubles(&mut self) -> Vec<String> {
        std::mem::take(&mut self.troubles)
    }

    /// The list that serves `document`, or else a new one at the root of its workspace or repository.
    pub fn project_list(&self, document: Option<&Path>) -> Option<WordFile> {
        let folder = document?.parent()?;
        let is_root = |above: &&Path| {
            self.workspace_folders.iter().any(|root| root == above) || above.join(".git").exists()
        };
        let new_list = || Some(folder.ancestors().find(is_root)?.join(PROJECT_WORDS));
        project_words(folder).or_else(|| new_list().map(WordFile::at))
    }

    pub fn add_to_mine(&self, word: String) -> Result<(), String> {
        self.mine.add(&[word]).map_err(|error| error.to_string())
    }

    pub fn add_to_project(&self, word: String, document: Option<&Path>) -> Result<(), String> {
        let list = (self.project_list(document)).ok_or("the document is in no project")?;
        add_project_word(&list, word).map_err(|error| error.to_string())
    }
}
