//! Counts an evaluation's rows, and reports now and then.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use spelld_eval::Watcher;
use spelld_proto::Progress;

use crate::{KeepGoing, lock, wire_count};

/// About this many reports make up an evaluation, however long.
const REPORTS: usize = 200;

/// Told how far an evaluation has come, from any thread but in rising order.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

pub struct Meter<'a> {
    keep_going: KeepGoing<'a>,
    on_progress: OnProgress<'a>,
    total: usize,
    done: AtomicUsize,
    reported: Mutex<usize>,
}

impl<'a> Meter<'a> {
    pub fn start(total: usize, keep_going: KeepGoing<'a>, on_progress: OnProgress<'a>) -> Self {
        let meter = Self {
            keep_going,
            on_progress,
            total,
            done: AtomicUsize::new(0),
            reported: Mutex::new(0),
        };
        meter.report(0);
        meter
    }

    fn report(&self, done: usize) {
        let mut reported = lock(&self.reported);
        // Another thread may have got here first with a later count.
        if done >= *reported {
            *reported = done;
            (self.on_progress)(Progress {
                done: wire_count(done),
                total: wire_count(self.total),
            });
        }
    }
}

impl Watcher for Meter<'_> {
    fn keep_going(&self) -> bool {
        (self.keep_going)()
    }

    fn row_done(&self) {
        let done = 1 + self.done.fetch_add(1, Ordering::Relaxed);
        if done.is_multiple_of(self.total.div_ceil(REPORTS)) || done == self.total {
            self.report(done);
        }
    }
}
