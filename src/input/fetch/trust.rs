//! Which certificates are trusted: the system's, or those that the environment names, as in curl.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

/// The file of certificates that the environment names.
pub fn ca_file() -> Option<PathBuf> {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    set("CURL_CA_BUNDLE").or_else(|| set("SSL_CERT_FILE")).map(Into::into)
}

/// A configuration that trusts the certificates in `ca_file`, or else the system's.
pub fn config(ca_file: Option<&Path>) -> Result<Arc<ClientConfig>> {
    static SYSTEM: LazyLock<Result<Arc<ClientConfig>, Error>> = LazyLock::new(|| {
        let certificates = rustls_native_certs::load_native_certs().certs;
        let mut roots = RootCertStore::empty();
        // A bare container has none, and Windows fetches most of its roots only when it needs them.
        if certificates.is_empty() || cfg!(windows) {
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        trusting(roots, certificates)
    });
    let Some(path) = ca_file else { return Ok(SYSTEM.clone()?) };
    let pem = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut certificates: Vec<_> = CertificateDer::pem_slice_iter(&pem).flatten().collect();
    ensure!(!certificates.is_empty(), "{} holds no PEM certificate", path.display());
    for folder in env::var_os("SSL_CERT_DIR").iter().flat_map(env::split_paths) {
        certificates.extend(rustls_native_certs::load_certs_from_paths(None, Some(&folder)).certs);
    }
    Ok(trusting(RootCertStore::empty(), certificates)?)
}

fn trusting(
    mut roots: RootCertStore,
    trusted: Vec<CertificateDer<'static>>,
) -> Result<Arc<ClientConfig>, Error> {
    let provider = Arc::new(aws_lc_rs::default_provider());
    roots.add_parsable_certificates(trusted.iter().cloned());
    let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
        .build()
        .map_err(|_| Error::General("none of the trusted certificates can be read".to_owned()))?;
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let verifier = Arc::new(Verifier { chains, trusted });
    Ok(builder?.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth().into())
}

/// Whether the server's own certificate was refused for being marked as an authority.
/// `openssl req -x509` marks every self-signed certificate so.
pub fn is_authority(error: &CertificateError) -> bool {
    let CertificateError::Other(other) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

/// The usual checks, except that a server may show the very certificate that is trusted even if
/// that is marked as an authority. curl accepts this too.
#[derive(Debug)]
struct Verifier {
    chains: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.chains.verify_server_cert(shown, intermediates, name, ocsp, now) {
            // The dates are checked before the mark, so only the name is left.
            Err(Error::InvalidCertificate(error))
                if is_authority(&error) && self.trusted.contains(shown) =>
            {
                verify_server_name(&ParsedCertificate::try_from(shown)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
