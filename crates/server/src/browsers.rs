//! Decides which web pages may call the daemon.
//!
//! Any page that a user visits can make their browser send a request to loopback. It then names
//! itself in `Origin`. A page can also point its own DNS name at 127.0.0.1, and so become the same
//! origin; it then names itself in `Host`.

use std::str::FromStr;
use std::time::Duration;

use http::header::{HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderName, Method, Request, Uri};
use tonic::Status;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::address::is_loopback;

/// The longest that Chromium keeps a preflight's answer.
const PREFLIGHT_LIFETIME: Duration = Duration::from_hours(2);

/// The pages and host names that are answered, besides the daemon's own.
pub struct Browsers {
    /// Other origins whose pages may call.
    pub origins: Vec<Origin>,
    /// Names for the daemon besides loopback's. Beyond loopback, none means any.
    pub hosts: Vec<Host>,
}

pub(crate) enum Caller {
    /// The daemon's own page, or no page at all.
    SameOrigin,
    AllowedOrigin,
}

impl Browsers {
    pub(crate) fn admit<B>(
        &self,
        request: &Request<B>,
        on_loopback: bool,
    ) -> Result<Caller, Status> {
        let header = |name| {
            let value = request.headers().get(name)?;
            Some(value.to_str().unwrap_or("?"))
        };
        let authority = request.uri().authority().map(Authority::as_str);
        let authority = authority.or_else(|| header(HOST));
        if let Some(authority) = authority
            && (on_loopback || !self.hosts.is_empty())
            && !self.is_own(authority)
        {
            let reason = format!("the host {authority:.100} is not allowed; see --allow-host");
            return Err(Status::permission_denied(reason));
        }
        let Some(origin) = header(ORIGIN) else {
            return Ok(Caller::SameOrigin);
        };
        if self.origins.iter().any(|allowed| allowed.0 == origin) {
            return Ok(Caller::AllowedOrigin);
        }
        // The scheme is not compared: a proxy may have taken TLS off.
        match origin.split_once("://").zip(authority) {
            Some(((_, page), own)) if page.eq_ignore_ascii_case(own) => Ok(Caller::SameOrigin),
            _ => Err(Status::permission_denied(format!(
                "the origin {origin:.100} is not allowed; see --allow-origin"
            ))),
        }
    }

    fn is_own(&self, authority: &str) -> bool {
        authority.parse::<Authority>().is_ok_and(|authority| {
            let host = authority.host();
            is_loopback(host) || (self.hosts.iter()).any(|own| own.0.eq_ignore_ascii_case(host))
        })
    }
}

/// Answers the preflights of an origin that was admitted, and lets it read its replies.
pub(crate) fn cors() -> CorsLayer {
    let status_headers = ["grpc-status", "grpc-message"].map(HeaderName::from_static);
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        // A browser counts a client certificate as a credential.
        .allow_credentials(true)
        .allow_private_network(true)
        .expose_headers(status_headers)
        .max_age(PREFLIGHT_LIFETIME)
}

/// A page's origin, as a browser writes it: `https://shop.example`.
#[derive(Debug, Clone)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected SCHEME://HOST[:PORT] with no path or wildcard, such as https://shop.example";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).ok_or(EXPECTED)?;
        if uri.path_and_query().is_some_and(|rest| rest != "/") || text.contains(['*', '@']) {
            return Err(EXPECTED);
        }
        Ok(Self(match (scheme, authority.port_u16()) {
            ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{}", authority.host()),
            _ => format!("{scheme}://{authority}"),
        }))
    }
}

/// A host name or address, with no port.
#[derive(Debug, Clone)]
pub struct Host(String);

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<Authority>() {
            Ok(parsed) if parsed.host() == text && !text.contains('*') => Ok(Self(text.to_owned())),
            _ => Err("expected a name with no scheme, port or wildcard, such as spell.example"),
        }
    }
}
