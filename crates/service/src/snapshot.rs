//! Turns the names and options in a request into the things that answer it.

use std::collections::BTreeMap;
use std::sync::Arc;

use spelld_plugin::Scorer;
use spelld_proto::Options;
use spelld_registry::Metrics;
use spelld_speller::{Layers, Settings, Speller, typo};

use crate::aliases::{self, AliasTables, WithAliases};
use crate::limits::{MAX_DISTANCE, MAX_EXTRA_WORDS, MAX_SUGGESTIONS, at_most};
use crate::metric::{Metric, check_typo_parameters};
use crate::{
    DEFAULT_CORRECTING_METRIC, DEFAULT_DICTIONARY, Dictionaries, ServiceError, or_default,
};

/// The metrics as they were at one moment. A request takes its one dictionary from it once, no
/// older than that moment.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub aliases: Arc<AliasTables>,
    pub dictionaries: Arc<Dictionaries>,
    /// How many changes the dictionaries had had.
    pub changes: u64,
    pub metrics: Arc<Metrics>,
}

impl Snapshot {
    /// Whether nothing was swapped between the two moments.
    pub fn is_same(&self, other: &Self) -> bool {
        self.changes == other.changes && Arc::ptr_eq(&self.metrics, &other.metrics)
    }

    pub fn speller(&self, options: &Options) -> Result<Speller, ServiceError> {
        let settings = settings(options)?;
        let extra_words = &options.extra_words;
        let field = "options.extra_words";
        at_most(field, extra_words.len(), MAX_EXTRA_WORDS, "words")?;

        let dictionary = self.dictionary(&options.dictionary)?;
        let speller = match self.metric(&options.metric, DEFAULT_CORRECTING_METRIC)? {
            Metric::Typo => {
                check_typo_parameters(&options.parameters)?;
                Speller::typo(dictionary, settings)
            }
            loaded => Speller::new(
                dictionary,
                self.scorer(loaded, &options.parameters)?,
                settings,
            ),
        };
        speller
            .with_extra_words(extra_words)
            .map_err(|error| ServiceError::invalid(field, error))
    }

    /// The metric called `name`, or `default` if that is empty.
    pub fn metric(&self, name: &str, default: &str) -> Result<Metric<'_>, ServiceError> {
        let name = or_default(name, default);
        match self.metrics.get(name) {
            Some(loaded) => Ok(Metric::Loaded(loaded)),
            None if name == typo::NAME => Ok(Metric::Typo),
            None => Err(ServiceError::NotFound {
                kind: "metric",
                name: name.to_owned(),
                existing: self.all_metrics().map(|m| m.name().to_owned()).collect(),
            }),
        }
    }

    /// Every metric, in order of name. A plugin named `typo` takes the built-in one's place.
    pub fn all_metrics(&self) -> impl Iterator<Item = Metric<'_>> {
        let loaded = self.metrics.iter().map(|metric| Metric::Loaded(metric));
        let mut by_name: BTreeMap<_, _> = loaded.map(|metric| (metric.name(), metric)).collect();
        by_name.entry(typo::NAME).or_insert(Metric::Typo);
        by_name.into_values()
    }

    /// The `metric` with its `parameters` set, behind the alias table that they name, if any.
    pub fn scorer(
        &self,
        metric: Metric<'_>,
        parameters: &BTreeMap<String, String>,
    ) -> Result<Arc<dyn Scorer>, ServiceError> {
        let Metric::Loaded(metric) = metric else {
            check_typo_parameters(parameters)?;
            let dictionary = self.dictionary(DEFAULT_DICTIONARY)?;
            return Ok(Arc::new(typo::Comparer(Arc::clone(dictionary.base()))));
        };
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

    fn dictionary(&self, name: &str) -> Result<Layers, ServiceError> {
        Ok(self.dictionaries.get(name)?.layers.clone())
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
