//! What the model sees of a candidate: a glance for the shortlist, then every feature.
//!
//! Stored models hold a weight for each field, in this order.

use spelld_metrics::Osa;
use spelld_plugin::{Candidate, Metric};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, transmute};

use super::align::{Alignment, Step};
use super::gather::Choice;
use super::keyboard::are_neighbours;
use super::letters::is_vowel;
use super::rewrites::{CHANNELS, Rewrites};
use super::sound::{self, Sound};
use crate::MAX_DISTANCE;
use crate::case::Case;

/// How many numbers a glance has.
pub const GLANCE: usize = 8;
/// How many numbers the features have.
pub const FEATURES: usize = size_of::<Features>() / size_of::<f32>();

/// A yes or no is 1 or 0.
#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Features {
    /// This is the choice "none of these", which has only the typed word's features.
    pub is_none: f32,
    pub typed_length: f32,
    pub typed_shortness: f32,
    pub typed_has_capital: f32,

    pub log_frequency: f32,
    pub edits: f32,
    pub differs_in_case_alone: f32,
    pub is_one_edit: f32,
    pub length_difference: f32,
    pub rewrite_costs: [f32; CHANNELS],
    pub neutral_cost: f32,
    pub neutral_cost_per_letter: f32,

    pub dropped: f32,
    pub added: f32,
    pub replaced: f32,
    pub swapped: f32,
    pub neighbouring_keys: f32,
    pub doubled_letters: f32,
    pub vowels_for_vowels: f32,

    pub common_start: f32,
    pub common_end: f32,
    pub same_first_letter: f32,
    pub same_last_letter: f32,
    pub letters_only_typed: f32,
    pub letters_only_meant: f32,

    pub sound_edits: f32,
    pub same_skeleton: f32,
    pub same_first_sound: f32,

    pub name_typed_in_lower_case: f32,
    pub name_typed_with_capital: f32,
    pub is_abbreviation: f32,
    pub is_possessive: f32,
    pub is_two_words: f32,
    /// The inverse of the shorter word's length, where there are two.
    pub fragment_shortness: f32,
    pub affinity_of_two_words: f32,
}

/// The typed word, prepared to be compared with many.
pub struct Typed<'a> {
    pub key: &'a str,
    pub sound: Sound,
    has_capital: bool,
    length: f32,
    outline: Outline,
    alignment: Alignment,
    meant_sound: Sound,
}

/// What one pass over a word's bytes tells.
#[derive(Clone, Copy)]
struct Outline {
    first: Option<char>,
    last: Option<char>,
    /// A bit for each letter in it; letters of other scripts may share bits.
    letters: u64,
}

impl Outline {
    #[inline]
    fn of(word: &str) -> Self {
        let letters = word.bytes().fold(0, |set, byte| set | 1 << (byte % 64));
        Self {
            first: word.chars().next(),
            last: word.chars().next_back(),
            letters,
        }
    }

    /// Whether the first and last letters agree, and how many letters only each one has.
    #[inline]
    fn against(self, other: Self) -> [f32; 4] {
        let only = |a: Self, b: Self| (a.letters & !b.letters).count_ones() as f32;
        [
            (self.first == other.first).into(),
            (self.last == other.last).into(),
            only(self, other),
            only(other, self),
        ]
    }
}

impl<'a> Typed<'a> {
    pub fn new(word: &str, key: &'a str) -> Self {
        let (mut sound, mut alignment) = (Sound::default(), Alignment::default());
        sound.read(key);
        alignment.set_typed(key);
        Self {
            key,
            sound,
            has_capital: word != key && Case::of(word) != Case::Lower,
            length: alignment.typed.len() as f32,
            outline: Outline::of(key),
            alignment,
            meant_sound: Sound::default(),
        }
    }

    /// The cheap features. The first two are the log frequency and the edits.
    #[inline]
    pub fn glance(&self, candidate: &Candidate<'_>) -> [f32; GLANCE] {
        let [same_first, same_last, only_typed, only_meant] =
            self.outline.against(Outline::of(candidate.text()));
        let longer_by = candidate.text().len() as f32 - self.key.len() as f32;
        // Only a sound-alike is farther, and its edits say little.
        let edits = candidate.edits().min(MAX_DISTANCE.into()) as f32;
        [
            candidate.log_frequency(),
            edits,
            longer_by,
            longer_by.abs(),
            same_first,
            same_last,
            only_typed,
            only_meant,
        ]
    }

