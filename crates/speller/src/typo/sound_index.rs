//! Finds the keys that sound like a word: an index of skeletons, each with its commonest keys.

use bytes::Bytes;
use spelld_index::{Column, Edits, FileReader, FileWriter, FormatError, Index, Reach, Tag};
use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use super::sound::{self, Sound};
use crate::Dictionary;

const IDS: Tag = *b"wids";
const OFFSETS: Tag = *b"woff";

/// Rarer keys of one skeleton than these would never be among the best from afar.
const KEYS_PER_SKELETON: usize = 12;

pub struct SoundIndex {
    file: Bytes,
    skeletons: Index,
    /// Where in `ids` each skeleton's keys start, and the last one's end.
    offsets: Column<U32>,
    ids: Column<U32>,
}

impl SoundIndex {
    pub fn of(dictionary: &Dictionary) -> Self {
        let keys = dictionary.index().keys();
        let (mut sound, mut text) = (Sound::default(), String::new());
        let mut entries = Vec::with_capacity(keys.count());
        for (id, key) in (0u32..).zip(keys.iter()) {
            if let Some(log_frequency) = dictionary.log_frequency(id) {
                sound.read(key);
                entries.push((
                    text.len()..text.len() + sound.skeleton.len(),
                    log_frequency.abs().to_bits(),
                    id,
                ));
                text.push_str(sound::text(&sound.skeleton));
            }
        }
        entries
            .sort_unstable_by_key(|(skeleton, rarity, id)| (&text[skeleton.clone()], *rarity, *id));
        let groups = entries.chunk_by(|a, b| text[a.0.clone()] == text[b.0.clone()]);

        let (mut offsets, mut ids) = (vec![U32::ZERO], Vec::<U32>::new());
        for group in groups.clone() {
            ids.extend(
                group
                    .iter()
                    .take(KEYS_PER_SKELETON)
                    .map(|entry| U32::new(entry.2)),
            );
            offsets.push(U32::new(ids.len() as u32));
        }
        let mut file = FileWriter::default();
        file.add(OFFSETS, offsets.as_bytes());
        file.add(IDS, ids.as_bytes());
        Index::write(&mut file, groups.map(|group| &text[group[0].0.clone()]))
            .and_then(|()| Self::open(file.finish(), keys.count()))
            .expect("skeletons fit wherever their keys do")
    }

    /// Opens the index of a dictionary that has `keys` keys.
    pub fn open(file: Bytes, keys: usize) -> Result<Self, FormatError> {
        let sections = FileReader::open_trusted(file.clone())?;
        let skeletons = Index::open(&sections)?;
        let offsets = Column::<U32>::open(&sections, OFFSETS)?;
        let ids = Column::<U32>::open(&sections, IDS)?;
        if offsets.len() != skeletons.keys().count() + 1
            || ids.iter().any(|id| id.get() as usize >= keys)
        {
            return Err(FormatError::Section(IDS));
        }
        Ok(Self {
            file,
            skeletons,
            offsets,
            ids,
        })
    }

    pub fn verify(&self) -> Result<(), FormatError> {
        self.skeletons.verify()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    pub fn warm(&self) {
        self.skeletons.warm();
    }

    /// The `most` commonest keys of each skeleton that is exactly `edits` from this one.
    pub fn alikes(&self, skeleton: &str, edits: u8, most: usize) -> Vec<u32> {
        let mut found = Vec::with_capacity(64);
        self.skeletons
            .search(skeleton, Reach::within(edits, Edits::WithSwaps), &mut found);
        found.retain(|found| found.distance == edits);
        let skeletons = found.iter().map(|found| found.id);
        let start = |skeleton: u32| self.offsets[skeleton as usize].get();
        self.offsets.fetch(skeletons.clone());
        self.ids.fetch(skeletons.clone().map(start));
        let mut alikes = Vec::with_capacity(found.len() * most.min(KEYS_PER_SKELETON));
        for skeleton in skeletons {
            let ids = self
                .ids
                .get(start(skeleton) as usize..start(skeleton + 1) as usize);
            alikes.extend(ids.unwrap_or_default().iter().take(most).map(|id| id.get()));
        }
        alikes
    }
}
