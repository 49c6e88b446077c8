//! Flags, and the ways to write them.

use std::sync::Arc;

use crate::Fault;

/// One character, two, or a number.
pub type Flag = u64;

/// A set of flags. Aliases share theirs.
#[derive(Clone, Default)]
pub struct Flags(Arc<[Flag]>);

impl Flags {
    /// False for an option's flag that the `.aff` does not set.
    #[inline]
    pub fn has(&self, flag: impl Into<Option<Flag>>) -> bool {
        flag.into()
            .is_some_and(|flag| self.0.binary_search(&flag).is_ok())
    }

    pub fn iter(&self) -> impl Iterator<Item = Flag> {
        self.0.iter().copied()
    }
}

/// How a file writes flags.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Notation {
    /// Hunspell's default is a byte, but those who write `É` there mean the character.
    #[default]
    Char,
    Long,
    Number,
}

impl Notation {
    pub fn named(name: &str) -> Result<Self, Fault> {
        match name.to_ascii_lowercase().as_str() {
            "utf-8" => Ok(Self::Char),
            "long" => Ok(Self::Long),
            "num" => Ok(Self::Number),
            _ => Err(Fault::Expected("FLAG long, num or UTF-8")),
        }
    }

    /// In the order written.
    fn list(self, text: &str) -> Result<Vec<Flag>, Fault> {
        let chars = text.chars().map(Flag::from);
        match self {
            Self::Char => Ok(chars.collect()),
            Self::Long => {
                let join = |pair: &[Flag]| pair.iter().fold(0, |flag, c| flag << 32 | c);
                Ok(chars.collect::<Vec<_>>().chunks(2).map(join).collect())
            }
            Self::Number => text
                .split(',')
                .filter(|number| !number.is_empty())
                .map(|number| {
                    // As in Hunspell, whatever follows the digits is ignored.
                    let digits = number.trim_end_matches(|c: char| !c.is_ascii_digit());
                    digits.parse().or(Err(Fault::Expected("numbers as flags")))
                })
                .collect(),
        }
    }

    pub fn one(self, text: &str) -> Result<Flag, Fault> {
        let first = self.list(text)?.first().copied();
        first.ok_or(Fault::Expected("a flag"))
    }

    pub fn set(self, text: &str) -> Result<Flags, Fault> {
        let mut flags = self.list(text)?;
        flags.sort_unstable();
        flags.dedup();
        Ok(Flags(flags.into()))
    }
}
