//! Writing a plugin: the guide, the Rust template, the C example and `spelld plugin check`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tonic::Code;

use crate::harness::{
    Sandbox, assert_mentions, assert_refused, options, plugin_file, request, words,
};
use crate::plugin_kit::{Live, ROOT, compile_c, probe_with, run};

/// Builds a copy of the template outside the workspace, with `source` as its code if given.
fn build_template(source: Option<&str>) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let template = Path::new(ROOT).join("plugins/keyboard/.");
    run(Command::new("cp")
        .arg("-r")
        .arg(template)
        .arg(folder.path()));
    let manifest = folder.path().join("Cargo.toml");
    let pointed = fs::read_to_string(&manifest)
        .unwrap()
        .replace("../..", ROOT);
    fs::write(manifest, pointed).unwrap();
    if let Some(source) = source {
        fs::write(folder.path().join("src/lib.rs"), source).unwrap();
    }
    run(Command::new(env!("CARGO"))
        .args(["build", "--offline", "--target-dir", "target"])
        .current_dir(&folder));
    let built = folder.path().join("target/debug");
    fs::read(built.join(plugin_file("keyboard"))).unwrap()
}

#[test]
fn the_template_builds_outside_the_workspace_and_takes_a_layout() {
    let sandbox = Sandbox::new();
    sandbox.write("plugins/keyboard.so", build_template(None));
    let exports = sandbox.succeeds("plugin check plugins/keyboard.so");
    assert_mentions(&exports, &["keyboard 0.1.0 (keyboard.so)", "layout=qwerty"]);

    sandbox.write("words.txt", "pet\npew\n");
    let correct = "correct pez --limit 1 --dictionary mine=words.txt --plugin-dir plugins";
    for (layout, best) in [("qwertz", "pet"), ("qwerty", "pew")] {
        let output = sandbox.succeeds(&format!("{correct} --metric keyboard:layout={layout}"));
        assert_eq!(output, format!("pez -> {best}\n"));
    }
    let unknown = format!("{correct} --metric keyboard:layout=dvorak");
    sandbox.fails(&unknown, &["layout", "azerty"]);
}

#[tokio::test]
async fn the_metric_in_the_guide_goes_live() {
    let guide = include_str!("../../docs/plugins.md");
    let (_, rest) = guide.split_once("```rust\n").unwrap();
    let (source, _) = rest.split_once("```").unwrap();
    let live = Live::start(&[]).await;
    let library = build_template(Some(source));
    live.sandbox.write("plugins/libprefix.so", library);
    live.await_version("prefix", Some(0)).await;
    assert_eq!(
        live.distance("prefix", "spell", "speak").await.unwrap(),
        2.0
    );
}

#[tokio::test]
async fn a_panic_fails_its_request_alone_and_logs_no_text() {
    let library = build_template(Some(include_str!("fixtures/panicky.rs")));
    let live = Live::start(&[("panicky.so", &library)]).await;
    let outcome = live.distance("panicky", "secrett", "a").await;
    assert_refused(outcome, Code::Internal, &["panicked", "cannot bear"]);
    assert_eq!(live.distance("panicky", "a", "b").await.unwrap(), 0.0);
    assert_mentions(&live.sandbox.log(), &["panicked at"]);
    assert!(!live.sandbox.log().contains("secrett"));
}

#[tokio::test]
async fn the_c_plugin_makes_look_alikes_cheap() {
    let strict = "-O2 -std=c11 -Wall -Wextra -pedantic -Werror";
    let library = compile_c("plugins/ocr/ocr.c", strict);
    let mut live = Live::start(&[("ocr.so", &library)]).await;
    let ocr = options(|o| (o.metric, o.dictionary) = ("ocr".into(), "shop".into()));
    let reply = live.client.correct(request("rnarket", ocr)).await.unwrap();
    let suggestions = reply.into_inner().suggestions;
    assert_eq!(words(&suggestions), ["market", "racket"]);
    assert!(suggestions.iter().all(|s| s.distance == 2));
    assert!(suggestions[0].score > suggestions[1].score);

    let longest = "語".repeat(256);
    for (a, b, expected) in [
        ("rnarket", "market", 0.25),
        ("f00d", "food", 0.5),
        ("rnodem", "modern", 0.5),
        ("grate", "giraffe", 3.0),
        ("naïve", "naive", 1.0),
        ("", "", 0.0),
        (&longest, "", 256.0),
    ] {
        assert_eq!(live.distance("ocr", a, b).await.unwrap(), expected, "{a}");
        assert_eq!(live.distance("ocr", b, a).await.unwrap(), expected, "{a}");
    }
    let too_long = live.distance("ocr", &"a".repeat(257), "").await;
    assert_refused(too_long, Code::InvalidArgument, &["256"]);
}

#[test]
fn check_says_why_a_file_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("old.so", probe_with(1, "-DABI=0"));
    sandbox.fails("plugin check old.so", &["old.so", "ABI version 0"]);
    sandbox.fails("plugin check none.so", &["none.so", "No such file"]);
}
