//! `Compare`.

use spelld_proto::{CompareRequest, ListMetricsRequest};
use tonic::Code;

use crate::harness::{Sandbox, assert_refused, options, request, words};

fn pair(metric: &str, a: &str, b: &str) -> CompareRequest {
    CompareRequest {
        a: a.into(),
        b: b.into(),
        metric: metric.into(),
        ..CompareRequest::default()
    }
}

fn with(parameter: &str, value: &str, mut request: CompareRequest) -> CompareRequest {
    request.parameters.insert(parameter.into(), value.into());
    request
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
        let at_limit = pair(&metric.name, &longest, &longest);
        assert!(client.compare(at_limit).await.is_ok());
        let over = pair(&metric.name, "a", &format!("{longest}é"));
        let causes = ["b:", &metric.max_chars.to_string()];
        assert_refused(client.compare(over).await, Code::InvalidArgument, &causes);
    }
}

#[tokio::test]
async fn says_why_a_pair_has_no_score() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let aliased = |a: &str, b: &str| with("aliases", "en", pair("", a, b));
    for (request, cause) in [
        (pair("hamming", "talk", "talks"), "equal length"),
        (pair("permuted-winkler", "a", "a b c d e f g"), "6 words"),
        (
            with("cutoff", "1", pair("osa", "gift", "fit")),
            "cutoff of 1",
        ),
        (
            pair("", "a", &"\u{301}".repeat(10 << 20)),
            "4096 characters",
        ),
        (aliased("al al al al", "bert bert"), "4096 ways"),
        (aliased("ally ken a b c", "lee ab"), "256 ways"),
        (aliased("bob", &"x".repeat(129)), "128 characters"),
    ] {
        assert_refused(
            client.compare(request).await,
            Code::InvalidArgument,
            &[cause],
        );
    }
    let outcome = client
        .compare(with("aliases", "nope", pair("", "a", "b")))
        .await;
    assert_refused(outcome, Code::NotFound, &["alias table", "nope", "en"]);
}

#[tokio::test]
async fn nicknames_stand_for_their_full_names_under_every_string_metric() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let listed = client.list_metrics(ListMetricsRequest {}).await.unwrap();
    let metrics = listed.into_inner().metrics;
    for metric in metrics.iter().filter(|metric| metric.name != "typo") {
        assert!(metric.parameters.iter().any(|p| p.name == "aliases"));
        for (a, b, is_same) in [
            ("Bob", "Robert", true),
            ("Smith, ROBERT", "Smith, bob", true),
            ("Bob", "Rob", true),
            ("Al", "Albert", true),
            ("Al", "Alfred", true),
            ("Peggy-Sue Hill", "Margaret-Susan Hill", true),
            ("Albert", "Alfred", false),
            ("Bob", "Tom", false),
        ] {
            let request = with("aliases", "en", pair(&metric.name, a, b));
            let reply = client.compare(request).await.unwrap().into_inner();
            assert_eq!(reply.distance == 0.0, is_same, "{} {a} {b}", metric.name);
        }
    }
}

#[tokio::test]
async fn ranking_follows_aliases_lengths_and_cutoffs() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "tim 900\ntoms 500\nthom 300\nthomas 1\n");
    sandbox.write("own.txt", "thomas tom\n");
    let daemon = sandbox.serve("--dictionary en=words.txt --aliases own=own.txt");
    let mut client = daemon.client().await;
    for (metric, parameter, expected) in [
        ("hamming", None, &["tim"][..]),
        ("osa", Some(("cutoff", "1")), &["tim", "toms", "thom"]),
        (
            "osa",
            Some(("aliases", "own")),
            &["thomas", "tim", "toms", "thom"],
        ),
    ] {
        let options = options(|options| {
            options.metric = metric.into();
            options.max_distance = Some(3);
            options
                .parameters
                .extend(parameter.map(|(name, value)| (name.into(), value.into())));
        });
        let reply = client.correct(request("tom", options)).await.unwrap();
        assert_eq!(words(&reply.into_inner().suggestions), expected);
    }
}

#[test]
fn reads_a_users_alias_table_as_it_was_saved() {
    let sandbox = Sandbox::new();
    let compare = "compare --aliases es=es.csv --metric osa:aliases=es Pepe José";
    for table in [
        "josé\tchepe\tpepe\n",
        "\u{feff}Name;Nickname\r\n\"JOSE\u{301}\";Pepe;;\r\n",
        "Name,Nickname 1,Nickname 2\njosé,chepe,pepe\n",
        "Nicknames,\n\nname,nickname\njosé,pepe\n",
        "nickname,full name\npepe,josé maría,josé\n",
    ] {
        sandbox.write("es.csv", table);
        assert!(sandbox.succeeds(compare).ends_with("distance    0\n"));
    }
    for (table, causes) in [
        ("josé,pepe\nfrancisco\n", ["line 2", "nickname is missing"]),
        ("josé,pepe\nfrancisco,don paco\n", ["line 2", "one word"]),
        ("Nicknames\njosé,pepe\n", ["line 1", "nickname is missing"]),
        ("id,name,nickname\n1,josé,pepe\n", ["line 1", "delete"]),
        ("name,alias,gender\njosé,pepe,m\n", ["line 1", "delete"]),
        ("alias,name,gender\npepe,josé,m\n", ["line 1", "delete"]),
        ("", ["es.csv", "no rows"]),
    ] {
        sandbox.write("es.csv", table);
        sandbox.fails(compare, &causes);
    }
}
