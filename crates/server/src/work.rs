//! Decides where a call's work runs, and runs it there.
//!
//! Handing work to another thread costs more than correcting a word, so light work runs on the
//! async worker that read the request. Heavy work would hold up that worker's other calls, so it
//! goes to the blocking pool, and is told to stop when its call is dropped.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use spelld_proto::{CompareRequest, Format, Options};
use spelld_service::{ALIASES_PARAMETER, KeepGoing, ServiceError};
use tonic::Status;

/// The most words that are corrected without letting other calls run.
pub const LIGHT_WORDS: usize = 128;
const LIGHT_DISTANCE: u32 = 2;
const LIGHT_SUGGESTIONS: u32 = 20;
/// About as many words of prose.
const LIGHT_TEXT_BYTES: usize = 8 * LIGHT_WORDS;
/// Every word of a query is searched for, known or not, and so are its splits and joins.
const LIGHT_QUERY_BYTES: usize = 64;
/// Comparing takes time quadratic in the length.
const LIGHT_COMPARE_BYTES: usize = 512;
/// To read or to write.
const LIGHT_JSON_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Light,
    Heavy,
}

impl Weight {
    pub fn of_correcting(words: usize, options: Option<&Options>) -> Self {
        let costly_options = options.is_some_and(|options| {
            options.max_distance > Some(LIGHT_DISTANCE)
                || options.limit > LIGHT_SUGGESTIONS
                || !options.extra_words.is_empty()
                || options.parameters.contains_key(ALIASES_PARAMETER)
        });
        Self::heavy_if(words > LIGHT_WORDS || costly_options)
    }

    pub fn of_text(bytes: usize, format: Format, options: Option<&Options>) -> Self {
        let light_bytes = match format {
            Format::Query => LIGHT_QUERY_BYTES,
            _ => LIGHT_TEXT_BYTES,
        };
        Self::heavy_if(bytes > light_bytes).max(Self::of_correcting(1, options))
    }

    pub fn of_comparing(request: &CompareRequest) -> Self {
        let is_long = request.a.len() + request.b.len() > LIGHT_COMPARE_BYTES;
        Self::heavy_if(is_long || request.parameters.contains_key(ALIASES_PARAMETER))
    }

    pub fn of_json(bytes: usize) -> Self {
        Self::heavy_if(bytes > LIGHT_JSON_BYTES)
    }

    fn heavy_if(heavy: bool) -> Self {
        if heavy { Self::Heavy } else { Self::Light }
    }
}

/// Runs `job` where its weight belongs. If it panics, that call alone fails, with `INTERNAL`.
pub async fn run<T: Send + 'static>(
    weight: Weight,
    job: impl FnOnce(KeepGoing) -> Result<T, ServiceError> + Send + 'static,
) -> Result<T, Status> {
    let outcome = match weight {
        Weight::Light => catch_unwind(AssertUnwindSafe(|| job(&|| true))).ok(),
        Weight::Heavy => {
            let waiting = Waiting(Arc::new(AtomicBool::new(true)));
            let wanted = Arc::clone(&waiting.0);
            tokio::task::spawn_blocking(move || job(&|| wanted.load(Ordering::Relaxed)))
                .await
                .ok()
        }
    };
    Ok(outcome.ok_or_else(|| Status::internal("the server failed on this request"))??)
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
        for weight in [Weight::Light, Weight::Heavy] {
            let status = run::<()>(weight, |_| panic!("a bug")).await.unwrap_err();
            assert_eq!(status.code(), Code::Internal);
        }
    }

    #[tokio::test]
    async fn heavy_work_is_told_to_stop_when_its_call_is_dropped() {
        let (report_start, started) = oneshot::channel();
        let (report_stop, stopped) = oneshot::channel();
        let call = tokio::spawn(run(Weight::Heavy, |keep_going| {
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
}
