//! Reads a Hunspell dictionary, and lists every form that its affixes make.
//!
//! The format is that of `hunspell(5)`: a `.dic` of stems with flags, and an `.aff` that says what
//! the flags mean. Compounds are endless, so only their parts are listed, and [`Rules`] says how
//! those may join.
//!
//! ```
//! let hunspell = spelld_hunspell::Hunspell::read(b"SFX S Y 1\nSFX S 0 s .", b"1\nlake/S")?;
//! let mut words = Vec::new();
//! hunspell.expand(|form| words.push(form.text.to_owned()));
//! assert_eq!(words, ["lake", "lakes"]);
//! # Ok::<(), spelld_hunspell::HunspellError>(())
//! ```

mod aff;
mod affix;
mod compound;
mod derive;
mod dic;
mod error;
mod flags;
mod form;
mod lines;
mod rules;

use std::collections::BTreeMap;

pub use compound::{Part, Traits};
pub use error::{Fault, File, HunspellError};
pub use form::Form;
pub use rules::Rules;

use aff::{Aff, MAX_BYTES};
use derive::{Derivation, Deriver};
use dic::Stem;

/// The most forms that a dictionary may make.
pub const MAX_FORMS: usize = 10_000_000;

/// A dictionary that has been read, and found small enough to expand.
pub struct Hunspell {
    aff: Aff,
    stems: Vec<Stem>,
    forms: usize,
    /// Each forbidden word, and whether it is listed as it stands.
    forbidden: BTreeMap<String, bool>,
}

impl Hunspell {
    /// Takes the content of the two files, and counts their forms without storing any.
    pub fn read(aff: &[u8], dic: &[u8]) -> Result<Self, HunspellError> {
        let encoding = lines::declared_encoding(aff)?;
        let aff = Aff::parse(&lines::decode(aff, encoding, File::Aff)?)?;
        let stems = dic::parse(&lines::decode(dic, encoding, File::Dic)?, &aff)?;
        let (mut forms, mut forbidden) = (0, BTreeMap::new());
        let mut deriver = Deriver::new(&aff);
        for stem in &stems {
            let is_forbidden = stem.flags.has(aff.marks.forbidden);
            deriver.derive(stem, &mut |derivation| {
                forms += 1;
                if is_forbidden && derivation.stands_alone(&aff.marks) {
                    let mut word = String::new();
                    derivation.write(&mut word);
                    if word.len() <= MAX_BYTES {
                        let is_listed = derivation.affixes().next().is_none();
                        *forbidden.entry(word).or_default() |= is_listed;
                    }
                }
            })?;
        }
        Ok(Self {
            aff,
            stems,
            forms,
            forbidden,
        })
    }

    /// The language that the `.aff` declares, such as `de_DE`.
    pub fn language(&self) -> Option<&str> {
        self.aff.language.as_deref()
    }

    /// What it accepts beyond its forms.
    pub fn rules(&self) -> &Rules {
        &self.aff.rules
    }

    /// The words of its entries, without their flags.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.stems.iter().map(|stem| &*stem.text)
    }

    /// [`Hunspell::expand`] gives no more forms than this.
    pub fn forms(&self) -> usize {
        self.forms
    }

    /// Gives each form, a stem at a time. One that is made in several ways comes as often.
    pub fn expand(&self, mut each: impl FnMut(Form<'_>)) {
        let mut forbidden = self.forbidden.clone();
        let mut deriver = Deriver::new(&self.aff);
        let (mut text, marks) = (String::new(), &self.aff.marks);
        let allowed = self.stems.iter().filter(|s| !s.flags.has(marks.forbidden));
        for stem in allowed {
            let mut give = |derivation: &Derivation<'_>| {
                derivation.write(&mut text);
                let written = self.aff.rules.output(&text);
                let form = Form::of(derivation, &written, &self.aff);
                match forbidden.get(&text) {
                    None => {}
                    // Hunspell looks a word up as it stands before it strips any affix.
                    Some(false) if form.affixes == 0 && form.is_word => _ = forbidden.remove(&text),
                    Some(_) => return,
                }
                if form.is_word || form.part.is_some() {
                    each(form);
                }
            };
            let derived = deriver.derive(stem, &mut give);
            derived.expect("the forms have been counted");
        }
        for word in forbidden.keys() {
            each(Form::forbidden(&self.aff.rules.output(word)));
        }
    }
}

/// Whether `dic` looks like a `.dic` that needs its `.aff`: a count, and then stems with flags.
pub fn needs_aff(dic: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(dic).0;
    let mut lines = lines::numbered(&text).map(|(_, line)| line);
    lines.next().is_some_and(dic::is_count) && lines.any(|line| dic::split(line).1.is_some())
}
