//! Sends a request to the admin service, in process or in a daemon.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use spelld_proto::admin_service_client::AdminServiceClient;
use spelld_proto::{
    AddWordsRequest, AddWordsResponse, ListWordsRequest, ListWordsResponse, ReloadRequest,
    ReloadResponse, RemoveWordsRequest, RemoveWordsResponse,
};
use spelld_server::{Address, admin_socket};
use spelld_service::Service;

use crate::backend::{Daemon, Transport};
use crate::commands::DEFAULT_ADDRESS;
use crate::connection::ConnectionArgs;
use crate::resources::{Plugins, Resources, state_dir};

/// Where a daemon is, for a command that needs one.
#[derive(Args)]
pub struct AdminArgs {
    /// The daemon's address, after which its admin socket in the state folder is named
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    server: Address,

    /// The daemon's --state-dir, if it was given one
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,

    /// The daemon's --admin-listen, if it was given one
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["server", "state_dir"])]
    admin: Option<Address>,

    #[command(flatten)]
    connection: ConnectionArgs,
}

impl AdminArgs {
    pub fn reload(&self) -> Result<ReloadResponse> {
        let daemon = match &self.admin {
            Some(address) => connect(address, &self.connection)?,
            None => connect_to_socket(&self.server, self.state_dir.as_deref(), &self.connection)?,
        };
        daemon.wait(client(&daemon).reload(ReloadRequest {}))
    }
}

/// Where user words are: in a state folder, unless a daemon is named.
#[derive(Args)]
pub struct WordStoreArgs {
    /// Ask the daemon at this address, through its admin socket in the state folder
    #[arg(long, value_name = "ADDR", conflicts_with = "dictionaries")]
    server: Option<Address>,

    /// Ask the daemon that was given this --admin-listen
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["server", "Resources"])]
    admin: Option<Address>,

    #[command(flatten)]
    connection: ConnectionArgs,

    #[command(flatten)]
    pub resources: Resources,
}

impl WordStoreArgs {
    pub fn open(&self) -> Result<WordStore> {
        let chosen_state = self.resources.state_dir.as_deref();
        let daemon = match (&self.admin, &self.server) {
            (Some(address), _) => connect(address, &self.connection),
            (None, Some(server)) => connect_to_socket(server, chosen_state, &self.connection),
            (None, None) => {
                let is_unused = self.connection == ConnectionArgs::default();
                ensure!(
                    is_unused,
                    "the flags for connecting need --server or --admin"
                );
                return Ok(WordStore::InProcess(self.resources.load(Plugins::Skip)?));
            }
        };
        daemon.map(WordStore::Daemon)
    }
}

pub enum WordStore {
    InProcess(Service),
    Daemon(Daemon),
}

impl WordStore {
    pub fn add(&self, request: AddWordsRequest) -> Result<AddWordsResponse> {
        match self {
            Self::InProcess(service) => Ok(service.add_words(request)?),
            Self::Daemon(daemon) => daemon.wait(client(daemon).add_words(request)),
        }
    }

    pub fn remove(&self, request: RemoveWordsRequest) -> Result<RemoveWordsResponse> {
        match self {
            Self::InProcess(service) => Ok(service.remove_words(request)?),
            Self::Daemon(daemon) => daemon.wait(client(daemon).remove_words(request)),
        }
    }

    pub fn list(&self, request: ListWordsRequest) -> Result<ListWordsResponse> {
        match self {
            Self::InProcess(service) => Ok(service.list_words(request)?),
            Self::Daemon(daemon) => daemon.wait(client(daemon).list_words(request)),
        }
    }
}

/// Connects to the default admin socket of the daemon at `server`.
fn connect_to_socket(
    server: &Address,
    chosen_state: Option<&Path>,
    connection: &ConnectionArgs,
) -> Result<Daemon> {
    let folder = state_dir(chosen_state)?;
    let sockets = bindings_of(server).into_iter();
    let mut sockets = sockets.filter_map(|bound| admin_socket(&folder, &bound).ok());
    let socket = sockets.find(|it| matches!(it, Address::Unix(path) if is_live(path)));
    let socket = socket.with_context(|| {
        format!(
            "{} has no admin socket of a daemon at {server}; if one runs, give its --state-dir, or its --admin-listen as --admin",
            folder.display()
        )
    })?;
    // The TLS flags are those of `server`, and a Unix socket needs none.
    connect(&socket, &connection.without_tls())
}

/// A daemon that was killed leaves its socket behind.
fn is_live(socket: &Path) -> bool {
    let is_refused = |error: io::Error| error.kind() == ErrorKind::ConnectionRefused;
    socket.exists() && !UnixStream::connect(socket).is_err_and(is_refused)
}

/// The addresses that a daemon on this machine may have bound, if it answers at `server`.
fn bindings_of(server: &Address) -> Vec<Address> {
    let Address::Tcp(authority) = server else {
        return vec![server.clone()];
    };
    let mut bound = Vec::from_iter(authority.to_socket_addrs().into_iter().flatten());
    if let Some(local) = bound.iter().find(|it| it.ip().is_loopback()).copied() {
        let every_interface = [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()];
        bound.extend(every_interface.map(|ip| SocketAddr::new(ip, local.port())));
    }
    (bound.iter().map(|it| Address::Tcp(it.to_string()))).collect()
}

fn connect(address: &Address, connection: &ConnectionArgs) -> Result<Daemon> {
    Daemon::connect(address, connection)
        .with_context(|| format!("cannot connect to an admin service at {address}"))
}

fn client(daemon: &Daemon) -> AdminServiceClient<Transport> {
    // A list of words can pass tonic's default of 4 MB.
    AdminServiceClient::new(daemon.channel.clone()).max_decoding_message_size(usize::MAX)
}
