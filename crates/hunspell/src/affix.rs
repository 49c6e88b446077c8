//! One prefix or suffix rule, and whether it fits a word.

use crate::Fault;
use crate::flags::Flags;

/// The end of a word that an affix goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Prefix,
    Suffix,
}

pub struct Affix {
    pub strip: Box<str>,
    pub add: Box<str>,
    pub condition: Condition,
    /// What the affixed word may take in turn, and its marks.
    pub flags: Flags,
    /// Whether it combines with an affix on the other side.
    pub crosses: bool,
}

impl Affix {
    /// What is left of `word` to take this affix, if it fits.
    #[inline]
    pub fn stripped<'a>(&self, word: &'a str, side: Side) -> Option<&'a str> {
        let classes = self.condition.0.iter();
        match side {
            Side::Prefix => word
                .strip_prefix(&*self.strip)
                .filter(|_| matches(classes, word.chars())),
            Side::Suffix => word
                .strip_suffix(&*self.strip)
                .filter(|_| matches(classes.rev(), word.chars().rev())),
        }
    }
}

fn matches<'a>(
    mut classes: impl Iterator<Item = &'a Class>,
    mut chars: impl Iterator<Item = char>,
) -> bool {
    classes.all(|class| {
        chars
            .next()
            .is_some_and(|c| class.chars.binary_search(&c).is_ok() != class.is_negated)
    })
}

/// What a word must start or end with, such as `[^aeiou]y`.
pub struct Condition(Box<[Class]>);

struct Class {
    chars: Box<[char]>,
    is_negated: bool,
}

impl Condition {
    pub fn parse(mut text: &str) -> Result<Self, Fault> {
        let mut classes = Vec::new();
        while let Some(first) = text.chars().next() {
            let (itself, rest) = text.split_at(first.len_utf8());
            let (members, is_negated);
            (members, is_negated, text) = match first {
                '.' => ("", true, rest),
                '[' => {
                    let closed = rest.split_once(']');
                    let (set, rest) = closed.ok_or(Fault::Expected("] in the condition"))?;
                    let negated = set.strip_prefix('^');
                    (negated.unwrap_or(set), negated.is_some(), rest)
                }
                _ => (itself, false, rest),
            };
            let mut chars: Box<[char]> = members.chars().collect();
            chars.sort_unstable();
            classes.push(Class { chars, is_negated });
        }
        Ok(Self(classes.into()))
    }
}
