//! Adds to each request about a text the words of that text's project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use spelld_proto::{Format, Options};
use spelld_service::{ExtraWords, WordFile, project_words};

use crate::backend::{Backend, BackendArgs};
use crate::options::RankingArgs;
use crate::resources::state_dir_if_any;
use crate::sources::Source;

/// A backend, and what `check` and `fix` send it beside each text.
pub struct Projects {
    pub backend: Backend,
    /// Before a project's words are added.
    options: Options,
    /// The user's own list, if the backend may not have it.
    mine: Option<WordFile>,
    /// A list is read once for all the sources of its project.
    by_path: Mutex<HashMap<Option<PathBuf>, Arc<ExtraWords>>>,
}

impl Projects {
    pub fn open(args: &BackendArgs, ranking: RankingArgs) -> Result<Self> {
        let backend = args.open(ranking.metric.as_slice())?;
        let options = ranking.into_options(&args.resources.dictionaries)?;
        let state_dir = match backend {
            Backend::InProcess(_) => None,
            // A user with no state folder has no list.
            Backend::Daemon(_) => state_dir_if_any(None)?,
        };
        Ok(Self {
            mine: state_dir.map(|folder| WordFile::of(&folder, &options.dictionary)),
            backend,
            options,
            by_path: Mutex::default(),
        })
    }

    pub fn options_for(&self, text: &str, format: Format, words: &ExtraWords) -> Result<Options> {
        let check = |request| self.backend.check(request);
        words.options_for(text, format, &self.options, check)
    }

    /// Standard input belongs to the project of the working directory.
    pub fn words_for(&self, source: &Source) -> Result<Arc<ExtraWords>> {
        let folder = source.path().and_then(Path::parent);
        let list = project_words(&Path::new(".").join(folder.unwrap_or(Path::new(""))));
        let path = list.as_ref().map(|list| list.path().to_owned());
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        if !by_path.contains_key(&path) {
            let (words, errors) = ExtraWords::read(self.mine.as_ref(), list.as_ref());
            errors.into_iter().next().map_or(Ok(()), Err)?;
            by_path.insert(path.clone(), words.into());
        }
        Ok(Arc::clone(&by_path[&path]))
    }
}
