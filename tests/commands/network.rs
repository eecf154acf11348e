//! Certificates and proxies, through the command and beside curl. All servers are on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Command;

use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair, date_time_ymd};
use robotscope::input::fetch::bypasses_proxy;

use crate::server::{RULES, Server, plain};

/// The output of `scan` with only these variables set, and whether it succeeded.
fn scan(url: &str, variables: &[(&str, &str)]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_robotscope"));
    let output = command.args(["scan", url]).env_clear().envs(variables.iter().copied()).output();
    let output = output.expect("the binary starts");
    let printed = [output.stdout, output.stderr].concat();
    (output.status.success(), String::from_utf8_lossy(&printed).into_owned())
}

fn params(host: &str) -> CertificateParams {
    CertificateParams::new([host.to_owned()]).expect("a name")
}

/// As `openssl req -x509` makes it.
fn authority(host: &str) -> CertificateParams {
    let mut params = params(host);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

/// The URL of a server with this self-signed certificate, and a file that holds the certificate.
fn self_signed(params: &CertificateParams) -> (String, tempfile::TempPath) {
    let key = KeyPair::generate().expect("a key");
    let certificate = params.self_signed(&key).expect("a certificate");
    let mut file = tempfile::NamedTempFile::new().expect("a file");
    file.write_all(certificate.pem().as_bytes()).expect("room");
    (format!("https://{}", Server::showing(&certificate, &key).address), file.into_temp_path())
}

#[test]
fn the_advice_for_a_self_signed_certificate_works() {
    for params in [params("127.0.0.1"), authority("127.0.0.1")] {
        let (url, file) = self_signed(&params);
        let (fetched, error) = scan(&url, &[]);
        assert!(
            !fetched && error.contains("self-signed") && error.contains("SSL_CERT_FILE"),
            "{error}"
        );
        for name in ["SSL_CERT_FILE", "CURL_CA_BUNDLE"] {
            let (fetched, output) = scan(&url, &[(name, file.to_str().unwrap())]);
            assert!(fetched, "{output}");
        }
        let (_, other) = self_signed(&params);
        assert!(!scan(&url, &[("SSL_CERT_FILE", other.to_str().unwrap())]).0);
    }
}

#[test]
fn a_trusted_certificate_must_still_fit_the_host_and_the_day() {
    for make in [params, authority] {
        let (mut old, mut early) = (make("127.0.0.1"), make("127.0.0.1"));
        old.not_after = date_time_ymd(2001, 2, 3);
        early.not_before = date_time_ymd(3001, 2, 3);
        let cases = [
            (old, "expired on 2001-02-03"),
            (early, "not valid until 3001-02-03"),
            (make("other.test"), "for another host than 127.0.0.1"),
        ];
        for (params, cause) in cases {
            let (url, file) = self_signed(&params);
            let (fetched, error) = scan(&url, &[("SSL_CERT_FILE", file.to_str().unwrap())]);
            assert!(!fetched && error.contains(cause), "{error}");
        }
    }
}

#[test]
fn an_authority_in_the_store_is_trusted() {
    let (issuer_key, key) = (KeyPair::generate().unwrap(), KeyPair::generate().unwrap());
    let mut root = authority("root.test");
    root.distinguished_name.push(rcgen::DnType::CommonName, "Root");
    let store = tempfile::tempdir().unwrap();
    std::fs::write(store.path().join("0a1b2c3d.0"), root.self_signed(&issuer_key).unwrap().pem())
        .unwrap();
    let certificate = params("127.0.0.1").signed_by(&key, &Issuer::new(root, issuer_key)).unwrap();
    let url = format!("https://{}", Server::showing(&certificate, &key).address);
    assert!(scan(&url, &[]).1.contains("no trusted authority"));
    let (fetched, output) = scan(&url, &[("SSL_CERT_DIR", store.path().to_str().unwrap())]);
    assert!(fetched, "{output}");
}

#[test]
fn https_on_a_plain_port_is_named() {
    for answer in ["HTTP/1.1 400 Bad Request\r\n\r\n", ""] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut socket, _) = listener.accept()?;
            socket.read(&mut [0; 8192]).and_then(|_| socket.write_all(answer.as_bytes()))
        });
        let (fetched, error) = scan(&url, &[]);
        assert!(!fetched && error.contains("use http://"), "{error}");
    }
}

/// A value of `no_proxy`, a host, and whether curl goes to that host directly.
const NO_PROXY: [(&str, &str, bool); 25] = [
    ("*", "a.test", true),
    ("*,b.test", "a.test", false),
    ("*.a.test", "www.a.test", false),
    ("a.test", "a.test", true),
    ("a.test", "x.www.a.test", true),
    ("a.test", "nota.test", false),
    ("www.a.test", "a.test", false),
    (".a.test", "a.test", true),
    (".a.test", "www.a.test", true),
    ("A.Test.", "a.test", true),
    ("a.test", "a.test.", true),
    ("b.test,, a.test ,", "a.test", true),
    (".", "a.test", false),
    ("a.test:80", "a.test", false),
    ("127.0.0.1", "127.0.0.1", true),
    ("127.0.0.1", "a.test", false),
    ("0.0.1", "127.0.0.1", false),
    ("127.0.0.0/8", "127.0.0.1", true),
    ("127.0.0.3/30", "127.0.0.1", true),
    ("127.0.0.2/31", "127.0.0.1", false),
    ("127.0.0.1/33", "127.0.0.1", false),
    ("0.0.0.0/0", "127.0.0.1", false),
    ("::1", "[::1]", true),
    ("::100/120", "[::1]", false),
    ("[::1]", "[::1]", false),
];

#[test]
fn no_proxy_covers_subdomains_and_ranges() {
    for (list, host, is_direct) in NO_PROXY {
        assert_eq!(bypasses_proxy(list, host), is_direct, "{list} for {host}");
    }
    // As curl documents it. Version 7.88 compares IPv6 addresses as names.
    assert!(bypasses_proxy("::/120", "[::1]"));
    let site = Server::answering(|_| plain(RULES));
    let proxy = Server::answering(|_| plain(RULES));
    let uses_proxy = |variables: &[(&str, &str)]| {
        let before = proxy.requests().len();
        assert!(scan(&site.url("/"), &[variables, &[("http_proxy", &proxy.url(""))]].concat()).0);
        proxy.requests().len() > before
    };
    assert!(uses_proxy(&[]));
    assert!(!uses_proxy(&[("NO_PROXY", "a.test, 127.0.0.0/8")]));
    assert!(uses_proxy(&[("no_proxy", "a.test"), ("NO_PROXY", "*")]));
    assert!(!uses_proxy(&[("no_proxy", ""), ("NO_PROXY", "*")]));
}

#[test]
#[ignore = "needs curl"]
fn curl_reads_no_proxy_the_same_way() {
    let site = Server::answering(|_| plain("direct"));
    let proxy = Server::answering(|_| plain("proxied"));
    for (list, host, is_direct) in NO_PROXY {
        // Whatever the host, a direct connection goes to our own server.
        let output = Command::new("curl")
            .args(["-qsSg", "--connect-to", &format!("::{}", site.address)])
            .arg(format!("http://{host}/"))
            .envs([("http_proxy", &*proxy.url("")), ("no_proxy", list)])
            .output()
            .expect("curl is on PATH");
        // With `--connect-to`, curl asks a proxy for a tunnel, and then gets no answer.
        assert_eq!(output.stdout == b"direct", is_direct, "{list} for {host}");
    }
    assert_eq!(
        proxy.requests().len(),
        NO_PROXY.iter().filter(|(.., is_direct)| !is_direct).count()
    );
}
