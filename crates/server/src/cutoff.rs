//! Ends a call early: when its `grpc-timeout` passes, or when the daemon can wait no longer.

use std::future::pending;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::HeaderMap;
use http_body::Frame;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::body::Body;

#[derive(Clone, Copy)]
pub struct Cutoff<'a> {
    deadline: Option<Instant>,
    stopping: &'a CancellationToken,
}

impl<'a> Cutoff<'a> {
    pub fn new(headers: &HeaderMap, stopping: &'a CancellationToken) -> Result<Self, Status> {
        let timeout = headers.get("grpc-timeout").map(|value| {
            value.to_str().ok().and_then(parse_timeout).ok_or_else(|| {
                Status::invalid_argument(
                    "grpc-timeout: must be digits and one of H, M, S, m, u and n, such as 300m",
                )
            })
        });
        let deadline =
            (timeout.transpose()?).and_then(|timeout| Instant::now().checked_add(timeout));
        Ok(Self { deadline, stopping })
    }

    /// Waits for the cutoff, and says what the call ends with.
    pub async fn reached(self) -> Status {
        let late = async {
            match self.deadline {
                Some(deadline) => sleep_until(deadline).await,
                None => pending().await,
            }
        };
        tokio::select! {
            () = late => Status::deadline_exceeded("the deadline passed"),
            () = self.stopping.cancelled() => Status::unavailable("the daemon is stopping"),
        }
    }

    /// Ends a stream of replies at the cutoff, which drops the work behind it.
    pub fn limit(self, replies: Body) -> Body {
        let (deadline, stopping) = (self.deadline, self.stopping.clone());
        let reached = async move {
            Cutoff {
                deadline,
                stopping: &stopping,
            }
            .reached()
            .await
        };
        Body::new(CutStream(Some((replies, reached.boxed()))))
    }
}

/// Each of tonic's frames holds whole messages, so the status never splits one.
struct CutStream(Option<(Body, BoxFuture<'static, Status>)>);

impl http_body::Body for CutStream {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Some((replies, reached)) = &mut self.0 else {
            return Poll::Ready(None);
        };
        let polled = match reached.poll_unpin(cx) {
            Poll::Pending => Pin::new(replies).poll_frame(cx),
            Poll::Ready(status) => {
                let mut trailers = HeaderMap::new();
                status.add_header(&mut trailers)?;
                Poll::Ready(Some(Ok(Frame::trailers(trailers))))
            }
        };
        if matches!(&polled, Poll::Ready(Some(Ok(frame))) if frame.is_trailers()) {
            self.0 = None;
        }
        polled
    }

    fn is_end_stream(&self) -> bool {
        (self.0.as_ref()).is_none_or(|(replies, _)| replies.is_end_stream())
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
