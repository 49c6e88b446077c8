//! The daemon's log: its flags, and what is kept out of it.

use std::io;
use std::panic::{self, PanicHookInfo};

use clap::{Args, ValueEnum};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// How each line on standard error is written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: Format,

    /// debug adds a line for each call; trace adds panics' messages, which may quote users' text
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: Level,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

impl LogArgs {
    pub fn is_json(self) -> bool {
        self.log_format == Format::Json
    }

    pub fn start(self) {
        let level = match self.log_level {
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
            Level::Debug => LevelFilter::DEBUG,
            Level::Trace => LevelFilter::TRACE,
        };
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_target(false)
            .log_internal_errors(false);
        let lines = match self.log_format {
            Format::Text => lines.boxed(),
            Format::Json => (lines.json().flatten_event(true))
                .with_span_list(false)
                .boxed(),
        };
        // Only spelld's own crates: the HTTP libraries log the headers that clients send.
        let own = Targets::new().with_target("spelld", level);
        tracing_subscriber::registry().with(lines).with(own).init();
        panic::set_hook(Box::new(log_panic));
    }
}

/// A formatted message may quote a user's text, as that of a bad slice does. A literal cannot.
fn log_panic(panic: &PanicHookInfo) {
    let place = panic.location().map(tracing::field::display);
    let reason = if tracing::enabled!(tracing::Level::TRACE) {
        panic.payload_as_str()
    } else {
        panic.payload().downcast_ref::<&str>().copied()
    };
    tracing::error!(place, reason, "panicked");
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn a_panic_quotes_its_text_only_at_the_last_level() {
        let log_at = |level| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let log = tracing_subscriber::fmt().with_writer(file.reopen().unwrap());
            let usual = panic::take_hook();
            panic::set_hook(Box::new(log_panic));
            tracing::subscriber::with_default(log.with_max_level(level).finish(), || {
                let _ = panic::catch_unwind(|| &black_box("é private")[1..]);
                let _ = panic::catch_unwind(|| panic!("a literal"));
            });
            panic::set_hook(usual);
            std::fs::read_to_string(file).unwrap()
        };
        let log = log_at(LevelFilter::DEBUG);
        assert_eq!(log.matches("panicked place=crates/cli").count(), 2, "{log}");
        assert!(log.contains("a literal") && !log.contains('é'), "{log}");
        assert!(log_at(LevelFilter::TRACE).contains('é'));
    }
}
