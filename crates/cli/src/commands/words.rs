//! `spelld words`

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use spelld_input::{Entry, Mark};
use spelld_proto::{
    AddWordsRequest, AddWordsResponse, ListWordsRequest, RemoveWordsRequest, RemoveWordsResponse,
};
use spelld_service::limits::MAX_BATCH_WORDS;
use spelld_service::{listed_word, read_given_words, storable_word};

use crate::admin::{WordStore, WordStoreArgs};
use crate::options::choose_dictionary;
use crate::output::{Escaped, write_json};

const MAX_INPUT_MIB: usize = 64;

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
    /// Words or phrases [default: a word list on standard input]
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
            for word in words {
                writeln!(out, "{}", Escaped(&listed_word(word)))?;
            }
        }
        Ok(out.flush()?)
    }
}

/// The words of standard input.
fn read_words() -> Result<Vec<String>> {
    let (mut bytes, limit) = (Vec::new(), MAX_INPUT_MIB << 20);
    let mut input = io::stdin().take(limit as u64 + 1);
    (input.read_to_end(&mut bytes)).context("cannot read standard input")?;
    ensure!(
        bytes.len() <= limit,
        "standard input is over the limit of {MAX_INPUT_MIB} MiB; serve such a list with --dictionary"
    );
    let word = |Entry {
                    word, mark, line, ..
                }| {
        ensure!(
            mark == Mark::None,
            "line {line}: this command takes no marks; put the row in a word file, or serve the list with --dictionary"
        );
        storable_word(&word).with_context(|| format!("line {line}"))
    };
    read_given_words(&bytes)?.into_iter().map(word).collect()
}
