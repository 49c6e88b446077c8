//! Stops the daemon in steps: no new calls, then no more time for the old ones, then the exit.

use std::io;
use std::time::Duration;

use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

/// How long calls in flight may go on after a signal to stop.
const DRAIN_DEADLINE: Duration = Duration::from_secs(5);
/// How long their clients then have to take the last replies and the status.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Shutdown {
    /// Listeners close, and connections take no new calls.
    pub draining: CancellationToken,
    /// Calls that are still open end with `UNAVAILABLE`.
    pub stopping: CancellationToken,
}

impl Shutdown {
    /// Returns when no connection is worth waiting for. A second signal cuts the drain short.
    pub async fn drain(&self, signals: &mut StopSignals) {
        self.draining.cancel();
        let _ = timeout(DRAIN_DEADLINE, signals.next()).await;
        tracing::warn!("ending the calls that are still open");
        self.stopping.cancel();
        sleep(FAREWELL).await;
    }
}

pub struct StopSignals {
    terminate: Signal,
    interrupt: Signal,
}

impl StopSignals {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            terminate: signal(SignalKind::terminate())?,
            interrupt: signal(SignalKind::interrupt())?,
        })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.terminate.recv() => {}
            _ = self.interrupt.recv() => {}
        }
    }
}
