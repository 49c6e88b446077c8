//! The admin listener, `Reload` and SIGHUP.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use spelld_proto::admin_service_client::AdminServiceClient;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{ListMetricsRequest, ReloadRequest};
use tonic::Code;
use tonic::transport::Endpoint;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::{ServerReflectionRequest, server_reflection_request};

use crate::harness::{Sandbox, assert_mentions, assert_refused, socket_address};
use crate::plugin_kit::{Live, probe};

/// Not watched, so only a reload can load it.
const BESIDE_BINARY: &str = "bin/libspelld_metric_probe.so";

#[tokio::test]
async fn reload_says_what_is_loaded_and_refused_over_an_owner_only_socket() {
    let live = Live::start(&[]).await;
    let (sandbox, main) = (&live.sandbox, live.daemon.address.to_string());
    let socket = sandbox.path(&format!("state/admin-{}.sock", main.replace(':', "-")));
    let mode = fs::metadata(&socket).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);

    let reload = format!("plugin reload --server {main} --state-dir state");
    sandbox.write(BESIDE_BINARY, probe(1));
    assert_mentions(
        &sandbox.succeeds(&reload),
        &["probe 1 (libspelld_metric_probe.so)"],
    );
    assert_eq!(live.version("probe").await, Some(1));

    sandbox.write(BESIDE_BINARY, "");
    let output = sandbox.command(&reload).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["it is empty"]);
    let listed = sandbox.succeeds(&format!("plugin list --server {main}"));
    assert_mentions(&listed, &["probe 1", "(built-in)"]);

    assert!(live.daemon.stop(Signal::TERM).success());
    assert_eq!(fs::read_dir(sandbox.path("state")).unwrap().count(), 0);
    sandbox.fails(&reload, &["no admin socket", "--state-dir", "--admin"]);
}

#[tokio::test]
async fn sighup_reloads() {
    let live = Live::start(&[]).await;
    live.sandbox.write(BESIDE_BINARY, probe(1));
    live.daemon.signal(Signal::HUP);
    live.await_version("probe", Some(1)).await;
}

#[tokio::test]
async fn each_listener_serves_and_lists_only_its_own_service() {
    let sandbox = Sandbox::new();
    let (_folder, address) = socket_address();
    let daemon = sandbox.serve(&format!("--admin-listen {address}"));
    let endpoint = Endpoint::from_shared(address).unwrap();
    let (main, admin) = (daemon.channel().await, endpoint.connect().await.unwrap());

    let reload = async |channel| {
        AdminServiceClient::new(channel)
            .reload(ReloadRequest {})
            .await
    };
    reload(admin.clone()).await.unwrap();
    assert_refused(reload(main.clone()).await, Code::Unimplemented, &[]);
    let mut misplaced = SpellerServiceClient::new(admin.clone());
    let outcome = misplaced.list_metrics(ListMetricsRequest {}).await;
    assert_refused(outcome, Code::Unimplemented, &[]);

    let names = ["spelld.v1.SpellerService", "spelld.v1.AdminService"];
    for (channel, own, other) in [(main, names[0], names[1]), (admin, names[1], names[0])] {
        let mut health = HealthClient::new(channel.clone());
        let service = own.to_owned();
        let reply = health.check(HealthCheckRequest { service }).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);

        let list = server_reflection_request::MessageRequest::ListServices(String::new());
        let request = ServerReflectionRequest {
            host: String::new(),
            message_request: Some(list),
        };
        let mut reflection = ServerReflectionClient::new(channel);
        let call = reflection.server_reflection_info(tokio_stream::once(request));
        let listed = format!("{:?}", call.await.unwrap().into_inner().message().await);
        assert!(listed.contains(own) && !listed.contains(other), "{listed}");
    }
}

#[test]
fn a_daemon_on_a_unix_socket_has_an_admin_socket_too() {
    let sandbox = Sandbox::new();
    let _daemon = sandbox.serve_on("unix:main.sock", "--state-dir state");
    for path in ["main.sock", "state/../main.sock"] {
        sandbox.succeeds(&format!(
            "plugin reload --server unix:{path} --state-dir state"
        ));
    }
}

#[test]
fn a_stale_admin_socket_does_not_hide_a_daemon_on_every_interface() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve_on("0.0.0.0:0", "--insecure --state-dir state");
    let loopback = daemon.address.to_string().replace("0.0.0.0", "127.0.0.1");
    let stale = sandbox.path(&format!("state/admin-{}.sock", loopback.replace(':', "-")));
    drop(std::os::unix::net::UnixListener::bind(stale).unwrap());
    sandbox.succeeds(&format!("reload --server {loopback} --state-dir state"));
}

#[test]
fn a_state_folder_too_deep_for_a_socket_costs_only_the_admin_service() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve(&format!("--state-dir {}", "deep/".repeat(25)));
    assert_mentions(&sandbox.log(), &["no admin service", "--admin-listen"]);
    sandbox.succeeds(&format!("correct teh --server {}", daemon.address));
}
