//! `html-page`: a page in place of the file.

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::until;
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::escape::quoted;
use crate::http::is_challenge_page;
use crate::markup::{self, MarkupKind};
use crate::parser::SIZE_LIMIT;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "html-page",
        family: Family::Syntax,
        summary: "A web page or an XML document with no rules, in place of the file",
        explanation: "Many servers answer every unknown path with a page and status 200. Crawlers \
            search it for directives, find none, and may fetch everything. The finding \
            names the kind of page if it can. Nothing else is reported about the syntax of a page.",
        source: "RFC 9309 §2.3 requires UTF-8 plain text.",
        help: "serve a plain-text file here, or answer 404 if there are no rules",
    },
    scope: Scope::Served,
    supersedes: &[],
    run,
};

/// A page that shows more words than this is more than a form or an empty shell.
const MAX_SHELL_WORDS: usize = 20;
const MAX_LOGIN_WORDS: usize = 150;

/// What a page is for.
#[derive(Clone, Copy)]
enum Purpose {
    StorageError,
    Challenge,
    Login,
    AppFallback,
}

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    if document.is_page() {
        findings
            .add(Severity::Error, document.markup.spans.first().copied(), || describe(document));
    }
}

fn describe(document: &Document<'_>) -> Description {
    let page = until(document.body, SIZE_LIMIT);
    let purpose = Purpose::of(page, document.markup.kind);
    let noun = match (purpose, document.markup.kind) {
        (Some(purpose), _) => purpose.noun(),
        (None, Some(MarkupKind::Xml)) => "an XML document",
        (None, _) => "an HTML page",
    };
    let title = markup::title(page).map(|title| format!("Its title is {}.", quoted(&title)));
    let error = storage_error(page).map(|code| format!("Its error code is {}.", quoted(code)));
    let description = Description::new(format!("the body is {noun}, not a robots.txt"))
        .notes(title.or(error))
        .note("Crawlers find no rule in it, so they may fetch everything.")
        .harm(Harm::NotTheFile);
    match purpose {
        Some(purpose) => description.next_step(purpose.remedy()),
        None => description,
    }
}

impl Purpose {
    fn of(page: &[u8], kind: Option<MarkupKind>) -> Option<Self> {
        let shows_at_most = |max_words: usize| {
            let texts = markup::visible_text(page).map(|text| text.of(page));
            texts.flat_map(|text| text.fields_with(char::is_whitespace)).nth(max_words).is_none()
        };
        let password_field = regex!(r#"(?i-u)type=(?:["']password["']|password)"#);
        // The elements that React, Vue, Next.js, Nuxt, Svelte and Angular draw into.
        let mount_point = regex!(r#"(?i-u)id=["'](?:root|app|__next|__nuxt|svelte)["']|<app-root"#);
        if kind == Some(MarkupKind::Xml) {
            storage_error(page).map(|_| Self::StorageError)
        } else if is_challenge_page(page) {
            Some(Self::Challenge)
        } else if password_field.is_match(page) && shows_at_most(MAX_LOGIN_WORDS) {
            Some(Self::Login)
        } else if mount_point.is_match(page)
            && regex!("(?i-u)<script").is_match(page)
            && shows_at_most(MAX_SHELL_WORDS)
        {
            Some(Self::AppFallback)
        } else {
            None
        }
    }

    const fn noun(self) -> &'static str {
        match self {
            Self::StorageError => "an error from a storage service",
            Self::Challenge => "a bot challenge",
            Self::Login => "a login form",
            Self::AppFallback => "the fallback page of an app",
        }
    }

    const fn remedy(self) -> &'static str {
        match self {
            Self::StorageError => {
                "upload `robots.txt` to the root of the bucket, and let anyone read it"
            }
            Self::Challenge => "exempt `/robots.txt` from the bot protection",
            Self::Login => "let `/robots.txt` be read without a login",
            Self::AppFallback => {
                "add `robots.txt` to the app's static files, so that the fallback route does not answer"
            }
        }
    }
}

/// The code of an error in the form that S3, Google Cloud Storage and Azure share.
fn storage_error(page: &[u8]) -> Option<&[u8]> {
    let (_, error) = until(page, 256).split_once_str("<Error>")?;
    Some(error.trim_ascii_start().strip_prefix(b"<Code>")?.split_once_str("</Code>")?.0)
}
