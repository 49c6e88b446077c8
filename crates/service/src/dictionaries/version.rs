//! The last good content of a file, as requests see it.

use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use crate::lock;

/// It is locked only for a moment, unlike the file's reader, which may take a minute.
pub struct Latest<T>(Mutex<Version<T>>);

#[derive(Clone)]
pub struct Version<T> {
    pub content: T,
    /// How many have come before it.
    pub revision: u64,
    /// How often the file has had a new problem.
    pub refusals: u64,
    /// Why the file's present content is not the one served.
    pub problem: Option<String>,
}

impl<T: Clone> Latest<T> {
    pub fn new(content: T) -> Self {
        Self(Mutex::new(Version {
            content,
            revision: 0,
            refusals: 0,
            problem: None,
        }))
    }

    pub fn get(&self) -> Version<T> {
        lock(&self.0).clone()
    }

    pub fn replace(&self, content: T) {
        let mut version = lock(&self.0);
        version.content = content;
        version.revision += 1;
    }

    /// Records how the last attempt to read the file at `path` ended, and logs it if that is news.
    pub fn report<V>(&self, path: &Path, outcome: &Result<V, impl Display>) {
        let problem = outcome.as_ref().err().map(ToString::to_string);
        let earlier = std::mem::replace(&mut lock(&self.0).problem, problem.clone());
        match problem {
            _ if problem == earlier => {}
            Some(problem) => {
                lock(&self.0).refusals += 1;
                tracing::warn!(problem, "the last good version serves on");
            }
            None => tracing::info!(path = &*path.to_string_lossy(), "a file is good again"),
        }
    }
}
