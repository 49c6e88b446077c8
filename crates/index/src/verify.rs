//! Holds an FST from outside to its list of keys.
//!
//! Every path is walked in order, and must spell the next key. Anything else ends the walk at once,
//! so the time is in proportion to the keys, however many paths a crafted FST has. Words that
//! inflect alike share their last nodes, so below a node met before, only the keys are compared.

use std::iter::zip;
use std::ops::Range;

use bytes::Bytes;
use fst::raw::{Fst, Node};

use crate::columns::Strings;
use crate::layout::{self, UNTABLED_EDGES};

/// Searches recurse once for each character, and the scan has tables for each length.
pub const MAX_KEY_BYTES: usize = 1024;

/// How many nodes are remembered. A few thousand endings make up most of a language.
const REMEMBERED: usize = 1 << 14;

/// Whether `fst` holds just these `keys`, and gives each node the id of its first one.
pub fn agrees(fst: &Fst<Bytes>, keys: &Strings) -> bool {
    let bytes = fst.as_bytes();
    let mut walk = Walk {
        fst,
        keys,
        path: Vec::new(),
        next_id: 0,
        seen: vec![None; (keys.count() + 1).next_power_of_two().min(REMEMBERED)],
    };
    layout::is_known(bytes)
        && u32::try_from(bytes.len()).is_ok()
        && root_address(bytes).and_then(|root| walk.visit(root)) == Some(())
        && walk.next_id as usize == keys.count()
}

/// It stands last but for a checksum. The `fst` crate gives it only by reading that node.
fn root_address(fst: &[u8]) -> Option<usize> {
    let (rest, _checksum) = fst.split_last_chunk::<4>()?;
    u64::from_le_bytes(*rest.last_chunk()?).try_into().ok()
}

struct Walk<'a> {
    fst: &'a Fst<Bytes>,
    keys: &'a Strings,
    path: Vec<u8>,
    next_id: u32,
    /// The last node of each remainder of an address.
    seen: Vec<Option<Seen>>,
}

/// A node that has been walked, with the keys that it then stood for.
#[derive(Clone)]
struct Seen {
    address: u32,
    depth: u32,
    ids: Range<u32>,
}

impl Walk<'_> {
    fn visit(&mut self, address: usize) -> Option<()> {
        let slot = address & (self.seen.len() - 1);
        if let Some(seen) = self.seen[slot]
            .clone()
            .filter(|it| it.address as usize == address)
        {
            return self.revisit(seen);
        }
        let first_id = self.next_id;
        self.decode(address)?;
        self.seen[slot] = Some(Seen {
            address: address as u32,
            depth: self.path.len() as u32,
            ids: first_id..self.next_id,
        });
        Some(())
    }

    /// The next keys must be the path, followed by the endings that the node had before.
    fn revisit(&mut self, Seen { depth, ids, .. }: Seen) -> Option<()> {
        let end = self.next_id as usize + ids.len();
        require(end <= self.keys.count())?;
        let next = std::mem::replace(&mut self.next_id, end as u32)..end as u32;
        let is_alike = |(earlier, key): (&[u8], &[u8])| {
            let ending = &earlier[depth as usize..];
            // Most endings are a few bytes, which a loop compares faster than a call does.
            let has_ending = |rest: &[u8]| rest.iter().eq(ending);
            key.len() <= MAX_KEY_BYTES && key.strip_prefix(&*self.path).is_some_and(has_ending)
        };
        require(zip(self.keys.bytes(ids), self.keys.bytes(next)).all(is_alike))
    }

    fn decode(&mut self, address: usize) -> Option<()> {
        require(self.path.len() <= MAX_KEY_BYTES && layout::is_node(self.fst.as_bytes(), address))?;
        let (node, first_id) = (self.fst.node(address), self.next_id);
        if node.is_final() {
            require((first_id as usize) < self.keys.count() && node.final_output().is_zero())?;
            require(self.keys.get(first_id).as_bytes() == self.path)?;
            self.next_id += 1;
        }
        require(node.len() <= UNTABLED_EDGES || has_true_table(&node))?;
        let mut last_label = None;
        for edge in node.transitions() {
            require(last_label.replace(edge.inp) < Some(edge.inp))?;
            require(edge.out.value() == u64::from(self.next_id - first_id))?;
            self.path.push(edge.inp);
            self.visit(edge.addr)?;
            self.path.pop();
        }
        // Only the root of an empty index leads to no key.
        require(self.next_id > first_id || self.path.is_empty())
    }
}

