//! The project word list of each source, read once however many sources it serves.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use spelld_service::{ExtraWords, project_words};

use crate::sources::Source;

#[derive(Default)]
pub struct Projects {
    by_path: Mutex<HashMap<PathBuf, Arc<ExtraWords>>>,
}

impl Projects {
    /// Standard input belongs to the project of the working directory.
    pub fn words_for(&self, source: &Source) -> Result<Arc<ExtraWords>> {
        let folder = source.path().and_then(Path::parent);
        let Some(list) = project_words(&Path::new(".").join(folder.unwrap_or(Path::new(""))))
        else {
            return Ok(Arc::default());
        };
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        if !by_path.contains_key(list.path()) {
            let words = ExtraWords::new(list.accepted()?);
            by_path.insert(list.path().to_owned(), words.into());
        }
        Ok(Arc::clone(&by_path[list.path()]))
    }
}
