//! What is known of each file in a plugin folder, from one look at it to the next.

use std::{
    collections::BTreeMap,
    fs,
    io::ErrorKind,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    LoadError, LoadedMetric, Metrics,
    contents::{ContentId, Contents, Verdict},
    files,
};

/// The stamp of each plugin file at one moment.
pub type Listing = BTreeMap<PathBuf, Stamp>;

/// Changes when a file is written, replaced or given other rights, or its folder is given other
/// rights. It describes the target of a symbolic link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    file: Option<spelld_watch::Stamp>,
    folder_owner_and_mode: Option<(u32, u32)>,
}

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    prefix: &'static str,
    slots: BTreeMap<PathBuf, Slot>,
    unlistable: Option<LoadError>,
}

/// One file name, and what it has held.
#[derive(Debug, Default)]
struct Slot {
    /// The file as it was last read, if it was known to be at rest then.
    stamp: Option<Stamp>,
    /// Its content, while that has no verdict.
    awaited: Option<ContentId>,
    last_good: Vec<Arc<LoadedMetric>>,
    refusal: Option<Arc<LoadError>>,
}

impl Folder {
    /// The libraries in `path` whose names start with `prefix`. Nothing is read yet.
    pub fn new(path: &Path, prefix: &'static str) -> Self {
        Self {
            path: path.into(),
            prefix,
            slots: BTreeMap::new(),
            unlistable: None,
        }
    }

    /// Looks at the folder. One that is missing is empty; if it cannot be listed for any other
    /// reason the result is `None`, since its files may well be there.
    pub fn list(&mut self) -> Option<Listing> {
        let paths = files::libraries(&self.path, self.prefix);
        let (paths, unlistable) = match paths {
            Ok(paths) => (Some(paths), None),
            Err(error) => (is_missing(&error).then(Vec::new), Some(error)),
        };
        self.unlistable = unlistable;
        let folder = fs::metadata(&self.path).ok();
        let stamped = paths?.into_iter().map(|path| {
            let stamp = Stamp {
                file: spelld_watch::Stamp::of(&path),
                folder_owner_and_mode: folder.as_ref().map(|f| (f.uid(), f.mode())),
            };
            (path, stamp)
        });
        Some(stamped.collect())
    }

    /// Whether `listing` shows the files as they were last read.
    pub fn is_up_to_date(&self, listing: &Listing) -> bool {
        let known = self.slots.iter().map(|(path, slot)| (path, slot.stamp));
        known.eq(listing.iter().map(|(path, &stamp)| (path, Some(stamp))))
    }

    /// Reads every file, changed or not.
    pub fn read_all(&mut self, contents: &mut Contents) {
        let Some(now) = self.list() else { return };
        self.slots.retain(|path, _| now.contains_key(path));
        for path in now.into_keys() {
            self.read(path, None, contents);
        }
    }

    /// Takes in the changes that were already there in `earlier`. A file that differs between the
    /// two looks is being written or replaced, and is left for the next.
    pub fn read_settled(&mut self, earlier: &Listing, contents: &mut Contents) {
        let Some(now) = self.list() else { return };
        let is_settled = |path: &PathBuf| earlier.get(path) == now.get(path);
        // A file that has gone may live on under a name that has yet to settle.
        let names_are_settled = earlier.keys().eq(now.keys());
        self.slots
            .retain(|path, _| now.contains_key(path) || !names_are_settled);
        for (path, &stamp) in now.iter().filter(|(path, _)| is_settled(path)) {
            if self.slots.get(path).and_then(|slot| slot.stamp) != Some(stamp) {
                self.read(path.clone(), Some(stamp), contents);
            }
        }
    }

    fn read(&mut self, path: PathBuf, stamp: Option<Stamp>, contents: &mut Contents) {
        let library = files::check_folder(&self.path).and_then(|()| files::read_library(&path));
        let slot = self.slots.entry(path).or_default();
        slot.stamp = stamp;
        match library {
            Ok(library) => slot.awaited = Some(contents.submit(library)),
            Err(error) => (slot.awaited, slot.refusal) = (None, Some(Arc::new(error))),
        }
    }

    /// Gives each waiting file the verdict on its content, if there is one by now.
    pub fn apply_verdicts(&mut self, contents: &Contents) {
        for (path, slot) in &mut self.slots {
            if let Some(verdict) = slot.awaited.and_then(|id| contents.verdict(id)) {
                slot.apply(verdict, &files::name(path));
            }
        }
    }

    /// The contents that files are waiting on.
    pub fn awaited(&self) -> impl Iterator<Item = ContentId> {
        self.slots.values().filter_map(|slot| slot.awaited)
    }

    /// The last good version of each file. Of two that export one name, the first by file name has it.
    pub fn metrics(&self) -> Metrics {
        let mut metrics = Metrics::default();
        if let Some(error) = &self.unlistable {
            metrics.refuse(&self.path, error);
        }
        for (path, slot) in &self.slots {
            let duplicate = metrics.add_plugin(&slot.last_good).err();
            if let Some(error) = slot.refusal.as_deref().or(duplicate.as_ref()) {
                metrics.refuse(path, error);
            }
        }
        metrics
    }
}

impl Slot {
    fn apply(&mut self, verdict: &Verdict, file: &str) {
        self.awaited = None;
        self.refusal = verdict.as_ref().err().cloned();
        if let Ok(metrics) = verdict {
            let from_file = |metric: &LoadedMetric| Arc::new(metric.with_origin(file));
            self.last_good = metrics.iter().map(from_file).collect();
        }
    }
}

fn is_missing(error: &LoadError) -> bool {
    matches!(error, LoadError::Io { error, .. } if error.kind() == ErrorKind::NotFound)
}
