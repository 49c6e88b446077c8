//! Scans prose.
//!
//! The text is cut into pieces at white space and at punctuation that always parts words. A piece
//! is either split into words or opaque as a whole. Most pieces are plain words, which one pass
//! settles.

use std::iter::successors;
use std::ops::Range;

use spelld_speller::MAX_WORD_CHARS;

use super::chars::{
    SOFT_HYPHEN, end_of, ends_link, is_apostrophe, is_hyphen, is_in_word, is_separator,
    is_usual_capital, is_usual_small,
};
use super::gaps::Emitter;
use super::words::{self, unless_too_long};
use super::{Format, Kind, Token, opaque};

pub fn scan<E>(
    text: &str,
    format: Format,
    each: impl FnMut(Token) -> Result<(), E>,
) -> Result<(), E> {
    let mut scanner = Scanner {
        text,
        format,
        out: Emitter::new(text, each),
        after_number: false,
    };
    let mut at = 0;
    while at < text.len() {
        at = match plain_word(text, at) {
            Some((end, next)) if !scanner.after_number => {
                scanner.out.emit(at..end, Kind::Word)?;
                next
            }
            _ => scanner.piece(at)?,
        };
    }
    Ok(())
}

/// The end of a word like `plain` or `Plain,` at `start`, and the end of the white space after it.
#[inline]
fn plain_word(text: &str, start: usize) -> Option<(usize, usize)> {
    let (bytes, first) = (text.as_bytes(), text[start..].chars().next()?);
    if !is_usual_small(first) && !is_usual_capital(first) {
        return None;
    }
    let mut end = start + first.len_utf8();
    end += bytes[end..].iter().position(|b| !b.is_ascii_lowercase())?;
    if !bytes[end].is_ascii() {
        end = end_of(text, end, is_usual_small);
    }
    match bytes[end..] {
        _ if end - start > MAX_WORD_CHARS => None,
        [b' ' | b'\n' | b'\r', ..] => Some((end, end + 1)),
        [b',' | b'.' | b';', b' ' | b'\n' | b'\r', ..] => Some((end, end + 2)),
        _ => None,
    }
}

struct Scanner<'a, F> {
    text: &'a str,
    format: Format,
    out: Emitter<'a, F>,
    after_number: bool,
}

impl<E, F: FnMut(Token) -> Result<(), E>> Scanner<'_, F> {
    /// Emits the tokens of the first piece from `from` on, and returns where to go on.
    #[inline(never)]
    fn piece(&mut self, from: usize) -> Result<usize, E> {
        let text = self.text;
        let start = end_of(text, from, |c| !c.is_alphanumeric() && c != '<' && c != '{');
        if start == text.len() {
            return Ok(start);
        }
        if text[start..].starts_with(['<', '{']) {
            let Some(end) = opaque::bracketed_end(text, start) else {
                return Ok(start + 1);
            };
            // An ending, as in `{count}th`, belongs to the placeholder.
            let end = if text[..end].ends_with('}') {
                words::word_end(text, end)
            } else {
                end
            };
            return self.opaque(start..end);
        }

        let limit = piece_end(text, start);
        let end = last_word_end(text, start..limit);
        let (piece, after) = (&text[start..end], &text[end..limit]);
        let last = self.out.last();
        let before = &text[last.end..start];
        let follows_word = !last.is_empty() && !before.contains(char::is_whitespace);
        // TeX and old manuals quote ``like this''.
        let is_quoted = before.ends_with("``") && after.contains("''");
        let has_sigil = !is_quoted && opaque::has_sigil(before, follows_word);
        let is_unit =
            self.after_number && before.chars().all(char::is_whitespace) && opaque::is_unit(piece);
        let drops_its_g = piece.ends_with("in")
            && after.starts_with(is_apostrophe)
            && !before.ends_with(['\'', '‘']);

        let next_line = |piece: &Range<usize>| rest_after_line_break(text, piece.clone());
        if let Some(rest) = successors(next_line(&(start..limit)), next_line).last() {
            self.opaque(start..last_word_end(text, rest))
        } else if has_sigil
            || is_unit
            || drops_its_g
            || opaque::has_suffix(after)
            || !opaque::is_prose(piece)
            || self.format != Format::Query && opaque::is_camel_case(piece)
        {
            let is_link = before.ends_with(['/', '\\'])
                || text[start..limit].contains(['/', '\\'])
                || piece.contains('.') && text[limit..].starts_with('?');
            let end = if is_link {
                last_word_end(text, start..end_of(text, limit, |c| !ends_link(c)))
            } else {
                end
            };
            let sigil = before.len()
                - before
                    .trim_end_matches(['@', '#', '$', '%', '&', '/', '\\', '~'])
                    .len();
            self.opaque(start - sigil..end)
        } else {
            self.after_number = false;
            words::split(text, start..end, |word| {
                let kind = unless_too_long(&text[word.clone()], Kind::Word);
                self.out.emit(word, kind)
            })?;
            Ok(limit + usize::from(text[limit..].starts_with(' ')))
        }
    }

    fn opaque(&mut self, span: Range<usize>) -> Result<usize, E> {
        let token = &self.text[span.clone()];
        let may_be_long = token.contains(['/', '\\', '<', '{'])
            || token.contains('.') && token.contains(['@', '?']);
        let kind = if may_be_long {
            Kind::Opaque
        } else {
            unless_too_long(token, Kind::Opaque)
        };
        self.after_number = opaque::is_number(token);
        self.out.emit(span.clone(), kind)?;
        Ok(span.end)
    }
}

/// The first separator after `start`, but for those in `1,000` and `caf&eacute;s`.
fn piece_end(text: &str, start: usize) -> usize {
    let (mut at, mut in_entity) = (start, false);
    end_of(text, start, |c| {
        let is_inner = match c {
            ',' => {
                text[..at].ends_with(char::is_numeric)
                    && text[at + 1..].starts_with(char::is_numeric)
            }
            ';' => in_entity,
            _ => c.is_alphanumeric() || !is_separator(c),
        };
        in_entity = c == '&' || in_entity && (c.is_ascii_alphanumeric() || c == '#');
        at += c.len_utf8();
        is_inner
    })
}

/// The end of `span` without its closing punctuation.
fn last_word_end(text: &str, span: Range<usize>) -> usize {
    span.start + text[span].trim_end_matches(|c| !is_in_word(c)).len()
}

/// Where a word goes on, if `piece` is hyphenated at the end of its line.
fn rest_after_line_break(text: &str, piece: Range<usize>) -> Option<Range<usize>> {
    text[piece.clone()]
        .strip_suffix(|c| is_hyphen(c) || c == SOFT_HYPHEN)?
        .strip_suffix(is_in_word)?;
    let line = text[piece.end..]
        .trim_start_matches([' ', '\r'])
        .strip_prefix('\n')?;
    let rest = text.len() - line.trim_start_matches([' ', '\t']).len();
    text[rest..]
        .starts_with(char::is_alphabetic)
        .then(|| rest..piece_end(text, rest))
}
