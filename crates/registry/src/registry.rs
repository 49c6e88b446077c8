//! Keeps the current metrics in step with the plugin files.
//!
//! Requests read a snapshot with no lock. Each new content is tried on a thread of its own, and a
//! new snapshot is published as each trial ends, so a plugin that hangs holds up no other.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

use arc_swap::ArcSwap;
use spelld_watch::{SETTLING_TIME, Watch};

use crate::{
    LoadError, LoadedMetric, Metrics,
    contents::{ContentId, Contents},
    files,
    folder::Folder,
    library, trial,
};

/// The executable's folder holds other libraries too, so only these names count there.
const BESIDE_EXECUTABLE_PREFIX: &str = "libspelld_metric_";

/// Where plugins are, and how to try them.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// A folder whose shared libraries are all plugins. They take over any metric of the same name.
    pub plugin_dir: Option<PathBuf>,
    /// The executable's folder. Its `libspelld_metric_*` libraries take over built-in metrics.
    pub beside_executable: Option<PathBuf>,
    /// Where private copies are made. It is created when the first is needed.
    pub state_dir: PathBuf,
    /// A program and its arguments, which calls [`run_trial`](crate::run_trial) on the path that is
    /// appended to them.
    pub trial: Vec<OsString>,
}

impl Config {
    /// Loads one file by the same steps as a registry, and returns what it exports.
    pub fn check(&self, path: &Path) -> Result<Vec<LoadedMetric>, LoadError> {
        let metrics = self.try_and_open(&files::read_library(path)?)?;
        let file = files::name(path);
        Ok(metrics.iter().map(|m| m.with_origin(&file)).collect())
    }

    /// The metrics have no origin yet: the same bytes may lie under several names.
    fn try_and_open(&self, library: &[u8]) -> Result<Vec<LoadedMetric>, LoadError> {
        let copy = files::private_copy(library, &self.state_dir)?;
        trial::try_in_child(&self.trial, &copy)?;
        // The mapping outlives the copy's name, which goes when `copy` is dropped.
        library::open(&copy, "")
    }
}

/// Owns the current set of metrics.
#[derive(Debug)]
pub struct Registry(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    config: Config,
    built_in: Metrics,
    current: ArcSwap<Metrics>,
    state: Mutex<State>,
    published: Condvar,
}

#[derive(Debug)]
struct State {
    /// In rising precedence, so the plugin folder is last.
    folders: Vec<Folder>,
    contents: Contents,
}

impl Registry {
    /// Only the metrics that are linked in. It touches no file.
    pub fn built_in() -> Self {
        Self::new(Config::default())
    }

    /// The built-in metrics and the plugins. It fails only if `plugin_dir` cannot be listed: a bad
    /// plugin is logged, and kept in [`Metrics::refused`].
    pub fn load(config: Config) -> Result<Self, LoadError> {
        if let Some(folder) = &config.plugin_dir {
            files::libraries(folder, "")?;
        }
        let registry = Self::new(config);
        registry.reload();
        Ok(registry)
    }

    fn new(config: Config) -> Self {
        let folders = [
            (&config.beside_executable, BESIDE_EXECUTABLE_PREFIX),
            (&config.plugin_dir, ""),
        ];
        let folders = folders
            .into_iter()
            .filter_map(|(path, prefix)| Some(Folder::new(path.as_ref()?, prefix)));
        let state = State {
            folders: folders.collect(),
            contents: Contents::default(),
        };
        let built_in = Metrics::built_in();
        Self(Arc::new(Shared {
            config,
            current: ArcSwap::from_pointee(built_in.clone()),
            built_in,
            state: Mutex::new(state),
            published: Condvar::new(),
        }))
    }

    /// The metrics as they are now. A request keeps one snapshot from its start to its end.
    pub fn snapshot(&self) -> Arc<Metrics> {
        self.0.current.load_full()
    }

    /// Reads every plugin file again, and returns the metrics once each has its verdict.
    pub fn reload(&self) -> Arc<Metrics> {
        let mut state = self.0.lock();
        let State { folders, contents } = &mut *state;
        contents.forget_system_failures();
        for folder in folders {
            folder.read_all(contents);
        }
        self.0.advance(&mut state);

        // Not those that turn up meanwhile, or a busy folder could keep this waiting for ever.
        let started: Vec<_> = state.awaited().collect();
        let on_trial = |state: &mut State| state.awaited().any(|id| started.contains(&id));
        drop(self.0.published.wait_while(state, on_trial));
        self.snapshot()
    }

    /// Follows changes in the plugin folder, if there is one, until the registry is dropped.
    pub fn watch(&self) {
        let Some(folder) = self.0.config.plugin_dir.clone() else {
            return;
        };
        let registry = Arc::downgrade(&self.0);
        thread::spawn(move || {
            let watch = Watch::start();
            watch.follow_folder(&folder);
            while let Some(changed) = registry.upgrade().map(|shared| shared.look()) {
                if changed {
                    watch.follow_folder(&folder);
                } else {
                    watch.wait();
                }
            }
        });
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        // Whatever a panic left half done, the next look at the files puts right.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in what has changed in the plugin folder, and says whether anything had.
    fn look(self: &Arc<Self>) -> bool {
        let mut state = self.lock();
        let Some(folder) = state.folders.last_mut() else {
            return false;
        };
        let Some(earlier) = folder.list().filter(|now| !folder.is_up_to_date(now)) else {
            // The folder itself may have gone or come back.
            if self.gather(&state).refused() != self.current.load().refused() {
                self.advance(&mut state);
            }
            return false;
        };
        drop(state);
        thread::sleep(SETTLING_TIME);

        let mut state = self.lock();
        let State { folders, contents } = &mut *state;
        if let Some(folder) = folders.last_mut() {
            folder.read_settled(&earlier, contents);
        }
        self.advance(&mut state);
        true
    }

    /// Starts the trials that are due, and publishes what is known so far.
    fn advance(self: &Arc<Self>, state: &mut State) {
        for (id, library) in state.contents.take_untried() {
            let shared = Arc::clone(self);
            let spawned = thread::Builder::new().spawn(move || {
                let verdict = shared.config.try_and_open(&library);
                let mut state = shared.lock();
                state.contents.record(id, verdict);
                shared.advance(&mut state);
            });
            if let Err(error) = spawned {
                let error = LoadError::io("start a trial in", &self.config.state_dir)(error);
                state.contents.record(id, Err(error));
            }
        }
        for folder in &mut state.folders {
            folder.apply_verdicts(&state.contents);
        }
        let mut metrics = self.gather(state);
        metrics.note_changes_since(&self.current.load());
        self.current.store(Arc::new(metrics));
        self.published.notify_all();
    }

    fn gather(&self, state: &State) -> Metrics {
        let mut metrics = self.built_in.clone();
        for folder in &state.folders {
            metrics.overlay(folder.metrics());
        }
        metrics
    }
}

impl State {
    fn awaited(&self) -> impl Iterator<Item = ContentId> {
        self.folders.iter().flat_map(Folder::awaited)
    }
}
