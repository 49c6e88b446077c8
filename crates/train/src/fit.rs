//! Fits one model: the shortlist, the rewrite costs, then the ranking.

use std::sync::Arc;

use fastrand::Rng;
use spelld_input::Pair;
use spelld_speller::typo::{HIDDEN, Model, Ranking, RewriteCounts, Study};
use spelld_speller::{Dictionary, MAX_WORD_CHARS};

use crate::descent::descend;
use crate::invent::{Lesson, invent};

/// One channel of rewrite costs counts background pairs alone. In the other, a labelled pair
/// counts as this many of them.
const LABELLED_WEIGHT: f32 = 40.0;
/// The ranking learns from each of this many parts under costs that were counted on the others, or
/// it would trust the costs more than they deserve on new words.
const PARTS: usize = 4;

const SEED: u64 = 0;

/// Learns everything from `labelled`, and rewrite costs from `background` too.
pub fn fit<'a>(
    dictionary: &Arc<Dictionary>,
    labelled: &[&Pair],
    background: impl Iterator<Item = &'a Pair>,
) -> Model {
    let mut rng = Rng::with_seed(SEED);
    let study = Study::new(dictionary.clone());
    let mut lessons: Vec<Lesson> = labelled
        .iter()
        .map(|pair| lesson_of(dictionary, pair))
        .collect();
    lessons.extend(invent(dictionary, labelled.len(), &mut rng));
    rng.shuffle(&mut lessons);

    let neutral = Model::neutral();
    let glances = lessons
        .iter()
        .filter_map(|lesson| study.glances(&neutral, &lesson.typed, lesson.meant.as_ref()?));
    let shortlist = descend(
        Model::neutral_shortlist().direct,
        glances.collect(),
        &mut rng,
    );

    let mut common = RewriteCounts::default();
    background.for_each(|pair| {
        count(
            dictionary,
            &mut common,
            &lesson_of(dictionary, pair),
            [1.0, 1.0],
        )
    });
    let counts_without = |part: Option<usize>| {
        let mut counts = common.clone();
        let kept = lessons
            .iter()
            .enumerate()
            .filter(|(at, _)| Some(at % PARTS) != part);
        kept.for_each(|(_, lesson)| count(dictionary, &mut counts, lesson, [0.0, LABELLED_WEIGHT]));
        counts
    };
    let start = Model::neutral_ranking();
    let mut examples = Vec::new();
    for part in 0..PARTS {
        let model = Model::new(&counts_without(Some(part)), &shortlist, &start);
        let lessons = lessons.iter().skip(part).step_by(PARTS);
        examples.extend(
            lessons.filter_map(|lesson| {
                study.features(&model, &lesson.typed, lesson.meant.as_deref())
            }),
        );
    }
    // Two networks from different starts err differently, and their mean less than either.
    let members =
        [examples.clone(), examples].map(|examples| descend(start.direct, examples, &mut rng));
    Model::new(
        &counts_without(None),
        &shortlist,
        &Ranking::mean_of::<{ HIDDEN / 2 }>(&members),
    )
}

fn lesson_of(dictionary: &Dictionary, pair: &Pair) -> Lesson {
    Lesson {
        typed: pair.wrong.clone(),
        meant: Some(dictionary.fold(&pair.right).into()),
    }
}

fn count(dictionary: &Dictionary, counts: &mut RewriteCounts, lesson: &Lesson, weights: [f32; 2]) {
    let is_word = |text: &str| text.chars().count() <= MAX_WORD_CHARS;
    if let Some(meant) = lesson
        .meant
        .as_deref()
        .filter(|meant| is_word(meant) && is_word(&lesson.typed))
    {
        counts.add(&dictionary.fold(&lesson.typed), meant, weights);
    }
}
