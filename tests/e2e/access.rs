//! TLS, client certificates and tokens, and what is required beyond loopback.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_server::Address;
use tonic::Code;
use tonic::transport::Endpoint;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::{Daemon, Sandbox, assert_mentions, assert_refused, request};
use crate::web::{CORRECT, GRPC_WEB, JSON, TEH, fetch, framed};
use crate::word_kit::eventually;

const TLS: &str = "--tls-cert server.pem --tls-key server.key";
const CLIENT: &str = "--tls-ca ca.pem --tls-cert client.pem --tls-key client.key";
const STRANGER: &str = "--tls-ca ca.pem --tls-cert stranger.pem --tls-key stranger.key";
const TOKEN: &str = "open-up-for-me-sesame";

/// `ca` signs `server` and `client`, and `other-ca` signs `stranger`.
fn sandbox_with_credentials() -> Sandbox {
    let sandbox = Sandbox::new();
    for (authority, holders) in [
        ("ca", &["server", "client"][..]),
        ("other-ca", &["stranger"]),
    ] {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params
            .distinguished_name
            .push(DnType::CommonName, authority);
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        sandbox.write(&format!("{authority}.pem"), issuer.pem());
        for holder in holders {
            let params = CertificateParams::new(["127.0.0.1".into(), "spell.example".into()]);
            let key = KeyPair::generate().unwrap();
            let certificate = params.unwrap().signed_by(&key, &issuer).unwrap();
            sandbox.write(&format!("{holder}.pem"), certificate.pem());
            // As Notepad saves it.
            let key = format!("\u{feff}{}", key.serialize_pem().replace('\n', "\r\n"));
            sandbox.write(&format!("{holder}.key"), key);
        }
    }
    sandbox.write("token", format!("{TOKEN}\n"));
    sandbox.write("other-token", "open-up-for-me-barley\n");
    sandbox
}

/// The loopback address with the same port.
fn by_loopback(address: &Address) -> String {
    address.to_string().replace("0.0.0.0", "127.0.0.1")
}

fn correct(daemon: &Daemon, flags: &str) -> String {
    format!(
        "correct teh --server {} {flags}",
        by_loopback(&daemon.address)
    )
}

#[tokio::test]
async fn a_token_guards_all_three_protocols_but_not_health_or_the_page() {
    let sandbox = sandbox_with_credentials();
    let daemon = sandbox.serve("--token-file token");
    let message = framed(&request("teh", None));
    for (shown, is_right) in [
        ("Bearer open-up-for-me-sesame", true),
        ("bearer open-up-for-me-sesame", true),
        ("Bearer open-up-for-me-sesam", false),
        ("Bearer open-up-for-me-sesame2", false),
        ("Basic open-up-for-me-sesame", false),
        ("Bearer ", false),
    ] {
        let header = ("authorization", shown);
        let json = fetch(&daemon, CORRECT, &[JSON, header], TEH).await;
        let web = fetch(&daemon, CORRECT, &[GRPC_WEB, header], message.clone()).await;
        let mut grpc = tonic::Request::new(request("teh", None));
        grpc.metadata_mut().insert(header.0, shown.parse().unwrap());
        let grpc = daemon.client().await.correct(grpc).await;
        if is_right {
            assert!(json.status == 200 && !web.body.is_empty() && grpc.is_ok());
        } else {
            json.assert_refused(401, 16, &["token"]);
            assert_eq!(json.headers["www-authenticate"], "Bearer");
            assert_eq!(web.headers["grpc-status"], "16");
            assert_refused(grpc, Code::Unauthenticated, &["token"]);
        }
    }
    let mut health = HealthClient::new(daemon.channel().await);
    health.check(HealthCheckRequest::default()).await.unwrap();
    let oversized = HealthCheckRequest {
        service: "x".repeat(2_000),
    };
    assert_refused(health.check(oversized).await, Code::OutOfRange, &["1024"]);
    assert_eq!(fetch(&daemon, "GET /", &[], "").await.status, 200);

    sandbox.succeeds(&correct(&daemon, "--token-file token"));
    sandbox.fails(&correct(&daemon, ""), &["--token-file"]);
    sandbox.fails(
        &correct(&daemon, "--token-file other-token"),
        &["the token is wrong"],
    );
    assert!(!sandbox.log().contains("open-"));
}

