//! `spelld dict build`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use spelld_speller::typo::Model;
use spelld_speller::{Bigrams, RareWords};

use super::words::Words;
use crate::output::{Escaped, Stages};
use crate::target::Target;

/// Compile word lists, raw text or a Hunspell dictionary into one file that loads faster
#[derive(Args)]
#[command(after_help = "Examples:
  spelld dict build products.txt --output products.dict
  spelld dict build --text articles/ --language tr --output tr.dict
  spelld dict build de_DE.dic --frequencies counts.txt --output de.dict")]
pub struct Build {
    #[command(flatten)]
    words: Words,

    /// An error model from `spelld train`, for the `typo` metric
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// Pairs of words that follow each other, with counts
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    bigrams: Option<PathBuf>,

    /// Real words that are too rare to accept: they are reported, but `fix` leaves them alone
    #[arg(long, value_name = "FILE")]
    rare_words: Option<PathBuf>,

    /// The file to write; it is replaced whole or not at all
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub fn run(self) -> Result<ExitCode> {
        let files = self.words.files()?;
        let others = [&self.model, &self.bigrams, &self.rare_words];
        let target = Target::new(
            &self.output,
            files.iter().chain(others.into_iter().flatten()),
        )?;
        let model = self.model.as_deref().map(Model::load).transpose()?;

        let stages = Stages::new();
        let mut dictionary = self.words.compile(&files, &stages)?;
        if let Some(path) = &self.bigrams {
            stages.start("reading bigrams");
            dictionary = dictionary.with_bigrams(&Bigrams::load(path, dictionary.language())?);
        }
        if let Some(path) = &self.rare_words {
            dictionary = dictionary.with_rare_words(&RareWords::load(path, dictionary.language())?);
        }
        if let Some(model) = &model {
            dictionary = dictionary.with_model(model);
        }
        stages.start("indexing sounds");
        dictionary = dictionary.with_sounds();
        stages.start("writing");
        target.write(dictionary.as_bytes())?;
        drop(stages);

        let (words, output) = (dictionary.words(), self.output.display().to_string());
        let flagged = match dictionary.flagged_entries() {
            0 => String::new(),
            flagged => format!(" and {flagged} flagged entries"),
        };
        writeln!(
            io::stdout(),
            "wrote {words} words{flagged} to {}",
            Escaped(&output)
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
