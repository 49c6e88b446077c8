//! Takes each HTTP request to its handler, by the protocol that it speaks.

use std::convert::Infallible;
use std::sync::Arc;

use bytes::Bytes;
use http::header::{CONTENT_TYPE, ORIGIN};
use http::{Method, Request, Response, StatusCode, Version};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use spelld_proto::speller_service_server::SpellerServiceServer;
use spelld_service::Service;
use spelld_service::limits::{MAX_JSON_REQUEST_BYTES, MAX_REQUEST_BYTES};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::{Code, Status};
use tonic_web::GrpcWebLayer;
use tower::{BoxError, Layer, ServiceExt, service_fn};
use tracing::Instrument;

use crate::access::Guard;
use crate::browsers::{self, Browsers, Caller};
use crate::call::Call;
use crate::capacity::Capacity;
use crate::client::Client;
use crate::cutoff::Cutoff;
use crate::exporter::Exporter;
use crate::lingering::Lingering;
use crate::request_body::{Framing, RequestBody};
use crate::speller::Speller;
use crate::telemetry::{Telemetry, grpc_status};
use crate::{json, page};

/// A health check names a service and no more. It needs no token, so it gets no more room.
const MAX_PROBE_BYTES: usize = 1 << 10;

/// What one listener serves, and to whom.
pub struct Front {
    /// The gRPC services besides the speller.
    pub routes: Routes,
    pub web: Web,
    pub guard: Guard,
    pub capacity: Arc<Capacity>,
    pub telemetry: Arc<Telemetry>,
    pub stopping: CancellationToken,
}

/// What a listener serves besides its routes.
pub enum Web {
    /// It speaks only gRPC, and serves nothing to browsers.
    Nothing,
    Public(Public),
    Metrics(Exporter),
}

/// The speller service, and the pages that may call it.
pub struct Public {
    pub service: Arc<Service>,
    pub browsers: Browsers,
    pub on_loopback: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Grpc,
    GrpcWeb,
    Json,
}

impl Protocol {
    /// A page can post forms and plain text anywhere without asking, so those are no protocol.
    fn of<B>(request: &Request<B>) -> Option<Self> {
        let content_type = request.headers().get(CONTENT_TYPE)?.to_str().ok()?;
        match content_type.split(';').next()?.trim_end() {
            "application/grpc" | "application/grpc+proto" => {
                (request.version() == Version::HTTP_2).then_some(Self::Grpc)
            }
            "application/grpc-web"
            | "application/grpc-web+proto"
            | "application/grpc-web-text"
            | "application/grpc-web-text+proto" => Some(Self::GrpcWeb),
            other => other
                .eq_ignore_ascii_case(json::MEDIA_TYPE)
                .then_some(Self::Json),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Grpc => "grpc",
            Self::GrpcWeb => "grpc-web",
            Self::Json => "json",
        }
    }
}

impl Front {
    /// Pages, preflights and scrapes are no calls, and leave no record.
    pub fn open(&self, request: &Request<Incoming>, client: &Arc<Client>) -> Arc<Call> {
        let path = request.uri().path();
        let record = (request.method() == Method::POST).then(|| {
            let protocol = Protocol::of(request).map_or("other", Protocol::name);
            self.telemetry.begin(path, protocol)
        });
        Arc::new(Call::new(path, client, record))
    }

    pub async fn answer(&self, request: Request<Incoming>, call: &Arc<Call>) -> Response<Body> {
        // A browser sends `Origin` with every POST, so this is no browser, whatever host it names.
        let is_native = Protocol::of(&request) == Some(Protocol::Grpc)
            && request.method() == Method::POST
            && !request.headers().contains_key(ORIGIN);
        let response = match &self.web {
            _ if is_native => self.call(Protocol::Grpc, request, call).await,
            Web::Public(public) => {
                // Boxed, or each gRPC call would carry the room that these need.
                Box::pin(self.guard_web(public, Lingering::wrap(request), call)).await
            }
            Web::Metrics(exporter) => {
                let scrape = Box::pin(exporter.answer(request.method(), request.uri().path()));
                scrape.await.unwrap_or_else(|status| json::refusal(&status))
            }
            Web::Nothing => {
                json::refusal(&Status::permission_denied("this address serves only gRPC"))
            }
        };
        // A web request may be refused before it is a call of any protocol.
        if let Some(code) = json::refused_with(&response) {
            call.end(code);
        }
        response
    }

    async fn guard_web(
        &self,
        public: &Public,
        request: Request<Lingering>,
        call: &Arc<Call>,
    ) -> Response<Body> {
        let routes = service_fn(|request| self.route_web(request, call));
        let Ok(response) = match public.browsers.admit(&request, public.on_loopback) {
            Ok(Caller::SameOrigin) => routes.oneshot(request).await,
            Ok(Caller::AllowedOrigin) => browsers::cors().layer(routes).oneshot(request).await,
            Err(status) => Ok(json::refusal(&status)),
        };
        response
    }

