//! `serve`: the same in a browser.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::Exit;
use super::source::{parse_seconds, parse_size};
use crate::input::fetch::Fetcher;
use crate::web;

/// Serve the editor and the lessons to a browser on this machine
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Listens on 127.0.0.1, stores nothing, and runs until it is stopped with Ctrl-C.

Examples:
  robotscope serve
  robotscope serve --port 0 --allow-private")]
pub struct Args {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 9309)]
    port: u16,

    /// Let the URL box fetch from loopback and private addresses, such as a staging server
    #[arg(long)]
    allow_private: bool,

    /// The largest body to read, before or after decompression
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = parse_size)]
    max_size: usize,

    /// The time allowed for an upload, a fetch, or a wait in the queue
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let Self { port, allow_private, max_size, timeout } = self;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
                ErrorKind::AddrInUse => {
                    anyhow!("port {port} is taken; name another with --port, or 0 for any free one")
                }
                _ => anyhow!("cannot listen on port {port}: {error}"),
            })?;
        // The page is served whether or not anyone reads this.
        _ = writeln!(io::stdout(), "Open http://{}/ (Ctrl-C stops it)", listener.local_addr()?);
        let fetcher =
            Fetcher { timeout, max_size, public_only: !allow_private, ..Fetcher::default() };
        match web::serve(listener, fetcher).context("the server stopped")? {}
    }
}
