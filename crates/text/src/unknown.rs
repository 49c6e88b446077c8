//! Decides which tokens of a sentence are unknown words.
//!
//! A token that is no entry may still be right: as part of a phrase or a hyphenated entry, as the
//! possessive of an entry, after an elided article, or in a script that the dictionary lacks.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;
use spelld_speller::{APOSTROPHES, Speller};
use unicode_script::{Script, UnicodeScript};

use crate::jargon::Jargon;
use crate::phrases;
use crate::tokens::{Format, Kind, Token, owner};

/// A shorter part of an identifier is as likely an abbreviation as a word.
const SHORTEST_PART: usize = 4;
/// A script counts as the dictionary's if at least one key in this many starts with it.
const RAREST_SCRIPT: usize = 50;
/// This many sampled keys settle it, so that the usual script needs no whole sample.
const ENOUGH_KEYS: usize = 6;
/// The most slots for known words. Far more than a text has distinct words, so few collide.
const REMEMBERED: usize = 1 << 17;

/// What a token turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Known,
    /// The span leaves out an elided article.
    Unknown(Range<usize>),
    /// Not a word that this dictionary can judge.
    Ignored,
}

pub struct Judge<'a> {
    speller: &'a Speller,
    text: &'a str,
    any_case: bool,
    jargon: Jargon<'a>,
    /// The last known word of each hash.
    remembered: Vec<&'a str>,
    /// Whether the dictionary has each script met so far.
    scripts: RefCell<Vec<(Script, bool)>>,
}

impl<'a> Judge<'a> {
    pub fn new(speller: &'a Speller, text: &'a str, format: Format) -> Self {
        let slots = (text.len() / 16).next_power_of_two().min(REMEMBERED);
        let any_case = matches!(format, Format::Code | Format::Query);
        Self {
            speller,
            text,
            any_case,
            jargon: Jargon::new(speller, text, format),
            remembered: vec![""; slots],
            scripts: RefCell::default(),
        }
    }

    #[inline]
    pub fn verdict(&mut self, sentence: &[Token], at: usize) -> Verdict {
        let token = &sentence[at];
        if !matches!(token.kind, Kind::Word | Kind::Part) {
            return Verdict::Ignored;
        }
        let word = &self.text[token.span.clone()];
        let slot = FxBuildHasher.hash_one(word) as usize & (self.remembered.len() - 1);
        if self.remembered[slot] == word {
            return Verdict::Known;
        }
        if self.knows(word) {
            self.remembered[slot] = word;
            return Verdict::Known;
        }
        self.second_look(sentence, at)
    }

    fn knows(&self, word: &str) -> bool {
        if self.any_case {
            self.speller.knows_in_any_case(word)
        } else {
            self.speller.knows(word)
        }
    }

    fn second_look(&self, sentence: &[Token], at: usize) -> Verdict {
        let token = &sentence[at];
        let mut span = token.span.clone();
        let word = &self.text[span.clone()];
        let is_fragment = token.kind == Kind::Part && word.chars().count() < SHORTEST_PART;
        if is_fragment || !self.has_script_of(word) || self.jargon.includes(sentence, at) {
            return Verdict::Ignored;
        }
        if let Some(article) = word
            .split_inclusive(APOSTROPHES)
            .next()
            .filter(|&article| article != word && self.knows(article))
        {
            span.start += article.len();
        }
        if self.knows_with_possessive(&self.text[span.clone()])
            || self.has_outer_mark(&span)
            || self.is_in_phrase(sentence, at)
        {
            return Verdict::Known;
        }
        Verdict::Unknown(span)
    }

    fn knows_with_possessive(&self, word: &str) -> bool {
        self.knows(word) || owner(word).is_some_and(|owner| self.knows(owner))
    }

    /// Entries such as `'tis`, `l'`, `etc.` and `Arbeits-` include what a token leaves out.
    fn has_outer_mark(&self, span: &Range<usize>) -> bool {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let leading = before
            .strip_suffix(APOSTROPHES)
            .map(|rest| rest.len()..span.end);
        let trailing = after
            .strip_prefix(APOSTROPHES)
            .or(after.strip_prefix(['.', '-']))
            .map(|rest| span.start..self.text.len() - rest.len());
        leading
            .into_iter()
            .chain(trailing)
            .any(|wider| self.knows(&self.text[wider]))
    }

    fn is_in_phrase(&self, sentence: &[Token], at: usize) -> bool {
        phrases::runs_around(sentence, at)
            .any(|run| self.knows_with_possessive(&phrases::joined(self.text, &sentence[run])))
    }

    fn has_script_of(&self, word: &str) -> bool {
        let mut met = self.scripts.borrow_mut();
        scripts(word).all(|script| {
            let earlier = met
                .iter()
                .find(|(other, _)| *other == script)
                .map(|&(_, has)| has);
            earlier.unwrap_or_else(|| met.push_mut((script, self.has_script(script))).1)
        })
    }

    fn has_script(&self, script: Script) -> bool {
        let (mut sampled, mut alike) = (0, 0);
        for key in self.speller.sample_keys() {
            sampled += 1;
            alike += usize::from(scripts(key).next() == Some(script));
            if alike == ENOUGH_KEYS {
                return true;
            }
        }
        alike * RAREST_SCRIPT >= sampled
    }
}

/// The script of each letter.
fn scripts(word: &str) -> impl Iterator<Item = Script> {
    let script = |c: char| {
        if c.is_ascii_alphabetic() {
            Script::Latin
        } else {
            c.script()
        }
    };
    word.chars()
        .map(script)
        .filter(|script| !matches!(script, Script::Common | Script::Inherited))
}
