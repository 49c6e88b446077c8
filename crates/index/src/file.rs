//! The container of a compiled dictionary: named sections under a magic number, a version and a
//! checksum. Numbers are little-endian.
//!
//! ```text
//! magic [8]   version u32   CRC-32 of all that follows u32   { tag [4]   length u64   bytes }*
//! ```

use bytes::{Buf, Bytes};

/// Starts with a byte that no UTF-8 text starts with, so no word list is taken for a compiled file.
const MAGIC: &[u8; 8] = b"\x89spelld\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;

/// The name of a section.
pub type Tag = [u8; 4];

/// Why some bytes are not a usable compiled dictionary.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    /// The magic number is absent.
    #[error("not a compiled dictionary")]
    Magic,
    /// The format is not one that this release knows.
    #[error("format version {found}, but this spelld reads version {VERSION}: upgrade spelld")]
    Version {
        /// The version in the file.
        found: u32,
    },
    /// The file ends in the middle of a header or a section.
    #[error("corrupt: the file is truncated")]
    Truncated,
    /// The content is not what was written.
    #[error("corrupt or truncated: the checksum is {found:08x}, expected {expected:08x}")]
    Checksum {
        /// The checksum in the header.
        expected: u32,
        /// The checksum of the content.
        found: u32,
    },
    /// A section is missing or does not fit the others.
    #[error("corrupt: section `{}` is missing or malformed", .0.escape_ascii())]
    Section(Tag),
    /// A section would pass what its 32-bit offsets can address.
    #[error("too large: section `{}` would pass 4 GiB", .0.escape_ascii())]
    TooLarge(Tag),
}

/// Whether `bytes` claim to be a compiled dictionary, whole or not.
pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Collects sections into a file.
pub struct FileWriter(Vec<u8>);

impl Default for FileWriter {
    fn default() -> Self {
        Self([&MAGIC[..], &VERSION.to_le_bytes(), &[0; 4]].concat())
    }
}

impl FileWriter {
    /// Appends a section.
    pub fn add(&mut self, tag: Tag, content: &[u8]) {
        self.0.extend(tag);
        self.0.extend((content.len() as u64).to_le_bytes());
        self.0.extend(content);
    }

    /// Returns the file's bytes.
    pub fn finish(mut self) -> Bytes {
        let checksum = crc32fast::hash(&self.0[HEADER_BYTES..]);
        self.0[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        self.0.into_boxed_slice().into()
    }
}

/// The sections of a file. They share its bytes: nothing is copied.
pub struct FileReader(Vec<(Tag, Bytes)>);

impl FileReader {
    /// Opens a file from outside, checking its checksum.
    pub fn open(file: Bytes) -> Result<Self, FormatError> {
        let (expected, body) = split_header(file)?;
        let found = crc32fast::hash(&body);
        if found != expected {
            return Err(FormatError::Checksum { expected, found });
        }
        split_sections(body)
    }

    /// Opens a file that this program made or embeds, without reading all of it.
    pub fn open_trusted(file: Bytes) -> Result<Self, FormatError> {
        split_sections(split_header(file)?.1)
    }

    /// Every section, in the file's order.
    pub fn sections(&self) -> impl Iterator<Item = (Tag, &[u8])> {
        self.0.iter().map(|(tag, content)| (*tag, &content[..]))
    }

    /// The content of a section.
    pub fn section(&self, tag: Tag) -> Result<Bytes, FormatError> {
        let found = self.0.iter().find(|(name, _)| *name == tag);
        Ok(found.ok_or(FormatError::Section(tag))?.1.clone())
    }
}

fn split_header(mut file: Bytes) -> Result<(u32, Bytes), FormatError> {
    if !is_compiled(&file) {
        return Err(FormatError::Magic);
    }
    if file.len() < HEADER_BYTES {
        return Err(FormatError::Truncated);
    }
    file.advance(MAGIC.len());
    match file.get_u32_le() {
        VERSION => Ok((file.get_u32_le(), file)),
        found => Err(FormatError::Version { found }),
    }
}

fn split_sections(mut body: Bytes) -> Result<FileReader, FormatError> {
    let mut sections = Vec::new();
    while !body.is_empty() {
        let tag = body.try_get_u32_le().map(u32::to_le_bytes);
        match (tag, body.try_get_u64_le()) {
            (Ok(tag), Ok(length)) if length <= body.len() as u64 => {
                sections.push((tag, body.split_to(length as usize)));
            }
            _ => return Err(FormatError::Truncated),
        }
    }
    Ok(FileReader(sections))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut file = FileWriter::default();
        file.add(*b"aaaa", b"first");
        file.add(*b"bbbb", b"");
        file.finish().into()
    }

    #[test]
    fn sections_come_back() {
        let file = FileReader::open(sample().into()).unwrap();
        assert_eq!(file.section(*b"aaaa").unwrap(), &b"first"[..]);
        assert!(file.section(*b"bbbb").unwrap().is_empty());
        assert!(file.section(*b"cccc").is_err());
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_refused() {
        let whole = sample();
        for at in 0..whole.len() {
            assert!(FileReader::open(whole[..at].to_vec().into()).is_err());
            for bit in 0..8 {
                let mut flipped = whole.clone();
                flipped[at] ^= 1 << bit;
                assert!(FileReader::open(flipped.into()).is_err());
            }
        }
    }

    #[test]
    fn a_later_version_is_named() {
        let mut file = sample();
        file[MAGIC.len()] = 9;
        let error = FileReader::open(file.into()).err().unwrap();
        assert!(matches!(error, FormatError::Version { found: 9 }));
    }
}
