//! Scans source code in any language: identifiers, comments and strings alike.

use std::ops::Range;

use super::chars::{end_of, ends_link, is_apostrophe, is_in_word};
use super::gaps::Emitter;
use super::words::{self, unless_too_long};
use super::{Gap, Kind, Token};

pub fn scan<E>(text: &str, each: impl FnMut(Token) -> Result<(), E>) -> Result<(), E> {
    let mut out = Emitter::new(text, each);
    // Looking ahead from every identifier of a long run would take quadratic time.
    let (mut at, mut looked_to) = (0, 0);
    loop {
        let start = end_of(text, at, |c| !c.is_alphanumeric() && c != '\\');
        let (before, rest) = text.split_at(start);
        if rest.is_empty() {
            return Ok(());
        }
        if let Some(escaped) = rest.strip_prefix('\\') {
            at = start + 1;
            if escaped.starts_with(['n', 'r', 't', '0', '\\']) {
                at += 1;
            } else if escaped.starts_with(char::is_alphanumeric) {
                // In `\u00e9cole` or `\begin`, there is no telling where the escape ends.
                at = end_of(text, at, is_in_word);
                out.emit(start..at, Kind::Opaque)?;
            }
            continue;
        }
        if start >= looked_to {
            looked_to = end_of(text, start, |c| is_in_word(c) || "+-_./@".contains(c));
            let run = text[start..looked_to].trim_end_matches('.');
            if is_link(before, run, &text[looked_to..]) {
                at = end_of(text, looked_to, |c| {
                    !ends_link(c) && !matches!(c, '\'' | '`')
                });
                out.emit(start..at, Kind::Opaque)?;
                continue;
            }
            if is_data(run) {
                at = start + run.len();
                out.emit(start..at, unless_too_long(run, Kind::Opaque))?;
                continue;
            }
        }
        at = identifier_end(text, start);
        let identifier = &text[start..at];
        let is_opaque = !identifier.starts_with(is_letter)
            || is_data(identifier)
            || before.ends_with('%')
            || before.ends_with('#') && identifier.bytes().all(|b| b.is_ascii_hexdigit());
        match unless_too_long(
            identifier,
            if is_opaque { Kind::Opaque } else { Kind::Part },
        ) {
            Kind::Part => split(text, start..at, &mut out)?,
            kind => out.emit(start..at, kind)?,
        }
    }
}

fn identifier_end(text: &str, start: usize) -> usize {
    let end = end_of(text, start, |c| is_in_word(c) || c == '_');
    // In `r'raw'` and `f'{x}'`, the apostrophe opens a string.
    let is_string_prefix = matches!(
        &text[start..end],
        "b" | "f" | "r" | "u" | "br" | "rb" | "fr" | "rf"
    );
    if text[end..].starts_with(is_apostrophe) && !is_string_prefix {
        words::word_end(text, end)
    } else {
        end
    }
}

/// Whether `run` starts a URL, an e-mail address or a path.
fn is_link(before: &str, run: &str, after: &str) -> bool {
    const DOMAINS: [&str; 6] = [".com", ".org", ".net", ".edu", ".gov", ".io"];
    after.starts_with("://")
        || after.starts_with(":\\") && run.len() == 1
        || run.trim_end_matches('/').contains('/') && !run.contains("//")
        || before
            .strip_suffix('/')
            .is_some_and(|before| !before.ends_with(['/', '*', '<']))
        || run
            .split_once('@')
            .is_some_and(|(_, host)| host.contains('.'))
        || run.starts_with("www.")
        || DOMAINS.iter().any(|domain| run.ends_with(domain))
}

/// Whether `run` is a hash, a UUID or base64.
fn is_data(run: &str) -> bool {
    let bytes = run.as_bytes();
    if bytes.len() >= 6 && bytes.iter().all(|b| b.is_ascii_hexdigit() || *b == b'-') {
        return bytes.len() >= 8 || bytes.iter().any(u8::is_ascii_digit);
    }
    // Base64 has a joint at four characters in ten, and identifiers at one or two.
    let joints = bytes.windows(2).filter(|pair| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            && pair.iter().all(u8::is_ascii_alphanumeric)
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    });
    bytes.len() >= 16 && joints.count() * 4 > bytes.len()
}

/// Emits the parts of an identifier, or the words of one that has no joint.
fn split<E>(
    text: &str,
    span: Range<usize>,
    out: &mut Emitter<'_, impl FnMut(Token) -> Result<(), E>>,
) -> Result<(), E> {
    let is_private = text[..span.start].ends_with('_');
    let (text, mut start) = (&text[..span.end], span.start);
    while start < span.end {
        let end = part_end(text, start);
        if (start..end) == span && !is_private {
            return words::split(text, span, |word| out.emit(word, Kind::Word));
        } else if start == span.start {
            out.emit(start..end, Kind::Part)?;
        } else {
            out.emit_after(Gap::Joint, start..end, Kind::Part)?;
        }
        start = end_of(text, end, |c| !is_letter(c));
    }
    Ok(())
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !c.is_numeric()
}

/// The end of the part at `start`, in a text that ends with its identifier.
fn part_end(text: &str, start: usize) -> usize {
    let capitals_end = end_of(text, start, |c| c.is_uppercase() && is_letter(c));
    let end = end_of(text, capitals_end, |c| {
        !c.is_uppercase() && !c.is_numeric() && c != '_'
    });
    let small = &text[capitals_end..end];
    match text[start..capitals_end].char_indices().next_back() {
        // The last capital of `XMLHeader` starts the next part, but not that of `URLs`.
        Some((last @ 1.., _)) if small.starts_with(char::is_lowercase) && small != "s" => {
            start + last
        }
        _ => end,
    }
}
