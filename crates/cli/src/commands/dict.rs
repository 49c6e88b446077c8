//! `spelld dict`

mod build;
mod info;
mod words;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

/// Build or describe a dictionary file
#[derive(Subcommand)]
#[command(after_help = "Examples:
  spelld dict build products.txt --output products.dict
  spelld dict info products.dict")]
pub enum Dict {
    Build(build::Build),
    Info(info::Info),
}

impl Dict {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Build(command) => command.run(),
            Self::Info(command) => command.run(),
        }
    }
}
