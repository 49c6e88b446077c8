//! Runs a call's work where its weight belongs.
//!
//! Handing work to another thread costs more than correcting a word, so light work runs on the
//! async worker that read the request. The rest runs on low-priority threads, so that the kernel
//! hands a core to a correction when one arrives, and is told to stop when its call is dropped.
//! Each weight has a lane of its own, with a few turns: a paragraph never waits behind a book,
//! and only so many books are in memory at once.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::available_parallelism;

use rayon::ThreadPoolBuilder;
use spelld_service::{KeepGoing, ServiceError};
use tokio::runtime::{self, Handle, Runtime};
use tokio::sync::Semaphore;
use tonic::Status;
use tracing::Span;

use crate::weight::Weight;

/// A third of an ordinary thread's share of a busy core: somebody is waiting for these.
const MEDIUM_NICENESS: i32 = 5;
/// A tenth.
const BULK_NICENESS: i32 = 10;
/// The largest replies take hundreds of megabytes each.
const HUGE_AT_ONCE: usize = 4;
/// More wait their turn: enough low-priority threads would outweigh the others after all.
const EVALUATIONS_AT_ONCE: usize = 4;

static MEDIUM: LazyLock<Lane> = LazyLock::new(|| Lane::new("medium", MEDIUM_NICENESS, cores()));
static LARGE: LazyLock<Lane> = LazyLock::new(|| Lane::new("large", BULK_NICENESS, cores()));
static HUGE: LazyLock<Lane> =
    LazyLock::new(|| Lane::new("huge", BULK_NICENESS, cores().min(HUGE_AT_ONCE)));
static EVALUATION_TURNS: Semaphore = Semaphore::const_new(EVALUATIONS_AT_ONCE);

/// Work that polls whether it is still wanted.
pub trait Job<T>: FnOnce(KeepGoing) -> Result<T, ServiceError> + Send + 'static {}
impl<T, F: FnOnce(KeepGoing) -> Result<T, ServiceError> + Send + 'static> Job<T> for F {}

struct Lane {
    turns: Semaphore,
    /// Only its blocking pool is used, which starts threads on demand and ends idle ones.
    threads: Runtime,
}

impl Lane {
    fn new(name: &str, niceness: i32, turns: usize) -> Self {
        let threads = runtime::Builder::new_current_thread()
            .thread_name(name)
            .max_blocking_threads(turns)
            .on_thread_start(move || lower_priority(niceness))
            .build()
            .expect("a runtime without drivers asks nothing of the system");
        Self {
            turns: Semaphore::new(turns),
            threads,
        }
    }

    /// A job waits here, not in the pool's queue, so that dropping its call frees it at once.
    async fn run<T: Send + 'static>(&'static self, job: impl Job<T>) -> Result<T, Status> {
        let turn = self.turns.acquire().await;
        run_on(self.threads.handle(), move |keep_going| {
            let _turn = turn;
            job(keep_going)
        })
        .await
    }
}

/// If `job` panics, that call alone fails, with `INTERNAL`.
pub async fn run<T: Send + 'static>(weight: Weight, job: impl Job<T>) -> Result<T, Status> {
    match weight {
        Weight::Light => Ok(catch_unwind(AssertUnwindSafe(|| job(&|| true))).map_err(failed)??),
        Weight::Medium => MEDIUM.run(job).await,
        Weight::Large => LARGE.run(job).await,
        Weight::Huge => HUGE.run(job).await,
        Weight::Evaluation => run_on_every_core(job).await,
    }
}

/// Runs the operator's work, which waits behind no client's.
pub async fn run_apart<T: Send + 'static>(job: impl Job<T>) -> Result<T, Status> {
    run_on(&Handle::current(), job).await
}

/// In a rayon pool of its own: in a shared one, a short evaluation would queue behind a long one.
async fn run_on_every_core<T: Send + 'static>(job: impl Job<T>) -> Result<T, Status> {
    let turn = EVALUATION_TURNS.acquire().await;
    let pool = ThreadPoolBuilder::new()
        .thread_name(|_| "evaluate".to_owned())
        .start_handler(|_| lower_priority(BULK_NICENESS))
        .build()
        .map_err(|error| Status::resource_exhausted(format!("cannot start threads: {error}")))?;
    run_apart(move |keep_going| {
        let _turn = turn;
        pool.install(|| job(keep_going))
    })
    .await
}

async fn run_on<T: Send + 'static>(threads: &Handle, job: impl Job<T>) -> Result<T, Status> {
    let waiting = Waiting(Arc::new(AtomicBool::new(true)));
    let wanted = Arc::clone(&waiting.0);
    let span = Span::current();
    let job = move || span.in_scope(|| job(&|| wanted.load(Ordering::Relaxed)));
    let running = threads.spawn_blocking(job);
    Ok(running.await.map_err(failed)??)
}

fn cores() -> usize {
    available_parallelism().map_or(1, NonZero::get)
}

fn failed<Panic>(_: Panic) -> Status {
    Status::internal("the server failed on this request")
}

/// Only on Linux does niceness belong to a thread, not to its whole process.
fn lower_priority(niceness: i32) {
    if cfg!(target_os = "linux")
        && let Err(error) = rustix::process::nice(niceness)
    {
        tracing::warn!(%error, "cannot lower a thread's priority");
    }
}

/// Clears its flag when the call is dropped: at a deadline, a cancellation or a disconnect.
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;
    use tonic::Code;

    use super::*;

    #[tokio::test]
    async fn a_panic_is_internal_wherever_the_job_runs() {
        for weight in [Weight::Light, Weight::Medium, Weight::Evaluation] {
            let status = run::<()>(weight, |_| panic!("a bug")).await.unwrap_err();
            assert_eq!(status.code(), Code::Internal);
        }
    }

    #[tokio::test]
    async fn heavy_work_is_told_to_stop_when_its_call_is_dropped() {
        let (report_start, started) = oneshot::channel();
        let (report_stop, stopped) = oneshot::channel();
        let call = tokio::spawn(run(Weight::Large, |keep_going| {
            report_start.send(keep_going()).unwrap();
            while keep_going() {
                std::thread::yield_now();
            }
            report_stop.send(()).unwrap();
            Ok(())
        }));
        assert_eq!(started.await, Ok(true));
        call.abort();
        assert_eq!(stopped.await, Ok(()));
    }

    #[tokio::test]
    async fn a_full_lane_holds_up_only_its_own_weight() {
        let turns = u32::try_from(HUGE.turns.available_permits()).unwrap();
        let every_turn = HUGE.turns.acquire_many(turns).await;
        let huge = tokio::spawn(run(Weight::Huge, |_| Ok(())));
        run(Weight::Medium, |_| Ok(())).await.unwrap();
        assert!(!huge.is_finished());
        drop(every_turn);
        huge.await.unwrap().unwrap();
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn only_light_work_keeps_the_daemons_priority() {
        let niceness = |weight| run(weight, |_| Ok(rustix::process::nice(0).unwrap()));
        let own = niceness(Weight::Light).await.unwrap();
        for (weight, added) in [
            (Weight::Medium, 5),
            (Weight::Large, 10),
            (Weight::Evaluation, 10),
        ] {
            assert_eq!(niceness(weight).await.unwrap(), (own + added).min(19));
        }
    }
}
