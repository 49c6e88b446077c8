//! Makes the edits that are safe to make unasked.
//!
//! An edit gives its neighbours a context that they lacked, so the text is read again until nothing
//! changes. That is what makes fixing twice the same as fixing once.

use std::ops::Range;

use crate::caution::{Caution, is_foreign};
use crate::meant::names_in_code;
use crate::revision::Revision;
use crate::sentence::{KeepGoing, Sentence};
use crate::suggest::Suggester;
use crate::tokens::Format;
use crate::{Checked, Checker, Edit, Finding, FindingKind, Fixed, TextError, query};

/// The confidence that an edit needs when a request sets none.
pub const DEFAULT_MIN_CONFIDENCE: f64 = 0.9;
/// Real text settles in two or three readings. This keeps the time linear for any other.
const MOST_READINGS: usize = 12;

/// A finding, and whether anything but its confidence speaks against applying it.
struct Proposal {
    finding: Finding,
    is_safe: bool,
}

impl Checker {
    /// Applies each first suggestion whose confidence reaches `min_confidence`, except to likely
    /// names and to text in another language. With 0, it applies every one.
    pub fn fix(
        &self,
        text: &str,
        min_confidence: Option<f64>,
        keep_going: KeepGoing<'_>,
    ) -> Result<Fixed, TextError> {
        let least = min_confidence.unwrap_or(DEFAULT_MIN_CONFIDENCE);
        let mut suggester = Suggester::new(&self.speller);
        let mut revision = Revision::of(text);
        let mut left = Checked::default();
        for _ in 0..MOST_READINGS {
            let (proposals, skipped) = self.propose(revision.text(), &mut suggester, keep_going)?;
            let (mut edits, mut findings) = (Vec::new(), Vec::new());
            for Proposal { finding, is_safe } in proposals {
                match finding.suggestions.first() {
                    Some(first) if revision.would_swell(&finding.span, &first.word) => {}
                    Some(first) if least == 0.0 || is_safe && first.confidence >= least => {
                        edits.push(Edit {
                            span: finding.span,
                            replacement: first.word.clone(),
                            confidence: first.confidence,
                        });
                    }
                    _ => findings.push(finding),
                }
            }
            left = revision.trace_back(Checked { findings, skipped });
            if edits.is_empty() {
                break;
            }
            revision.apply(&edits);
        }
        Ok(revision.finish(left))
    }

    /// The findings in order, and the spans that were skipped.
    fn propose(
        &self,
        text: &str,
        suggester: &mut Suggester<'_>,
        keep_going: KeepGoing<'_>,
    ) -> Result<(Vec<Proposal>, Vec<Range<usize>>), TextError> {
        if self.format == Format::Query {
            let Checked { findings, skipped } = query::findings(&self.speller, text)?;
            return Ok((
                findings
                    .into_iter()
                    .map(|finding| Proposal {
                        finding,
                        is_safe: true,
                    })
                    .collect(),
                skipped,
            ));
        }
        let (mut proposals, mut skipped, mut whole_text) = (Vec::new(), Vec::new(), 0.0);
        Sentence::read(&self.speller, text, self.format, keep_going, |sentence| {
            self.check_room(proposals.len(), sentence, true)?;
            let unknown = suggester.suggest(sentence)?;
            let caution = Caution::of(&self.speller, sentence, &unknown);
            whole_text += caution.foreignness;
            proposals.extend(unknown.into_iter().map(|word| Proposal {
                is_safe: caution.allows(&word),
                finding: word.into(),
            }));
            proposals.extend(self.slips(sentence).into_iter().map(|finding| Proposal {
                finding,
                is_safe: !is_foreign(caution.foreignness),
            }));
            skipped.extend(sentence.too_long());
            Ok(())
        })?;
        let unknown = proposals
            .iter()
            .filter(|proposal| proposal.finding.kind == FindingKind::Unknown);
        let is_name = names_in_code(
            text,
            &mut unknown.map(|proposal| proposal.finding.span.clone()),
        );
        for Proposal { finding, is_safe } in &mut proposals {
            *is_safe &= !is_foreign(whole_text) && !is_name(&text[finding.span.clone()]);
        }
        proposals.sort_by_key(|proposal| proposal.finding.span.start);
        Ok((proposals, skipped))
    }
}
