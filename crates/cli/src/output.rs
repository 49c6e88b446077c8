//! Writes for people and for programs.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Read, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use spelld_proto::{RefusedPlugin, Suggestion};

/// Shows text from users, files or plugins so that a terminal cannot take any of it as a command.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(steers_terminal) {
            return f.write_str(self.0);
        }
        self.0.chars().try_for_each(|c| {
            if steers_terminal(c) {
                c.escape_default().fmt(f)
            } else {
                f.write_char(c)
            }
        })
    }
}

/// Control characters, and those that reorder the rest of a line.
fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes a message as one line of proto JSON.
pub fn write_json(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")
}

/// Ends the line that a word began.
pub fn write_suggestions(
    out: &mut impl Write,
    suggestions: &[Suggestion],
    with_confidence: bool,
) -> io::Result<()> {
    if suggestions.is_empty() {
        return writeln!(out, " (no suggestions)");
    }
    let mut separator = " -> ";
    for suggestion in suggestions {
        write!(out, "{separator}{}", Escaped(&suggestion.word))?;
        if with_confidence {
            // Cut, not rounded, so that no suggestion looks surer than it is.
            write!(out, " ({}%)", (100.0 * suggestion.confidence).floor())?;
        }
        separator = ", ";
    }
    writeln!(out)
}

/// A bar on standard error, drawn only if that is a terminal, and cleared when dropped.
pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
    ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// A [`progress_bar`] for work in named stages, of which only some can be measured.
pub struct Stages(ProgressBar);

impl Stages {
    pub fn new() -> Self {
        let bar = progress_bar();
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub fn start(&self, name: &'static str) {
        self.show(name, "{spinner} {msg}  {elapsed}");
    }

    pub fn start_measured(&self, name: &'static str, length: u64) {
        self.0.set_length(length);
        self.show(name, "{spinner} {msg} {wide_bar} {percent:>3}%  {eta} left");
    }

    pub fn advance(&self, by: u64) {
        self.0.inc(by);
    }

    /// Advances by the bytes that are read.
    pub fn measure(&self, input: impl Read) -> impl Read {
        self.0.wrap_read(input)
    }

    fn show(&self, name: &'static str, template: &str) {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.0.set_style(style);
        self.0.set_message(name);
    }
}

/// Writes one line to standard error, if anyone is still reading it.
pub fn complain(message: impl Display) {
    let line = format!("spelld: {}\n", Escaped(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

pub fn report_refused(refused: &[RefusedPlugin]) {
    for RefusedPlugin { file, reason } in refused {
        complain(format_args!("plugin {file} was refused: {reason}"));
    }
}
