//! Owns a Unix socket's file, which would otherwise outlive the process.
//!
//! A socket that refuses connections is stale, and is replaced. That test alone would let two
//! daemons that start together each remove the other's socket, so a daemon first locks
//! `PATH.lock`, and holds it until it ends.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixSocket, UnixStream};

/// The system lowers this to its own limit.
const BACKLOG: u32 = i32::MAX as u32;

/// Who may connect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ByUmask,
    OwnerOnly,
}

/// Removes the socket and its lock when dropped.
pub struct SocketFile {
    path: PathBuf,
    _lock: LockFile,
}

impl SocketFile {
    pub async fn bind(path: &Path, access: Access) -> io::Result<(UnixListener, Self)> {
        let lock = LockFile::acquire(path.with_added_extension("lock"))?;
        remove_if_stale(path).await?;
        let socket = UnixSocket::new_stream()?;
        socket.bind(path)?;
        let file = Self {
            path: path.to_owned(),
            _lock: lock,
        };
        // Nobody can connect before `listen`, so there is no moment with wider rights.
        if access == Access::OwnerOnly {
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
        }
        Ok((socket.listen(BACKLOG)?, file))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

struct LockFile {
    path: PathBuf,
    file: File,
}

impl LockFile {
    fn acquire(path: PathBuf) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self { path, file }),
            Err(TryLockError::WouldBlock) => Err(in_use()),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Ours is always empty. One with contents is somebody's file that shares the name.
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            remove(&self.path);
        }
    }
}

async fn remove_if_stale(path: &Path) -> io::Result<()> {
    let existing = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        existing => existing?,
    };
    if !existing.file_type().is_socket() {
        let reason = "the path exists and is not a socket";
        return Err(io::Error::new(ErrorKind::AlreadyExists, reason));
    }
    match UnixStream::connect(path).await {
        Ok(_) => Err(in_use()),
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(path),
        Err(error) => Err(error),
    }
}

fn in_use() -> io::Error {
    let reason = "the socket is already in use by another process";
    io::Error::new(ErrorKind::AddrInUse, reason)
}

fn remove(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        tracing::warn!(path = &*path.to_string_lossy(), %error, "cannot remove a file");
    }
}
