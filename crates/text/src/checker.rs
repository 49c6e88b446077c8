//! Finds what is wrong in a text.

use spelld_speller::Speller;

use crate::sentence::{KeepGoing, Sentence};
use crate::suggest::Suggester;
use crate::tokens::Format;
use crate::{Checked, Finding, MAX_ENTRIES, TextError, query, real_words};

/// A speller, applied to texts of one format. It is cheap to make and to clone.
#[derive(Clone)]
pub struct Checker {
    pub(crate) speller: Speller,
    pub(crate) format: Format,
    real_words: bool,
}

impl Checker {
    /// Checks texts in `format` with `speller`.
    pub fn new(speller: Speller, format: Format) -> Self {
        Self {
            speller,
            format,
            real_words: false,
        }
    }

    /// Whether to report real-word slips and doubled words too.
    pub fn with_real_words(self, real_words: bool) -> Self {
        Self { real_words, ..self }
    }

    /// The findings, each with suggestions that weigh its neighbours.
    pub fn check(&self, text: &str, keep_going: KeepGoing<'_>) -> Result<Checked, TextError> {
        self.findings(text, Some(&mut Suggester::new(&self.speller)), keep_going)
    }

    /// The same findings with no suggestions, which is far quicker.
    pub fn find(&self, text: &str, keep_going: KeepGoing<'_>) -> Result<Checked, TextError> {
        let mut checked = self.findings(text, None, keep_going)?;
        checked
            .findings
            .iter_mut()
            .for_each(|finding| finding.suggestions = Vec::new());
        Ok(checked)
    }

    fn findings(
        &self,
        text: &str,
        mut suggester: Option<&mut Suggester<'_>>,
        keep_going: KeepGoing<'_>,
    ) -> Result<Checked, TextError> {
        if self.format == Format::Query {
            return query::findings(&self.speller, text);
        }
        let mut checked = Checked::default();
        Sentence::read(&self.speller, text, self.format, keep_going, |sentence| {
            let first = checked.findings.len();
            self.check_room(first, sentence, suggester.is_some())?;
            checked.findings.extend(match &mut suggester {
                Some(suggester) => suggester
                    .suggest(sentence)?
                    .into_iter()
                    .map(Finding::from)
                    .collect(),
                None => Vec::from_iter(
                    sentence
                        .unknown()
                        .map(|(_, span)| Finding::unknown(span.clone())),
                ),
            });
            checked.findings.extend(self.slips(sentence));
            checked.findings[first..].sort_by_key(|finding| finding.span.start);
            checked.skipped.extend(sentence.too_long());
            Ok(())
        })?;
        Ok(checked)
    }

    /// Refuses a `sentence` whose unknown words would take the findings `so_far` past the limit. Each
    /// counts with all the suggestions that it may get.
    pub(crate) fn check_room(
        &self,
        so_far: usize,
        sentence: &Sentence<'_>,
        with_suggestions: bool,
    ) -> Result<(), TextError> {
        let each = 1 + usize::from(with_suggestions) * self.speller.settings().limit;
        if (so_far + sentence.unknown().count()).saturating_mul(each) > MAX_ENTRIES {
            return Err(TextError::TooManyFindings);
        }
        Ok(())
    }

    /// The findings among a sentence's known words, if they are wanted.
    pub(crate) fn slips(&self, sentence: &Sentence<'_>) -> Vec<Finding> {
        if !self.real_words {
            return Vec::new();
        }
        let mut slips = real_words::findings(&self.speller, sentence.text, &sentence.tokens);
        // A flagged phrase covers known words.
        slips.retain(|slip| {
            let mut unknown = sentence.unknown();
            unknown.all(|(_, span)| span.end <= slip.span.start || slip.span.end <= span.start)
        });
        slips
    }
}
