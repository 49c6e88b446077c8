//! Finds plugin files, decides whether to trust them, and copies them out of others' reach.

use std::{
    env::consts::DLL_EXTENSION,
    fs::{self, DirBuilder, File, Metadata},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use tempfile::TempPath;

use crate::LoadError;

/// The shared libraries in `folder` whose names start with `prefix`, sorted. Hidden files are left
/// out: tools write to those, then rename them.
pub fn libraries(folder: &Path, prefix: &str) -> Result<Vec<PathBuf>, LoadError> {
    let mut paths = fs::read_dir(folder)
        .and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.path()))
                .collect::<io::Result<Vec<_>>>()
        })
        .map_err(LoadError::io("read the plugin folder", folder))?;
    paths.retain(|path| {
        let name = name(path);
        name.starts_with(prefix)
            && !name.starts_with('.')
            && path
                .extension()
                .is_some_and(|extension| extension == DLL_EXTENSION)
    });
    paths.sort();
    Ok(paths)
}

/// The last part of `path`, as users are shown it.
pub fn name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Text from outside, made safe for one line of a log or a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Refuses a folder in which another user could put code.
pub fn check_folder(folder: &Path) -> Result<(), LoadError> {
    check_trust(
        folder,
        &fs::metadata(folder).map_err(LoadError::io("read", folder))?,
    )
}

/// Reads a whole shared library that no other user could have written.
pub fn read_library(path: &Path) -> Result<Vec<u8>, LoadError> {
    let unreadable = LoadError::io("read", path);
    // Opening a pipe would otherwise wait for a writer.
    let mut file = File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)
        .map_err(&unreadable)?;
    // Asking the open file leaves no moment in which to swap it for another.
    let metadata = file.metadata().map_err(&unreadable)?;
    if !metadata.is_file() {
        return Err(LoadError::NotALibrary);
    }
    check_trust(path, &metadata)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(&unreadable)?;

    if bytes.is_empty() {
        return Err(LoadError::Truncated("it is empty".into()));
    }
    // The system's loader meets a truncated file with a bus error, or does not notice.
    object::FileKind::parse(&*bytes).map_err(|_| LoadError::NotALibrary)?;
    object::File::parse(&*bytes).map_err(|error| LoadError::Truncated(error.to_string()))?;
    Ok(bytes)
}

/// Makes the state folder, owner-only, if it is missing, and refuses one that others control.
pub fn prepare_state_dir(state_dir: &Path) -> Result<(), LoadError> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(state_dir)
        .map_err(LoadError::io("make the state folder", state_dir))?;
    check_folder(state_dir)
}

/// Writes `library` to an owner-only file, which is removed when the result is dropped.
///
/// Overwriting a loaded file crashes the process, and opening a name a second time gives the old
/// code, so each load gets a file of its own. The temporary folder may be mounted `noexec`.
pub fn private_copy(library: &[u8], state_dir: &Path) -> Result<TempPath, LoadError> {
    static COPIES_MADE: AtomicU64 = AtomicU64::new(0);

    let unwritable = LoadError::io("copy it to the state folder", state_dir);
    prepare_state_dir(state_dir)?;
    let prefix = format!(".plugin-{}-", COPIES_MADE.fetch_add(1, Ordering::Relaxed));
    let mut copy = tempfile::Builder::new()
        .prefix(&prefix)
        .tempfile_in(state_dir)
        .map_err(&unwritable)?;
    copy.write_all(library).map_err(&unwritable)?;
    Ok(copy.into_temp_path())
}

fn check_trust(path: &Path, metadata: &Metadata) -> Result<(), LoadError> {
    check_owner_and_mode(
        path,
        metadata.uid(),
        metadata.mode(),
        rustix::process::geteuid().as_raw(),
    )
}

fn check_owner_and_mode(path: &Path, owner: u32, mode: u32, user: u32) -> Result<(), LoadError> {
    const ROOT: u32 = 0;
    const WRITABLE_BY_OTHERS: u32 = 0o002;
    if owner != user && owner != ROOT {
        Err(LoadError::ForeignOwner {
            path: path.into(),
            owner,
        })
    } else if mode & WRITABLE_BY_OTHERS != 0 {
        Err(LoadError::WorldWritable(path.into()))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Only root can give a real file away.
    #[test]
    fn only_the_user_and_root_are_trusted() {
        let owned_by = |owner| check_owner_and_mode(Path::new("a.so"), owner, 0o755, 1000);
        assert!(owned_by(1000).is_ok());
        assert!(owned_by(0).is_ok());
        assert!(matches!(
            owned_by(1001),
            Err(LoadError::ForeignOwner { owner: 1001, .. })
        ));
    }
}
