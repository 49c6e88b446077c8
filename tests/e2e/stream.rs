//! `CorrectStream`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use spelld_proto::{CorrectStreamRequest, Options};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;

use crate::harness::{Sandbox, options, request};

fn item(word: &str, options: Option<Options>) -> CorrectStreamRequest {
    let word = word.to_owned();
    CorrectStreamRequest { word, options }
}

#[tokio::test]
async fn answers_each_request_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let (sender, requests) = mpsc::channel(1);
    let mut client = daemon.client().await;
    let call = client.correct_stream(ReceiverStream::new(requests));
    let mut replies = call.await.unwrap().into_inner();
    for (typed, meant) in [("recieve", "receive"), ("londn", "London")] {
        sender.send(item(typed, None)).await.unwrap();
        let reply = replies.message().await.unwrap().unwrap();
        assert_eq!(reply.suggestions[0].word, meant);
    }
    drop(sender);
    assert_eq!(replies.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_pipelined_stream_agrees_with_correct_whatever_its_options_and_errors() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let variants = [
        None,
        options(|o| o.metric = "jaro-winkler".into()),
        options(|o| o.metric = "nope".into()),
        options(|o| o.limit = 1),
        options(|o| o.extra_words = vec!["recieve".into()]),
        None,
    ];
    let typed = ["recieve", "", "hello", "wierd", "tommorow"];
    let items: Vec<_> = (0..600)
        .map(|n| item(typed[n % typed.len()], variants[n / 100].clone()))
        .collect();

    let call = client.correct_stream(tokio_stream::iter(items.clone()));
    let mut replies = call.await.unwrap().into_inner();
    for CorrectStreamRequest { word, options } in items {
        let streamed = replies.message().await.unwrap().unwrap();
        assert_eq!(streamed.word, word);
        match client.correct(request(&word, options)).await {
            Ok(alone) => {
                assert_eq!(streamed.error, None);
                assert_eq!(streamed.known, alone.get_ref().known);
                assert_eq!(streamed.suggestions, alone.get_ref().suggestions);
            }
            Err(status) => {
                let error = streamed.error.unwrap();
                assert_eq!(Code::from(error.code), status.code());
                assert_eq!(error.message, status.message());
            }
        }
    }
    assert_eq!(replies.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_client_that_does_not_read_is_held_back_and_loses_nothing() {
    const REQUESTS: usize = 20_000;
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;

    // Overlong words fill the transport's windows with little work: 40 MB each way in all.
    let sent = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&sent);
    let requests = tokio_stream::iter(0..REQUESTS).map(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        item(&"x".repeat(2_000), None)
    });
    let replies = client.correct_stream(requests).await.unwrap().into_inner();
    let mut seen = 0;
    while seen == 0 || seen != sent.load(Ordering::Relaxed) {
        seen = sent.load(Ordering::Relaxed);
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    assert!(seen < REQUESTS / 4, "{seen} requests were taken");

    let same_connection = client.correct(request("hello", None)).await.unwrap();
    assert!(same_connection.get_ref().known);
    let answered = replies.fold(0, |count, reply| count + usize::from(reply.is_ok()));
    assert_eq!(answered.await, REQUESTS);
}
