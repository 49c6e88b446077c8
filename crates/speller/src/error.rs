//! Why a dictionary, or a part of one, could not be had.

use std::path::{Path, PathBuf};

use spelld_hunspell::HunspellError;
use spelld_index::FormatError;
use spelld_input::InputError;

use crate::{Layers, LengthError};

/// Why a dictionary could not be made or loaded.
#[derive(Debug, thiserror::Error)]
pub enum DictionaryError {
    /// One of the others, in a file.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<DictionaryError>,
    },
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// A bare name is neither a file's nor a built-in dictionary's.
    #[error("no such file, nor a built-in dictionary ({})", Layers::BUILT_IN.join(", "))]
    UnknownName,
    /// The word list is malformed or empty.
    #[error(transparent)]
    WordList(#[from] InputError),
    /// The Hunspell dictionary is malformed, or too productive.
    #[error(transparent)]
    Hunspell(#[from] HunspellError),
    /// A `.dic` has affix flags, but nothing beside it says what they mean.
    #[error("its words have affix flags, but {} is missing", .0.display())]
    NoAff(PathBuf),
    /// A Hunspell dictionary was named by another file.
    #[error("name a Hunspell dictionary by its .dic file, with the .aff beside it")]
    NotDic,
    /// A list of frequencies is only words.
    #[error("no word has a count")]
    NoCounts,
    /// The compiled file is damaged, or from a later release.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The file is something else.
    #[error("not a model that `spelld train` wrote")]
    NotModel,
    /// An entry in a list of bigrams is not two words.
    #[error("line {line}: a bigram is two words")]
    NotBigram {
        /// The entry's line.
        line: usize,
    },
    /// A flagged word is to be replaced in two ways.
    #[error("lines {} and {} give one word different replacements", lines[0], lines[1])]
    TwoReplacements {
        /// Where they stand.
        lines: [usize; 2],
    },
    /// A word given with a request is empty or too long.
    #[error(transparent)]
    ExtraWord(#[from] LengthError),
    /// An entry is empty or too long.
    #[error("line {line}: {cause}")]
    Entry {
        /// The entry's line.
        line: usize,
        /// What is wrong with it.
        cause: LengthError,
    },
}

impl DictionaryError {
    /// Reads the file at `path` and gives its bytes to `parse`. Any error names the path.
    pub(crate) fn reading<T>(
        path: &Path,
        parse: impl FnOnce(Vec<u8>) -> Result<T, Self>,
    ) -> Result<T, Self> {
        // Read, not mapped: a mapped file that is overwritten kills the process.
        let parsed = std::fs::read(path).map_err(Into::into).and_then(parse);
        parsed.map_err(|cause| cause.in_file(path))
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::InFile {
            path: path.into(),
            cause: self.into(),
        }
    }
}
