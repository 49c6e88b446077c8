//! `spelld complete`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use spelld_proto::CompleteRequest;

use crate::backend::BackendArgs;
use crate::options::SearchArgs;
use crate::output::{Escaped, write_json};

/// List the most frequent entries that start with a prefix, then those that do but for a typo
#[derive(Args)]
#[command(after_help = "Examples:
  spelld complete strawb
  spelld complete --dictionary shop=products.txt --limit 10 \"runing sh\"")]
pub struct Complete {
    /// What has been typed so far
    prefix: String,

    #[command(flatten)]
    search: SearchArgs,

    /// Print the response as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Complete {
    pub fn run(self) -> Result<ExitCode> {
        let loaded = &self.backend.resources.dictionaries;
        let request = CompleteRequest {
            prefix: self.prefix,
            options: Some(self.search.into_options(loaded)?),
        };
        let response = self.backend.open(&[])?.complete(request)?;
        let mut out = io::stdout().lock();
        if self.json {
            write_json(&mut out, &response)?;
        } else {
            for suggestion in &response.suggestions {
                writeln!(out, "{}", Escaped(&suggestion.word))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
