//! Scores metrics on a corpus, with the very code that answers `Correct`, `Compare` and `Fix`.
//!
//! Every metric is checked before any is run, so that a mistake costs no waiting.

mod progress;
mod wire;

use spelld_eval::{
    Contender, EvalError, Lexicon, doubt_corrections, doubt_matches, doubt_texts,
    evaluate_corrections, evaluate_matches, evaluate_texts,
};
use spelld_input::{InputError, read_corrections_while, read_matches_while};
use spelld_plugin::ScoreError;
use spelld_proto::{EvaluateRequest, EvaluateResponse, MetricChoice, Options, Task};
use spelld_speller::Speller;
use spelld_text::{Checker, Format};

use crate::compare::score_pair;
use crate::limits::{
    MAX_CORPUS_BYTES, MAX_EVALUATED_METRICS, MAX_SUGGESTIONS, at_most, from_0_to_1,
};
use crate::snapshot::Snapshot;
use crate::{
    DEFAULT_COMPARING_METRIC, DEFAULT_CORRECTING_METRIC, KeepGoing, Service, ServiceError,
    known_value, wire_count,
};
use progress::Meter;
pub use progress::OnProgress;

/// Top-5 needs five suggestions.
const MIN_SUGGESTIONS: u32 = 5;

impl Service {
    /// Answers `Evaluate` and `EvaluateStream`, on every thread of the current rayon pool.
    pub fn evaluate(
        &self,
        request: EvaluateRequest,
        keep_going: KeepGoing,
        on_progress: OnProgress,
    ) -> Result<EvaluateResponse, ServiceError> {
        at_most("corpus", request.corpus.len(), MAX_CORPUS_BYTES, "bytes")?;
        from_0_to_1("threshold", request.threshold)?;
        let task = known_value("task", request.task)?;
        let default_metric = match task {
            Task::Unspecified | Task::Correction | Task::Text => DEFAULT_CORRECTING_METRIC,
            Task::Matching => DEFAULT_COMPARING_METRIC,
        };
        let snapshot = self.snapshot();
        let options = request.options.unwrap_or_default();
        let mut metrics = choices(request.metrics, &options)?;
        for choice in &mut metrics {
            choice.name = snapshot
                .metric(&choice.name, default_metric)?
                .name()
                .to_owned();
        }
        let evaluation = Evaluation {
            snapshot,
            metrics,
            threshold: request.threshold,
            keep_going,
            on_progress,
        };
        match task {
            Task::Unspecified | Task::Correction => {
                evaluation.of_corrections(&request.corpus, &options)
            }
            Task::Matching => evaluation.of_matches(&request.corpus),
            Task::Text => evaluation.of_texts(&request.corpus, &options),
        }
    }
}

/// What the tasks have in common.
struct Evaluation<'a> {
    snapshot: Snapshot,
    metrics: Vec<MetricChoice>,
    threshold: Option<f64>,
    keep_going: KeepGoing<'a>,
    on_progress: OnProgress<'a>,
}

