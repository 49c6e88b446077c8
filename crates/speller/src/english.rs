//! The built-in dictionaries. A dialect is English under a small layer that flags the other's spellings.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::{Dictionary, Layers};

static WORDS: &[u8] = include_bytes!("../dictionaries/en/en.spelld");
static BRITISH: &[u8] = include_bytes!("../dictionaries/en/en-GB.spelld");
static AMERICAN: &[u8] = include_bytes!("../dictionaries/en/en-US.spelld");

static ENGLISH: LazyLock<Arc<Dictionary>> = LazyLock::new(|| Dictionary::english().into());

impl Dictionary {
    /// The built-in English dictionary, with American and British spellings.
    pub fn english() -> Self {
        Self::embedded(WORDS)
    }
}

impl Layers {
    /// The names of the built-in dictionaries.
    pub const BUILT_IN: [&str; 3] = ["en", "en-GB", "en-US"];

    /// The built-in name that `path` spells, in any case. `./en` spells none.
    pub fn built_in_name(path: &Path) -> Option<&'static str> {
        let tag = path.to_str()?.replace('_', "-");
        (Self::BUILT_IN.into_iter()).find(|name| name.eq_ignore_ascii_case(&tag))
    }

    /// The built-in dictionary of this name. All of them share one copy of the words.
    pub fn built_in(name: &str) -> Option<Self> {
        let dialect = match name {
            "en" => None,
            "en-GB" => Some(BRITISH),
            "en-US" => Some(AMERICAN),
            _ => return None,
        };
        let english = Self::from(Arc::clone(&ENGLISH));
        Some(match dialect {
            Some(flagged) => english.with_words(Dictionary::embedded(flagged).into()),
            None => english,
        })
    }
}
