//! Serves the service over gRPC, with health and reflection, until a signal ends it.

mod address;
mod deadline;
mod listener;
mod socket_file;
mod speller;
mod stream;
mod work;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use spelld_proto::speller_service_server::{SERVICE_NAME, SpellerServiceServer};
use spelld_service::Service;
use spelld_service::limits::MAX_REQUEST_BYTES;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::oneshot;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};

pub use address::{Address, AddressError};
use listener::Listener;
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

/// Serves until SIGTERM or SIGINT. Once calls can be answered, `on_ready` gets the bound address.
pub fn serve(
    service: Service,
    address: &Address,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    service.warm();
    let runtime = tokio::runtime::Runtime::new().map_err(ServeError::Start)?;
    let outcome = runtime.block_on(run(service, address, on_ready));
    // Work that outlived the drain has no client left, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn run(
    service: Service,
    address: &Address,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    let mut stop = StopSignals::new().map_err(ServeError::Start)?;
    let (routes, health) = routes(service)?;
    set_health(&health, ServingStatus::Serving).await;

    let cannot_listen = |source| ServeError::Listen {
        address: address.clone(),
        source,
    };
    let listener = Listener::bind(address).await.map_err(cannot_listen)?;
    on_ready(&listener.address().map_err(cannot_listen)?);

    let (start_draining, draining) = oneshot::channel();
    let serving = serve_connections(listener, routes, async {
        let _ = draining.await;
    });
    let stopping = async {
        stop.next().await;
        tracing::info!("stopping");
        set_health(&health, ServingStatus::NotServing).await;
        let _ = start_draining.send(());
        // A second signal cuts the wait short.
        let _ = tokio::time::timeout(DRAIN_DEADLINE, stop.next()).await;
        tracing::warn!("dropping the connections that are still open");
    };
    tokio::select! {
        outcome = serving => Ok(outcome?),
        () = stopping => Ok(()),
    }
}

fn routes(service: Service) -> Result<(Routes, HealthReporter), ServeError> {
    let speller = SpellerServiceServer::new(Speller(Arc::new(service)))
        .max_decoding_message_size(MAX_REQUEST_BYTES);
    let (reporter, health) = health_reporter();
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(spelld_proto::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = Routes::new(speller)
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    Ok((routes, reporter))
}

async fn set_health(reporter: &HealthReporter, status: ServingStatus) {
    // The empty name stands for the whole server.
    for name in ["", SERVICE_NAME] {
        reporter.set_service_status(name, status).await;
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
