//! The default metric, `typo`, and the confidence that every metric gives.

use spelld_proto::{
    CompareResponse, CorrectResult, EvaluateResponse, ListMetricsResponse, Suggestion,
};

use crate::harness::{Sandbox, assert_mentions, request, words};
use crate::plugin_kit::probe_with;

fn suggest(sandbox: &Sandbox, arguments: &str) -> Vec<Suggestion> {
    let line = sandbox.succeeds(&format!("correct --json {arguments}"));
    serde_json::from_str::<CorrectResult>(&line)
        .unwrap()
        .suggestions
}

/// Suggestions from a word list, which has no model.
fn suggest_among(list: &str, arguments: &str) -> Vec<Suggestion> {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", list);
    suggest(&sandbox, &format!("--dictionary en=words.txt {arguments}"))
}

fn list_metrics(sandbox: &Sandbox, arguments: &str) -> ListMetricsResponse {
    serde_json::from_str(&sandbox.succeeds(&format!("plugin list --json {arguments}"))).unwrap()
}

#[test]
fn a_bound_counts_characters_and_swaps_and_spares_no_position() {
    for (word, typed, bound, distance) in [
        ("кошка", "кошко", 1, Some(1)),
        ("characterization", "charactarizasiom", 3, Some(3)),
        ("garden", "gadren", 1, Some(1)),
        ("книга", "кнуго", 1, None),
        ("blanket", "vlanket", 1, Some(1)),
    ] {
        let found = suggest_among(word, &format!("--max-distance {bound} {typed}"));
        let found: Vec<_> = found.iter().map(|s| (&*s.word, s.distance)).collect();
        assert_eq!(found, Vec::from_iter(distance.map(|edits| (word, edits))));
    }
}

#[test]
fn a_likely_slip_beats_a_commoner_word() {
    for (list, typed, meant) in [
        ("rêve 100\nrive 400\n", "reve", "rêve"),
        ("LEDs 50\nlids 400\nless 900\n", "leds", "LEDs"),
        ("total 900\ntotally 300\n", "totaly", "totally"),
    ] {
        let found = suggest_among(list, typed);
        assert_eq!(found[0].word, meant, "{found:?}");
    }
}

#[test]
fn the_case_pattern_is_copied_and_not_its_positions() {
    assert_eq!(words(&suggest_among("which\n", "Hwich")), ["Which"]);
}

#[test]
fn a_sound_alike_is_offered_unless_a_bound_is_set() {
    let list = "phase 500\ngaze 100\n";
    let found = suggest_among(list, "faze");
    assert!(
        found.iter().any(|s| (&*s.word, s.distance) == ("phase", 3)),
        "{found:?}"
    );
    assert_eq!(
        words(&suggest_among(list, "faze --max-distance 2")),
        ["gaze"]
    );
}

#[test]
fn a_marked_word_is_accepted_and_never_offered() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "darn,900,never-suggest\nbarn,100\n");
    let output = sandbox.succeeds("correct --dictionary en=words.txt garn darn");
    assert_eq!(output, "garn -> barn\ndarn (known)\n");
}

#[tokio::test]
async fn concurrent_calls_get_the_same_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "cart 5\ncard 5\ncare 5\n");
    let alone = suggest(&sandbox, "--dictionary en=words.txt carz");
    assert_eq!(alone.len(), 3);
    let daemon = sandbox.serve("--dictionary en=words.txt");
    let mut calls = tokio::task::JoinSet::new();
    for _ in 0..100 {
        let mut client = daemon.client().await;
        calls.spawn(async move { client.correct(request("carz", None)).await });
    }
    for reply in calls.join_all().await {
        assert_eq!(words(&reply.unwrap().get_ref().suggestions), words(&alone));
    }
}

#[test]
fn a_word_spelt_by_ear_is_found_past_any_bound() {
    let found = suggest(&Sandbox::new(), "nolij");
    assert!(words(&found).contains(&"knowledge"), "{found:?}");
}

#[test]
fn a_sound_alike_is_offered_among_many_near_words() {
    let found = suggest(&Sandbox::new(), "fone");
    assert!(words(&found).contains(&"phone"), "{found:?}");
}

#[test]
fn spaces_and_apostrophes_are_mended_but_fragments_do_not_beat_a_word() {
    let output = Sandbox::new().succeeds("correct --limit 1 alot werent repared");
    assert_eq!(
        output,
        "alot -> a lot\nwerent -> weren't\nrepared -> repaired\n"
    );
}

#[test]
fn a_tie_is_never_confident_under_any_metric() {
    for metric in list_metrics(&Sandbox::new(), "").metrics {
        // Neither last letter is like the typed one, by sound or on a keyboard.
        let found = suggest_among(
            "bell 500\nbelt 500\n",
            &format!("belz --metric {}", metric.name),
        );
        assert_eq!(found.len(), 2, "{}", metric.name);
        let unsure = |s: &Suggestion| s.confidence > 0.0 && s.confidence <= 0.5;
        assert!(found.iter().all(unsure), "{}: {found:?}", metric.name);
    }
}

