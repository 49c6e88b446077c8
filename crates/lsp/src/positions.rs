//! Converts between an editor's lines and columns and places in a text.
//!
//! A line ends with LF, CRLF or a lone CR. A position past the end of its line, or of the text,
//! means that end, and one inside a character means the character's start.

use lsp_types::{Position, PositionEncodingKind, Range};
use ropey::Rope;

/// What a column counts.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn of(kind: PositionEncodingKind) -> Option<Self> {
        match kind {
            PositionEncodingKind::UTF8 => Some(Self::Utf8),
            PositionEncodingKind::UTF16 => Some(Self::Utf16),
            PositionEncodingKind::UTF32 => Some(Self::Utf32),
            PositionEncodingKind::Custom(_) => None,
        }
    }

    /// The indices of the characters in `range`, whichever way round its ends are.
    pub fn chars(self, text: &Rope, range: Range) -> std::ops::Range<usize> {
        let [a, b] = [range.start, range.end].map(|position| self.char_at(text, position));
        a.min(b)..a.max(b)
    }

    fn char_at(self, text: &Rope, position: Position) -> usize {
        let Some(line) = text.get_line(position.line as usize) else {
            return text.len_chars();
        };
        let from_end = line.chars_at(line.len_chars()).reversed();
        let line_end = from_end.take_while(|c| matches!(c, '\r' | '\n')).count();
        let line = line.slice(..line.len_chars() - line_end);
        let column = position.character as usize;
        text.line_to_char(position.line as usize)
            + match self {
                Self::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
                Self::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
                Self::Utf32 => column.min(line.len_chars()),
            }
    }

    fn length(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Utf32 => text.chars().count(),
        }
    }
}

impl From<Encoding> for PositionEncodingKind {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Utf8 => Self::UTF8,
            Encoding::Utf16 => Self::UTF16,
            Encoding::Utf32 => Self::UTF32,
        }
    }
}

/// Turns rising byte offsets into positions, reading the text once at most.
pub struct Positions<'a> {
    text: &'a Rope,
    encoding: Encoding,
    byte: usize,
    position: Position,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a Rope, encoding: Encoding) -> Self {
        Self {
            text,
            encoding,
            byte: 0,
            position: Position::default(),
        }
    }

    pub fn of(&mut self, byte: usize) -> Position {
        let line = self.text.byte_to_line(byte);
        if line != self.position.line as usize {
            self.position = Position::new(line as u32, 0);
            self.byte = self.text.line_to_byte(line);
        }
        for passed in self.text.byte_slice(self.byte..byte).chunks() {
            self.position.character += self.encoding.length(passed) as u32;
        }
        self.byte = byte;
        self.position
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Every character boundary that is not inside a CRLF, with its position.
    fn boundaries(text: &str, encoding: Encoding) -> Vec<(usize, Position)> {
        let mut all = vec![(0, Position::default())];
        for (at, c) in text.char_indices() {
            let (end, last) = (at + c.len_utf8(), all[all.len() - 1].1);
            let width = match encoding {
                Encoding::Utf8 => c.len_utf8(),
                Encoding::Utf16 => c.len_utf16(),
                Encoding::Utf32 => 1,
            };
            match c {
                '\r' if text[end..].starts_with('\n') => {}
                '\r' | '\n' => all.push((end, Position::new(last.line + 1, 0))),
                _ => all.push((end, Position::new(last.line, last.character + width as u32))),
            }
        }
        all
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_directions_agree_with_counting_from_the_start(
            text in "[aé語🌻\r\n\u{2028}\u{c}]{0,24}",
            encoding in select(&[Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][..]),
            (line, character) in (0..8u32, 0..16u32),
        ) {
            let (rope, all) = (Rope::from_str(&text), boundaries(&text, encoding));
            let mut positions = Positions::new(&rope, encoding);
            for &(byte, position) in &all {
                prop_assert_eq!(positions.of(byte), position);
            }
            let asked = Position::new(line, character);
            let (nearest, _) = all.iter().rfind(|(_, position)| *position <= asked).unwrap();
            prop_assert_eq!(rope.char_to_byte(encoding.char_at(&rope, asked)), *nearest);
        }
    }
}
