//! A plain text file of a user's own words, shared between processes and a person's editor.
//!
//! [`rows`] says how it is written, [`disk`] changes it so that a crash loses nothing, and
//! [`list`] keeps a copy in memory in step with it.

mod disk;
mod list;
mod rows;

use std::fmt::Write as _;
use std::io;
use std::path::{Path, PathBuf};

use spelld_speller::{DictionaryError, LengthError, checked_word};

pub(crate) use list::{Changes, Edit, WordList};
pub use rows::{listed as listed_word, read_given as read_given_words};

/// Why a string cannot be a user's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WordError {
    /// It is empty or too long.
    #[error(transparent)]
    Length(#[from] LengthError),
    /// It holds a line break, a tab or the like.
    #[error("a word must not hold a control character")]
    ControlCharacter,
}

/// Why a [`WordFile`] could not be read or changed. It is as it was before.
#[derive(Debug, thiserror::Error)]
pub enum WordFileError {
    /// One of the words given cannot be stored.
    #[error("words[{index}]: {cause}")]
    Word {
        /// Its place among them, from 0.
        index: usize,
        /// What is wrong with it.
        cause: WordError,
    },
    /// The system refused, as on a full or read-only disk.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// "read" or "write".
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A line cannot be understood.
    #[error("{}: {cause}", path.display())]
    Broken {
        /// The file.
        path: PathBuf,
        /// The line, and what is wrong with it.
        cause: DictionaryError,
    },
    /// A program that takes no lock has written to the file, and not closed it.
    #[error("{}: a program is still writing it", path.display())]
    BeingWritten {
        /// The file.
        path: PathBuf,
    },
}

/// A list of a user's words at some path. A file that does not exist is an empty list.
///
/// Any number of processes may add to it at once, and a person may edit it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let list = spelld_service::WordFile::at(folder.path().join("words.txt"));
/// list.add(&["zorvix".into(), "C#".into()])?;
/// assert_eq!(list.accepted()?, ["C#", "zorvix"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordFile(PathBuf);

impl WordFile {
    /// The list at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The list that lies on top of the dictionary of this name.
    pub fn of(state_dir: &Path, dictionary: &str) -> Self {
        let mut name = String::new();
        for byte in dictionary.bytes() {
            if byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_') {
                name.push(byte.into());
            } else {
                let _ = write!(name, "%{byte:02X}");
            }
        }
        Self(state_dir.join("words").join(name + ".txt"))
    }

    /// Where the file is, or will be.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The words that the list accepts, sorted. Hidden words are left out.
    pub fn accepted(&self) -> Result<Vec<String>, WordFileError> {
        let mut list = WordList::new(self.clone());
        list.refresh(None)?;
        Ok(list.accepted().map(str::to_owned).collect())
    }

    /// Adds all of the words or none, under the file's lock. They are on disk when it returns.
    pub fn add(&self, words: &[String]) -> Result<(), WordFileError> {
        let words = storable_words(words)?;
        let mut list = WordList::new(self.clone());
        list.edit(None, |list| Edit::adding(list, words)).map(drop)
    }

    fn cannot(&self, action: &'static str) -> impl Fn(io::Error) -> WordFileError {
        move |cause| WordFileError::Io {
            action,
            path: self.0.clone(),
            cause,
        }
    }

    pub(crate) fn broken(&self, cause: DictionaryError) -> WordFileError {
        let path = self.0.clone();
        WordFileError::Broken { path, cause }
    }
}

/// A word as it is stored: trimmed and normalised.
pub fn storable_word(word: &str) -> Result<String, WordError> {
    // Normalising drops invisible characters, which may have kept a space from being trimmed.
    let word = checked_word(&checked_word(word)?)?.into_owned();
    if word.contains(char::is_control) {
        return Err(WordError::ControlCharacter);
    }
    Ok(word)
}

pub(crate) fn storable_words(words: &[String]) -> Result<Vec<String>, WordFileError> {
    let stored = words.iter().enumerate().map(|(index, word)| {
        storable_word(word).map_err(|cause| WordFileError::Word { index, cause })
    });
    stored.collect()
}
