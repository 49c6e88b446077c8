//! Runs evaluations on every core, without holding up other calls.
//!
//! Each gets a pool of low-priority threads, so the kernel hands a core to a correction as soon as
//! one arrives. One shared pool would not do: a short evaluation would queue behind a long one.

use rayon::ThreadPoolBuilder;
use spelld_service::{KeepGoing, ServiceError};
use tokio::sync::Semaphore;
use tonic::Status;

use crate::work::{self, Weight};

/// More wait their turn: enough low-priority threads would outweigh the others after all.
static TURNS: Semaphore = Semaphore::const_new(4);

/// Runs `job` in a rayon pool of its own. Like any heavy work, it is told when its call is dropped.
pub async fn run<T: Send + 'static>(
    job: impl FnOnce(KeepGoing) -> Result<T, ServiceError> + Send + 'static,
) -> Result<T, Status> {
    let turn = TURNS.acquire().await;
    let pool = ThreadPoolBuilder::new()
        .thread_name(|_| "evaluate".to_owned())
        .start_handler(|_| lower_priority())
        .build()
        .map_err(|error| Status::resource_exhausted(format!("cannot start threads: {error}")))?;
    work::run(Weight::Heavy, move |keep_going| {
        let _turn = turn;
        pool.install(|| job(keep_going))
    })
    .await
}

/// Only on Linux does niceness belong to a thread, not to its whole process.
fn lower_priority() {
    /// A tenth of an ordinary thread's share of a busy core.
    const NICENESS: i32 = 10;
    if cfg!(target_os = "linux")
        && let Err(error) = rustix::process::nice(NICENESS)
    {
        tracing::warn!(%error, "cannot lower an evaluation's priority");
    }
}
