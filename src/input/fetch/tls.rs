//! TLS for one connection, and what its errors mean. ureq's own takes no verifier of certificates.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::time::Instant;

use rustls::pki_types::{ServerName, UnixTime};
use rustls::{AlertDescription, CertificateError, ClientConnection, InvalidMessage, StreamOwned};
use ureq::Error;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport, TransportAdapter,
};

use super::trust;

const USE_CURL: &str = "to look at the file anyway, save it with `curl -kiL URL -o site.http`";

/// The link of a connector chain that secures an `https` connection, to a site or to a proxy.
#[derive(Debug)]
pub struct Tls {
    /// The certificates to trust in place of the system's.
    pub ca_file: Option<PathBuf>,
    /// When the request began, from which its timeout counts.
    pub started: Instant,
}

impl<In: Transport> Connector<In> for Tls {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        let Some(inner) = chained.map(Transport::boxed) else { return Ok(None) };
        if !details.needs_tls() || inner.is_tls() {
            return Ok(Some(inner));
        }
        let config = trust::config(self.ca_file.as_deref())
            .map_err(|error| io::Error::other(format!("{error:#}")))?;
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        let mut conn = ClientConnection::new(config, name).map_err(io::Error::other)?;
        let mut sock = TransportAdapter::new(inner, details.current_time.clone());
        let after = details.timeout.after.saturating_sub(self.started.elapsed()).into();
        sock.set_timeout(NextTimeout { after, ..details.timeout });
        conn.complete_io(&mut sock).map_err(explain_hang_up)?;
        let config = details.config;
        let buffers = LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size());
        Ok(Some(Secured { buffers, stream: StreamOwned { conn, sock } }.boxed()))
    }
}

struct Secured {
    buffers: LazyBuffers,
    stream: StreamOwned<ClientConnection, TransportAdapter>,
}

impl fmt::Debug for Secured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secured").finish_non_exhaustive()
    }
}

impl Transport for Secured {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.stream.sock.set_timeout(timeout);
        self.stream.write_all(self.buffers.output().get(..amount).unwrap_or_default())?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.stream.sock.set_timeout(timeout);
        let amount = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

fn explain_hang_up(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => io::Error::other(
            "the server closed the connection during the TLS handshake; \
             if this port speaks plain HTTP, use http://",
        ),
        _ => error,
    }
}

/// What a failure of TLS means, and what to do. `None` for any other error.
pub fn explain(error: &io::Error) -> Option<String> {
    use AlertDescription::{
        CertificateRequired, HandshakeFailure, InsufficientSecurity, ProtocolVersion,
        UnrecognisedName,
    };
    use rustls::Error::{AlertReceived, InvalidCertificate, PeerIncompatible};

    Some(match error.get_ref()?.downcast_ref()? {
        InvalidCertificate(error) => explain_certificate(error),
        rustls::Error::InvalidMessage(InvalidMessage::InvalidContentType) => {
            "the server does not speak TLS on this port; use http://, or the port for HTTPS".into()
        }
        AlertReceived(CertificateRequired) => "the server wants a client certificate, which \
            crawlers do not have; save the file with `curl --cert FILE -iL URL -o site.http`"
            .into(),
        AlertReceived(UnrecognisedName) => {
            "the server has no certificate for this host; check the name in the URL".into()
        }
        PeerIncompatible(_)
        | AlertReceived(HandshakeFailure | InsufficientSecurity | ProtocolVersion) => format!(
            "the server refused the TLS handshake: it may not know this host, or offer only \
             outdated versions or ciphers; {USE_CURL}"
        ),
        other => format!("TLS failed: {other}; {USE_CURL}"),
    })
}

fn explain_certificate(error: &CertificateError) -> String {
    const TRUST_IT: &str = "if you trust it, set SSL_CERT_FILE to a PEM file that holds";
    match error {
        CertificateError::UnknownIssuer => format!(
            "no trusted authority signed the server's certificate: it is self-signed, from a \
             private authority, or sent without its intermediates; {TRUST_IT} it or its issuer"
        ),
        _ if trust::is_authority(error) => {
            format!("the server's certificate is self-signed, or an authority's own; {TRUST_IT} it")
        }
        CertificateError::ExpiredContext { not_after, .. } => format!(
            "the server's certificate expired on {}, and must be renewed; {USE_CURL}",
            date(*not_after)
        ),
        CertificateError::NotValidYetContext { not_before, .. } => format!(
            "the server's certificate is not valid until {}; check this machine's clock",
            date(*not_before)
        ),
        CertificateError::NotValidForNameContext { expected, presented }
            if presented.is_empty() =>
        {
            format!(
                "the server's certificate names no host, and needs {} in its subjectAltName; \
                 {USE_CURL}",
                expected.to_str()
            )
        }
        CertificateError::NotValidForNameContext { expected, .. } => format!(
            "the server's certificate is for another host than {}; check the name in the URL, or, \
             {USE_CURL}",
            expected.to_str()
        ),
        other => format!("the server's certificate is not valid: {other}; {USE_CURL}"),
    }
}

fn date(time: UnixTime) -> impl fmt::Display {
    let time =
        i64::try_from(time.as_secs()).ok().and_then(|it| jiff::Timestamp::from_second(it).ok());
    time.unwrap_or(jiff::Timestamp::MAX).strftime("%F")
}
