//! Notices when a corpus's figures would mislead, whatever the metric.

use std::fmt;

use spelld_input::{Corpus, LabelledPair, Pair};

use crate::correction::is_misspelling;
use crate::text::{is_same, pair_off};
use crate::{EvalError, Lexicon};

/// The rows that are looked up, at even steps through the file.
const SAMPLE_ROWS: usize = 1_000;
/// One row that looks wrong is only an odd row.
const LEAST_EVIDENCE: usize = 2;

/// A reason to distrust the figures, which is shown with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The pair on this line may be a header.
    Header(usize),
    /// Most corrections are not in the dictionary.
    OtherLanguage,
    /// Most corrections are several words.
    RunningText,
    /// Every row is a right word.
    NoMisspellings,
    /// Every pair has the same label.
    OneLabel,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header(line) => write!(
                f,
                "line {line} was scored as a pair, but its two cells have little in common; if it \
                 is a header, name the columns `misspelling` and `correction`"
            ),
            Self::OtherLanguage => f.write_str(
                "most corrections are not in the dictionary; if the corpus is in another language \
                 or field, choose a dictionary for it",
            ),
            Self::RunningText => f.write_str(
                "most rows hold several words, but this task corrects each row as one word; for \
                 sentences, choose the task `text`",
            ),
            Self::NoMisspellings => f.write_str(
                "each row's two cells are equal, so there is no misspelling to rank or to fix",
            ),
            Self::OneLabel => f.write_str(
                "every pair has the same label; a threshold means little without both matches and \
                 non-matches",
            ),
        }
    }
}

/// Checks a corpus against the dictionary. Reversed columns are an error.
pub fn doubt_corrections(
    corpus: &Corpus<Pair>,
    lexicon: &Lexicon,
) -> Result<Vec<Doubt>, EvalError> {
    let misspellings = corpus.rows.iter().filter(|pair| is_misspelling(pair));
    let has_none = misspellings.clone().next().is_none();
    let words = misspellings.map(|pair| [pair.wrong.as_str(), pair.right.as_str()]);
    Ok(all(corpus, has_none, look_up(words, lexicon)?))
}

/// The same for a corpus of texts, by the tokens that differ in the rows that need no aligning.
pub fn doubt_texts(corpus: &Corpus<Pair>, lexicon: &Lexicon) -> Result<Vec<Doubt>, EvalError> {
    let changed = (corpus.rows.iter()).filter(|pair| !is_same(&pair.wrong, &pair.right));
    let has_none = changed.clone().next().is_none();
    let words = changed
        .filter(|pair| pair_off(&pair.wrong, &pair.right))
        .flat_map(|pair| (pair.wrong.split_whitespace()).zip(pair.right.split_whitespace()))
        .map(|(a, b)| [a, b].map(|token| token.trim_matches(|c: char| c.is_ascii_punctuation())))
        .filter(|[wrong, right]| !is_same(wrong, right));
    Ok(all(corpus, has_none, look_up(words, lexicon)?))
}

fn all(corpus: &Corpus<Pair>, has_no_misspelling: bool, of_words: Option<Doubt>) -> Vec<Doubt> {
    let header = corpus.possible_header.map(Doubt::Header);
    let none = has_no_misspelling.then_some(Doubt::NoMisspellings);
    [header, none, of_words].into_iter().flatten().collect()
}

/// What the dictionary makes of a sample of misspellings and their corrections.
fn look_up<'a>(
    pairs: impl Iterator<Item = [&'a str; 2]> + Clone,
    lexicon: &Lexicon,
) -> Result<Option<Doubt>, EvalError> {
    let step = pairs.clone().count().div_ceil(SAMPLE_ROWS).max(1);
    let (mut sampled, mut reversed, mut unknown, mut phrases) = (0, 0, 0, 0);
    for [wrong, right] in pairs.step_by(step) {
        sampled += 1;
        if !lexicon.has(right)? {
            unknown += 1;
            reversed += usize::from(lexicon.has(wrong)?);
            phrases += usize::from(wrong.contains(' '));
        }
    }
    let most = |count: usize| count >= LEAST_EVIDENCE && 2 * count > sampled;
    if most(reversed) {
        Err(EvalError::Reversed { reversed, sampled })
    } else if most(phrases) {
        Ok(Some(Doubt::RunningText))
    } else {
        Ok(most(unknown).then_some(Doubt::OtherLanguage))
    }
}

/// Checks that there is something to tell apart.
pub fn doubt_matches(pairs: &[LabelledPair]) -> Option<Doubt> {
    let has = |label| pairs.iter().any(|pair| pair.is_match == label);
    (!has(true) || !has(false)).then_some(Doubt::OneLabel)
}
