//! The subcommands, one file each.

mod check;
mod compare;
mod complete;
mod completions;
mod correct;
mod dict;
mod eval;
mod fix;
mod lsp;
mod plugin;
mod reload;
mod serve;
mod train;
mod words;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::allocator;

pub use serve::{DEFAULT_ADDRESS, Serve};

#[derive(Subcommand)]
pub enum Command {
    Serve(Serve),
    Correct(correct::Correct),
    Check(check::Check),
    Fix(fix::Fix),
    Lsp(lsp::Lsp),
    Complete(complete::Complete),
    Compare(compare::Compare),
    Eval(eval::Eval),
    Train(train::Train),
    #[command(subcommand)]
    Dict(dict::Dict),
    #[command(subcommand)]
    Words(words::Words),
    Reload(reload::Reload),
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        if matches!(self, Self::Serve(_) | Self::Lsp(_)) {
            allocator::keep_no_freed_pages();
        }
        match self {
            Self::Serve(command) => command.run(),
            Self::Correct(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Fix(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Complete(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Dict(command) => command.run(),
            Self::Words(command) => command.run(),
            Self::Reload(command) => command.run(),
            Self::Plugin(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
