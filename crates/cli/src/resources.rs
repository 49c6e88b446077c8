//! The flags that say what to load, and the service made from them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use etcetera::BaseStrategy;
use spelld_registry::{Config, Registry};
use spelld_service::{AliasTables, Dictionaries, DictionarySource, Service};
use spelld_speller::{Dictionary, Layers};

pub const NO_STATE_DIR: &str = "there is no home folder to keep state in; give --state-dir";

#[derive(Args)]
#[command(next_help_heading = "Dictionaries and plugins")]
pub struct Resources {
    /// Serve a dictionary file, or the built-in en, en-GB or en-US, as NAME; repeat a NAME to stack them
    #[arg(long = "dictionary", value_name = "NAME=PATH", value_parser = parse_source)]
    pub dictionaries: Vec<DictionarySource>,

    /// Load a table of nicknames, for the metric parameter aliases=NAME (repeatable)
    #[arg(long, value_name = "NAME=PATH", value_parser = parse_named_path)]
    aliases: Vec<(String, PathBuf)>,

    /// A folder of metric plugins: native code that runs with your rights
    #[arg(long, value_name = "DIR")]
    plugin_dir: Option<PathBuf>,

    /// Where spelld keeps its own files [default: $XDG_STATE_HOME/spelld]
    #[arg(long, value_name = "DIR")]
    pub state_dir: Option<PathBuf>,
}

/// Whether to open plugin files, each of which costs a trial run in a child process.
#[derive(Clone, Copy)]
pub enum Plugins {
    Open,
    Skip,
}

impl Resources {
    pub fn load(&self, plugins: Plugins) -> Result<Service> {
        let mut dictionaries = Dictionaries::load(&self.dictionaries)?;
        // With no home folder there are no user words, and only adding one fails.
        if let Some(folder) = state_dir_if_any(self.state_dir.as_deref())? {
            dictionaries = dictionaries.with_user_words(&folder);
        }
        let registry = match plugins {
            Plugins::Skip if self.plugin_dir.is_none() => Registry::built_in(),
            _ => Registry::load(registry_config(
                self.plugin_dir.clone(),
                self.state_dir.as_deref(),
            )?)?,
        };
        Ok(Service::new(dictionaries, registry).with_aliases(AliasTables::load(&self.aliases)?))
    }
}

/// One dictionary by itself: a file, or the built-in English.
pub fn load_dictionary(path: &Path) -> Result<Dictionary> {
    match Layers::built_in_name(path) {
        None => Ok(Dictionary::load(path)?),
        Some("en") => Ok(Dictionary::english()),
        Some(dialect) => bail!(
            "{dialect} is en under a layer that flags other spellings, and this command takes one dictionary; name en"
        ),
    }
}

pub fn registry_config(plugin_dir: Option<PathBuf>, chosen_state: Option<&Path>) -> Result<Config> {
    let executable = env::current_exe().context("cannot find the spelld executable")?;
    Ok(Config {
        plugin_dir,
        beside_executable: executable.parent().map(Path::to_owned),
        state_dir: state_dir(chosen_state)?,
        trial: vec![executable.into(), "plugin".into(), "trial".into()],
    })
}

pub fn state_dir(chosen: Option<&Path>) -> Result<PathBuf> {
    state_dir_if_any(chosen)?.context(NO_STATE_DIR)
}

pub fn state_dir_if_any(chosen: Option<&Path>) -> Result<Option<PathBuf>> {
    if let Some(chosen) = chosen {
        return Ok(Some(chosen.to_owned()));
    }
    // Every command heeds this one setting, or it would miss the daemon's words and socket.
    let set = crate::settings::in_environment("state-dir")?;
    Ok(set.map(PathBuf::from).or_else(usual_state_dir))
}

pub fn usual_state_dir() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?.state_dir()?;
    Some(base.join("spelld"))
}

pub fn parse_source(text: &str) -> Result<DictionarySource, &'static str> {
    parse_named_path(text).map(|(name, path)| DictionarySource { name, path })
}

fn parse_named_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    match text.split_once('=') {
        Some((name, path)) if !name.is_empty() && !path.is_empty() => {
            Ok((name.to_owned(), path.into()))
        }
        _ => Err("expected NAME=PATH, such as shop=products.txt"),
    }
}
