//! The flags that become a request's options.

use anyhow::{Result, bail};
use clap::Args;
use spelld_proto::{MetricChoice, Options};
use spelld_service::{DEFAULT_DICTIONARY, DictionarySource};

/// How `--metric` is written.
pub const METRIC_SYNTAX: &str = "NAME[:KEY=VALUE,...]";

#[derive(Args)]
pub struct SearchArgs {
    /// The dictionary to use [default: a lone --dictionary, or else en]
    #[arg(long = "use", value_name = "NAME")]
    chosen_dictionary: Option<String>,

    /// The most suggestions for a word, up to 1000 [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,

    /// A hard bound on edits, 0 to 4 [default: 2, widened while nothing is found]
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,

    /// Count a swap of neighbouring characters as two edits
    #[arg(long)]
    no_swaps: bool,

    /// Know and suggest this word too (repeatable)
    #[arg(long = "extra-word", value_name = "WORD")]
    extra_words: Vec<String>,
}

impl SearchArgs {
    /// The options that these flags give, when the command `loaded` these dictionaries itself.
    pub fn into_options(self, loaded: &[DictionarySource]) -> Result<Options> {
        Ok(Options {
            dictionary: choose_dictionary(self.chosen_dictionary, loaded)?,
            limit: self.limit.unwrap_or_default(),
            max_distance: self.max_distance,
            no_swaps: self.no_swaps,
            extra_words: self.extra_words,
            ..Options::default()
        })
    }
}

/// The flags of a search whose suggestions one metric ranks.
#[derive(Args)]
pub struct RankingArgs {
    /// The metric that ranks suggestions; plugins are opened only when one is named [default: typo]
    #[arg(long, value_name = METRIC_SYNTAX, value_parser = parse_metric)]
    pub metric: Option<MetricChoice>,

    #[command(flatten)]
    search: SearchArgs,
}

impl RankingArgs {
    /// As [`SearchArgs::into_options`].
    pub fn into_options(self, loaded: &[DictionarySource]) -> Result<Options> {
        let metric = self.metric.unwrap_or_default();
        Ok(Options {
            metric: metric.name,
            parameters: metric.parameters,
            ..self.search.into_options(loaded)?
        })
    }
}

/// The dictionary that `--use` has `chosen`, or else the one that a command `loaded` itself.
pub fn choose_dictionary(chosen: Option<String>, loaded: &[DictionarySource]) -> Result<String> {
    Ok(match (chosen, loaded) {
        (Some(name), _) => name,
        (None, []) => DEFAULT_DICTIONARY.to_owned(),
        (None, [first, rest @ ..]) if rest.iter().all(|it| it.name == first.name) => {
            first.name.clone()
        }
        (None, _) => bail!("several dictionaries are given; choose one with --use NAME"),
    })
}

/// Reads a metric written as [`METRIC_SYNTAX`].
pub fn parse_metric(text: &str) -> Result<MetricChoice, String> {
    let (name, settings) = text.split_once(':').unwrap_or((text, ""));
    let parameters = settings
        .split_terminator(',')
        .map(|setting| setting.split_once('='))
        .map(|pair| pair.map(|(key, value)| (key.to_owned(), value.to_owned())))
        .collect::<Option<_>>()
        .ok_or_else(|| format!("expected {METRIC_SYNTAX}"))?;
    Ok(MetricChoice {
        name: name.to_owned(),
        parameters,
    })
}
