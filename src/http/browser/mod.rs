//! What Chromium does with a response. The model is tested against the real browser.

mod action;
mod fields;
mod sniff;
mod standard;

use std::fmt;

pub use action::Action;
pub(super) use standard::is_text;

use super::scripts::{self, Policies, Script, Trigger};
use super::{Decoding, Provenance, Response, head};

/// What happens when someone opens the URL in Chromium.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Browser {
    /// What Chromium does with the response.
    pub action: Action,
    /// The first markup that is sure to run code, or else the first that may.
    pub script: Option<Script>,
    /// What the WHATWG MIME Sniffing standard asks for, if that is something else.
    pub standard: Option<Action>,
    /// Whether the viewer stays empty: the body is not in its content coding, or the type is garbled.
    pub is_blank: bool,
}

impl fmt::Display for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_blank {
            return f.write_str("Chromium cannot read it, and shows none of it");
        }
        write!(f, "Chromium {}", self.action)?;
        match self.script {
            Some(Script { trigger: Trigger::Load, .. }) => f.write_str(", and runs its scripts")?,
            Some(_) => f.write_str(", and may run a script")?,
            None => {}
        }
        self.standard.map_or(Ok(()), |it| write!(f, "; by the WHATWG standard, a browser {it}"))
    }
}

impl Response {
    /// What Chromium does with this response. `None` if its media type is unknown to us, or if the
    /// status gives a browser nothing to show.
    pub fn browser(&self, body: &[u8]) -> Option<Browser> {
        let mut browser = self.without_standard(body)?;
        let is_sniffed = !browser.is_blank && self.forced_action(body).is_none();
        let standard = is_sniffed.then(|| standard::action(self, body));
        browser.standard = standard.filter(|it| it.name() != browser.action.name());
        Some(browser)
    }

    /// The [`script`](Browser::script) alone.
    pub(crate) fn script(&self, body: &[u8]) -> Option<Script> {
        // Sniffing never makes a page of plain text, which nearly every file is.
        if fields::content_type(self).essence == b"text/plain" {
            return None;
        }
        self.without_standard(body)?.script
    }

    fn without_standard(&self, body: &[u8]) -> Option<Browser> {
        self.is_text_plain()?;
        let is_followed = matches!(self.status, 301..=303 | 307 | 308)
            && head::redirect(self.status, &self.headers).is_some();
        if is_followed || matches!(self.status, 205 | 304) {
            return None;
        }
        // A tool that saved the response may have decoded it.
        let is_undecodable =
            self.decoding == Decoding::NotEncoded && self.provenance == Provenance::Fetched;
        let content_type = fields::content_type(self);
        let is_garbled =
            content_type.essence.starts_with(b"text/") && !content_type.essence.is_ascii();
        let is_blank = is_undecodable || is_garbled;
        let shown = if is_blank { &[] } else { body };
        let action = self.forced_action(body).unwrap_or_else(|| {
            let is_nosniff = fields::is_nosniff(self);
            if is_garbled {
                Action::Html
            } else {
                sniff::action(content_type.essence, shown, is_nosniff)
            }
        });
        // Only a success is saved.
        let is_refused = action == Action::Download && !self.is_success();
        let action = if is_refused { Action::Error } else { action };
        let policies = || Policies::of(fields::policies(self));
        let script = match action {
            Action::Html => scripts::in_html(shown, content_type.encoding(), &policies()),
            Action::Xml => scripts::in_xml(shown, content_type.encoding(), policies()),
            Action::Parts => scripts::in_unread(shown, &policies()),
            _ => None,
        };
        Some(Browser { action, script, standard: None, is_blank })
    }

    /// What happens whatever the type is.
    fn forced_action(&self, body: &[u8]) -> Option<Action> {
        let is_bare_error = body.is_empty() && (400..600).contains(&self.status);
        if self.status == 407 || is_bare_error || fields::are_refused(self) {
            return Some(Action::Error);
        }
        fields::is_attachment(self).then_some(Action::Download)
    }
}
