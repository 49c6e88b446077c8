//! The word lists of each source, read once for all the sources of a project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use spelld_proto::Options;
use spelld_service::{ExtraWords, WordFile, project_words};

use crate::backend::Backend;
use crate::resources::state_dir;
use crate::sources::Source;

pub struct Projects {
    /// The user's own list, if the backend may not have it.
    mine: Option<WordFile>,
    by_path: Mutex<HashMap<Option<PathBuf>, Arc<ExtraWords>>>,
}

impl Projects {
    pub fn new(backend: &Backend, options: &Options) -> Self {
        let state_dir = match backend {
            Backend::InProcess(_) => None,
            // A user with no state folder has no list.
            Backend::Daemon(_) => state_dir(None).ok(),
        };
        Self {
            mine: state_dir.map(|folder| WordFile::of(&folder, &options.dictionary)),
            by_path: Mutex::default(),
        }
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
