//! An error model: rewrite costs, and the weights of the shortlist and of the ranking.

use std::path::Path;

use bytes::Bytes;
use spelld_index::{Column, FileReader, FileWriter, FormatError, Tag};
use zerocopy::little_endian::F32;
use zerocopy::{FromZeros, transmute};

use super::features::{FEATURES, Features, GLANCE, Typed};
use super::gather::Choice;
use super::network::Network;
use super::rewrites::{RewriteCounts, Rewrites};
use crate::DictionaryError;
use crate::confidence::FREQUENCY_WEIGHT;

const REWRITES: Tag = *b"rewr";
const SHORTLIST: Tag = *b"glnc";
const RANKING: Tag = *b"rank";

/// Hidden units in the ranking network.
pub const HIDDEN: usize = 32;

/// Scores a candidate at a glance.
pub type Shortlist = Network<GLANCE, 0>;
/// Scores a candidate by all its features.
pub type Ranking = Network<FEATURES, HIDDEN>;

/// What the `typo` metric knows of how people misspell.
pub struct Model {
    file: Bytes,
    pub(crate) rewrites: Rewrites,
    pub(super) shortlist: Shortlist,
    pub(super) ranking: Box<Ranking>,
}

impl Model {
    /// A model of these parts.
    pub fn new(counts: &RewriteCounts, shortlist: &Shortlist, ranking: &Ranking) -> Self {
        let mut file = FileWriter::default();
        file.add(REWRITES, &counts.table());
        file.add(SHORTLIST, &bytes_of(shortlist));
        file.add(RANKING, &bytes_of(ranking));
        Self::open_trusted(file.finish()).expect("weights are finite")
    }

    /// The model of a dictionary that has none: frequency against language-neutral costs.
    pub fn neutral() -> Self {
        let mut ranking = Self::neutral_ranking();
        // What holds for German, Russian and English alike. Training finds its own.
        let refinements: [f32; FEATURES] = transmute!(Features {
            neutral_cost: 0.15,
            // There is one way to leave a letter out, and many to put a wrong one in.
            dropped: 1.0,
            added: -0.5,
            letters_only_typed: -0.5,
            doubled_letters: 0.5,
            same_first_letter: 0.5,
            same_last_letter: 0.5,
            same_skeleton: -0.5,
            name_typed_in_lower_case: -0.5,
            name_typed_with_capital: 0.5,
            ..Features::new_zeroed()
        });
        for (weight, refinement) in ranking.direct.iter_mut().zip(refinements) {
            *weight += refinement;
        }
        Self::new(
            &RewriteCounts::default(),
            &Self::neutral_shortlist(),
            &ranking,
        )
    }

    /// The shortlist that training starts from.
    pub fn neutral_shortlist() -> Shortlist {
        // In the order of `Typed::glance`.
        Shortlist::sum([FREQUENCY_WEIGHT, -3.0, 0.3, 0.0, 1.5, 0.5, -0.5, -0.3])
    }

    /// The ranking that training starts from.
    pub fn neutral_ranking() -> Ranking {
        let mut ranking = Ranking::sum(transmute!(Features {
            log_frequency: FREQUENCY_WEIGHT,
            // An ordinary edit, at 10, makes a word about 150 times less likely.
            neutral_cost: -0.5,
            same_first_letter: 1.0,
            same_skeleton: 1.0,
            name_typed_in_lower_case: -1.0,
            is_abbreviation: -2.0,
            fragment_shortness: -4.0,
            // As likely as a word in a million that is an edit and a half away.
            is_none: -16.0,
            ..Features::new_zeroed()
        }));
        // One unit, which raises "none of these" for a word with a capital: it may be a name.
        let name = Features {
            is_none: 1.0,
            typed_has_capital: 1.0,
            ..Features::new_zeroed()
        };
        for (weights, weight) in ranking
            .hidden
            .iter_mut()
            .zip::<[f32; FEATURES]>(transmute!(name))
        {
            weights[0] = weight;
        }
        (ranking.biases[0], ranking.outputs[0]) = (-1.0, 2.0);
        ranking
    }

    /// Loads a file that `spelld train` wrote.
    pub fn load(path: &Path) -> Result<Self, DictionaryError> {
        DictionaryError::reading(path, |bytes| {
            let file = Bytes::from(bytes);
            match FileReader::open(file.clone()).and_then(|_| Self::open_trusted(file)) {
                Err(FormatError::Magic | FormatError::Section(REWRITES)) => {
                    Err(DictionaryError::NotModel)
                }
                opened => Ok(opened?),
            }
        })
    }

    pub(crate) fn open_trusted(file: Bytes) -> Result<Self, FormatError> {
        let sections = FileReader::open_trusted(file.clone())?;
        Ok(Self {
            rewrites: Rewrites::open(&sections, REWRITES)?,
            shortlist: weights(&sections, SHORTLIST)?,
            ranking: Box::new(weights(&sections, RANKING)?),
            file,
        })
    }

    /// The log score of typing `typed` for `choice`.
    pub(super) fn score(&self, typed: &mut Typed<'_>, choice: &Choice<'_>) -> f32 {
        self.ranking.score(&typed.features(choice, &self.rewrites))
    }

    /// The model's file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }
}

fn bytes_of<const N: usize, const H: usize>(network: &Network<N, H>) -> Vec<u8> {
    network
        .clone()
        .weights()
        .flat_map(|weight| weight.to_le_bytes())
        .collect()
}

fn weights<const N: usize, const H: usize>(
    file: &FileReader,
    tag: Tag,
) -> Result<Network<N, H>, FormatError> {
    // Far above any fitted weight, and low enough that no score overflows.
    const LARGEST: f32 = 1e6;
    let stored = Column::<F32>::open(file, tag)?;
    let mut network = Network::sum([0.0; N]);
    if stored.len() != network.weights().count()
        || !stored.iter().all(|weight| weight.get().abs() < LARGEST)
    {
        return Err(FormatError::Section(tag));
    }
    network
        .weights()
        .zip(stored.iter())
        .for_each(|(weight, stored)| *weight = stored.get());
    Ok(network)
}
