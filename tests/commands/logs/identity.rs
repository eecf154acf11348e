//! Lists of ranges, and DNS. Every lookup goes to a server that the test starts on loopback.

use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::*;

const RANGES: &str = "googlebot=samples/logs/googlebot.json";

fn visits(clients: &[(&str, &str)]) -> String {
    clients.iter().map(|(address, header)| line(address, "/", header)).collect()
}

/// A port that takes questions and never answers.
fn silent_server() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").expect("a free port");
    let address = socket.local_addr().expect("it is bound").to_string();
    (socket, address)
}

#[test]
fn a_list_tells_a_crawler_from_an_impostor() {
    let log = visits(&[
        ("::ffff:192.0.2.1", GOOGLEBOT),
        ("192.0.2.2", "Googlebot-Image/1.0"),
        ("192.0.2.32", GOOGLEBOT),
        ("192.0.2.33", "AdsBot-Google"),
        ("2001:db8:10::1", GOOGLEBOT),
    ]);
    let run = replay(RULES, log, &["--ranges", RANGES]);
    assert_eq!(column(&run, "identity"), "verified verified impostor unchecked verified");
    assert_eq!(run.code, 1);
}

#[test]
fn a_proxy_is_no_impostor() {
    let addresses = ["10.0.0.1", "127.0.0.1", "::1", "203.0.113.9", "crawl.googlebot.com"];
    let log = visits(&addresses.map(|address| (address, GOOGLEBOT)));
    let run = with_file("\u{feff}# ours\r\n203.0.113.0/24\r\n", |proxies| {
        replay(RULES, log, &["--ranges", RANGES, "--proxy-ranges", proxies])
    });
    assert_eq!((run.code, column(&run, "identity")), (0, ["unchecked"; 5].join(" ")));
    assert!(run.stdout.contains("behind a proxy"));
}

#[test]
fn a_damaged_list_accuses_nobody() {
    for (list, cause) in [
        (r#"{"prefixes": [{"ipv4Prefix": "192.0.2/24"}, "192.0.2.0/24"]}"#, "`192.0.2/24`"),
        (r#"{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}"#, "not valid JSON"),
        (r#"{"prefixes": []}"#, "no address ranges"),
        ("<html>", "`<html>`"),
    ] {
        let run =
            with_file(list, |path| replay(RULES, "", &["--ranges", &format!("GPTBot={path}")]));
        assert_refused(&run, cause);
    }
    assert_refused(&replay(RULES, "", &["--ranges", "openai=x.json"]), "such as GPTBot");
}

#[test]
fn nothing_is_asked_that_dns_cannot_settle() {
    let (socket, server) = silent_server();
    let log = visits(&[
        ("10.0.0.1", GOOGLEBOT),
        ("192.0.2.1", GOOGLEBOT),
        ("192.0.2.2", "ClaudeBot/1.0"),
        ("192.0.2.3", FIREFOX),
    ]);
    assert_refused(&replay(RULES, &log, &["--resolver", &server]), "--verify-dns");
    let run = replay(RULES, &log, &["--ranges", RANGES, "--verify-dns", "--resolver", &server]);
    assert_eq!(column(&run, "identity"), "unchecked verified unchecked unchecked");
    socket.set_nonblocking(true).unwrap();
    assert!(socket.recv(&mut [0; 512]).is_err());
}

/// A real DNS server that knows only what it is told.
struct Dnsmasq {
    process: Child,
    address: String,
}

impl Dnsmasq {
    fn start(records: &[String]) -> Self {
        let free = TcpListener::bind("127.0.0.1:0").and_then(|port| port.local_addr());
        let address = free.expect("a free port");
        let process = Command::new("dnsmasq")
            .args(["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts"])
            .args(["--bind-interfaces", "--listen-address=127.0.0.1"])
            .arg(format!("--port={}", address.port()))
            .args(records.iter().map(|record| format!("--{record}")))
            .stderr(Stdio::null())
            .spawn()
            .expect("dnsmasq starts");
        let server = Self { process, address: address.to_string() };
        let is_up = |_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(address).is_ok()
        };
        assert!((0..200).any(is_up), "dnsmasq does not listen");
        server
    }
}

impl Drop for Dnsmasq {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
#[ignore = "needs dnsmasq"]
fn dns_confirms_both_ways() {
    let (_socket, silent) = silent_server();
    let silent = silent.replace(':', "#");
    let server = Dnsmasq::start(&[
        "local=/2.0.192.in-addr.arpa/ip6.arpa/googlebot.com/google.com/".into(),
        "host-record=crawl-1.googlebot.com,192.0.2.1,2001:db8::1".into(),
        "ptr-record=2.2.0.192.in-addr.arpa,crawl-1.googlebot.com".into(),
        "ptr-record=3.2.0.192.in-addr.arpa,made-up.googlebot.com".into(),
        "host-record=googlebot.com.example.net,192.0.2.4".into(),
        "host-record=notgooglebot.com,192.0.2.5".into(),
        "host-record=rate-limited-proxy-7.google.com,192.0.2.7".into(),
        "host-record=8.gae.googleusercontent.com,192.0.2.8".into(),
        "ptr-record=9.2.0.192.in-addr.arpa,a.slow.googlebot.com".into(),
        format!("server=/slow.googlebot.com/113.0.203.in-addr.arpa/{silent}"),
    ]);
    let cases = [
        ("192.0.2.1", GOOGLEBOT, "verified", "crawl-1.googlebot.com resolves to it"),
        ("2001:db8::1", GOOGLEBOT, "verified", "resolves to it"),
        ("192.0.2.1", "bingbot/2.0", "impostor", "is not the operator's"),
        ("192.0.2.2", GOOGLEBOT, "impostor", "does not resolve to it"),
        ("192.0.2.3", GOOGLEBOT, "impostor", "does not resolve to it"),
        ("192.0.2.4", GOOGLEBOT, "impostor", "googlebot.com.example.net is not"),
        ("192.0.2.5", GOOGLEBOT, "impostor", "notgooglebot.com is not"),
        ("192.0.2.6", GOOGLEBOT, "impostor", "no reverse DNS name"),
        ("192.0.2.7", "AdsBot-Google", "verified", "resolves to it"),
        ("192.0.2.8", GOOGLEBOT, "impostor", "is not the operator's"),
        ("192.0.2.8", "FeedFetcher-Google", "unchecked", "does not settle"),
        ("192.0.2.6", "ClaudeBot", "unchecked", "give --ranges"),
        // A timeout on the way back, one on the way there, and a refusal.
        ("192.0.2.9", GOOGLEBOT, "unchecked", "lookup failed"),
        ("203.0.113.1", GOOGLEBOT, "unchecked", "lookup failed"),
        ("198.51.100.1", GOOGLEBOT, "unchecked", "lookup failed"),
    ];
    let log = visits(&cases.map(|(address, header, ..)| (address, header)));
    let report = report(&replay(RULES, log, &["--verify-dns", "--resolver", &server.address]));
    for (address, header, identity, evidence) in cases {
        let is_it = |client: &&Value| {
            let name = text(client, "agent").to_lowercase();
            client["address"] == address && header.to_lowercase().contains(&name)
        };
        let client = items(&report, "clients").iter().find(is_it).unwrap();
        let agrees = client["identity"] == identity && text(client, "evidence").contains(evidence);
        assert!(agrees, "{client}");
    }
}
