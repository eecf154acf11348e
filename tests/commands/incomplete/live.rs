//! Servers on loopback that stop in the middle of a body.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use super::{HEAD, assert_all_exit, codes, gates};
use crate::common::{robotscope, robotscope_in};
use crate::server::{Server, plain};

/// The URL of a server that sends `answer`, and then resets the connection.
fn resetting(answer: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let url = format!("http://{}/robots.txt", listener.local_addr().expect("an address"));
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            // Closing a socket that has unread bytes sends a reset (RFC 2525 §2.17).
            _ = socket.read_exact(&mut [0]).and_then(|()| socket.write_all(answer.as_bytes()));
            thread::sleep(Duration::from_millis(50));
        }
    });
    url
}

#[test]
fn a_reset_is_not_the_end_of_the_file() {
    let url = resetting(format!("{HEAD}\r\nUser-agent: *\nDisallow: /"));
    let folder = tempfile::tempdir().unwrap();
    assert_all_exit(2, &gates(folder.path(), &url), "live");

    let run = |args: &[&str]| robotscope_in(folder.path(), args, b"");
    let live = run(&["scan", &url, "--format=json", "--save", "a.http"]).json().remove(0);
    assert_eq!(codes(&live), ["incomplete-body"]);
    assert_eq!(live["size"], 25);
    assert_eq!(live["http"]["incomplete"], "the connection was reset");
    assert_eq!(run(&["scan", "a.http", "--format=json"]).json()[0]["findings"], live["findings"]);
    assert_all_exit(2, &gates(folder.path(), "a.http"), "saved");

    assert_eq!(run(&["fix", &url, "-o", "-", "--save", "b.http"]).code, 2);
    assert!(folder.path().join("b.http").exists());
}

#[test]
fn a_reset_after_the_promised_bytes_loses_nothing() {
    let url = resetting(plain("User-agent: *\nDisallow: /a\n"));
    assert_eq!(robotscope(["check", &url, "Googlebot", "/open"]).code, 0);
}

#[test]
fn a_body_may_end_with_the_connection() {
    let server = Server::answering(|_| format!("{HEAD}\r\nUser-agent: *\nDisallow: /a"));
    assert_eq!(robotscope(["check", &server.url("/"), "Googlebot", "/a"]).code, 1);
}

#[test]
fn chunks_that_stop_early_are_kept() {
    for tail in ["", "\r", "\r\n", "\r\n1", "\r\n10\r\nDisal"] {
        let chunked = "Transfer-Encoding: chunked\r\n\r\ne\r\nUser-agent: *\n";
        let server = Server::answering(move |_| format!("{HEAD}{chunked}{tail}"));
        let report = robotscope(["scan", &server.url("/"), "--format=json"]).json().remove(0);
        assert_eq!(codes(&report), ["incomplete-body"], "{tail:?}");
        assert_eq!(report["directives"][0]["key"], "user-agent");
    }
}

#[test]
fn the_status_of_an_incomplete_error_page_still_decides() {
    let url = resetting("HTTP/1.1 404 Not Found\r\n\r\n<html><body>Not fo".to_owned());
    assert_eq!(robotscope(["check", &url, "Googlebot", "/a"]).code, 0);
    assert_eq!(robotscope(["check", &url, "Googlebot", "/a", "--raw"]).code, 2);
}

#[test]
fn an_unusual_head_can_still_show_a_cut() {
    for (rest, code) in [
        ("Content-Encoding: gzip\r\n\r\n", 2),
        ("Content-Encoding: gzip\r\nContent-Length: 0\r\n\r\n", 0),
        ("Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 0),
        ("Content-Length: 51;\r\n\r\nUser-agent: *\n", 2),
        ("Content-Length: 14;\r\n\r\nUser-agent: *\n", 0),
    ] {
        let server = Server::answering(move |_| format!("{HEAD}{rest}"));
        assert_eq!(robotscope(["check", &server.url("/"), "Googlebot", "/a"]).code, code, "{rest}");
    }
}
