//! `spelld serve`

mod access;
mod limits;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use spelld_server::{Address, AdminListen, Config};

use crate::resources::{Plugins, Resources, state_dir};
use access::AccessArgs;
use limits::LimitArgs;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:50051";

/// Run the daemon until SIGTERM or SIGINT; SIGHUP reloads its plugins and dictionaries
#[derive(Args)]
#[command(after_help = "Examples:
  spelld serve
  spelld serve --listen unix:spelld.sock --dictionary shop=products.txt
  spelld serve --listen 0.0.0.0:50051 --tls-cert server.pem --tls-key server.key --token-file token")]
pub struct Serve {
    /// HOST:PORT or unix:PATH; port 0 takes a free port
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: Address,

    /// unix:PATH for the admin service, or HOST:PORT with a token or client certificates [default: a socket in the state folder]
    #[arg(long, value_name = "ADDR")]
    admin_listen: Option<Address>,

    /// Answer gRPC health checks here too, never with TLS, for probes that cannot use it
    #[arg(long, value_name = "ADDR")]
    health_listen: Option<Address>,

    #[command(flatten)]
    access: AccessArgs,

    #[command(flatten)]
    limits: LimitArgs,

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
        service.open_dictionaries()?;
        for dictionary in service.list_dictionaries().dictionaries {
            let (name, words) = (dictionary.name, dictionary.words);
            tracing::info!(name, words, "loaded a dictionary");
        }
        let admin = self.admin()?;
        let (security, browsers) = self.access.into_parts();
        let config = Config {
            listen: self.listen,
            admin,
            health: self.health_listen,
            security,
            browsers,
            limits: self.limits.into(),
        };
        spelld_server::serve(service, config, |address| {
            // A daemon whose output nobody reads still serves.
            let _ = writeln!(io::stdout(), "listening on {address}");
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn admin(&self) -> Result<AdminListen> {
        if let Some(address) = &self.admin_listen {
            return Ok(AdminListen::At(address.clone()));
        }
        let folder = state_dir(self.resources.state_dir.as_deref())?;
        Ok(match spelld_registry::prepare_state_dir(&folder) {
            Ok(()) => AdminListen::InFolder(folder),
            Err(error) => {
                tracing::warn!(%error, "no admin service; give --admin-listen");
                AdminListen::Nowhere
            }
        })
    }
}
