//! The optional sections of a compiled dictionary, and copies of one that have others.

use spelld_index::{FileReader, FileWriter, Tag};

use super::Dictionary;
use crate::hunspell::Compounds;
use crate::records::LANGUAGE;
use crate::typo::Model;
use crate::{Bigrams, Language, RareWords};

pub const COMPOUNDS: Tag = *b"cmpd";
/// It is there, and empty, if no one counted the words.
pub const GUESSED: Tag = *b"gues";
pub const BIGRAMS: Tag = *b"bgrm";
pub const RARE: Tag = *b"rare";
pub const MODEL: Tag = *b"modl";
pub const SOUNDS: Tag = *b"snds";
/// The optional sections, in the order in which they follow the others.
const OPTIONAL: [Tag; 7] = [LANGUAGE, COMPOUNDS, GUESSED, BIGRAMS, RARE, MODEL, SOUNDS];

impl Dictionary {
    /// The same words in `language`. If that pairs letter cases otherwise, they are compiled again,
    /// and only the model and the compounds are kept with them.
    pub fn with_language(&self, language: &Language) -> Self {
        if language.casing() == self.language.casing() {
            return self.with_sections(&[(LANGUAGE, language.to_string().as_bytes())]);
        }
        let recompiled = Self::from_entries_in(self.entries(), language);
        let mut recompiled = recompiled.expect("these entries have been compiled before");
        if let Some(compounds) = &self.compounds {
            let refolded = compounds
                .refolded(language.casing())
                .expect("so have these parts");
            recompiled = recompiled.with_compounds(&refolded, self.has_guessed_counts);
        }
        match &self.model {
            Some(model) => recompiled.with_model(model),
            None => recompiled,
        }
    }

    /// The same words with this error model, which the `typo` metric ranks by.
    pub fn with_model(&self, model: &Model) -> Self {
        self.with_sections(&[(MODEL, model.as_bytes())])
    }

    /// The same words with their index by sound stored, so that a file of them need not derive it.
    pub fn with_sounds(&self) -> Self {
        self.with_sections(&[(SOUNDS, self.sounds().as_bytes())])
    }

    /// The same words with these bigrams, which say what words follow each other.
    pub fn with_bigrams(&self, bigrams: &Bigrams) -> Self {
        self.with_sections(&[(BIGRAMS, bigrams.as_bytes())])
    }

    /// The same words, and these rare ones, which a fix leaves alone.
    pub fn with_rare_words(&self, rare: &RareWords) -> Self {
        self.with_sections(&[(RARE, rare.as_bytes())])
    }

    pub(crate) fn with_compounds(&self, compounds: &Compounds, has_guessed_counts: bool) -> Self {
        let guessed = has_guessed_counts.then_some((GUESSED, &[][..]));
        let sections = [(COMPOUNDS, compounds.as_bytes())]
            .into_iter()
            .chain(guessed);
        self.with_sections(&Vec::from_iter(sections))
    }

    fn with_sections(&self, new: &[(Tag, &[u8])]) -> Self {
        let rebuilt = FileReader::open_trusted(self.file.clone()).and_then(|old| {
            let kept = old
                .sections()
                .filter(|(tag, _)| new.iter().all(|(other, _)| other != tag));
            let mut sections: Vec<_> = kept.chain(new.iter().copied()).collect();
            sections.sort_by_key(|(tag, _)| OPTIONAL.iter().position(|other| other == tag));
            let mut file = FileWriter::default();
            sections
                .into_iter()
                .for_each(|(tag, content)| file.add(tag, content));
            Self::open(file.finish(), FileReader::open_trusted)
        });
        rebuilt.expect("each section has been opened before")
    }
}
