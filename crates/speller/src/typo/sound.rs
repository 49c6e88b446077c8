//! Roughly how a word sounds, in the manner of Lawrence Philips's Metaphone (1990).
//!
//! Accents go, each run of vowels becomes `a`, and repeats become one. Latin letters are read as in
//! English, and others stand for themselves; a trained model learns how far to trust the result.
//! The skeleton, which finds sound-alikes, also drops the vowels after the first letter.

use std::array::from_fn;
use std::num::NonZeroU8;
use std::sync::LazyLock;

use super::letters::letters;

/// Stands for any run of vowels.
const VOWEL: u8 = b'a';

/// The sound of the latest word, and the space to work out the next.
#[derive(Default)]
pub struct Sound {
    plain: String,
    /// In UTF-8, as is the skeleton.
    pub full: Vec<u8>,
    pub skeleton: Vec<u8>,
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
        for sounds in [&mut *full, skeleton] {
            sounds.clear();
            sounds.reserve(2 * word.len());
        }
        let shortcuts = &*SHORTCUTS;
        let (mut at, mut last) = (0, '\0');
        while at < word.len() {
            let (rest, after_vowel) = (&word.as_bytes()[at..], last == VOWEL.into());
            let mut add = |sound: char| {
                let is_new = sound != last;
                push_if(
                    is_new & ((sound != VOWEL.into()) | full.is_empty()),
                    skeleton,
                    sound,
                );
                push_if(is_new, full, sound);
                last = sound;
            };
            if let Some((sound, used)) = shortcuts.get(rest, at) {
                add(sound.into());
                at += usize::from(used);
            } else {
                let itself = || &word[at..word.ceil_char_boundary(at + 1)];
                let (sounds, used) =
                    rule(rest, at, after_vowel).unwrap_or_else(|| (itself(), itself().len()));
                sounds.chars().for_each(add);
                at += used;
            }
        }
    }
}

/// The full sound or the skeleton, as text.
pub fn text(sounds: &[u8]) -> &str {
    str::from_utf8(sounds).expect("sounds are added as whole characters")
}

/// With no branch on `wanted`, which the processor cannot guess.
#[inline(always)]
fn push_if(wanted: bool, sounds: &mut Vec<u8>, sound: char) {
    if sound.is_ascii() {
        let length = sounds.len() + usize::from(wanted);
        sounds.push(sound as u8);
        sounds.truncate(length);
    } else if wanted {
        sounds.extend(sound.encode_utf8(&mut [0; 4]).bytes());
    }
}

static SHORTCUTS: LazyLock<Shortcuts> = LazyLock::new(Shortcuts::new);

/// What [`rule`] says wherever two letters settle it as one sound: by whether they are past the
/// start, by the first, and by the second or else the end.
struct Shortcuts([[[Option<Shortcut>; 27]; 26]; 2]);

/// A sound, and how many letters spell it.
type Shortcut = (u8, NonZeroU8);

impl Shortcuts {
    /// Enough endings and places to bring out every rule that looks past two letters.
    const ENDINGS: [&[u8]; 5] = [b"", b"a", b"h", b"l", b"ia"];
    const PLACES: [&[(usize, bool)]; 2] = [&[(0, false)], &[(1, true), (3, false)]];

    fn new() -> Self {
        let letter = |at: usize| b'a' + at as u8;
        Self(Self::PLACES.map(|places| {
            from_fn(|first| {
                from_fn(|second| match second {
                    26 => Self::settled(&[letter(first)], &[b""], places),
                    _ => Self::settled(&[letter(first), letter(second)], &Self::ENDINGS, places),
                })
            })
        }))
    }

    fn settled(start: &[u8], endings: &[&[u8]], places: &[(usize, bool)]) -> Option<Shortcut> {
        let mut answers = endings.iter().flat_map(|ending| {
            let rest = [start, ending].concat();
            places
                .iter()
                .map(move |&(at, after_vowel)| rule(&rest, at, after_vowel))
        });
        let answer = answers.next()?;
        let (&[sound], used) =
            answer.map_or((&start[..1], 1), |(sounds, used)| (sounds.as_bytes(), used))
        else {
            return None;
        };
        answers
            .all(|other| other == answer)
            .then_some((sound, NonZeroU8::new(used as u8)?))
    }

    /// The sound that `rest` starts with, and how many letters spell it.
    #[inline]
    fn get(&self, rest: &[u8], at: usize) -> Option<(u8, u8)> {
        let number = |letter: u8| usize::from(letter.wrapping_sub(b'a'));
        let by_second = self.0[usize::from(at > 0)].get(number(*rest.first()?))?;
        let (sound, used) = match rest.get(1) {
            Some(&second) => *by_second[..26].get(number(second))?,
            None => by_second[26],
        }?;
        Some((sound, used.get()))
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

    fn skeleton(word: &str) -> Vec<u8> {
        let mut sound = Sound::default();
        sound.read(word);
        sound.skeleton
    }

    #[test]
    fn a_shortcut_says_what_the_rule_does() {
        // No rule looks past four letters, or tells places past the third apart.
        let symbols = || (b'a'..=b'z').chain([b'\'']);
        let mut rests = vec![Vec::new()];
        for _ in 0..4 {
            let longer = |rest: &Vec<u8>| {
                symbols()
                    .map(|next| [rest, &[next][..]].concat())
                    .collect::<Vec<_>>()
            };
            rests = rests.iter().flat_map(longer).collect();
            for (rest, at) in rests
                .iter()
                .flat_map(|rest| (0..4).map(move |at| (rest, at)))
            {
                let Some((sound, used)) = SHORTCUTS.get(rest, at) else {
                    continue;
                };
                for after_vowel in [false, at > 0] {
                    let expected = rule(rest, at, after_vowel)
                        .map_or((&rest[..1], 1), |(sounds, used)| (sounds.as_bytes(), used));
                    assert_eq!(
                        (&[sound][..], usize::from(used)),
                        expected,
                        "{} at {at}",
                        text(rest)
                    );
                }
            }
        }
    }

    #[test]
    fn repeats_become_one_in_any_script() {
        let mut sound = Sound::default();
        sound.read("аллея'bboox");
        assert_eq!(
            (text(&sound.full), text(&sound.skeleton)),
            ("aлabaks", "aлbks")
        );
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
