//! Takes the flags of `serve` from environment variables and a TOML file too.
//!
//! A setting is declared once, as a flag: `--max-calls` gives the variable `SPELLD_MAX_CALLS` and
//! the key `max-calls`. Each one that the command line leaves out is taken whole from its variable,
//! or else from the file, and is added to the command line, so clap checks them all together.

mod file;

use std::collections::BTreeMap;
use std::env;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Args, Command};

use crate::commands::Serve;

const PREFIX: &str = "SPELLD_";
/// The setting that names the file.
const CONFIG: &str = "config";

/// The command line, with what the environment and the file add to it.
pub fn complete(
    mut arguments: Vec<OsString>,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Result<Vec<OsString>> {
    if arguments.get(1).is_none_or(|command| command != "serve") {
        return Ok(arguments);
    }
    // A flag may require another that only the file has, so errors wait for the second parse.
    let lenient = serve().ignore_errors(true);
    let Ok(given) = lenient.try_get_matches_from(&arguments[1..]) else {
        return Ok(arguments);
    };
    let serve = serve();
    let settings = settings(&serve);
    let path = given.get_one::<PathBuf>(CONFIG).cloned();
    let path = path.or_else(|| variable(CONFIG).map(PathBuf::from));
    let mut in_file = match &path {
        Some(path) => file::read(path, &settings)?,
        None => BTreeMap::new(),
    };
    let mut added = Vec::new();
    for setting in settings {
        if given.value_source(setting.flag.get_id().as_str()) == Some(ValueSource::CommandLine) {
            continue;
        }
        let (place, values) = match (variable(setting.key), &path) {
            (Some(text), _) => (variable_name(setting.key), setting.in_variable(text)?),
            (None, Some(path)) => (
                format!("{}: {}", path.display(), setting.key),
                in_file.remove(setting.key).unwrap_or_default(),
            ),
            (None, None) => continue,
        };
        added.extend((values.iter()).map(|value| (place.clone(), setting.as_flag(value))));
    }
    arguments.splice(2..2, added.iter().map(|(_, flag)| flag.clone()));
    // clap would show the usage of flags that nobody typed.
    let lacking = lacking_keys(&arguments[1..]);
    for (place, flag) in added {
        let needed = lacking_keys(&["serve".into(), flag]);
        if let Some(key) = needed.iter().find(|key| lacking.contains(key)) {
            bail!("{place} needs {key} to be set too");
        }
    }
    Ok(arguments)
}

/// The settings that these arguments of `serve` require, and do not give.
fn lacking_keys(arguments: &[OsString]) -> Vec<String> {
    let error = serve().try_get_matches_from(arguments).err();
    let error = error.filter(|error| error.kind() == ErrorKind::MissingRequiredArgument);
    let flags = error
        .as_ref()
        .and_then(|it| it.get(ContextKind::InvalidArg));
    let Some(ContextValue::Strings(flags)) = flags else {
        return Vec::new();
    };
    let key = |flag: &String| Some(flag.strip_prefix("--")?.split(' ').next()?.to_owned());
    flags.iter().filter_map(key).collect()
}

/// The value that `serve` would take with no flags: its variable's, or else `SPELLD_CONFIG`'s.
pub fn in_environment(key: &str) -> Result<Option<OsString>> {
    match (variable(key), variable(CONFIG)) {
        (None, Some(path)) => {
            let in_file = file::read(path.as_ref(), &settings(&serve()));
            let values = in_file.with_context(|| variable_name(CONFIG))?.remove(key);
            Ok(values.and_then(|mut values| values.pop()))
        }
        (value, _) => Ok(value),
    }
}

/// The value of a setting's variable. An empty one counts as unset.
pub fn variable(key: &str) -> Option<OsString> {
    env::var_os(variable_name(key)).filter(|value| !value.is_empty())
}

/// Variables that look like settings, and are none. They cannot be errors: others use the prefix.
pub fn stray_variables() -> Vec<String> {
    let serve = serve();
    let keys = serve.get_arguments().filter_map(Arg::get_long);
    let known: Vec<_> = keys.map(variable_name).collect();
    // Kubernetes makes such names for each Service whose own name starts with spelld.
    let is_injected = |name: &str| name.contains("_PORT") || name.contains("_SERVICE_");
    env::vars_os()
        .filter_map(|(name, _)| name.into_string().ok())
        .filter(|name| name.starts_with(PREFIX) && !known.contains(name) && !is_injected(name))
        .collect()
}

fn variable_name(key: &str) -> String {
    format!("{PREFIX}{}", key.to_uppercase().replace('-', "_"))
}

fn serve() -> Command {
    Serve::augment_args(Command::new("serve"))
}

fn settings(serve: &Command) -> Vec<Setting<'_>> {
    let flags = serve.get_arguments();
    flags
        .filter_map(|flag| flag.get_long().map(|key| Setting { key, flag }))
        .collect()
}

struct Setting<'a> {
    key: &'a str,
    flag: &'a Arg,
}

impl Setting<'_> {
    fn is_list(&self) -> bool {
        matches!(self.flag.get_action(), ArgAction::Append)
    }

    fn in_variable(&self, text: OsString) -> Result<Vec<OsString>> {
        let values: Vec<OsString> = if self.is_list() {
            let items = text.as_bytes().split(|byte| *byte == b',');
            let items = items.map(|item| OsStr::from_bytes(item.trim_ascii()).into());
            items.collect()
        } else {
            vec![text]
        };
        let checked = values.iter().try_for_each(|value| self.check(value));
        checked.with_context(|| variable_name(self.key))?;
        Ok(values)
    }

    /// Runs the flag's own parser, while the error can still say where the value came from.
    fn check(&self, value: &OsStr) -> Result<()> {
        let parser = self.flag.get_value_parser().clone();
        let alone = Command::new("check").arg(Arg::new("value").value_parser(parser));
        let arguments = [OsStr::new("check"), OsStr::new("--"), value];
        let Err(error) = alone.try_get_matches_from(arguments) else {
            return Ok(());
        };
        let choices = self.flag.get_possible_values();
        let choices = choices.iter().filter(|choice| !choice.is_hide_set());
        let choices: Vec<_> = choices.map(|choice| choice.get_name()).collect();
        Err(match error.source() {
            _ if !choices.is_empty() => anyhow!("{value:?} is not one of {}", choices.join(", ")),
            Some(reason) => anyhow!("{value:?}: {reason}"),
            None => anyhow!("{value:?} is not a {}", self.value_name()),
        })
    }

    fn value_name(&self) -> &str {
        let name = self.flag.get_value_names().and_then(<[_]>::first);
        name.map_or("value", |name| name.as_str())
    }

    fn as_flag(&self, value: &OsStr) -> OsString {
        let mut flag = OsString::from(format!("--{}=", self.key));
        flag.push(value);
        flag
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_in_the_file_can_be_turned_off_above_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "insecure = true").unwrap();
        let is_on = |flag: Option<&str>, value: Option<&str>| {
            let arguments = ["spelld", "serve"].into_iter().chain(flag).map(Into::into);
            let variable = |key: &str| match key {
                CONFIG => Some(file.path().into()),
                "insecure" => value.map(Into::into),
                _ => None,
            };
            let arguments = complete(arguments.collect(), variable).unwrap();
            let parsed = serve().try_get_matches_from(&arguments[1..]).unwrap();
            parsed.get_flag("insecure")
        };
        assert!(is_on(None, None) && is_on(Some("--insecure"), Some("false")));
        assert!(!is_on(None, Some("0")) && !is_on(Some("--insecure=false"), Some("true")));
    }
}
