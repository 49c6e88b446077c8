//! The flags that say what to load, and the service made from them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use etcetera::BaseStrategy;
use spelld_registry::{Config, Registry};
use spelld_service::{Dictionaries, DictionarySource, Service};

#[derive(Args)]
#[command(next_help_heading = "Dictionaries and plugins")]
pub struct Resources {
    /// Load a word list or a compiled dictionary under NAME (repeatable)
    #[arg(long = "dictionary", value_name = "NAME=PATH", value_parser = parse_source)]
    pub dictionaries: Vec<DictionarySource>,

    /// A folder of metric plugins: native code that runs with your rights
    #[arg(long, value_name = "DIR")]
    plugin_dir: Option<PathBuf>,

    /// Where spelld keeps its own files [default: $XDG_STATE_HOME/spelld]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

/// Whether to open plugin files, each of which costs a trial run in a child process.
#[derive(Clone, Copy)]
pub enum Plugins {
    Open,
    Skip,
}

impl Resources {
    pub fn load(&self, plugins: Plugins) -> Result<Service> {
        let dictionaries = Dictionaries::load(&self.dictionaries)?;
        let registry = match plugins {
            Plugins::Skip if self.plugin_dir.is_none() => Registry::built_in(),
            _ => Registry::load(self.registry_config()?)?,
        };
        Ok(Service::new(dictionaries, registry))
    }

    fn registry_config(&self) -> Result<Config> {
        let executable = env::current_exe().context("cannot find the spelld executable")?;
        Ok(Config {
            plugin_dir: self.plugin_dir.clone(),
            beside_executable: executable.parent().map(Path::to_owned),
            state_dir: self.state_dir()?,
            trial: vec![executable.into(), "plugin".into(), "trial".into()],
        })
    }

    fn state_dir(&self) -> Result<PathBuf> {
        if let Some(chosen) = &self.state_dir {
            return Ok(chosen.clone());
        }
        let base = etcetera::choose_base_strategy()
            .ok()
            .and_then(|folders| folders.state_dir())
            .context("there is no home folder to keep state in; give --state-dir")?;
        Ok(base.join("spelld"))
    }
}

fn parse_source(text: &str) -> Result<DictionarySource, &'static str> {
    match text.split_once('=') {
        Some((name, path)) if !name.is_empty() && !path.is_empty() => Ok(DictionarySource {
            name: name.to_owned(),
            path: path.into(),
        }),
        _ => Err("expected NAME=PATH, such as shop=products.txt"),
    }
}
