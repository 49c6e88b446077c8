//! Word lists that stay on a client's machine, and reach the service only as `extra_words`.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{self, Path};
use std::sync::OnceLock;

use spelld_proto::{CheckRequest, CheckResponse, Format, Options};
use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_EXTRA_WORDS;
use crate::{WordFile, WordFileError};

/// The name of a project's word list, which serves its folder and all below it.
pub const PROJECT_WORDS: &str = ".spelld-words.txt";

/// The project word list that is nearest to `folder`: in it, or else above it.
pub fn project_words(folder: &Path) -> Option<WordFile> {
    // An editor may hold a file whose folder does not exist yet.
    let folder = folder.canonicalize().or(path::absolute(folder)).ok()?;
    let mut lists = folder.ancestors().map(|above| above.join(PROJECT_WORDS));
    lists.find(|list| list.is_file()).map(WordFile::at)
}

/// Adds a word to a project's list, unless that is a link out of the project.
pub fn add_project_word(list: &WordFile, word: String) -> Result<(), WordFileError> {
    confined(list, "write")?.add(&[word])
}

/// A project may be a stranger's, so its list must not stand for another of the user's files.
fn confined<'a>(list: &'a WordFile, action: &'static str) -> Result<&'a WordFile, WordFileError> {
    let path = list.path();
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    let ends = path.canonicalize().ok().zip(folder);
    if !path.is_symlink() || ends.is_some_and(|(target, folder)| target.starts_with(folder)) {
        return Ok(list);
    }
    Err(WordFileError::Io {
        action,
        path: path.to_owned(),
        cause: io::Error::other("it is a link that does not lead to a file inside its project"),
    })
}

/// Words to send with each request, however many they are.
#[derive(Debug, Default)]
pub struct ExtraWords {
    words: Vec<String>,
    /// For each of their [`runs`], the words that have it. Only a long list needs this.
    by_run: OnceLock<HashMap<String, Vec<usize>>>,
}

impl ExtraWords {
    /// A list of these words.
    pub fn new(words: Vec<String>) -> Self {
        let by_run = OnceLock::new();
        Self { words, by_run }
    }

    /// The words of the user's own list and a project's, and why either could not be read.
    pub fn read(mine: Option<&WordFile>, project: Option<&WordFile>) -> (Self, Vec<WordFileError>) {
        let project = project.map(|list| confined(list, "read"));
        let (mut words, mut errors) = (Vec::new(), Vec::new());
        for list in mine.map(Ok).into_iter().chain(project) {
            match list.and_then(WordFile::accepted) {
                Ok(accepted) => words.extend(accepted),
                Err(error) => errors.push(error),
            }
        }
        (Self::new(words), errors)
    }

    /// `options`, with the words that a request about `text` needs.
    ///
    /// That is all of them, if a request can hold them. Otherwise `check` is asked what is unknown
    /// without them, and only the words that have a bearing on those findings are sent.
    pub fn options_for<E>(
        &self,
        text: &str,
        format: Format,
        options: &Options,
        check: impl FnOnce(CheckRequest) -> Result<CheckResponse, E>,
    ) -> Result<Options, E> {
        let mut options = options.clone();
        if options.extra_words.len() + self.words.len() <= MAX_EXTRA_WORDS {
            options.extra_words.extend_from_slice(&self.words);
            return Ok(options);
        }
        let unknown = check(CheckRequest {
            text: text.to_owned(),
            format: format.into(),
            options: Some(options.clone()),
            no_suggestions: true,
            ..CheckRequest::default()
        })?;
        let by_run = self.by_run.get_or_init(|| self.index());
        let unknown_runs: BTreeSet<String> = (unknown.findings.iter())
            .flat_map(|finding| runs(&finding.word))
            .collect();
        let needed: BTreeSet<&usize> = (unknown_runs.iter())
            .filter_map(|run| by_run.get(run))
            .flatten()
            .collect();
        (options.extra_words).extend(needed.into_iter().map(|&at| self.words[at].clone()));
        Ok(options)
    }

    fn index(&self) -> HashMap<String, Vec<usize>> {
        let mut by_run = HashMap::<_, Vec<_>>::new();
        for (at, word) in self.words.iter().enumerate() {
            runs(word).for_each(|run| by_run.entry(run).or_default().push(at));
        }
        by_run
    }
}

/// The words of a phrase, a compound or a possessive, folded at least as far as any dictionary does.
fn runs(word: &str) -> impl Iterator<Item = String> {
    let is_joint = |c: char| c.is_whitespace() || "-‐‑.'’".contains(c);
    let fold = |run: &str| {
        let letters = run.nfkd().filter(|c| c.is_alphanumeric());
        letters.flat_map(char::to_uppercase).collect::<String>()
    };
    let runs = word.split(is_joint).map(fold);
    runs.filter(|run| !run.is_empty() && run != "S")
}
