//! Accepts the words that a Hunspell dictionary allows but does not list.

use super::Compounds;
use crate::Layers;
use crate::case::is_right;
use crate::fold::normalize;
use crate::layers::Standing;

/// Short parts tile a word in thousands of ways, so only this many spellings of it are judged.
const MAX_SPELLINGS: usize = 4;

impl Layers {
    /// Whether the rules of any layer accept the normalised `typed`, which no layer lists.
    pub(crate) fn derives(&self, typed: &str) -> bool {
        self.derives_by(typed, &|word, spelling| {
            is_right(word, spelling, self.casing())
        })
    }

    /// Whether `key` is a compound, case aside.
    pub(crate) fn derives_in_any_case(&self, key: &str) -> bool {
        !self.is_listed(key) && self.derives_by(key, &|_, _| true)
    }

    fn derives_by(&self, typed: &str, is_written: &dyn Fn(&str, &str) -> bool) -> bool {
        self.compounds().any(|(_, compounds)| {
            compounds.rules().accepts(typed, &|word| {
                let word = normalize(word);
                let key = self.fold(&word);
                match self.listed_standing(&word, &key) {
                    Standing::Right => Some(true),
                    Standing::Flagged(_) => Some(false),
                    Standing::Unknown => {
                        let mut spellings = Vec::new();
                        compounds.read(&key, |_, spelling| {
                            if spellings.len() < MAX_SPELLINGS
                                && !spellings.contains(&spelling)
                                && is_written(&word, &spelling)
                            {
                                spellings.push(spelling);
                            }
                        });
                        let is_compound = spellings.iter().any(|it| self.allows(compounds, it));
                        is_compound.then_some(true)
                    }
                }
            })
        })
    }

    /// Whether nothing that is listed speaks against the compound `spelling`.
    pub(super) fn allows(&self, compounds: &Compounds, spelling: &str) -> bool {
        let rules = compounds.rules();
        let is_word = |word: String| {
            matches!(
                self.listed_standing(&word, &self.fold(&word)),
                Standing::Right
            )
        };
        !(rules.distrusts_near_compounds() && rules.respellings(spelling).any(is_word))
    }
}
