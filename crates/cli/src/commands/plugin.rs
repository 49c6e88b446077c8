//! `spelld plugin`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use spelld_proto::MetricInfo;

use crate::admin::AdminArgs;
use crate::backend::BackendArgs;
use crate::output::{Escaped, report_refused, write_json};
use crate::resources::registry_config;

/// Check, list and reload metric plugins
#[derive(Subcommand)]
#[command(after_help = "Examples:
  spelld plugin list --plugin-dir plugins
  spelld plugin check plugins/libocr.so")]
pub enum Plugin {
    Check(Check),
    List(List),
    Reload(Reload),
    /// Open and exercise a plugin, as the child process that may crash in a daemon's place
    #[command(hide = true)]
    Trial {
        /// The shared library
        file: PathBuf,
    },
}

/// Give a plugin its trial run, and say what it exports. This runs the file's code
#[derive(Args)]
#[command(after_help = "Example:
  spelld plugin check plugins/libocr.so")]
pub struct Check {
    /// The shared library
    file: PathBuf,

    /// Where spelld keeps its own files [default: $XDG_STATE_HOME/spelld]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

/// List every metric, and the plugin files that were refused
#[derive(Args)]
#[command(after_help = "Examples:
  spelld plugin list --plugin-dir plugins
  spelld plugin list --server 127.0.0.1:50051")]
pub struct List {
    /// Print the response as proto JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

/// Make a daemon read its plugin files again; fails if any is refused
#[derive(Args)]
#[command(after_help = "Examples:
  spelld plugin reload
  spelld plugin reload --admin unix:admin.sock")]
pub struct Reload {
    #[command(flatten)]
    admin: AdminArgs,

    /// Print the response as proto JSON
    #[arg(long)]
    json: bool,
}

impl Plugin {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Reload(command) => command.run(),
            Self::Trial { file } => trial(&file),
        }
    }
}

impl Check {
    fn run(self) -> Result<ExitCode> {
        let metrics = registry_config(None, self.state_dir.as_deref())?
            .check(&self.file)
            .with_context(|| format!("plugin {} was refused", self.file.display()))?;
        let metrics: Vec<_> = metrics.iter().map(spelld_service::describe).collect();
        write_metrics(&metrics)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl List {
    fn run(self) -> Result<ExitCode> {
        let listed = self.backend.list_metrics()?;
        if self.json {
            write_json(&mut io::stdout(), &listed)?;
        } else {
            write_metrics(&listed.metrics)?;
            report_refused(&listed.refused);
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Reload {
    fn run(self) -> Result<ExitCode> {
        let reloaded = self.admin.reload()?;
        if self.json {
            write_json(&mut io::stdout(), &reloaded)?;
        } else {
            write_metrics(&reloaded.loaded)?;
        }
        report_refused(&reloaded.refused);
        Ok(match reloaded.refused[..] {
            [] => ExitCode::SUCCESS,
            _ => ExitCode::from(crate::TROUBLE),
        })
    }
}

fn trial(file: &Path) -> Result<ExitCode> {
    if let Err(error) = spelld_registry::run_trial(file) {
        // The parent takes this line as the reason for refusing the file.
        writeln!(io::stderr(), "{error}")?;
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn write_metrics(metrics: &[MetricInfo]) -> io::Result<()> {
    let line = |text: String| writeln!(io::stdout(), "{}", Escaped(&text));
    for metric in metrics {
        let (name, version, origin) = (&metric.name, &metric.version, &metric.origin);
        let most = metric.max_chars;
        line(format!(
            "{name} {version} ({origin}), up to {most} characters"
        ))?;
        line(format!("  {}", metric.description))?;
        for parameter in &metric.parameters {
            let (name, default) = (&parameter.name, &parameter.default_value);
            line(format!("  {name}={default}: {}", parameter.description))?;
        }
    }
    Ok(())
}
