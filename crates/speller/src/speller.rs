//! Corrects one word.

use std::collections::HashSet;
use std::sync::Arc;

use smallvec::SmallVec;
use spelld_index::Edits;
use spelld_input::Entry;
use spelld_metrics::{Levenshtein, Osa};
use spelld_plugin::{Metric, ScoreError, Scorer};

use crate::case::{self, Case};
use crate::fold::{CURLY_APOSTROPHES, LengthError, checked};
use crate::hit::{Hit, Ranked};
use crate::hunspell::Compound;
use crate::layers::{Layers, Standing};
use crate::{Dictionary, Flagged, Spelling};
use crate::{DictionaryError, rank, typo};

/// How to search, and how much to return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most suggestions for a word.
    pub limit: usize,
    /// A hard bound on edits. Unset, it is 2, and widens while nothing good is found.
    pub max_distance: Option<u8>,
    /// Counts a swap of neighbours as two edits.
    pub no_swaps: bool,
    /// Suggests for a word that is right, too.
    pub suggest_for_known: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limit: 5,
            max_distance: None,
            no_swaps: false,
            suggest_for_known: false,
        }
    }
}

impl Settings {
    pub(crate) fn edits(&self) -> Edits {
        if self.no_swaps {
            Edits::Levenshtein
        } else {
            Edits::WithSwaps
        }
    }
}

/// The verdict on a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// The word is right as it stands.
    pub known: bool,
    /// Best first.
    pub suggestions: Vec<Suggestion>,
}

/// What a word may have been meant to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// In the typed word's case pattern, or in its own.
    pub word: String,
    /// Edits from the typed word, case aside.
    pub distance: u32,
    /// The metric's value, 0 to 1.
    pub score: f64,
    /// The probability that this is what was meant, allowing that the word may be right but unknown.
    pub confidence: f64,
}

