//! `spelld train`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use spelld_input::{Corpus, Pair, read_corrections};
use spelld_service::{DEFAULT_DICTIONARY, DictionarySource};
use spelld_speller::Dictionary;
use spelld_train::{HeldOut, STAGES, train};

use crate::output::{Escaped, complain, progress_bar};
use crate::resources::{load_dictionary, parse_source};
use crate::target::Target;

/// Learn how your users misspell, for the `typo` metric
#[derive(Args)]
#[command(after_help = "Example:
  spelld train misspellings.tsv --dictionary de=words.txt --output de.model
  spelld dict build words.txt --model de.model --output de.dict")]
pub struct Train {
    /// Corpora of misspellings, each with its correction
    #[arg(required = true)]
    pairs: Vec<PathBuf>,

    /// The words that the model will rank [default: the built-in English]
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_source)]
    dictionary: Option<DictionarySource>,

    /// More pairs, to learn only which letters are confused (repeatable)
    #[arg(long, value_name = "PAIRS")]
    background: Vec<PathBuf>,

    /// The model to write [default: the first corpus's name, ending in .model, in this folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Train {
    pub fn run(self) -> Result<ExitCode> {
        let named_after_corpus =
            || Path::new(self.pairs[0].file_name().unwrap_or_default()).with_extension("model");
        let output = self.output.clone().unwrap_or_else(named_after_corpus);
        let words = self
            .dictionary
            .map_or(DEFAULT_DICTIONARY.into(), |source| source.path);
        let target = Target::new(
            &output,
            self.pairs
                .iter()
                .chain(&self.background)
                .chain(&Dictionary::files_of(&words)),
        )?;
        let dictionary = load_dictionary(&words)?;
        let corpora = read_all(&self.pairs)?;
        let background: Vec<Pair> = read_all(&self.background)?
            .into_iter()
            .flat_map(|corpus| corpus.rows)
            .collect();

        let bar = progress_bar();
        bar.set_length(STAGES);
        let trained = train(&Arc::new(dictionary), &corpora, &background, &move || {
            bar.inc(1)
        })?;
        target.write(trained.model.as_bytes())?;

        let mut out = io::stdout().lock();
        writeln!(
            out,
            "On pairs kept out of training (two folds). Sure: a confidence of 0.9 or more.\n"
        )?;
        writeln!(out, " pairs   top-1   top-5    sure   right when sure")?;
        for (path, held_out) in self.pairs.iter().zip(trained.held_out) {
            write_row(&mut out, path, held_out)?;
        }
        writeln!(out, "\nwrote {}", Escaped(&output.to_string_lossy()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<Corpus<Pair>>> {
    let read = |path: &PathBuf| -> Result<_> {
        let corpus = read_corrections(&fs::read(path)?)?;
        if let Some(first) = corpus.unusable.first() {
            let (path, line, reason) = (path.display(), first.line, &first.reason);
            let count = corpus.unusable_count;
            complain(format_args!(
                "warning: {path}: rows that cannot be used: {count}; line {line}: {reason}"
            ));
        }
        Ok(corpus)
    };
    paths
        .iter()
        .map(|path| read(path).with_context(|| format!("cannot read {}", path.display())))
        .collect()
}

fn write_row(
    out: &mut impl Write,
    path: &Path,
    HeldOut {
        top1,
        top5,
        confident,
    }: HeldOut,
) -> io::Result<()> {
    let pairs = top1.whole;
    let sure = confident.whole as f64 / pairs.max(1) as f64;
    let [top1, top5, sure, right] =
        [top1.value(), top5.value(), sure, confident.value()].map(|share| 100.0 * share);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    writeln!(
        out,
        "{pairs:>6} {top1:>6.1}% {top5:>6.1}% {sure:>6.1}% {right:>16.1}%   {}",
        Escaped(&name)
    )
}
