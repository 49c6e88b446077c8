//! Reads and changes a file of words under its lock, so that a crash leaves no half of a word.
//!
//! A last line with no end may be a person's, so it cannot be the sign of a torn write. Instead,
//! an append first takes its room as NULs and then fills them. A file that ends in NULs was being
//! appended to, and the line that they cut short is no part of it.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use spelld_watch::Stamp;

use super::rows::is_utf8;

/// An open file, whose lock is held until it is dropped.
pub struct Locked {
    file: File,
    /// With no symbolic links, which replacing the file would break.
    path: PathBuf,
}

impl Locked {
    /// `None` if there is no such file to be seen, as in another user's home folder.
    pub fn to_read(path: &Path) -> io::Result<Option<Self>> {
        use ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
        match fs::metadata(path).map_err(|error| error.kind()) {
            Err(NotFound | NotADirectory | PermissionDenied | InvalidFilename) => Ok(None),
            _ => Self::open(path, || File::open(path), File::lock_shared).map(Some),
        }
    }

    /// Makes the file and its folder if they are missing.
    pub fn to_write(path: &Path) -> io::Result<Self> {
        let mut folder = DirBuilder::new();
        (folder.recursive(true).mode(0o700)).create(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        options.read(true).write(true).create(true);
        Self::open(path, || options.open(path), File::lock)
    }

    fn open(
        path: &Path,
        open: impl Fn() -> io::Result<File>,
        lock: fn(&File) -> io::Result<()>,
    ) -> io::Result<Self> {
        loop {
            // Opening a pipe would wait, and reading a device might never end.
            if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
                return Err(io::Error::other("it is not a regular file"));
            }
            let file = open()?;
            lock(&file)?;
            // Whoever held the lock may have put another file in this one's place.
            let opened = Stamp::from(file.metadata()?);
            if Stamp::of(path).is_some_and(|named| named.is_same_file(&opened)) {
                let path = fs::canonicalize(path)?;
                return Ok(Self { file, path });
            }
        }
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        self.file.metadata().map(Stamp::from)
    }

    /// The content, without what a crash left of an append.
    pub fn read(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        bytes.truncate(whole_length(&bytes));
        Ok(bytes)
    }

    /// Puts `line_end` and `rows` after the content, which is `length` bytes long, or else fails
    /// and changes nothing.
    pub fn append(&mut self, length: usize, line_end: &str, rows: &str) -> io::Result<()> {
        let length = length as u64;
        let mut end = File::options().append(true).open(&self.path)?;
        let mut last = [0xff];
        if let Some(at) = self.file.metadata()?.len().checked_sub(1) {
            self.file.read_exact_at(&mut last, at)?;
        }
        if last == [0] {
            self.file.set_len(length)?;
        }
        let mut append = || {
            // In one step with finding the end, which a shell's `>>` may have moved.
            end.write_all(&[line_end.as_bytes(), &vec![0; rows.len()]].concat())?;
            let start = end.stream_position()?.saturating_sub(rows.len() as u64);
            self.file.write_all_at(rows.as_bytes(), start)?;
            self.file.sync_data()
        };
        append().inspect_err(|_| _ = self.file.set_len(length))
    }

    /// Puts a new file with this content in its place, unless it has changed since `read`.
    pub fn replace(&mut self, read: Option<Stamp>, content: &[u8]) -> io::Result<()> {
        // The lock's holder alone drafts, so one name serves, and crashes leave no heap of them.
        let name = self.path.with_added_extension("spelld-draft");
        let _ = fs::remove_file(&name);
        let mut draft = tempfile::Builder::new()
            .prefix(name.file_name().unwrap_or_default())
            .rand_bytes(0)
            .tempfile_in(self.path.parent().unwrap_or(&self.path))?;
        let old = self.file.metadata()?;
        // Only root may give a file away, and only a member may choose its group.
        let _ = fchown(&draft, Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file_mut().write_all(content)?;
        draft.as_file().sync_all()?;
        draft.as_file().lock()?;
        if Stamp::of(&self.path) != read {
            return Err(io::Error::other("another program changed it meanwhile"));
        }
        self.file = draft.persist(&self.path)?;
        Ok(())
    }

    /// Makes the content durable, and the names that lead to it, which may be new.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()?;
        let mut folders = self.path.ancestors().skip(1);
        // Those further up may be closed to this user.
        folders.try_for_each(
            |folder| match File::open(folder).map(|open| open.sync_all()) {
                Ok(Err(error)) if Some(folder) == self.path.parent() => Err(error),
                _ => Ok(()),
            },
        )
    }
}

fn whole_length(bytes: &[u8]) -> usize {
    let written = bytes.iter().rposition(|&byte| byte != 0);
    let written = &bytes[..written.map_or(0, |last| last + 1)];
    // NULs elsewhere are those of UTF-16, or of something that is not text.
    if written.len() == bytes.len() || written.contains(&0) || !is_utf8(bytes) {
        return bytes.len();
    }
    let line_end = written.iter().rposition(|&byte| byte == b'\n');
    line_end.map_or(0, |last| last + 1)
}
