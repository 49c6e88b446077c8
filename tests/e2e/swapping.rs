//! Plugins that change under a running daemon.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CorrectBatchRequest, CorrectStreamRequest, Options};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;
use tonic::transport::Channel;

use crate::harness::{assert_mentions, assert_refused, options, request};
use crate::plugin_kit::{Live, probe, probe_with};

const HANG: &str = "-DON_SCORE=for(;;)pause()";

fn in_shop(metric: &str) -> Option<Options> {
    options(|o| (o.metric, o.dictionary) = (metric.into(), "shop".into()))
}

#[tokio::test]
async fn each_bad_file_is_refused_with_its_reason_while_the_last_good_version_serves() {
    let live = Live::start(&[("probe.so", &probe(1))]).await;
    let whole = probe(2);
    let faulty = |flags| probe_with(2, flags);
    for (library, reason) in [
        (whole[..whole.len() / 2].to_vec(), "truncated"),
        (Vec::new(), "it is empty"),
        (b"not a library\n".repeat(9), "not a shared library"),
        (faulty("-DABI=99"), "ABI version 99"),
        (faulty("-DENTRY=other"), "does not export the symbol"),
        (faulty("-DON_SCORE=defined_nowhere()"), "defined_nowhere"),
        (faulty("-DNAME=Probe"), "table is invalid"),
        (faulty("-DON_SCORE=raise(SIGKILL)"), "SIGKILL"),
        (faulty("-DON_SCORE=abort()"), "SIGABRT"),
        (faulty("-DON_SCORE=exit(0)"), "exit status: 0"),
        (faulty("-DON_SCORE=return(0)"), "NaN"),
        (faulty(HANG), "hung"),
    ] {
        live.sandbox.write("plugins/probe.so", library);
        live.await_refusal("probe.so", reason).await;
        assert_mentions(&live.sandbox.log(), &[reason]);
        assert_eq!(live.version("probe").await, Some(1), "{reason}");
    }
    live.sandbox.write("plugins/probe.so", whole);
    live.await_version("probe", Some(2)).await;
    assert_eq!(live.list().await.refused, []);
}

#[tokio::test]
async fn a_world_writable_file_or_folder_is_refused_until_its_mode_is_mended() {
    let live = Live::start(&[("probe.so", &probe(1))]).await;
    for (path, old) in [("plugins/probe.so", 1), ("plugins", 2)] {
        let chmod = |mode| {
            fs::set_permissions(live.sandbox.path(path), Permissions::from_mode(mode)).unwrap();
        };
        chmod(0o777);
        live.sandbox.write("plugins/probe.so", probe(old + 1));
        let reason = format!("{path} is world-writable");
        live.await_refusal("probe.so", &reason).await;
        assert_eq!(live.version("probe").await, Some(old));
        chmod(0o755);
        live.await_version("probe", Some(old + 1)).await;
    }
}

#[tokio::test]
async fn links_and_a_replaced_folder_are_followed() {
    let live = Live::start(&[]).await;
    let path = |name| live.sandbox.path(name);
    live.sandbox.write("one.so", probe(1));
    symlink(path("one.so"), path("plugins/probe.so")).unwrap();
    live.await_version("probe", Some(1)).await;

    live.sandbox.write("one.so", probe(2));
    live.await_version("probe", Some(2)).await;

    live.sandbox.write("three.so", probe(3));
    symlink(path("three.so"), path("link")).unwrap();
    fs::rename(path("link"), path("plugins/probe.so")).unwrap();
    live.await_version("probe", Some(3)).await;

    fs::remove_dir_all(path("plugins")).unwrap();
    live.await_version("probe", None).await;
    live.await_refusal("plugins", "No such file").await;

    live.sandbox.write("next/probe.so", probe(4));
    fs::rename(path("next"), path("plugins")).unwrap();
    live.await_version("probe", Some(4)).await;
    assert_eq!(live.list().await.refused, []);
}

#[tokio::test]
async fn of_two_files_with_one_metric_the_second_waits_for_the_first_to_go() {
    let live = Live::start(&[("a.so", &probe(1)), ("b.so", &probe(2))]).await;
    live.await_refusal("b.so", "already exported by a.so").await;
    assert_eq!(live.version("probe").await, Some(1));
    fs::remove_file(live.sandbox.path("plugins/a.so")).unwrap();
    live.await_version("probe", Some(2)).await;
}

#[tokio::test]
async fn a_trial_holds_up_no_other_file() {
    // The first file's trial ends only once the second file is serving.
    let live = Live::start(&[]).await;
    let held = r#"-DNAME=held -DON_SCORE=close(creat("begun",0600));while(access("go",F_OK))usleep(1000) -include fcntl.h"#;
    let other = probe(2);
    live.sandbox.write("plugins/a.so", probe_with(1, held));
    let has_begun = async || live.sandbox.path("begun").exists();
    live.until("the trial", has_begun).await;
    live.sandbox.write("plugins/b.so", other);
    live.await_version("probe", Some(2)).await;
    live.sandbox.write("go", "");
    live.await_version("held", Some(1)).await;
}

