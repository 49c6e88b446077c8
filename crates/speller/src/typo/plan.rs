//! How far to search for a word, and how many candidates deserve the full score.
//!
//! These numbers trade speed against recall, not one candidate against another: searching
//! everything every time takes several times as long, for a point of top-5 on learners' essays.

use super::gather::Source;
use crate::MAX_DISTANCE;
use crate::rank::{USUAL_BOUND, widest_bound};

/// A shorter word has so many near neighbours that it is widened only if it has none.
const WIDENED_FROM_CHARS: usize = 6;
const ALWAYS: f32 = f32::MAX;
const ONLY_IF_EMPTY: f32 = f32::MIN;

pub struct Round {
    pub source: Source,
    /// How many of its words are scored, at most.
    pub scored: usize,
    /// The round is skipped if the best so far leads "none of these" by more than this log score.
    pub convincing_lead: f32,
}

impl Round {
    /// Whether it runs only when nothing at all has been found.
    pub fn is_last_resort(&self) -> bool {
        self.convincing_lead == ONLY_IF_EMPTY
    }
}

/// The rounds for `key`, nearest first.
pub fn rounds(key: &str, max_distance: Option<u8>) -> impl Iterator<Item = Round> {
    let is_long = key.chars().count() >= WIDENED_FROM_CHARS;
    let widest = widest_bound(key);
    let round = |source, scored, convincing_lead| Round {
        source,
        scored,
        convincing_lead,
    };
    let if_long = |lead| if is_long { lead } else { ONLY_IF_EMPTY };
    let sound = |edits, past| Source::Sound { edits, past };
    let first = round(
        Source::Within(max_distance.unwrap_or(USUAL_BOUND).min(MAX_DISTANCE)),
        10,
        ALWAYS,
    );
    let wider = [
        // Also those within the bound, which a crowd of nearer words may have kept off the shortlist.
        round(sound(0, 1), 3, ALWAYS),
        round(sound(1, USUAL_BOUND), 6, if_long(3.0)),
        round(Source::Far(3), 5, if_long(4.0)),
        round(Source::Far(4), 5, if_long(1.0)),
        round(Source::Within(widest), 5, ONLY_IF_EMPTY),
    ];
    let applies = move |round: &Round| match round.source {
        Source::Within(bound) | Source::Far(bound) => (USUAL_BOUND + 1..=widest).contains(&bound),
        Source::Sound { .. } => true,
    };
    [first].into_iter().chain(
        wider
            .into_iter()
            .filter(move |round| max_distance.is_none() && applies(round)),
    )
}
