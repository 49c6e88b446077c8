//! Serves the embedded page.

use bytes::Bytes;
use http::header::{
    ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS,
};
use http::{HeaderValue, Method, Response, StatusCode};
use http_body_util::Full;
use tonic::Status;
use tonic::body::Body;

use crate::json;

const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

/// Answers any request that is not a POST, and so is no call.
pub fn answer(method: &Method, path: &str) -> Response<Body> {
    let (content_type, contents) = match path {
        "/" => (
            "text/html; charset=utf-8",
            include_str!("../page/index.html"),
        ),
        "/page.css" => ("text/css; charset=utf-8", include_str!("../page/page.css")),
        "/page.js" => (
            "text/javascript; charset=utf-8",
            include_str!("../page/page.js"),
        ),
        _ if path.starts_with(json::CALLS) => return only("POST"),
        _ => return json::refusal(&Status::not_found("there is no such page")),
    };
    let contents = match *method {
        Method::GET => contents,
        Method::HEAD => "",
        _ => return only("GET, HEAD"),
    };
    let mut response = Response::new(Body::new(Full::<Bytes>::from(contents)));
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ];
    let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

fn only(methods: &'static str) -> Response<Body> {
    let status = Status::unimplemented(format!("this path takes only {methods}"));
    let mut response = json::refusal_as(StatusCode::METHOD_NOT_ALLOWED, &status);
    response
        .headers_mut()
        .insert(ALLOW, HeaderValue::from_static(methods));
    response
}
