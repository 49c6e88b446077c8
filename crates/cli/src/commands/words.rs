//! `spelld words`

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use spelld_proto::{
    AddWordsRequest, AddWordsResponse, ListWordsRequest, RemoveWordsRequest, RemoveWordsResponse,
};
use spelld_service::limits::MAX_BATCH_WORDS;
use spelld_service::storable_word;

use crate::admin::{WordStore, WordStoreArgs};
use crate::lines::Lines;
use crate::options::choose_dictionary;
use crate::output::{Escaped, write_json};

/// Add, remove and list your own words
#[derive(Subcommand)]
#[command(after_help = "Examples:
  spelld words add zorvix \"Tidewatch Pro\"
  spelld words add --use shop --server 127.0.0.1:50051 < products.txt")]
pub enum Words {
    /// Know, suggest and complete these words from now on
    #[command(after_help = "Examples:
  spelld words add zorvix
  spelld words add --server 127.0.0.1:50051 < words.txt")]
    Add(Change),
    /// Delete words that were added, and hide any others
    #[command(after_help = "Example:
  spelld words remove zorvix")]
    Remove(Change),
    /// Print the words that were added
    #[command(after_help = "Examples:
  spelld words list
  spelld words list --hidden")]
    List(List),
}

#[derive(Args)]
pub struct Change {
    /// Words or phrases [default: one a line on standard input]
    #[arg(value_name = "WORD")]
    words: Vec<String>,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct List {
    /// Print the hidden words instead
    #[arg(long, conflicts_with = "json")]
    hidden: bool,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// The dictionary [default: a lone --dictionary, or else en]
    #[arg(long = "use", value_name = "NAME")]
    chosen_dictionary: Option<String>,

    /// Print the response as proto JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    store: WordStoreArgs,
}

impl Words {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Add(command) => command.add()?,
            Self::Remove(command) => command.remove()?,
            Self::List(command) => command.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Common {
    fn open(&self) -> Result<(WordStore, String)> {
        let loaded = &self.store.resources.dictionaries;
        let dictionary = choose_dictionary(self.chosen_dictionary.clone(), loaded)?;
        Ok((self.store.open()?, dictionary))
    }
}

impl Change {
    fn add(self) -> Result<()> {
        let added = self.send(|store, dictionary, words| {
            Ok(store.add(AddWordsRequest { dictionary, words })?.added)
        })?;
        self.report("added", added, &AddWordsResponse { added })
    }

    fn remove(self) -> Result<()> {
        let removed = self.send(|store, dictionary, words| {
            Ok(store
                .remove(RemoveWordsRequest { dictionary, words })?
                .removed)
        })?;
        self.report("removed", removed, &RemoveWordsResponse { removed })
    }

    /// Checks every word before the first `call`, and adds up what the calls changed.
    fn send(&self, call: fn(&WordStore, String, Vec<String>) -> Result<u32>) -> Result<u32> {
        let (store, dictionary) = self.common.open()?;
        let words = match self.words[..] {
            [] => read_words()?,
            _ => self.checked_arguments()?,
        };
        let mut changed = 0;
        for (nth, batch) in words.chunks(MAX_BATCH_WORDS).enumerate() {
            let outcome = call(&store, dictionary.clone(), batch.to_vec());
            changed += match nth * MAX_BATCH_WORDS {
                0 => outcome?,
                done => outcome.with_context(|| format!("only the first {done} words are done"))?,
            };
        }
        Ok(changed)
    }

    fn checked_arguments(&self) -> Result<Vec<String>> {
        let check = |(nth, word): (usize, &String)| {
            storable_word(word).with_context(|| format!("word {nth}"))
        };
        (1..).zip(&self.words).map(check).collect()
    }

    fn report(&self, verb: &str, count: u32, response: &impl serde::Serialize) -> Result<()> {
        let mut out = io::stdout();
        match count {
            _ if self.common.json => write_json(&mut out, response)?,
            1 => writeln!(out, "{verb} 1 word")?,
            _ => writeln!(out, "{verb} {count} words")?,
        }
        Ok(())
    }
}

impl List {
    fn run(self) -> Result<()> {
        let (store, dictionary) = self.common.open()?;
        let listed = store.list(ListWordsRequest { dictionary })?;
        let mut out = BufWriter::new(io::stdout().lock());
        if self.common.json {
            write_json(&mut out, &listed)?;
        } else {
            let words = if self.hidden {
                listed.hidden
            } else {
                listed.words
            };
            (words.iter()).try_for_each(|word| writeln!(out, "{}", Escaped(word)))?;
        }
        Ok(out.flush()?)
    }
}

/// Each line of standard input that is not blank.
fn read_words() -> Result<Vec<String>> {
    let (mut input, mut lines) = (Lines::new(io::stdin().lock()), Vec::new());
    while let Some(group) = input.next_group().context("cannot read a line")? {
        lines.extend(group);
    }
    let filled = (1_usize..).zip(lines).filter(|(_, line)| !line.is_empty());
    let words = filled.map(|(number, line)| {
        let is_text = !line.contains(char::REPLACEMENT_CHARACTER);
        ensure!(is_text, "line {number}: not valid UTF-8");
        storable_word(&line).with_context(|| format!("line {number}"))
    });
    words.collect()
}
