//! Compiles a `.dic` and its `.aff`.

use std::path::{Path, PathBuf};

use spelld_hunspell::{File, Form, Hunspell, HunspellError};
use spelld_input::{Entry, Mark};

use super::Compounds;
use super::compounds::Piece;
use super::prior::{self, Guesser};
use crate::fold::checked;
use crate::{Dictionary, DictionaryError, Language};

impl Dictionary {
    /// The files that [`Dictionary::load`] reads for `path`. The `.aff` need not exist yet.
    pub fn files_of(path: &Path) -> Vec<PathBuf> {
        [path.into()].into_iter().chain(aff_of(path)).collect()
    }

    /// Whether `path` is a `.dic` with an `.aff` beside it.
    pub fn is_hunspell(path: &Path) -> bool {
        aff_of(path).is_some_and(|aff| aff.exists())
    }

    /// Loads the `.dic` at `path` with the `.aff` beside it. `frequencies` is a word list with
    /// counts. The language is otherwise that of `LANG` in the `.aff`, or of the file's name.
    pub fn load_hunspell(
        path: &Path,
        frequencies: Option<&Path>,
        language: Option<&Language>,
    ) -> Result<Self, DictionaryError> {
        let hunspell = read(path)?;
        let named = [
            hunspell.language(),
            path.file_stem().and_then(|s| s.to_str()),
        ];
        let named = || named.into_iter().flatten().find_map(|tag| tag.parse().ok());
        let language = language.cloned().or_else(named).unwrap_or_default();
        let counted = frequencies.map(|path| DictionaryError::reading(path, prior::read_counts));
        compile(&hunspell, counted.transpose()?, &language).map_err(|cause| cause.in_file(path))
    }

    /// Loads a file that is not a Hunspell dictionary, unless it is one that lacks its `.aff`.
    pub(crate) fn load_alone(path: &Path) -> Result<Self, DictionaryError> {
        DictionaryError::reading(path, |bytes| match aff_of(path) {
            Some(aff) if spelld_hunspell::needs_aff(&bytes) => Err(DictionaryError::NoAff(aff)),
            _ if path.extension().is_some_and(|it| it == "aff") => Err(DictionaryError::NotDic),
            _ => Self::from_bytes(bytes),
        })
    }
}

fn aff_of(dic: &Path) -> Option<PathBuf> {
    match dic.extension()?.to_str()? {
        "dic" => Some(dic.with_extension("aff")),
        "DIC" => Some(dic.with_extension("AFF")),
        _ => None,
    }
}

fn read(dic: &Path) -> Result<Hunspell, DictionaryError> {
    let aff = aff_of(dic).ok_or_else(|| DictionaryError::NotDic.in_file(dic))?;
    let stems = DictionaryError::reading(dic, Ok)?;
    Hunspell::read(&DictionaryError::reading(&aff, Ok)?, &stems).map_err(|cause| {
        let is_in_aff = matches!(
            cause,
            HunspellError::Line {
                file: File::Aff,
                ..
            }
        );
        DictionaryError::from(cause).in_file(if is_in_aff { &aff } else { dic })
    })
}

fn compile(
    hunspell: &Hunspell,
    counted: Option<Vec<Entry>>,
    language: &Language,
) -> Result<Dictionary, DictionaryError> {
    let (mut entries, mut pieces) = (Vec::with_capacity(hunspell.forms()), Vec::new());
    let mut guesser = Guesser::new(hunspell.stems());
    hunspell.expand(|form| {
        // What is too long to be asked about need not be known.
        let Ok(text) = checked(form.text) else { return };
        pieces.extend(form.part.map(|traits| Piece::new(&text, traits)));
        if form.is_word || form.is_forbidden {
            entries.push(Entry {
                count: Some(guesser.guess(&form)),
                mark: mark(&form),
                keep_case: form.keep_case,
                line: form.line,
                ..Entry::new(text)
            });
        }
    });
    if pieces.is_empty() && entries.iter().all(is_forbidden) {
        return Err(HunspellError::Empty.into());
    }
    let compounds = Compounds::new(hunspell.rules(), pieces, language.casing())?;
    let is_guessed = counted.is_none();
    prior::weigh(&mut entries, counted, &compounds);
    Ok(Dictionary::from_entries_in(entries, language)?.with_compounds(&compounds, is_guessed))
}

fn mark(form: &Form<'_>) -> Mark {
    // The ends of compounds, as in `Ein- und Ausgang`, are near every word and seldom meant.
    let is_fragment = form.text.starts_with('-') || form.text.ends_with('-');
    match (form.is_forbidden, form.no_suggest || is_fragment) {
        (true, _) => Mark::AlwaysFlag { replacement: None },
        (_, true) => Mark::NeverSuggest,
        _ => Mark::None,
    }
}

fn is_forbidden(entry: &Entry) -> bool {
    matches!(entry.mark, Mark::AlwaysFlag { .. })
}
