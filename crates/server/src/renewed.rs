//! Keeps a credential in step with its files, so that a renewal needs no restart.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use arc_swap::ArcSwap;
use spelld_watch::{SETTLING_TIME, Stamp, Watch};

use crate::AccessError;

/// What `read` gives, now and after each change in `files`, until the result is dropped. Only the
/// first reading may fail: after it, a failure is logged and the last good value stays.
pub fn renewed<T: Send + Sync + 'static>(
    what: &'static str,
    files: Vec<PathBuf>,
    read: impl Fn() -> Result<T, AccessError> + Send + 'static,
) -> Result<Arc<ArcSwap<T>>, AccessError> {
    let watch = Watch::start();
    let mut last_read = look(&files, &watch);
    let value = Arc::new(ArcSwap::from_pointee(read()?));
    let wanted = Arc::downgrade(&value);
    thread::spawn(move || {
        while let Some(value) = wanted.upgrade() {
            watch.wait();
            let stamps = look(&files, &watch);
            if stamps == last_read {
                continue;
            }
            thread::sleep(SETTLING_TIME);
            // Half a token would pass for a whole one.
            let is_closed = |file: &PathBuf| watch.is_closed_within(file, SETTLING_TIME);
            if !files.iter().all(is_closed) || look(&files, &watch) != stamps {
                continue;
            }
            last_read = stamps;
            match read() {
                Ok(new) => {
                    value.store(Arc::new(new));
                    tracing::info!("renewed the {what}");
                }
                Err(error) => tracing::warn!(%error, "kept the last good {what}"),
            }
        }
    });
    Ok(value)
}

fn look(files: &[PathBuf], watch: &Watch) -> Vec<Option<Stamp>> {
    files.iter().for_each(|file| watch.follow_file(file));
    files.iter().map(|file| Stamp::of(file)).collect()
}
