//! Completion, beside `fst` with a `levenshtein_automata` prefix automaton, on one core.

#[expect(dead_code, reason = "no plugin has a part in completion")]
mod common;

use std::ops::RangeInclusive;

use common::{print_row, race};
use fst::{Automaton, IntoStreamer, Map, Streamer};
use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};
use spelld_speller::{Dictionary, Settings, Speller};

const LIMIT: usize = 5;
/// The most prefixes of one length that are timed.
const SAMPLE: usize = 250;

fn main() {
    common::start("complete");
    let speller = Speller::typo(Dictionary::english(), Settings::default());
    let dictionary = speller.dictionary();
    let peer = Peer::new(dictionary);
    let words: Vec<String> = dictionary.index().keys().iter().map(Into::into).collect();
    for (kind, whole) in [
        ("words", words),
        ("misspellings", common::misspellings::read()),
    ] {
        let title = format!("Built-in English, five best for prefixes of {kind}");
        common::print_heading(&title, "fst");
        for length in 1..=10 {
            compare(&speller, &peer, &prefixes(&whole, length), length);
        }
    }
}

/// An even sample of the starts of those `words` that are long enough.
fn prefixes(words: &[String], length: usize) -> Vec<String> {
    let long: Vec<&String> = (words.iter())
        .filter(|word| word.chars().count() >= length)
        .collect();
    (long.iter().step_by(long.len().div_ceil(SAMPLE)))
        .map(|word| word.chars().take(length).collect())
        .collect()
}

fn compare(speller: &Speller, peer: &Peer<'_>, prefixes: &[String], length: usize) {
    // What spelld allows by default.
    let bound = (length / 3).min(2);
    let ours = |prefix: &String| speller.complete(prefix).unwrap();
    let mut ways = vec![("", bound..=bound)];
    if bound > 0 {
        ways.push((", the peer too widening only when short of five", 0..=bound));
    }
    for (way, bounds) in ways {
        let theirs = |prefix: &String| peer.complete(prefix, bounds.clone());
        for prefix in prefixes {
            let found: Vec<(String, u32)> = (ours(prefix).iter())
                .map(|each| (peer.dictionary.fold(&each.word).into(), each.distance))
                .collect();
            assert_eq!(found, theirs(prefix), "{prefix}");
        }
        let work = format!("length {length}, bound {bound}{way}");
        print_row(&work, "µs", race(prefixes, ours, theirs));
    }
}

/// A prefix automaton with the fewest edits that it has accepted. Alone, it can forget a match:
/// for `luggage` it accepts `lugge`, but not `lugged`.
struct Nearest(DFA);

impl Nearest {
    const NO_MATCH: u8 = u8::MAX;

    fn enter(&self, state: u32, fewest: u8) -> (u32, u8) {
        match self.0.distance(state) {
            Distance::Exact(edits) => (state, fewest.min(edits)),
            Distance::AtLeast(_) => (state, fewest),
        }
    }
}

impl Automaton for Nearest {
    type State = (u32, u8);

    fn start(&self) -> Self::State {
        self.enter(self.0.initial_state(), Self::NO_MATCH)
    }

    fn is_match(&self, &(_, fewest): &Self::State) -> bool {
        fewest != Self::NO_MATCH
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state.0 != SINK_STATE || self.is_match(state)
    }

    fn accept(&self, &(state, fewest): &Self::State, byte: u8) -> Self::State {
        self.enter(self.0.transition(state, byte), fewest)
    }
}

struct Peer<'a> {
    dictionary: &'a Dictionary,
    /// The keys that may be suggested, with their ids.
    map: Map<Vec<u8>>,
    /// For each id, the logarithm of its frequency, negated.
    rarities: Vec<f32>,
    /// One for each bound. Making them is slow, and is not timed.
    builders: [LevenshteinAutomatonBuilder; 3],
}

impl<'a> Peer<'a> {
    fn new(dictionary: &'a Dictionary) -> Self {
        let keys = dictionary.index().keys();
        let rarities: Vec<f32> = (0..keys.count() as u32)
            .map(|id| dictionary.log_frequency(id).map_or(f32::INFINITY, f32::abs))
            .collect();
        let offered = (keys.iter().zip(0..)).filter(|&(_, id)| rarities[id as usize].is_finite());
        Self {
            dictionary,
            map: Map::from_iter(offered).unwrap(),
            rarities,
            builders: [0, 1, 2].map(|bound| LevenshteinAutomatonBuilder::new(bound, true)),
        }
    }

    /// Tries each of `bounds` until one fills the limit.
    fn complete(&self, prefix: &str, bounds: RangeInclusive<usize>) -> Vec<(String, u32)> {
        let mut best = Vec::with_capacity(LIMIT + 1);
        for builder in &self.builders[bounds] {
            best.clear();
            let automaton = Nearest(builder.build_prefix_dfa(prefix));
            let mut stream = self.map.search_with_state(&automaton).into_stream();
            while let Some((_, id, (_, edits))) = stream.next() {
                let entry = (edits, self.rarities[id as usize], id as u32);
                if best.get(LIMIT - 1).is_none_or(|last| entry < *last) {
                    best.insert(best.partition_point(|other| *other < entry), entry);
                    best.truncate(LIMIT);
                }
            }
            if best.len() == LIMIT {
                break;
            }
        }
        let keys = self.dictionary.index().keys();
        (best.into_iter())
            .map(|(edits, _, id)| (keys.get(id).into(), edits.into()))
            .collect()
    }
}