#[test]
fn a_token_file_may_be_saved_in_any_usual_way_but_must_hold_one_token() {
    let sandbox = sandbox_with_credentials();
    let daemon = sandbox.serve("--token-file token");
    let windows = format!("\u{feff}{TOKEN}\r\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [TOKEN.into(), windows.into_bytes(), utf16] {
        sandbox.write("saved", contents);
        sandbox.succeeds(&correct(&daemon, "--token-file saved"));
    }
    let serve = "serve --listen 127.0.0.1:0 --token-file";
    for (contents, cause) in [
        ("", "empty"),
        ("\u{feff} \n", "empty"),
        ("one\ntwo\n", "one line"),
        ("open-up-for-me-\n", "at least 16"),
    ] {
        sandbox.write("saved", contents);
        sandbox.fails(&format!("{serve} saved"), &["saved", cause]);
    }
    sandbox.fails(&format!("{serve} missing"), &["cannot read missing"]);
    sandbox.fails("correct teh --token-file token", &["--server"]);
}

#[test]
fn tls_serves_grpc_and_https_while_another_handshake_hangs() {
    let sandbox = sandbox_with_credentials();
    let daemon = sandbox.serve(TLS);
    let mut hanging = TcpStream::connect(daemon.address.to_string()).unwrap();
    hanging.write_all(&[0x16, 0x03]).unwrap();

    sandbox.succeeds(&correct(&daemon, "--tls-ca ca.pem"));
    sandbox.succeeds(&correct(
        &daemon,
        "--tls-ca ca.pem --tls-name spell.example",
    ));
    sandbox.fails(
        &correct(&daemon, "--tls-ca ca.pem --tls-name other.example"),
        &["other.example"],
    );
    sandbox.fails(
        &correct(&daemon, "--tls-ca other-ca.pem"),
        &["UnknownIssuer"],
    );
    sandbox.fails(&correct(&daemon, ""), &["--tls"]);

    let mut roots = RootCertStore::empty();
    let authority = CertificateDer::from_pem_slice(&fs::read(sandbox.path("ca.pem")).unwrap());
    roots.add(authority.unwrap()).unwrap();
    #[allow(deprecated)]
    let config = ClientConfig::builder()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap());
    let socket = TcpStream::connect(daemon.address.to_string()).unwrap();
    let mut https = StreamOwned::new(tls.unwrap(), socket);
    let headers = "host: localhost\r\nconnection: close\r\ncontent-type: application/json";
    write!(
        https,
        "{CORRECT} HTTP/1.1\r\n{headers}\r\ncontent-length: {}\r\n\r\n{TEH}",
        TEH.len()
    )
    .unwrap();
    let mut reply = String::new();
    https.read_to_string(&mut reply).unwrap();
    assert_mentions(&reply, &["200 OK", r#""word":"the""#]);
}

#[tokio::test]
async fn mutual_tls_admits_only_the_authoritys_clients_and_probes_have_their_own_port() {
    let sandbox = sandbox_with_credentials();
    let daemon = sandbox.serve(&format!(
        "{TLS} --tls-client-ca ca.pem --health-listen 127.0.0.1:0"
    ));
    sandbox.succeeds(&correct(&daemon, CLIENT));
    sandbox.fails(&correct(&daemon, "--tls-ca ca.pem"), &["connect"]);
    sandbox.fails(&correct(&daemon, STRANGER), &["connect"]);

    let probes = Endpoint::from_shared(sandbox.logged_address("health checks on").uri());
    let probes = probes.unwrap().connect().await.unwrap();
    let mut health = HealthClient::new(probes.clone());
    health.check(HealthCheckRequest::default()).await.unwrap();
    let misplaced = SpellerServiceClient::new(probes)
        .correct(request("teh", None))
        .await;
    assert_refused(misplaced, Code::Unimplemented, &[]);
}

async fn await_log(sandbox: &Sandbox, parts: &[&str]) {
    let has_all = |line: &str| parts.iter().all(|part| line.contains(part));
    eventually(parts[0], async || sandbox.log().lines().any(has_all)).await;
}

#[tokio::test]
async fn a_changed_token_replaces_the_old_once_it_is_whole() {
    let sandbox = sandbox_with_credentials();
    fs::copy(sandbox.path("token"), sandbox.path("live")).unwrap();
    let daemon = sandbox.serve("--token-file live");
    let [old, new] =
        ["--token-file token", "--token-file other-token"].map(|it| correct(&daemon, it));

    sandbox.write("live", "");
    await_log(&sandbox, &["kept the last good token", "live", "empty"]).await;
    fs::remove_file(sandbox.path("live")).unwrap();
    await_log(&sandbox, &["kept the last good token", "No such file"]).await;
    sandbox.write("live", "o");
    await_log(&sandbox, &["kept the last good token", "at least 16"]).await;
    let mut slow = fs::File::create(sandbox.path("live")).unwrap();
    slow.write_all(b"open-up-for-me-b").unwrap();
    // Long enough for the daemon to look.
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    sandbox.succeeds(&old);

    slow.write_all(b"arley\n").unwrap();
    drop(slow);
    await_log(&sandbox, &["renewed the token"]).await;
    sandbox.succeeds(&new);
    sandbox.fails(&old, &["the token is wrong"]);
    assert!(!sandbox.log().contains("open-"));
}

#[tokio::test]
async fn changed_certificates_replace_the_old_once_they_match() {
    let sandbox = sandbox_with_credentials();
    // By swapping a link, as Kubernetes changes a mounted secret.
    let mount = |name: &str, target: &str| {
        symlink(target, sandbox.path("next")).unwrap();
        fs::rename(sandbox.path("next"), sandbox.path(name)).unwrap();
    };
    mount("cert", "server.pem");
    mount("key", "server.key");
    mount("clients", "ca.pem");
    let daemon = sandbox.serve("--tls-cert cert --tls-key key --tls-client-ca clients");
    let await_answer = async |flags: &str| {
        let run = || sandbox.command(&correct(&daemon, flags)).output().unwrap();
        eventually(flags, async || run().status.success()).await;
    };

    mount("clients", "other-ca.pem");
    await_answer(STRANGER).await;
    sandbox.fails(&correct(&daemon, CLIENT), &["connect"]);

    mount("cert", "stranger.pem");
    await_log(
        &sandbox,
        &["kept the last good certificates", "with the key"],
    )
    .await;
    sandbox.succeeds(&correct(&daemon, STRANGER));
    mount("key", "stranger.key");
    await_answer(&STRANGER.replace("ca.pem", "other-ca.pem")).await;
    sandbox.fails(&correct(&daemon, STRANGER), &["UnknownIssuer"]);
}

#[tokio::test]
async fn a_pipe_is_read_once_and_the_files_beside_it_are_still_followed() {
    let sandbox = sandbox_with_credentials();
    for name in ["server.key", "token"] {
        let pipe = sandbox.make_pipe(&format!("{name}-pipe"));
        let contents = fs::read(sandbox.path(name)).unwrap();
        std::thread::spawn(|| fs::write(pipe, contents));
    }
    fs::copy(sandbox.path("ca.pem"), sandbox.path("clients")).unwrap();
    let daemon = sandbox.serve(
        "--tls-cert server.pem --tls-key server.key-pipe --tls-client-ca clients \
         --token-file token-pipe --admin-listen 127.0.0.1:0",
    );
    let [client, stranger] =
        [CLIENT, STRANGER].map(|flags| correct(&daemon, &format!("{flags} --token-file token")));
    sandbox.succeeds(&client);

    fs::copy(sandbox.path("other-ca.pem"), sandbox.path("clients")).unwrap();
    let is_admitted = async || {
        sandbox
            .command(&stranger)
            .output()
            .unwrap()
            .status
            .success()
    };
    eventually("the new authority", is_admitted).await;
    sandbox.fails(&client, &["connect"]);
}

#[test]
fn unusable_certificates_and_keys_are_named_at_the_start() {
    let sandbox = sandbox_with_credentials();
    for (flags, causes) in [
        ("--tls-cert server.pem", ["--tls-key", "required"]),
        ("--tls-client-ca ca.pem", ["--tls-cert", "required"]),
        (
            "--tls-cert token --tls-key server.key",
            ["token", "expected certificates"],
        ),
        (
            "--tls-cert server.pem --tls-key ca.pem",
            ["ca.pem", "expected a private key"],
        ),
        (
            "--tls-cert server.pem --tls-key client.key",
            ["server.pem", "client.key"],
        ),
        (
            &format!("{TLS} --tls-client-ca token"),
            ["token", "expected certificates"],
        ),
    ] {
        sandbox.fails(&format!("serve --listen 127.0.0.1:0 {flags}"), &causes);
    }
    sandbox.fails(
        &format!("serve --listen unix:socket {TLS}"),
        &["Unix socket has no TLS"],
    );
}

#[test]
fn beyond_loopback_needs_tls_and_proof_unless_insecure() {
    let sandbox = sandbox_with_credentials();
    for flags in ["", TLS, "--token-file token"] {
        sandbox.fails(
            &format!("serve --listen 0.0.0.0:0 {flags}"),
            &["0.0.0.0:0", "--insecure"],
        );
    }
    for (server, client) in [
        (
            format!("{TLS} --token-file token"),
            "--tls-ca ca.pem --token-file token",
        ),
        (format!("{TLS} --tls-client-ca ca.pem"), CLIENT),
        ("--insecure".to_owned(), ""),
    ] {
        let daemon = sandbox.serve_on("0.0.0.0:0", &server);
        sandbox.succeeds(&correct(&daemon, client));
    }
}

#[test]
fn the_admin_service_over_tcp_always_needs_proof_which_may_be_its_own() {
    let sandbox = sandbox_with_credentials();
    let serve = "serve --listen 127.0.0.1:0 --admin-listen";
    for flags in ["", "--insecure", TLS] {
        sandbox.fails(
            &format!("{serve} 127.0.0.1:0 {flags}"),
            &["--admin-token-file"],
        );
    }
    sandbox.fails(
        &format!("{serve} 0.0.0.0:0 --admin-token-file token"),
        &["needs TLS"],
    );

    let admin_ca = format!("{TLS} --tls-client-ca ca.pem --admin-tls-client-ca other-ca.pem");
    for (server, admitted, refused) in [
        ("--token-file token", "--token-file token", ""),
        (
            "--token-file token --admin-token-file other-token",
            "--token-file other-token",
            "--token-file token",
        ),
        (&admin_ca, STRANGER, CLIENT),
    ] {
        let _daemon = sandbox.serve(&format!("--admin-listen 127.0.0.1:0 {server}"));
        let reload = format!(
            "plugin reload --admin {}",
            sandbox.logged_address("admin service on")
        );
        sandbox.succeeds(&format!("{reload} {admitted}"));
        sandbox.fails(&format!("{reload} {refused}"), &[]);
    }
}

#[tokio::test]
async fn the_admin_listener_serves_nothing_to_browsers() {
    let sandbox = sandbox_with_credentials();
    let mut daemon = sandbox.serve("--admin-listen 127.0.0.1:0 --admin-token-file token");
    daemon.address = sandbox.logged_address("admin service on");
    let token = ("authorization", "Bearer open-up-for-me-sesame");
    let reload = "POST /spelld.v1.AdminService/Reload";
    for (line, content_type) in [("GET /", JSON), (reload, JSON), (reload, GRPC_WEB)] {
        let reply = fetch(&daemon, line, &[content_type, token], "").await;
        reply.assert_refused(403, 7, &["only gRPC"]);
    }
}

#[test]
fn the_flags_that_reach_the_speller_reach_its_admin_socket_too() {
    let sandbox = sandbox_with_credentials();
    let daemon = sandbox.serve(&format!("{TLS} --token-file token --state-dir state"));
    let by_name = daemon.address.to_string().replace("127.0.0.1", "localhost");
    let flags = format!("--server {by_name} --tls-ca ca.pem --token-file token --state-dir state");
    assert_eq!(
        sandbox.succeeds(&format!("words add zorvix {flags}")),
        "added 1 word\n"
    );
    sandbox.succeeds(&format!("reload {flags}"));
}
