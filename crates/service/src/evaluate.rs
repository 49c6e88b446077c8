//! Scores metrics on a corpus, with the very code that answers `Correct` and `Compare`.
//!
//! Every metric is checked before any is run, so that a mistake costs no waiting.

mod progress;
mod wire;

use spelld_eval::{
    Contender, EvalError, Lexicon, doubt_corrections, doubt_matches, evaluate_corrections,
    evaluate_matches,
};
use spelld_input::{InputError, read_corrections, read_matches};
use spelld_plugin::ScoreError;
use spelld_proto::{EvaluateRequest, EvaluateResponse, MetricChoice, Options, Task};

use crate::compare::score_pair;
use crate::limits::{MAX_CORPUS_BYTES, MAX_EVALUATED_METRICS, MAX_SUGGESTIONS, at_most};
use crate::snapshot::Snapshot;
use crate::{
    DEFAULT_COMPARING_METRIC, DEFAULT_CORRECTING_METRIC, KeepGoing, Service, ServiceError,
    wire_count,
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
        if (request.threshold).is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(ServiceError::invalid("threshold", "must be from 0 to 1"));
        }
        let task = Task::try_from(request.task).map_err(|_| {
            ServiceError::invalid("task", format!("{} is not a known task", request.task))
        })?;
        let default_metric = match task {
            Task::Unspecified | Task::Correction => DEFAULT_CORRECTING_METRIC,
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
        let lexicon = Lexicon(self.snapshot.speller(&Options {
            dictionary: options.dictionary.clone(),
            extra_words: options.extra_words.clone(),
            max_distance: Some(0),
            suggest_for_known: true,
            ..Options::default()
        })?);
        let corpus = read_corrections(corpus).map_err(bad_corpus)?;
        let doubts = doubt_corrections(&corpus, &lexicon)?;

        let meter = self.meter(corpus.rows.len());
        let mut reports = Vec::new();
        for (choice, contender) in self.metrics.iter().zip(contenders) {
            let report = evaluate_corrections(&contender, &lexicon, &corpus.rows, &meter)?;
            reports.push(wire::report(choice, report, self.threshold));
        }
        Ok(wire::response(reports, corpus.unusable, doubts))
    }

    fn contender(
        &self,
        metric: &MetricChoice,
        options: &Options,
    ) -> Result<Contender, ServiceError> {
        let speller = |limit| {
            self.snapshot.speller(&Options {
                metric: metric.name.clone(),
                parameters: metric.parameters.clone(),
                limit,
                ..options.clone()
            })
        };
        Ok(Contender {
            speller: speller(options.limit.max(MIN_SUGGESTIONS))?,
            deep: speller(wire_count(MAX_SUGGESTIONS))?,
            deep_limit: MAX_SUGGESTIONS,
            max_distance: options.max_distance.map(|bound| bound as u8),
            no_swaps: options.no_swaps,
        })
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
        let corpus = read_matches(corpus).map_err(bad_corpus)?;

        let meter = self.meter(corpus.rows.len());
        let mut reports = Vec::new();
        for (choice, metric, scorer) in contenders {
            let similarity = |a: &str, b: &str| match score_pair(metric, &*scorer, a, b) {
                Ok((score, _)) => Ok(score.is_comparable().then_some(score.similarity)),
                Err(ServiceError::Metric(failure @ ScoreError::Failed(_))) => Err(failure),
                // What `Compare` refuses spoils only its own row.
                Err(_) => Ok(None),
            };
            let report = evaluate_matches(similarity, &corpus.rows, &meter)?;
            reports.push(wire::report(choice, report, self.threshold));
        }
        let doubts = doubt_matches(&corpus.rows);
        Ok(wire::response(reports, corpus.unusable, doubts))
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
    ServiceError::invalid("corpus", error)
}

impl From<EvalError> for ServiceError {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::Cancelled => Self::Cancelled,
            EvalError::Metric(error) => Self::Metric(error),
            EvalError::NoPairs | EvalError::Reversed { .. } => Self::invalid("corpus", error),
        }
    }
}
