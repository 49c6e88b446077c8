//! Counts what a listener has taken on, and refuses what would pass a limit.

use std::array;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tonic::Status;

use crate::weight::Weight;

/// Connections past the limit that are kept just long enough to be told so. Any more are closed.
const SPARE_CONNECTIONS: usize = 128;

/// How much a listener takes on at once.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Open connections.
    pub connections: usize,
    /// Unary calls, from their headers until their reply is sent.
    pub calls: usize,
    /// Open streams.
    pub streams: usize,
    /// Calls of one weight that run on other threads, or wait to.
    pub queued: usize,
    /// The size of the large requests and replies in memory.
    pub held_mib: usize,
    /// How long a client may keep the daemon waiting.
    pub idle_timeout: Duration,
}

impl Limits {
    /// Above what real clients ask of one daemon.
    pub const DEFAULT: Self = Self {
        connections: 4_096,
        calls: 4_096,
        streams: 512,
        queued: 1_024,
        held_mib: 512,
        // Proxies drop idle connections after 60 s. Theirs should be the first to close.
        idle_timeout: Duration::from_secs(90),
    };
}

pub struct Capacity {
    pub connections: Arc<Quota>,
    pub spare_connections: Arc<Quota>,
    pub calls: Arc<Quota>,
    pub streams: Arc<Quota>,
    /// Apart from the other calls, so that a busy daemon is not taken for a dead one.
    pub probes: Arc<Quota>,
    pub queues: [Arc<Quota>; Weight::COUNT],
    pub held_bytes: Arc<Quota>,
    pub idle_timeout: Duration,
}

impl Capacity {
    pub fn new(limits: Limits) -> Self {
        let count = |limit, what| Quota::new(limit, format!("{limit} {what}"));
        let held = format!(
            "{} MiB of requests and replies (--max-held-mib)",
            limits.held_mib
        );
        Self {
            connections: count(limits.connections, "connections (--max-connections)"),
            spare_connections: count(SPARE_CONNECTIONS, "spare connections"),
            calls: count(limits.calls, "open calls (--max-calls)"),
            streams: count(limits.streams, "open streams (--max-streams)"),
            probes: count(
                limits.connections.saturating_add(SPARE_CONNECTIONS),
                "health checks",
            ),
            queues: array::from_fn(|_| {
                count(limits.queued, "queued calls of this size (--max-queued)")
            }),
            held_bytes: Quota::new(limits.held_mib.saturating_mul(1 << 20), held),
            idle_timeout: limits.idle_timeout,
        }
    }

    /// Each limit that an operator can set, by its name in the metrics.
    pub fn usages(&self) -> [(&'static str, Usage); 8] {
        let queue = |weight| &self.queues[weight as usize];
        let quotas = [
            ("connections", &self.connections),
            ("calls", &self.calls),
            ("streams", &self.streams),
            ("queued_medium", queue(Weight::Medium)),
            ("queued_large", queue(Weight::Large)),
            ("queued_huge", queue(Weight::Huge)),
            ("queued_evaluations", queue(Weight::Evaluation)),
            ("held_bytes", &self.held_bytes),
        ];
        quotas.map(|(name, quota)| (name, quota.usage()))
    }
}

/// A quota at one moment.
pub struct Usage {
    pub used: u64,
    pub limit: u64,
    pub refusals: u64,
}

/// The usual soft limit of 1,024 open files would come before the limit on connections.
pub fn allow_many_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    if let Err(error) = setrlimit(
        Resource::Nofile,
        Rlimit {
            current: maximum,
            maximum,
        },
    ) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
}

pub struct Quota {
    used: AtomicUsize,
    limit: usize,
    refusals: AtomicU64,
    description: String,
}

impl Quota {
    fn new(limit: usize, description: String) -> Arc<Self> {
        Arc::new(Self {
            used: AtomicUsize::new(0),
            limit,
            refusals: AtomicU64::new(0),
            description,
        })
    }

    fn usage(&self) -> Usage {
        Usage {
            used: self.used.load(Relaxed) as u64,
            limit: self.limit as u64,
            refusals: self.refusals.load(Relaxed),
        }
    }

    pub fn take(self: &Arc<Self>, amount: usize) -> Result<Share, Status> {
        let mut share = Share {
            quota: Arc::clone(self),
            amount: 0,
        };
        share.resize(amount)?;
        Ok(share)
    }
}

/// A part of a quota, given back when dropped.
pub struct Share {
    quota: Arc<Quota>,
    amount: usize,
}

impl Share {
    /// More than the whole quota counts as the whole, so any valid request can be served alone.
    pub fn resize(&mut self, amount: usize) -> Result<(), Status> {
        let Quota {
            used,
            limit,
            refusals,
            description,
        } = &*self.quota;
        let amount = amount.min(*limit);
        let resized = |used| Some(used - self.amount + amount).filter(|used| used <= limit);
        if used.try_update(Relaxed, Relaxed, resized).is_err() {
            refusals.fetch_add(1, Relaxed);
            let reason = format!("the daemon is at its limit of {description}; try again later");
            return Err(Status::resource_exhausted(reason));
        }
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.quota.used.fetch_sub(self.amount, Relaxed);
    }
}
