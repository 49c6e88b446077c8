//! Turns the names and options in a request into the things that answer it.

use std::collections::BTreeMap;
use std::sync::Arc;

use spelld_plugin::Scorer;
use spelld_proto::Options;
use spelld_registry::{LoadedMetric, Metrics};
use spelld_speller::{Dictionary, Settings, Speller};

use crate::aliases::{self, AliasTables, WithAliases};
use crate::limits::{MAX_DISTANCE, MAX_EXTRA_WORDS, MAX_SUGGESTIONS, at_most};
use crate::{DEFAULT_DICTIONARY, DEFAULT_METRIC, Dictionaries, ServiceError};

/// The dictionaries and metrics as they were at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub aliases: Arc<AliasTables>,
    pub dictionaries: Arc<Dictionaries>,
    pub metrics: Arc<Metrics>,
}

impl Snapshot {
    /// Whether nothing was swapped between the two moments.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.dictionaries, &other.dictionaries)
            && Arc::ptr_eq(&self.metrics, &other.metrics)
    }

    pub fn speller(&self, options: &Options) -> Result<Speller, ServiceError> {
        let settings = settings(options)?;
        let extra_words = &options.extra_words;
        let field = "options.extra_words";
        at_most(field, extra_words.len(), MAX_EXTRA_WORDS, "words")?;

        let dictionary = self.dictionary(&options.dictionary)?;
        let scorer = self.scorer(self.metric(&options.metric)?, &options.parameters)?;
        Speller::new(Arc::clone(dictionary), scorer, settings)
            .with_extra_words(extra_words)
            .map_err(|error| ServiceError::invalid(field, error))
    }

    pub fn metric(&self, name: &str) -> Result<&Arc<LoadedMetric>, ServiceError> {
        let name = or_default(name, DEFAULT_METRIC);
        self.metrics
            .get(name)
            .ok_or_else(|| ServiceError::NotFound {
                kind: "metric",
                name: name.to_owned(),
                existing: self.metrics.iter().map(|m| m.name().to_owned()).collect(),
            })
    }

    /// The `metric` with its `parameters` set, behind the alias table that they name, if any.
    pub fn scorer(
        &self,
        metric: &LoadedMetric,
        parameters: &BTreeMap<String, String>,
    ) -> Result<Arc<dyn Scorer>, ServiceError> {
        let its_own: Vec<_> = parameters
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|&(name, _)| name != aliases::PARAMETER)
            .collect();
        let metric = metric.scorer(&its_own)?;
        match parameters.get(aliases::PARAMETER) {
            Some(name) if !name.is_empty() => {
                let table = Arc::clone(self.aliases.get(name)?);
                Ok(Arc::new(WithAliases { metric, table }))
            }
            _ => Ok(metric),
        }
    }

    fn dictionary(&self, name: &str) -> Result<&Arc<Dictionary>, ServiceError> {
        let name = or_default(name, DEFAULT_DICTIONARY);
        self.dictionaries
            .get(name)
            .ok_or_else(|| ServiceError::NotFound {
                kind: "dictionary",
                name: name.to_owned(),
                existing: self.dictionaries.iter().map(|(n, _)| n.clone()).collect(),
            })
    }
}

fn settings(options: &Options) -> Result<Settings, ServiceError> {
    let limit = match options.limit {
        0 => Settings::default().limit,
        limit => limit as usize,
    };
    at_most("options.limit", limit, MAX_SUGGESTIONS, "suggestions")?;
    let bound = options.max_distance.unwrap_or(0) as usize;
    at_most("options.max_distance", bound, MAX_DISTANCE.into(), "edits")?;
    Ok(Settings {
        limit,
        max_distance: options.max_distance.map(|bound| bound as u8),
        no_swaps: options.no_swaps,
        suggest_for_known: options.suggest_for_known,
    })
}

fn or_default<'a>(name: &'a str, default: &'a str) -> &'a str {
    if name.is_empty() { default } else { name }
}
