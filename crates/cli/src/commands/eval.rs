//! `spelld eval`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use spelld_proto::{EvaluateRequest, EvaluateResponse, MetricChoice, Report};
use spelld_service::limits::MAX_CORPUS_BYTES;

use crate::backend::BackendArgs;
use crate::options::{METRIC_SYNTAX, SearchArgs, parse_metric};
use crate::output::{Escaped, write_json};

const MAX_SHOWN_ROWS: usize = 10;

/// Score metrics, side by side, on a labelled corpus
#[derive(Args)]
#[command(after_help = "Examples:
  spelld eval misspellings.tsv
  spelld eval --metric damerau-levenshtein --metric jaro-winkler misspellings.tsv")]
pub struct Eval {
    /// The corpus
    file: PathBuf,

    /// What the corpus's rows hold
    #[arg(long, value_enum, default_value_t = Task::Correction)]
    task: Task,

    /// A metric to score (repeatable); plugins are opened only when one is named
    #[arg(long = "metric", value_name = METRIC_SYNTAX, value_parser = parse_metric)]
    metrics: Vec<MetricChoice>,

    #[command(flatten)]
    search: SearchArgs,

    /// Print the response as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    /// A misspelling, then its correction
    Correction,
}

impl Eval {
    pub fn run(self) -> Result<ExitCode> {
        let file = self.file.display();
        let corpus = read_corpus(&self.file).with_context(|| format!("cannot read {file}"))?;
        let task = match self.task {
            Task::Correction => spelld_proto::Task::Correction,
        };
        let loaded = &self.backend.resources.dictionaries;
        let backend = self.backend.open(&self.metrics)?;
        let request = EvaluateRequest {
            corpus: corpus.into(),
            task: task.into(),
            metrics: self.metrics,
            options: Some(self.search.into_options(loaded)?),
        };
        let response = backend
            .evaluate(request)
            .with_context(|| format!("cannot evaluate {file}"))?;

        let mut out = io::stdout().lock();
        if self.json {
            write_json(&mut out, &response)?;
        } else {
            write_table(&mut out, &response.reports)?;
            write_unusable(&mut out, &response)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Reads one byte past the limit at most: enough for the service to refuse the file.
fn read_corpus(path: &Path) -> io::Result<Vec<u8>> {
    let mut corpus = Vec::new();
    let enough = MAX_CORPUS_BYTES as u64 + 1;
    File::open(path)?.take(enough).read_to_end(&mut corpus)?;
    Ok(corpus)
}

fn write_table(out: &mut impl Write, reports: &[Report]) -> io::Result<()> {
    let labels: Vec<String> = reports.iter().map(label).collect();
    let widths = labels.iter().map(|label| label.chars().count());
    let width = widths.fold("metric".len(), usize::max);
    writeln!(out, "{:width$}     pairs   top-1   top-5    MRR", "metric")?;
    for (label, report) in labels.iter().zip(reports) {
        let (top1, top5) = (100.0 * report.top1, 100.0 * report.top5);
        let (pairs, mrr) = (report.pairs, report.mrr);
        writeln!(
            out,
            "{label:width$}  {pairs:8}  {top1:5.1}%  {top5:5.1}%  {mrr:5.3}"
        )?;
    }
    Ok(())
}

/// The metric as `--metric` would give it.
fn label(report: &Report) -> String {
    let mut label = report.metric.clone();
    let mut separator = ':';
    for (key, value) in &report.parameters {
        label += &format!("{separator}{key}={value}");
        separator = ',';
    }
    Escaped(&label).to_string()
}

fn write_unusable(out: &mut impl Write, response: &EvaluateResponse) -> io::Result<()> {
    let count = response.unusable_count as usize;
    if count == 0 {
        return Ok(());
    }
    writeln!(out, "\nRows that could not be used: {count}")?;
    for row in response.unusable_rows.iter().take(MAX_SHOWN_ROWS) {
        writeln!(out, "  line {}: {}", row.line, Escaped(&row.reason))?;
    }
    if count > MAX_SHOWN_ROWS {
        writeln!(out, "  and {} more", count - MAX_SHOWN_ROWS)?;
    }
    Ok(())
}
