//! Says when to look at the plugin folder.
//!
//! The system's events make a change quick, but they miss a link's target being rebuilt, a folder
//! further up being swapped, and a write from another machine. So a look is also due at intervals.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, SyncSender},
    time::Duration,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

const LOOK_INTERVAL: Duration = Duration::from_millis(250);

pub struct Watch {
    folder: PathBuf,
    watcher: Option<RecommendedWatcher>,
    events: Receiver<()>,
    /// Keeps the channel open, so that waiting takes its time even with no watcher.
    _sender: SyncSender<()>,
}

impl Watch {
    pub fn new(folder: PathBuf) -> Self {
        let (sender, events) = mpsc::sync_channel(1);
        let wake = sender.clone();
        // Not each write, which would show half a file, nor reads, which a look itself causes.
        let kinds = EventKindMask::ACCESS_CLOSE
            | EventKindMask::MODIFY_NAME
            | EventKindMask::MODIFY_META
            | EventKindMask::REMOVE;
        let on_event = move |_| {
            // A full channel means that a look is already due.
            let _ = wake.try_send(());
        };
        let watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(kinds))
            .inspect_err(|error| tracing::warn!(%error, "plugins are only checked at intervals"));
        let mut watch = Self {
            folder,
            watcher: watcher.ok(),
            events,
            _sender: sender,
        };
        watch.renew();
        watch
    }

    /// Returns when a look is due.
    pub fn wait(&self) {
        let _ = self.events.recv_timeout(LOOK_INTERVAL);
    }

    /// Follows the path to the folder that it names now.
    pub fn renew(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            // A folder that cannot be watched is still looked at, and reported if unreadable.
            let _ = watcher.watch(&self.folder, RecursiveMode::NonRecursive);
        }
    }
}
