//! Letters, and what it costs to change them in any language.
//!
//! These costs decide alignments. With no trained model they decide the ranking too: accents,
//! doubled letters, swaps and apostrophes are cheap, and vowels are confused before consonants.

use unicode_normalization::char::decompose_canonical;

/// Costs are in tenths of an ordinary edit.
pub type Cost = u16;

const ACCENT: Cost = 3;
const VOWEL_FOR_VOWEL: Cost = 7;
const CONSONANT_FOR_CONSONANT: Cost = 11;
const VOWEL_FOR_CONSONANT: Cost = 13;
const APOSTROPHE_GAP: Cost = 4;
const DOUBLED_GAP: Cost = 5;
const VOWEL_GAP: Cost = 8;
const CONSONANT_GAP: Cost = 10;
pub const SWAP: Cost = 7;

/// A table, since a comparison becomes a branch that the processor cannot guess.
static IS_ASCII_VOWEL: [bool; 128] = {
    let (mut table, mut c) = ([false; 128], 0);
    while c < 128 {
        table[c as usize] = matches!(c, b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
        c += 1;
    }
    table
};

/// A character of a folded word, with what the costs need to know of it.
#[derive(Clone, Copy)]
pub struct Letter {
    pub char: char,
    /// Without its accents.
    pub base: char,
    pub is_vowel: bool,
    /// The cost of leaving it out, or of its being there at all.
    pub gap: Cost,
}

impl Letter {
    /// The cost of writing `other` for this.
    #[inline]
    pub fn replaced_by(self, other: Self) -> Cost {
        const BY_VOWELS: [Cost; 3] = [
            CONSONANT_FOR_CONSONANT,
            VOWEL_FOR_CONSONANT,
            VOWEL_FOR_VOWEL,
        ];
        let differing = BY_VOWELS[usize::from(self.is_vowel) + usize::from(other.is_vowel)];
        let alike = Cost::from(self.char != other.char) * ACCENT;
        std::hint::select_unpredictable(self.base == other.base, alike, differing)
    }
}

/// The letters of a folded word.
#[inline]
pub fn letters(word: &str) -> impl Iterator<Item = Letter> {
    let mut previous = '\0';
    word.chars().map(
        #[inline(always)]
        move |char| {
            let base = unaccented(char);
            let is_vowel = is_vowel(base);
            let gap = if is_vowel { VOWEL_GAP } else { CONSONANT_GAP };
            let gap = if char == previous { DOUBLED_GAP } else { gap };
            let gap = if char == '\'' { APOSTROPHE_GAP } else { gap };
            previous = char;
            Letter {
                char,
                base,
                is_vowel,
                gap,
            }
        },
    )
}

#[inline]
fn unaccented(c: char) -> char {
    if c.is_ascii() || ('а'..='и').contains(&c) || ('к'..='я').contains(&c) {
        return c;
    }
    let mut base = None;
    decompose_canonical(c, |part| _ = base.get_or_insert(part));
    // A Hangul syllable decomposes too, but into letters, not accents.
    base.filter(|_| c < '\u{2000}').unwrap_or(c)
}

#[inline]
pub fn is_vowel(base: char) -> bool {
    if base.is_ascii() {
        return IS_ASCII_VOWEL[base as usize];
    }
    matches!(
        base,
        'æ' | 'ø'
            | 'œ'
            | 'а'
            | 'е'
            | 'и'
            | 'о'
            | 'у'
            | 'ы'
            | 'э'
            | 'ю'
            | 'я'
            | 'і'
            | 'α'
            | 'ε'
            | 'η'
            | 'ι'
            | 'ο'
            | 'υ'
            | 'ω'
    )
}
