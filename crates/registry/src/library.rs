//! Opens a shared library, for good.
#![allow(unsafe_code)]

use std::{
    error::Error,
    path::{self, Path},
};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use spelld_plugin::abi;

use crate::{
    LoadError, LoadedMetric,
    table::{self, Declaration},
};

/// Runs the library's code in this process, and returns its metrics as coming from `origin`.
pub fn open(path: &Path, origin: &str) -> Result<Vec<LoadedMetric>, LoadError> {
    // A bare file name would be looked for among the system's libraries.
    let path = path::absolute(path).map_err(LoadError::io("find", path))?;
    // Bound lazily, a missing symbol ends the process at its first use. Unloaded, a library leaves
    // behind thread destructors that crash.
    let flags = RTLD_NOW | RTLD_LOCAL | libc::RTLD_NODELETE;
    // SAFETY: plugins are native code that the operator chose to trust, initialisers included.
    let library = unsafe { Library::open(Some(&path), flags) }.map_err(|error| {
        let reason = error.source().unwrap_or(&error).to_string();
        LoadError::Unloadable(reason.replace(&format!("{}: ", path.display()), ""))
    })?;
    // SAFETY: the ABI gives this symbol this type.
    let entry = *unsafe { library.get::<abi::EntryFn>(abi::ENTRY_SYMBOL) }
        .map_err(|_| LoadError::MissingSymbol)?;
    // Never closed, so its tables and functions are `'static`.
    library.into_raw();
    // SAFETY: the plugin is trusted to return null or a table as the ABI describes.
    load(unsafe { table::read(entry()) }?, origin)
}

/// The stock metrics that are linked in, as coming from `origin`.
pub fn built_in(origin: &str) -> Result<Vec<LoadedMetric>, LoadError> {
    use spelld_metrics::{
        Bag, DamerauLevenshtein, Hamming, Jaro, JaroWinkler, Levenshtein, Ncd, Osa,
        PermutedWinkler, Qgram, SortedWinkler,
    };

    let table = spelld_plugin::table!(
        Bag,
        DamerauLevenshtein,
        Hamming,
        Jaro,
        JaroWinkler,
        Levenshtein,
        Ncd,
        Osa,
        PermutedWinkler,
        Qgram,
        SortedWinkler
    );
    // SAFETY: the macro makes a static table as the ABI describes.
    load(unsafe { table::read(table) }?, origin)
}

fn load(declarations: Vec<Declaration>, origin: &str) -> Result<Vec<LoadedMetric>, LoadError> {
    declarations
        .into_iter()
        .map(|declaration| LoadedMetric::new(declaration, origin))
        .collect()
}
