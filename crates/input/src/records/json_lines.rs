//! Finds a string in a line of JSON.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{Malformed, offset_in};
use crate::passage::{Notation, Passage};
use crate::text::trim;

pub fn field(line: &[u8], key: &str) -> Result<Passage, Malformed> {
    let line = str::from_utf8(line).map_err(|_| Malformed::Encoding)?;
    let quoted = value_at(trim(line), key)?;
    if !quoted.starts_with('"') {
        return Err(Malformed::NotAString);
    }
    let start = offset_in(line, quoted);
    Ok(Passage {
        text: serde_json::from_str(quoted).map_err(|_| Malformed::LoneSurrogate)?,
        span: start + 1..start + quoted.len() - 1,
        notation: Notation::JsonString,
    })
}

/// A key that holds dots wins over a path. Of a repeated key the last counts, as for most readers.
fn value_at<'a>(object: &'a str, path: &str) -> Result<&'a str, Malformed> {
    let members: BTreeMap<String, &RawValue> = match serde_json::from_str(object) {
        Ok(members) => members,
        Err(error) if error.is_data() => return Err(Malformed::NotAnObject),
        Err(error) => return Err(Malformed::Json(error.column())),
    };
    let value = |key| members.get(key).map(|value| value.get());
    let nested = || {
        let (key, rest) = path.split_once('.')?;
        value_at(value(key)?, rest).ok()
    };
    value(path).or_else(nested).ok_or(Malformed::MissingField)
}
