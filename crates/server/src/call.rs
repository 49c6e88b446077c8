//! What one call takes of its listener's capacity.
//!
//! A call lasts until the last byte of its reply has left, not until its handler returns: the
//! transport buffers replies for a client that does not read, so each frame keeps its call open.

use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use http_body::{Frame, SizeHint};
use tokio::task::block_in_place;
use tokio_util::task::AbortOnDropHandle;
use tonic::body::Body;
use tonic::{Code, Status};
use tracing::Span;

use crate::capacity::Share;
use crate::client::{Client, Visit};
use crate::telemetry::Record;
use crate::weight::Weight;

/// A message up to this size is bounded by the limit on calls, so small calls go on under overload.
const UNCOUNTED_BYTES: usize = 64 << 10;
/// Encoding more than this would hold up the other calls of an async worker for milliseconds.
const QUICKLY_ENCODED_BYTES: usize = 1 << 20;
/// The slowest that a client may take a large reply, beyond the idle timeout.
const MIN_BYTES_PER_SECOND: usize = 128 << 10;

pub struct Call {
    pub is_stream: bool,
    /// Whether this is a health check.
    pub is_probe: bool,
    place: OnceLock<Share>,
    held: Mutex<Held>,
    visit: Visit,
    record: Option<Record>,
}

#[derive(Default)]
struct Held {
    request: usize,
    reply: usize,
    share: Option<Share>,
}

impl Call {
    pub fn new(path: &str, client: &Arc<Client>, record: Option<Record>) -> Self {
        Self {
            is_stream: ["Stream", "/Watch", "/ServerReflectionInfo"]
                .iter()
                .any(|end| path.ends_with(end)),
            is_probe: matches!(
                path,
                "/grpc.health.v1.Health/Check" | "/grpc.health.v1.Health/Watch"
            ),
            place: OnceLock::new(),
            held: Mutex::default(),
            visit: client.visit(),
            record,
        }
    }

    pub fn span(&self) -> Span {
        (self.record.as_ref()).map_or_else(Span::none, |record| record.span.clone())
    }

    /// Notes how the call has ended.
    pub fn end(&self, status: Code) {
        if let Some(record) = &self.record {
            record.end(status);
        }
    }

    pub fn idle_timeout(&self) -> Duration {
        self.visit.client.capacity.idle_timeout
    }

    pub fn take_place(&self) -> Result<(), Status> {
        let client = &self.visit.client;
        let quota = if self.is_probe {
            &client.capacity.probes
        } else {
            client.check_welcome()?;
            if self.is_stream {
                &client.capacity.streams
            } else {
                &client.capacity.calls
            }
        };
        let _ = self.place.set(quota.take(1)?);
        Ok(())
    }

    /// Light work has no queue.
    pub fn join_queue(&self, weight: Weight) -> Result<Option<Share>, Status> {
        let queue = &self.visit.client.capacity.queues[weight as usize];
        (weight != Weight::Light).then(|| queue.take(1)).transpose()
    }

    /// Counts the call's largest request, since the buffer that it is read into never shrinks.
    pub fn hold_request(&self, bytes: usize) -> Result<(), Status> {
        if bytes <= UNCOUNTED_BYTES {
            return Ok(());
        }
        self.hold(|held| held.request = held.request.max(bytes))
    }

    /// Counts the latest replies, in place of those before.
    pub fn hold_reply(&self, bytes: usize) -> Result<(), Status> {
        self.hold(|held| held.reply = if bytes > UNCOUNTED_BYTES { bytes } else { 0 })
    }

    fn hold(&self, change: impl FnOnce(&mut Held)) -> Result<(), Status> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut held);
        let bytes = held.request + held.reply;
        match &mut held.share {
            Some(share) => share.resize(bytes)?,
            None if bytes > 0 => {
                held.share = Some(self.visit.client.capacity.held_bytes.take(bytes)?)
            }
            None => {}
        }
        Ok(())
    }

    fn reply_bytes(&self) -> usize {
        self.held
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .reply
    }
}

/// A reply's body, whose frames keep their call open.
pub struct ReplyBody {
    pub body: Body,
    pub call: Arc<Call>,
}

impl http_body::Body for ReplyBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Self { body, call } = self.get_mut();
        let mut encode = || Pin::new(&mut *body).poll_frame(cx);
        let frame = ready!(if call.reply_bytes() > QUICKLY_ENCODED_BYTES {
            block_in_place(encode)
        } else {
            encode()
        });
        let unsent = |data| Bytes::from_owner(Unsent::new(data, call));
        Poll::Ready(frame.map(|frame| Ok(frame?.map_data(unsent))))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// A frame in the transport's hands.
struct Unsent {
    data: Bytes,
    _call: Arc<Call>,
    /// Only closing the connection takes a frame back. A stream's reader may pause as it likes.
    _eviction: Option<AbortOnDropHandle<()>>,
}

impl Unsent {
    fn new(data: Bytes, call: &Arc<Call>) -> Self {
        let eviction = (data.len() > UNCOUNTED_BYTES && !call.is_stream).then(|| {
            let sending = Duration::from_secs((data.len() / MIN_BYTES_PER_SECOND) as u64);
            call.visit.client.evict_after(call.idle_timeout() + sending)
        });
        Self {
            data,
            _call: Arc::clone(call),
            _eviction: eviction,
        }
    }
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.data
    }
}
