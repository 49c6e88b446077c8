//! `spelld compare`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use spelld_proto::{CompareRequest, MetricChoice};

use crate::backend::BackendArgs;
use crate::options::{METRIC_SYNTAX, parse_metric};
use crate::output::write_json;

/// Measure how alike two strings are (case matters)
#[derive(Args)]
#[command(after_help = "Examples:
  spelld compare gift fit
  spelld compare --metric jaro-winkler MARTHA MARHTA")]
pub struct Compare {
    /// The first string
    a: String,

    /// The second string
    b: String,

    /// The metric; plugins are opened only when one is named [default: damerau-levenshtein]
    #[arg(long, value_name = METRIC_SYNTAX, value_parser = parse_metric)]
    metric: Option<MetricChoice>,

    /// Print the response as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Compare {
    pub fn run(self) -> Result<ExitCode> {
        let backend = self.backend.open(self.metric.as_slice())?;
        let metric = self.metric.unwrap_or_default();
        let response = backend.compare(CompareRequest {
            a: self.a,
            b: self.b,
            metric: metric.name,
            parameters: metric.parameters,
        })?;
        let mut out = io::stdout().lock();
        if self.json {
            write_json(&mut out, &response)?;
        } else {
            writeln!(out, "similarity  {}", rounded(response.similarity))?;
            writeln!(out, "distance    {}", rounded(response.distance))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// To four decimals, in a way that prints a whole number as one.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
