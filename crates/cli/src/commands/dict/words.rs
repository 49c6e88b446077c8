//! Where `spelld dict build` gets its words.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use spelld_input::{InputError, Passage, read_in_pieces, read_word_list};
use spelld_speller::{Bigrams, Dictionary, DictionaryError, Language};
use spelld_train::{Format, Tally};

use crate::formats::FormatName;
use crate::output::Stages;
use crate::resources::load_dictionary;
use crate::sources;

#[derive(Args)]
pub struct Words {
    /// Word lists, whose counts add up; or one Hunspell .dic, compiled dictionary or the built-in en
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// The inputs are running text, or folders of it: count their words and bigrams
    #[arg(long)]
    text: bool,

    /// With --text, leave out the words and bigrams that occur fewer times
    #[arg(long, value_name = "N", default_value_t = 2, requires = "text",
          value_parser = clap::value_parser!(u64).range(1..))]
    min_count: u64,

    /// A word list whose counts rank the words of a Hunspell dictionary
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    frequencies: Option<PathBuf>,

    /// The language, such as de or pt-BR, which decides how letter cases pair
    #[arg(long, value_name = "TAG")]
    language: Option<Language>,
}

impl Words {
    /// Every file that will be read.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        if !self.text {
            let sources = self
                .inputs
                .iter()
                .flat_map(|path| Dictionary::files_of(path));
            return Ok(sources.chain(self.frequencies.clone()).collect());
        }
        sources::texts_among(&self.inputs)
    }

    pub fn compile(&self, files: &[PathBuf], stages: &Stages) -> Result<Dictionary> {
        let language = self.language.clone().unwrap_or_default();
        if self.text {
            return self.count(files, language, stages);
        }
        stages.start("compiling words");
        if self.frequencies.is_some() || self.inputs.iter().any(|it| Dictionary::is_hunspell(it)) {
            let [dic] = &self.inputs[..] else {
                bail!("a Hunspell dictionary is built alone; stack others on it with --dictionary");
            };
            let (frequencies, language) = (self.frequencies.as_deref(), self.language.as_ref());
            return Ok(Dictionary::load_hunspell(dic, frequencies, language)?);
        }
        if let [only] = &self.inputs[..] {
            let dictionary = load_dictionary(only).map_err(with_hint)?;
            return Ok(match &self.language {
                Some(language) => dictionary.with_language(language),
                None => dictionary,
            });
        }
        join_lists(&self.inputs, &language)
    }

    fn count(&self, files: &[PathBuf], language: Language, stages: &Stages) -> Result<Dictionary> {
        let sizes = files.iter().flat_map(fs::metadata).map(|file| file.len());
        stages.start_measured("counting words", sizes.sum());
        let mut tally = Tally::new(language.clone());
        for path in files {
            count(path, &mut tally, stages).with_context(|| path.display().to_string())?;
        }
        stages.start("compiling words");
        let (least, counted) = (self.min_count, tally.finish(self.min_count));
        ensure!(
            !counted.words.is_empty(),
            "no word occurs {least} times or more; lower --min-count, or give more text"
        );
        let dictionary = Dictionary::from_entries_in(counted.words, &language)?;
        if counted.bigrams.is_empty() {
            return Ok(dictionary);
        }
        Ok(dictionary.with_bigrams(&Bigrams::from_entries(&counted.bigrams, &language)?))
    }
}

/// Running text fails as a word list at one of its lines.
fn with_hint(error: anyhow::Error) -> anyhow::Error {
    use DictionaryError::{Entry, InFile, WordList};
    match error.downcast_ref() {
        Some(InFile { cause, .. })
            if matches!(**cause, WordList(InputError::Row { .. }) | Entry { .. }) =>
        {
            anyhow!("{error} (if this is running text, give --text)")
        }
        _ => error,
    }
}

fn join_lists(paths: &[PathBuf], language: &Language) -> Result<Dictionary> {
    let (mut entries, mut lists) = (Vec::new(), Vec::new());
    for path in paths {
        let name = path.display();
        let bytes = fs::read(path).with_context(|| name.to_string())?;
        entries.extend(read_word_list(&bytes).with_context(|| name.to_string())?);
        lists.push((name, bytes));
    }
    Dictionary::from_entries_in(entries, language).or_else(|error| {
        // An entry knows its line but not its file, so each list is tried alone.
        for (name, bytes) in lists {
            Dictionary::from_bytes(bytes).with_context(|| name.to_string())?;
        }
        Err(error).context("the lists cannot be joined")
    })
}

fn count(path: &Path, tally: &mut Tally, stages: &Stages) -> Result<()> {
    let format = match FormatName::of(path) {
        Some(FormatName::Markdown) => Format::Markdown,
        Some(FormatName::Code) => Format::Code,
        _ => {
            let input = stages.measure(File::open(path)?);
            return Ok(read_in_pieces(input, |piece| {
                tally.add(piece, Format::Plain)
            })?);
        }
    };
    // Markup cannot be read in pieces: a block of code may span them.
    let bytes = fs::read(path)?;
    tally.add(Passage::document(&bytes)?.text(), format);
    stages.advance(bytes.len() as u64);
    Ok(())
}
