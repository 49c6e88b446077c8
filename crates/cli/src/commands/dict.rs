//! `spelld dict`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand};
use spelld_speller::typo::Model;
use spelld_speller::{Bigrams, Dictionary, Language, RareWords};

use crate::output::Escaped;
use crate::target::Target;

const EXAMPLE: &str = "Example:
  spelld dict build products.txt --output products.dict
  spelld correct --dictionary shop=products.dict trouers";

/// Work with dictionary files
#[derive(Subcommand)]
#[command(after_help = EXAMPLE)]
pub enum Dict {
    Build(Build),
}

impl Dict {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Build(command) => command.run(),
        }
    }
}

/// Compile a word list into a file that opens at once
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Build {
    /// A word on each line, with or without a count; or a compiled dictionary
    input: PathBuf,

    /// The language, such as de or pt-BR, which decides how letter cases pair
    #[arg(long, value_name = "TAG")]
    language: Option<Language>,

    /// An error model from `spelld train`, for the `typo` metric
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// Pairs of words that follow each other, with counts
    #[arg(long, value_name = "FILE")]
    bigrams: Option<PathBuf>,

    /// Real words that are too rare to accept: they are reported, but `fix` leaves them alone
    #[arg(long, value_name = "FILE")]
    rare_words: Option<PathBuf>,

    /// The file to write; it is replaced whole or not at all
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    fn run(self) -> Result<ExitCode> {
        let output = self.output.display().to_string();
        let target = Target::new(
            &self.output,
            [&self.input]
                .into_iter()
                .chain(&self.model)
                .chain(&self.bigrams)
                .chain(&self.rare_words),
        )?;
        let mut dictionary = Dictionary::load(&self.input)?;
        if let Some(language) = &self.language {
            dictionary = dictionary.with_language(language);
        }
        dictionary = dictionary.with_sounds();
        if let Some(path) = &self.bigrams {
            dictionary = dictionary.with_bigrams(&Bigrams::load(path, dictionary.language())?);
        }
        if let Some(path) = &self.rare_words {
            dictionary = dictionary.with_rare_words(&RareWords::load(path, dictionary.language())?);
        }
        if let Some(path) = &self.model {
            dictionary = dictionary.with_model(&Model::load(path)?);
        }
        target.write(dictionary.as_bytes())?;
        let words = dictionary.words();
        writeln!(io::stdout(), "wrote {words} words to {}", Escaped(&output))?;
        Ok(ExitCode::SUCCESS)
    }
}
