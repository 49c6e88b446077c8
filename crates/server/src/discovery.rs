//! Health and reflection, by which clients learn what a listener serves.

use tonic::service::Routes;
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};
use tonic_reflection::pb::{v1, v1alpha};

use crate::ServeError;

/// Adds health and reflection for the one `service` of a listener.
pub async fn with_discovery(
    routes: Routes,
    service: &'static str,
) -> Result<(Routes, Health), ServeError> {
    let (reporter, health_service) = health_reporter();
    let health = Health {
        alone: Routes::new(health_service.clone()).prepare(),
        reporter,
        service,
    };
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
    Ok((routes.prepare(), health))
}

/// What one listener says of itself.
pub struct Health {
    /// The health service, with nothing beside it.
    pub alone: Routes,
    reporter: HealthReporter,
    service: &'static str,
}

impl Health {
    pub async fn set(&self, status: ServingStatus) {
        // The empty name stands for the whole server.
        for name in ["", self.service] {
            self.reporter.set_service_status(name, status).await;
        }
    }
}
