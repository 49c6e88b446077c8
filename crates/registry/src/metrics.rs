//! The set of metrics that a request sees.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use crate::{LoadError, LoadedMetric, files, library};

const BUILT_IN: &str = "built-in";

/// A set of metrics that never changes.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    by_name: BTreeMap<String, Arc<LoadedMetric>>,
    refused: Vec<Refused>,
    changes: Changes,
}

/// How often each has happened in a registry, its first load included.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    /// A metric came from a plugin.
    pub loaded: u64,
    /// A plugin file was refused, or was refused for a new reason.
    pub refused: u64,
    /// A plugin's metric went.
    pub withdrawn: u64,
}

/// A plugin, or a folder of them, that was not loaded.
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

    /// The metrics that plugins provide, in order of name.
    pub fn plugins(&self) -> impl Iterator<Item = &Arc<LoadedMetric>> {
        self.iter().filter(|metric| metric.origin() != BUILT_IN)
    }

    /// The plugins that were not loaded.
    pub fn refused(&self) -> &[Refused] {
        &self.refused
    }

    /// What has led to this set.
    pub fn changes(&self) -> Changes {
        self.changes
    }

    pub(crate) fn built_in() -> Self {
        let metrics = library::built_in(BUILT_IN).expect("the built-in metrics are valid");
        Self {
            by_name: metrics.into_iter().map(Arc::new).map(named).collect(),
            ..Self::default()
        }
    }

    /// Adds all of a plugin's metrics, or none if one of their names is taken.
    pub(crate) fn add_plugin(&mut self, plugin: &[Arc<LoadedMetric>]) -> Result<(), LoadError> {
        if let Some(other) = plugin.iter().find_map(|metric| self.get(metric.name())) {
            return Err(LoadError::Duplicate {
                metric: other.name().into(),
                other_file: other.origin().into(),
            });
        }
        self.by_name.extend(plugin.iter().cloned().map(named));
        Ok(())
    }

    pub(crate) fn refuse(&mut self, path: &Path, error: &LoadError) {
        self.refused.push(Refused {
            file: files::name(path),
            reason: files::printable(&error.to_string()),
        });
    }

    /// Lets the metrics of `above` take over those of the same name.
    pub(crate) fn overlay(&mut self, above: Self) {
        self.by_name.extend(above.by_name);
        self.refused.extend(above.refused);
    }

    /// Logs and counts them.
    pub(crate) fn note_changes_since(&mut self, before: &Self) {
        let mut changes = before.changes;
        for gone in before.plugins() {
            let (metric, file) = (gone.name(), gone.origin());
            if self.get(metric).is_none_or(|now| now.origin() != file) {
                tracing::info!(metric, file, "withdrew a plugin");
                changes.withdrawn += 1;
            }
        }
        for new in self.plugins() {
            let (metric, version, file) = (new.name(), new.version(), new.origin());
            if before.get(metric).is_none_or(|old| !old.is_same(new)) {
                tracing::info!(metric, version, file, "loaded a plugin");
                changes.loaded += 1;
            }
        }
        for new @ Refused { file, reason } in &self.refused {
            if !before.refused.contains(new) {
                tracing::warn!(file, reason, "refused a plugin");
                changes.refused += 1;
            }
        }
        self.changes = changes;
    }
}

fn named(metric: Arc<LoadedMetric>) -> (String, Arc<LoadedMetric>) {
    (metric.name().into(), metric)
}
