//! The `spelld` command: the daemon, and one-shot commands that call the same service.

mod admin;
mod allocator;
mod backend;
mod commands;
mod connection;
mod formats;
mod lines;
mod options;
mod output;
mod projects;
mod resources;
mod settings;
mod sources;
mod target;

use std::env;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

use commands::Command;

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
    let arguments = settings::complete(env::args_os().collect(), settings::variable);
    match arguments.and_then(|arguments| Cli::parse_from(arguments).command.run()) {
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_of_itself_and_every_example_parses() {
        let mut pending = vec![("spelld".to_owned(), Cli::command())];
        while let Some((name, command)) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string);
            let help = help.unwrap_or_default();
            let lines = help.lines().map(str::trim);
            let examples: Vec<_> = lines.filter(|line| line.starts_with("spelld ")).collect();
            let has_own = examples.iter().any(|example| example.starts_with(&name));
            assert!(has_own, "{name} has no example");
            for example in examples {
                let words = shlex::split(example).unwrap().into_iter();
                let words = words.take_while(|word| !matches!(word.as_str(), "<" | ">" | "|"));
                if let Err(error) = Cli::try_parse_from(words) {
                    panic!("{example}: {error}");
                }
            }
            let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
            pending.extend(shown.map(|it| (format!("{name} {}", it.get_name()), it.clone())));
        }
    }
}
