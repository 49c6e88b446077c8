//! Accepts the words that a Hunspell dictionary allows but does not list.

use super::Compounds;
use crate::Layers;
use crate::case::is_right;
use crate::fold::normalize;
use crate::layers::Standing;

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
                        let mut is_compound = false;
                        compounds.read(&key, |_, spelling| {
                            is_compound = is_compound
                                || is_written(&word, &spelling)
                                    && self.allows(compounds, &spelling);
                        });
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
