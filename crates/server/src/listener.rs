//! Binds an address, and accepts its connections.

use std::io;

use tokio::net::{TcpListener, TcpStream, UnixListener, UnixStream};
use tokio_util::either::Either;

use crate::Address;
use crate::socket_file::{Access, SocketFile};

pub type Socket = Either<TcpStream, UnixStream>;

/// Who can connect to a listener.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those who may open its file.
    Socket,
    /// Every local user and browser.
    Loopback,
    Network,
}

/// A source of connections.
pub enum Listener {
    Tcp(TcpListener),
    Unix(UnixListener, SocketFile),
}

impl Listener {
    /// `access` applies to a Unix socket.
    pub async fn bind(address: &Address, access: Access) -> io::Result<Self> {
        Ok(match address {
            Address::Tcp(authority) => Self::Tcp(TcpListener::bind(authority).await?),
            Address::Unix(path) => {
                let (listener, file) = SocketFile::bind(path, access).await?;
                Self::Unix(listener, file)
            }
        })
    }

    /// The bound address, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<Address> {
        Ok(match self {
            Self::Tcp(listener) => Address::Tcp(listener.local_addr()?.to_string()),
            Self::Unix(_, file) => Address::Unix(file.path().to_owned()),
        })
    }

    /// Judged by the address that was bound, since a name may resolve to anything.
    pub fn reach(&self) -> Reach {
        match self {
            Self::Unix(..) => Reach::Socket,
            Self::Tcp(listener) => match listener.local_addr() {
                Ok(bound) if bound.ip().to_canonical().is_loopback() => Reach::Loopback,
                _ => Reach::Network,
            },
        }
    }

    pub async fn accept(&self) -> io::Result<Socket> {
        Ok(match self {
            Self::Tcp(listener) => {
                let (socket, _) = listener.accept().await?;
                // This fails only once the client has left, which the first read reports.
                let _ = socket.set_nodelay(true);
                Either::Left(socket)
            }
            Self::Unix(listener, _) => Either::Right(listener.accept().await?.0),
        })
    }
}
