//! Tells from a file's name what kind of text it holds.

use std::path::Path;

use clap::ValueEnum;
use spelld_proto::Format;

const PLAIN_EXTENSIONS: &str = "txt text";
const MARKDOWN_EXTENSIONS: &str = "md markdown mdown mkd";
/// Source code, and the structured files whose keys are identifiers.
const CODE_EXTENSIONS: &str = "bash bat c cc cfg clj cmake conf cpp cs css cxx dart el erl ex exs \
    fish go gradle graphql groovy h hh hpp hs htm html ini java jl js json jsonl jsx kt kts lua m \
    mjs mk ml mm ndjson nix php pl proto ps1 py pyi r rb rs scala scss sh sql svelte svg swift tf \
    toml ts tsx vue xml yaml yml zig zsh";
const PLAIN_NAMES: &str = "readme";
const CODE_NAMES: &str =
    "cmakelists.txt constraints.txt dockerfile makefile requirements.txt robots.txt";

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    /// Prose
    Plain,
    /// Prose, without its code, link targets and markup
    Markdown,
    /// Source code, whose identifiers are split into words
    Code,
    /// A search query, whose words may be split and joined
    Query,
}

impl FormatName {
    /// `None` if the name does not tell.
    pub fn of(path: &Path) -> Option<Self> {
        let (name, extension) = (path.file_name()?, path.extension().unwrap_or_default());
        [
            (CODE_NAMES, name, Self::Code),
            (PLAIN_NAMES, name, Self::Plain),
            (PLAIN_EXTENSIONS, extension, Self::Plain),
            (MARKDOWN_EXTENSIONS, extension, Self::Markdown),
            (CODE_EXTENSIONS, extension, Self::Code),
        ]
        .into_iter()
        .find(|(list, part, _)| list.split(' ').any(|item| part.eq_ignore_ascii_case(item)))
        .map(|(_, _, format)| format)
    }
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Plain => Format::Plain,
            FormatName::Markdown => Format::Markdown,
            FormatName::Code => Format::Code,
            FormatName::Query => Format::Query,
        }
    }
}
