//! Reads a word as a compound.
//!
//! There are two kinds. In the first, flags say where each part may stand, and options forbid some
//! joints. In the second, the parts' flags match a `COMPOUNDRULE`, a small regular expression.
//! The search is depth first, with a limit on its steps, as short parts can tile a word in
//! exponentially many ways.

use std::ops::BitOr;

use crate::Fault;
use crate::aff::number;
use crate::flags::{Flag, Flags, Notation};

/// The most parts that are tried for one word. A long German one takes about a hundred.
const MAX_STEPS: usize = 2_000;
/// A rule's states are the bits of a number.
const MAX_ATOMS: usize = 63;
/// Every step tries all rules and clashes, so their size together is limited.
const MAX_ALL_ATOMS: usize = 500;
const MAX_CLASHES: usize = 1_000;
/// The most parts that are tried at one place.
const MAX_BRANCHES: usize = 256;
/// The bits of [`Traits`] that stand for flags start here.
const FIRST_WATCHED: usize = 8;
const MAX_WATCHED: usize = 64 - FIRST_WATCHED;

/// How a form may be used in compounds. Compiled dictionaries store these bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Traits(pub u64);

impl Traits {
    /// It may be the first part.
    pub const BEGIN: Self = Self(1);
    /// It may stand between two others.
    pub const MIDDLE: Self = Self(1 << 1);
    /// It may be the last part.
    pub const END: Self = Self(1 << 2);
    /// It may stand wherever a `COMPOUNDRULE` has its flag.
    pub const RULED: Self = Self(1 << 3);
    /// A compound with it is not offered.
    pub const NO_SUGGEST: Self = Self(1 << 4);
    /// A compound that ends with it has a capital.
    pub(crate) const CAPITAL: Self = Self(1 << 5);
    pub(crate) const AFFIXED: Self = Self(1 << 6);

    /// Whether it has any of `others`.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(crate) fn with(self, other: Self, is_wanted: bool) -> Self {
        if is_wanted { self | other } else { self }
    }
}

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A part that has been found in a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part<'a> {
    /// As it is written.
    pub text: &'a str,
    /// How it may be used.
    pub traits: Traits,
    /// How many bytes of the word's key it takes.
    pub length: usize,
    /// Whatever the caller knows it by.
    pub id: u32,
}

/// A flag of a rule, and how often it comes.
struct Atom {
    flag: Traits,
    is_optional: bool,
    repeats: bool,
}

/// One side of a joint that `CHECKCOMPOUNDPATTERN` forbids.
struct Edge {
    text: Box<str>,
    flag: Option<Traits>,
}

#[derive(Default)]
pub struct Compounding {
    /// The flags that rules and clashes name.
    watched: Vec<Flag>,
    rules: Vec<Vec<Atom>>,
    /// The flags that rules name.
    ruled: Traits,
    clashes: Vec<[Edge; 2]>,
    most_parts: Option<usize>,
    no_repeats: bool,
    no_capital_at_joint: bool,
    no_triples: bool,
    /// Two of three equal letters may stand for them all.
    short_triples: bool,
    pub no_near_words: bool,
}

