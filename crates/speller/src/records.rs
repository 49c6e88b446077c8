//! What a compiled dictionary stores of each key and of its spellings.

use spelld_index::Tag;
use zerocopy::little_endian::{F32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, Unaligned};

pub const KEY_RECORDS: Tag = *b"krec";
pub const SPELLING_RECORDS: Tag = *b"srec";
pub const SPELLING_TEXTS: [Tag; 2] = [*b"stxt", *b"soff"];
pub const LANGUAGE: Tag = *b"lang";
/// In the text of a flagged spelling, it stands before the replacement.
pub const REPLACED_BY: char = '\t';

/// What ranking needs of a key, kept together so that a candidate costs one cache miss.
#[derive(FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C)]
pub struct KeyRecord {
    /// Of the spellings that may be suggested; minus infinity if there is none.
    pub log_frequency: F32,
    /// Most keys are their own and only spelling, and this is its count. For the rest it is
    /// [`KeyRecord::LISTED`] plus the number of their first spelling record.
    pub count_or_spellings: U32,
}

impl KeyRecord {
    pub const LISTED: u32 = 1 << 31;

    pub fn first_listed(&self) -> Option<u32> {
        self.count_or_spellings.get().checked_sub(Self::LISTED)
    }
}

#[derive(FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C)]
pub struct SpellingRecord {
    pub count: U64,
    pub flags: u8,
}

impl SpellingRecord {
    pub const NEVER_SUGGEST: u8 = 1;
    /// The next record is another spelling of the same key.
    pub const MORE: u8 = 2;
    pub const KEEP_CASE: u8 = 4;
    pub const FLAGGED: u8 = 8;

    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
