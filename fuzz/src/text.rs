//! What holds of any check, fix or edit, whatever the text.

use std::ops::Range;

use spelld_input::Passage;
use spelld_speller::Suggestion;
use spelld_text::{Checked, Checker, Format};

/// Every format.
pub const FORMATS: [Format; 4] = [Format::Plain, Format::Markdown, Format::Code, Format::Query];

/// Checks and fixes `text`. Nothing outside the edits may change.
pub fn check_and_fix(checker: &Checker, text: &str, min_confidence: Option<f64>) {
    assert_findings(text, &checker.check(text, &|| true).unwrap());
    let fixed = checker.fix(text, min_confidence, &|| true).unwrap();
    assert_findings(text, &fixed.left);
    assert_spans(text, fixed.edits.iter().map(|edit| &edit.span));
    let mut edited = text.to_owned();
    for edit in fixed.edits.iter().rev() {
        edited.replace_range(edit.span.clone(), &edit.replacement);
    }
    assert_eq!(fixed.text, edited);
}

fn assert_findings(text: &str, Checked { findings, skipped }: &Checked) {
    assert_spans(text, findings.iter().map(|finding| &finding.span));
    assert_spans(text, skipped);
    for finding in findings {
        assert_suggestions(&finding.suggestions);
    }
}

/// Spans are in order, apart, not empty, and on character boundaries.
pub fn assert_spans<'a>(text: &str, spans: impl IntoIterator<Item = &'a Range<usize>>) {
    let mut end = 0;
    for span in spans {
        assert!(
            end <= span.start && !span.is_empty(),
            "{span:?} after {end}"
        );
        assert!(text.get(span.clone()).is_some(), "{span:?}");
        end = span.end;
    }
}

/// Each is some text, whose score and confidence are from 0 to 1 but for rounding.
pub fn assert_suggestions(suggestions: &[Suggestion]) {
    for suggestion in suggestions {
        let is_share = |value: f64| (0.0..1.0001).contains(&value);
        let are_shares = is_share(suggestion.score) && is_share(suggestion.confidence);
        assert!(are_shares && !suggestion.word.is_empty(), "{suggestion:?}");
    }
}

/// Puts `new` in the middle of a `passage` of `source`. Returns the new text, and the new source.
pub fn insert(passage: &Passage, source: &[u8], new: &str) -> (String, Vec<u8>) {
    let (mut text, mut edited) = (passage.text().to_owned(), source.to_vec());
    let middle = text.ceil_char_boundary(text.len().div_ceil(2));
    text.insert_str(middle, new);
    let splices = passage.splices(source, &[(middle..middle, new)]);
    for splice in splices.into_iter().rev() {
        edited.splice(splice.span, splice.bytes);
    }
    (text, edited)
}
