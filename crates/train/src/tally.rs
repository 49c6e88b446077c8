//! Counts the words of running text, and the pairs in which they follow each other.
//!
//! A capital at the start of a sentence, or in a heading, says nothing of how a word is spelt. So a
//! spelling with capitals is an entry only if it is usual inside sentences, and is otherwise counted
//! with the word's commonest spelling.

use std::convert::Infallible;

use rustc_hash::FxHashMap;
use spelld_input::Entry;
use spelld_speller::{Case, Language, checked_word};
use spelld_text::Format;
use spelld_text::tokens::{self, Gap, Kind};

/// A spelling is an entry of its own if it is at least one in this many of its word's.
const RAREST_SPELLING: u64 = 10;

/// Counts so far. Memory grows with the distinct words and pairs, not with the text.
pub struct Tally {
    language: Language,
    /// By the token as it was written.
    spellings: FxHashMap<Box<str>, Spelling>,
    /// Numbers the words in lower case.
    words: FxHashMap<String, u32>,
    pairs: FxHashMap<(u32, u32), u64>,
}

struct Spelling {
    word: u32,
    count: u64,
    /// How many of those show its case: all, unless a capital may be the sentence's.
    telling: u64,
    is_title: bool,
}

/// The words and the bigrams of a text, as their files would list them.
pub struct Counted {
    /// Each with its count.
    pub words: Vec<Entry>,
    /// Pairs, and the totals of their first words. Empty if no pair was common enough.
    pub bigrams: Vec<Entry>,
}

impl Tally {
    /// For text in `language`.
    pub fn new(language: Language) -> Self {
        Self {
            language,
            spellings: FxHashMap::default(),
            words: FxHashMap::default(),
            pairs: FxHashMap::default(),
        }
    }

    /// Counts the words of `text`, leaving out what is not prose.
    pub fn add(&mut self, text: &str, format: Format) {
        let mut last = None;
        let Ok(()) = tokens::scan::<Infallible>(text, format, |token| {
            let is_word = matches!(token.kind, Kind::Word | Kind::Part);
            let may_be_capitalised = matches!(token.gap, Gap::Sentence | Gap::Joint);
            let word = is_word.then(|| self.count(&text[token.span], may_be_capitalised));
            let pair = std::mem::replace(&mut last, word.flatten()).zip(word.flatten());
            if let Some(pair) = pair.filter(|_| matches!(token.gap, Gap::Space | Gap::Hyphen)) {
                *self.pairs.entry(pair).or_default() += 1;
            }
            Ok(())
        });
    }

    /// The number of the word, unless it cannot be one.
    fn count(&mut self, written: &str, may_be_capitalised: bool) -> Option<u32> {
        let spelling = match self.spellings.get_mut(written) {
            Some(spelling) => spelling,
            None => {
                let lower = self.language.lowercase(&checked_word(written).ok()?);
                let next = self.words.len() as u32;
                self.spellings.entry(written.into()).or_insert(Spelling {
                    word: *self.words.entry(lower).or_insert(next),
                    count: 0,
                    telling: 0,
                    is_title: Case::of(written) == Case::Title,
                })
            }
        };
        spelling.count += 1;
        spelling.telling += u64::from(!(may_be_capitalised && spelling.is_title));
        Some(spelling.word)
    }

    /// The words and pairs that occur at least `min_count` times.
    pub fn finish(self, min_count: u64) -> Counted {
        let mut lower = vec![""; self.words.len()];
        for (word, &number) in &self.words {
            lower[number as usize] = word;
        }
        let mut spellings: Vec<_> = self.spellings.iter().collect();
        spellings.sort_unstable_by_key(|(text, it)| (it.word, u64::MAX - it.telling, *text));
        let (mut words, mut totals) = (Vec::new(), Vec::new());
        for group in spellings.chunk_by(|a, b| a.1.word == b.1.word) {
            let total: u64 = group.iter().map(|(_, it)| it.count).sum();
            totals.push(total);
            if total < min_count {
                continue;
            }
            let telling: u64 = group.iter().map(|(_, it)| it.telling).sum();
            let (commonest, first) = group[0];
            let usual = if telling == 0 {
                lower[first.word as usize]
            } else {
                commonest
            };
            words.extend(group.iter().map(|&(text, it)| {
                let is_own = it.telling >= min_count.max(telling.div_ceil(RAREST_SPELLING));
                counted(if is_own { text } else { usual }, it.count)
            }));
        }
        let (mut bigrams, mut firsts) = (Vec::new(), Vec::new());
        for (&(first, second), &count) in self.pairs.iter().filter(|pair| *pair.1 >= min_count) {
            let pair = [first, second].map(|word| lower[word as usize]).join(" ");
            bigrams.push(counted(&pair, count));
            firsts.push(first as usize);
        }
        firsts.sort_unstable();
        firsts.dedup();
        bigrams.extend(
            firsts
                .iter()
                .map(|&word| counted(lower[word], totals[word])),
        );
        Counted { words, bigrams }
    }
}

fn counted(word: &str, count: u64) -> Entry {
    Entry {
        count: Some(count),
        ..Entry::new(word)
    }
}
