//! Binds an address.

use std::io;

use tokio::net::TcpListener;
use tokio_stream::wrappers::UnixListenerStream;
use tonic::transport::server::TcpIncoming;

use crate::Address;
use crate::socket_file::{Access, SocketFile};

/// A source of connections.
pub enum Listener {
    Tcp(TcpIncoming),
    Unix(UnixListenerStream, SocketFile),
}

impl Listener {
    /// `access` applies to a Unix socket.
    pub async fn bind(address: &Address, access: Access) -> io::Result<Self> {
        Ok(match address {
            Address::Tcp(authority) => {
                let incoming = TcpIncoming::from(TcpListener::bind(authority).await?);
                // The server builder's own `tcp_nodelay` does not reach a listener given to it.
                Self::Tcp(incoming.with_nodelay(Some(true)))
            }
            Address::Unix(path) => {
                let (listener, file) = SocketFile::bind(path, access).await?;
                Self::Unix(UnixListenerStream::new(listener), file)
            }
        })
    }

    /// The bound address, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<Address> {
        Ok(match self {
            Self::Tcp(incoming) => Address::Tcp(incoming.local_addr()?.to_string()),
            Self::Unix(_, file) => Address::Unix(file.path().to_owned()),
        })
    }
}
