//! Says when to look at files, and whether a program is still writing one.
//!
//! The system's events make a change quick, but they miss a link's target being rebuilt, a folder
//! further up being swapped, and a write from another machine. So a look is also due at intervals,
//! and it is a file's [`Stamp`] that says whether it has changed.

mod stamp;

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

pub use stamp::Stamp;

/// How long a file must stay as it is before it is read. It lets the events of a change arrive,
/// and bridges the gap that tools leave between removing a file and writing the next.
pub const SETTLING_TIME: Duration = Duration::from_millis(20);
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
/// Other systems do not say when a file is closed.
const REPORTS_CLOSING: bool = cfg!(target_os = "linux");

/// Listens for changes in some folders.
pub struct Watch {
    watcher: Option<Mutex<RecommendedWatcher>>,
    news: Arc<News>,
}

#[derive(Default)]
struct News {
    heard: Mutex<Heard>,
    arrived: Condvar,
}

#[derive(Default)]
struct Heard {
    look_is_due: bool,
    /// Files that have been written to, and not closed since.
    being_written: HashSet<PathBuf>,
}

impl Watch {
    /// Follows nothing yet.
    pub fn start() -> Self {
        let news = Arc::<News>::default();
        // Not reads, which a look itself causes.
        let kinds = EventKindMask::ACCESS_CLOSE | EventKindMask::ALL_MODIFY | EventKindMask::REMOVE;
        let listener = Arc::clone(&news);
        let on_event = move |event: notify::Result<Event>| {
            if let Ok(event) = event {
                listener.hear(event);
            }
        };
        let watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(kinds))
            .inspect_err(|error| tracing::warn!(%error, "files are only checked at intervals"));
        Self {
            watcher: watcher.ok().map(Mutex::new),
            news,
        }
    }

    /// Follows the folder that `path` leads to now.
    pub fn follow_folder(&self, path: &Path) {
        if let (Some(watcher), Ok(folder)) = (&self.watcher, fs::canonicalize(path)) {
            let mut watcher = watcher.lock().unwrap_or_else(PoisonError::into_inner);
            // A folder that cannot be watched is still looked at.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
    }

    /// Follows the name `path`, and the file that it leads to now.
    pub fn follow_file(&self, path: &Path) {
        let places = [path::absolute(path), fs::canonicalize(path)];
        let folders = places.iter().flatten().filter_map(|place| place.parent());
        folders.for_each(|folder| self.follow_folder(folder));
    }

    /// Returns when a look is due.
    pub fn wait(&self) {
        let mut heard = self.news.wait(LOOK_INTERVAL, |heard| heard.look_is_due);
        heard.look_is_due = false;
    }

    /// Whether whatever has written to a followed file has closed it, or does so in this time.
    pub fn is_closed_within(&self, path: &Path, time: Duration) -> bool {
        let Ok(file) = fs::canonicalize(path) else {
            return true;
        };
        let is_closed = |heard: &Heard| !heard.being_written.contains(&file);
        is_closed(&self.news.wait(time, is_closed))
    }
}

impl News {
    fn lock(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, most: Duration, until: impl Fn(&Heard) -> bool) -> MutexGuard<'_, Heard> {
        let waited = (self.arrived).wait_timeout_while(self.lock(), most, |heard| !until(heard));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn hear(&self, event: Event) {
        let mut heard = self.lock();
        match event.kind {
            // A look now would see half a file.
            EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSING => {
                return heard.being_written.extend(event.paths);
            }
            EventKind::Modify(ModifyKind::Metadata(_)) => {}
            // Events were lost, and a closing may be among them.
            _ if event.need_rescan() => heard.being_written.clear(),
            _ => (heard.being_written).retain(|file| !event.paths.contains(file)),
        }
        heard.look_is_due = true;
        self.arrived.notify_all();
    }
}
