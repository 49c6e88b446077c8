//! The texts that a command line names: files, the files in folders, and standard input.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ignore::WalkBuilder;
use rayon::prelude::*;
use spelld_input::{InputError, Passage};
use spelld_service::limits::MAX_TEXT_BYTES;

use crate::TROUBLE;
use crate::formats::FormatName;
use crate::output::complain;

/// As for Git, a NUL this early marks a file as binary.
const SNIFFED_BYTES: u64 = 8000;
/// Enough to even out their sizes, and few enough to hold all their results.
const FILES_AT_ONCE_PER_CORE: usize = 16;

pub enum Source {
    Stdin,
    Named(PathBuf),
    /// In a named folder.
    Found(PathBuf),
}

/// A whole text, and the bytes that it came from.
pub struct Document {
    pub bytes: Vec<u8>,
    pub passage: Passage,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdin => None,
            Self::Named(path) | Self::Found(path) => Some(path),
        }
    }

    /// `None` if the file's name does not tell.
    pub fn format(&self) -> Option<FormatName> {
        self.path().map_or(Some(FormatName::Plain), FormatName::of)
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self.path() {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        })
    }

    /// `None` for a binary file that nobody took for text, by naming it or by its extension.
    pub fn read(&self) -> Result<Option<Document>> {
        let mut input = self.open()?.take(MAX_TEXT_BYTES as u64 + 1);
        let mut bytes = Vec::new();
        input.by_ref().take(SNIFFED_BYTES).read_to_end(&mut bytes)?;
        if matches!(self, Self::Found(_))
            && self.format().is_none()
            && matches!(Passage::document(&bytes), Err(InputError::Binary { .. }))
        {
            return Ok(None);
        }
        // A terminal that has reported its end would wait for more.
        if bytes.len() as u64 == SNIFFED_BYTES {
            input.read_to_end(&mut bytes)?;
        }
        ensure!(
            bytes.len() <= MAX_TEXT_BYTES,
            "it is over the limit of {MAX_TEXT_BYTES} bytes for one text"
        );
        let passage = Passage::document(&bytes)?;
        Ok(Some(Document { bytes, passage }))
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.strip_prefix(".").unwrap_or(path).display().fmt(f),
            None => f.write_str("<stdin>"),
        }
    }
}

/// Reports what goes wrong with one source, so that the others can go on.
#[derive(Default)]
pub struct Troubles {
    any: bool,
}

impl Troubles {
    pub fn report(&mut self, message: impl Display) {
        self.any = true;
        complain(message);
    }

    pub fn status_or(&self, otherwise: u8) -> ExitCode {
        ExitCode::from(if self.any { TROUBLE } else { otherwise })
    }
}

/// The sources in the order given, with each folder's files by name. No path is standard input.
pub fn list(paths: &[PathBuf], troubles: &mut Troubles) -> Vec<Source> {
    let mut sources = Vec::from_iter(paths.is_empty().then_some(Source::Stdin));
    for path in paths {
        if path.as_os_str() == "-" {
            sources.push(Source::Stdin);
        } else if path.is_dir() {
            sources.extend(walk(path, troubles));
        } else {
            sources.push(Source::Named(path.clone()));
        }
    }
    sources
}

/// The named files, and those in the named folders whose names say that they hold text.
pub fn texts_among(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut troubles = Troubles::default();
    let sources = list(paths, &mut troubles).into_iter();
    ensure!(!troubles.any, "a folder could not be read");
    let texts = sources.filter(|it| !matches!(it, Source::Found(_)) || it.format().is_some());
    Ok(texts
        .map(|source| source.path().unwrap_or("/dev/stdin".as_ref()).to_owned())
        .collect())
}

fn walk(folder: &Path, troubles: &mut Troubles) -> impl Iterator<Item = Source> {
    WalkBuilder::new(folder)
        .require_git(false)
        .sort_by_file_name(Ord::cmp)
        .build()
        .filter_map(|entry| entry.map_err(|error| troubles.report(error)).ok())
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(|entry| Source::Found(entry.into_path()))
}

/// Does `work` on all cores, and yields its results in order.
pub fn in_parallel<T: Send>(
    sources: &[Source],
    work: impl Fn(&Source) -> T + Sync,
) -> impl Iterator<Item = (&Source, T)> {
    let at_once = FILES_AT_ONCE_PER_CORE * rayon::current_num_threads();
    sources.chunks(at_once).flat_map(move |sources| {
        let results: Vec<T> = sources.par_iter().with_max_len(1).map(&work).collect();
        sources.iter().zip(results)
    })
}
