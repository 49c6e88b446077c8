//! A long text for benchmarks, the same on every run.

use spelld_speller::Dictionary;

/// Sentences of 20 words drawn by their frequency, one in `words_per_slip` with a letter too many.
pub fn drawn_words(bytes: usize, words_per_slip: u32) -> String {
    let english = Dictionary::english();
    let spellings = (0..english.index().keys().count() as u32).flat_map(|id| english.spellings(id));
    let running = spellings.scan(0, |total, spelling| {
        *total += spelling.count;
        Some((*total, spelling.text))
    });
    let words: Vec<(u64, &str)> = running.collect();
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::new());
    while text.len() < bytes {
        let point = rng.u64(..words[words.len() - 1].0);
        text.push_str(words[words.partition_point(|&(total, _)| total <= point)].1);
        text.extend((rng.u32(..words_per_slip) == 0).then(|| rng.lowercase()));
        text.push_str(if rng.u8(..20) == 0 { ".\n" } else { " " });
    }
    text
}
