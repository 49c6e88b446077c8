//! Makes up, from the dictionary alone, the cases that corpora of misspelled words leave out:
//! spaces, apostrophes, names in lower case, and words that are right but unknown.

use fastrand::Rng;
use spelld_speller::Dictionary;

// How many of each kind to make, for each hundred labelled pairs.
const MISSING_SPACES: f32 = 3.0;
const STRAY_SPACES: f32 = 1.0;
const MISSING_APOSTROPHES: f32 = 1.5;
const STRAY_APOSTROPHES: f32 = 0.5;
const NAMES_IN_LOWER_CASE: f32 = 2.0;
const UNKNOWN_WORDS: f32 = 4.0;
const UNKNOWN_NAMES: f32 = 3.0;

/// The word after another is the likeliest to follow it of this many.
const FOLLOWERS: usize = 30;

/// A word as typed, and the key that was meant, or `None` if it is right.
#[derive(Clone)]
pub struct Lesson {
    pub typed: String,
    pub meant: Option<String>,
}

struct Word<'a> {
    key: &'a str,
    spelling: &'a str,
    log_frequency: f32,
}

pub fn invent(dictionary: &Dictionary, labelled: usize, rng: &mut Rng) -> Vec<Lesson> {
    let word = |(id, key)| {
        let spelling = dictionary.spellings(id).next()?.text;
        Some(Word {
            key,
            spelling,
            log_frequency: dictionary.log_frequency(id)?,
        })
    };
    let words: Vec<Word<'_>> = (0..)
        .zip(dictionary.index().keys().iter())
        .filter_map(word)
        .collect();
    let urn = |power, keep: fn(&Word<'_>) -> bool| {
        Urn::new(words.iter().filter(|word| keep(word)), power)
    };
    let running_text = urn(1.0, |_| true);
    let long_words = urn(0.7, |word| word.key.chars().count() > 4);

    let mut lessons = Vec::new();
    let mut make =
        |share: f32, urn: &Urn<'_>, lesson: &dyn Fn(&Word<'_>, &mut Rng) -> Option<Lesson>| {
            let count = (share / 100.0 * labelled as f32).ceil() as usize;
            lessons.extend((0..count).filter_map(|_| lesson(urn.draw(rng)?, rng)));
        };
    let slip = |typed: String, meant: &str| {
        Some(Lesson {
            typed,
            meant: Some(meant.into()),
        })
    };
    let stray = |word: &Word<'_>, mark, rng: &mut Rng| {
        let (at, _) = rng.choice(word.key.char_indices().skip(1).collect::<Vec<_>>())?;
        slip(
            format!("{}{mark}{}", &word.key[..at], &word.key[at..]),
            word.key,
        )
    };
    let unknown = |word: &Word<'_>, _: &mut Rng| {
        Some(Lesson {
            typed: word.spelling.into(),
            meant: None,
        })
    };

    make(MISSING_SPACES, &running_text, &|first, rng| {
        let affinity = |next: &Word<'_>| {
            dictionary.bigrams().map_or(0.0, |bigrams| {
                bigrams.affinity(first.key, next.key, next.log_frequency)
            })
        };
        let followers = (0..FOLLOWERS).filter_map(|_| running_text.draw(rng));
        let second = followers.max_by(|a, b| affinity(a).total_cmp(&affinity(b)))?;
        slip(
            [first.key, second.key].concat(),
            &[first.key, second.key].join(" "),
        )
    });
    make(STRAY_SPACES, &long_words, &|word, rng| {
        stray(word, ' ', rng)
    });
    make(STRAY_APOSTROPHES, &long_words, &|word, rng| {
        stray(word, '\'', rng)
    });
    make(
        MISSING_APOSTROPHES,
        &urn(1.0, |word| word.key.contains('\'')),
        &|word, _| slip(word.key.replace('\'', ""), word.key),
    );
    make(
        NAMES_IN_LOWER_CASE,
        &urn(1.0, |word| word.spelling != word.key),
        &|word, _| slip(word.key.into(), word.key),
    );
    make(
        UNKNOWN_WORDS,
        &urn(-0.3, |word| {
            word.spelling == word.key && !word.key.contains('\'')
        }),
        &unknown,
    );
    make(
        UNKNOWN_NAMES,
        &urn(0.0, |word| {
            word.spelling != word.key && !word.key.contains('\'')
        }),
        &unknown,
    );
    lessons
}

/// Draws words in proportion to a power of their frequency.
struct Urn<'a>(Vec<(f64, &'a Word<'a>)>);

impl<'a> Urn<'a> {
    fn new(words: impl Iterator<Item = &'a Word<'a>>, power: f32) -> Self {
        let running = words.scan(0.0, |total, word| {
            *total += f64::from(power * word.log_frequency).exp();
            Some((*total, word))
        });
        Self(running.collect())
    }

    fn draw(&self, rng: &mut Rng) -> Option<&'a Word<'a>> {
        let point = rng.f64() * self.0.last()?.0;
        Some(
            self.0
                .get(self.0.partition_point(|&(total, _)| total < point))?
                .1,
        )
    }
}
