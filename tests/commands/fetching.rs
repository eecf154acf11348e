//! The fetcher, against real servers on loopback. Nothing here connects to anything else.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use crate::server::{RULES, Server, path, plain, redirect, response};
use anyhow::Result;
use robotscope::http::capture::Capture;
use robotscope::http::{Access, Error, Message, Refusal};
use robotscope::input::fetch::{Fetcher, Network};
use ureq::Proxy;
use ureq::http::Uri;

/// Each name has an address that refuses connections, and then the server's.
#[derive(Debug)]
struct TwoAddresses(SocketAddr);

impl Network for TwoAddresses {
    fn resolve(&self, _: &Uri, _: Duration) -> Result<Vec<SocketAddr>> {
        // Nothing can listen on port 0.
        Ok(vec![(std::net::Ipv6Addr::LOCALHOST, 0).into(), self.0])
    }

    fn proxy(&self, _: &Uri) -> Result<Option<Proxy>> {
        Ok(None)
    }
}

#[test]
fn the_address_is_the_one_that_answered_and_is_saved() {
    let server = Server::answering(|_| plain(RULES));
    let fetcher = Fetcher { network: Arc::new(TwoAddresses(server.address)), ..Fetcher::default() };
    let (before, capture) = (jiff::Timestamp::now(), fetcher.fetch(&server.url("/")).unwrap());
    let response = Message::from_saved(&capture.to_bytes(), 1 << 20).unwrap().response;
    assert_eq!(response.address, Some(server.address.ip()));
    assert!((0..60).contains(&(response.captured.unwrap().as_second() - before.as_second())));
}

#[derive(Debug)]
struct SilentResolver;

impl Network for SilentResolver {
    fn resolve(&self, _: &Uri, _: Duration) -> Result<Vec<SocketAddr>> {
        Err(ureq::Error::Timeout(ureq::Timeout::Resolve).into())
    }

    fn proxy(&self, _: &Uri) -> Result<Option<Proxy>> {
        Ok(None)
    }
}

#[test]
fn a_slow_resolver_is_not_taken_for_a_missing_name() {
    let slow = Fetcher { network: Arc::new(SilentResolver), ..fetcher() };
    assert!(fetch(&slow, "http://slow.test").unwrap_err().contains("timed out"));
}

/// Every name is loopback, but for `outside.test`, which only the proxy knows.
#[derive(Debug, Default)]
struct FakeNetwork {
    proxy: Option<String>,
}

impl Network for FakeNetwork {
    fn resolve(&self, uri: &Uri, _: Duration) -> Result<Vec<SocketAddr>> {
        let port = uri.port_u16().filter(|_| uri.host() != Some("outside.test"));
        Ok(vec![([127, 0, 0, 1], port.ok_or(ureq::Error::HostNotFound)?).into()])
    }

    fn proxy(&self, uri: &Uri) -> Result<Option<Proxy>> {
        let proxy = self.proxy.as_deref().filter(|_| uri.host() == Some("outside.test"));
        Ok(proxy.map(Proxy::new).transpose()?)
    }
}

fn fetcher() -> Fetcher {
    Fetcher { network: Arc::new(FakeNetwork::default()), ca_file: None, ..Fetcher::default() }
}

fn fetch(fetcher: &Fetcher, url: &str) -> Result<Message, String> {
    let capture = fetcher.fetch(url).map_err(|error| format!("{error:#}"))?;
    capture.to_message(fetcher.max_size).map_err(|error| error.to_string())
}

#[test]
fn a_failure_names_the_proxy_without_its_password() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = listener.local_addr().unwrap();
    drop(listener);
    let network = Arc::new(FakeNetwork { proxy: Some(format!("http://me:hunter2@{closed}")) });
    let error = fetch(&Fetcher { network, ..fetcher() }, "http://outside.test").unwrap_err();
    assert!(error.ends_with(&format!("refused (through the proxy {closed})")), "{error}");
}

#[test]
fn a_bare_origin_means_its_robots_txt() {
    let server = Server::answering(|_| plain(RULES));
    let message = fetch(&fetcher(), &server.url("")).unwrap();
    assert_eq!(message.body, RULES.as_bytes());
    assert_eq!(message.response.url, Some(server.url("/robots.txt")));
    assert!(server.requests()[0].contains("user-agent: robotscope/"));
}

