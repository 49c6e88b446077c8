//! Serves the service over gRPC, with health and reflection, until a signal ends it.

mod address;
mod admin;
mod background;
mod deadline;
mod listener;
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
use tokio::sync::watch;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};
use tonic_reflection::pb::{v1, v1alpha};

pub use address::{Address, AddressError};
use admin::Admin;
pub use admin::{AdminListen, admin_socket};
use listener::Listener;
use socket_file::Access;
use speller::Speller;

/// How long calls in flight may go on after a signal to stop.
const DRAIN_DEADLINE: Duration = Duration::from_secs(5);
const MAX_CALLS_PER_CONNECTION: u32 = 1024;
/// How much a client may send on one call ahead of what the server has read.
const STREAM_WINDOW_BYTES: u32 = 1 << 20;
/// Several streams' worth, so that one stalled stream does not stall its connection.
const CONNECTION_WINDOW_BYTES: u32 = 16 * STREAM_WINDOW_BYTES;
/// Pings find the clients that vanished without closing their connection.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(60);

/// Why the server could not start, or stopped unasked.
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
    /// The transport failed.
    #[error("the server failed")]
    Transport(#[from] tonic::transport::Error),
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
    address: &Address,
    admin: &AdminListen,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    service.warm();
    service.watch_plugins();
    let runtime = tokio::runtime::Runtime::new().map_err(ServeError::Start)?;
    let outcome = runtime.block_on(run(Arc::new(service), address, admin, on_ready));
    // Work that outlived the drain has no client left, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn run(
    service: Arc<Service>,
    address: &Address,
    admin_listen: &AdminListen,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    let mut stop = StopSignals::new().map_err(ServeError::Start)?;
    let admin = Admin(Arc::clone(&service));
    let hangup = signal(SignalKind::hangup()).map_err(ServeError::Start)?;
    tokio::spawn(admin.clone().reload_on(hangup));

    let speller =
        SpellerServiceServer::new(Speller(service)).max_decoding_message_size(MAX_REQUEST_BYTES);
    let (routes, health) =
        with_discovery(Routes::new(speller), speller_service_server::SERVICE_NAME).await?;
    let admin = Routes::new(AdminServiceServer::new(admin));
    let (admin_routes, admin_health) =
        with_discovery(admin, admin_service_server::SERVICE_NAME).await?;

    let cannot_listen = ServeError::listen(address);
    let listener = Listener::bind(address, Access::ByUmask).await;
    let listener = listener.map_err(&cannot_listen)?;
    let bound = listener.address().map_err(&cannot_listen)?;
    let admin_listener = admin_listen.bind(&bound).await?;
    if let Some(listener) = &admin_listener {
        let address = listener.address().map_err(ServeError::Start)?;
        tracing::info!("admin service on {address}");
    }
    on_ready(&bound);

    let (start_draining, draining) = watch::channel(());
    let drain = || async {
        let _ = draining.clone().changed().await;
    };
    let serving_admin = async {
        match admin_listener {
            Some(listener) => serve_connections(listener, admin_routes, drain()).await,
            None => Ok(()),
        }
    };
    let serving =
        async { tokio::try_join!(serve_connections(listener, routes, drain()), serving_admin) };
    let stopping = async {
        stop.next().await;
        tracing::info!("stopping");
        health.set(ServingStatus::NotServing).await;
        admin_health.set(ServingStatus::NotServing).await;
        let _ = start_draining.send(());
        // A second signal cuts the wait short.
        let _ = tokio::time::timeout(DRAIN_DEADLINE, stop.next()).await;
        tracing::warn!("dropping the connections that are still open");
    };
    tokio::select! {
        outcome = serving => Ok(outcome.map(drop)?),
        () = stopping => Ok(()),
    }
}

/// Adds health and reflection for the one `service` that `routes` holds.
async fn with_discovery(
    routes: Routes,
    service: &'static str,
) -> Result<(Routes, Health), ServeError> {
    let (reporter, health_service) = health_reporter();
    let health = Health { reporter, service };
    health.set(ServingStatus::Serving).await;
    // Unless told the names, reflection lists every service in the descriptors.
    let reflection = |own_name| {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(spelld_proto::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(service)
            .with_service_name(tonic_health::pb::health_server::SERVICE_NAME)
            .with_service_name(own_name)
    };
    let routes = routes
        .add_service(health_service)
        .add_service(reflection(v1::server_reflection_server::SERVICE_NAME).build_v1()?)
        .add_service(reflection(v1alpha::server_reflection_server::SERVICE_NAME).build_v1alpha()?);
    Ok((routes, health))
}

/// What one listener says of itself.
struct Health {
    reporter: HealthReporter,
    service: &'static str,
}

impl Health {
    async fn set(&self, status: ServingStatus) {
        // The empty name stands for the whole server.
        for name in ["", self.service] {
            self.reporter.set_service_status(name, status).await;
        }
    }
}

/// Accepts connections until `drain` completes, then waits for them to finish.
async fn serve_connections(
    listener: Listener,
    routes: Routes,
    drain: impl Future<Output = ()>,
) -> Result<(), tonic::transport::Error> {
    let router = Server::builder()
        .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
        .initial_stream_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
        .http2_keepalive_interval(Some(KEEPALIVE_INTERVAL))
        .layer(tower::layer::layer_fn(deadline::Deadline))
        .add_routes(routes);
    match listener {
        Listener::Tcp(incoming) => router.serve_with_incoming_shutdown(incoming, drain).await,
        Listener::Unix(incoming, _file) => {
            router.serve_with_incoming_shutdown(incoming, drain).await
        }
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
