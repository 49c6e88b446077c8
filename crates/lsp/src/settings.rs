//! What the user chooses, by flags and by the editor's `initializationOptions`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use lsp_types::DiagnosticSeverity;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use serde_json::Value;
use spelld_proto::{Format, Options};

/// How documents are checked.
#[derive(Clone)]
pub struct Settings {
    /// The options of every request, before the user's word lists are added.
    pub options: Options,
    /// Whether to report real-word slips and doubled words too.
    pub real_words: bool,
    /// How findings are shown.
    pub severity: Severity,
    /// The folder that holds the user's own words.
    pub state_dir: PathBuf,
    /// The format that a file's name gives away, if any.
    pub format_of: fn(&Path) -> Option<Format>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Overrides {
    dictionary: Option<String>,
    real_words: Option<bool>,
    severity: Option<Severity>,
}

impl Settings {
    /// The editor's choices win over the flags.
    pub(crate) fn overridden(mut self, by: &Value) -> serde_json::Result<Self> {
        let by: Overrides = Option::deserialize(by)?.unwrap_or_default();
        self.options.dictionary = by.dictionary.unwrap_or(self.options.dictionary);
        self.real_words = by.real_words.unwrap_or(self.real_words);
        self.severity = by.severity.unwrap_or(self.severity);
        Ok(self)
    }
}

/// How loudly an editor shows a finding.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Like a compiler's errors.
    Error,
    /// Like its warnings.
    Warning,
    /// Below both.
    Information,
    /// Barely marked, in most editors.
    Hint,
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::deserialize(StrDeserializer::new(name))
    }
}

impl From<Severity> for DiagnosticSeverity {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Information => Self::Information,
            Severity::Hint => Self::Hint,
        }
    }
}
