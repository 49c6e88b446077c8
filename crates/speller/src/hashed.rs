//! A compact table from hashes to a few bytes, read in place with one cache miss.
//!
//! Only a 16-bit check of each hash is kept, so about one absent hash in 6,000 finds a value, and a
//! full bucket drops its least important entries. Both are far below the noise in the statistics
//! that it holds. Files store these hashes: changing [`mix`] changes their format.

use spelld_index::{Column, FileReader, FormatError, Tag};
use zerocopy::little_endian::U16;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, Unaligned};

const SLOTS: usize = 16;
/// Entries in a bucket, on average. About one in a hundred then overflows.
const LOAD: usize = 11;
/// Keeps a small table from losing any.
const SPARE_BUCKETS: usize = 64;

/// Folds `value` into `hash`.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    let product =
        u128::from(hash ^ 0xA076_1D64_78BD_642F) * u128::from(value ^ 0xE703_7ED1_A0B4_28DB);
    (product >> 64) as u64 ^ product as u64
}

/// The hash of a folded word.
pub fn hash_key(key: &str) -> u64 {
    let word = |chunk: &[u8]| {
        chunk
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    key.as_bytes().chunks(8).map(word).fold(1, mix)
}

#[derive(FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C)]
struct Bucket<const N: usize> {
    /// Zero marks a free slot.
    checks: [U16; SLOTS],
    values: [[u8; N]; SLOTS],
}

pub struct HashedTable<const N: usize>(Column<Bucket<N>>);

impl<const N: usize> HashedTable<N> {
    /// The bytes of a table of `entries`, which come most important first.
    pub fn bytes_of(entries: impl ExactSizeIterator<Item = (u64, [u8; N])>) -> Vec<u8> {
        let count = entries.len() / LOAD + SPARE_BUCKETS;
        let mut buckets: Vec<Bucket<N>> = (0..count).map(|_| Bucket::new_zeroed()).collect();
        for (hash, value) in entries {
            let (at, check) = place(hash, count);
            let Bucket { checks, values } = &mut buckets[at];
            if let Some(free) = checks
                .iter()
                .position(|&slot| slot == 0)
                .filter(|_| !checks.contains(&check))
            {
                (checks[free], values[free]) = (check, value);
            }
        }
        buckets.as_bytes().to_vec()
    }

    pub fn open(file: &FileReader, tag: Tag) -> Result<Self, FormatError> {
        Column::open(file, tag).map(Self)
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<[u8; N]> {
        let (at, check) = place(hash, self.0.len());
        let bucket = self.0.get(at)?;
        // No early exit, so that this is a few vector instructions.
        let slot = (1..).zip(bucket.checks).fold(0u16, |found, (slot, other)| {
            found | if other == check { slot } else { 0 }
        });
        bucket
            .values
            .get(usize::from(slot).checked_sub(1)?)
            .copied()
    }
}

#[inline]
fn place(hash: u64, buckets: usize) -> (usize, U16) {
    let at = ((hash >> 32) * buckets as u64) >> 32;
    (at as usize, (hash as u16).max(1).into())
}

#[cfg(test)]
mod tests {
    use spelld_index::FileWriter;

    use super::*;

    #[test]
    fn nearly_every_entry_is_found_and_nearly_nothing_else() {
        let entries = (0..50_000u32).map(|n| (mix(1, n.into()), (n as u16).to_le_bytes()));
        let mut file = FileWriter::default();
        file.add(*b"test", &HashedTable::bytes_of(entries.clone()));
        let table = HashedTable::open(&FileReader::open(file.finish()).unwrap(), *b"test").unwrap();
        let lost = |most| {
            entries
                .clone()
                .take(most)
                .filter(|&(hash, value)| table.get(hash) != Some(value))
                .count()
        };
        assert_eq!(lost(1_000), 0);
        assert!(lost(50_000) < 750);
        assert!(
            (0..50_000)
                .filter(|&n| table.get(mix(2, n)).is_some())
                .count()
                < 25
        );
    }
}