    async fn route_web(
        &self,
        request: Request<Lingering>,
        call: &Arc<Call>,
    ) -> Result<Response<Body>, Infallible> {
        if request.method() != Method::POST {
            return Ok(page::answer(request.method(), request.uri().path()));
        }
        Ok(match Protocol::of(&request) {
            Some(Protocol::GrpcWeb) => {
                let grpc = service_fn(|request: Request<Body>| async {
                    Ok::<_, Infallible>(self.call(Protocol::GrpcWeb, request, call).await)
                });
                GrpcWebLayer::new().layer(grpc).oneshot(request).await?
            }
            Some(protocol) => self.call(protocol, request, call).await,
            None => {
                let reason = "Content-Type must be application/json, application/grpc-web or, \
                              over HTTP/2, application/grpc";
                json::refusal_as(
                    StatusCode::UNSUPPORTED_MEDIA_TYPE,
                    &Status::invalid_argument(reason),
                )
            }
        })
    }

    /// Every call of every protocol passes through here: what is done once a call belongs here.
    async fn call<B>(
        &self,
        protocol: Protocol,
        request: Request<B>,
        call: &Arc<Call>,
    ) -> Response<Body>
    where
        B: http_body::Body<Data = Bytes, Error: Into<BoxError>> + Send + Unpin + 'static,
    {
        let cutoff = Cutoff::new(request.headers(), &self.stopping);
        let limit = cutoff.as_ref().ok().copied();
        let outcome = match (self.admit(protocol, request, call), cutoff) {
            (Err(status), _) | (_, Err(status)) => Err(status),
            (Ok(request), Ok(cutoff)) => tokio::select! {
                biased;
                outcome = self.dispatch(protocol, request, call).instrument(call.span()) => outcome,
                status = cutoff.reached() => Err(status),
            },
        };
        let response = match (outcome, protocol) {
            (Ok(response), _) => response,
            (Err(status), Protocol::Json) => json::refusal(&status),
            (Err(status), _) => status.into_http(),
        };
        let failure = grpc_status(response.headers()).or_else(|| json::refused_with(&response));
        match (failure, limit) {
            (None, Some(cutoff)) if call.is_stream => {
                response.map(|replies| end_with(cutoff.limit(replies), call))
            }
            _ => {
                call.end(failure.unwrap_or(Code::Ok));
                response
            }
        }
    }

    /// Checks the token before the call may take any room, or send a byte of its body.
    fn admit<B>(
        &self,
        protocol: Protocol,
        request: Request<B>,
        call: &Arc<Call>,
    ) -> Result<Request<Body>, Status>
    where
        B: http_body::Body<Data = Bytes, Error: Into<BoxError>> + Send + Unpin + 'static,
    {
        if let Some(token) = &self.guard.token
            && !call.is_probe
        {
            token.load().check(request.headers())?;
        }
        call.take_place()?;
        let path = request.uri().path();
        let (framing, limit) = match protocol {
            Protocol::Json => (Framing::whole(), MAX_JSON_REQUEST_BYTES),
            _ if call.is_probe => (Framing::prefixed(path), MAX_PROBE_BYTES),
            _ => (Framing::prefixed(path), MAX_REQUEST_BYTES),
        };
        Ok(request.map(|body| Body::new(RequestBody::new(body, framing, limit, Arc::clone(call)))))
    }

    async fn dispatch(
        &self,
        protocol: Protocol,
        request: Request<Body>,
        call: &Arc<Call>,
    ) -> Result<Response<Body>, Status> {
        let speller = match &self.web {
            Web::Public(public) => Some(Speller {
                service: Arc::clone(&public.service),
                call: Arc::clone(call),
            }),
            Web::Nothing | Web::Metrics(_) => None,
        };
        let Ok(response) = match speller {
            Some(speller) if protocol == Protocol::Json => {
                return Box::pin(json::call(&speller, request)).await;
            }
            Some(speller) if request.uri().path().starts_with(json::CALLS) => {
                let server = SpellerServiceServer::new(speller);
                server
                    .max_decoding_message_size(MAX_REQUEST_BYTES)
                    .oneshot(request)
                    .await
            }
            _ => self.routes.clone().oneshot(request).await,
        };
        Ok(response)
    }
}

/// Gives a stream's call the status in its trailers.
fn end_with(replies: Body, call: &Arc<Call>) -> Body {
    let call = Arc::clone(call);
    Body::new(replies.map_frame(move |frame| {
        if let Some(code) = frame.trailers_ref().and_then(grpc_status) {
            call.end(code);
        }
        frame
    }))
}
