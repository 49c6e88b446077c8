//! Finds every way to put affixes on a stem: up to two suffixes, and a prefix.
//!
//! Suffixes go on first, as a prefix's condition is on the suffixed word. A class of affixes is
//! open to a word if its stem names it, or one of its affixes does.

use crate::aff::{Aff, Marks};
use crate::affix::{Affix, Side};
use crate::dic::Stem;
use crate::flags::{Flag, Flags};
use crate::{HunspellError, MAX_FORMS};

/// The most flags and affixes that may be tried, over all stems.
pub const MAX_TRIALS: usize = 200_000_000;

/// A stem with affixes that fit it.
#[derive(Clone, Copy)]
pub struct Derivation<'a> {
    pub stem: &'a Stem,
    pub prefix: Option<&'a Affix>,
    /// The inner one first.
    pub suffixes: [Option<&'a Affix>; 2],
    /// All that follows the prefix.
    rest: &'a str,
}

impl<'a> Derivation<'a> {
    pub fn write(&self, text: &mut String) {
        text.clear();
        text.push_str(self.prefix.map_or("", |prefix| &prefix.add));
        text.push_str(self.rest);
    }

    pub fn suffixes(&self) -> impl DoubleEndedIterator<Item = &'a Affix> + use<'a> {
        self.suffixes.into_iter().flatten()
    }

    pub fn affixes(&self) -> impl Iterator<Item = &'a Affix> + use<'a> {
        self.prefix.into_iter().chain(self.suffixes())
    }

    /// Whether the stem or any affix has `flag`.
    #[inline]
    pub fn has(&self, flag: Option<Flag>) -> bool {
        flag.is_some() && (self.stem.flags.has(flag) || self.affixes().any(|a| a.flags.has(flag)))
    }

    /// Whether it waits for no further affix, nor for the other half of a circumfix.
    pub fn is_complete(&self, marks: &Marks) -> bool {
        let is_half = |affix: &Affix| affix.flags.has(marks.circumfix);
        let is_final = |flags: &Flags| !flags.has(marks.needs_affix);
        let is_finished = match [self.prefix, self.suffixes().next_back()] {
            [None, None] => is_final(&self.stem.flags),
            outer => outer.iter().flatten().any(|affix| is_final(&affix.flags)),
        };
        is_finished && self.prefix.is_some_and(is_half) == self.suffixes().any(is_half)
    }

    pub fn stands_alone(&self, marks: &Marks) -> bool {
        self.is_complete(marks) && !self.has(marks.only_in_compound)
    }
}

type Visit<'v> = &'v mut dyn FnMut(&Derivation<'_>);
type Outcome = Result<(), HunspellError>;

/// Derives stem after stem, and stops when they pass a limit together.
pub struct Deriver<'a> {
    aff: &'a Aff,
    forms: usize,
    trials: usize,
}

impl<'a> Deriver<'a> {
    pub fn new(aff: &'a Aff) -> Self {
        Self {
            aff,
            forms: 0,
            trials: 0,
        }
    }

    pub fn derive(&mut self, stem: &Stem, visit: Visit<'_>) -> Outcome {
        let bare = Derivation {
            stem,
            prefix: None,
            suffixes: [None; 2],
            rest: &stem.text,
        };
        self.give_with_prefixes(&bare, visit)?;
        for flag in stem.flags.iter() {
            self.add_suffixes(&bare, flag, &mut |this, suffixed| {
                this.give_with_prefixes(suffixed, visit)
            })?;
            // A prefix may open suffixes that the stem alone does not take.
            for prefix in self.class(Side::Prefix, flag)? {
                for opened in prefix.flags.iter() {
                    self.try_some(1)?;
                    if !stem.flags.has(opened) {
                        self.add_suffixes(&bare, opened, &mut |this, suffixed| {
                            this.give_prefixed(suffixed, prefix, visit)
                        })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Passes on `base` with each suffix of the class `flag`, and with any second one.
    fn add_suffixes(
        &mut self,
        base: &Derivation<'_>,
        flag: Flag,
        next: &mut dyn FnMut(&mut Self, &Derivation<'_>) -> Outcome,
    ) -> Outcome {
        let (place, mut text) = (base.suffixes().count(), String::new());
        for suffix in self.class(Side::Suffix, flag)? {
            let Some(kept) = self.stripped(base.rest, suffix, Side::Suffix) else {
                continue;
            };
            text.clear();
            text.extend([kept, &suffix.add]);
            let mut suffixed = Derivation {
                rest: &text,
                ..*base
            };
            suffixed.suffixes[place] = Some(suffix);
            next(self, &suffixed)?;
            if place == 0 {
                for flag in suffix.flags.iter() {
                    self.add_suffixes(&suffixed, flag, next)?;
                }
            }
        }
        Ok(())
    }

    fn give_with_prefixes(&mut self, base: &Derivation<'_>, visit: Visit<'_>) -> Outcome {
        self.give(base, visit)?;
        let sets = || {
            let of_suffixes = base.suffixes().map(|suffix| &suffix.flags);
            [&base.stem.flags].into_iter().chain(of_suffixes)
        };
        for (nth, flags) in sets().enumerate() {
            for flag in flags.iter() {
                let class = self.class(Side::Prefix, flag)?;
                if !class.is_empty() && !sets().take(nth).any(|earlier| earlier.has(flag)) {
                    for prefix in class {
                        self.give_prefixed(base, prefix, visit)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn give_prefixed(
        &mut self,
        base: &Derivation<'_>,
        prefix: &Affix,
        visit: Visit<'_>,
    ) -> Outcome {
        self.try_some(1)?;
        let crosses = base.suffixes().all(|other| other.crosses && prefix.crosses);
        match self.stripped(base.rest, prefix, Side::Prefix) {
            Some(rest) if crosses => {
                let prefixed = Derivation {
                    prefix: Some(prefix),
                    rest,
                    ..*base
                };
                self.give(&prefixed, visit)
            }
            _ => Ok(()),
        }
    }

    fn give(&mut self, derivation: &Derivation<'_>, visit: Visit<'_>) -> Outcome {
        self.forms += 1;
        if self.forms > MAX_FORMS {
            return Err(HunspellError::TooManyForms);
        }
        visit(derivation);
        Ok(())
    }

    fn stripped<'w>(&self, word: &'w str, affix: &Affix, side: Side) -> Option<&'w str> {
        let kept = affix.stripped(word, side)?;
        (self.aff.full_strip || !kept.is_empty()).then_some(kept)
    }

    fn class(&mut self, side: Side, flag: Flag) -> Result<&'a [Affix], HunspellError> {
        let class = self.aff.class(side, flag);
        self.try_some(1 + class.len())?;
        Ok(class)
    }

    fn try_some(&mut self, trials: usize) -> Outcome {
        self.trials += trials;
        if self.trials > MAX_TRIALS {
            return Err(HunspellError::TooManyTrials);
        }
        Ok(())
    }
}
