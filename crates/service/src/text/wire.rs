//! Reads a text's format, and writes its results as messages with offsets in the unit asked for.

use std::ops::Range;

use spelld_proto::{self as proto, CheckResponse, FixResponse};
use spelld_text::{Checked, Edit, Finding, FindingKind, Fixed, Format, OffsetUnit, Offsets};

use crate::correct::to_wire;
use crate::{ServiceError, known_value, wire_count};

pub fn format(value: i32) -> Result<Format, ServiceError> {
    Ok(match known_value("format", value)? {
        proto::Format::Unspecified | proto::Format::Plain => Format::Plain,
        proto::Format::Markdown => Format::Markdown,
        proto::Format::Code => Format::Code,
        proto::Format::Query => Format::Query,
    })
}

/// A request's text, and the unit in which its spans are wanted.
pub struct Spans<'a> {
    text: &'a str,
    unit: OffsetUnit,
}

impl<'a> Spans<'a> {
    pub fn new(text: &'a str, unit: i32) -> Result<Self, ServiceError> {
        let unit = match known_value("offset_unit", unit)? {
            proto::OffsetUnit::Unspecified | proto::OffsetUnit::Utf8 => OffsetUnit::Utf8,
            proto::OffsetUnit::Utf16 => OffsetUnit::Utf16,
            proto::OffsetUnit::CodePoint => OffsetUnit::CodePoint,
        };
        Ok(Self { text, unit })
    }

    pub fn checked(&self, checked: Checked) -> CheckResponse {
        let mut convert = self.converter();
        let finding = |finding: Finding| {
            let proto::Span { start, end } = convert(&finding.span);
            proto::Finding {
                word: self.text[finding.span].to_owned(),
                start,
                end,
                suggestions: to_wire(finding.suggestions),
                kind: kind(finding.kind).into(),
            }
        };
        CheckResponse {
            findings: checked.findings.into_iter().map(finding).collect(),
            skipped: checked.skipped.iter().map(self.converter()).collect(),
        }
    }

    pub fn fixed(&self, fixed: Fixed) -> FixResponse {
        let mut convert = self.converter();
        let edit = |edit: Edit| {
            let proto::Span { start, end } = convert(&edit.span);
            proto::Edit {
                start,
                end,
                replacement: edit.replacement,
                confidence: edit.confidence,
            }
        };
        let CheckResponse { findings, skipped } = self.checked(fixed.left);
        FixResponse {
            text: fixed.text,
            edits: fixed.edits.into_iter().map(edit).collect(),
            findings,
            skipped,
        }
    }

    /// Converts one list of rising spans, in one pass over the text.
    fn converter(&self) -> impl FnMut(&Range<usize>) -> proto::Span {
        let mut offsets = Offsets::new(self.text, self.unit);
        move |span| proto::Span {
            start: wire_count(offsets.convert(span.start)),
            end: wire_count(offsets.convert(span.end)),
        }
    }
}

fn kind(kind: FindingKind) -> proto::FindingKind {
    match kind {
        FindingKind::Unknown => proto::FindingKind::Unknown,
        FindingKind::RealWord => proto::FindingKind::RealWord,
        FindingKind::Doubled => proto::FindingKind::Doubled,
    }
}
