//! Finds the keys that sound like a word: an index of skeletons, each with its commonest keys.

use bytes::Bytes;
use spelld_index::{Column, Edits, FileReader, FileWriter, FormatError, Index, Reach, Tag};
use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use super::sound::Sound;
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
                text.push_str(&sound.skeleton);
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

    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    pub fn warm(&self) {
        self.skeletons.warm();
    }

    /// For each skeleton that is exactly `edits` from this one, its keys, commonest first.
    pub fn alikes(
        &self,
        skeleton: &str,
        edits: u8,
    ) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        let mut found = Vec::new();
        self.skeletons
            .search(skeleton, Reach::within(edits, Edits::WithSwaps), &mut found);
        found
            .into_iter()
            .filter(move |found| found.distance == edits)
            .map(|found| {
                let [start, end] =
                    [0, 1].map(|side| self.offsets[found.id as usize + side].get() as usize);
                self.ids
                    .get(start..end)
                    .unwrap_or_default()
                    .iter()
                    .map(|id| id.get())
            })
    }
}
