//! Builds small plugins, and runs a daemon that watches for them.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CompareRequest, ListMetricsRequest, ListMetricsResponse};
use tempfile::TempDir;
use tonic::Status;
use tonic::transport::Channel;

use crate::harness::{Daemon, Sandbox};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The shared library made from a C file of the repository, with these space-separated flags.
pub fn compile_c(source: &str, flags: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let library = folder.path().join("plugin.so");
    run(Command::new("cc")
        .current_dir(ROOT)
        .args(["-shared", "-fPIC", "-I", "crates/plugin/include", source])
        .args(flags.split_whitespace())
        .arg("-o")
        .arg(&library));
    fs::read(library).unwrap()
}

/// The metric `probe`, whose distance is always `version`, and whose similarity is its inverse.
pub fn probe(version: u32) -> Vec<u8> {
    probe_with(version, "")
}

pub fn probe_with(version: u32, flags: &str) -> Vec<u8> {
    let flags = format!("-DVERSION={version} {flags}");
    compile_c("tests/e2e/fixtures/probe.c", &flags)
}

#[track_caller]
pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {errors}");
}

/// A daemon whose plugin folder is `plugins`, and whose dictionary `shop` has two words.
pub struct Live {
    pub daemon: Daemon,
    pub client: SpellerServiceClient<Channel>,
    pub sandbox: Sandbox,
}

impl Live {
    pub async fn start(plugins: &[(&str, &[u8])]) -> Self {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("plugins")).unwrap();
        for (file, library) in plugins {
            sandbox.write(&format!("plugins/{file}"), library);
        }
        sandbox.write("shop.txt", "racket 500\nmarket 500\n");
        let flags = "--plugin-dir plugins --state-dir state --dictionary shop=shop.txt";
        let daemon = sandbox.serve(flags);
        let client = daemon.client().await;
        Self {
            daemon,
            client,
            sandbox,
        }
    }

    pub async fn list(&self) -> ListMetricsResponse {
        let reply = self
            .client
            .clone()
            .list_metrics(ListMetricsRequest {})
            .await;
        reply.unwrap().into_inner()
    }

    pub async fn distance(&self, metric: &str, a: &str, b: &str) -> Result<f64, Status> {
        let request = CompareRequest {
            a: a.into(),
            b: b.into(),
            metric: metric.into(),
            ..CompareRequest::default()
        };
        let reply = self.client.clone().compare(request).await?;
        Ok(reply.into_inner().distance)
    }

    /// The distance between equal words: a probe's version, or 0 from a real metric.
    pub async fn version(&self, metric: &str) -> Option<u32> {
        let distance = self.distance(metric, "a", "a").await;
        distance.ok().map(|version| version as u32)
    }

    pub async fn await_version(&self, metric: &str, version: Option<u32>) {
        let what = format!("{metric} is at {version:?}");
        self.until(&what, async || self.version(metric).await == version)
            .await;
    }

    /// Waits until `ListMetrics` gives `reason` for `file`.
    pub async fn await_refusal(&self, file: &str, reason: &str) {
        self.until(reason, async || {
            let refused = self.list().await.refused;
            (refused.iter()).any(|r| r.file == file && r.reason.contains(reason))
        })
        .await;
    }

    pub async fn until(&self, what: &str, holds: impl AsyncFn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds().await {
            let in_time = Instant::now() < deadline;
            assert!(in_time, "never saw: {what}\n{}", self.sandbox.log());
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
