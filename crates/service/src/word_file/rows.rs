//! The text of a file of user words.
//!
//! It is a word list, but the reader of those settles one layout for a whole file, so one more
//! word could change what the others mean. Here a *simple* row stands on its own: a word or phrase,
//! in quotes if need be, and perhaps `,always-flag`. Only simple rows are written, and whatever
//! else a person writes goes to that reader. User words have no counts, so `Windows 10` is a phrase.

use std::collections::BTreeSet;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use spelld_input::{Entry, InputError, Mark, before_comment, has_header, read_word_list};
use spelld_speller::{DictionaryError, checked_entry};

const HIDDEN: &str = ",always-flag";
const MARKS: [&str; 2] = ["always-flag", "never-suggest"];

/// The row for a word, which is added or else hidden.
pub fn row(entry: &Entry) -> String {
    let word = &entry.word;
    let is_ordinary = |part: &str| {
        part.starts_with(char::is_alphabetic)
            && (part.chars()).all(|c| c.is_alphanumeric() || matches!(c, '\'' | '-' | '.'))
    };
    let mark = if entry.mark == Mark::None { "" } else { HIDDEN };
    if word.split(' ').all(is_ordinary) && is_one_cell(word) {
        format!("{word}{mark}")
    } else {
        quoted(word) + mark
    }
}

/// A word as it is listed: in quotes if a word list might take it for something else.
pub fn listed(word: String) -> String {
    // Over a phrase with a number, a word such as `name` would be a header.
    let is_numbered = word.contains(' ') && word.contains(char::is_numeric);
    let has_symbol = !word.starts_with(char::is_alphanumeric) || word.contains(['=', '#']);
    let is_plain = is_one_cell(&word) && !is_numbered && !has_symbol;
    if is_plain { word } else { quoted(&word) }
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('"', "\"\""))
}

/// The entries of a whole file of user words, in order, with their words as they are stored.
pub fn read(bytes: &[u8]) -> Result<Vec<Entry>, DictionaryError> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        // It says which line is not text.
        read_word_list(bytes)?;
    }
    let (mut entries, mut others) = (Vec::new(), String::new());
    for (line, content) in (1..).zip(lines(&text)) {
        match simple(content) {
            Some(entry) => entries.push(Entry { line, ..entry }),
            None => others.push_str(content.trim_end_matches(['\r', '\n'])),
        }
        others.push('\n');
    }
    match read_word_list(others.as_bytes()) {
        Err(InputError::NoWords) => {}
        read => entries.extend(read?),
    }
    entries.sort_by_key(|entry| entry.line);
    entries.into_iter().map(checked_entry).collect()
}

/// The entries of a list to add or remove: as in a file of user words, unless it has a header.
pub fn read_given(bytes: &[u8]) -> Result<Vec<Entry>, DictionaryError> {
    if has_header(bytes) {
        return read_word_list(bytes)?
            .into_iter()
            .map(checked_entry)
            .collect();
    }
    read(bytes)
}

/// The entries of rows that were appended, if they can be read without those before them.
pub fn read_appended(bytes: &[u8]) -> Option<Vec<Entry>> {
    let rows = lines(str::from_utf8(bytes).ok()?);
    rows.map(|row| checked_entry(simple(row)?).ok()).collect()
}

/// The file without these lines and with `added` at its end, in its own encoding.
pub fn rewritten(bytes: &[u8], dropped: &BTreeSet<usize>, added: &[Entry]) -> Vec<u8> {
    let (text, encoding, _) = UTF_8.decode(bytes);
    let kept = (1..)
        .zip(lines(&text))
        .filter(|(line, _)| !dropped.contains(line));
    let mut new: String = kept.map(|(_, content)| content).collect();
    let (line_end, rows) = continuation(new.as_bytes(), added);
    new.extend([line_end, &rows]);

    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let mut encoded = bytes[..mark].to_vec();
    if encoding == UTF_8 {
        encoded.extend(new.bytes());
    } else if encoding == UTF_16BE {
        encoded.extend(new.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        encoded.extend(new.encode_utf16().flat_map(u16::to_le_bytes));
    }
    encoded
}

/// What must follow UTF-8 `text` to end its last line, and then the rows for `added`.
pub fn continuation(text: &[u8], added: &[Entry]) -> (&'static str, String) {
    let last_feed = text.iter().rposition(|&byte| byte == b'\n');
    let is_crlf = last_feed.is_some_and(|at| text[..at].ends_with(b"\r"));
    let line_end = if is_crlf { "\r\n" } else { "\n" };
    let rows = added.iter().map(|entry| row(entry) + line_end).collect();
    match text.last() {
        None | Some(b'\n') => ("", rows),
        Some(_) => (line_end, rows),
    }
}

pub fn is_utf8(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none_or(|(encoding, _)| encoding == UTF_8)
}

/// Each line with its end: LF, CRLF or a lone CR.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.find(['\r', '\n']) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

fn simple(row: &str) -> Option<Entry> {
    let row = row.trim();
    let is_quoted = row.starts_with('"');
    let row = if is_quoted {
        row
    } else {
        before_comment(row).trim_end()
    };
    let (cell, mark) = match row.strip_suffix(HIDDEN) {
        Some(cell) => (cell, Mark::AlwaysFlag { replacement: None }),
        None => (row, Mark::None),
    };
    let word = match cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        Some(inner) if inner.split("\"\"").any(|part| part.contains('"')) => return None,
        Some(inner) => inner.replace("\"\"", "\""),
        None if is_one_cell(cell) => cell.to_owned(),
        None => return None,
    };
    let is_word = !word.is_empty() && !word.contains(char::is_control);
    is_word.then(|| Entry {
        mark,
        ..Entry::new(word)
    })
}

