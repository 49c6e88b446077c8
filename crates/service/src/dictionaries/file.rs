//! A dictionary's file, read again when it changes.
//!
//! A change is taken only once its writer has closed the file, and only if the file stayed as it
//! was while it was read. A word list cut short still parses, so a reload that nobody asked for is
//! also held back if it loses too many words.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use spelld_speller::{Dictionary, DictionaryError, Layers};
use spelld_watch::{SETTLING_TIME, Stamp, Watch};

use super::version::Latest;
use crate::lock;

/// An automatic reload may lose one word in this many.
const MOST_LOST: usize = 10;
/// Reloads that follow each other this closely are steps of one change, whose losses add up.
const ONE_CHANGE: Duration = Duration::from_secs(60);

/// Who wants a reload.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Watcher,
    Operator,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Bad(#[from] DictionaryError),
    #[error("{}: it is not a regular file", .0.display())]
    Irregular(PathBuf),
    #[error("{}: a program is still writing it", .0.display())]
    BeingWritten(PathBuf),
    #[error(
        "{}: held back, as it has {now} words where it had {before}; `spelld reload` accepts it",
        path.display()
    )]
    Shrunk {
        path: PathBuf,
        before: usize,
        now: usize,
    },
}

pub struct SourceFile {
    path: PathBuf,
    /// Not so a pipe, which can be read only once.
    is_reloadable: bool,
    reader: Mutex<Reader>,
    pub latest: Latest<Layers>,
}

struct Reader {
    /// Of the last content that was judged, good or not.
    stamps: Vec<Option<Stamp>>,
    /// The most words served during the last change, and when its last step was.
    peak: Option<(usize, Instant)>,
}

impl SourceFile {
    pub fn load(path: &Path) -> Result<Self, DictionaryError> {
        let stamps = stamps(path);
        Ok(Self {
            latest: Latest::new(Arc::new(Dictionary::load(path)?).into()),
            path: path.into(),
            is_reloadable: path.is_file(),
            reader: Mutex::new(Reader { stamps, peak: None }),
        })
    }

    pub fn follow(&self, watch: &Watch) {
        if self.is_reloadable {
            (Dictionary::files_of(&self.path).iter()).for_each(|file| watch.follow_file(file));
        }
    }

    /// Reads the file if it has changed, or if the operator wants a refused one tried again.
    pub fn reload(&self, cause: Cause, watch: Option<&Watch>) {
        let mut reader = lock(&self.reader);
        let is_retried = cause == Cause::Operator && self.latest.get().problem.is_some();
        if !self.is_reloadable || reader.stamps == stamps(&self.path) && !is_retried {
            return;
        }
        let outcome = self.read(&mut reader, watch).and_then(|layers| {
            let words = layers.words();
            match cause {
                Cause::Watcher => self.check_loss(&mut reader, entries(&layers))?,
                Cause::Operator => reader.peak = None,
            }
            layers.warm();
            self.latest.replace(layers);
            tracing::info!(
                path = &*self.path.to_string_lossy(),
                words,
                "reloaded a dictionary"
            );
            Ok(())
        });
        self.latest.report(&self.path, &outcome);
    }

    fn read(&self, reader: &mut Reader, watch: Option<&Watch>) -> Result<Layers, Problem> {
        let seen = stamps(&self.path);
        let check_at_rest = || {
            let is_closed = |file: &PathBuf| {
                watch.is_none_or(|watch| watch.is_closed_within(file, SETTLING_TIME))
            };
            let is_at_rest = Dictionary::files_of(&self.path).iter().all(is_closed)
                && stamps(&self.path) == seen;
            (is_at_rest.then_some(())).ok_or_else(|| Problem::BeingWritten(self.path.clone()))
        };
        // Until a content is judged, every look tries again.
        reader.stamps.clear();
        thread::sleep(SETTLING_TIME);
        check_at_rest()?;
        let loaded = if self.path.exists() && !self.path.is_file() {
            Err(Problem::Irregular(self.path.clone()))
        } else {
            Dictionary::load(&self.path).map_err(Problem::from)
        };
        check_at_rest()?;
        reader.stamps = seen;
        Ok(Arc::new(loaded?).into())
    }

    fn check_loss(&self, reader: &mut Reader, now: usize) -> Result<(), Problem> {
        let before = match reader.peak {
            Some((peak, last_step)) if last_step.elapsed() < ONE_CHANGE => peak,
            _ => entries(&self.latest.get().content),
        };
        reader.peak = Some((before, Instant::now()));
        if before.saturating_sub(now) * MOST_LOST > before {
            let path = self.path.clone();
            return Err(Problem::Shrunk { path, before, now });
        }
        reader.peak = Some((before.max(now), Instant::now()));
        Ok(())
    }
}

/// A list of flagged entries can be cut short too.
fn entries(file: &Layers) -> usize {
    file.words() + file.base().flagged_entries()
}

fn stamps(path: &Path) -> Vec<Option<Stamp>> {
    Dictionary::files_of(path)
        .iter()
        .map(|file| Stamp::of(file))
        .collect()
}
