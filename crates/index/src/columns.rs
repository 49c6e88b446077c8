//! Arrays of records and of strings, read in place from a file's sections.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use bytes::Bytes;
use bytestring::ByteString;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, Unaligned};

use crate::file::{FileReader, FileWriter, FormatError, Tag};

/// A section seen as a slice of `T`.
pub struct Column<T> {
    bytes: Bytes,
    record: PhantomData<T>,
}

impl<T: FromBytes + Immutable + Unaligned> Column<T> {
    /// Opens the section `tag`.
    pub fn open(file: &FileReader, tag: Tag) -> Result<Self, FormatError> {
        let bytes = file.section(tag)?;
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Err(FormatError::Section(tag));
        }
        let record = PhantomData;
        Ok(Self { bytes, record })
    }

    /// Brings the records `at` into the cache together, which is faster than one by one.
    #[inline]
    pub fn fetch(&self, at: impl Iterator<Item = u32>)
    where
        T: IntoBytes,
    {
        fetch(self, at);
    }
}

/// Reads a byte of each record `at`. In so short a loop, the processor waits for many at once.
#[inline]
fn fetch<T: IntoBytes + Immutable>(records: &[T], at: impl Iterator<Item = u32>) {
    let bytes = at.filter_map(|at| records.get(at as usize)?.as_bytes().first());
    black_box(bytes.fold(0, |sum, byte| sum ^ byte));
}

impl<T: FromBytes + Immutable + Unaligned> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        <[T]>::ref_from_bytes(&self.bytes).expect("`open` checked the length")
    }
}

/// Numbered strings, in two sections: their text end to end, and the offsets between them.
pub struct Strings {
    text: ByteString,
    offsets: Column<U32>,
}

impl Strings {
    /// Adds the two sections to `file`.
    pub fn write<'a>(
        file: &mut FileWriter,
        [text_tag, offsets_tag]: [Tag; 2],
        strings: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), FormatError> {
        let mut text = String::new();
        let mut offsets = vec![U32::ZERO];
        for string in strings {
            text.push_str(string);
            let end = u32::try_from(text.len()).map_err(|_| FormatError::TooLarge(text_tag))?;
            offsets.push(end.into());
        }
        file.add(text_tag, text.as_bytes());
        file.add(offsets_tag, offsets.as_bytes());
        Ok(())
    }

    /// Opens the sections that [`Strings::write`] made.
    pub fn open(file: &FileReader, [text_tag, offsets_tag]: [Tag; 2]) -> Result<Self, FormatError> {
        let text = ByteString::try_from(file.section(text_tag)?);
        let text = text.map_err(|_| FormatError::Section(text_tag))?;
        let offsets = Column::<U32>::open(file, offsets_tag)?;
        let ascending = offsets.is_sorted_by_key(|offset| offset.get());
        let between_chars = |offset: &U32| text.is_char_boundary(offset.get() as usize);
        if offsets.is_empty() || !ascending || !offsets.iter().all(between_chars) {
            return Err(FormatError::Section(offsets_tag));
        }
        Ok(Self { text, offsets })
    }

    /// How many strings there are.
    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The string numbered `id`, which must be below [`Strings::count`].
    #[inline(always)]
    pub fn get(&self, id: u32) -> &str {
        let ends = &self.offsets[id as usize..id as usize + 2];
        &self.text[ends[0].get() as usize..ends[1].get() as usize]
    }

    /// The strings `ids` as bytes, which is faster than getting each.
    #[inline]
    pub(crate) fn bytes(&self, ids: Range<u32>) -> impl Iterator<Item = &[u8]> {
        let ends = self.offsets[ids.start as usize..=ids.end as usize].array_windows();
        let text = str::as_bytes(&self.text);
        ends.map(|[start, end]| &text[start.get() as usize..end.get() as usize])
    }

    /// Brings the strings `ids` into the cache together, which is faster than one by one.
    #[inline]
    pub fn fetch(&self, ids: impl Iterator<Item = u32> + Clone) {
        let offsets = &*self.offsets;
        self.offsets.fetch(ids.clone());
        fetch(
            str::as_bytes(&self.text),
            ids.map(|id| offsets[id as usize].get()),
        );
    }

    /// All the strings, end to end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count() as u32).map(|id| self.get(id))
    }
}
