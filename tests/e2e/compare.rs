//! `Compare`.

use spelld_proto::{CompareRequest, ListMetricsRequest};
use tonic::Code;

use crate::harness::{Sandbox, assert_refused};

fn pair(metric: &str, a: &str, b: &str) -> CompareRequest {
    CompareRequest {
        a: a.into(),
        b: b.into(),
        metric: metric.into(),
        ..CompareRequest::default()
    }
}

#[tokio::test]
async fn gives_the_textbook_values() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let mut without_prefix = pair("jaro-winkler", "TREAT", "TRACE");
    without_prefix.parameters = [("prefix_scale".into(), "0".into())].into();
    for (request, similarity, distance) in [
        // Optimal string alignment would need three edits.
        (pair("", "CA", "ABC"), 1.0 / 3.0, 2.0),
        (pair("", "Gift", "gift"), 0.75, 1.0),
        (pair("", "caf\u{e9}", "cafe\u{301}"), 1.0, 0.0),
        (pair("", "", "ab"), 0.0, 2.0),
        (pair("", "", ""), 1.0, 0.0),
        (pair("", &"ab".repeat(200), &"ba".repeat(200)), 0.995, 2.0),
        (pair("jaro-winkler", "TREAT", "TRACE"), 59. / 75., 16. / 75.),
        (without_prefix, 11.0 / 15.0, 4.0 / 15.0),
    ] {
        let reply = client.compare(request.clone()).await.unwrap().into_inner();
        let error = (reply.similarity - similarity).abs() + (reply.distance - distance).abs();
        assert!(error < 1e-9, "{request:?} gave {reply:?}");
    }
}

#[tokio::test]
async fn refuses_an_unknown_metric_and_a_string_over_the_listed_limit() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let outcome = client.compare(pair("nope", "a", "b")).await;
    assert_refused(outcome, Code::NotFound, &["nope", "jaro-winkler"]);

    let listed = client.list_metrics(ListMetricsRequest {}).await.unwrap();
    for metric in listed.into_inner().metrics {
        let longest = "é".repeat(metric.max_chars as usize);
        let at_limit = pair(&metric.name, "a", &longest);
        assert!(client.compare(at_limit).await.is_ok());
        let over = pair(&metric.name, "a", &format!("{longest}é"));
        let causes = ["b:", &metric.max_chars.to_string()];
        assert_refused(client.compare(over).await, Code::InvalidArgument, &causes);
    }
}
