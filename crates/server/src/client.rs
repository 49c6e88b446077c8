//! The other end of a connection: whether there is room for it, and whether it is still in use.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

use crate::capacity::{Capacity, Share};

/// How long a connection past the limit is kept for its first call, which is told why it fails.
const SPARE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Client {
    pub capacity: Arc<Capacity>,
    /// The connection takes no new calls, and closes after the open ones.
    pub leaving: CancellationToken,
    /// The connection closes at once.
    pub evicted: CancellationToken,
    refusal: Option<Status>,
    activity: Mutex<Activity>,
    _place: Share,
}

struct Activity {
    open_calls: usize,
    last_ended: Instant,
}

impl Client {
    /// `None` if there is not even room to refuse its calls.
    pub fn admit(capacity: &Arc<Capacity>, draining: &CancellationToken) -> Option<Self> {
        let (place, refusal) = match capacity.connections.take(1) {
            Ok(place) => (place, None),
            Err(refusal) => (capacity.spare_connections.take(1).ok()?, Some(refusal)),
        };
        Some(Self {
            capacity: Arc::clone(capacity),
            leaving: draining.child_token(),
            evicted: CancellationToken::new(),
            refusal,
            activity: Mutex::new(Activity {
                open_calls: 0,
                last_ended: Instant::now(),
            }),
            _place: place,
        })
    }

    /// Fails on a connection past the limit, and closes it, so that a retry makes a new one.
    pub fn check_welcome(&self) -> Result<(), Status> {
        let Some(refusal) = &self.refusal else {
            return Ok(());
        };
        self.leaving.cancel();
        Err(refusal.clone())
    }

    pub fn idle_timeout(&self) -> Duration {
        match self.refusal {
            Some(_) => SPARE_TIMEOUT,
            None => self.capacity.idle_timeout,
        }
    }

    /// Returns once, from now on, no call has been open for the length of the timeout.
    pub async fn until_idle(&self) {
        let mut wait = self.idle_timeout();
        while !wait.is_zero() {
            sleep(wait).await;
            let activity = self.activity();
            wait = match activity.open_calls {
                0 => self
                    .idle_timeout()
                    .saturating_sub(activity.last_ended.elapsed()),
                _ => self.idle_timeout(),
            };
        }
    }

    /// Unless the handle is dropped first.
    pub fn evict_after(&self, delay: Duration) -> AbortOnDropHandle<()> {
        let evicted = self.evicted.clone();
        AbortOnDropHandle::new(tokio::spawn(async move {
            sleep(delay).await;
            evicted.cancel();
        }))
    }

    pub fn visit(self: &Arc<Self>) -> Visit {
        self.activity().open_calls += 1;
        Visit {
            client: Arc::clone(self),
        }
    }

    fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps its client from counting as idle.
pub struct Visit {
    pub client: Arc<Client>,
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut activity = self.client.activity();
        activity.open_calls -= 1;
        activity.last_ended = Instant::now();
    }
}