fn has_true_table(node: &Node<'_>) -> bool {
    let tabled = (0..=u8::MAX).filter_map(|label| Some((node.find_input(label)?, label)));
    tabled.eq(node.transitions().map(|edge| edge.inp).enumerate())
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

#[cfg(test)]
mod tests {
    use fst::raw::Builder;

    use super::*;
    use crate::index::{FST, KEYS};
    use crate::{Edits, FileReader, FileWriter, Index, Reach};

    fn fst_of<'a>(entries: impl IntoIterator<Item = (&'a str, u64)>) -> Vec<u8> {
        let mut fst = Builder::memory();
        for (key, id) in entries {
            fst.insert(key, id).unwrap();
        }
        fst.into_inner().unwrap()
    }

    fn ranked(keys: &[&str]) -> Vec<u8> {
        fst_of(keys.iter().copied().zip(0..))
    }

    fn verified(fst: &[u8], keys: &[&str]) -> Option<Index> {
        let mut file = FileWriter::default();
        Strings::write(&mut file, KEYS, keys.iter().copied()).unwrap();
        file.add(FST, fst);
        let index = Index::open(&FileReader::open(file.finish()).unwrap()).ok()?;
        index.verify().is_ok().then_some(index)
    }

    #[test]
    fn an_fst_must_hold_its_keys_and_their_ranks() {
        assert!(verified(&ranked(&[]), &[]).is_some());
        assert!(verified(&ranked(&[""]), &[""]).is_some());
        let fst = ranked(&["a", "ab", "b"]);
        assert!(verified(&fst, &["a", "ab", "b"]).is_some());
        for keys in [["a", "ac", "b"], ["a", "b", "ab"], ["a", "a", "b"]] {
            assert!(verified(&fst, &keys).is_none(), "{keys:?}");
        }
        let alike = ranked(&["ax", "axy", "bx", "bxy"]);
        assert!(verified(&alike, &["ax", "axy", "bx", "bxy"]).is_some());
        for last in ["bxz", "cxy", "bxyy"] {
            assert!(verified(&alike, &["ax", "axy", "bx", last]).is_none());
        }
        for ids in [[0, 1, 3], [1, 0, 2], [0, 0, 2], [1, 2, 3]] {
            let fst = fst_of(["a", "ab", "b"].into_iter().zip(ids));
            assert!(verified(&fst, &["a", "ab", "b"]).is_none(), "{ids:?}");
        }
    }

    #[test]
    fn no_key_is_deep_enough_to_overflow_the_stack() {
        for (length, is_taken) in [(MAX_KEY_BYTES, true), (200_000, false)] {
            let keys = [&*"a".repeat(length)];
            assert_eq!(verified(&ranked(&keys), &keys).is_some(), is_taken);
        }
    }

    #[test]
    fn with_any_byte_changed_an_fst_is_refused_or_answers_as_before() {
        // Every kind of node, and one with a table.
        let letters: Vec<_> = ('A'..='b').map(String::from).collect();
        let mut keys: Vec<&str> = letters.iter().map(|key| &**key).collect();
        keys.extend(["cat", "cats", "cut", "dog", "éa", "語"]);
        let answers = |index: &Index| {
            let mut found = Vec::new();
            index.search("ct", Reach::within(2, Edits::WithSwaps), &mut found);
            let ids: Vec<_> = keys.iter().chain(&["z"]).map(|key| index.id(key)).collect();
            (found, ids, index.starting_near("cax", 1, Edits::WithSwaps))
        };
        let whole = ranked(&keys);
        let expected = answers(&verified(&whole, &keys).unwrap());
        for at in 0..whole.len() {
            let flipped = (0..8).map(|bit| whole[at] ^ 1 << bit);
            for byte in flipped.chain([0, 1, 0x40, 0x80, 0xC0, 0xFF]) {
                let mut changed = whole.clone();
                changed[at] = byte;
                if let Some(index) = verified(&changed, &keys) {
                    assert_eq!(answers(&index), expected, "{byte} at {at}");
                }
            }
        }
    }
}