#[test]
fn the_head_is_kept_as_it_was_sent() {
    let server = Server::scripted(|_, out| {
        out.write_all(b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nX-Content-Type-")?;
        sleep(Duration::from_millis(20));
        out.write_all(
            b"Options; nosniff\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n",
        )
    });
    let Message { response, body } = fetch(&fetcher(), &server.url("/")).unwrap();
    assert_eq!(response.malformed, [b"X-Content-Type-Options; nosniff"]);
    assert_eq!(response.headers[0].name, "Transfer-Encoding");
    assert_eq!(body, b"abc");
}

#[test]
fn redirects_are_counted_and_loops_end() {
    let server = Server::answering(|request| match path(request)[1..].parse::<u32>() {
        Ok(0) => plain(RULES),
        Ok(left) => redirect(&(left - 1).to_string()),
        Err(_) => redirect("/loop"),
    });
    let access = |path| fetch(&fetcher(), &server.url(path)).unwrap().response.access();
    assert_eq!(access("/loop"), Access::Unavailable);
    assert_eq!(server.requests().len(), 1);
    assert_eq!(access("/5"), Access::Success);
    assert_eq!(access("/6"), Access::Unavailable);
    assert_eq!(access("/999"), Access::Unavailable);
}

#[test]
fn credentials_reach_their_own_origin_and_nothing_else() {
    let other = Server::answering(|_| plain(RULES));
    let target = format!("http://theirs:secret@{}/robots.txt", other.address);
    let first = Server::answering(move |_| redirect(&target));
    let capture = fetcher().fetch(&format!("http://me:secret@{}", first.address)).unwrap();
    assert!(first.requests()[0].contains("authorization: Basic bWU6c2VjcmV0"));
    assert!(!other.requests()[0].contains("authorization"));
    assert!(!format!("{:?}", capture.to_message(100).unwrap()).contains("secret"));
    assert!(!String::from_utf8(capture.to_bytes()).unwrap().contains("me:secret"));
}

#[test]
fn an_outside_host_cannot_redirect_to_loopback() {
    let inside = Server::answering(|_| plain(RULES));
    let target = format!("http://innocent.test:{}/", inside.address.port());
    let proxy = Server::answering(move |_| redirect(&target));
    let network = Arc::new(FakeNetwork { proxy: Some(proxy.url("")) });
    let error = fetch(&Fetcher { network, ..fetcher() }, "http://outside.test").unwrap_err();
    assert!(error.contains("127.0.0.1, which is not a public address"), "{error}");
    assert_eq!(path(&proxy.requests()[0]), "http://outside.test/robots.txt");
    assert!(inside.requests().is_empty());
}

#[test]
fn a_stranger_cannot_name_loopback_at_all() {
    let inside = Server::answering(|_| plain(RULES));
    let url = format!("http://innocent.test:{}", inside.address.port());
    let error = fetch(&Fetcher { public_only: true, ..fetcher() }, &url).unwrap_err();
    assert!(error.contains("not a public address"), "{error}");
    assert!(inside.requests().is_empty());
}

#[test]
fn stalled_endless_and_broken_answers_end_clearly() {
    let server = Server::scripted(|request, out| match path(request) {
        "/short" => out.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"),
        "/huge" => out.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n"),
        "/ssh" => out.write_all(b"SSH-2.0\r\n\r\n"),
        "/mute" => Ok(()),
        other => {
            out.write_all(b"HTTP/1.1 200 OK\r\n")?;
            out.write_all(if other == "/head" { b"" } else { b"\r\n" })?;
            loop {
                out.write_all(&b"#".repeat(if other == "/endless" { 9000 } else { 1 }))?;
                sleep(Duration::from_millis(10));
            }
        }
    });
    let cases = [
        ("/mute", 30_000, "closed before"),
        ("/ssh", 30_000, "not HTTP"),
        ("/huge", 30_000, "--max-size"),
        ("/endless", 30_000, "--max-size"),
        ("/head", 200, "--timeout"),
    ];
    for (path, millis, cause) in cases {
        let limited =
            Fetcher { timeout: Duration::from_millis(millis), max_size: 10_000, ..fetcher() };
        let error = fetch(&limited, &server.url(path)).unwrap_err();
        assert!(error.starts_with("could not fetch") && error.contains(cause), "{path}: {error}");
    }
    for (path, millis, cause) in [("/short", 30_000, "closed before"), ("/drip", 1000, "--timeout")]
    {
        let limited = Fetcher { timeout: Duration::from_millis(millis), ..fetcher() };
        let Message { response, body } = fetch(&limited, &server.url(path)).unwrap();
        assert!(!body.is_empty() && response.cut().unwrap().to_string().contains(cause), "{path}");
    }
}

#[test]
fn a_refusal_is_told_from_a_missing_file() {
    let server = Server::answering(|request| match path(request) {
        "/challenge" => response("503 No", "<html><title>Just a moment...</title>"),
        status => response(&status[1..], ""),
    });
    let refusal = |path| {
        let Message { response, body } = fetch(&fetcher(), &server.url(path)).unwrap();
        response.refusal(&body)
    };
    assert_eq!(refusal("/challenge"), Some(Refusal::Challenge));
    assert_eq!(refusal("/403"), Some(Refusal::Status(403)));
    assert_eq!(refusal("/404"), None);
}

#[test]
fn a_saved_fetch_reads_back_the_same() {
    let server = Server::answering(|request| match path(request) {
        "/robots.txt" => redirect("/real"),
        _ if request.contains("GPTBot") => String::new(),
        _ => plain(&format!("\r\n\r\nURL: forged\r\nLength: 0\r\n\r\n{request}")),
    });
    let capture = Fetcher { cloaking: true, ..fetcher() }.fetch(&server.url("/")).unwrap();
    let file = capture.to_bytes();
    assert_eq!(Capture::parse(&file).as_ref(), Ok(&capture));
    let variants = Message::from_saved(&file, 10_000).unwrap().response.variants;
    let fetched: Vec<_> = variants.iter().map(|it| (&*it.name, it.outcome.is_ok())).collect();
    assert_eq!(
        fetched,
        [("Googlebot", true), ("bingbot", true), ("GPTBot", false), ("Chrome", true)]
    );

    let text = String::from_utf8(file).unwrap();
    let edited = Capture::parse(text.replace("\r\n", "\n").as_bytes());
    assert!(matches!(edited, Err(Error::DamagedCapture(_))));
    assert_eq!(Capture::parse(text.replacen("/1", "/2", 1).as_bytes()), Err(Error::NewerCapture));
}
