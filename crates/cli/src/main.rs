//! The `spelld` command: the daemon, and one-shot commands that call the same service.

mod admin;
mod backend;
mod commands;
mod connection;
mod formats;
mod lines;
mod options;
mod output;
mod projects;
mod resources;
mod sources;
mod target;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

use commands::Command;

/// Most of a correction's cost outside the search is small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status for bad input or a failure, the same as clap's for bad usage.
const TROUBLE: u8 = 2;

/// A spell-correction daemon: FST dictionaries, bounded search, and metrics as plugins.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  spelld correct recieve\n  spelld serve"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(format_args!("{error:#}"));
            ExitCode::from(TROUBLE)
        }
    }
}

/// Whether the output was closed, as `head` does once it has read enough.
fn reader_left(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
