//! Gathers the metrics of all sources into one snapshot.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{LoadError, LoadedMetric, files, library, trial};

const BUILT_IN: &str = "built-in";

/// The executable's folder holds other libraries too, so only these names count there.
const BESIDE_EXECUTABLE_PREFIX: &str = "libspelld_metric_";

/// Where plugins are, and how to try them.
#[derive(Clone, Debug)]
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

/// Owns the current set of metrics.
#[derive(Debug)]
pub struct Registry {
    current: Arc<Metrics>,
}

impl Registry {
    /// Only the metrics that are linked in. It touches no file.
    pub fn built_in() -> Self {
        Self {
            current: Arc::new(Metrics::built_in()),
        }
    }

    /// The built-in metrics and the plugins. It fails only if `plugin_dir` cannot be listed: a bad
    /// plugin is logged, and kept in [`Metrics::refused`].
    pub fn load(config: Config) -> Result<Self, LoadError> {
        let mut metrics = Metrics::built_in();
        if let Some(folder) = &config.beside_executable
            && let Err(error) = metrics.add_folder(folder, BESIDE_EXECUTABLE_PREFIX, &config)
        {
            // Nobody named this folder, so it does not stop the start.
            metrics.refuse(folder, &error);
        }
        if let Some(folder) = &config.plugin_dir {
            metrics.add_folder(folder, "", &config)?;
        }
        Ok(Self {
            current: Arc::new(metrics),
        })
    }

    /// The metrics as they are now. A request keeps one snapshot from its start to its end.
    pub fn snapshot(&self) -> Arc<Metrics> {
        self.current.clone()
    }
}

/// A set of metrics that never changes.
#[derive(Debug, Default)]
pub struct Metrics {
    by_name: BTreeMap<String, Arc<LoadedMetric>>,
    refused: Vec<Refused>,
}

/// A plugin that was not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused {
    /// The name of its file.
    pub file: String,
    /// Why, in one line.
    pub reason: String,
}

impl Metrics {
    /// The metric called `name`.
    pub fn get(&self, name: &str) -> Option<&Arc<LoadedMetric>> {
        self.by_name.get(name)
    }

    /// Every metric, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<LoadedMetric>> {
        self.by_name.values()
    }

    /// The plugins that were not loaded.
    pub fn refused(&self) -> &[Refused] {
        &self.refused
    }

    fn built_in() -> Self {
        let metrics = library::built_in(BUILT_IN).expect("the built-in metrics are valid");
        Self {
            by_name: metrics.into_iter().map(named).collect(),
            refused: Vec::new(),
        }
    }

    /// Lets the plugins in `folder` take over from the metrics gathered so far.
    fn add_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        config: &Config,
    ) -> Result<(), LoadError> {
        let mut found = Self::default();
        for path in files::libraries(folder, prefix)? {
            let loaded = load_plugin(folder, &path, config);
            if let Err(error) = loaded.and_then(|plugin| found.add_plugin(plugin)) {
                self.refuse(&path, &error);
            }
        }
        self.by_name.extend(found.by_name);
        Ok(())
    }

    /// Adds all of a plugin's metrics, or none if one of their names is taken.
    fn add_plugin(&mut self, plugin: Vec<LoadedMetric>) -> Result<(), LoadError> {
        if let Some(other) = plugin.iter().find_map(|metric| self.get(metric.name())) {
            return Err(LoadError::Duplicate {
                metric: other.name().into(),
                other_file: other.origin().into(),
            });
        }
        for metric in &plugin {
            tracing::info!(
                metric = metric.name(),
                version = metric.version(),
                file = metric.origin(),
                "loaded a plugin"
            );
        }
        self.by_name.extend(plugin.into_iter().map(named));
        Ok(())
    }

    fn refuse(&mut self, path: &Path, error: &LoadError) {
        let reason = files::printable(&error.to_string());
        tracing::warn!(?path, reason, "refused a plugin");
        self.refused.push(Refused {
            file: files::name(path),
            reason,
        });
    }
}

fn named(metric: LoadedMetric) -> (String, Arc<LoadedMetric>) {
    (metric.name().into(), Arc::new(metric))
}

fn load_plugin(
    folder: &Path,
    path: &Path,
    config: &Config,
) -> Result<Vec<LoadedMetric>, LoadError> {
    files::check_folder(folder)?;
    let copy = files::private_copy(&files::read_library(path)?, &config.state_dir)?;
    trial::try_in_child(&config.trial, &copy)?;
    // The mapping outlives the copy's name, which goes when `copy` is dropped.
    library::open(&copy, &files::name(path))
}
