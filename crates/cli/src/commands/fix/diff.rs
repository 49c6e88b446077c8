//! Prints a unified diff as the edits arrive.
//!
//! The edits already say which lines differ, so nothing is searched for and time is linear. Only
//! the open hunk is held, since its header must count its lines. Lines end at LF, as for `patch`.

use std::collections::VecDeque;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{env, mem};

use anyhow::Result;

use super::sink::Sink;
use crate::output::Escaped;

const CONTEXT_LINES: usize = 3;

pub struct Diff {
    out: BufWriter<Stdout>,
    /// The file's names, until the first hunk has printed them.
    heading: Vec<u8>,
    /// Both sides, since the last line end that they share.
    old: Vec<u8>,
    new: Vec<u8>,
    /// The unchanged lines that are in no hunk yet.
    context: VecDeque<Vec<u8>>,
    hunk: Hunk,
}

/// Each pair is for the old text and the new.
#[derive(Default)]
struct Hunk {
    lines_before: [usize; 2],
    lines: [usize; 2],
    body: Vec<u8>,
}

impl Hunk {
    fn add(&mut self, sign: u8, text: &[u8]) {
        for line in lines(text) {
            self.lines[0] += usize::from(sign != b'+');
            self.lines[1] += usize::from(sign != b'-');
            self.body.push(sign);
            self.body.extend(line);
            if !line.ends_with(b"\n") {
                self.body.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

impl Diff {
    pub fn new(path: Option<&Path>) -> Self {
        let path = relative(path.unwrap_or(Path::new("stdin")));
        Self {
            out: BufWriter::new(io::stdout()),
            heading: [
                b"--- ",
                &name("a", path)[..],
                b"\n+++ ",
                &name("b", path),
                b"\n",
            ]
            .concat(),
            old: Vec::new(),
            new: Vec::new(),
            context: VecDeque::new(),
            hunk: Hunk::default(),
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let (old, new) = (mem::take(&mut self.old), mem::take(&mut self.new));
        if old != new {
            for line in self.context.drain(..) {
                self.hunk.add(b' ', &line);
            }
            self.hunk.add(b'-', &old);
            self.hunk.add(b'+', &new);
            return Ok(());
        }
        self.context.extend(lines(&old).map(<[u8]>::to_vec));
        if self.context.len() > 2 * CONTEXT_LINES {
            self.end_hunk()?;
        }
        while self.hunk.body.is_empty() && self.context.len() > CONTEXT_LINES {
            self.context.pop_front();
            self.hunk.lines_before = self.hunk.lines_before.map(|count| count + 1);
        }
        Ok(())
    }

    fn end_hunk(&mut self) -> io::Result<()> {
        if self.hunk.body.is_empty() {
            return Ok(());
        }
        for line in self.context.drain(..self.context.len().min(CONTEXT_LINES)) {
            self.hunk.add(b' ', &line);
        }
        let hunk = mem::take(&mut self.hunk);
        self.hunk.lines_before = [0, 1].map(|side| hunk.lines_before[side] + hunk.lines[side]);
        let [old, new] =
            [0, 1].map(|side| format!("{},{}", hunk.lines_before[side] + 1, hunk.lines[side]));
        let heading = mem::take(&mut self.heading);
        self.print(&heading)?;
        writeln!(self.out, "@@ -{old} +{new} @@")?;
        self.print(&hunk.body)
    }

    /// Exact for a program, and harmless for a terminal.
    fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.out.get_ref().is_terminal() {
            return self.out.write_all(bytes);
        }
        for line in String::from_utf8_lossy(bytes).lines() {
            writeln!(self.out, "{}", Escaped(&line.replace('\t', "    ")))?;
        }
        Ok(())
    }
}

impl Sink for Diff {
    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        for line in lines(bytes) {
            self.replace(line, line)?;
            if line.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(())
    }

    fn replace(&mut self, old: &[u8], new: &[u8]) -> Result<()> {
        self.old.extend(old);
        self.new.extend(new);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.end_line()?;
        self.end_hunk()?;
        Ok(self.out.flush()?)
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Git refuses a path that starts with `.` or `/`.
fn relative(path: &Path) -> &Path {
    let here = env::current_dir().unwrap_or_default();
    [Path::new("."), &here, Path::new("/")]
        .into_iter()
        .find_map(|start| path.strip_prefix(start).ok())
        .unwrap_or(path)
}

/// As Git writes it: a tab ends a name with spaces, and C's quotes hold any that is stranger.
fn name(side: &str, path: &Path) -> Vec<u8> {
    let path = Path::new(side).join(path);
    let name = path.as_os_str().as_bytes();
    let is_strange = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    if name.iter().any(is_strange) {
        let escaped = name.iter().flat_map(|byte| match is_strange(byte) {
            true => format!("\\{byte:03o}").into_bytes(),
            false => vec![*byte],
        });
        [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
    } else if name.contains(&b' ') {
        [name, b"\t"].concat()
    } else {
        name.to_vec()
    }
}
