//! What a dictionary accepts beyond its forms: compounds, numbers, words that break at a hyphen,
//! and other ways to type a character. A compiled dictionary stores these rules as their lines.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::aff::{Fields, fields, number};
use crate::compound::{Compounding, Part};
use crate::flags::Notation;
use crate::lines::numbered;
use crate::{Fault, File, HunspellError};

/// Every unknown word is held against each row of a table, so their size is limited.
const MAX_ROWS: usize = 10_000;
const MAX_OUTPUT_ROWS: usize = 100;
/// Hunspell takes a word with more breaks than this for something else.
const MAX_BREAKS: usize = 9;
/// The most pieces of one word that are judged. Nine breaks make 55.
const MAX_PIECES: usize = 128;
/// Real tables of typical mistakes make a few dozen respellings of a word.
const MAX_RESPELLINGS: usize = 1_000;
/// The most bytes that a table's text has.
const MAX_TEXT: usize = 256;
const TABLES: [&str; 6] = [
    "ICONV",
    "OCONV",
    "BREAK",
    "REP",
    "COMPOUNDRULE",
    "CHECKCOMPOUNDPATTERN",
];

type Pairs = Vec<(Box<str>, Box<str>)>;

/// The options of an `.aff` that matter once its forms are listed.
#[derive(Default)]
pub struct Rules {
    text: String,
    pub(crate) notation: Notation,
    pub(crate) compounding: Compounding,
    /// Sorted.
    ignored: Vec<char>,
    input: Pairs,
    output: Pairs,
    breaks: Vec<Box<str>>,
    replacements: Pairs,
}

impl Rules {
    /// Reads an `.aff`, or what [`Rules::as_str`] gave.
    pub fn parse(text: &str) -> Result<Self, HunspellError> {
        let mut rules = Self::default();
        let lines = || numbered(text).map(|(number, line)| (number, fields(line)));
        // Flags may be written before the line that says how.
        let is_notation = |(_, line): &(usize, Fields<'_>)| line[0] == "FLAG";
        let others = lines().filter(|line| !is_notation(line));
        let mut rows = HashMap::new();
        for (at, line) in lines().filter(is_notation).chain(others) {
            let is_kept = match TABLES.contains(&line[0]) {
                true => rules.add_row(&line, rows.entry(line[0]).or_default()),
                false => rules.set_option(&line),
            };
            if is_kept.map_err(|fault| fault.at(File::Aff, at))? {
                rules.text.extend([line.join(" ").trim_end(), "\n"]);
            }
        }
        if !rows.contains_key("BREAK") {
            rules.breaks = ["-", "^-", "-$"].map(Box::from).into();
        }
        Ok(rules)
    }

    /// False if the option is none of these rules.
    fn set_option(&mut self, &[name, value, ..]: &Fields<'_>) -> Result<bool, Fault> {
        match name {
            "FLAG" => self.notation = Notation::named(value)?,
            "IGNORE" => {
                self.ignored = value.chars().collect();
                self.ignored.sort_unstable();
            }
            _ => return self.compounding.set_option(name, value),
        }
        Ok(true)
    }

    /// `seen` counts the table's lines, of which the first gives its size.
    fn add_row(&mut self, line: &Fields<'_>, seen: &mut usize) -> Result<bool, Fault> {
        let [table, first, second, ..] = *line;
        *seen += 1;
        if *seen == 1 {
            return number(first).map(|_| true);
        }
        match table {
            // These are only hints, and some dictionaries have very many.
            "REP" if *seen > MAX_ROWS || second.is_empty() => return Ok(false),
            _ if *seen > MAX_ROWS => return Err(Fault::TooMany(MAX_ROWS, "lines in a table")),
            _ if first.len().max(second.len()) > MAX_TEXT => {
                return Err(Fault::TooMany(MAX_TEXT, "bytes in a field"));
            }
            _ if first.is_empty() => return Err(Fault::Expected("a value")),
            "ICONV" | "OCONV" if second.is_empty() => return Err(Fault::Expected("two values")),
            // Every form goes through this table.
            "OCONV" if *seen > MAX_OUTPUT_ROWS => {
                return Err(Fault::TooMany(MAX_OUTPUT_ROWS, "OCONV lines"));
            }
            "ICONV" => self.input.push((first.into(), second.into())),
            // A suggestion takes the apostrophe of the typed word.
            "OCONV" if first == "'" => {}
            "OCONV" => self.output.push((first.into(), second.into())),
            "BREAK" => self.breaks.push(first.into()),
            "REP" => {
                let text = |field: &str| field.replace('_', " ").into();
                self.replacements.push((text(first), text(second)));
            }
            "COMPOUNDRULE" => self.compounding.add_rule(first, self.notation)?,
            _ => self.compounding.add_clash(first, second, self.notation)?,
        }
        Ok(true)
    }

    /// The lines that they were read from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether `word` is right, given the `verdict` on any unbroken word: `Some(false)` if it is
    /// forbidden, and `None` if it is unknown.
    pub fn accepts(&self, word: &str, verdict: &dyn Fn(&str) -> Option<bool>) -> bool {
        let converted = convert(word, &self.input);
        let plain = self.without_ignored(&converted);
        let word = self.output(&plain);
        let breaks = self.breaks.iter().map(|at| word.matches(&**at).count());
        (1..=MAX_TEXT).contains(&word.len())
            && breaks.sum::<usize>() <= MAX_BREAKS
            && self.accepts_broken(&word, verdict, &mut HashMap::new())
    }

    fn accepts_broken<'w>(
        &self,
        word: &'w str,
        verdict: &dyn Fn(&str) -> Option<bool>,
        seen: &mut HashMap<&'w str, bool>,
    ) -> bool {
        let bare = word.trim_end_matches('.');
        if bare.is_empty() || seen.len() > MAX_PIECES {
            return false;
        }
        let abbreviation = || verdict(word.get(..=bare.len())?);
        if let Some(is_right) = verdict(bare).or_else(abbreviation) {
            return is_right;
        }
        if let Some(&is_right) = seen.get(bare) {
            return is_right;
        }
        let mut accepts = |piece| self.accepts_broken(piece, verdict, seen);
        let is_right = is_number(bare)
            || self.breaks.iter().any(|at| {
                let anchored = |rest: &&str| !rest.is_empty();
                if let Some(start) = at.strip_prefix('^').filter(anchored) {
                    bare.strip_prefix(start).is_some_and(&mut accepts)
                } else if let Some(end) = at.strip_suffix('$').filter(anchored) {
                    bare.strip_suffix(end).is_some_and(&mut accepts)
                } else {
                    bare.match_indices(&**at).any(|(start, _)| {
                        accepts(&bare[..start]) && accepts(&bare[start + at.len()..])
                    })
                }
            });
        seen.insert(bare, is_right);
        is_right
    }

