//! Serves the service over gRPC, gRPC-Web and JSON until a signal ends it.
//!
//! A request goes from its `connection` to the listener's `front`, which admits it as a `call` and
//! passes it to the `speller`'s handlers; they weigh its `work` to choose a thread for it. Each
//! call leaves a record in the `telemetry`, which the `exporter` serves.

mod access;
mod address;
mod admin;
mod browsers;
mod call;
mod capacity;
mod client;
mod connection;
mod credential;
mod cutoff;
mod discovery;
mod exporter;
mod field_count;
mod front;
mod json;
mod lingering;
mod listener;
mod page;
mod renewed;
mod request_body;
mod shutdown;
mod socket_file;
mod speller;
mod stream;
mod telemetry;
mod tls;
mod weight;
mod work;

use std::io;
use std::panic::resume_unwind;
use std::sync::Arc;

use futures_util::future::join_all;
use spelld_proto::admin_service_server::{self, AdminServiceServer};
use spelld_proto::speller_service_server;
use spelld_service::Service;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tonic::service::Routes;
use tonic_health::ServingStatus;

use access::Guard;
pub use access::{AccessError, Proof, Security, Token};
pub use address::{Address, AddressError};
use admin::Admin;
pub use admin::{AdminListen, admin_socket};
pub use browsers::{Browsers, Host, Origin};
use capacity::Capacity;
pub use capacity::Limits;
pub use credential::Credential;
use discovery::with_discovery;
use exporter::Exporter;
use front::{Front, Public, Web};
use listener::{Listener, Reach};
use shutdown::{Shutdown, StopSignals};
use socket_file::Access;
use telemetry::Telemetry;
pub use tls::Identity;

/// Where to listen, and whom to answer.
pub struct Config {
    /// The address of the speller service.
    pub listen: Address,
    /// The address of the admin service.
    pub admin: AdminListen,
    /// An address for health checks alone, which never has TLS.
    pub health: Option<Address>,
    /// An address for Prometheus alone, which never has TLS.
    pub metrics: Option<Address>,
    /// What clients must show.
    pub security: Security,
    /// The web pages that may call the speller service.
    pub browsers: Browsers,
    /// How much the speller's listener takes on at once.
    pub limits: Limits,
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
    /// The address cannot be protected as asked, or as it has to be.
    #[error("cannot serve on {address}")]
    Access {
        /// The address asked for.
        address: Address,
        /// What is missing or wrong.
        source: AccessError,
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

    fn access(address: &Address) -> impl Fn(AccessError) -> Self {
        |source| Self::Access {
            address: address.clone(),
            source,
        }
    }
}

/// Serves what `load` gives until SIGTERM or SIGINT, and reloads on SIGHUP. Once calls can be
/// answered, `on_ready` gets the bound address.
///
/// The signals are taken first, since loading can be long: a stop ends it, and a SIGHUP waits for it.
pub fn serve<E: From<ServeError> + Send + 'static>(
    load: impl FnOnce() -> Result<(Service, Config), E> + Send + 'static,
    on_ready: impl FnOnce(&Address),
) -> Result<(), E> {
    capacity::allow_many_files();
    let runtime = tokio::runtime::Runtime::new().map_err(ServeError::Start)?;
    let outcome = runtime.block_on(async {
        let mut signals = StopSignals::new().map_err(ServeError::Start)?;
        let hangup = signal(SignalKind::hangup()).map_err(ServeError::Start)?;
        let loading = tokio::task::spawn_blocking(|| {
            load().inspect(|(service, _)| {
                service.watch();
                service.warm();
            })
        });
        let (service, config) = tokio::select! {
            loaded = loading => loaded.unwrap_or_else(|error| resume_unwind(error.into_panic()))?,
            () = signals.next() => {
                tracing::info!("stopping");
                return Ok(());
            }
        };
        Ok(run(Arc::new(service), config, signals, hangup, on_ready).await?)
    });
    // Work that outlived the drain has no client left, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn run(
    service: Arc<Service>,
    config: Config,
    mut signals: StopSignals,
    hangup: Signal,
    on_ready: impl FnOnce(&Address),
) -> Result<(), ServeError> {
    let admin = Admin(Arc::clone(&service));
    tokio::spawn(admin.clone().reload_on(hangup));

    let (routes, health) =
        with_discovery(Routes::default(), speller_service_server::SERVICE_NAME).await?;
    let admin = Routes::new(AdminServiceServer::new(admin));
    let (admin_routes, admin_health) =
        with_discovery(admin, admin_service_server::SERVICE_NAME).await?;

    let shutdown = Shutdown::default();
    let telemetry = Telemetry::new();
    // Each listener has a capacity of its own, so an overloaded daemon still answers its operator.
    let grpc_front = |routes, guard, limits| Front {
        routes,
        web: Web::Nothing,
        guard,
        capacity: Arc::new(Capacity::new(limits)),
        telemetry: Arc::clone(&telemetry),
        stopping: shutdown.stopping.clone(),
    };

    let (listener, bound) = bind(&config.listen).await?;
    let guard = config.security.guard_speller(&listener);
    let guard = guard.map_err(ServeError::access(&config.listen))?;
    let front = Front {
        web: Web::Public(Public {
            service: Arc::clone(&service),
            browsers: config.browsers,
            on_loopback: listener.reach() == Reach::Loopback,
        }),
        ..grpc_front(routes, guard, config.limits)
    };
    let exporter = Exporter {
        service,
        telemetry: Arc::clone(&telemetry),
        capacity: Arc::clone(&front.capacity),
    };
    let mut fronts = vec![(listener, front)];
    if let Some(listener) = config.admin.bind(&bound).await? {
        let address = listener.address().map_err(ServeError::Start)?;
        let guard = config.security.guard_admin(&listener);
        let guard = guard.map_err(ServeError::access(&address))?;
        tracing::info!("admin service on {address}");
        fronts.push((listener, grpc_front(admin_routes, guard, Limits::DEFAULT)));
    }
    if let Some(address) = &config.health {
        let (listener, address) = bind(address).await?;
        tracing::info!("health checks on {address}");
        fronts.push((
            listener,
            grpc_front(health.alone.clone(), Guard::default(), Limits::DEFAULT),
        ));
    }
    if let Some(address) = &config.metrics {
        let (listener, address) = bind(address).await?;
        tracing::info!("metrics on {address}");
        let front = Front {
            web: Web::Metrics(exporter),
            ..grpc_front(Routes::default(), Guard::default(), Limits::DEFAULT)
        };
        fronts.push((listener, front));
    }
    on_ready(&bound);

    let serve = |(listener, front)| connection::serve_all(listener, front, &shutdown.draining);
    let stop = async {
        signals.next().await;
        tracing::info!("stopping");
        health.set(ServingStatus::NotServing).await;
        admin_health.set(ServingStatus::NotServing).await;
        shutdown.drain(&mut signals).await;
    };
    tokio::select! {
        _ = join_all(fronts.into_iter().map(serve)) => Ok(()),
        () = stop => Ok(()),
    }
}

async fn bind(address: &Address) -> Result<(Listener, Address), ServeError> {
    let listener = Listener::bind(address, Access::ByUmask).await;
    let listener = listener.map_err(ServeError::listen(address))?;
    let bound = listener.address().map_err(ServeError::listen(address))?;
    Ok((listener, bound))
}
