//! The calls of the soak, and how often each kind is made.

use std::time::Duration;

use anyhow::{Result, ensure};
use http::Request;
use http_body_util::{BodyExt, Full};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use prost::bytes::Bytes;
use serde::Serialize;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    CheckRequest, CompareRequest, CompleteRequest, CorrectBatchRequest, CorrectRequest,
    CorrectStreamRequest, EvaluateRequest, FixRequest, FixStreamRequest,
};
use tonic::transport::Channel;
use tonic::{Response, Streaming};

use crate::harness::{Daemon, options, request};
use crate::prose::drawn_words;
use crate::versions::{DICTIONARY, METRIC, TELLING_WORDS};

const MISSPELLINGS: usize = 200;
/// One word in this many is misspelt.
const TYPO_INTERVAL: u32 = 50;

pub struct Kind {
    pub name: &'static str,
    pub every: Duration,
}

impl Kind {
    pub fn new(name: &'static str, every_ms: u64) -> Self {
        let every = Duration::from_millis(every_ms);
        Self { name, every }
    }
}

#[derive(Clone)]
pub enum Question {
    Correct(CorrectRequest),
    Json(CorrectRequest),
    Batch(CorrectBatchRequest),
    Stream(Vec<CorrectStreamRequest>),
    Complete(CompleteRequest),
    Compare(CompareRequest),
    Check(CheckRequest),
    Fix(FixRequest),
    FixStream(Vec<FixStreamRequest>),
    Evaluate(EvaluateRequest),
}

/// No question depends on both the plugin and the dictionary, so any mix of versions is covered.
pub fn all() -> Vec<(Kind, Vec<Question>)> {
    let shop = || options(|it| it.dictionary = DICTIONARY.into());
    let entries = typos_dict::WORD.map.entries();
    let pairs = entries.filter_map(|(wrong, right)| Some((wrong.into_inner(), *right.first()?)));
    let pairs: Vec<_> = pairs.take(MISSPELLINGS).collect();
    let words = (TELLING_WORDS.into_iter()).chain(pairs.iter().map(|(wrong, _)| *wrong));
    let words: Vec<String> = words.map(Into::into).collect();
    let corrections = || words.iter().take(20).map(|word| request(word, shop()));
    let by_plugin = |metric: &str| request("recieve", options(|it| it.metric = metric.into()));
    let text = |bytes| TELLING_WORDS.join(" ") + "\n" + &drawn_words(bytes, TYPO_INTERVAL);

    let plugins = [by_plugin(METRIC), by_plugin("jaro-winkler")];
    let correct = corrections().chain(plugins).map(Question::Correct);
    let batch = Question::Batch(CorrectBatchRequest {
        words: words.clone(),
        options: shop(),
    });
    let stream = words.iter().map(|word| CorrectStreamRequest {
        word: word.clone(),
        options: shop(),
    });
    let complete = ["zorv", "quill", "strawb"].map(|prefix| {
        let (prefix, options) = (prefix.into(), shop());
        Question::Complete(CompleteRequest { prefix, options })
    });
    let compare = Question::Compare(CompareRequest {
        a: "gift".into(),
        b: "fit".into(),
        metric: METRIC.into(),
        ..Default::default()
    });
    let check = Question::Check(CheckRequest {
        text: text(10_000),
        options: shop(),
        ..Default::default()
    });
    let fix = Question::Fix(FixRequest {
        text: text(100_000),
        options: shop(),
        ..Default::default()
    });
    let records = text(5_000);
    let records = records.lines().zip(0..).map(|(line, id)| FixStreamRequest {
        id: format!("{id}"),
        text: line.into(),
        options: shop(),
        ..Default::default()
    });
    let rows = (pairs.iter()).map(|(wrong, right)| format!("{wrong}\t{right}\n"));
    let evaluate = Question::Evaluate(EvaluateRequest {
        corpus: rows.collect::<String>().into(),
        ..Default::default()
    });
    let kinds = [
        ("Correct", 2, correct.collect()),
        (
            "Correct as JSON",
            10,
            corrections().map(Question::Json).collect(),
        ),
        ("CorrectBatch", 100, vec![batch]),
        (
            "CorrectStream",
            100,
            vec![Question::Stream(stream.collect())],
        ),
        ("Complete", 20, complete.into()),
        ("Compare", 20, vec![compare]),
        ("Check", 100, vec![check]),
        ("Fix", 500, vec![fix]),
        (
            "FixStream",
            200,
            vec![Question::FixStream(records.collect())],
        ),
        ("Evaluate", 1_000, vec![evaluate]),
    ];
    Vec::from(kinds.map(|(name, every_ms, questions)| (Kind::new(name, every_ms), questions)))
}

pub struct Caller {
    grpc: SpellerServiceClient<Channel>,
    web: Client<HttpConnector, Full<Bytes>>,
    correct_url: String,
}

impl Caller {
    pub async fn connect(daemon: &Daemon) -> Self {
        Self {
            grpc: daemon.client().await,
            web: Client::builder(TokioExecutor::new()).build_http(),
            correct_url: daemon.address.uri() + "/spelld.v1.SpellerService/Correct",
        }
    }

    /// The messages of the answer, as JSON. Only those of a stream may be of different versions.
    pub async fn ask(&mut self, question: &Question) -> Result<Vec<String>> {
        let grpc = &mut self.grpc;
        match question.clone() {
            Question::Correct(request) => one(grpc.correct(request).await?),
            Question::Json(request) => self.post(&request).await,
            Question::Batch(request) => one(grpc.correct_batch(request).await?),
            Question::Stream(requests) => {
                each(grpc.correct_stream(tokio_stream::iter(requests)).await?).await
            }
            Question::Complete(request) => one(grpc.complete(request).await?),
            Question::Compare(request) => one(grpc.compare(request).await?),
            Question::Check(request) => one(grpc.check(request).await?),
            Question::Fix(request) => one(grpc.fix(request).await?),
            Question::FixStream(requests) => {
                each(grpc.fix_stream(tokio_stream::iter(requests)).await?).await
            }
            Question::Evaluate(request) => {
                let mut reply = grpc.evaluate(request).await?;
                for report in &mut reply.get_mut().reports {
                    report.words_per_second = 0.0;
                }
                one(reply)
            }
        }
    }

    async fn post(&self, request: &CorrectRequest) -> Result<Vec<String>> {
        let request = Request::post(&self.correct_url)
            .header("content-type", "application/json")
            .body(serde_json::to_vec(request)?.into())?;
        let (head, body) = self.web.request(request).await?.into_parts();
        let json = String::from_utf8(body.collect().await?.to_bytes().into())?;
        ensure!(head.status.is_success(), "{}: {json}", head.status);
        Ok(vec![json])
    }
}

fn one(reply: Response<impl Serialize>) -> Result<Vec<String>> {
    Ok(vec![serde_json::to_string(reply.get_ref())?])
}

async fn each(replies: Response<Streaming<impl Serialize>>) -> Result<Vec<String>> {
    let (mut replies, mut messages) = (replies.into_inner(), Vec::new());
    while let Some(reply) = replies.message().await? {
        messages.push(serde_json::to_string(&reply)?);
    }
    Ok(messages)
}