/// Whether a word list could take `text` for nothing but a word, or a word and its count.
fn is_one_cell(text: &str) -> bool {
    let starts_with =
        |start: &str| (text.get(..start.len())).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let has_mark = || (MARKS.iter()).any(|mark| text.to_ascii_lowercase().contains(mark));
    let has_syntax = ["#", "```", "sep="].into_iter().any(starts_with)
        || text.contains([',', ';', '|', '"'])
        || text.contains('-') && has_mark();
    text.contains(char::is_alphanumeric) && !has_syntax
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::storable_word;

    fn entries(words: Vec<(String, bool)>) -> Vec<Entry> {
        let stored = (words.into_iter())
            .filter_map(|(word, is_hidden)| Some((storable_word(&word).ok()?, is_hidden)));
        let entries = (1..).zip(stored).map(|(line, (word, is_hidden))| Entry {
            line,
            mark: match is_hidden {
                true => Mark::AlwaysFlag { replacement: None },
                false => Mark::None,
            },
            ..Entry::new(word)
        });
        entries.collect()
    }

    #[test]
    fn a_comment_does_not_make_a_count_of_a_number() {
        let [entry] = &read(b"# ours\nWindows 10 # the old one\n").unwrap()[..] else {
            panic!("one row is a word");
        };
        assert_eq!((&*entry.word, entry.line), ("Windows 10", 2));
    }

    #[test]
    fn a_number_stays_in_any_phrase_unless_a_header_calls_it_a_count() {
        for (text, expected) in [
            (
                ".net 8\nc# 12\n.NET 9\na=b 5\n[x] 1",
                ".net 8/c# 12/.NET 9/a=b 5/[x] 1",
            ),
            ("name\niPhone 15\n.NET 8\n", "iPhone 15/.NET 8"),
            ("name\nzorvix\n", "name/zorvix"),
            ("word count\nzorvix 5\n", "zorvix"),
            ("Our terms\nword,count\nzorvix,5\n", "zorvix"),
            ("```text\nzorvix 5\n```\n", "zorvix 5"),
        ] {
            let entries = read_given(text.as_bytes()).unwrap();
            let words = Vec::from_iter(entries.into_iter().map(|it| it.word));
            assert_eq!(words.join("/"), expected);
        }
    }

    #[test]
    fn listed_words_make_no_header() {
        for words in [["name", "pixel 8"], ["word count", "zorvix 5"]] {
            let text = words.map(|word| listed(word.into())).join("\n");
            let entries = read_given(text.as_bytes()).unwrap();
            assert_eq!(Vec::from_iter(entries.iter().map(|it| &it.word)), words);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn any_words_come_back_exactly(words in prop::collection::vec(
            (
                "(word|count|always-flag|never-suggest|sep=|```|[aB1é語,;|\"#/ '\\[\u{200b}\u{2028}]){1,5}",
                any::<bool>(),
            ),
            0..8,
        )) {
            let entries = entries(words);
            let (_, text) = continuation(b"", &entries);
            prop_assert_eq!(&read(text.as_bytes()).unwrap(), &entries);

            let words = |entries: Vec<Entry>| Vec::from_iter(entries.into_iter().map(|it| it.word));
            let words_before = words(entries);
            let text: String = words_before.iter().map(|it| listed(it.clone()) + "\n").collect();
            prop_assert_eq!(words(read_given(text.as_bytes()).unwrap()), words_before);
        }

        #[test]
        fn the_reader_of_word_lists_agrees(words in prop::collection::vec(
            prop_oneof![
                ("[ab]([ab1,;#/ '\"]{0,4}[ab1])?", Just(false)),
                ("[abé]{1,3}([ '-][ab]{1,3})?", Just(true)),
            ],
            1..8,
        )) {
            let entries = entries(words);
            let (_, text) = continuation(b"", &entries);
            prop_assert_eq!(read_word_list(text.as_bytes()), Ok(entries));
        }
    }
}
