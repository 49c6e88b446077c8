//! What the daemon holds once its work is done.

use std::time::{Duration, Instant};

use spelld_proto::FixRequest;

use crate::harness::{Daemon, Sandbox};

const TEXT_BYTES: usize = 12 << 20;

/// Without the program's own pages, which are read in as they are needed.
fn anonymous_bytes(daemon: &Daemon) -> usize {
    (daemon.process().status().unwrap().rssanon.unwrap() << 10) as usize
}

#[tokio::test]
async fn an_idle_daemon_gives_back_what_a_large_call_took() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let allowed = anonymous_bytes(&daemon) + TEXT_BYTES;
    let request = FixRequest {
        text: "=A".repeat(TEXT_BYTES / 2),
        ..FixRequest::default()
    };
    let mut client = daemon.client().await.max_decoding_message_size(usize::MAX);
    client.fix(request).await.unwrap();

    // After ten seconds the idle thread ends, which would free its pages anyway.
    let deadline = Instant::now() + Duration::from_secs(8);
    while let held = anonymous_bytes(&daemon)
        && held > allowed
    {
        assert!(Instant::now() < deadline, "{held} bytes are still held");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
