//! The flags that say who may call the daemon.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, Args};
use spelld_server::{AccessError, Browsers, Credential, Host, Identity, Origin, Proof, Security};

#[derive(Args)]
#[command(next_help_heading = "Access")]
pub struct AccessArgs {
    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Require client certificates signed by an authority in this PEM file
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,

    /// Require the bearer token in this file
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// As --tls-client-ca, for the admin service alone
    #[arg(long, value_name = "FILE", requires_all = ["tls_cert", "admin_listen"])]
    admin_tls_client_ca: Option<PathBuf>,

    /// As --token-file, for the admin service alone
    #[arg(long, value_name = "FILE")]
    admin_token_file: Option<PathBuf>,

    /// Serve beyond loopback without TLS, or without knowing the clients
    #[arg(long, value_name = "true|false", action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(
        default_value_t,
        hide_default_value = true,
        hide_possible_values = true
    )]
    insecure: bool,

    /// Let pages from this origin call the daemon, such as https://shop.example (repeatable)
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,

    /// Answer web requests for this host name too, as a proxy passes them on (repeatable)
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<Host>,
}

impl AccessArgs {
    pub fn open(self) -> Result<(Security, Browsers), AccessError> {
        let open = |path: Option<PathBuf>| path.map(Credential::open).transpose();
        let identity = open(self.tls_cert)?.zip(open(self.tls_key)?);
        let security = Security {
            identity: identity.map(|(cert, key)| Identity { cert, key }),
            speller: Proof {
                token_file: open(self.token_file)?,
                client_ca: open(self.tls_client_ca)?,
            },
            admin: Proof {
                token_file: open(self.admin_token_file)?,
                client_ca: open(self.admin_tls_client_ca)?,
            },
            insecure: self.insecure,
        };
        let browsers = Browsers {
            origins: self.allow_origin,
            hosts: self.allow_host,
        };
        Ok((security, browsers))
    }
}
