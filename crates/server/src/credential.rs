//! The file of a token, key or certificate.

use std::fs;
use std::path::{Path, PathBuf};

use crate::AccessError;

/// A file that holds a token, a key or certificates. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone)]
pub struct Credential {
    path: PathBuf,
    /// What a pipe held, since that can be read only once.
    piped: Option<String>,
}

impl Credential {
    /// If `path` is a pipe, this waits for all of it.
    pub fn open(path: PathBuf) -> Result<Self, AccessError> {
        let piped = (!path.is_file()).then(|| read(&path)).transpose()?;
        Ok(Self { path, piped })
    }

    /// What it holds now, less any byte order mark.
    pub fn text(&self) -> Result<String, AccessError> {
        self.piped.clone().map_or_else(|| read(&self.path), Ok)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, unless what it holds cannot change.
    pub(crate) fn followed(&self) -> Option<PathBuf> {
        self.piped.is_none().then(|| self.path.clone())
    }

    pub(crate) fn unusable(&self, reason: impl ToString) -> AccessError {
        AccessError::Unusable {
            path: self.path.clone(),
            reason: reason.to_string(),
        }
    }
}

fn read(path: &Path) -> Result<String, AccessError> {
    let bytes = fs::read(path).map_err(|cause| AccessError::Read {
        path: path.to_owned(),
        cause,
    })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
