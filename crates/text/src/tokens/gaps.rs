//! Tells what lies between two tokens.
//!
//! A full stop that may end an abbreviation is mere punctuation. That is the safe mistake: a
//! capitalised word in mid-sentence is taken for a name, and stays.

use std::ops::Range;

use super::chars::{is_all_consonants, is_hyphen};
use super::{Gap, Kind, Token};

/// Those that their shape does not give away.
const ABBREVIATIONS: &[&str] = &[
    "adm", "al", "approx", "assoc", "asst", "atty", "ave", "brig", "ca", "capt", "co", "col",
    "comm", "corp", "dept", "ed", "eds", "esp", "etc", "excl", "feat", "fig", "gen", "gov", "herr",
    "hon", "inc", "incl", "inst", "lieut", "maj", "messrs", "mlle", "pres", "prof", "rep", "reps",
    "rev", "sen", "supt", "univ", "viz", "vol",
];

/// Turns spans into tokens, and hands them on.
pub struct Emitter<'a, F> {
    text: &'a str,
    last: Range<usize>,
    each: F,
}

impl<'a, E, F: FnMut(Token) -> Result<(), E>> Emitter<'a, F> {
    pub fn new(text: &'a str, each: F) -> Self {
        Self {
            text,
            last: 0..0,
            each,
        }
    }

    /// The span of the last token, which is empty before the first.
    pub fn last(&self) -> Range<usize> {
        self.last.clone()
    }

    #[inline]
    pub fn emit(&mut self, span: Range<usize>, kind: Kind) -> Result<(), E> {
        let gap = match &self.text.as_bytes()[self.last.end..span.start] {
            _ if self.last.is_empty() => Gap::Sentence,
            b" " | b"\n" => Gap::Space,
            b", " => Gap::Punctuation,
            _ => gap(self.text, self.last(), span.start),
        };
        self.emit_after(gap, span, kind)
    }

    #[inline]
    pub fn emit_after(&mut self, gap: Gap, span: Range<usize>, kind: Kind) -> Result<(), E> {
        self.last = span.clone();
        (self.each)(Token { span, kind, gap })
    }
}

fn gap(text: &str, last: Range<usize>, next: usize) -> Gap {
    let (word, between) = (&text[last.clone()], &text[last.end..next]);
    let is_list_number = || {
        between.starts_with(") ")
            && word.len() <= 2
            && text[..last.start]
                .trim_end_matches([' ', '\t', '('])
                .chars()
                .next_back()
                .is_none_or(|c| c == '\n')
    };
    if ends_sentence(word, between) || starts_block(between) || is_list_number() {
        Gap::Sentence
    } else if between.strip_prefix(is_hyphen) == Some("") {
        Gap::Hyphen
    } else if !between.is_empty() && between.chars().all(char::is_whitespace) {
        Gap::Space
    } else {
        Gap::Punctuation
    }
}

fn ends_sentence(word: &str, between: &str) -> bool {
    let Some(at) = between.rfind(['.', '!', '?', '。', '！', '？', '؟', '।']) else {
        return false;
    };
    let (before, from_stop) = between.split_at(at);
    if from_stop.contains([',', ';', ':']) {
        return false;
    }
    !from_stop.starts_with('.')
        || from_stop.contains(char::is_whitespace)
            && !before.ends_with('.')
            && !(before.is_empty() && may_be_abbreviation(word))
}

fn may_be_abbreviation(word: &str) -> bool {
    let is_short = |part: &str, most| {
        part.chars().nth(most).is_none() && part.chars().all(char::is_alphabetic)
    };
    is_short(word, 1)
        || is_short(word, 3) && word.starts_with(char::is_uppercase)
        || word
            .rsplit_once('.')
            .is_some_and(|(_, last)| is_short(last, 2))
        || is_all_consonants(word)
        || ABBREVIATIONS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether there is a blank line or a bullet.
fn starts_block(between: &str) -> bool {
    let mut lines = between.split('\n').skip(1).map(str::trim_start);
    between.contains(['\u{2029}', '•'])
        || lines.next().is_some_and(|line| {
            line.strip_prefix(['-', '*', '+', '‣', '◦'])
                .is_some_and(|item| item.starts_with([' ', '\t']))
        })
        || lines.next().is_some()
}
