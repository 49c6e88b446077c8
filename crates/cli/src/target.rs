//! A file that a command writes: whole or not at all, and never over one of its inputs.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub struct Target(PathBuf);

impl Target {
    /// An existing `path` may be a symbolic link, which is written through.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let is_target = |input| fs::canonicalize(input).is_ok_and(|input| input == target);
        ensure!(
            !inputs.into_iter().any(is_target),
            "{} is the input; name another file to write",
            path.display()
        );
        Ok(Self(target))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        replace(&self.0, bytes).with_context(|| format!("cannot write {}", self.0.display()))
    }
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.commit_if(|| Ok(()))
}

/// A file's next contents, written beside it. If dropped, it leaves no trace.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Draft {
    /// `path` must not be a symbolic link, which would be replaced.
    pub fn new(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        // As for any new file, the umask narrows this mode.
        let mode = existing.as_ref().map_or(0o666, |_| 0o600);
        let file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(path.parent().unwrap_or(path))?;
        if let Some(existing) = existing {
            ensure!(existing.is_file(), "it is not a regular file");
            // Only root may give a file away, and only a member may choose its group.
            let _ = fchown(&file, None, Some(existing.gid()));
            let _ = fchown(&file, Some(existing.uid()), None);
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self {
            file: BufWriter::new(file),
            path: path.to_owned(),
        })
    }

    /// Takes the file's place, unless `may_replace`, asked at the last moment, fails.
    pub fn commit_if(self, may_replace: impl FnOnce() -> Result<()>) -> Result<()> {
        let file = self.file.into_inner().map_err(IntoInnerError::into_error)?;
        file.as_file().sync_all()?;
        may_replace()?;
        file.persist(&self.path).map_err(io::Error::from)?;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
