//! `spelld serve`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use spelld_server::Address;

use crate::resources::{Plugins, Resources};

/// Run the gRPC daemon until SIGTERM or SIGINT
#[derive(Args)]
#[command(after_help = "Examples:
  spelld serve
  spelld serve --listen unix:spelld.sock --dictionary shop=products.txt")]
pub struct Serve {
    /// HOST:PORT or unix:PATH; port 0 takes a free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:50051")]
    listen: Address,

    #[command(flatten)]
    resources: Resources,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        tracing_subscriber::fmt()
            .with_writer(io::stderr)
            .with_target(false)
            .log_internal_errors(false)
            .init();
        let service = self.resources.load(Plugins::Open)?;
        for dictionary in service.list_dictionaries().dictionaries {
            let (name, words) = (dictionary.name, dictionary.words);
            tracing::info!(name, words, "loaded a dictionary");
        }
        spelld_server::serve(service, &self.listen, |address| {
            // A daemon whose output nobody reads still serves.
            let _ = writeln!(io::stdout(), "listening on {address}");
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