#[tokio::test]
async fn the_same_bytes_are_tried_once_under_any_name() {
    let counted = r#"-DON_SCORE=mkdir("tried",0700);abort() -include sys/stat.h"#;
    let crashing = probe_with(1, counted);
    let live = Live::start(&[("a.so", &crashing), ("good.so", &probe(1))]).await;
    fs::remove_dir(live.sandbox.path("tried")).unwrap();
    live.sandbox.write("plugins/z.so", probe(1));
    live.sandbox.write("plugins/b.so", crashing);
    live.await_refusal("b.so", "crashed").await;
    live.await_refusal("z.so", "already exported").await;
    assert!(!live.sandbox.path("tried").exists());

    let maps = fs::read_to_string(format!("/proc/{}/maps", live.daemon.child.id())).unwrap();
    let copies = maps.lines().filter_map(|line| line.split_once(".plugin-"));
    assert_eq!(copies.map(|(_, n)| n).collect::<BTreeSet<_>>().len(), 1);
}

#[tokio::test]
async fn a_nan_fails_its_request_alone() {
    let mut live = Live::start(&[("probe.so", &probe(1))]).await;
    let outcome = live.distance("probe", "nann", "a").await;
    assert_refused(outcome, Code::Internal, &["probe", "NaN"]);
    let batch = CorrectBatchRequest {
        words: vec!["nann".into(), "helo".into()],
        options: options(|o| o.metric = "probe".into()),
    };
    let reply = live.client.correct_batch(batch).await.unwrap().into_inner();
    let failed: Vec<_> = reply.results.iter().map(|r| r.error.is_some()).collect();
    assert_eq!(failed, [true, false]);
}

#[tokio::test]
async fn an_open_stream_picks_up_the_new_version() {
    let live = Live::start(&[("probe.so", &probe(1))]).await;
    let (sender, requests) = mpsc::channel(1);
    let mut client = live.client.clone();
    let call = client.correct_stream(ReceiverStream::new(requests));
    let mut replies = call.await.unwrap().into_inner();
    for version in [1, 2, 4] {
        live.sandbox.write("plugins/probe.so", probe(version));
        live.await_version("probe", Some(version)).await;
        let (word, options) = ("markit".into(), in_shop("probe"));
        let item = CorrectStreamRequest { word, options };
        sender.send(item).await.unwrap();
        let reply = replies.message().await.unwrap().unwrap();
        assert_eq!(reply.suggestions[0].score, 1.0 / f64::from(version));
    }
}

/// Corrects until told to stop, and returns the scores that it saw. No request may fail, and no
/// batch may mix two versions.
async fn load(mut client: SpellerServiceClient<Channel>, stop: Arc<AtomicBool>) -> BTreeSet<u64> {
    let mut seen = BTreeSet::new();
    while !stop.load(Ordering::Relaxed) {
        let single = request("markit", in_shop("osa"));
        client.correct(single).await.unwrap();
        let batch = CorrectBatchRequest {
            words: vec!["markit".into(); 200],
            options: in_shop("osa"),
        };
        let results = client
            .correct_batch(batch)
            .await
            .unwrap()
            .into_inner()
            .results;
        assert!(results.iter().all(|result| result.error.is_none()));
        assert!(results.iter().all(|result| *result == results[0]));
        seen.insert(results[0].suggestions[0].score.to_bits());
    }
    seen
}

#[tokio::test(flavor = "multi_thread")]
async fn two_hundred_changes_under_load_fail_no_request() {
    const ROUNDS: u32 = 40;
    let live = Live::start(&[]).await;
    let stop = Arc::new(AtomicBool::new(false));
    let mut clients = Vec::new();
    for _ in 0..2 {
        clients.push(tokio::spawn(load(live.daemon.client().await, stop.clone())));
    }

    // The plugin takes over a built-in metric, so there is always one to answer.
    let takeover = |version| probe_with(version, "-DNAME=osa");
    let path = |name| live.sandbox.path(name);
    for round in 0..ROUNDS {
        let (first, second) = (2 * round + 1, 2 * round + 2);

        live.sandbox.write("plugins/.new.so", takeover(first));
        fs::rename(path("plugins/.new.so"), path("plugins/a.so")).unwrap();
        live.await_version("osa", Some(first)).await;

        live.sandbox.write("plugins/a.so", takeover(second));
        live.await_version("osa", Some(second)).await;

        fs::rename(path("plugins/a.so"), path("plugins/b.so")).unwrap();
        live.until("the new name", async || {
            assert_eq!(live.version("osa").await, Some(second));
            live.list().await.metrics.iter().any(|m| m.origin == "b.so")
        })
        .await;

        let file = fs::File::options().write(true).open(path("plugins/b.so"));
        file.unwrap().set_len(u64::from(round) * 300).unwrap();
        live.await_refusal("b.so", "truncated").await;
        assert_eq!(live.version("osa").await, Some(second));

        fs::remove_file(path("plugins/b.so")).unwrap();
        live.await_version("osa", Some(0)).await;
    }

    stop.store(true, Ordering::Relaxed);
    for client in clients {
        assert!(client.await.unwrap().len() > 2, "the load saw no swaps");
    }
    assert_eq!(live.list().await.refused, []);
}
