//! `spelld eval`

mod figures;
mod page;
mod plots;
mod terminal;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use spelld_proto::{EvaluateStreamRequest, MetricChoice};
use spelld_service::limits::MAX_CORPUS_BYTES;

use crate::backend::BackendArgs;
use crate::options::{METRIC_SYNTAX, SearchArgs, parse_metric};
use crate::output::{complain, progress_bar, write_json};
use crate::target::Target;

/// Score metrics, side by side, on a labelled corpus
#[derive(Args)]
#[command(after_help = "Examples:
  spelld eval misspellings.tsv
  spelld eval --metric typo --metric jaro-winkler misspellings.tsv
  spelld eval --task matching --metric jaro-winkler --report names.html names.csv
  spelld eval --task text sentences.tsv")]
pub struct Eval {
    /// The corpus
    file: PathBuf,

    /// What the corpus's rows hold
    #[arg(long, value_enum, default_value_t = Task::Correction)]
    task: Task,

    /// A metric to score (repeatable); plugins are opened only when one is named
    /// [default: typo, or damerau-levenshtein for matching]
    #[arg(long = "metric", value_name = METRIC_SYNTAX, value_parser = parse_metric)]
    metrics: Vec<MetricChoice>,

    /// Also give the figures at this threshold (for text, a minimum confidence), 0 to 1
    #[arg(long, value_name = "T")]
    threshold: Option<f64>,

    /// Also write a self-contained HTML page, with plots and examples
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,

    /// Print the response as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Task {
    /// A misspelling, then its correction
    Correction,
    /// Two strings, then a label such as 1 or 0 for whether they match
    Matching,
    /// A text as it was written, then as it should be
    Text,
}

impl Eval {
    pub fn run(self) -> Result<ExitCode> {
        let file = self.file.display();
        let corpus = read_corpus(&self.file).with_context(|| format!("cannot read {file}"))?;
        let loaded = &self.backend.resources.dictionaries;
        let inputs = loaded.iter().map(|source| &source.path).chain([&self.file]);
        let report = self.report.map(|path| Target::new(&path, inputs));
        let report = report.transpose()?;
        let task = match self.task {
            Task::Correction => spelld_proto::Task::Correction,
            Task::Matching => spelld_proto::Task::Matching,
            Task::Text => spelld_proto::Task::Text,
        };
        let backend = self.backend.open(&self.metrics)?;
        let request = EvaluateStreamRequest {
            corpus: corpus.into(),
            task: task.into(),
            metrics: self.metrics,
            options: Some(self.search.into_options(loaded)?),
            threshold: self.threshold,
        };

        let bar = progress_bar();
        let response = backend
            .evaluate(request, &move |progress| {
                bar.set_length(progress.total.into());
                bar.set_position(progress.done.into());
            })
            .with_context(|| format!("cannot evaluate {file}"))?;

        // Neither output is lost when the other cannot be written.
        let saved = report.map_or(Ok(()), |target| {
            let name = self.file.file_name().unwrap_or_default().to_string_lossy();
            let page = page::render(&name, self.task, &response)?;
            target.write(page.as_bytes())
        });
        let mut out = io::stdout().lock();
        let printed = if self.json {
            write_json(&mut out, &response)
        } else {
            terminal::write(&mut out, self.task, &response)
        };
        for warning in &response.warnings {
            complain(format_args!("warning: {warning}"));
        }
        saved?;
        printed?;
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
