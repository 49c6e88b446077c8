//! Text together with the bytes that it was read from, so that it can be edited in place.
//!
//! Nothing is ever written out afresh. An edit to the text becomes a splice in the bytes, found by
//! walking both in step, so quotes, escapes, line ends and the encoding survive around it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::InputError;
use crate::text::decode_text;

/// How a passage's characters are written as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Utf8,
    Utf16Le,
    Utf16Be,
    BareCell { separator: char },
    QuotedCell,
    JsonString,
}

/// The text that a span of bytes stands for: a whole document, or one field of a record.
#[derive(Clone, Debug)]
pub struct Passage {
    pub(crate) text: String,
    /// Without a byte-order mark or enclosing quotes.
    pub(crate) span: Range<usize>,
    pub(crate) notation: Notation,
}

/// Bytes that take the place of others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    /// What is replaced.
    pub span: Range<usize>,
    /// What replaces it.
    pub bytes: Vec<u8>,
}

impl Passage {
    /// Reads a document in UTF-8 or, after a byte-order mark, UTF-16.
    pub fn document(bytes: &[u8]) -> Result<Self, InputError> {
        let (encoding, start) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        Ok(Self {
            text: decode_text(bytes)?.into_owned(),
            span: start..bytes.len(),
            notation: match encoding {
                _ if encoding == UTF_16LE => Notation::Utf16Le,
                _ if encoding == UTF_16BE => Notation::Utf16Be,
                _ => Notation::Utf8,
            },
        })
    }

    /// The text, with quotes and escapes resolved.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`text`](Self::text), when nothing is to be edited.
    pub fn into_text(self) -> String {
        self.text
    }

    /// Whether the bytes are UTF-16.
    pub fn is_utf16(&self) -> bool {
        matches!(self.notation, Notation::Utf16Le | Notation::Utf16Be)
    }

    /// The splices, in order, that make `edits` in the `source` that this passage was read from.
    ///
    /// # Panics
    ///
    /// If the edits are not spans of the text, in order and apart.
    pub fn splices(&self, source: &[u8], edits: &[(Range<usize>, &str)]) -> Vec<Splice> {
        if let Notation::BareCell { separator } = self.notation
            && (edits.iter()).any(|(_, new)| new.contains([separator, '"', '\n', '\r']))
        {
            return vec![self.quoted_with(edits)];
        }
        let (mut in_text, mut in_source) = (0, self.span.start);
        let mut locate = |offset| {
            for c in self.text[in_text..offset].chars() {
                in_source += self.notation.width(c, &source[in_source..]);
            }
            in_text = offset;
            in_source
        };
        let splice = |(span, new): &(Range<usize>, &str)| Splice {
            span: locate(span.start)..locate(span.end),
            bytes: self.notation.encode(new),
        };
        edits.iter().map(splice).collect()
    }

    /// Replaces a bare cell with the edited one in quotes.
    fn quoted_with(&self, edits: &[(Range<usize>, &str)]) -> Splice {
        let (mut text, mut kept) = (String::new(), 0);
        for (span, new) in edits {
            text.extend([&self.text[kept..span.start], new]);
            kept = span.end;
        }
        text.push_str(&self.text[kept..]);
        Splice {
            span: self.span.clone(),
            bytes: [b"\"", &Notation::QuotedCell.encode(&text)[..], b"\""].concat(),
        }
    }
}

impl Notation {
    /// How many bytes `c` takes at the start of `source`.
    fn width(self, c: char, source: &[u8]) -> usize {
        match (self, source) {
            (Self::Utf16Le | Self::Utf16Be, _) => 2 * c.len_utf16(),
            (Self::JsonString, [b'\\', b'u', ..]) => 6 * c.len_utf16(),
            (Self::JsonString, [b'\\', ..]) | (Self::QuotedCell, [b'"', ..]) => 2,
            _ => c.len_utf8(),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 | Self::BareCell { .. } => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::QuotedCell => text.replace('"', "\"\"").into(),
            Self::JsonString => {
                let quoted = serde_json::Value::from(text).to_string();
                quoted[1..quoted.len() - 1].into()
            }
        }
    }
}
