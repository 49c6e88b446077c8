//! Settings from a file, from variables and from flags.

use crate::filter::utf16;
use crate::harness::{Daemon, Sandbox, assert_mentions, socket_address};

fn serve(sandbox: &Sandbox, flags: &str, variables: &[(&str, &str)]) -> Daemon {
    let mut command = sandbox.command(&format!("serve {flags}"));
    sandbox.start(command.envs(variables.iter().copied()))
}

fn refusal(sandbox: &Sandbox, flags: &str, variables: &[(&str, &str)]) -> String {
    let mut command = sandbox.command(&format!("serve {flags}"));
    let output = command.envs(variables.iter().copied()).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_flag_replaces_its_variable_and_a_variable_its_key() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "zorvix\n");
    let file = "listen = '127.0.0.1:0'\ndictionary = ['filed=list.txt']\nmax-calls = 9";
    sandbox.write("spelld.toml", file);
    let names = |flags, dictionaries| {
        let config = ("SPELLD_CONFIG", "spelld.toml");
        serve(
            &sandbox,
            flags,
            &[config, ("SPELLD_DICTIONARY", dictionaries)],
        );
        let log = sandbox.log();
        let names = ["filed", "first", "second", "flagged"].into_iter();
        Vec::from_iter(names.filter(|name| log.contains(&format!("name=\"{name}\""))))
    };
    let both = "first=list.txt, second=list.txt";
    assert_eq!(names("", ""), ["filed"]);
    assert_eq!(names("", both), ["first", "second"]);
    assert_eq!(names("--dictionary flagged=list.txt", both), ["flagged"]);
}

#[test]
fn paths_in_a_file_saved_on_windows_are_relative_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/products.txt", "zorvix\n");
    sandbox.write("etc/token", "open-sesame-open-sesame\n");
    let file = "\u{feff}listen = 'unix:socket'\ntoken-file = 'token'\nstate-dir = 'state'\n\
                [dictionary]\nshop = ['en', 'products.txt']\nbare = 'products.txt'\n";
    sandbox.write("etc/spelld.toml", file.replace('\n', "\r\n"));
    let daemon = serve(&sandbox, "--config etc/spelld.toml", &[]);
    assert_eq!(daemon.address.to_string(), "unix:etc/socket");
    assert!(sandbox.path("etc/state").is_dir());
    let flags = "--server unix:etc/socket --token-file etc/token --use shop";
    let answer = sandbox.succeeds(&format!("correct {flags} zorvix hello"));
    assert_eq!(answer, "zorvix (known)\nhello (known)\n");
}

#[test]
fn a_flag_may_require_one_that_the_file_gives() {
    let sandbox = Sandbox::new();
    sandbox.write("spelld.toml", "listen = '127.0.0.1:0'\ntls-key = 'key.pem'");
    sandbox.fails(
        "serve --config spelld.toml",
        &["spelld.toml: tls-key needs tls-cert"],
    );
    sandbox.fails(
        "serve --tls-cert cert.pem --config spelld.toml",
        &["cannot read", ".pem"],
    );
}

#[test]
fn a_mistake_is_named_with_its_place_and_what_is_allowed() {
    let sandbox = Sandbox::new();
    for (file, causes) in [
        ("max_calls = 1", ["unknown key \"max_calls\"", "max-calls"]),
        ("config = 'other.toml'", ["unknown key", "listen"]),
        ("max-calls = '1'", ["max-calls", "expected integer"]),
        ("max-calls = 0", ["max-calls", "1..="]),
        ("insecure = 'no'", ["insecure", "expected boolean"]),
        ("listen = ['a:1']", ["listen", "expected string"]),
        ("listen = '80'", ["listen", "HOST:PORT"]),
        ("log-level = 'loud'", ["log-level", "warn, info"]),
        ("plugin-dir = ''", ["plugin-dir", "DIR"]),
        ("dictionary = ['a.txt']", ["dictionary", "NAME=PATH"]),
        ("[dictionary]\nlisten = 'a:1'", ["listen", "move it above"]),
        ("[dictionary]\nshop = []", ["shop", "no file"]),
        ("state-dir = '~/x'", ["state-dir", "whole path"]),
        ("\nlisten = a:1", ["line 2", "string"]),
    ] {
        sandbox.write("bad.toml", file);
        let error = refusal(&sandbox, "--config bad.toml --listen 127.0.0.1:0", &[]);
        assert_mentions(&error, &[&["bad.toml"], &causes[..]].concat());
    }
    sandbox.write("latin1.toml", b"max-calls = 1\n# caf\xe9");
    sandbox.fails("serve --config latin1.toml", &["line 2", "UTF-8"]);
    sandbox.write("wide.toml", utf16("max_calls = 1", u16::to_le_bytes));
    sandbox.fails("serve --config wide.toml", &["unknown key"]);
    sandbox.fails("serve --config none.toml", &["none.toml", "cannot read"]);
    let error = refusal(&sandbox, "", &[("SPELLD_MAX_CALLS", "many")]);
    assert_mentions(&error, &["SPELLD_MAX_CALLS", "many"]);
    assert_mentions(
        &sandbox.succeeds("serve --config bad.toml --help"),
        &["Usage"],
    );
}

#[test]
fn other_programs_variables_break_no_start_but_a_slip_is_pointed_out() {
    let sandbox = Sandbox::new();
    let variables = [
        ("SPELLD", "/usr/bin/spelld"),
        ("SPELLD_PORT", "tcp://127.0.0.1:50051"),
        ("SPELLD_PORT_50051_TCP_ADDR", "127.0.0.1"),
        ("SPELLD_SERVICE_HOST", "127.0.0.1"),
        ("SPELLD_METRICS_SERVICE_PORT", "50053"),
        ("SPELLD_TOKENFILE", "token"),
    ];
    serve(&sandbox, "--listen 127.0.0.1:0", &variables);
    let log = sandbox.log();
    assert!(log.contains("SPELLD_TOKENFILE"), "{log}");
    assert!(!log.contains("_PORT") && !log.contains("_HOST"), "{log}");
}

#[test]
fn other_commands_heed_only_the_state_folder() {
    let (sandbox, (_folder, nobody)) = (Sandbox::new(), socket_address());
    let mut add = sandbox.command("words add zorvix");
    add.env("SPELLD_STATE_DIR", "state")
        .env("SPELLD_SERVER", nobody)
        .env("SPELLD_CONFIG", "none.toml");
    assert!(add.output().unwrap().status.success());
    assert_eq!(sandbox.succeeds("words list --state-dir state"), "zorvix\n");
}

#[test]
fn other_commands_take_the_state_folder_from_the_file_that_the_variable_names() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/spelld.toml", "state-dir = 'state'");
    let add = |config| {
        let mut command = sandbox.command("words add zorvix");
        command.env("SPELLD_CONFIG", config).output().unwrap()
    };
    assert!(add("etc/spelld.toml").status.success());
    assert_eq!(
        sandbox.succeeds("words list --state-dir etc/state"),
        "zorvix\n"
    );
    let complaint = String::from_utf8(add("none.toml").stderr).unwrap();
    assert_mentions(&complaint, &["SPELLD_CONFIG", "none.toml"]);

    sandbox.write("other.toml", "listen = '127.0.0.1:0'");
    serve(
        &sandbox,
        "--config other.toml",
        &[("SPELLD_CONFIG", "none.toml")],
    );
}