impl Evaluation<'_> {
    fn of_corrections(
        &self,
        corpus: &[u8],
        options: &Options,
    ) -> Result<EvaluateResponse, ServiceError> {
        let contenders = self.metrics.iter().map(|m| self.contender(m, options));
        let contenders = contenders.collect::<Result<Vec<_>, _>>()?;
        let lexicon = self.lexicon(options)?;
        let corpus = read_corrections_while(corpus, self.keep_going).map_err(bad_corpus)?;
        let doubts = doubt_corrections(&corpus, &lexicon)?;

        let meter = self.meter(corpus.rows.len());
        let mut reports = Vec::new();
        for (choice, contender) in self.metrics.iter().zip(contenders) {
            let report = evaluate_corrections(&contender, &lexicon, &corpus.rows, &meter)?;
            reports.push(wire::report(choice, report, self.threshold));
        }
        Ok(wire::response(reports, corpus, doubts))
    }

    fn contender(
        &self,
        metric: &MetricChoice,
        options: &Options,
    ) -> Result<Contender, ServiceError> {
        let speller = |limit| self.speller(metric, options, limit);
        Ok(Contender {
            speller: speller(options.limit.max(MIN_SUGGESTIONS))?,
            deep: speller(wire_count(MAX_SUGGESTIONS))?,
            deep_limit: MAX_SUGGESTIONS,
            max_distance: options.max_distance.map(|bound| bound as u8),
            no_swaps: options.no_swaps,
        })
    }

    fn of_texts(&self, corpus: &[u8], options: &Options) -> Result<EvaluateResponse, ServiceError> {
        let spellers =
            (self.metrics.iter()).map(|metric| self.speller(metric, options, options.limit));
        let spellers = spellers.collect::<Result<Vec<_>, _>>()?;
        let corpus = read_corrections_while(corpus, self.keep_going).map_err(bad_corpus)?;
        let doubts = doubt_texts(&corpus, &self.lexicon(options)?)?;

        let meter = self.meter(corpus.rows.len());
        let mut reports = Vec::new();
        for (choice, speller) in self.metrics.iter().zip(spellers) {
            // Building search tables is no part of the speed.
            speller.layers().warm();
            let checker = Checker::new(speller, Format::Plain);
            let report = evaluate_texts(&checker, &corpus.rows, self.threshold, &meter)?;
            reports.push(wire::report(choice, report, self.threshold));
        }
        Ok(wire::response(reports, corpus, doubts))
    }

    fn of_matches(&self, corpus: &[u8]) -> Result<EvaluateResponse, ServiceError> {
        let mut contenders = Vec::new();
        for choice in &self.metrics {
            let metric = self
                .snapshot
                .metric(&choice.name, DEFAULT_COMPARING_METRIC)?;
            contenders.push((
                choice,
                metric,
                self.snapshot.scorer(metric, &choice.parameters)?,
            ));
        }
        let corpus = read_matches_while(corpus, self.keep_going).map_err(bad_corpus)?;

        let meter = self.meter(corpus.rows.len());
        let mut reports = Vec::new();
        for (choice, metric, scorer) in contenders {
            let similarity = |a: &str, b: &str| match score_pair(metric, &*scorer, a, b) {
                Ok(score) => Ok(score.is_comparable().then_some(score.similarity)),
                Err(ServiceError::Metric(failure @ ScoreError::Failed(_))) => Err(failure),
                // What `Compare` refuses spoils only its own row.
                Err(_) => Ok(None),
            };
            let report = evaluate_matches(similarity, &corpus.rows, &meter)?;
            reports.push(wire::report(choice, report, self.threshold));
        }
        let doubts = doubt_matches(&corpus.rows);
        Ok(wire::response(reports, corpus, doubts))
    }

    fn speller(
        &self,
        metric: &MetricChoice,
        options: &Options,
        limit: u32,
    ) -> Result<Speller, ServiceError> {
        self.snapshot.speller(&Options {
            metric: metric.name.clone(),
            parameters: metric.parameters.clone(),
            limit,
            ..options.clone()
        })
    }

    fn lexicon(&self, options: &Options) -> Result<Lexicon, ServiceError> {
        Ok(Lexicon(self.snapshot.speller(&Options {
            dictionary: options.dictionary.clone(),
            extra_words: options.extra_words.clone(),
            max_distance: Some(0),
            suggest_for_known: true,
            ..Options::default()
        })?))
    }

    fn meter(&self, rows: usize) -> Meter<'_> {
        Meter::start(rows * self.metrics.len(), self.keep_going, self.on_progress)
    }
}

/// The metrics to evaluate: those listed, or else the one in the options.
fn choices(
    metrics: Vec<MetricChoice>,
    options: &Options,
) -> Result<Vec<MetricChoice>, ServiceError> {
    at_most("metrics", metrics.len(), MAX_EVALUATED_METRICS, "metrics")?;
    let in_options = MetricChoice {
        name: options.metric.clone(),
        parameters: options.parameters.clone(),
    };
    if metrics.is_empty() {
        Ok(vec![in_options])
    } else if in_options == MetricChoice::default() {
        Ok(metrics)
    } else {
        let reason = "cannot be combined with options.metric or options.parameters";
        Err(ServiceError::invalid("metrics", reason))
    }
}

fn bad_corpus(error: InputError) -> ServiceError {
    match error {
        InputError::Cancelled => ServiceError::Cancelled,
        error => ServiceError::invalid("corpus", error),
    }
}

impl From<EvalError> for ServiceError {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::Cancelled => Self::Cancelled,
            EvalError::Metric(error) => Self::Metric(error),
            EvalError::NoPairs
            | EvalError::Text(_)
            | EvalError::Reversed { .. }
            | EvalError::TooLongToAlign { .. } => Self::invalid("corpus", error),
        }
    }
}
