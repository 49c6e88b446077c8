//! `spelld dict info`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use spelld_speller::Dictionary;

use crate::output::{Escaped, write_json};
use crate::resources::load_dictionary;

const COMMONEST: usize = 8;

/// Describe a dictionary, as spelld reads it
#[derive(Args)]
#[command(after_help = "Example:\n  spelld dict info products.dict")]
pub struct Info {
    /// A compiled dictionary, a word list, a Hunspell .dic, or the built-in en
    file: PathBuf,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    language: String,
    words: usize,
    phrases: usize,
    never_suggested: usize,
    always_flagged: usize,
    commonest: Vec<&'a str>,
    model: bool,
    bigrams: bool,
    rare_words: bool,
    compiled_bytes: usize,
}

impl Info {
    pub fn run(self) -> Result<ExitCode> {
        let dictionary = load_dictionary(&self.file)?;
        let description = Description::of(&dictionary);
        let mut out = io::stdout().lock();
        if self.json {
            write_json(&mut out, &description)?;
        } else {
            for (name, value) in description.rows() {
                writeln!(out, "{name:<16} {}", Escaped(&value))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl<'a> Description<'a> {
    fn of(dictionary: &'a Dictionary) -> Self {
        let ids = 0..dictionary.index().keys().count() as u32;
        let all = || ids.clone().flat_map(|id| dictionary.spellings(id));
        let commonest = dictionary.commonest(vec![ids.clone()]).take(COMMONEST);
        Self {
            language: dictionary.language().to_string(),
            words: dictionary.words(),
            phrases: all().filter(|it| it.text.contains(' ')).count(),
            never_suggested: all().filter(|it| it.never_suggest).count(),
            always_flagged: dictionary.flagged_entries(),
            commonest: commonest
                .filter_map(|id| Some(dictionary.spellings(id).next()?.text))
                .collect(),
            model: dictionary.has_model(),
            bigrams: dictionary.bigrams().is_some(),
            rare_words: dictionary.rare_words().is_some(),
            compiled_bytes: dictionary.as_bytes().len(),
        }
    }

    fn rows(&self) -> impl Iterator<Item = (&'static str, String)> {
        let yes_or_no = |has| if has { "yes" } else { "no" }.to_owned();
        [
            ("language", self.language.clone()),
            ("words", self.words.to_string()),
            ("phrases", self.phrases.to_string()),
            ("never suggested", self.never_suggested.to_string()),
            ("always flagged", self.always_flagged.to_string()),
            ("commonest", self.commonest.join(", ")),
            ("trained model", yes_or_no(self.model)),
            ("bigrams", yes_or_no(self.bigrams)),
            ("rare words", yes_or_no(self.rare_words)),
            ("compiled bytes", self.compiled_bytes.to_string()),
        ]
        .into_iter()
    }
}