    /// The features of "none of these".
    pub fn none(&self) -> [f32; FEATURES] {
        transmute!(Features {
            is_none: 1.0,
            ..self.shared()
        })
    }

    fn shared(&self) -> Features {
        Features {
            typed_length: self.length,
            typed_shortness: 1.0 / self.length,
            typed_has_capital: self.has_capital.into(),
            ..Features::new_zeroed()
        }
    }

    /// The costs of typing this for `meant`: the language-neutral one, and the learned ones.
    pub fn costs(&mut self, meant: &str, rewrites: &Rewrites) -> (f32, [f32; CHANNELS]) {
        self.alignment.align(meant);
        (
            self.alignment.cost.into(),
            rewrites.costs(&self.alignment.columns),
        )
    }

    pub fn features(&mut self, choice: &Choice<'_>, rewrites: &Rewrites) -> [f32; FEATURES] {
        let (first, meant) = (&choice.hit.candidate, choice.key());
        let (neutral_cost, rewrite_costs) = self.costs(&meant, rewrites);
        let length = self.alignment.meant.len() as f32;
        let [
            same_first_letter,
            same_last_letter,
            letters_only_typed,
            letters_only_meant,
        ] = self.outline.against(Outline::of(&meant));
        let mut features = Features {
            log_frequency: choice.log_frequency(),
            edits: first.edits() as f32,
            differs_in_case_alone: (first.edits() == 0).into(),
            is_one_edit: (first.edits() == 1).into(),
            length_difference: length - self.length,
            rewrite_costs,
            neutral_cost,
            neutral_cost_per_letter: neutral_cost / length,
            common_start: self.alignment.common[0] as f32,
            common_end: self.alignment.common[1] as f32,
            same_first_letter,
            same_last_letter,
            letters_only_typed,
            letters_only_meant,
            is_possessive: meant.ends_with("'s").into(),
            ..self.shared()
        };
        self.count_edits(&mut features);
        self.compare_sounds(&meant, &mut features);
        self.describe_entry(choice, &mut features);
        transmute!(features)
    }

    fn count_edits(&self, features: &mut Features) {
        for around in self
            .alignment
            .columns
            .windows(3)
            .filter(|around| around[1].is_edit())
        {
            let [before, edit, after] = [around[0], around[1], around[2]];
            let beside =
                |test: &dyn Fn(char) -> bool| f32::from(test(before.typed) || test(after.typed));
            match edit.step {
                Step::Dropped => {
                    features.dropped += 1.0;
                    features.doubled_letters += beside(&|c| c == edit.meant);
                }
                Step::Added => {
                    features.added += 1.0;
                    features.doubled_letters += beside(&|c| c == edit.typed);
                    features.neighbouring_keys += beside(&|c| are_neighbours(c, edit.typed));
                }
                Step::Paired => {
                    features.replaced += 1.0;
                    features.neighbouring_keys += f32::from(are_neighbours(edit.meant, edit.typed));
                    features.vowels_for_vowels +=
                        f32::from(is_vowel(edit.meant) && is_vowel(edit.typed));
                }
                Step::Swapped => features.swapped += 1.0,
            }
        }
    }

    fn compare_sounds(&mut self, meant: &str, features: &mut Features) {
        self.meant_sound.read(meant);
        let (typed, meant) = (&self.sound, &self.meant_sound);
        features.same_skeleton = (typed.skeleton == meant.skeleton).into();
        let (typed, meant) = (sound::text(&typed.full), sound::text(&meant.full));
        if typed != meant {
            features.sound_edits = Osa::default().compare(typed, meant).distance as f32;
        }
        features.same_first_sound = (typed.chars().next() == meant.chars().next()).into();
    }

    fn describe_entry(&self, choice: &Choice<'_>, features: &mut Features) {
        for word in [Some(&choice.hit), choice.second.as_ref()]
            .into_iter()
            .flatten()
        {
            match word.plainest_case() {
                Case::Lower => {}
                Case::Title | Case::Headline if self.has_capital => {
                    features.name_typed_with_capital = 1.0
                }
                Case::Title | Case::Headline => features.name_typed_in_lower_case = 1.0,
                Case::Upper | Case::Mixed => features.is_abbreviation = 1.0,
            }
        }
        if let Some(second) = &choice.second {
            let shorter = [&choice.hit, second].map(|word| word.candidate.text().chars().count());
            features.is_two_words = 1.0;
            features.fragment_shortness = 1.0 / shorter[0].min(shorter[1]) as f32;
            features.affinity_of_two_words = choice.affinity;
        }
    }
}