#[test]
fn confidences_add_up_to_at_most_one() {
    let sandbox = Sandbox::new();
    let typed = "teh recieve alot london Polsh fone qx definately hello";
    for metric in ["typo", "damerau-levenshtein", "jaro-winkler"] {
        let flags = "--json --limit 1000 --suggest-for-known --extra-word tech";
        for line in sandbox
            .succeeds(&format!("correct {flags} --metric {metric} {typed}"))
            .lines()
        {
            let result: CorrectResult = serde_json::from_str(line).unwrap();
            let confidences = || result.suggestions.iter().map(|s| s.confidence);
            let sum: f64 = confidences().sum();
            assert!(confidences().all(|confidence| confidence >= 0.0));
            assert!(sum > 0.0 && sum <= 1.0, "{metric}, {}: {sum}", result.word);
        }
    }
}

#[test]
fn plain_output_shows_confidence_when_asked() {
    let sandbox = Sandbox::new();
    let confidence = suggest(&sandbox, "definately")[0].confidence;
    assert!(confidence > 0.9, "{confidence}");
    let expected = format!(
        "definately -> definitely ({}%)\n",
        (100.0 * confidence) as u32
    );
    assert_eq!(
        sandbox.succeeds("correct --confidence --limit 1 definately"),
        expected
    );
}

#[test]
fn typo_is_the_default_for_correcting_but_not_for_comparing() {
    let sandbox = Sandbox::new();
    assert_eq!(
        suggest(&sandbox, "fone"),
        suggest(&sandbox, "fone --metric typo")
    );
    sandbox.write("correction.tsv", "recieve\treceive\n");
    sandbox.write("matching.tsv", "Jon\tJohn\t1\nJon\tMary\t0\n");
    for (task, default) in [("correction", "typo"), ("matching", "damerau-levenshtein")] {
        for (flag, metric) in [("", default), ("--metric typo", "typo")] {
            let json = sandbox.succeeds(&format!("eval --json --task {task} {task}.tsv {flag}"));
            let report = &serde_json::from_str::<EvaluateResponse>(&json)
                .unwrap()
                .reports[0];
            assert_eq!(report.metric, metric);
            assert_eq!(report.best.unwrap().f_measure, 1.0);
            assert_eq!(report.calibration.is_empty(), task == "matching");
        }
    }
}

#[test]
fn typo_compares_words_by_how_likely_the_slip_is() {
    let sandbox = Sandbox::new();
    let distance = |pair| {
        let json = sandbox.succeeds(&format!("compare --json --metric typo {pair}"));
        serde_json::from_str::<CompareResponse>(&json)
            .unwrap()
            .distance
    };
    assert!(distance("totaly totally") < distance("totaqly totally"));
    sandbox.fails(
        &format!("compare --metric typo a {}", "b".repeat(65)),
        &["b: ", "64"],
    );
}

#[test]
fn typo_takes_no_parameter_and_no_aliases() {
    let sandbox = Sandbox::new();
    for command in ["correct teh", "compare Bob Robert"] {
        sandbox.fails(
            &format!("{command} --metric typo:speed=9"),
            &["typo", "speed"],
        );
        sandbox.fails(
            &format!("{command} --metric typo:aliases=en"),
            &["aliases do not apply"],
        );
    }
}

#[test]
fn typo_is_built_in_until_a_plugin_takes_its_name() {
    let sandbox = Sandbox::new();
    let origins = |arguments| {
        let metrics = list_metrics(&sandbox, arguments).metrics;
        assert!(metrics.is_sorted_by_key(|metric| &metric.name));
        let named = metrics.into_iter().filter(|metric| metric.name == "typo");
        named.map(|metric| metric.origin).collect::<Vec<_>>()
    };
    assert_eq!(origins(""), ["built-in"]);
    sandbox.write("plugins/mine.so", probe_with(4, "-DNAME=typo"));
    assert_eq!(origins("--plugin-dir plugins"), ["mine.so"]);
    assert_eq!(suggest(&sandbox, "teh --plugin-dir plugins")[0].score, 0.25);
}

#[test]
fn an_evaluation_sets_confidence_against_accuracy() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "bell 500\nbelt 500\numbrella 500\n");
    // A tie that is won, one that is lost, a clear case, and a word with no suggestion.
    let corpus = "belz\tbell\nbelz\tbelt\numbrela\tumbrella\nqqqqqqqqqq\tbell\n";
    sandbox.write("corpus.tsv", corpus);
    let flags = "--dictionary en=words.txt --metric osa";
    let eval = format!("eval corpus.tsv {flags}");
    let json = sandbox.succeeds(&format!("{eval} --json"));
    let report = &serde_json::from_str::<EvaluateResponse>(&json)
        .unwrap()
        .reports[0];
    let filled = || report.calibration.iter().filter(|band| band.count > 0);
    let figures: Vec<_> = filled().map(|b| (b.floor, b.count, b.accuracy)).collect();
    assert_eq!(figures, [(0.4, 2, 0.5), (0.9, 1, 1.0)]);
    for (band, typed) in filled().zip(["belz", "umbrela"]) {
        let stated = suggest(&sandbox, &format!("{typed} {flags}"))[0].confidence;
        assert_eq!(band.mean_confidence, stated);
    }

    let table = sandbox.succeeds(&format!("{eval} --report page.html"));
    assert_mentions(&table, &["0.4-0.6     2  50.0%", "0.9-1.0     1  25.0%"]);
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert_mentions(&page, &["Accuracy by confidence", "<td>0.9-1.0</td>"]);
}
