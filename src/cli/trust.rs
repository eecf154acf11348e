//! Whether a response can stand for what crawlers get.

use anyhow::{Error, Result, anyhow, bail};

use super::complain;
use crate::http::Access;
use crate::input::LoadedInput;
use crate::jobs::check::Obstacle;
use crate::parser::Profile;

/// The flag of the commands that give crawlers' verdicts.
#[derive(Debug, clap::Args)]
pub struct Trust {
    /// Assume that crawlers also get a live 401, 403, 429 or challenge page
    #[arg(long)]
    pub trust_status: bool,
}

impl Trust {
    /// Refuses where the response does not say which rules `parser` has, or does not govern the
    /// URLs that are `asked` about.
    pub fn ensure_answerable(
        &self,
        parser: &'static Profile,
        loaded: &LoadedInput,
        asked: &[String],
    ) -> Result<()> {
        let Some(response) = &loaded.response else { return Ok(()) };
        let obstacle = Obstacle::first(parser, response, &loaded.body, asked, self.trust_status);
        obstacle.map_or(Ok(()), |obstacle| Err(explain(obstacle, &loaded.source)))
    }
}

/// The error for an obstacle in the input called `source`.
pub fn explain(obstacle: Obstacle, source: &str) -> Error {
    match obstacle {
        Obstacle::Refused(_) => {
            anyhow!("{source}: {obstacle}; --trust-status answers as if they got the same")
        }
        Obstacle::Foreign { .. } => obstacle.into(),
        _ => anyhow!("{source}: {obstacle}"),
    }
}

/// Refuses an incomplete robots.txt. An incomplete error page passes: its status decides.
pub fn ensure_complete_file(loaded: &LoadedInput) -> Result<()> {
    let is_file = loaded.response.as_ref().is_some_and(|it| it.access() == Access::Success);
    if is_file { ensure_complete_body(loaded) } else { Ok(()) }
}

/// Refuses any incomplete body, for a command that parses it whatever the status.
pub fn ensure_complete_body(loaded: &LoadedInput) -> Result<()> {
    match incompleteness(loaded) {
        Some(obstacle) => bail!("{}: {obstacle}", loaded.source),
        None => Ok(()),
    }
}

/// Says so if the body is incomplete, and what the `consequence` is.
pub fn warn_if_incomplete(loaded: &LoadedInput, consequence: &str) {
    if let Some(obstacle) = incompleteness(loaded) {
        complain("warning", format_args!("{}: {obstacle}; {consequence}", loaded.source));
    }
}

fn incompleteness(loaded: &LoadedInput) -> Option<Obstacle> {
    Obstacle::incomplete(loaded.response.as_ref()?, &loaded.body)
}
