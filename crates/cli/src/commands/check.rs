//! `spelld check`

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use spelld_input::count_line_ends;
use spelld_proto::{CheckRequest, CheckResponse, Format};
use spelld_service::ExtraWords;

use crate::backend::BackendArgs;
use crate::formats::FormatName;
use crate::options::RankingArgs;
use crate::output::{Escaped, complain, write_json, write_suggestions};
use crate::projects::Projects;
use crate::sources::{self, Source, Troubles};

/// The exit status when something is misspelt.
const FINDINGS: u8 = 1;

/// Find misspellings in files and folders
#[derive(Args)]
#[command(after_help = "Examples:
  spelld check README.md docs
  spelld check --list < book.txt | sort -u

The exit status is 1 if there are findings, and 2 if something could not be checked.")]
pub struct Check {
    /// Files, or folders to walk; with none, or -, standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The kind of text [default: by each file's extension, or else plain]
    #[arg(long)]
    format: Option<FormatName>,

    /// Also report real-word slips (faster then) and doubled words
    #[arg(long)]
    real_words: bool,

    /// Print only the unknown words, one a line, which is far quicker
    #[arg(long, conflicts_with_all = ["real_words", "json"])]
    list: bool,

    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    ranking: RankingArgs,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let run = Run {
            projects: Projects::open(&self.backend, self.ranking)?,
            format: self.format,
            real_words: self.real_words,
            list: self.list,
            json: self.json,
        };
        // Bad options are refused once, not for every file.
        run.ask("", Format::Plain, &ExtraWords::default())?;

        let (mut troubles, mut status) = (Troubles::default(), 0);
        let sources = sources::list(&self.paths, &mut troubles);
        for (source, checked) in sources::in_parallel(&sources, |source| run.check(source)) {
            match checked {
                Ok(None) => {}
                Ok(Some((text, response))) => {
                    if !response.findings.is_empty() {
                        status = FINDINGS;
                    }
                    match run.print(source, &text, &response) {
                        // Findings are no less findings when `head` has read enough of them.
                        Err(error) if error.kind() == ErrorKind::BrokenPipe && status > 0 => break,
                        printed => printed?,
                    }
                }
                Err(error) => troubles.report(format_args!("{source}: not checked: {error:#}")),
            }
        }
        Ok(troubles.status_or(status))
    }
}

struct Run {
    projects: Projects,
    format: Option<FormatName>,
    real_words: bool,
    list: bool,
    json: bool,
}

#[derive(Serialize)]
struct FileResponse<'a> {
    path: &'a str,
    #[serde(flatten)]
    response: &'a CheckResponse,
}

impl Run {
    fn check(&self, source: &Source) -> Result<Option<(String, CheckResponse)>> {
        let Some(text) = source.read()?.map(|document| document.passage.into_text()) else {
            return Ok(None);
        };
        let format = (self.format.or(source.format())).map_or(Format::Plain, Format::from);
        let words = self.projects.words_for(source)?;
        let response = self.ask(&text, format, &words)?;
        Ok(Some((text, response)))
    }

    fn ask(&self, text: &str, format: Format, words: &ExtraWords) -> Result<CheckResponse> {
        self.projects.backend.check(CheckRequest {
            text: text.to_owned(),
            format: format.into(),
            options: Some(self.projects.options_for(text, format, words)?),
            real_words: self.real_words,
            no_suggestions: self.list,
            ..CheckRequest::default()
        })
    }

    fn print(&self, source: &Source, text: &str, response: &CheckResponse) -> io::Result<()> {
        let path = &source.to_string();
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            write_json(&mut out, &FileResponse { path, response })?;
            return out.flush();
        }
        let mut positions = Positions::new(text);
        for finding in &response.findings {
            if self.list {
                writeln!(out, "{}", Escaped(&finding.word))?;
            } else {
                let (line, column) = positions.of(finding.start as usize);
                let (path, word) = (Escaped(path), Escaped(&finding.word));
                write!(out, "{path}:{line}:{column}: {word}")?;
                write_suggestions(&mut out, &finding.suggestions, false)?;
            }
        }
        out.flush()?;
        if let [first, others @ ..] = &response.skipped[..] {
            let (line, column) = Positions::new(text).of(first.start as usize);
            let more = match others.len() {
                0 => String::new(),
                count => format!(" (and {count} more)"),
            };
            complain(format_args!(
                "{path}:{line}:{column}: too long to be a word, so not checked{more}"
            ));
        }
        Ok(())
    }
}

/// Turns rising offsets into lines and columns, reading the text once.
struct Positions<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Positions<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            line: 1,
            column: 1,
        }
    }

    /// Both count from 1, and the column counts characters.
    fn of(&mut self, offset: usize) -> (usize, usize) {
        let passed = &self.text[self.offset..offset];
        self.offset = offset;
        self.line += count_line_ends(passed);
        self.column = match passed.rsplit_once(['\n', '\r']) {
            Some((_, last_line)) => 1 + last_line.chars().count(),
            None => self.column + passed.chars().count(),
        };
        (self.line, self.column)
    }
}
