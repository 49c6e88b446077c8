//! Scores metrics on a corpus, with the very spellers that answer `Correct`.

use spelld_eval::{EvalError, evaluate_corrections};
use spelld_input::{Unusable, read_corrections};
use spelld_proto::{
    EvaluateRequest, EvaluateResponse, MetricChoice, Options, Report, Task, UnusableRow,
};

use crate::limits::{MAX_CORPUS_BYTES, MAX_EVALUATED_METRICS, at_most};
use crate::{KeepGoing, Service, ServiceError, wire_count};

/// Top-5 needs five suggestions.
const MIN_SUGGESTIONS: u32 = 5;
/// Unusable rows past this many are only counted.
const MAX_LISTED_ROWS: usize = 1_000;

impl Service {
    /// Answers `Evaluate`.
    pub fn evaluate(
        &self,
        request: EvaluateRequest,
        keep_going: KeepGoing,
    ) -> Result<EvaluateResponse, ServiceError> {
        at_most("corpus", request.corpus.len(), MAX_CORPUS_BYTES, "bytes")?;
        let Ok(Task::Unspecified | Task::Correction) = Task::try_from(request.task) else {
            let reason = format!("{} is not a known task", request.task);
            return Err(ServiceError::invalid("task", reason));
        };
        let options = request.options.unwrap_or_default();

        // Every metric is checked before any is run, so that a mistake costs no waiting.
        let snapshot = self.snapshot();
        let mut contenders = Vec::new();
        for choice in choices(request.metrics, &options)? {
            let options = Options {
                metric: snapshot.metric(&choice.name)?.name().to_owned(),
                parameters: choice.parameters,
                limit: options.limit.max(MIN_SUGGESTIONS),
                ..options.clone()
            };
            let speller = snapshot.speller(&options)?;
            contenders.push((speller, options.metric, options.parameters));
        }

        let corpus = read_corrections(&request.corpus)
            .map_err(|error| ServiceError::invalid("corpus", error))?;
        let mut reports = Vec::new();
        for (speller, metric, parameters) in contenders {
            let report = evaluate_corrections(&speller, &corpus.rows, keep_going)?;
            reports.push(Report {
                metric,
                parameters,
                pairs: wire_count(report.pairs),
                top1: report.top1,
                top5: report.top5,
                mrr: report.mrr,
            });
        }
        Ok(EvaluateResponse {
            reports,
            unusable_count: wire_count(corpus.unusable.len()),
            unusable_rows: listed(corpus.unusable),
        })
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

fn listed(rows: Vec<Unusable>) -> Vec<UnusableRow> {
    rows.into_iter()
        .take(MAX_LISTED_ROWS)
        .map(|row| UnusableRow {
            line: wire_count(row.line),
            reason: row.reason,
        })
        .collect()
}

impl From<EvalError> for ServiceError {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::Cancelled => Self::Cancelled,
            EvalError::Metric(error) => Self::Metric(error),
            EvalError::NoPairs => Self::invalid("corpus", error),
        }
    }
}
