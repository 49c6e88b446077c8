//! Why a plugin, or a folder of them, was not loaded.

use std::{io, path::PathBuf, process::ExitStatus, time::Duration};

use spelld_plugin::{ScoreError, abi};

/// Why a plugin, or a folder of them, was not loaded. Each message is whole: none has a `source`.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file system refused.
    #[error("cannot {action} {}: {error}", path.display())]
    Io {
        /// What was being done.
        action: &'static str,
        /// To what.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// Any user could put code there.
    #[error("{} is world-writable; `chmod o-w` it", .0.display())]
    WorldWritable(PathBuf),
    /// Another user could put code there.
    #[error("{} is owned by user {owner}, who is neither this user nor root", path.display())]
    ForeignOwner {
        /// The file or folder.
        path: PathBuf,
        /// Its owner's id.
        owner: u32,
    },
    /// The file does not start as a shared library does.
    #[error("it is not a shared library")]
    NotALibrary,
    /// The file's headers point past its end, or make no sense.
    #[error("it is truncated or damaged: {0}")]
    Truncated(String),
    /// The system's loader refused it.
    #[error("the system cannot load it: {0}")]
    Unloadable(String),
    /// It is some other library.
    #[error(
        "it is not a spelld plugin: it does not export the symbol `{}`",
        abi::ENTRY_SYMBOL
    )]
    MissingSymbol,
    /// It was built for another version of the ABI.
    #[error(
        "it has ABI version {found}, and this spelld needs version {}",
        abi::VERSION
    )]
    WrongAbi {
        /// The plugin's version.
        found: u32,
    },
    /// Its table breaks a rule of the ABI.
    #[error("its table is invalid: {0}")]
    InvalidTable(String),
    /// A metric does not work with its own defaults.
    #[error(transparent)]
    Metric(#[from] ScoreError),
    /// Two files in one folder export the same name.
    #[error("metric {metric} is already exported by {other_file}")]
    Duplicate {
        /// The name.
        metric: String,
        /// The file that keeps it.
        other_file: String,
    },
    /// The trial process gave this reason.
    #[error("it failed its trial run: {0}")]
    TrialFailed(String),
    /// The trial process ended with no verdict.
    #[error("it crashed on its trial run ({0})")]
    Crashed(ExitStatus),
    /// The trial process had to be killed.
    #[error("it hung on its trial run, and was stopped after {0:?}")]
    Hung(Duration),
}

impl LoadError {
    /// For `map_err` on an attempt to do `action` to `path`.
    pub(crate) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl Fn(io::Error) -> Self {
        let path = path.into();
        move |error| Self::Io {
            action,
            path: path.clone(),
            error,
        }
    }
}
