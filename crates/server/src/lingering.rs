//! Lets a refused request finish arriving.
//!
//! Dropping an HTTP/2 body early resets its stream. RFC 9113 says to keep the reply all the same,
//! but some clients, such as curl 7.88, then report a stream error and not why they were refused.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Version};
use http_body::{Body, Frame, SizeHint};
use http_body_util::BodyExt;
use hyper::body::Incoming;

const LINGER: Duration = Duration::from_secs(2);

/// A request's body, whose unread rest is discarded for a while after it is dropped.
pub struct Lingering {
    /// Taken only when it is dropped.
    body: Option<Incoming>,
    is_http2: bool,
}

impl Lingering {
    pub fn wrap(request: Request<Incoming>) -> Request<Self> {
        let is_http2 = request.version() == Version::HTTP_2;
        request.map(|body| Self {
            body: Some(body),
            is_http2,
        })
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        let is_cut_short = |body: &mut Incoming| self.is_http2 && !body.is_end_stream();
        if let Some(mut body) = self.body.take_if(is_cut_short) {
            let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(async { tokio::time::timeout(LINGER, discard).await });
        }
    }
}

impl Body for Lingering {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, hyper::Error>>> {
        (self.body.as_mut()).map_or(Poll::Ready(None), |body| Pin::new(body).poll_frame(cx))
    }

    fn size_hint(&self) -> SizeHint {
        self.body.as_ref().map(Body::size_hint).unwrap_or_default()
    }
}
