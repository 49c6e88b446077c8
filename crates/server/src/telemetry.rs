//! Gives each call a span, and counts and times it when it ends.
//!
//! Every label is one of this file's own words. Nothing that a client sent is kept, not even a
//! status's message, which may quote it; so the number of series is bounded too.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use http::HeaderMap;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use tonic::Code;
use tracing::Span;
use tracing::field::Empty;

use crate::json;

const SPELLER_METHODS: &[&str] = &[
    "Correct",
    "CorrectBatch",
    "CorrectStream",
    "Check",
    "Fix",
    "FixStream",
    "Complete",
    "Compare",
    "Evaluate",
    "EvaluateStream",
    "ListMetrics",
    "ListDictionaries",
];
const ADMIN_CALLS: &str = "/spelld.v1.AdminService/";
const ADMIN_METHODS: &[&str] = &["AddWords", "RemoveWords", "ListWords", "Reload"];

/// From one word to a large corpus.
const BUCKET_SECONDS: [f64; 16] = [
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5,
    10.0, 60.0,
];

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// The calls that have ended, on any listener.
pub struct Telemetry {
    pub calls: Family<Labels<3>, Counter>,
    pub durations: Family<Labels<1>, Histogram>,
}

impl Telemetry {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            calls: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)),
        })
    }

    pub fn begin(self: &Arc<Self>, path: &str, protocol: &'static str) -> Record {
        let method = method_name(path);
        Record {
            span: tracing::debug_span!(
                "call",
                method,
                protocol,
                status = Empty,
                duration_ms = Empty
            ),
            telemetry: Arc::clone(self),
            method,
            protocol,
            start: Instant::now(),
            status: OnceLock::new(),
        }
    }
}

/// One call, reported when dropped.
pub struct Record {
    pub span: Span,
    telemetry: Arc<Telemetry>,
    method: &'static str,
    protocol: &'static str,
    start: Instant,
    status: OnceLock<Code>,
}

impl Record {
    /// The first status stands.
    pub fn end(&self, status: Code) {
        let _ = self.status.set(status);
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (method, protocol) = (self.method, self.protocol);
        // With no status, its client has left.
        let code = self.status.get().copied().unwrap_or(Code::Cancelled);
        let (status, duration) = (status_name(code), self.start.elapsed());
        let Telemetry { calls, durations } = &*self.telemetry;
        let labels = [
            ("method", method),
            ("protocol", protocol),
            ("status", status),
        ];
        calls.get_or_create(&labels).inc();
        (durations.get_or_create(&[("method", method)])).observe(duration.as_secs_f64());

        let duration_ms = duration.as_micros() as f64 / 1e3;
        (self.span.record("status", status)).record("duration_ms", duration_ms);
        tracing::debug!(parent: &self.span, "ended");
        if code == Code::Internal {
            tracing::warn!(method, protocol, status, duration_ms, "a call failed");
        }
    }
}

/// The status in a gRPC reply's headers or trailers.
pub fn grpc_status(headers: &HeaderMap) -> Option<Code> {
    (headers.get("grpc-status")).map(|code| Code::from_bytes(code.as_bytes()))
}

fn method_name(path: &str) -> &'static str {
    let among = |service, methods: &[&'static str]| {
        let name = path.strip_prefix(service)?;
        methods.iter().copied().find(|method| *method == name)
    };
    among(json::CALLS, SPELLER_METHODS)
        .or_else(|| among(ADMIN_CALLS, ADMIN_METHODS))
        .or_else(|| path.starts_with("/grpc.health.").then_some("health"))
        .or_else(|| (path.starts_with("/grpc.reflection.")).then_some("reflection"))
        .unwrap_or("other")
}

/// As gRPC's own documents spell it.
fn status_name(code: Code) -> &'static str {
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::Unknown => "UNKNOWN",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::NotFound => "NOT_FOUND",
        Code::AlreadyExists => "ALREADY_EXISTS",
        Code::PermissionDenied => "PERMISSION_DENIED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::FailedPrecondition => "FAILED_PRECONDITION",
        Code::Aborted => "ABORTED",
        Code::OutOfRange => "OUT_OF_RANGE",
        Code::Unimplemented => "UNIMPLEMENTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::DataLoss => "DATA_LOSS",
        Code::Unauthenticated => "UNAUTHENTICATED",
    }
}
