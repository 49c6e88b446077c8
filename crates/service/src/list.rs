//! Describes what is loaded.

use spelld_proto::{
    DictionaryInfo, ListDictionariesResponse, ListMetricsResponse, MetricInfo, ParameterInfo,
    RefusedPlugin,
};
use spelld_registry::{Changes, LoadedMetric, Metrics};

use crate::metric::Metric;
use crate::{Service, aliases, wire_count};

/// What has changed since the start.
pub struct Reloads {
    /// The plugins that were there at the start count too.
    pub plugins: Changes,
    /// New contents of dictionary files that were served.
    pub dictionaries_loaded: u64,
    /// Those that were refused or held back.
    pub dictionaries_refused: u64,
}

impl Service {
    /// Counts the reloads so far, by their outcome.
    pub fn reloads(&self) -> Reloads {
        let (dictionaries_loaded, dictionaries_refused) = self.dictionaries.reloads();
        Reloads {
            plugins: self.registry.snapshot().changes(),
            dictionaries_loaded,
            dictionaries_refused,
        }
    }

    /// Answers `ListMetrics`.
    pub fn list_metrics(&self) -> ListMetricsResponse {
        let snapshot = self.snapshot();
        let metrics = snapshot.all_metrics().map(|metric| match metric {
            Metric::Typo => describe_typo(),
            Metric::Loaded(loaded) => describe(loaded),
        });
        ListMetricsResponse {
            metrics: metrics.collect(),
            refused: describe_refused(&snapshot.metrics),
        }
    }

    /// Answers `ListDictionaries`.
    pub fn list_dictionaries(&self) -> ListDictionariesResponse {
        let dictionaries = self.dictionaries.names().map(|name| {
            let name = name.to_owned();
            match self.dictionaries.get(&name) {
                Ok(served) => DictionaryInfo {
                    words: wire_count(served.words()),
                    language: served.layers.language().to_string(),
                    revision: served.revision,
                    problem: self.dictionaries.problems(&name).join("; "),
                    name,
                },
                Err(error) => DictionaryInfo {
                    name,
                    problem: error.to_string(),
                    ..DictionaryInfo::default()
                },
            }
        });
        ListDictionariesResponse {
            dictionaries: dictionaries.collect(),
        }
    }
}

pub(crate) fn describe_refused(metrics: &Metrics) -> Vec<RefusedPlugin> {
    let refused = metrics.refused().iter().map(|refused| RefusedPlugin {
        file: refused.file.clone(),
        reason: refused.reason.clone(),
    });
    refused.collect()
}

fn describe_typo() -> MetricInfo {
    MetricInfo {
        name: Metric::Typo.name().to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        origin: "built-in".to_owned(),
        description: Metric::Typo.description().to_owned(),
        max_chars: wire_count(Metric::Typo.max_chars()),
        parameters: Vec::new(),
    }
}

/// A metric as `ListMetrics` shows it.
pub fn describe(metric: &LoadedMetric) -> MetricInfo {
    let parameters = metric.parameters().iter().map(|parameter| ParameterInfo {
        name: parameter.name.to_owned(),
        default_value: parameter.default.to_owned(),
        description: parameter.description.to_owned(),
    });
    let aliases = ParameterInfo {
        name: aliases::PARAMETER.to_owned(),
        default_value: String::new(),
        description:
            "An alias table, such as en: nicknames stand for their full names, and case is ignored."
                .to_owned(),
    };
    MetricInfo {
        name: metric.name().to_owned(),
        version: metric.version().to_owned(),
        origin: metric.origin().to_owned(),
        description: metric.description().to_owned(),
        max_chars: wire_count(metric.max_chars()),
        parameters: parameters.chain([aliases]).collect(),
    }
}
