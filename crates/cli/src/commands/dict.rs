//! `spelld dict`

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use spelld_speller::Dictionary;

use crate::output::Escaped;

const EXAMPLE: &str = "Example:
  spelld dict build products.txt --output products.dict
  spelld correct --dictionary shop=products.dict trouers";

/// Work with dictionary files
#[derive(Subcommand)]
#[command(after_help = EXAMPLE)]
pub enum Dict {
    Build(Build),
}

impl Dict {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Build(command) => command.run(),
        }
    }
}

/// Compile a word list into a file that opens at once
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Build {
    /// A word on each line, with or without a count
    input: PathBuf,

    /// The file to write; it is replaced whole or not at all
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    fn run(self) -> Result<ExitCode> {
        let output = self.output.display().to_string();
        // An existing output may be a symbolic link, which is written through.
        let target = fs::canonicalize(&self.output).unwrap_or(self.output);
        ensure!(
            !fs::canonicalize(&self.input).is_ok_and(|input| input == target),
            "{output} is the input; give --output another file"
        );
        let dictionary = Dictionary::load(&self.input)?;
        write_atomically(&target, dictionary.as_bytes())
            .with_context(|| format!("cannot write {output}"))?;
        let words = dictionary.words();
        writeln!(io::stdout(), "wrote {words} words to {}", Escaped(&output))?;
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    // As for any new file, the umask narrows this mode.
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(existing) = fs::metadata(path) {
        ensure!(existing.is_file(), "it is not a regular file");
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}
