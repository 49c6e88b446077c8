//! The admin service, and where it listens.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spelld_proto::admin_service_server::AdminService;
use spelld_proto::{
    AddWordsRequest, AddWordsResponse, ListWordsRequest, ListWordsResponse, ReloadRequest,
    ReloadResponse, RemoveWordsRequest, RemoveWordsResponse,
};
use spelld_service::{Service, ServiceError};
use tokio::signal::unix::Signal;
use tonic::{Request, Response, Status};

use crate::listener::Listener;
use crate::socket_file::Access;
use crate::work;
use crate::{Address, ServeError};

/// Where the admin service listens.
#[derive(Debug)]
pub enum AdminListen {
    /// The daemon does not start without this address.
    At(Address),
    /// The [`admin_socket`] in this folder. If that cannot be made, the daemon warns and serves on.
    InFolder(PathBuf),
    /// No admin service.
    Nowhere,
}

/// The default admin socket of the daemon that is bound to `main`.
pub fn admin_socket(state_dir: &Path, main: &Address) -> io::Result<Address> {
    let name = match main {
        Address::Tcp(authority) => authority.replace(['[', ']'], "").replace(':', "-"),
        // A socket's path is too short to hold another.
        Address::Unix(path) => {
            let checksum = crc32fast::hash(path.canonicalize()?.as_os_str().as_bytes());
            format!("unix-{checksum:08x}")
        }
    };
    Ok(Address::Unix(state_dir.join(format!("admin-{name}.sock"))))
}

impl AdminListen {
    pub(crate) async fn bind(&self, main: &Address) -> Result<Option<Listener>, ServeError> {
        match self {
            Self::At(address) => {
                let bound = Listener::bind(address, Access::OwnerOnly).await;
                bound.map(Some).map_err(ServeError::listen(address))
            }
            Self::InFolder(folder) => {
                let address = admin_socket(folder, main).map_err(ServeError::Start)?;
                let bound = Listener::bind(&address, Access::OwnerOnly)
                    .await
                    .inspect_err(|error| {
                        tracing::warn!(%address, %error, "no admin service; give --admin-listen");
                    });
                Ok(bound.ok())
            }
            Self::Nowhere => Ok(None),
        }
    }
}

#[derive(Clone)]
pub struct Admin(pub Arc<Service>);

impl Admin {
    pub async fn reload_on(self, mut hangup: Signal) {
        while hangup.recv().await.is_some() {
            tracing::info!("reloading on SIGHUP");
            // Not awaited: a trial that hangs must not hold up the next signal.
            let service = Arc::clone(&self.0);
            tokio::task::spawn_blocking(move || service.reload());
        }
    }

    /// Every admin call may wait for a disk or a lock.
    async fn answer<Asked: Send + 'static, Answer: Send + 'static>(
        &self,
        request: Request<Asked>,
        call: fn(&Service, Asked) -> Result<Answer, ServiceError>,
    ) -> Result<Response<Answer>, Status> {
        let (service, request) = (Arc::clone(&self.0), request.into_inner());
        let answer = work::run_apart(move |_| call(&service, request)).await?;
        Ok(Response::new(answer))
    }
}

#[tonic::async_trait]
impl AdminService for Admin {
    async fn add_words(
        &self,
        request: Request<AddWordsRequest>,
    ) -> Result<Response<AddWordsResponse>, Status> {
        self.answer(request, Service::add_words).await
    }

    async fn remove_words(
        &self,
        request: Request<RemoveWordsRequest>,
    ) -> Result<Response<RemoveWordsResponse>, Status> {
        self.answer(request, Service::remove_words).await
    }

    async fn list_words(
        &self,
        request: Request<ListWordsRequest>,
    ) -> Result<Response<ListWordsResponse>, Status> {
        self.answer(request, Service::list_words).await
    }

    async fn reload(
        &self,
        request: Request<ReloadRequest>,
    ) -> Result<Response<ReloadResponse>, Status> {
        self.answer(request, |service, _| Ok(service.reload()))
            .await
    }
}
