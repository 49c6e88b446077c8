//! Where corrected bytes go.

use std::io::{self, BufWriter, Stdout, Write};

use anyhow::{Context, Result};
use spelld_input::Splice;

use super::diff::Diff;
use super::rewrite::Rewrite;
use crate::sources::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Stdout,
    Diff,
    InPlace,
}

impl Destination {
    /// To be called before the source is read, so that any later change to it is noticed.
    pub fn open(self, source: &Source) -> Result<Box<dyn Sink>> {
        Ok(match self {
            Self::Stdout => Box::new(BufWriter::new(io::stdout())),
            Self::Diff => Box::new(Diff::new(source.path())),
            Self::InPlace => {
                let path = source.path().context("--write needs a file to write")?;
                Box::new(Rewrite::new(path)?)
            }
        })
    }
}

/// Is told of every byte of one source, in order.
pub trait Sink: Send {
    fn keep(&mut self, bytes: &[u8]) -> Result<()>;

    fn replace(&mut self, old: &[u8], new: &[u8]) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;

    fn put(&mut self, bytes: &[u8], splices: &[Splice]) -> Result<()> {
        let mut done = 0;
        for splice in splices {
            self.keep(&bytes[done..splice.span.start])?;
            self.replace(&bytes[splice.span.clone()], &splice.bytes)?;
            done = splice.span.end;
        }
        self.keep(&bytes[done..])
    }
}

impl Sink for BufWriter<Stdout> {
    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.write_all(bytes)?)
    }

    fn replace(&mut self, _: &[u8], new: &[u8]) -> Result<()> {
        self.keep(new)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.flush()?)
    }
}
