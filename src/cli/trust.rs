//! Whether a response can stand for what crawlers get.

use anyhow::{Result, bail};

use super::complain;
use crate::http::Access;
use crate::input::Document;
use crate::jobs::check::{self, Obstacle};

/// The flag of the commands that give crawlers' verdicts.
#[derive(Debug, clap::Args)]
pub struct Trust {
    /// Take a live 401, 403, 429 or challenge page for what crawlers get too
    #[arg(long)]
    trust_status: bool,
}

impl Trust {
    /// Refuses where the response does not say which rules crawlers have, or does not govern the
    /// URLs that are `asked` about.
    pub fn ensure_answerable(&self, document: &Document, asked: &[String]) -> Result<()> {
        let Some(response) = &document.response else { return Ok(()) };
        let source = &document.source;
        match check::obstacles(response, &document.body, asked)
            .find(|it| !(self.trust_status && matches!(it, Obstacle::Refused(_))))
        {
            None => Ok(()),
            Some(refused @ Obstacle::Refused(_)) => {
                bail!("{source}: {refused}; --trust-status answers as if they got the same")
            }
            Some(foreign @ Obstacle::Foreign { .. }) => bail!(foreign),
            Some(other) => bail!("{source}: {other}"),
        }
    }
}

/// Refuses an incomplete robots.txt. An incomplete error page passes: its status decides.
pub fn ensure_complete_file(document: &Document) -> Result<()> {
    let is_file = document.response.as_ref().is_some_and(|it| it.access() == Access::Success);
    if is_file { ensure_complete_body(document) } else { Ok(()) }
}

/// Refuses any incomplete body, for a command that parses it whatever the status.
pub fn ensure_complete_body(document: &Document) -> Result<()> {
    match incompleteness(document) {
        Some(obstacle) => bail!("{}: {obstacle}", document.source),
        None => Ok(()),
    }
}

/// Says so if the body is incomplete, and what the `consequence` is.
pub fn warn_if_incomplete(document: &Document, consequence: &str) {
    if let Some(obstacle) = incompleteness(document) {
        complain("warning", format_args!("{}: {obstacle}; {consequence}", document.source));
    }
}

fn incompleteness(document: &Document) -> Option<Obstacle> {
    Obstacle::incomplete(document.response.as_ref()?, &document.body)
}
