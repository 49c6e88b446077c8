//! Serves the service over gRPC, gRPC-Web and JSON, with health and reflection, until a signal ends it.

mod address;
mod admin;
mod background;
mod browsers;
mod connection;
mod deadline;
mod discovery;
mod front;
mod json;
mod listener;
mod page;
mod socket_file;
mod speller;
mod stream;
mod work;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use spelld_proto::admin_service_server::{self, AdminServiceServer};
use spelld_proto::speller_service_server::{self, SpellerServiceServer};
use spelld_service::Service;
use spelld_service::limits::MAX_REQUEST_BYTES;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic_health::ServingStatus;

pub use address::{Address, AddressError};
use admin::Admin;
pub use admin::{AdminListen, admin_socket};
pub use browsers::{Browsers, Host, Origin};
use discovery::with_discovery;
use front::{Front, Web};
use listener::Listener;
use socket_file::Access;
use speller::Speller;

/// How long calls in flight may go on after a signal to stop.
const DRAIN_DEADLINE: Duration = Duration::from_secs(5);

/// Where to listen, and whom to answer.
pub struct Config {
    /// The address of the speller service.
    pub listen: Address,
    /// The address of the admin service.
    pub admin: AdminListen,
    /// The web pages that may call the speller service.
    pub browsers: Browsers,
}

/// Why the server could not start.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The address is in use, or cannot be bound.
    #[error("cannot listen on {address}")]
    Listen {
        /// The address asked for.
        address: Address,
        /// The system's reason.
        source: io::Error,
    },
    /// Threads or signal handlers could not be set up.
    #[error("cannot start the server")]
    Start(#[source] io::Error),
    /// The embedded proto descriptors are unreadable.
    #[error("cannot set up reflection")]
    Reflection(#[from] tonic_reflection::server::Error),
}

impl ServeError {
    fn listen(address: &Address) -> impl Fn(io::Error) -> Self {
        |source| Self::Listen {
            address: address.clone(),
            source,
        }
    }
}

/// Serves until SIGTERM or SIGINT, and reloads plugins when they change or on SIGHUP. Once calls
/// can be answered, `on_ready` gets the bound address.
pub fn serve(
    service: Service,
    config: Config,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    service.warm();
    service.watch_plugins();
    let runtime = tokio::runtime::Runtime::new().map_err(ServeError::Start)?;
    let outcome = runtime.block_on(run(Arc::new(service), config, on_ready));
    // Work that outlived the drain has no client left, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn run(
    service: Arc<Service>,
    config: Config,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    let mut stop = StopSignals::new().map_err(ServeError::Start)?;
    let admin = Admin(Arc::clone(&service));
    let hangup = signal(SignalKind::hangup()).map_err(ServeError::Start)?;
    tokio::spawn(admin.clone().reload_on(hangup));

    let speller = SpellerServiceServer::new(Speller(Arc::clone(&service)))
        .max_decoding_message_size(MAX_REQUEST_BYTES);
    let (routes, health) =
        with_discovery(Routes::new(speller), speller_service_server::SERVICE_NAME).await?;
    let admin = Routes::new(AdminServiceServer::new(admin));
    let (admin_routes, admin_health) =
        with_discovery(admin, admin_service_server::SERVICE_NAME).await?;

    let address = &config.listen;
    let cannot_listen = ServeError::listen(address);
    let listener = Listener::bind(address, Access::ByUmask).await;
    let listener = listener.map_err(&cannot_listen)?;
    let bound = listener.address().map_err(&cannot_listen)?;
    let admin_listener = config.admin.bind(&bound).await?;
    if let Some(listener) = &admin_listener {
        let address = listener.address().map_err(ServeError::Start)?;
        tracing::info!("admin service on {address}");
    }
    on_ready(&bound);

    let draining = CancellationToken::new();
    let web = Web {
        speller: Speller(service),
        browsers: config.browsers,
        on_loopback: listener.is_loopback(),
    };
    let front = Front {
        routes,
        web: Some(web),
    };
    let serving_admin = async {
        if let Some(listener) = admin_listener {
            let front = Front {
                routes: admin_routes,
                web: None,
            };
            connection::serve_all(listener, front, &draining).await;
        }
    };
    let serving = async {
        tokio::join!(
            connection::serve_all(listener, front, &draining),
            serving_admin
        )
    };
    let stopping = async {
        stop.next().await;
        tracing::info!("stopping");
        health.set(ServingStatus::NotServing).await;
        admin_health.set(ServingStatus::NotServing).await;
        draining.cancel();
        // A second signal cuts the wait short.
        let _ = tokio::time::timeout(DRAIN_DEADLINE, stop.next()).await;
        tracing::warn!("dropping the connections that are still open");
    };
    tokio::select! {
        _ = serving => Ok(()),
        () = stopping => Ok(()),
    }
}

struct StopSignals {
    terminate: Signal,
    interrupt: Signal,
}

impl StopSignals {
    fn new() -> io::Result<Self> {
        Ok(Self {
            terminate: signal(SignalKind::terminate())?,
            interrupt: signal(SignalKind::interrupt())?,
        })
    }

    async fn next(&mut self) {
        tokio::select! {
            _ = self.terminate.recv() => {}
            _ = self.interrupt.recv() => {}
        }
    }
}
