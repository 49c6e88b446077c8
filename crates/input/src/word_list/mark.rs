//! The marks that may end a word list's row.

use crate::error::Fault;
use crate::table::Row;
use crate::text::phrase;

/// What parts a mark from its word in a list where too few rows have one to show a separator.
pub const STRAY_SEPARATORS: [char; 2] = [',', ';'];

/// How an entry differs from an ordinary word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// It does not.
    #[default]
    None,
    /// It is right, but must not be offered.
    NeverSuggest,
    /// It is wrong, whatever a lower layer says.
    AlwaysFlag {
        /// What to write instead.
        replacement: Option<Box<str>>,
    },
}

impl Mark {
    /// An empty `replacement` is none.
    pub(super) fn always_flag(replacement: &str) -> Result<Self, Fault> {
        let replacement = (!replacement.is_empty()).then(|| phrase(replacement, "replacement"));
        Ok(Self::AlwaysFlag {
            replacement: replacement.transpose()?.map(Into::into),
        })
    }

    /// The mark that `cell` names, with no replacement.
    pub(super) fn named(cell: &str) -> Option<Self> {
        if cell.eq_ignore_ascii_case("never-suggest") {
            return Some(Self::NeverSuggest);
        }
        (cell.eq_ignore_ascii_case("always-flag")).then_some(Self::AlwaysFlag { replacement: None })
    }
}

/// A row's filled cells, parted at its mark.
pub struct Parted<'a> {
    pub before: Vec<&'a str>,
    mark: Mark,
    after: Vec<&'a str>,
}

impl<'a> Parted<'a> {
    pub fn of(row: &'a Row<'_>) -> Self {
        let mut before: Vec<_> = row.filled().collect();
        let found = (before.iter().enumerate()).find_map(|(at, cell)| {
            let (head, mark, tail) = split_at_mark(cell)?;
            let is_whole_cell = head.is_empty() && tail.is_empty();
            let is_last = tail.is_empty() && at + 1 == before.len();
            let is_mark = (at > 0 || !head.is_empty())
                && (is_whole_cell || !row.quotes(cell))
                && (is_last || mark != Mark::NeverSuggest);
            is_mark.then_some((at, head, mark, tail))
        });
        let Some((at, head, mark, tail)) = found else {
            return Self {
                before,
                mark: Mark::None,
                after: Vec::new(),
            };
        };
        let mut after = before.split_off(at);
        after[0] = tail;
        after.retain(|cell| !cell.is_empty());
        if !head.is_empty() {
            before.push(head);
        } else if let Some(last) = before.last_mut().filter(|last| !row.quotes(last)) {
            *last = last.strip_suffix(STRAY_SEPARATORS).unwrap_or(last);
        }
        Self {
            before,
            mark,
            after,
        }
    }

    pub fn is_marked(&self) -> bool {
        self.mark != Mark::None
    }

    /// Where only spaces separate cells, a replacement may take several.
    pub fn mark(&self, is_spaced: bool) -> Result<Mark, Fault> {
        match &self.mark {
            Mark::AlwaysFlag { .. } if self.after.len() > 1 && !is_spaced => {
                Err(Fault::Expected("one replacement after `always-flag`"))
            }
            Mark::AlwaysFlag { .. } => Mark::always_flag(&self.after.join(" ")),
            other => Ok(other.clone()),
        }
    }
}

/// Whether `text` may be a mark that is mistyped, such as `nosuggest` or `always-flg`.
pub fn resembles_mark(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let has = |pieces: &[&str]| pieces.iter().any(|piece| text.contains(piece));
    has(&["nosuggest", "no-suggest"])
        || has(&["never-", "never_", "always-", "always_"])
        || has(&["never", "always"]) && has(&["sug", "flag"])
}

/// What stands before a mark in `cell`, the mark, and what stands after it.
fn split_at_mark(cell: &str) -> Option<(&str, Mark, &str)> {
    if !cell.contains('-') {
        return None;
    }
    let mut start = 0;
    cell.split(STRAY_SEPARATORS).find_map(|part| {
        let (head, end) = (&cell[..start.max(1) - 1], start + part.len());
        start = end + 1;
        let tail = cell.get(start..).unwrap_or("");
        Some((head.trim_end(), Mark::named(part.trim())?, tail.trim()))
    })
}
