//! Turns a file's bytes into numbered lines.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::{Fault, File, HunspellError};

/// What `SET` says, or Hunspell's default, Latin-1.
pub fn declared_encoding(aff: &[u8]) -> Result<&'static Encoding, HunspellError> {
    let text = UTF_8.decode(aff).0;
    let declared = numbered(&text).find_map(|(number, line)| {
        let mut fields = line.split_ascii_whitespace();
        (fields.next() == Some("SET")).then(|| (number, fields.next().unwrap_or_default()))
    });
    let Some((number, name)) = declared else {
        return Ok(WINDOWS_1252);
    };
    let label = name.trim_start_matches("microsoft-");
    Encoding::for_label_no_replacement(label.replace("TIS620-2533", "tis-620").as_bytes())
        .ok_or_else(|| Fault::UnknownEncoding(name.into()).at(File::Aff, number))
}

/// A byte-order mark overrides `encoding`. Comments may be in any, as in many published files.
pub fn decode<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    file: File,
) -> Result<Cow<'a, str>, HunspellError> {
    let (text, used, _) = encoding.decode(bytes);
    let is_utf8 = used.is_single_byte() && str::from_utf8(bytes).is_ok();
    let fault = |line: &str| {
        if line.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            return Some(Fault::NotInEncoding(used.name()));
        }
        (is_utf8 && !line.is_ascii()).then_some(Fault::UndeclaredUtf8)
    };
    let error = numbered(&text).find_map(|(number, line)| Some(fault(line)?.at(file, number)));
    error.map_or(Ok(text), Err)
}

/// The lines that are neither blank nor comments, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..)
        .zip(lines.map(|line| line.trim_start_matches('\u{FEFF}').trim_end()))
        .filter(|(_, line)| !line.is_empty() && !line.trim_start().starts_with('#'))
}
