//! `spelld reload`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::admin::AdminArgs;
use crate::output::{Escaped, complain, report_refused, write_json};

/// Make a daemon read its dictionaries and plugins again; fails if any is refused
#[derive(Args)]
#[command(after_help = "Examples:
  spelld reload
  spelld reload --admin unix:admin.sock")]
pub struct Reload {
    #[command(flatten)]
    admin: AdminArgs,

    /// Print the response as proto JSON
    #[arg(long)]
    json: bool,
}

impl Reload {
    pub fn run(self) -> Result<ExitCode> {
        let reloaded = self.admin.reload()?;
        let mut out = io::stdout();
        if self.json {
            write_json(&mut out, &reloaded)?;
        } else {
            for dictionary in &reloaded.dictionaries {
                let name = Escaped(&dictionary.name);
                let (words, revision) = (dictionary.words, dictionary.revision);
                writeln!(out, "{name}: {words} words, revision {revision}")?;
            }
        }
        // Dictionaries that share a file share its problem.
        let problems = reloaded.dictionaries.iter().map(|it| &it.problem);
        let problems: BTreeSet<_> = problems.filter(|it| !it.is_empty()).collect();
        problems.iter().for_each(complain);
        report_refused(&reloaded.refused);
        Ok(if problems.is_empty() && reloaded.refused.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::from(crate::TROUBLE)
        })
    }
}
