//! The transport of `serve`: an HTTP server on loopback, which stores nothing and can also fetch.

mod guard;
mod response;

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use self::response::{Failure, response};
use super::address::Address;
use super::api;
use super::pages::{self, Transport};
use super::reply::{Problem, Reply};
use crate::http::{MAX_HEAD_SIZE, urls};
use crate::input::fetch::Fetcher;
use crate::{escape, words};

/// How many connections are served at once. Any more wait to be accepted.
const CONNECTIONS: usize = 240;

/// How many URLs are fetched at once.
const FETCHES: usize = 4;

/// How many uploads of the largest size may be in memory at once.
const UPLOADS: usize = 2;

/// Room in a request for the editor's text and the URLs to test.
const MAX_FORM: usize = 8 << 20;

/// What all connections share.
struct Server {
    /// Its size limit holds for uploads too, and its timeout for each stage of a request.
    fetcher: Fetcher,
    analyses: Arc<Semaphore>,
    fetches: Arc<Semaphore>,
    /// A permit for each KiB of uploads.
    memory: Arc<Semaphore>,
}

/// Serves the page on `listener` until the process ends.
pub fn serve(listener: TcpListener, fetcher: Fetcher) -> io::Result<Infallible> {
    let permits = |count: usize| Arc::new(Semaphore::new(count));
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let memory = permits(UPLOADS * kibibytes(largest_request(fetcher.max_size)) as usize);
    let server =
        Server { fetcher, analyses: permits(cores.max(2)), fetches: permits(FETCHES), memory };
    let (server, connections) = (Arc::new(server), permits(CONNECTIONS));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let slot = Arc::clone(&connections).acquire_owned().await.map_err(io::Error::other)?;
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(Arc::clone(&server).converse(stream, slot))),
                // Out of file descriptors, or the client has gone: both pass.
                Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    })
}

/// The size of a file with its heads, a base and a form.
const fn largest_request(max_size: usize) -> usize {
    max_size.saturating_mul(2).saturating_add(4 * MAX_HEAD_SIZE + MAX_FORM)
}

/// The evidence of fetching the robots.txt for what was typed into the site box.
fn fetch(typed: &[u8], fetcher: &Fetcher) -> Result<Reply, Problem> {
    let url = Address::parse(typed)?.robots_txt;
    let capture = fetcher.fetch(url.as_str()).map_err(|error| {
        let (url, error) = (urls::public(url), format!("{error:#}"));
        let is_guarded = fetcher.public_only && error.ends_with("not a public address");
        let hint = if is_guarded { "; serve --allow-private permits it" } else { "" };
        Problem::bad(format!("{}: {error}{hint}.", escape::excerpt(url.as_str(), 200)))
    })?;
    Ok(Reply::bytes(capture.to_bytes()))
}

fn kibibytes(size: usize) -> u32 {
    u32::try_from(size.div_ceil(1024)).unwrap_or(u32::MAX)
}

impl Server {
    /// One request to a connection, so that a deadline for the connection bounds everything.
    async fn converse(self: Arc<Self>, stream: TcpStream, _slot: OwnedSemaphorePermit) {
        let service = service_fn(|request| async {
            Ok::<_, Infallible>(response(self.answer(request).await))
        });
        let connection = http1::Builder::new()
            .keep_alive(false)
            .timer(TokioTimer::new())
            .header_read_timeout(self.fetcher.timeout)
            .serve_connection(TokioIo::new(stream), service);
        // A connection that fails or stalls concerns its client alone.
        _ = timeout(6 * self.fetcher.timeout, connection).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Reply, Failure> {
        guard::admit(request.headers())?;
        let (head, body) = request.into_parts();
        let path = head.uri.path().trim_start_matches('/').to_owned();
        let fetcher = self.fetcher.clone();
        match (head.method, path.strip_prefix("api/").map(str::to_owned)) {
            (Method::GET | Method::HEAD, None) => {
                let get = move || pages::get(&path, Transport::Server, fetcher.max_size);
                self.work(&self.analyses, get).await
            }
            (Method::POST, Some(job)) => {
                let (bytes, memory) = self.receive(body).await?;
                let is_fetch = job == "fetch";
                let run = move || {
                    let _held = memory;
                    if is_fetch {
                        fetch(&bytes, &fetcher)
                    } else {
                        api::answer(&job, &bytes, fetcher.max_size)
                    }
                };
                self.work(if is_fetch { &self.fetches } else { &self.analyses }, run).await
            }
            _ => Err(Failure::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "This address does not take that method.",
            )),
        }
    }

    async fn receive(&self, body: Incoming) -> Result<(Vec<u8>, OwnedSemaphorePermit), Failure> {
        let (max_size, patience) = (self.fetcher.max_size, self.fetcher.timeout);
        let largest = largest_request(max_size);
        let promised = body.size_hint().exact().map_or(Ok(largest), usize::try_from);
        let Some(size) = promised.ok().filter(|&size| size <= largest) else {
            // A client that is still sending would see a reset, and not the answer.
            let mut body = body;
            let drain = async { while let Some(Ok(_)) = body.frame().await {} };
            _ = timeout(Duration::from_secs(2), drain).await;
            return Err(Problem::TooLarge(max_size).into());
        };
        let memory = self.wait_for(&self.memory, kibibytes(size)).await?;
        match timeout(patience, Limited::new(body, size).collect()).await {
            Ok(Ok(whole)) => Ok((whole.to_bytes().into(), memory)),
            Ok(Err(error)) if error.is::<hyper::Error>() => {
                Err(Problem::bad("The upload was interrupted.").into())
            }
            Ok(Err(_)) => Err(Problem::TooLarge(max_size).into()),
            Err(_) => {
                let message =
                    format!("The upload of {} took over {patience:?}.", words::size(size));
                Err(Failure::new(StatusCode::REQUEST_TIMEOUT, message))
            }
        }
    }

    async fn wait_for(
        &self,
        queue: &Arc<Semaphore>,
        count: u32,
    ) -> Result<OwnedSemaphorePermit, Failure> {
        let turn = timeout(self.fetcher.timeout, Arc::clone(queue).acquire_many_owned(count)).await;
        let busy =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "The server is busy; try again.");
        turn.ok().and_then(Result::ok).ok_or_else(busy)
    }

    /// Runs a job on its own thread. It keeps its place in `queue` even if the client goes away.
    async fn work(
        &self,
        queue: &Arc<Semaphore>,
        job: impl FnOnce() -> Result<Reply, Problem> + Send + 'static,
    ) -> Result<Reply, Failure> {
        let turn = self.wait_for(queue, 1).await?;
        let done = tokio::task::spawn_blocking(move || {
            let _held = turn;
            job()
        });
        Ok(done.await.map_err(Problem::internal)??)
    }
}
