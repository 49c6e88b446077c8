//! `spelld lsp`

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use spelld_lsp::{Checker, Ending, Settings, Severity};
use spelld_proto::{CheckRequest, CheckResponse};

use crate::backend::{Backend, BackendArgs};
use crate::formats::FormatName;
use crate::options::RankingArgs;
use crate::resources::state_dir;

/// Check spelling in an editor, as a language server on standard input and output
#[derive(Args)]
#[command(after_help = "Examples:
  spelld lsp
  spelld lsp --server 127.0.0.1:50051 --severity hint

An editor starts this command. docs/editors.md has the set-up for Neovim, Helix and Emacs.")]
pub struct Lsp {
    /// How findings are shown: error, warning, information or hint
    #[arg(long, value_name = "LEVEL", default_value = "information")]
    severity: Severity,

    /// Also report real-word slips (faster then) and doubled words
    #[arg(long)]
    real_words: bool,

    /// Some editors pass this to every language server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,

    #[command(flatten)]
    ranking: RankingArgs,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Lsp {
    pub fn run(self) -> Result<ExitCode> {
        let resources = &self.backend.resources;
        let backend = Arc::new(self.backend.open_lazily(self.ranking.metric.as_slice())?);
        let settings = Settings {
            options: self.ranking.into_options(&resources.dictionaries)?,
            real_words: self.real_words,
            severity: self.severity,
            state_dir: state_dir(resources.state_dir.as_deref())?,
            format_of: |path| FormatName::of(path).map(Into::into),
        };
        if let Backend::InProcess(service) = &*backend {
            service.watch();
        }
        Ok(match spelld_lsp::serve(backend, settings)? {
            Ending::Orderly => ExitCode::SUCCESS,
            Ending::Abrupt => ExitCode::FAILURE,
        })
    }
}

impl Checker for Backend {
    fn check(&self, request: CheckRequest) -> Result<CheckResponse, String> {
        if let Self::InProcess(service) = self {
            service.refresh_words();
        }
        Backend::check(self, request).map_err(|error| format!("{error:#}"))
    }
}
