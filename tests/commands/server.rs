//! A scripted HTTP server on loopback, with or without TLS.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use robotscope::input::fetch::Network;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use ureq::Proxy;
use ureq::http::Uri;

pub const RULES: &str = "User-agent: *\nDisallow: /vault\n";

/// Reaches a server by its address, whatever proxy the environment names.
#[derive(Debug)]
pub struct Direct;

impl Network for Direct {
    fn resolve(&self, uri: &Uri, _: Duration) -> anyhow::Result<Vec<SocketAddr>> {
        Ok(vec![uri.authority().map_or("", |it| it.as_str()).parse()?])
    }

    fn proxy(&self, _: &Uri) -> anyhow::Result<Option<Proxy>> {
        Ok(None)
    }
}

pub struct Server {
    pub address: SocketAddr,
    /// The head of every request so far.
    requests: Arc<Mutex<Vec<String>>>,
}

/// Writes the answer to a request, given its head.
type Script = dyn Fn(&str, &mut dyn Write) -> io::Result<()> + Send + Sync;

impl Server {
    /// A server that answers each request with the text that `answer` gives for its head.
    pub fn answering(answer: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self::scripted(move |request, out| out.write_all(answer(request).as_bytes()))
    }

    pub fn scripted(
        script: impl Fn(&str, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::start(None, Arc::new(script))
    }

    /// A server of [`RULES`] over TLS.
    pub fn showing(certificate: &rcgen::Certificate, key: &rcgen::KeyPair) -> Self {
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|builder| {
                let chain = vec![certificate.der().clone()];
                builder.with_no_client_auth().with_single_cert(chain, key.into())
            });
        let config = Arc::new(config.expect("a TLS configuration"));
        let script = |_: &str, out: &mut dyn Write| out.write_all(plain(RULES).as_bytes());
        Self::start(Some(config), Arc::new(script))
    }

    fn start(tls: Option<Arc<ServerConfig>>, script: Arc<Script>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let address = listener.local_addr().expect("an address");
        let requests = Arc::<Mutex<_>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (tls, script, log) = (tls.clone(), Arc::clone(&script), Arc::clone(&log));
                thread::spawn(move || match tls.map(ServerConnection::new) {
                    Some(session) => {
                        let session = session.expect("a TLS session");
                        serve(StreamOwned::new(session, socket), &*script, &log);
                    }
                    None => serve(socket, &*script, &log),
                });
            }
        });
        Self { address, requests }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().expect("the log").clone()
    }
}

fn serve(mut stream: impl Read + Write, script: &Script, log: &Mutex<Vec<String>>) {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    log.lock().expect("the log").push(request.clone());
    // A client that has seen enough hangs up, which is no fault.
    let _ = script(&request, &mut stream).and_then(|()| stream.flush());
}

/// The target in the request line.
pub fn path(request: &str) -> &str {
    request.split(' ').nth(1).unwrap_or_default()
}

/// A response with this status and fields, and the right `Content-Length`.
pub fn response(status_and_fields: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status_and_fields}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

pub fn plain(body: &str) -> String {
    response("200 OK\r\nContent-Type: text/plain", body)
}

pub fn redirect(to: &str) -> String {
    response(&format!("301 Moved Permanently\r\nLocation: {to}"), "moved")
}
