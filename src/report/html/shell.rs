//! The document around a page. Its style and script are inline, and nothing else may run.

use std::fmt::Display;
use std::sync::LazyLock;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

/// The style sheets of a report, in order.
pub const STYLES: [&str; 3] = [
    include_str!("assets/base.css"),
    include_str!("assets/report.css"),
    include_str!("assets/picture.css"),
];

/// The script of a report.
pub const SCRIPT: &str = include_str!("assets/report.js");

/// The shell of a report that is a file.
pub static OFFLINE: LazyLock<Shell> = LazyLock::new(|| Shell::new(&STYLES, &[SCRIPT]));

/// The shell of an overview.
pub static OVERVIEW: LazyLock<Shell> = LazyLock::new(|| {
    let styles = [&STYLES[..], &[include_str!("assets/overview.css")]].concat();
    Shell::new(&styles, &[SCRIPT, include_str!("assets/overview.js")])
});

#[derive(Debug)]
pub struct Shell {
    style: String,
    script: String,
    /// The Content-Security-Policy that admits these two by their hashes.
    policy: String,
}

#[derive(Template)]
#[template(path = "shell.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    shell: &'a Shell,
    title: &'a dyn Display,
    body: &'a dyn Display,
}

impl Shell {
    fn new(styles: &[&str], scripts: &[&str]) -> Self {
        // A browser hashes what its parser gives it, which has no CR.
        let [style, script] = [styles, scripts].map(|parts| parts.concat().replace('\r', ""));
        let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src data:; \
             media-src data:; connect-src 'none'; base-uri 'none'; form-action 'none'",
            hash(&style),
            hash(&script),
        );
        Self { style, script, policy }
    }

    /// The whole document. `body` is a template, and so escapes what it holds.
    pub fn around<'a>(&'a self, title: &'a dyn Display, body: &'a impl Template) -> impl Template {
        Page { shell: self, title, body }
    }
}
