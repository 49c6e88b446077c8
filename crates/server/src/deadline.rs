//! A call's deadline, from its `grpc-timeout` header.

use std::time::Duration;

use http::HeaderMap;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub fn of(headers: &HeaderMap) -> Self {
        let timeout = headers.get("grpc-timeout");
        let timeout = timeout.and_then(|value| parse_timeout(value.to_str().ok()?));
        Self(timeout.and_then(|timeout| Instant::now().checked_add(timeout)))
    }

    /// Drops `work` when the deadline passes.
    pub async fn limit<T>(self, work: impl Future<Output = T>) -> Result<T, Status> {
        let Some(deadline) = self.0 else {
            return Ok(work.await);
        };
        let late = |_| Status::deadline_exceeded("the deadline passed");
        timeout_at(deadline, work).await.map_err(late)
    }
}

/// Reads digits and a unit, as gRPC over HTTP/2 defines them.
fn parse_timeout(text: &str) -> Option<Duration> {
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(digits.parse().ok()?)
}
