//! A plain text file of a user's own words, shared between processes and a person's editor.

use std::fmt::Write as _;
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use spelld_input::{InputError, read_word_list};

/// Why a [`WordFile`] could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum WordFileError {
    /// The system refused.
    #[error("{path}: {1}", path = .0.display())]
    Io(PathBuf, io::Error),
    /// A line cannot be read.
    #[error("{path}: {1}", path = .0.display())]
    Broken(PathBuf, InputError),
}

/// A list of a user's words at some path. A file that does not exist is an empty list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordFile(PathBuf);

impl WordFile {
    /// The list at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The words that the user has added to the dictionary of this name.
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

    /// The words that the list accepts.
    pub fn accepted(&self) -> Result<Vec<String>, WordFileError> {
        let bytes = match fs::read(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| WordFileError::Io(self.0.clone(), error))?,
        };
        match read_word_list(&bytes) {
            Ok(entries) => Ok(entries.into_iter().map(|entry| entry.word).collect()),
            Err(InputError::NoWords) => Ok(Vec::new()),
            Err(error) => Err(WordFileError::Broken(self.0.clone(), error)),
        }
    }

    /// Adds the words under the file's lock. They are on disk when it returns.
    pub fn add(&self, words: &[String]) -> Result<(), WordFileError> {
        self.accepted()?;
        self.append(words)
            .map_err(|error| WordFileError::Io(self.0.clone(), error))
    }

    fn append(&self, words: &[String]) -> io::Result<()> {
        let folder = self.0.parent().unwrap_or(Path::new(""));
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&self.0)?;
        file.lock()?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let start = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        file.write_all(format!("{start}{}\n", words.join("\n")).as_bytes())?;
        file.sync_data()
    }
}
