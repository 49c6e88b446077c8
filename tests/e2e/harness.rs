//! Runs the real binary in a folder of its own.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt::Debug;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, fs};

use procfs::process::Process;
use rustix::process::{Pid, Signal, kill_process};
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CorrectRequest, Options, Suggestion};
use spelld_server::Address;
use tempfile::TempDir;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

/// The metrics that are built as plugins.
pub const PLUGINS: [&str; 2] = ["damerau-levenshtein", "jaro-winkler"];

/// A folder that is the binary's home and working directory, with the binary in `bin/`.
pub struct Sandbox(TempDir);

impl Sandbox {
    /// No plugin lies beside the binary, whatever else has been built.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        fs::create_dir(sandbox.path("bin")).unwrap();
        fs::hard_link(env!("CARGO_BIN_EXE_spelld"), sandbox.path("bin/spelld")).unwrap();
        sandbox
    }

    /// Both plugins lie beside the binary, as after `cargo build`.
    pub fn with_plugins() -> Self {
        let sandbox = Self::new();
        for metric in PLUGINS {
            sandbox.install_plugin(metric, &format!("bin/{}", plugin_file(metric)));
        }
        sandbox
    }

    /// Copies a plugin from beside this executable, where cargo builds dev-dependencies.
    pub fn install_plugin(&self, metric: &str, name: &str) {
        let this = env::current_exe().unwrap();
        let built = this.with_file_name(plugin_file(metric));
        self.write(name, fs::read(built).unwrap());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn make_pipe(&self, name: &str) -> PathBuf {
        let made = Command::new("mkfifo").arg(self.path(name)).status();
        assert!(made.unwrap().success());
        self.path(name)
    }

    /// `spelld` with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.path("bin/spelld"));
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SPELLD_") {
                command.env_remove(name);
            }
        }
        command
            .args(arguments.split(' ').filter(|part| !part.is_empty()))
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env_remove("XDG_STATE_HOME")
            .stdin(Stdio::null());
        command
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that a command prints no result, and an error with all of these `causes`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, causes: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {output:?}");
        assert!(output.stdout.is_empty(), "{arguments}: {output:?}");
        assert_mentions(&String::from_utf8(output.stderr).unwrap(), causes);
    }

    /// Starts a daemon on a free loopback port.
    pub fn serve(&self, arguments: &str) -> Daemon {
        self.serve_on("127.0.0.1:0", arguments)
    }

    pub fn serve_on(&self, address: &str, arguments: &str) -> Daemon {
        self.start(&mut self.command(&format!("serve --listen {address} {arguments}")))
    }

    /// Runs a `serve` command until it listens.
    pub fn start(&self, command: &mut Command) -> Daemon {
        let log = fs::File::create(self.path("log")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout.read_line(&mut line).unwrap();
        let Some(bound) = line.trim_end().strip_prefix("listening on ") else {
            panic!(
                "the daemon did not start: {:?} {}",
                child.wait(),
                self.log()
            );
        };
        let address = bound.parse().unwrap();
        Daemon { child, address }
    }

    /// What the last daemon has logged.
    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    /// The address that follows `announcement` in the log.
    pub fn logged_address(&self, announcement: &str) -> Address {
        let log = self.log();
        let (_, rest) = log.split_once(announcement).unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    }
}

/// A running `spelld serve`, killed when dropped.
pub struct Daemon {
    pub child: Child,
    pub address: Address,
}

impl Daemon {
    pub async fn channel(&self) -> Channel {
        connect(&self.address).await
    }

    pub async fn client(&self) -> SpellerServiceClient<Channel> {
        SpellerServiceClient::new(self.channel().await)
    }

    pub fn process(&self) -> Process {
        Process::new(self.child.id() as i32).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn stop(mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.child.wait().unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub async fn connect(address: &Address) -> Channel {
    let endpoint = Endpoint::from_shared(address.uri()).unwrap();
    endpoint.connect().await.unwrap()
}

/// A folder with a short path, since a socket's can hold only about 100 bytes, and an address in it.
pub fn socket_address() -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let address = format!("unix:{}", folder.path().join("socket").display());
    (folder, address)
}

pub fn plugin_file(metric: &str) -> String {
    let name = metric.replace('-', "_");
    format!("{DLL_PREFIX}spelld_metric_{name}{DLL_SUFFIX}")
}

/// The default options, after `change`.
pub fn options(change: impl FnOnce(&mut Options)) -> Option<Options> {
    let mut options = Options::default();
    change(&mut options);
    Some(options)
}

pub fn request(word: &str, options: Option<Options>) -> CorrectRequest {
    let word = word.to_owned();
    CorrectRequest { word, options }
}

pub fn words(suggestions: &[Suggestion]) -> Vec<&str> {
    suggestions.iter().map(|s| s.word.as_str()).collect()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}

#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T, Status>, code: Code, causes: &[&str]) {
    let status = outcome.unwrap_err();
    assert_eq!(status.code(), code, "{status}");
    assert_mentions(status.message(), causes);
}