impl Compounding {
    /// False if the option is not about joining parts.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<bool, Fault> {
        match name {
            "COMPOUNDWORDMAX" => self.most_parts = Some(number(value)?),
            "CHECKCOMPOUNDDUP" => self.no_repeats = true,
            "CHECKCOMPOUNDCASE" => self.no_capital_at_joint = true,
            "CHECKCOMPOUNDTRIPLE" => self.no_triples = true,
            "SIMPLIFIEDTRIPLE" => self.short_triples = true,
            "CHECKCOMPOUNDREP" => self.no_near_words = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes a rule such as `n*1t`, or `(aa)(bb)?` where flags are longer.
    pub fn add_rule(&mut self, mut text: &str, notation: Notation) -> Result<(), Fault> {
        let mut atoms = Vec::new();
        while !text.is_empty() {
            let bracketed = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let (flag, rest) = bracketed.unwrap_or(text.split_at(text.ceil_char_boundary(1)));
            text = rest.strip_prefix(['*', '?']).unwrap_or(rest);
            let flag = self.watch(notation.one(flag)?)?;
            self.ruled = self.ruled | flag;
            atoms.push(Atom {
                flag,
                is_optional: text.len() < rest.len(),
                repeats: rest.starts_with('*'),
            });
        }
        if atoms.len() > MAX_ATOMS {
            return Err(Fault::TooMany(MAX_ATOMS, "flags in a rule"));
        }
        self.rules.push(atoms);
        if self.rules.iter().map(Vec::len).sum::<usize>() > MAX_ALL_ATOMS {
            return Err(Fault::TooMany(MAX_ALL_ATOMS, "flags in all rules"));
        }
        Ok(())
    }

    /// Forbids the joint of a part that ends as `end` says, and one that starts as `start` says.
    pub fn add_clash(&mut self, end: &str, start: &str, notation: Notation) -> Result<(), Fault> {
        let mut edge = |field: &str| {
            let (text, flag) = match field.split_once('/') {
                Some((text, flag)) => (text, Some(self.watch(notation.one(flag)?)?)),
                None => (field, None),
            };
            let text = text.into();
            Ok(Edge { text, flag })
        };
        let clash = [edge(end)?, edge(start)?];
        self.clashes.push(clash);
        if self.clashes.len() > MAX_CLASHES {
            return Err(Fault::TooMany(MAX_CLASHES, "patterns"));
        }
        Ok(())
    }

    fn watch(&mut self, flag: Flag) -> Result<Traits, Fault> {
        if !self.watched.contains(&flag) {
            if self.watched.len() == MAX_WATCHED {
                return Err(Fault::TooMany(MAX_WATCHED, "flags in rules for compounds"));
            }
            self.watched.push(flag);
        }
        Ok(self.watched(|other| other == flag))
    }

    /// The traits that stand for those of the watched flags that a form `has`.
    pub fn watched(&self, has: impl Fn(Flag) -> bool) -> Traits {
        let bits = (FIRST_WATCHED..).zip(&self.watched);
        Traits(bits.map(|(bit, &flag)| u64::from(has(flag)) << bit).sum())
    }

    pub fn is_ruled(&self, flags: &Flags) -> bool {
        self.watched(|flag| flags.has(flag)).has(self.ruled)
    }

    pub fn read<'p, I: Iterator<Item = Part<'p>>>(
        &self,
        key: &str,
        parts_at: impl Fn(usize) -> I,
        mut found: impl FnMut(&[Part<'p>], String),
    ) {
        let parts_at = |at| parts_at(at).take(MAX_BRANCHES);
        let mut parts: Vec<Part<'p>> = Vec::new();
        let mut starts: Vec<usize> = Vec::new();
        // Each has how many parts come before it, where it starts, and whether flags allow those.
        let mut waiting: Vec<_> = parts_at(0).map(|part| (0, 0, true, part)).collect();
        for _ in 0..MAX_STEPS {
            let Some((depth, start, is_flagged, part)) = waiting.pop() else {
                return;
            };
            parts.truncate(depth);
            starts.truncate(depth);
            let end = start + part.length;
            let is_last = end == key.len();
            let overlaps =
                (parts.last().zip(starts.last())).is_some_and(|(p, at)| at + p.length > start);
            let is_flagged = is_flagged && self.may_follow(&parts, &part, is_last, overlaps);
            parts.push(part);
            starts.push(start);
            if !is_flagged && (overlaps || !self.fits_a_rule(&parts, is_last)) {
                continue;
            }
            if is_last {
                if depth > 0 {
                    found(&parts, spell(&parts, &starts));
                }
                continue;
            }
            let shared = doubled_end(&key[start..end]).filter(|_| self.short_triples);
            for next in [Some(end), shared.map(|c| end - c.len_utf8())]
                .into_iter()
                .flatten()
            {
                let longer = parts_at(next).filter(|part| next + part.length > end);
                waiting.extend(longer.map(|part| (depth + 1, next, is_flagged, part)));
            }
        }
    }

    fn may_follow(
        &self,
        before: &[Part<'_>],
        part: &Part<'_>,
        is_last: bool,
        overlaps: bool,
    ) -> bool {
        let Some(previous) = before.last() else {
            return part.traits.has(Traits::BEGIN);
        };
        let place = if is_last { Traits::END } else { Traits::MIDDLE };
        part.traits.has(place)
            && self.most_parts.is_none_or(|most| before.len() < most)
            && !(self.no_repeats && is_last && previous.text == part.text)
            && !(self.no_triples && !overlaps && makes_triple(previous.text, part.text))
            && !(self.no_capital_at_joint && has_capital_at_joint(previous.text, part.text))
            && !self
                .clashes
                .iter()
                .any(|clash| clashes(clash, previous, part))
    }

    /// Whether `parts` match all of a rule or, if more are to come, its start.
    fn fits_a_rule(&self, parts: &[Part<'_>], is_whole: bool) -> bool {
        // Only the last part may have affixes.
        let fits = |last: &Part<'_>| is_whole || !last.traits.has(Traits::AFFIXED);
        parts.last().is_some_and(fits)
            && parts.iter().all(|part| part.traits.has(Traits::RULED))
            && self.rules.iter().any(|rule| {
                let start = skip_optional(rule, 1);
                let states =
                    (parts.iter()).fold(start, |states, part| step(rule, states, part.traits));
                states >> if is_whole { rule.len() } else { 0 } != 0
            })
    }
}

/// Bit `n` of `states` says that the first `n` atoms have been matched.
fn step(rule: &[Atom], states: u64, traits: Traits) -> u64 {
    let matched = (0..)
        .zip(rule)
        .filter(|(n, atom)| states >> n & 1 == 1 && traits.has(atom.flag));
    let next = matched.fold(0, |next, (n, atom)| {
        next | if atom.repeats { 1 } else { 2 } << n
    });
    skip_optional(rule, next)
}

fn skip_optional(rule: &[Atom], states: u64) -> u64 {
    let optional = (0..).zip(rule).filter(|(_, atom)| atom.is_optional);
    optional.fold(states, |states, (n, _)| {
        states | (states >> n & 1) << (n + 1)
    })
}

/// The compound as it is written, from its parts and where in its key they start.
fn spell(parts: &[Part<'_>], starts: &[usize]) -> String {
    let (mut word, mut end) = (String::new(), 0);
    for (part, &start) in parts.iter().zip(starts) {
        if start < end {
            word.pop();
        }
        word.push_str(part.text);
        end = start + part.length;
    }
    if parts
        .last()
        .is_some_and(|last| last.traits.has(Traits::CAPITAL))
    {
        let first = ..word.ceil_char_boundary(1);
        word.replace_range(first, &word[first].to_uppercase());
    }
    word
}

fn doubled_end(text: &str) -> Option<char> {
    let mut letters = text.chars().rev();
    letters.next().filter(|&last| letters.next() == Some(last))
}

fn makes_triple(first: &str, second: &str) -> bool {
    let (mut before, mut after) = (first.chars().rev(), second.chars());
    let letter = before.next();
    letter == after.next() && (letter == before.next() || letter == after.next())
}

fn has_capital_at_joint(first: &str, second: &str) -> bool {
    (first.ends_with(char::is_uppercase) || second.starts_with(char::is_uppercase))
        && !first.ends_with('-')
        && !second.starts_with('-')
}

fn clashes([end, start]: &[Edge; 2], first: &Part<'_>, second: &Part<'_>) -> bool {
    let ends = match &*end.text {
        "0" => !first.traits.has(Traits::AFFIXED),
        text => first.text.ends_with(text),
    };
    ends && second.text.starts_with(&*start.text)
        && end.flag.is_none_or(|flag| first.traits.has(flag))
        && start.flag.is_none_or(|flag| second.traits.has(flag))
}
