//! The flags by which a command trusts a daemon, and proves itself to it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use spelld_server::{Address, Credential, Token};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};
use tonic::{Request, Status};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A daemon that is silent for this long during a call is pinged. A busy one still answers.
const PING_AFTER: Duration = Duration::from_secs(5);
const PING_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Connecting to a daemon")]
pub struct ConnectionArgs {
    /// Use TLS, and trust the system's authorities; the other --tls flags imply it
    #[arg(long)]
    tls: bool,

    /// Trust the authorities in this PEM file instead
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,

    /// The name on the daemon's certificate, if it is not the address's host
    #[arg(long, value_name = "NAME")]
    tls_name: Option<String>,

    /// Show this PEM client certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Send the bearer token in this file
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Send the token beyond loopback even without TLS
    #[arg(long)]
    insecure: bool,
}

impl ConnectionArgs {
    pub fn endpoint(&self, address: &Address) -> Result<Endpoint> {
        let endpoint = if self.uses_tls() {
            let host = address.host().context("a Unix socket has no TLS")?;
            Endpoint::from_shared(format!("https://{address}"))?
                .tls_config(self.tls_config(host)?)
                .context("cannot use the --tls flags")?
        } else {
            Endpoint::from_shared(address.uri())?
        };
        Ok(endpoint
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(PING_AFTER)
            .keep_alive_timeout(PING_TIMEOUT))
    }

    pub fn bearer(&self, address: &Address) -> Result<Bearer> {
        let Some(path) = &self.token_file else {
            return Ok(Bearer(None));
        };
        ensure!(
            self.uses_tls() || address.is_local() || self.insecure,
            "the token would cross the network in clear; give --tls or --tls-ca, or else --insecure"
        );
        let token = Token::read(&Credential::open(path.clone())?)?;
        let mut header: AsciiMetadataValue = token.authorization().parse()?;
        header.set_sensitive(true);
        Ok(Bearer(Some(header)))
    }

    pub fn without_tls(&self) -> Self {
        Self {
            token_file: self.token_file.clone(),
            ..Self::default()
        }
    }

    fn uses_tls(&self) -> bool {
        self.tls || self.tls_ca.is_some() || self.tls_name.is_some() || self.tls_cert.is_some()
    }

    fn tls_config(&self, host: &str) -> Result<ClientTlsConfig> {
        let name = self.tls_name.as_deref().unwrap_or(host);
        let config = ClientTlsConfig::new()
            .domain_name(name)
            .timeout(CONNECT_TIMEOUT);
        let read = |path: &PathBuf| Credential::open(path.clone())?.text();
        let config = match &self.tls_ca {
            Some(path) => config.ca_certificate(Certificate::from_pem(read(path)?)),
            None => config.with_native_roots(),
        };
        let Some((cert, key)) = self.tls_cert.as_ref().zip(self.tls_key.as_ref()) else {
            return Ok(config);
        };
        Ok(config.identity(Identity::from_pem(read(cert)?, read(key)?)))
    }
}

/// Why a connection failed. A daemon that wants TLS or a certificate cannot say so: it hangs up.
pub fn explain(error: &anyhow::Error) -> String {
    let cause = error.root_cause();
    match cause.downcast_ref().map(io::Error::kind) {
        Some(ErrorKind::ConnectionRefused | ErrorKind::NotFound) => cause.to_string(),
        // hyper's error for an unanswered ping has no public type.
        _ if cause.to_string().contains("timed out") => format!("it does not answer ({cause})"),
        _ => format!("{cause}; if the daemon uses TLS, check the --tls flags"),
    }
}

/// Adds the token, if there is one, to each call.
#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request
                .metadata_mut()
                .insert("authorization", header.clone());
        }
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_leaves_the_machine_in_clear_only_when_asked() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "open-up-for-me-sesame").unwrap();
        let is_sent = |address: &str, tls, insecure| {
            let token_file = Some(file.path().to_owned());
            let args = ConnectionArgs {
                tls,
                insecure,
                token_file,
                ..Default::default()
            };
            args.bearer(&address.parse().unwrap()).is_ok()
        };
        for local in ["127.0.0.1:1", "[::1]:1", "localhost:1", "unix:socket"] {
            assert!(is_sent(local, false, false), "{local}");
        }
        for remote in ["spell.example:1", "192.0.2.1:1", "localhost.example:1"] {
            assert!(!is_sent(remote, false, false), "{remote}");
            assert!(is_sent(remote, true, false) && is_sent(remote, false, true));
        }
    }
}
