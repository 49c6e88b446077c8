//! Takes each HTTP request to its handler, by the protocol that it speaks.

use std::convert::Infallible;

use http::header::{CONTENT_TYPE, ORIGIN};
use http::{Method, Request, Response, StatusCode, Version};
use hyper::body::Incoming;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};

use crate::browsers::{self, Browsers, Caller};
use crate::deadline::Deadline;
use crate::speller::Speller;
use crate::{json, page};

/// What one listener serves.
pub struct Front {
    pub routes: Routes,
    /// Without it, the listener speaks only gRPC, and serves nothing to browsers.
    pub web: Option<Web>,
}

pub struct Web {
    pub speller: Speller,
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
}

impl Front {
    /// Every request of every protocol passes through here.
    pub async fn answer(&self, request: Request<Incoming>) -> Response<Body> {
        // A browser sends `Origin` with every POST, so this is no browser, whatever host it names.
        let is_native = Protocol::of(&request) == Some(Protocol::Grpc)
            && request.method() == Method::POST
            && !request.headers().contains_key(ORIGIN);
        match &self.web {
            _ if is_native => self.grpc(request.map(Body::new)).await,
            // Boxed, or each gRPC call would carry the room that these need.
            Some(web) => Box::pin(self.guard_web(web, request)).await,
            None => json::refusal(&Status::permission_denied("this address serves only gRPC")),
        }
    }

    async fn guard_web(&self, web: &Web, request: Request<Incoming>) -> Response<Body> {
        let routes = service_fn(|request| self.route_web(web, request));
        let Ok(response) = match web.browsers.admit(&request, web.on_loopback) {
            Ok(Caller::SameOrigin) => routes.oneshot(request).await,
            Ok(Caller::AllowedOrigin) => browsers::cors().layer(routes).oneshot(request).await,
            Err(status) => Ok(json::refusal(&status)),
        };
        response
    }

    async fn route_web(
        &self,
        web: &Web,
        request: Request<Incoming>,
    ) -> Result<Response<Body>, Infallible> {
        if request.method() != Method::POST {
            return Ok(page::answer(request.method(), request.uri().path()));
        }
        Ok(match Protocol::of(&request) {
            Some(Protocol::Json) => {
                let deadline = Deadline::of(request.headers());
                let reply = deadline.limit(json::call(&web.speller, request)).await;
                reply
                    .flatten()
                    .unwrap_or_else(|status| json::refusal(&status))
            }
            Some(Protocol::Grpc | Protocol::GrpcWeb) => {
                let grpc =
                    service_fn(|request| async { Ok::<_, Infallible>(self.grpc(request).await) });
                GrpcWebLayer::new().layer(grpc).oneshot(request).await?
            }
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

    async fn grpc(&self, request: Request<Body>) -> Response<Body> {
        let deadline = Deadline::of(request.headers());
        match deadline.limit(self.routes.clone().oneshot(request)).await {
            Ok(Ok(response)) => response,
            Err(status) => status.into_http(),
        }
    }
}
