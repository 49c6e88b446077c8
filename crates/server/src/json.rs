//! The unary calls as proto JSON, through the handlers that gRPC uses.

use bytes::Bytes;
use http::header::{CONTENT_TYPE, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use spelld_proto::speller_service_server::SpellerService;
use spelld_service::{KeepGoing, ServiceError};
use tonic::body::Body;
use tonic::{Code, Status};

use crate::call::Call;
use crate::field_count::survey_json;
use crate::speller::Speller;
use crate::weight::Weight;
use crate::work;

pub const MEDIA_TYPE: &str = "application/json";
/// What the path of each call starts with.
pub const CALLS: &str = "/spelld.v1.SpellerService/";
/// Few replies are more times as long in JSON. A buffer that has to grow is held twice over, while
/// room that is never written to costs nothing.
const JSON_GROWTH: usize = 6;

pub async fn call(speller: &Speller, request: Request<Body>) -> Result<Response<Body>, Status> {
    let (head, body) = request.into_parts();
    let call = &speller.call;
    let reply = match head.uri.path().strip_prefix(CALLS).unwrap_or_default() {
        "Correct" => unary(call, body, |request| speller.correct(request)).await,
        "CorrectBatch" => unary(call, body, |request| speller.correct_batch(request)).await,
        "Check" => unary(call, body, |request| speller.check(request)).await,
        "Fix" => unary(call, body, |request| speller.fix(request)).await,
        "Complete" => unary(call, body, |request| speller.complete(request)).await,
        "Compare" => unary(call, body, |request| speller.compare(request)).await,
        "Evaluate" => unary(call, body, |request| speller.evaluate(request)).await,
        "ListMetrics" => unary(call, body, |request| speller.list_metrics(request)).await,
        "ListDictionaries" => unary(call, body, |request| speller.list_dictionaries(request)).await,
        _ => {
            let reason = "no unary call has this path; streams need gRPC";
            return Ok(refusal_as(
                StatusCode::NOT_FOUND,
                &Status::unimplemented(reason),
            ));
        }
    };
    Ok(respond(StatusCode::OK, reply?.into()))
}

async fn unary<In, Out, Answer>(
    call: &Call,
    body: Body,
    handler: impl FnOnce(tonic::Request<In>) -> Answer,
) -> Result<Vec<u8>, Status>
where
    In: DeserializeOwned + Send + 'static,
    Out: Serialize + prost::Message + 'static,
    Answer: Future<Output = Result<tonic::Response<Out>, Status>>,
{
    let json = body.collect().await?.to_bytes();
    let request = work::run(Weight::of_json(json.len()), move |_| parse(&json)).await?;
    let reply = handler(tonic::Request::new(request)).await?.into_inner();
    let size = reply.encoded_len();
    let write = move |_: KeepGoing| {
        let mut json = Vec::with_capacity(size * JSON_GROWTH);
        Ok(serde_json::to_writer(&mut json, &reply).map(|()| json))
    };
    let json = work::run(Weight::of_json(size), write).await?;
    let json = json.map_err(|error| Status::internal(error.to_string()))?;
    call.hold_reply(json.len())?;
    Ok(json)
}

fn parse<In: DeserializeOwned>(json: &[u8]) -> Result<In, ServiceError> {
    // Windows tools save a byte order mark, and a call with no fields needs no body.
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let json = if json.is_empty() { b"{}" } else { json };
    let request = if survey_json(json)? {
        serde_json::from_slice(json).and_then(|mut request| {
            drop_null_fields(&mut request);
            serde_json::from_value(request)
        })
    } else {
        serde_json::from_slice(json)
    };
    request.map_err(|error| ServiceError::invalid("request", error))
}

/// In proto JSON, `null` gives a field its default. The generated readers refuse it.
fn drop_null_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            drop_null_fields(field);
            !field.is_null()
        }),
        Value::Array(entries) => entries.iter_mut().for_each(drop_null_fields),
        _ => {}
    }
}

/// `{code, message}`, under the HTTP status that `google.rpc.Code` gives for the code.
pub fn refusal(status: &Status) -> Response<Body> {
    let http_status = match status.code() {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => {
            StatusCode::BAD_REQUEST
        }
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refusal_as(http_status, status)
}

pub fn refusal_as(http_status: StatusCode, status: &Status) -> Response<Body> {
    let error = serde_json::json!({"code": i32::from(status.code()), "message": status.message()});
    let mut response = respond(http_status, error.to_string().into());
    response.extensions_mut().insert(status.code());
    if http_status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

/// The code of a [`refusal`].
pub fn refused_with(response: &Response<Body>) -> Option<Code> {
    response.extensions().get().copied()
}

fn respond(status: StatusCode, json: Bytes) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::new(json)));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
