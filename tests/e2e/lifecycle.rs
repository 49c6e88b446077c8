//! Listening, being discovered, and stopping.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use spelld_proto::FixStreamRequest;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::{Sandbox, assert_mentions, assert_refused, request, socket_address};

const SERVICE: &str = "spelld.v1.SpellerService";

#[tokio::test]
async fn health_is_serving_as_soon_as_the_address_is_printed() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut health = HealthClient::new(daemon.channel().await);
    for service in ["", SERVICE].map(String::from) {
        let reply = health.check(HealthCheckRequest { service }).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn both_versions_of_reflection_list_the_services() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    macro_rules! assert_lists_services {
        ($version:ident) => {{
            use tonic_reflection::pb::$version::*;
            let request = ServerReflectionRequest {
                host: String::new(),
                message_request: Some(server_reflection_request::MessageRequest::ListServices(
                    String::new(),
                )),
            };
            let channel = daemon.channel().await;
            let mut client = server_reflection_client::ServerReflectionClient::new(channel);
            let call = client.server_reflection_info(tokio_stream::once(request));
            let reply = call.await.unwrap().into_inner().message().await.unwrap();
            assert_mentions(&format!("{reply:?}"), &[SERVICE, "grpc.health.v1.Health"]);
        }};
    }
    assert_lists_services!(v1);
    assert_lists_services!(v1alpha);
}

#[test]
fn a_port_in_use_or_a_bad_address_is_named() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let address = daemon.address.to_string();
    sandbox.fails(&format!("serve --listen {address}"), &[&address, "in use"]);
    sandbox.fails("serve --listen 50051", &["HOST:PORT"]);
}

#[test]
fn a_signal_ends_the_daemon_cleanly_and_removes_its_socket() {
    let sandbox = Sandbox::new();
    let (folder, address) = socket_address();
    let correct = format!("correct londn --limit 1 --server {address}");
    for signal in [Signal::TERM, Signal::INT] {
        let daemon = sandbox.serve_on(&address, "");
        assert_eq!(sandbox.succeeds(&correct), "londn -> London\n");
        assert!(daemon.stop(signal).success());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
    sandbox.fails(&correct, &["cannot connect", &address]);
}

#[test]
fn a_stale_socket_is_replaced_and_a_live_one_is_not() {
    let sandbox = Sandbox::new();
    let (folder, address) = socket_address();
    sandbox.serve_on(&address, "").stop(Signal::KILL);
    assert!(folder.path().join("socket").exists());

    let _daemon = sandbox.serve_on(&address, "");
    sandbox.fails(&format!("serve --listen {address}"), &["in use"]);
    sandbox.succeeds(&format!("correct teh --server {address}"));
}

#[test]
fn other_programs_sockets_and_files_are_left_alone() {
    let sandbox = Sandbox::new();
    let (folder, address) = socket_address();
    let socket = folder.path().join("socket");
    let _listener = UnixListener::bind(&socket).unwrap();
    sandbox.fails(&format!("serve --listen {address}"), &["in use"]);
    assert!(socket.exists());

    sandbox.write("notes", "mine");
    sandbox.write("notes.lock", "mine");
    sandbox.fails("serve --listen unix:notes", &["not a socket"]);
    for file in ["notes", "notes.lock"] {
        assert_eq!(fs::read(sandbox.path(file)).unwrap(), b"mine");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_stream_is_served_while_draining_and_then_ends_as_unavailable() {
    let sandbox = Sandbox::new();
    let (folder, address) = socket_address();
    let mut daemon = sandbox.serve_on(&address, "");
    let (sender, requests) = mpsc::channel(1);
    let mut client = daemon.client().await;
    let call = client.fix_stream(ReceiverStream::new(requests));
    let mut replies = call.await.unwrap().into_inner();
    let mut health = HealthClient::new(daemon.channel().await);
    let watch = health.watch(HealthCheckRequest::default()).await;
    let mut statuses = watch.unwrap().into_inner();
    let mut next_status = async || statuses.message().await.unwrap().unwrap().status();
    assert_eq!(next_status().await, ServingStatus::Serving);

    daemon.signal(Signal::TERM);
    assert_eq!(next_status().await, ServingStatus::NotServing);
    let record = FixStreamRequest {
        text: "We recieve it".into(),
        ..Default::default()
    };
    sender.send(record).await.unwrap();
    assert_eq!(
        replies.message().await.unwrap().unwrap().text,
        "We receive it"
    );

    assert_refused(
        replies.message().await,
        Code::Unavailable,
        &["the daemon is stopping"],
    );
    assert!(daemon.child.wait().unwrap().success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_in_flight_finish_while_new_ones_are_refused() {
    let sandbox = Sandbox::new();
    let mut daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let (sender, requests) = mpsc::channel(1);
    let call = client.fix_stream(ReceiverStream::new(requests));
    let mut replies = call.await.unwrap().into_inner();

    daemon.signal(Signal::TERM);
    while client.correct(request("teh", None)).await.is_ok() {}
    let record = FixStreamRequest {
        text: "We recieve it. ".repeat(100),
        ..Default::default()
    };
    sender.send(record).await.unwrap();
    drop(sender);
    assert_eq!(replies.message().await.unwrap().unwrap().edits.len(), 100);
    assert_eq!(replies.message().await.unwrap(), None);
    assert!(daemon.child.wait().unwrap().success());
}

#[test]
fn while_it_loads_sighup_is_outlived_and_sigterm_is_a_clean_stop() {
    let sandbox = Sandbox::new();
    let pipe = sandbox.make_pipe("pipe");
    // The daemon is loading from when it opens the pipe until that is closed.
    let signalled = |flags, signal| {
        let mut serve = sandbox.command(&format!("serve --listen 127.0.0.1:0 {flags}"));
        let daemon = serve
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let input = File::create(&pipe).unwrap();
        kill_process(Pid::from_child(&daemon), signal).unwrap();
        (daemon, input)
    };

    for flags in ["--aliases slow=pipe", "--token-file pipe"] {
        let (mut daemon, _input) = signalled(flags, Signal::TERM);
        assert!(daemon.wait().unwrap().success());
    }

    let (mut daemon, mut input) = signalled("--aliases slow=pipe", Signal::HUP);
    input.write_all(b"robert\tbob\n").unwrap();
    drop(input);
    let first_line = BufReader::new(daemon.stdout.take().unwrap()).lines().next();
    kill_process(Pid::from_child(&daemon), Signal::TERM).unwrap();
    assert!(daemon.wait().unwrap().success());
    assert_mentions(&first_line.unwrap().unwrap(), &["listening on"]);
}
