//! A text that is edited in several rounds, with its edits always told against the original.

use std::ops::Range;

use crate::{Checked, Edit, Fixed};

pub struct Revision<'a> {
    original: &'a str,
    text: String,
    /// In order, each with the span of its replacement in `text`.
    edits: Vec<(Range<usize>, Edit)>,
}

impl<'a> Revision<'a> {
    pub fn of(original: &'a str) -> Self {
        Self {
            original,
            text: original.to_owned(),
            edits: Vec::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes `edits`, whose spans rise through the present text. One that overlaps an earlier
    /// replacement is merged with it.
    pub fn apply(&mut self, edits: &[Edit]) {
        let earlier = self
            .edits
            .iter()
            .map(|(span, edit)| (span.clone(), edit.confidence));
        let mut spans: Vec<_> = earlier
            .chain(
                edits
                    .iter()
                    .map(|edit| (edit.span.clone(), edit.confidence)),
            )
            .collect();
        spans.sort_by_key(|(span, _)| span.start);
        spans.dedup_by(|(next, confidence), (merged, joint)| {
            let overlaps = next.start < merged.end;
            if overlaps {
                merged.end = merged.end.max(next.end);
                *joint *= *confidence;
            }
            overlaps
        });

        let (mut text, mut merged) = (String::with_capacity(self.text.len()), Vec::new());
        let (mut copied, mut edits) = (0, edits.iter().peekable());
        for (span, confidence) in spans {
            text.push_str(&self.text[copied..span.start]);
            let start = text.len();
            copied = span.start;
            while let Some(edit) = edits.next_if(|edit| edit.span.start < span.end) {
                text.extend([&self.text[copied..edit.span.start], &edit.replacement]);
                copied = edit.span.end;
            }
            text.push_str(&self.text[copied..span.end]);
            copied = span.end;
            let (span, replacement) = (self.origin(&span), text[start..].to_owned());
            if self.original[span.clone()] != replacement {
                merged.push((
                    start..text.len(),
                    Edit {
                        span,
                        replacement,
                        confidence,
                    },
                ));
            }
        }
        self.text = text + &self.text[copied..];
        self.edits = merged;
    }

    /// Whether `new` in place of `span` would lengthen a mere part of an earlier replacement. The
    /// text could then grow many times over in each round.
    pub fn would_swell(&self, span: &Range<usize>, new: &str) -> bool {
        let next = self.edits.get(self.edits_before(span.start));
        new.len() > span.len()
            && next.is_some_and(|(whole, _)| {
                whole != span && whole.start <= span.start && span.end <= whole.end
            })
    }

    /// Moves findings in the present text to the original, without those that touch a replacement.
    pub fn trace_back(&self, mut checked: Checked) -> Checked {
        let trace = |span: &mut Range<usize>| {
            let next = self.edits.get(self.edits_before(span.start));
            let is_untouched = next.is_none_or(|(replacement, _)| span.end <= replacement.start);
            *span = self.origin(span);
            is_untouched
        };
        checked
            .findings
            .retain_mut(|finding| trace(&mut finding.span));
        checked.skipped.retain_mut(trace);
        checked
    }

    pub fn finish(self, left: Checked) -> Fixed {
        Fixed {
            text: self.text,
            edits: self.edits.into_iter().map(|(_, edit)| edit).collect(),
            left,
        }
    }

    /// Where a span that cuts no replacement was in the original.
    fn origin(&self, span: &Range<usize>) -> Range<usize> {
        let origin = |at: usize| match self.edits[..self.edits_before(at)].last() {
            Some((replacement, edit)) => edit.span.end + (at - replacement.end),
            None => at,
        };
        origin(span.start)..origin(span.end)
    }

    fn edits_before(&self, at: usize) -> usize {
        self.edits
            .partition_point(|(replacement, _)| replacement.end <= at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_of_a_replacement_is_one_edit_of_the_original() {
        let edit = |span, replacement: &str| Edit {
            span,
            replacement: replacement.into(),
            confidence: 0.5,
        };
        let mut revision = Revision::of("ab cdef gh ij");
        revision.apply(&[edit(0..2, "x"), edit(3..7, "cd ef")]);
        assert_eq!(revision.text(), "x cd ef gh ij");
        revision.apply(&[edit(0..1, "ab"), edit(5..10, "efgh"), edit(11..13, "k")]);
        let fixed = revision.finish(Checked::default());
        assert_eq!(fixed.text, "ab cd efgh k");
        let merged = Edit {
            confidence: 0.25,
            ..edit(3..10, "cd efgh")
        };
        assert_eq!(fixed.edits, [merged, edit(11..13, "k")]);
    }
}