    /// Whether a word is right if what stands on each side of `mark` is.
    pub fn breaks_at(&self, mark: &str) -> bool {
        self.breaks.iter().any(|at| **at == *mark)
    }

    /// Calls `found` with each way to read `key` as a compound, up to a limit on the work.
    /// `parts_at` gives the parts that start at an offset of the key.
    pub fn compounds<'p, I: Iterator<Item = Part<'p>>>(
        &self,
        key: &str,
        parts_at: impl Fn(usize) -> I,
        found: impl FnMut(&[Part<'p>], String),
    ) {
        self.compounding.read(key, parts_at, found);
    }

    /// Whether a compound is wrong if one of its [`Rules::respellings`] is a listed word.
    pub fn distrusts_near_compounds(&self) -> bool {
        self.compounding.no_near_words
    }

    /// What `word` becomes by each typical mistake that the dictionary lists, undone once.
    pub fn respellings<'a>(&'a self, word: &'a str) -> impl Iterator<Item = String> + 'a {
        let respellings = self.replacements.iter().flat_map(move |(from, to)| {
            let text = from.trim_start_matches('^').trim_end_matches('$');
            word.match_indices(text).filter_map(move |(at, _)| {
                let (before, after) = (&word[..at], &word[at + text.len()..]);
                let is_misplaced = from.starts_with('^') && !before.is_empty()
                    || from.ends_with('$') && !after.is_empty();
                (!is_misplaced).then(|| [before, to, after].concat())
            })
        });
        respellings.take(MAX_RESPELLINGS)
    }

    pub(crate) fn without_ignored<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let is_ignored = |c| self.ignored.binary_search(&c).is_ok();
        match word.contains(is_ignored) {
            true => word.replace(is_ignored, "").into(),
            false => word.into(),
        }
    }

    pub(crate) fn output<'a>(&self, word: &'a str) -> Cow<'a, str> {
        convert(word, &self.output)
    }
}

/// Replaces the longest match at each place.
fn convert<'a>(word: &'a str, pairs: &Pairs) -> Cow<'a, str> {
    if !pairs.iter().any(|(from, _)| word.contains(&**from)) {
        return word.into();
    }
    let (mut converted, mut rest) = (String::new(), word);
    while !rest.is_empty() {
        let first = &rest[..rest.ceil_char_boundary(1)];
        let matches = pairs.iter().filter(|(from, _)| rest.starts_with(&**from));
        let longest = matches.max_by_key(|(from, _)| from.len());
        let (from, to) = longest.map_or((first, first), |(from, to)| (from, to));
        converted.push_str(to);
        rest = &rest[from.len()..];
    }
    converted.into()
}

fn is_number(word: &str) -> bool {
    word.split(['.', ',', '-'])
        .all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
