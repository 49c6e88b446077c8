//! Ends a call with `DEADLINE_EXCEEDED` when its `grpc-timeout` passes.
//!
//! tonic enforces the header too, but reports `CANCELLED`. Its timer starts after this layer's and
//! is polled after it, so this one wins.

use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::{BoxFuture, Either};
use http::{Request, Response};
use tonic::Status;
use tonic::body::Body;

#[derive(Clone)]
pub struct Deadline<S>(pub S);

impl<S> tower::Service<Request<Body>> for Deadline<S>
where
    S: tower::Service<Request<Body>, Response = Response<Body>>,
    S::Future: Send + 'static,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Either<S::Future, BoxFuture<'static, Result<S::Response, S::Error>>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let header = request.headers().get("grpc-timeout");
        let Some(timeout) = header.and_then(|value| parse_timeout(value.to_str().ok()?)) else {
            return Either::Left(self.0.call(request));
        };
        let response = tokio::time::timeout(timeout, self.0.call(request));
        Either::Right(Box::pin(async {
            let late = |_| Ok(Status::deadline_exceeded("the deadline passed").into_http());
            response.await.unwrap_or_else(late)
        }))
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
