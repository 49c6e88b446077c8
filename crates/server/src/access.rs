//! Decides who may call a listener: TLS, client certificates and a bearer token.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use arc_swap::ArcSwap;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use subtle::ConstantTimeEq;
use tokio_rustls::rustls::ServerConfig;
use tonic::Status;

use crate::credential::Credential;
use crate::listener::{Listener, Reach};
use crate::renewed::renewed;
use crate::tls::{self, Identity};

/// No shorter token is taken, so even the start of one that is still being written is hard to guess.
const SHORTEST_TOKEN: usize = 16;

/// How the listeners are protected.
pub struct Security {
    /// Turns on TLS for the speller service, and for the admin service over TCP.
    pub identity: Option<Identity>,
    /// What the speller's clients must show.
    pub speller: Proof,
    /// What the admin's clients must show. Over TCP, nothing means the same as the speller's.
    pub admin: Proof,
    /// Lifts what is required beyond loopback.
    pub insecure: bool,
}

/// What a client must show: each that is set.
pub struct Proof {
    /// A file that holds the bearer token.
    pub token_file: Option<Credential>,
    /// A PEM file of the authorities that sign client certificates.
    pub client_ca: Option<Credential>,
}

/// Why a listener cannot be protected as asked, or as it has to be.
#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    /// A file cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A file does not hold what it should.
    #[error("{}: {reason}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong. It never quotes the file.
        reason: String,
    },
    /// The speller service would be open to the network.
    #[error(
        "beyond loopback the daemon needs TLS (--tls-cert, --tls-key) and either --token-file or \
         --tls-client-ca; if something else guards the network, give --insecure"
    )]
    SpellerExposed,
    /// The admin service would be open to every local user.
    #[error("the admin service over TCP needs --admin-token-file or --admin-tls-client-ca")]
    AdminOpen,
    /// The admin's token would cross the network in clear.
    #[error("beyond loopback the admin service needs TLS (--tls-cert, --tls-key), or --insecure")]
    AdminInClear,
    /// Certificates were asked for where there is no TLS.
    #[error("certificates need --tls-cert and a HOST:PORT address; a Unix socket has no TLS")]
    NoTls,
}

/// The protection of one listener.
#[derive(Default)]
pub(crate) struct Guard {
    pub tls: Option<Arc<ArcSwap<ServerConfig>>>,
    pub token: Option<Arc<ArcSwap<Token>>>,
}

impl Security {
    pub(crate) fn guard_speller(&self, listener: &Listener) -> Result<Guard, AccessError> {
        let is_protected = self.identity.is_some() && self.speller.is_required();
        match listener.reach() {
            Reach::Socket if self.identity.is_some() => return Err(AccessError::NoTls),
            Reach::Network if !is_protected && !self.insecure => {
                return Err(AccessError::SpellerExposed);
            }
            Reach::Network if !is_protected => {
                tracing::warn!("serving beyond loopback without full protection (--insecure)");
            }
            _ => {}
        }
        self.speller.guard(self.identity.as_ref())
    }

    pub(crate) fn guard_admin(&self, listener: &Listener) -> Result<Guard, AccessError> {
        let identity = self.identity.as_ref();
        match listener.reach() {
            Reach::Socket => self.admin.guard(None),
            _ if !self.admin.is_required() && !self.speller.is_required() => {
                Err(AccessError::AdminOpen)
            }
            Reach::Network if identity.is_none() && !self.insecure => {
                Err(AccessError::AdminInClear)
            }
            _ if self.admin.is_required() => self.admin.guard(identity),
            _ => {
                tracing::warn!("every client may use the admin service; see --admin-token-file");
                self.speller.guard(identity)
            }
        }
    }
}

impl Proof {
    fn is_required(&self) -> bool {
        self.token_file.is_some() || self.client_ca.is_some()
    }

    fn guard(&self, identity: Option<&Identity>) -> Result<Guard, AccessError> {
        let tls = match (identity.cloned(), self.client_ca.clone()) {
            (Some(identity), client_ca) => {
                let files = [&identity.cert, &identity.key]
                    .into_iter()
                    .chain(&client_ca);
                let files = files.filter_map(Credential::followed).collect();
                let read = move || tls::config(&identity, client_ca.as_ref());
                Some(renewed("certificates", files, read)?)
            }
            (None, Some(_)) => return Err(AccessError::NoTls),
            (None, None) => None,
        };
        let token = (self.token_file.clone())
            .map(|file| {
                renewed("token", Vec::from_iter(file.followed()), move || {
                    Token::read(&file)
                })
            })
            .transpose()?;
        Ok(Guard { tls, token })
    }
}

/// A bearer token. It has no `Debug` or `Display`, so that it cannot reach a log.
pub struct Token(String);

impl Token {
    /// Reads a file of one word, with or without a byte order mark and a line end.
    pub fn read(file: &Credential) -> Result<Self, AccessError> {
        match file.text()?.trim() {
            "" => Err(file.unusable("the token file is empty")),
            token if !token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(file.unusable("a token is one line of ASCII, with no spaces"))
            }
            token if token.len() < SHORTEST_TOKEN => Err(file.unusable(format_args!(
                "a token has at least {SHORTEST_TOKEN} characters; `openssl rand -hex 32` makes one"
            ))),
            token => Ok(Self(token.to_owned())),
        }
    }

    /// The value of a client's `authorization` header.
    pub fn authorization(&self) -> String {
        format!("Bearer {}", self.0)
    }

    pub(crate) fn check(&self, headers: &HeaderMap) -> Result<(), Status> {
        let shown = (headers.get(AUTHORIZATION))
            .and_then(|value| value.to_str().ok()?.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let Some((_, shown)) = shown else {
            let reason =
                "a token is needed: send \"authorization: Bearer TOKEN\", or give --token-file";
            return Err(Status::unauthenticated(reason));
        };
        if shown
            .trim_start()
            .as_bytes()
            .ct_eq(self.0.as_bytes())
            .into()
        {
            return Ok(());
        }
        Err(Status::unauthenticated("the token is wrong"))
    }
}