/// Why a word got no verdict.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CorrectError {
    /// The word is empty or too long.
    #[error(transparent)]
    Length(#[from] LengthError),
    /// The metric refused the word or failed.
    #[error(transparent)]
    Metric(#[from] ScoreError),
}

/// A dictionary, a metric and settings. It is cheap to make and to clone.
#[derive(Clone)]
pub struct Speller {
    pub(crate) layers: Layers,
    /// `None` ranks by the dictionary's error model.
    scorer: Option<Arc<dyn Scorer>>,
    pub(crate) settings: Settings,
}

impl Speller {
    /// Ranks the words of `dictionary` with `scorer`.
    pub fn new(dictionary: impl Into<Layers>, scorer: Arc<dyn Scorer>, settings: Settings) -> Self {
        Self {
            scorer: Some(scorer),
            ..Self::typo(dictionary, settings)
        }
    }

    /// Ranks the words of `dictionary` with its error model: the `typo` metric.
    pub fn typo(dictionary: impl Into<Layers>, settings: Settings) -> Self {
        Self {
            layers: dictionary.into(),
            scorer: None,
            settings,
        }
    }

    /// Accepts and suggests `words` too.
    pub fn with_extra_words(mut self, words: &[String]) -> Result<Self, DictionaryError> {
        if !words.is_empty() {
            let entries = words.iter().map(|word| checked(word).map(Entry::new));
            let entries = entries.collect::<Result<_, _>>()?;
            let extra = Dictionary::from_entries_in(entries, self.layers.language())?;
            self.layers = self.layers.with_words(extra.into());
        }
        Ok(self)
    }

    /// The same speller with other settings.
    pub fn with_settings(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self
    }

    /// How it searches, and how much it returns.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether it orders suggestions by their confidence, as `typo` does.
    pub fn ranks_by_confidence(&self) -> bool {
        self.scorer.is_none()
    }

    /// The base of its layers.
    pub fn dictionary(&self) -> &Dictionary {
        self.layers.base()
    }

    /// Its dictionaries.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Spells `entry` in the `pattern` of `typed`, keeping capitals of its own.
    pub fn restyle(&self, entry: &str, typed: &str, pattern: Case) -> String {
        case::restyle(entry, typed, pattern, self.layers.casing())
    }

    /// The edits between two words, as a suggestion's distance counts them.
    pub fn edits_between(&self, typed: &str, meant: &str) -> u32 {
        let [typed, meant] = [typed, meant].map(|word| self.dictionary().fold(word));
        let score = match self.settings.edits() {
            Edits::WithSwaps => Osa::default().compare(&typed, &meant),
            Edits::Levenshtein => Levenshtein::default().compare(&typed, &meant),
        };
        score.distance as u32
    }

    /// Says whether `word` is right and, if not, what it may have been meant to be.
    /// White space around it is ignored.
    pub fn correct(&self, word: &str) -> Result<Correction, CorrectError> {
        let typed = checked(word)?;
        let key = self.layers.fold(&typed);
        let standing = self.layers.standing(&typed, &key);
        let known = matches!(standing, Standing::Right);
        if known && !self.settings.suggest_for_known {
            return Ok(Correction {
                known,
                suggestions: Vec::new(),
            });
        }
        let mut suggestions = match standing {
            Standing::Flagged(Flagged {
                text,
                replacement: Some(replacement),
            }) => Vec::from_iter(self.replacement(&typed, text, replacement)),
            _ => {
                let compounds = self.compounds_near(&typed, &key);
                let unlisted: Vec<_> = compounds.iter().map(Compound::hit).collect();
                self.spell(&self.rank(&typed, &key, known, &unlisted)?, &typed)
            }
        };
        if !known {
            // `Bill` may be flagged while `bill` is not.
            suggestions.retain(|suggestion| suggestion.word != typed);
        }
        match_apostrophes(&mut suggestions, word);
        Ok(Correction { known, suggestions })
    }

    fn rank<'a>(
        &'a self,
        typed: &str,
        key: &'a str,
        known: bool,
        unlisted: &[Hit<'a>],
    ) -> Result<Vec<Ranked<'a>>, ScoreError> {
        let Self {
            layers, settings, ..
        } = self;
        match &self.scorer {
            Some(scorer) => rank::by_metric(layers, &**scorer, key, unlisted, settings),
            None => Ok(typo::rank(layers, typed, key, known, unlisted, settings)),
        }
    }

    /// The `replacement` for `typed`, a way to write the entry `flagged`, if it is within the bound.
    fn replacement(&self, typed: &str, flagged: &str, replacement: &str) -> Option<Suggestion> {
        // A flagged entry's own capitals are not the writer's choice.
        let pattern = if typed == flagged {
            Case::Lower
        } else {
            Case::of(typed)
        };
        let distance = self.edits_between(typed, replacement);
        let is_near = (self.settings.max_distance).is_none_or(|most| distance <= most.into());
        is_near.then(|| Suggestion {
            word: self.restyle(replacement, typed, pattern),
            distance,
            score: 1.0,
            confidence: 1.0,
        })
    }

    /// Writes ranked keys as words, each once, up to the limit.
    pub(crate) fn spell(&self, ranked: &[Ranked<'_>], typed: &str) -> Vec<Suggestion> {
        let (pattern, casing) = (Case::of(typed), self.layers.casing());
        let is_stacked = self.layers.iter().nth(1).is_some();
        let mut suggestions: Vec<Suggestion> = Vec::with_capacity(ranked.len());
        for Ranked {
            hit,
            second,
            score,
            confidence,
        } in ranked
        {
            let spellings = offered(hit, pattern);
            // Only another spelling of this key, or another layer, can give the same word.
            let rivals = if is_stacked { 0 } else { suggestions.len() };
            for spelling in spellings.iter().take(self.settings.limit) {
                let word = match second {
                    None => spelling.restyled(typed, pattern, casing),
                    Some(second) => self.restyle(
                        &format!("{} {}", spelling.text, offered(second, Case::Lower)[0].text),
                        typed,
                        pattern,
                    ),
                };
                if suggestions[rivals..]
                    .iter()
                    .all(|earlier| earlier.word != word)
                {
                    // Nothing tells spellings of one key apart, so they share its confidence.
                    let confidence = confidence / spellings.len() as f64;
                    suggestions.push(Suggestion {
                        word,
                        distance: hit.candidate.edits(),
                        score: *score,
                        confidence,
                    });
                }
            }
        }
        suggestions.truncate(self.settings.limit);
        suggestions
    }
}

/// Curls the suggestions' apostrophes if those of `written` are curly.
pub(crate) fn match_apostrophes(suggestions: &mut [Suggestion], written: &str) {
    if let Some(apostrophe) = written.matches(CURLY_APOSTROPHES).next() {
        for suggestion in suggestions {
            suggestion.word = suggestion.word.replace('\'', apostrophe);
        }
    }
}

/// Of a key's spellings that differ in case alone (`polish`, `Polish`), one is enough: the one in
/// the typed pattern or else the commonest. Those that differ in more (`Maße`, `Masse`) all count.
fn offered<'a>(hit: &Hit<'a>, pattern: Case) -> SmallVec<[Spelling<'a>; 2]> {
    let mut spellings: SmallVec<[Spelling<'a>; 2]> = hit.spellings().collect();
    if spellings.len() > 1 {
        spellings.sort_by_key(|spelling| Case::of(spelling.text) != pattern);
        let mut seen = HashSet::new();
        spellings.retain(|spelling| seen.insert(spelling.text.to_lowercase()));
    }
    spellings
}
