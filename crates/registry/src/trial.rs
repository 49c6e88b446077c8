//! Tries a plugin in a child process, where a crash or a hang does no harm.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Seek, Write},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Signal, getpid, kill_process};
use spelld_plugin::{Candidate, Score, ScoreError};

use crate::{LoadError, files, library};

const TIME_LIMIT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// The child's last word. Its exit code is not enough, since a plugin can call `exit(0)`.
const PASSED: &str = "the plugin passed its trial";

/// How much of the end of the child's output is read.
const OUTPUT_BYTES: u64 = 4096;

const SAMPLES: [&str; 5] = ["recieve", "receive", "a", "naïve", "кошка"];

/// The child's side of a trial: opens the plugin at `path` in this process, and scores a few words
/// with each of its metrics. It reports success on standard output. The caller prints an error as
/// one line on standard error, and exits with 1.
pub fn run_trial(path: &Path) -> Result<(), LoadError> {
    // If the parent ends first, nobody else stops a plugin that hangs.
    thread::spawn(|| {
        thread::sleep(2 * TIME_LIMIT);
        kill_process(getpid(), Signal::KILL)
    });
    let candidates = SAMPLES.map(Candidate::of);
    for metric in library::open(path, &files::name(path))? {
        let scorer = metric.scorer(&[])?;
        for typed in SAMPLES {
            match scorer.score(typed, &candidates, &mut [Score::default(); SAMPLES.len()]) {
                // A metric is free to refuse these words.
                Ok(()) | Err(ScoreError::Refused(_)) => {}
                Err(failure) => return Err(failure.into()),
            }
        }
    }
    writeln!(io::stdout(), "{PASSED}").map_err(LoadError::io("report the trial of", path))
}

/// The parent's side: runs `command` with `copy` as its last argument, and judges how it ends.
pub fn try_in_child(command: &[OsString], copy: &Path) -> Result<(), LoadError> {
    let program = command.first().cloned().unwrap_or_default();
    let failed = LoadError::io("run its trial with", &program);
    // Unlike pipes, files never fill up and stall the child.
    let output_file = || tempfile::tempfile_in(copy.parent().unwrap_or(copy)).map_err(&failed);
    let (stdout, stderr) = (output_file()?, output_file()?);
    let mut child = Command::new(&program)
        .args(command.iter().skip(1))
        .arg(copy)
        .stdin(Stdio::null())
        .stdout(stdout.try_clone().map_err(&failed)?)
        .stderr(stderr.try_clone().map_err(&failed)?)
        .spawn()
        .map_err(&failed)?;

    let status = wait_or_kill(&mut child)
        .map_err(&failed)?
        .ok_or(LoadError::Hung(TIME_LIMIT))?;
    if status.success() && tail(stdout).map_err(&failed)?.contains(PASSED) {
        return Ok(());
    }
    match (
        status.code(),
        tail(stderr).map_err(&failed)?.trim_end().lines().last(),
    ) {
        (Some(1), Some(reason)) => Err(LoadError::TrialFailed(files::printable(reason))),
        _ => Err(LoadError::Crashed(status)),
    }
}

/// `None` if the child outlived the time limit.
fn wait_or_kill(child: &mut Child) -> io::Result<Option<ExitStatus>> {
    let deadline = Instant::now() + TIME_LIMIT;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if Instant::now() >= deadline {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn tail(mut output: File) -> io::Result<String> {
    output.seek(io::SeekFrom::Start(
        output.metadata()?.len().saturating_sub(OUTPUT_BYTES),
    ))?;
    let mut bytes = Vec::new();
    output.take(OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
