//! Converts byte offsets to the unit that a client counts in.

/// What an offset counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OffsetUnit {
    /// Bytes of UTF-8.
    #[default]
    Utf8,
    /// Code units of UTF-16, as in JavaScript, Java and most editors.
    Utf16,
    /// Unicode code points, as in Python.
    CodePoint,
}

/// A cursor in a text. A conversion costs its distance from the one before.
#[derive(Clone, Debug)]
pub struct Offsets<'a> {
    text: &'a str,
    unit: OffsetUnit,
    byte: usize,
    converted: usize,
}

impl<'a> Offsets<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str, unit: OffsetUnit) -> Self {
        Self {
            text,
            unit,
            byte: 0,
            converted: 0,
        }
    }

    /// The length of the text before `byte`. Panics unless `byte` is a character boundary.
    pub fn convert(&mut self, byte: usize) -> usize {
        if byte >= self.byte {
            self.converted += self.length(&self.text[self.byte..byte]);
        } else {
            self.converted -= self.length(&self.text[byte..self.byte]);
        }
        self.byte = byte;
        self.converted
    }

    fn length(&self, text: &str) -> usize {
        match self.unit {
            OffsetUnit::Utf8 => text.len(),
            OffsetUnit::Utf16 => text.encode_utf16().count(),
            OffsetUnit::CodePoint => text.chars().count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emoji_counts_differently_in_each_unit_and_in_either_direction() {
        for (unit, expected) in [
            (OffsetUnit::Utf8, [10, 15, 4]),
            (OffsetUnit::Utf16, [8, 13, 2]),
            (OffsetUnit::CodePoint, [7, 12, 1]),
        ] {
            let mut offsets = Offsets::new("🌻 nice gardn", unit);
            assert_eq!([10, 15, 4].map(|byte| offsets.convert(byte)), expected);
        }
    }
}
