//! The keys of a dictionary: exact look-up, and the choice between the two searches.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use fearless_simd::Level;
use fst::raw::{Builder, Fst};
use smallvec::SmallVec;

use crate::automaton::Automaton;
use crate::columns::Strings;
use crate::crown::Crown;
use crate::file::{FileReader, FileWriter, FormatError, Tag};
use crate::scan::Scan;
use crate::{Edits, MAX_BOUND, Match, Reach, prefix, verify, walk};

pub const FST: Tag = *b"kfst";
pub const KEYS: [Tag; 2] = [*b"ktxt", *b"koff"];

/// Up to this many keys, a walk costs less than building the scan's tables once.
const WALK_UP_TO: usize = 64;
/// What a search with no tables costs at each bound, roughly, as the number of keys whose tables
/// take as long to build.
const WALK_COST: [usize; MAX_BOUND as usize + 1] = [10, 1_500, 25_000, 200_000, 800_000];

/// A set of keys, each with an id.
pub struct Index {
    pub(crate) fst: Fst<Bytes>,
    pub(crate) keys: Strings,
    scan: OnceLock<Scan>,
    crown: OnceLock<Crown>,
    /// The cost of the searches that have put off building a table.
    walked: AtomicUsize,
    level: Level,
}

impl Index {
    /// Adds an index of `keys`, which must be sorted and distinct, to `file`.
    pub fn write<'a>(
        file: &mut FileWriter,
        keys: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), FormatError> {
        Strings::write(file, KEYS, keys.clone())?;
        let mut fst = Builder::memory();
        for (id, key) in (0..).zip(keys) {
            fst.insert(key, id).map_err(|_| FormatError::Section(FST))?;
        }
        file.add(FST, fst.into_fst().as_bytes());
        Ok(())
    }

    /// Opens the index that [`Index::write`] added to a file. If the file is from outside, call
    /// [`Index::verify`] before anything else.
    pub fn open(file: &FileReader) -> Result<Self, FormatError> {
        let keys = Strings::open(file, KEYS)?;
        let fst = Fst::new(file.section(FST)?)
            .ok()
            .filter(|fst| fst.len() == keys.count());
        let fst = fst.ok_or(FormatError::Section(FST))?;
        Ok(Self {
            fst,
            keys,
            scan: OnceLock::new(),
            crown: OnceLock::new(),
            walked: AtomicUsize::new(0),
            level: Level::new(),
        })
    }

    /// Checks that the FST is well formed and holds just the keys, in time linear in their text.
    /// Other methods may panic on an index that fails this.
    pub fn verify(&self) -> Result<(), FormatError> {
        let agrees = verify::agrees(&self.fst, &self.keys);
        agrees.then_some(()).ok_or(FormatError::Section(FST))
    }

    /// The keys, numbered by their ids.
    #[inline]
    pub fn keys(&self) -> &Strings {
        &self.keys
    }

    /// The id of `key`.
    pub fn id(&self, key: &str) -> Option<u32> {
        let id = u32::try_from(self.fst.get(key)?.value()).ok()?;
        Some(id).filter(|&id| (id as usize) < self.keys.count())
    }

    /// Builds the search tables now, instead of during the first searches.
    pub fn warm(&self) {
        if self.keys.count() > WALK_UP_TO {
            self.scan().warm(&self.keys);
        }
    }

    /// Appends to `found` every key in `reach` of `query`, in no set order.
    ///
    /// # Panics
    ///
    /// If the bound is over [`MAX_BOUND`].
    pub fn search(&self, query: &str, reach: Reach, found: &mut Vec<Match>) {
        let Reach {
            bound,
            edits,
            same_initial,
        } = reach;
        assert!(bound <= MAX_BOUND, "bound {bound} is over {MAX_BOUND}");
        if bound == 0 {
            return found.extend(self.id(query).map(|id| Match { id, distance: 0 }));
        }
        let query: SmallVec<[char; 64]> = query.chars().collect();
        let first = found.len();
        if self.keys.count() <= WALK_UP_TO || self.puts_off(&self.scan, bound) {
            walk::search(&self.fst, &Automaton::new(&query, bound, edits), found);
        } else {
            self.scan()
                .search(self.level, &self.keys, &query, reach, found);
        }
        if same_initial {
            self.keys.fetch(found[first..].iter().map(|found| found.id));
            let differs = |found: &mut Match| {
                self.keys.get(found.id).chars().next() != query.first().copied()
            };
            found.extract_if(first.., differs).for_each(drop);
        }
    }

    /// A `table` is built only once searching without has cost as much, so a process that corrects
    /// or completes one word never builds it.
    fn puts_off<T>(&self, table: &OnceLock<T>, bound: u8) -> bool {
        let cost = WALK_COST[usize::from(bound)];
        table.get().is_none()
            && self.walked.fetch_add(cost, Ordering::Relaxed) + cost <= self.keys.count()
    }

    /// The keys that `text` starts with, shortest first: each one's length in bytes, and its id.
    pub fn prefixes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, u32)> + 'a {
        walk::prefixes(&self.fst, text)
    }

    /// The ids of the keys that start with something within `bound` edits of `query`, as rising
    /// ranges that do not overlap.
    ///
    /// # Panics
    ///
    /// If the bound is over [`MAX_BOUND`].
    pub fn starting_near(&self, query: &str, bound: u8, edits: Edits) -> Vec<Range<u32>> {
        assert!(bound <= MAX_BOUND, "bound {bound} is over {MAX_BOUND}");
        if self.puts_off(&self.crown, bound) {
            return prefix::search(&Crown::bare(self.fst.clone()), query, bound, edits);
        }
        prefix::search(self.crown(), query, bound, edits)
    }

    /// Builds the table of [`Index::starting_near`] now, instead of during its first calls.
    pub fn warm_starts(&self) {
        self.crown();
    }

    fn crown(&self) -> &Crown {
        self.crown
            .get_or_init(|| Crown::new(self.fst.clone(), &self.keys))
    }

    pub(crate) fn scan(&self) -> &Scan {
        self.scan.get_or_init(|| Scan::new(&self.keys))
    }
}
