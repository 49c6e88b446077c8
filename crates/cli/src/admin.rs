//! Sends a request to the admin service, in process or in a daemon.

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
    /// The address that the daemon printed, after which its admin socket is named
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
        let address = match &self.admin {
            Some(address) => address.clone(),
            None => socket_of(&self.server, self.state_dir.as_deref())?,
        };
        let daemon = connect(&address, &self.connection)?;
        daemon.wait(client(&daemon).reload(ReloadRequest {}))
    }
}

/// Where user words are: in a state folder, unless a daemon is named.
#[derive(Args)]
pub struct WordStoreArgs {
    /// Ask the daemon that printed this address, through its admin socket in the state folder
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
        let address = match (&self.admin, &self.server) {
            (Some(address), _) => address.clone(),
            (None, Some(server)) => socket_of(server, self.resources.state_dir.as_deref())?,
            (None, None) => {
                let is_unused = self.connection == ConnectionArgs::default();
                ensure!(
                    is_unused,
                    "the flags for connecting need --server or --admin"
                );
                return Ok(WordStore::InProcess(self.resources.load(Plugins::Skip)?));
            }
        };
        connect(&address, &self.connection).map(WordStore::Daemon)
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

/// The default admin socket of the daemon at `server`.
fn socket_of(server: &Address, chosen_state: Option<&Path>) -> Result<Address> {
    Ok(admin_socket(&state_dir(chosen_state)?, server)?)
}

fn connect(address: &Address, connection: &ConnectionArgs) -> Result<Daemon> {
    Daemon::connect(address, connection)
        .with_context(|| format!("cannot connect to an admin service at {address}"))
}

fn client(daemon: &Daemon) -> AdminServiceClient<Transport> {
    // A list of words can pass tonic's default of 4 MB.
    AdminServiceClient::new(daemon.channel.clone()).max_decoding_message_size(usize::MAX)
}
