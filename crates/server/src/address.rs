//! Where a daemon listens.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;

/// `HOST:PORT` or `unix:PATH`.
#[derive(Debug, Clone)]
pub enum Address {
    /// `HOST:PORT`, where the host is a name, an IPv4 address, or an IPv6 address in brackets.
    Tcp(String),
    /// The path of a Unix socket.
    Unix(PathBuf),
}

/// The text is not an [`Address`].
#[derive(Debug, thiserror::Error)]
#[error("expected HOST:PORT or unix:PATH, such as 127.0.0.1:50051")]
pub struct AddressError;

impl Address {
    /// The address in the form that a tonic client connects to.
    pub fn uri(&self) -> String {
        match self {
            Self::Tcp(authority) => format!("http://{authority}"),
            Self::Unix(_) => self.to_string(),
        }
    }

    /// The name or IP address, without brackets. A Unix socket has none.
    pub fn host(&self) -> Option<&str> {
        match self {
            Self::Tcp(authority) => Some(authority.rsplit_once(':')?.0.trim_matches(['[', ']'])),
            Self::Unix(_) => None,
        }
    }

    /// Whether what is sent there stays on this machine.
    pub fn is_local(&self) -> bool {
        self.host().is_none_or(is_loopback)
    }
}

/// Whether a URL's host means this machine, whatever DNS says.
pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        if let Some(path) = text.strip_prefix("unix:") {
            if path.is_empty() {
                return Err(AddressError);
            }
            return Ok(Self::Unix(path.into()));
        }
        let (host, port) = text.rsplit_once(':').ok_or(AddressError)?;
        if host.is_empty() || host.contains('/') || port.parse::<u16>().is_err() {
            return Err(AddressError);
        }
        Ok(Self::Tcp(text.to_owned()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp(authority) => f.write_str(authority),
            Self::Unix(path) => write!(f, "unix:{}", path.display()),
        }
    }
}
