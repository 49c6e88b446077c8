//! `spelld plugin`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

/// Work with metric plugins
#[derive(Subcommand)]
pub enum Plugin {
    /// Open and exercise a plugin, as the child process that may crash in a daemon's place
    #[command(hide = true)]
    Trial {
        /// The shared library
        file: PathBuf,
    },
}

impl Plugin {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Trial { file } = self;
        if let Err(error) = spelld_registry::run_trial(&file) {
            // The parent takes this line as the reason for refusing the file.
            writeln!(io::stderr(), "{error}")?;
            return Ok(ExitCode::FAILURE);
        }
        Ok(ExitCode::SUCCESS)
    }
}
