//! Reads a request's body under the limits on size, memory and time.
//!
//! A message is counted as soon as its size is announced, so a refusal comes before the upload.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::{Body, Frame};
use tokio::time::{Sleep, sleep};
use tonic::{Code, Status};
use tower::BoxError;

use crate::call::Call;
use crate::field_count::FieldCount;

/// A byte of flags, then the message's size as a big-endian `u32`.
const PREFIX_BYTES: usize = 5;

/// Where the messages of a body start and end.
pub enum Framing {
    /// The body is one message.
    Whole { received: usize },
    /// As in gRPC.
    Prefixed {
        prefix: [u8; PREFIX_BYTES],
        filled: usize,
        /// What has yet to come of the current message.
        missing: usize,
        fields: FieldCount,
    },
}

impl Framing {
    pub fn whole() -> Self {
        Self::Whole { received: 0 }
    }

    pub fn prefixed(path: &str) -> Self {
        Self::Prefixed {
            prefix: [0; PREFIX_BYTES],
            filled: 0,
            missing: 0,
            fields: FieldCount::new(path),
        }
    }

    /// The size of the largest message that these next bytes tell of.
    fn advance(&mut self, mut data: &[u8]) -> Result<usize, Status> {
        let (prefix, filled, missing, fields) = match self {
            Self::Whole { received } => {
                *received += data.len();
                return Ok(*received);
            }
            Self::Prefixed {
                prefix,
                filled,
                missing,
                fields,
            } => (prefix, filled, missing, fields),
        };
        let mut largest = 0;
        loop {
            let skipped = data.len().min(*missing);
            *missing -= skipped;
            // A compressed message is refused without being decoded.
            if prefix[0] == 0 {
                fields.read(&data[..skipped])?;
            }
            let Some((&byte, rest)) = data[skipped..].split_first() else {
                return Ok(largest);
            };
            (prefix[*filled], data) = (byte, rest);
            *filled = (*filled + 1) % PREFIX_BYTES;
            if *filled == 0 {
                let [_flags, size @ ..] = *prefix;
                *missing = u32::from_be_bytes(size) as usize;
                largest = largest.max(*missing);
                fields.restart();
            }
        }
    }

    fn is_between_messages(&self) -> bool {
        matches!(
            self,
            Self::Prefixed {
                filled: 0,
                missing: 0,
                ..
            }
        )
    }
}

pub struct RequestBody<B> {
    body: B,
    framing: Framing,
    limit: usize,
    call: Arc<Call>,
    /// Runs from when the client last kept the daemon waiting.
    patience: Option<Pin<Box<Sleep>>>,
}

impl<B> RequestBody<B> {
    pub fn new(body: B, framing: Framing, limit: usize, call: Arc<Call>) -> Self {
        Self {
            body,
            framing,
            limit,
            call,
            patience: None,
        }
    }

    fn make_room(&self, bytes: usize) -> Result<(), Status> {
        if bytes > self.limit {
            return Err(Status::out_of_range(format!(
                "request: over the limit of {} bytes",
                self.limit
            )));
        }
        self.call.hold_request(bytes)
    }

    /// A stream may rest between its messages for as long as it likes.
    fn poll_patience(&mut self, cx: &mut Context<'_>) -> Poll<Status> {
        if self.call.is_stream && self.framing.is_between_messages() {
            return Poll::Pending;
        }
        let timeout = self.call.idle_timeout();
        let patience = self
            .patience
            .get_or_insert_with(|| Box::pin(sleep(timeout)));
        ready!(patience.as_mut().poll(cx));
        let reason = format!("the request stalled for {timeout:?} (--idle-timeout)");
        Poll::Ready(Status::deadline_exceeded(reason))
    }
}

impl<B: Body<Data = Bytes, Error: Into<BoxError>> + Unpin> Body for RequestBody<B> {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        if let Framing::Whole { received: 0 } = self.framing {
            let content_length = self.body.size_hint().lower();
            self.make_room(content_length.try_into().unwrap_or(usize::MAX))?;
        }
        let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(cx) else {
            return self.poll_patience(cx).map(|status| Some(Err(status)));
        };
        self.patience = None;
        let frame = frame
            .transpose()
            // However its transport words it, the client has gone, and hears no status.
            .inspect_err(|_| self.call.end(Code::Cancelled))
            .map_err(|error| Status::from_error(error.into()))?;
        if let Some(data) = frame.as_ref().and_then(Frame::data_ref) {
            let size = self.framing.advance(data)?;
            self.make_room(size)?;
        }
        Poll::Ready(frame.map(Ok))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_found_however_the_body_is_cut() {
        let message =
            |size: u32| [&[0][..], &size.to_be_bytes(), &vec![0xff; size as usize]].concat();
        let body = [0, 7, 300, 0, 2].map(message).concat();
        for chunk_size in 1..=body.len() {
            let mut framing = Framing::prefixed("");
            let (most, last) = body.split_at(body.len() - 1);
            let sizes = most
                .chunks(chunk_size)
                .map(|chunk| framing.advance(chunk).unwrap());
            assert_eq!(sizes.max(), Some(300));
            assert!(!framing.is_between_messages());
            framing.advance(last).unwrap();
            assert!(framing.is_between_messages());
        }
    }
}
