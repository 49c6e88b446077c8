//! Reads the forms in which well-known lists of misspellings are published.

use super::{Corpus, KeepGoing, Pair};
use crate::count::is_count;
use crate::error::{Fault, InputError};
use crate::table::HEAD_ROWS;
use crate::text::content_lines;

pub const ARROW: &str = "->";

/// `wrong->right`, as Wikipedia and codespell write it.
pub fn read_arrows(
    text: &str,
    corpus: &mut Corpus<Pair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    for (line, content) in content_lines(text).take_while(|_| keep_going()) {
        let cells = match content.trim_end_matches(',').split_once(ARROW) {
            Some((_, right)) if right.contains(',') => Err(Fault::SeveralCorrections),
            Some((wrong, right)) => Ok([wrong, right]),
            None => Err(Fault::Expected("`wrong->right`")),
        };
        corpus.add(line, cells)?;
    }
    Ok(())
}

pub fn is_norvig_line(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(right, _)| !right.contains([',', ';', '|']))
}

/// Peter Norvig's `right: wrong wrong`, or `right: wrong, wrong*2` with a count that is ignored.
pub fn read_norvig(
    text: &str,
    corpus: &mut Corpus<Pair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    for (line, content) in content_lines(text).take_while(|_| keep_going()) {
        let Some((right, wrongs)) = content
            .split_once(':')
            .filter(|(_, wrongs)| !wrongs.is_empty())
        else {
            corpus.add(line, Err(Fault::Expected("`right: wrong wrong`")))?;
            continue;
        };
        if let Err(fault) = check_shared(right) {
            corpus.add(line, Err(fault))?;
            continue;
        }
        let separator = if wrongs.contains(',') { ',' } else { ' ' };
        for wrong in wrongs.split(separator).filter(|wrong| !wrong.is_empty()) {
            corpus.add(line, Ok([without_count(wrong, '*'), right]))?;
        }
    }
    Ok(())
}

pub fn is_mitton(text: &str) -> bool {
    content_lines(text)
        .take(HEAD_ROWS)
        .any(|(_, line)| line.starts_with('$') && !line.contains(' '))
}

/// Roger Mitton's `$right`, then a misspelling a line, perhaps with a count that is ignored.
/// An underscore stands for a space.
pub fn read_mitton(
    text: &str,
    corpus: &mut Corpus<Pair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    let text = text.replace('_', " ");
    let mut right = Err(Fault::Expected("`$right` before its misspellings"));
    for (line, content) in content_lines(&text).take_while(|_| keep_going()) {
        match content.strip_prefix('$') {
            Some(heading) => right = check_shared(heading),
            None => corpus.add(
                line,
                right.map(|right| [without_count(content, ' '), right]),
            )?,
        }
    }
    Ok(())
}

/// A correction that many misspellings share is copied for each, so only a bound on its length
/// keeps memory in proportion to the file.
fn check_shared(right: &str) -> Result<&str, Fault> {
    match right.len() {
        ..=256 => Ok(right),
        _ => Err(Fault::Expected("a correction of at most 256 bytes")),
    }
}

fn without_count(wrong: &str, separator: char) -> &str {
    match wrong.rsplit_once(separator) {
        Some((wrong, count)) if is_count(count) => wrong,
        _ => wrong,
    }
}
