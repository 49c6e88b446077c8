//! `spelld serve`

mod access;
mod limits;
mod logs;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use spelld_server::{Address, AdminListen, Config};
use spelld_service::Service;

use crate::resources::{NO_STATE_DIR, Plugins, Resources, usual_state_dir};
use crate::{TROUBLE, settings};
use access::AccessArgs;
use limits::LimitArgs;
use logs::LogArgs;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:50051";

/// Run the daemon until SIGTERM or SIGINT; SIGHUP reloads its plugins and dictionaries
#[derive(Args)]
#[command(after_help = "\
Each flag is also a variable and a key of the --config file: --max-calls, SPELLD_MAX_CALLS and
max-calls. A flag overrides its variable, and a variable its key.

Examples:
  spelld serve
  spelld serve --config spelld.toml --log-format json --metrics-listen 127.0.0.1:50053
  spelld serve --listen unix:spelld.sock --dictionary shop=products.txt
  spelld serve --listen 0.0.0.0:50051 --tls-cert server.pem --tls-key server.key --token-file token")]
pub struct Serve {
    /// Read settings from this TOML file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// HOST:PORT or unix:PATH; port 0 takes a free port
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: Address,

    /// unix:PATH for the admin service, or HOST:PORT with a token or client certificates [default: a socket in the state folder]
    #[arg(long, value_name = "ADDR")]
    admin_listen: Option<Address>,

    /// Answer gRPC health checks here too, never with TLS, for probes that cannot use it
    #[arg(long, value_name = "ADDR")]
    health_listen: Option<Address>,

    /// Serve Prometheus metrics at /metrics here, with neither TLS nor a token
    #[arg(long, value_name = "ADDR")]
    metrics_listen: Option<Address>,

    #[command(flatten)]
    logs: LogArgs,

    #[command(flatten)]
    access: AccessArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    resources: Resources,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let logs = self.logs;
        logs.start();
        let announce = |address: &Address| {
            // A daemon whose output nobody reads still serves.
            let _ = writeln!(io::stdout(), "listening on {address}");
        };
        match spelld_server::serve(|| self.load(), announce) {
            Ok(()) => Ok(ExitCode::SUCCESS),
            // Whatever reads the log expects JSON on its last line too.
            Err(error) if logs.is_json() => {
                tracing::error!("{error:#}");
                Ok(ExitCode::from(TROUBLE))
            }
            Err(error) => Err(error),
        }
    }

    fn load(mut self) -> Result<(Service, Config)> {
        if let Some(path) = &self.config {
            tracing::info!(path = &*path.to_string_lossy(), "read the settings");
        }
        for variable in settings::stray_variables() {
            tracing::warn!(variable, "ignored a variable that is no setting");
        }
        // The settings are already among the flags, and --config overrides SPELLD_CONFIG.
        let folder = self.resources.state_dir.take().or_else(usual_state_dir);
        let folder = folder.context(NO_STATE_DIR)?;
        self.resources.state_dir = Some(folder.clone());
        let service = self.resources.load(Plugins::Open)?;
        service.open_dictionaries()?;
        for dictionary in service.list_dictionaries().dictionaries {
            let (name, words) = (dictionary.name, dictionary.words);
            tracing::info!(name, words, "loaded a dictionary");
        }
        let admin = self.admin(folder);
        let (security, browsers) = self.access.open()?;
        let config = Config {
            listen: self.listen,
            admin,
            health: self.health_listen,
            metrics: self.metrics_listen,
            security,
            browsers,
            limits: self.limits.into(),
        };
        Ok((service, config))
    }

    fn admin(&self, state_dir: PathBuf) -> AdminListen {
        if let Some(address) = &self.admin_listen {
            return AdminListen::At(address.clone());
        }
        match spelld_registry::prepare_state_dir(&state_dir) {
            Ok(()) => AdminListen::InFolder(state_dir),
            Err(error) => {
                tracing::warn!(%error, "no admin service; give --admin-listen");
                AdminListen::Nowhere
            }
        }
    }
}
