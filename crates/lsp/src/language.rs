//! Tells what kind of text a document holds, and which parts of it its author wrote.

use std::path::Path;

use spelld_proto::Format;

// Each editor has its own names for languages.
const COMMIT_IDS: &str = "gitcommit git-commit jjdescription scminput";
const MARKDOWN_IDS: &str = "markdown gfm mdx pandoc quarto rmd";
const PROSE_IDS: &str = "asciidoc fundamental help latex mail org plaintex plaintext restructuredtext \
    rst tex text txt typst";
const COMMIT_FILES: [&str; 4] = ["COMMIT_EDITMSG", "MERGE_MSG", "SQUASH_MSG", "TAG_EDITMSG"];
/// Not any `Key:`, as a subject such as `docs: mend a link` is prose.
const TRAILER_KEYS: &str = "bcc bug cc change-id closes depends-on fixes link message-id refs \
    resolves reviewed-on see-also";
/// Git drops this line and all below it, which is the diff of `git commit --verbose`.
const SCISSORS: &str = " ------------------------ >8 ------------------------";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Of(Format),
    CommitMessage,
}

impl Language {
    /// Unless the editor names Markdown or a commit, the file's name decides, as for `spelld check`.
    pub fn new(id: &str, path: Option<&Path>, format_of: fn(&Path) -> Option<Format>) -> Self {
        let is_among = |ids: &str| ids.split(' ').any(|known| known == id);
        let is_commit_file = |path: &Path| COMMIT_FILES.iter().any(|name| path.ends_with(name));
        if is_among(COMMIT_IDS) || path.is_some_and(is_commit_file) {
            return Self::CommitMessage;
        }
        Self::Of(match path.and_then(format_of) {
            _ if is_among(MARKDOWN_IDS) => Format::Markdown,
            Some(format) => format,
            None if id.is_empty() || is_among(PROSE_IDS) => Format::Plain,
            None => Format::Code,
        })
    }

    pub fn format(self) -> Format {
        match self {
            Self::Of(format) => format,
            // By custom, code is in backticks or indented.
            Self::CommitMessage => Format::Markdown,
        }
    }

    /// `text` with what is not to be checked blanked out, so that no offset changes.
    pub fn authored(self, text: String) -> String {
        if self != Self::CommitMessage {
            return text;
        }
        let mut kept = String::new();
        for line in text.split_inclusive(['\n', '\r']) {
            let content = line.trim_end_matches(['\n', '\r']);
            if content.get(1..) == Some(SCISSORS) {
                break;
            } else if content.starts_with('#') || is_trailer(content) {
                kept.extend(std::iter::repeat_n(' ', content.len()));
                kept.push_str(&line[content.len()..]);
            } else {
                kept.push_str(line);
            }
        }
        kept
    }
}

/// A line that names a person or a reference, such as `Signed-off-by:` or `Change-Id:`.
fn is_trailer(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(key, _)| {
        let key = key.to_ascii_lowercase();
        let is_credit = !key.contains(' ') && key.ends_with("-by");
        is_credit || TRAILER_KEYS.split(' ').any(|known| known == key)
    })
}
