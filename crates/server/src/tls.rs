//! Makes a listener's TLS settings from PEM files.

use std::sync::Arc;

use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use crate::{AccessError, Credential};

/// The PEM files by which one end of a connection proves who it is.
#[derive(Clone)]
pub struct Identity {
    /// Its certificate, then any intermediate ones.
    pub cert: Credential,
    /// The certificate's private key.
    pub key: Credential,
}

/// With a `client_ca`, the handshake fails unless that authority signed the client's certificate.
pub fn config(
    identity: &Identity,
    client_ca: Option<&Credential>,
) -> Result<ServerConfig, AccessError> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is small and builds anywhere"
    )]
    let provider = Arc::new(ring::default_provider());
    let clients = match client_ca {
        None => WebPkiClientVerifier::no_client_auth(),
        Some(file) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates(file)?);
            WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
                .build()
                .map_err(|error| file.unusable(error))?
        }
    };
    let chain = certificates(&identity.cert)?;
    let key = PrivateKeyDer::from_pem_slice(identity.key.text()?.as_bytes()).map_err(|_| {
        identity
            .key
            .unusable("expected a private key in PEM, not encrypted")
    })?;
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(|config| {
            config
                .with_client_cert_verifier(clients)
                .with_single_cert(chain, key)
        })
        .map_err(|error| {
            let reason = format!(
                "cannot be used with the key {}: {error}",
                identity.key.path().display()
            );
            identity.cert.unusable(reason)
        })?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

fn certificates(file: &Credential) -> Result<Vec<CertificateDer<'static>>, AccessError> {
    let found: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(file.text()?.as_bytes()).collect();
    (found.ok().filter(|found| !found.is_empty()))
        .ok_or_else(|| file.unusable("expected certificates in PEM"))
}
