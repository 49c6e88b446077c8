//! Notices when a corpus's figures would mislead, whatever the metric.

use std::fmt;

use spelld_input::{Corpus, LabelledPair, Pair};

use crate::correction::is_misspelling;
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
                "most rows hold several words, but this task corrects each row as one word",
            ),
            Self::NoMisspellings => f.write_str(
                "each row's two words are equal, so there is no misspelling to rank or to fix",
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
    let misspellings = || corpus.rows.iter().filter(|pair| is_misspelling(pair));
    let step = misspellings().count().div_ceil(SAMPLE_ROWS).max(1);
    let (mut sampled, mut reversed, mut unknown, mut phrases) = (0, 0, 0, 0);
    for pair in misspellings().step_by(step) {
        sampled += 1;
        if !lexicon.has(&pair.right)? {
            unknown += 1;
            reversed += usize::from(lexicon.has(&pair.wrong)?);
            phrases += usize::from(pair.wrong.contains(' '));
        }
    }
    let most = |count: usize| count >= LEAST_EVIDENCE && 2 * count > sampled;
    if most(reversed) {
        return Err(EvalError::Reversed { reversed, sampled });
    }
    let doubts = [
        corpus.possible_header.map(Doubt::Header),
        (sampled == 0).then_some(Doubt::NoMisspellings),
        most(phrases).then_some(Doubt::RunningText),
        (most(unknown) && !most(phrases)).then_some(Doubt::OtherLanguage),
    ];
    Ok(doubts.into_iter().flatten().collect())
}

/// Checks that there is something to tell apart.
pub fn doubt_matches(pairs: &[LabelledPair]) -> Option<Doubt> {
    let has = |label| pairs.iter().any(|pair| pair.is_match == label);
    (!has(true) || !has(false)).then_some(Doubt::OneLabel)
}
