//! Roughly how a word sounds, in the manner of Lawrence Philips's Metaphone (1990).
//!
//! Accents go, each run of vowels becomes `a`, and repeats become one. Latin letters are read as in
//! English, and others stand for themselves; a trained model learns how far to trust the result.
//! The skeleton, which finds sound-alikes, also drops the vowels after the first letter.

use super::letters::letters;

/// Stands for any run of vowels.
const VOWEL: u8 = b'a';

/// The sound of the latest word, and the space to work out the next.
#[derive(Default)]
pub struct Sound {
    plain: String,
    pub full: String,
    pub skeleton: String,
}

impl Sound {
    pub fn read(&mut self, word: &str) {
        let Self {
            plain,
            full,
            skeleton,
        } = self;
        let word = if word.is_ascii() {
            word
        } else {
            plain.clear();
            plain.extend(letters(word).map(|letter| match letter.base {
                base if letter.is_vowel && !base.is_ascii() => VOWEL.into(),
                base => base,
            }));
            plain
        };
        full.clear();
        skeleton.clear();
        let (mut at, mut last) = (0, '\0');
        while let Some(next) = word[at..].chars().next() {
            let (sounds, used) = rule(&word.as_bytes()[at..], at, last == VOWEL.into())
                .unwrap_or_else(|| (&word[at..at + next.len_utf8()], next.len_utf8()));
            for sound in sounds.chars() {
                if sound != last {
                    if sound != VOWEL.into() || full.is_empty() {
                        skeleton.push(sound);
                    }
                    full.push(sound);
                    last = sound;
                }
            }
            at += used;
        }
    }
}

/// The sounds that `rest` starts with, and how many letters spell them, unless the first letter
/// stands for itself. `x` is the sound of "sh" and "ch", and `0` that of "th".
#[inline]
fn rule(rest: &[u8], at: usize, after_vowel: bool) -> Option<(&'static str, usize)> {
    let first = at == 0;
    Some(match rest {
        [b'k' | b'g' | b'p', b'n', ..] if first => ("n", 2),
        [b'p', b's', ..] if first => ("s", 2),
        [b'w', b'r', ..] => ("r", 2),
        [b'w', b'h', ..] => ("w", 2),
        [b'x', ..] if first => ("s", 1),
        [b'x', ..] => ("ks", 1),
        [b'm', b'b' | b'n'] => ("m", 2),
        [b's', b'c', b'h', ..] => ("sk", 3),
        [b'c', b'h', b'r' | b'l' | b'n', ..] => ("k", 2),
        [b't', b'c', b'h', ..] => ("x", 3),
        [b'c' | b's', b'h', ..] => ("x", 2),
        [b's', b's' | b'c', b'i', b'a' | b'o', ..] if !first => ("x", 2),
        [b'c' | b's' | b't', b'i', b'a' | b'o', ..] | [b'c' | b't', b'i', b'e', b'n', ..]
            if !first =>
        {
            ("x", 1)
        }
        [b'c', b'e' | b'i' | b'y', ..] | [b'z', ..] => ("s", 1),
        [b'c' | b'q', ..] => ("k", 1),
        [b'd', b'g' | b'j', ..] => ("j", 2),
        [b'g', b'h', ..] if !first => ("", 2),
        [b'g', b'n'] | [b'g', b'n', b's' | b'e' | b'm', ..] => ("n", 2),
        [b'g', b'e' | b'i' | b'y', ..] if !first => ("j", 1),
        [b'p', b'h', ..] => ("f", 2),
        [b't', b'h', ..] => ("0", 2),
        [b'h', ..] if !first => ("", 1),
        [b'w', b'a' | b'e' | b'i' | b'o' | b'u', ..] => ("w", 1),
        [b'y', ..] if first => ("y", 1),
        [b'l', b'e'] if at > 1 && !after_vowel => ("al", 2),
        [b'e'] | [b'e', b'd' | b's'] if at > 2 => ("", 1),
        [b'a' | b'e' | b'i' | b'o' | b'u' | b'y' | b'w', ..] => ("a", 1),
        [b'\'' | b' ' | b'-', ..] => ("", 1),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skeleton(word: &str) -> String {
        let mut sound = Sound::default();
        sound.read(word);
        sound.skeleton
    }

    #[test]
    fn words_that_sound_alike_share_a_skeleton() {
        for (a, b) in [
            ("nolij", "knowledge"),
            ("fone", "phone"),
            ("nashun", "nation"),
            ("кафе", "коффе"),
            ("ecole", "école"),
        ] {
            assert_eq!(skeleton(a), skeleton(b));
        }
        assert_ne!(skeleton("cat"), skeleton("cit"));
    }
}
