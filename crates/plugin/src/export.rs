//! Puts a [`Metric`] behind the C ABI.
#![allow(unsafe_code)]

use std::{
    any::Any,
    ffi::c_void,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    slice,
};

use crate::{
    Batch, Metric, Order, Parameters, Score, ScoreError,
    abi::{self, Message, MetricTable, PluginTable, Status, Text},
};

/// Exports one or more [`Metric`] types from a `cdylib`. Call it once.
#[macro_export]
macro_rules! export {
    ($($metric:ty),+ $(,)?) => {
        #[cfg(panic = "abort")]
        compile_error!("a spelld plugin needs `panic = \"unwind\"`, or a panic would end the daemon");

        /// The entry point that spelld looks for.
        #[unsafe(no_mangle)]
        pub extern "C" fn spelld_plugin() -> *const $crate::abi::PluginTable {
            $crate::keep_panic_messages_out_of_logs();
            $crate::table!($($metric),+)
        }
    };
}

/// The `&'static` [`PluginTable`] of one or more [`Metric`] types, for a host that links them in.
#[macro_export]
macro_rules! table {
    ($($metric:ty),+ $(,)?) => {{
        static TABLE: $crate::abi::PluginTable =
            $crate::abi::PluginTable::new(&[$(&$crate::abi::MetricTable::of::<$metric>()),+]);
        &TABLE
    }};
}

/// Makes a panic print only its place. Its message may quote a user's text, so that goes to the
/// caller alone. A `cdylib` has its own panic hook: the host's is untouched.
pub fn keep_panic_messages_out_of_logs() {
    panic::set_hook(Box::new(|panic| {
        if let Some(place) = panic.location() {
            // `eprintln!` would panic on a closed stream, and so abort.
            let _ = writeln!(io::stderr(), "a metric plugin panicked at {place}");
        }
    }));
}

impl PluginTable {
    /// The table that lists `metrics`.
    pub const fn new(metrics: &'static [&'static MetricTable]) -> Self {
        Self {
            abi_version: abi::VERSION,
            size: size_of::<Self>() as u32,
            metrics: metrics.as_ptr().cast(),
            metric_count: metrics.len(),
        }
    }
}

impl MetricTable {
    /// The table whose functions call `M`.
    pub const fn of<M: Metric>() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            order: match M::ORDER {
                Order::BySimilarity => abi::ORDER_BY_SIMILARITY,
                Order::ByDistance => abi::ORDER_BY_DISTANCE,
            },
            max_chars: M::MAX_CHARS,
            ranks_by_edits_up_to: M::RANKS_BY_EDITS_UP_TO,
            name: Text::new(M::NAME),
            version: Text::new(M::VERSION),
            description: Text::new(M::DESCRIPTION),
            parameters: M::PARAMETERS.as_ptr(),
            parameter_count: M::PARAMETERS.len(),
            create: Some(create::<M>),
            destroy: Some(destroy::<M>),
            score: Some(score::<M>),
        }
    }
}

unsafe extern "C" fn create<M: Metric>(
    values: *const Text<'_>,
    instance: *mut *mut c_void,
    message: *mut Message,
) -> Status {
    // SAFETY: the host passes a value for each declared parameter, and two places to write to.
    let (values, instance, message) = unsafe {
        (
            slice::from_raw_parts(values, M::PARAMETERS.len()),
            &mut *instance,
            &mut *message,
        )
    };
    guard(message, || {
        let metric = M::with_parameters(&Parameters {
            declared: M::PARAMETERS,
            values,
        })?;
        *instance = Box::into_raw(Box::new(metric)).cast();
        Ok(())
    })
}

unsafe extern "C" fn destroy<M: Metric>(instance: *mut c_void) {
    // SAFETY: `create` made this box, and the host destroys it once, after its last use.
    let metric = unsafe { Box::from_raw(instance.cast::<M>()) };
    // No request is left to fail.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(metric)));
}

unsafe extern "C" fn score<M: Metric>(
    instance: *const c_void,
    batch: *const Batch<'_>,
    scores: *mut Score,
    message: *mut Message,
) -> Status {
    // SAFETY: the host passes an instance from `create`, a batch, and a message of this call's own.
    let (metric, batch, message) = unsafe { (&*instance.cast::<M>(), &*batch, &mut *message) };
    // SAFETY: the host passes one initialised score for each candidate, for this call alone.
    let scores = unsafe { slice::from_raw_parts_mut(scores, batch.candidates().len()) };
    guard(message, || metric.score(batch, scores))
}

/// Turns an error or a panic into a status and a message.
#[inline]
fn guard(message: &mut Message, call: impl FnOnce() -> Result<(), ScoreError>) -> Status {
    let (status, reason) = match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return abi::OK,
        Ok(Err(ScoreError::Refused(reason))) => (abi::REFUSED, reason),
        Ok(Err(ScoreError::Failed(reason))) => (abi::FAILED, reason),
        Err(payload) => (
            abi::FAILED,
            format!("it panicked: {}", panic_text(&*payload)),
        ),
    };
    *message = Message::new(&reason);
    status
}

fn panic_text(payload: &(dyn Any + Send)) -> &str {
    (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use std::ptr;

    use super::*;
    use crate::Candidate;

    #[derive(Default)]
    struct Fragile;

    impl Metric for Fragile {
        const NAME: &str = "fragile";
        const VERSION: &str = "1";
        const DESCRIPTION: &str = "Panics on strings that differ.";

        fn compare(&self, a: &str, b: &str) -> Score {
            assert!(a == b, "{a} is not {b}");
            Score::from_similarity(1.0)
        }
    }

    #[test]
    fn a_panic_fails_one_call_and_the_instance_lives_on() {
        let (mut instance, mut message) = (ptr::null_mut(), Message::EMPTY);
        let (candidates, mut result) = ([Candidate::of("a")], Score::default());
        // SAFETY: the calls keep to the ABI.
        let statuses = unsafe {
            let created = create::<Fragile>([].as_ptr(), &mut instance, &mut message);
            let scored = ["b", "a"].map(|typed| {
                score::<Fragile>(
                    instance,
                    &Batch::new(typed, &candidates),
                    &mut result,
                    &mut message,
                )
            });
            destroy::<Fragile>(instance);
            (created, scored)
        };
        assert_eq!(statuses, (abi::OK, [abi::FAILED, abi::OK]));
        assert_eq!(message.text(), "it panicked: b is not a");
        assert_eq!(result.similarity, 1.0);
    }
}
