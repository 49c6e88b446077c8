//! A file that a command writes: whole or not at all, and never over one of its inputs.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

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
    let folder = path.parent().unwrap_or(path);
    // As for any new file, the umask narrows this mode.
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(existing) = fs::metadata(path) {
        ensure!(existing.is_file(), "it is not a regular file");
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}
