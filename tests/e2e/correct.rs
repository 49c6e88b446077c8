//! `Correct` and `CorrectBatch`.

use spelld_proto::{CorrectBatchRequest, Options};
use tonic::Code;

use crate::harness::{PLUGINS, Sandbox, assert_refused, options, request, words};

#[tokio::test]
async fn corrects_english_through_either_plugin() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    for metric in PLUGINS {
        for (typed, meant) in [
            ("recieve", "receive"),
            ("Recieve", "Receive"),
            ("londn", "London"),
        ] {
            let request = request(typed, options(|o| o.metric = metric.into()));
            let reply = client.correct(request).await.unwrap().into_inner();
            assert_eq!((reply.word.as_str(), reply.known), (typed, false));
            let first = &reply.suggestions[0];
            assert_eq!((first.word.as_str(), first.distance), (meant, 1));
            assert!(first.score > 0.5 && first.score < 1.0, "{first:?}");
        }
    }
    let reply = client.correct(request("receive", None)).await.unwrap();
    assert!(reply.get_ref().known && reply.get_ref().suggestions.is_empty());
    assert!(!sandbox.log().contains("recieve"), "users' text is logged");
}

#[tokio::test]
async fn each_option_takes_effect_for_its_request_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "garden 9\nwarden 5\nharden 1\n");
    let daemon = sandbox.serve("--dictionary en=words.txt");
    let mut client = daemon.client().await;
    let mut suggest = async |word, options| {
        let reply = client.correct(request(word, options)).await.unwrap();
        words(&reply.get_ref().suggestions).join(" ")
    };
    let within = |bound| options(|o| o.max_distance = Some(bound));

    assert_eq!(suggest("xarden", None).await, "garden warden harden");
    assert_eq!(suggest("xarden", options(|o| o.limit = 1)).await, "garden");
    assert_eq!(suggest("xarden", within(0)).await, "");
    assert_eq!(suggest("gadren", within(1)).await, "garden");
    assert_eq!(suggest("gaxxxx", within(4)).await, "garden");

    let no_swaps = options(|o| (o.max_distance, o.no_swaps) = (Some(1), true));
    assert_eq!(suggest("gadren", no_swaps).await, "");

    let for_known = options(|o| o.suggest_for_known = true);
    assert!(suggest("garden", for_known).await.contains("warden"));

    let extra = options(|o| o.extra_words = vec!["Tidewatch".into()]);
    assert_eq!(suggest("tidewach", extra).await, "Tidewatch");
    assert_eq!(suggest("tidewach", None).await, "");
}

#[tokio::test]
async fn bad_requests_are_refused_with_the_field_and_the_limit() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;

    for (word, causes) in [
        ("", ["word", "empty"]),
        (&"é".repeat(65), ["word", "64"]),
        (&"é".repeat(3 << 20), ["word", "64"]),
    ] {
        let outcome = client.correct(request(word, None)).await;
        assert_refused(outcome, Code::InvalidArgument, &causes);
    }
    let longest = request(&"é".repeat(64), None);
    assert!(client.correct(longest).await.is_ok());

    let mut refused = async |change: fn(&mut Options), code, causes: &[&str]| {
        let outcome = client.correct(request("teh", options(change))).await;
        assert_refused(outcome, code, causes);
    };
    let (invalid, not_found) = (Code::InvalidArgument, Code::NotFound);
    let bound = ["options.max_distance", "4"];
    refused(|o| o.max_distance = Some(5), invalid, &bound).await;
    refused(|o| o.max_distance = Some(256), invalid, &bound).await;
    refused(|o| o.limit = 1001, invalid, &["options.limit", "1000"]).await;
    let extra = ["options.extra_words", "10000"];
    refused(
        |o| o.extra_words = vec!["a".into(); 10_001],
        invalid,
        &extra,
    )
    .await;
    let extra = ["options.extra_words", "64"];
    refused(|o| o.extra_words = vec!["a".repeat(65)], invalid, &extra).await;
    let speed = |o: &mut Options| o.parameters = [("speed".into(), "9".into())].into();
    refused(speed, invalid, &["speed"]).await;
    refused(
        |o| o.metric = "nope".into(),
        not_found,
        &["nope", PLUGINS[1]],
    )
    .await;
    refused(|o| o.metric = "語".repeat(99_999), not_found, &PLUGINS).await;
    refused(
        |o| o.dictionary = "xx".into(),
        not_found,
        &["xx", "from en"],
    )
    .await;
}

#[tokio::test]
async fn a_bad_word_in_a_batch_fails_alone() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let batch = CorrectBatchRequest {
        words: ["recieve", "", "hello"].map(String::from).into(),
        options: None,
    };
    let reply = client.correct_batch(batch).await.unwrap().into_inner();
    let [misspelt, empty, known] = &reply.results[..] else {
        panic!("{reply:?}");
    };
    let alone = client.correct(request("recieve", None)).await.unwrap();
    assert_eq!(misspelt.suggestions, alone.get_ref().suggestions);
    let code = empty.error.as_ref().unwrap().code;
    assert_eq!(Code::from(code), Code::InvalidArgument);
    assert!(known.known && known.error.is_none());
}

#[tokio::test]
async fn a_batch_holds_ten_thousand_words_and_no_more() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let batch = |count| CorrectBatchRequest {
        words: vec!["hello".into(); count],
        options: None,
    };
    let reply = client.correct_batch(batch(10_000)).await.unwrap();
    let results = &reply.get_ref().results;
    assert_eq!(results.iter().filter(|result| result.known).count(), 10_000);
    let outcome = client.correct_batch(batch(10_001)).await;
    assert_refused(outcome, Code::InvalidArgument, &["words", "10000"]);
}
