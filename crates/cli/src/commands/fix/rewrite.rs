//! Replaces a file with its corrected self, if that differs and nobody else has changed the file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::sink::Sink;
use crate::target::Draft;

pub struct Rewrite {
    /// With symbolic links resolved.
    path: PathBuf,
    version: Version,
    /// The bytes before the first edit.
    kept: u64,
    /// Made at the first edit, so that a correct file costs no writing.
    draft: Option<Draft>,
}

/// Differs after a file is written to or replaced.
#[derive(PartialEq)]
struct Version {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Version {
    fn of(path: &Path) -> Result<Self> {
        let file = fs::metadata(path)?;
        ensure!(file.is_file(), "it is not a regular file");
        Ok(Self {
            inode: file.ino(),
            size: file.size(),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}

impl Rewrite {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self {
            version: Version::of(path)?,
            path: fs::canonicalize(path)?,
            kept: 0,
            draft: None,
        })
    }

    fn start_draft(&self) -> Result<Draft> {
        let mut draft = Draft::new(&self.path).context("cannot write in its folder")?;
        io::copy(&mut File::open(&self.path)?.take(self.kept), &mut draft)?;
        Ok(draft)
    }
}

impl Sink for Rewrite {
    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.draft {
            Some(draft) => draft.write_all(bytes)?,
            None => self.kept += bytes.len() as u64,
        }
        Ok(())
    }

    fn replace(&mut self, _: &[u8], new: &[u8]) -> Result<()> {
        if self.draft.is_none() {
            self.draft = Some(self.start_draft()?);
        }
        self.keep(new)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Some(draft) = self.draft else {
            return Ok(());
        };
        draft.commit_if(|| {
            let is_same = Version::of(&self.path)? == self.version;
            ensure!(
                is_same,
                "it changed while it was being corrected; run again"
            );
            Ok(())
        })
    }
}
