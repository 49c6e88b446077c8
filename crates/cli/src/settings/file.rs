//! Reads the TOML file into the values that flags would have.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use spelld_input::Passage;
use spelld_server::Address;
use spelld_speller::Layers;
use toml::{Table, Value};

use super::{CONFIG, Setting};
use crate::resources::parse_source;

const NAMED_PATH: &str = "NAME=PATH";

/// The values of each key. All are checked, even those that a flag or variable overrides.
pub fn read(path: &Path, settings: &[Setting]) -> Result<BTreeMap<String, Vec<OsString>>> {
    values_in(path, settings).with_context(|| path.display().to_string())
}

fn values_in(path: &Path, settings: &[Setting]) -> Result<BTreeMap<String, Vec<OsString>>> {
    let bytes = fs::read(path).context("cannot read the settings")?;
    let text = Passage::document(&bytes)?.into_text();
    let table = text.parse::<Table>().map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|byte| *byte == b'\n').count();
        anyhow!("line {line}: {}", error.message())
    })?;
    let settings = || settings.iter().filter(|setting| setting.key != CONFIG);
    let folder = path.parent().unwrap_or(path);
    let entries = table.into_iter().map(|(key, value)| {
        let Some(setting) = settings().find(|setting| setting.key == key) else {
            let keys: Vec<_> = settings().map(|setting| setting.key).collect();
            bail!("unknown key {key:?}; the keys are {}", keys.join(", "));
        };
        let values = setting.in_file(value, folder).context(key.clone())?;
        Ok((key, values))
    });
    entries.collect()
}

impl Setting<'_> {
    fn in_file(&self, value: Value, folder: &Path) -> Result<Vec<OsString>> {
        let texts = match value {
            Value::Table(names) if self.value_name() == NAMED_PATH => self.named_paths(names)?,
            value => self.texts(value)?,
        };
        let values = texts.iter().map(|text| {
            self.check(text.as_ref())?;
            self.relative_to(folder, text)
        });
        values.collect()
    }

    /// `shop = ["en", "products.txt"]` stands for `shop=en` and `shop=products.txt`.
    fn named_paths(&self, names: Table) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for (name, paths) in names {
            // A setting that is added at the end of a file lands in the last table.
            if is_setting(&name) {
                bail!("{name:?} is a setting; move it above [{}]", self.key);
            }
            let paths = self.texts(paths).context(name.clone())?;
            ensure!(!paths.is_empty(), "{name}: the list names no file");
            texts.extend(paths.iter().map(|path| format!("{name}={path}")));
        }
        Ok(texts)
    }

    fn texts(&self, value: Value) -> Result<Vec<String>> {
        match value {
            Value::Array(items) if self.is_list() => {
                items.into_iter().map(|item| self.text(item)).collect()
            }
            value => Ok(vec![self.text(value)?]),
        }
    }

    fn text(&self, value: Value) -> Result<String> {
        let (expected, found) = (self.toml_type(), value.type_str());
        match value {
            Value::String(text) if found == expected => Ok(text),
            Value::Integer(number) if found == expected => Ok(number.to_string()),
            Value::Boolean(truth) if found == expected => Ok(truth.to_string()),
            _ => bail!("expected {expected} ({}), found {found}", self.value_name()),
        }
    }

    fn toml_type(&self) -> &'static str {
        let parsed = self.flag.get_value_parser().type_id();
        if parsed == TypeId::of::<bool>() {
            "boolean"
        } else if parsed == TypeId::of::<usize>() || parsed == TypeId::of::<u64>() {
            "integer"
        } else {
            "string"
        }
    }

    /// The name of a flag's value says whether it holds a path.
    fn relative_to(&self, folder: &Path, text: &str) -> Result<OsString> {
        let moved = |lead: &str, path: &Path| {
            ensure!(
                !path.starts_with("~"),
                "only a shell expands ~; write the whole path"
            );
            let mut value = OsString::from(lead);
            value.push(folder.join(path));
            Ok(value)
        };
        match self.value_name() {
            "FILE" | "DIR" => moved("", text.as_ref()),
            "ADDR" if let Ok(Address::Unix(path)) = text.parse() => moved("unix:", &path),
            NAMED_PATH
                if let Ok(source) = parse_source(text)
                    && (self.key != "dictionary"
                        || Layers::built_in_name(&source.path).is_none()) =>
            {
                moved(&format!("{}=", source.name), &source.path)
            }
            _ => Ok(text.into()),
        }
    }
}

fn is_setting(key: &str) -> bool {
    (super::serve().get_arguments()).any(|flag| flag.get_long() == Some(key))
}
