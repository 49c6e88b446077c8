//! `spelld correct`

use std::io::{self, BufReader, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use spelld_proto::{CorrectBatchRequest, CorrectResult, Options};
use spelld_service::ServiceError;
use spelld_service::limits::{MAX_REPLY_ENTRIES, MAX_SUGGESTIONS};

use crate::TROUBLE;
use crate::backend::{Backend, BackendArgs};
use crate::lines::Lines;
use crate::options::RankingArgs;
use crate::output::{Escaped, complain, write_json, write_suggestions};

const BUFFER_BYTES: usize = 64 << 10;
/// Their suggestions fit in one reply, whatever `--limit` is.
const BATCH_WORDS: usize = MAX_REPLY_ENTRIES / MAX_SUGGESTIONS;

/// Suggest corrections for words
#[derive(Args)]
#[command(after_help = "Examples:
  spelld correct recieve londn
  spelld correct --confidence repared
  spelld correct --metric jaro-winkler --limit 1 --json < words.txt")]
pub struct Correct {
    /// With none, one word is read from each line of standard input
    #[arg(value_name = "WORD")]
    words: Vec<String>,

    #[command(flatten)]
    ranking: RankingArgs,

    /// Suggest for known words too
    #[arg(long)]
    suggest_for_known: bool,

    /// Show how likely each suggestion is to be what was meant
    #[arg(long)]
    confidence: bool,

    /// Print one line of JSON for each word
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Correct {
    pub fn run(self) -> Result<ExitCode> {
        let backend = self.backend.open(self.ranking.metric.as_slice())?;
        let loaded = &self.backend.resources.dictionaries;
        let from_stdin = self.words.is_empty();
        let mut run = Run {
            backend,
            options: Options {
                suggest_for_known: self.suggest_for_known,
                ..self.ranking.into_options(loaded)?
            },
            json: self.json,
            confidence: self.confidence,
            from_stdin,
            answered: 0,
            any_failed: false,
        };
        if from_stdin {
            run.answer_stdin()?;
        } else {
            run.answer(self.words)?;
        }
        Ok(ExitCode::from(if run.any_failed { TROUBLE } else { 0 }))
    }
}

struct Run {
    backend: Backend,
    options: Options,
    json: bool,
    confidence: bool,
    from_stdin: bool,
    answered: usize,
    any_failed: bool,
}

impl Run {
    fn answer_stdin(&mut self) -> Result<()> {
        // Bad options are refused before anyone has typed a word.
        self.correct(Vec::new())?;
        let mut lines = Lines::new(BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock()));
        while let Some(words) = lines
            .next_group()
            .with_context(|| format!("cannot read line {}", self.answered + 1))?
        {
            self.answer(words)?;
        }
        Ok(())
    }

    fn answer(&mut self, words: Vec<String>) -> Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
        let mut words = words.into_iter();
        while words.len() > 0 {
            for result in self.correct(words.by_ref().take(BATCH_WORDS).collect())? {
                self.answered += 1;
                self.report(&mut out, result)?;
            }
        }
        Ok(out.flush()?)
    }

    fn correct(&self, words: Vec<String>) -> Result<Vec<CorrectResult>> {
        let options = Some(self.options.clone());
        let request = CorrectBatchRequest { words, options };
        Ok(self.backend.correct_batch(request)?.results)
    }

    fn report(&mut self, out: &mut impl Write, mut result: CorrectResult) -> io::Result<()> {
        if self.from_stdin && result.word.contains(char::REPLACEMENT_CHARACTER) {
            result = undecodable(result.word);
        }
        let blank_line = self.from_stdin && result.word.is_empty();
        if let Some(error) = result.error.as_ref().filter(|_| !blank_line) {
            self.any_failed = true;
            out.flush()?;
            let unit = if self.from_stdin { "line" } else { "argument" };
            complain(format_args!("{unit} {}: {}", self.answered, error.message));
        }
        if self.json {
            write_json(out, &result)
        } else if result.error.is_none() {
            write_plain(out, &result, self.confidence)
        } else {
            Ok(())
        }
    }
}

fn undecodable(word: String) -> CorrectResult {
    let error = ServiceError::invalid("word", "is not valid UTF-8");
    CorrectResult {
        word,
        error: Some(error.into()),
        ..CorrectResult::default()
    }
}

fn write_plain(
    out: &mut impl Write,
    result: &CorrectResult,
    with_confidence: bool,
) -> io::Result<()> {
    let verdict = if result.known { " (known)" } else { "" };
    write!(out, "{}{verdict}", Escaped(&result.word))?;
    if result.known && result.suggestions.is_empty() {
        return writeln!(out);
    }
    write_suggestions(out, &result.suggestions, with_confidence)
}
