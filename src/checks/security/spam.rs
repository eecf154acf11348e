//! `spam`: advertising in comments, stray lines and `Allow` rules.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use regex::bytes::regex;

use crate::bytes::{first_line, until};
use crate::checks::support::hosts::{site_name, throwaway_signs};
use crate::checks::support::site::Site;
use crate::checks::support::symptoms;
use crate::checks::{Check, Code, Confidence, Description, Family, Findings, Scope, Severity};
use crate::document::free_text::uncommented;
use crate::document::{Document, FreeText, Hit};
use crate::edit::{self, Fix};
use crate::http::urls::Parts;
use crate::parser::GOOGLE;
use crate::signatures::Place;
use crate::span::{Span, SpanSet};
use crate::{escape, words};

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "spam",
        family: Family::Security,
        summary: "Forum links, lists of outside links, or runs of keywords",
        explanation: "Spam is added to every file that an intruder can write to. Forum links are an \
            error, and so are several words of spam's usual trades beside links to other sites. One \
            such word with a link, a run of them without one, a long list of links to other sites, \
            and `Allow` rules for several such trades are warnings. The words of the site's own \
            trade, rules that block spam and links to crawlers' manuals are not reported.",
        source: "Link spam and keyword stuffing break the spam policies of search engines.",
        help: "look for the same text in the site's pages, and for the code that adds it",
    },
    scope: Scope::Any,
    supersedes: symptoms::OF_INJECTED_TEXT,
    run,
};

/// This many words of spam's trades need no link.
const KEYWORD_RUN: usize = 3;
/// A list of links to this many other sites needs no such words, nor does one of twice as many links.
const MANY_SITES: usize = 6;
/// No site has `Allow` rules for this many of spam's trades.
const MANY_TRADES: usize = 3;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let site = Site::of(document);
    let (mut reported, mut doorways) = (Vec::new(), Doorways::default());
    document.for_each_match(CHECK.code.name, |text, hits| {
        if hits[0].place == Place::Allow {
            return doorways.add(text, hits);
        }
        for (span, hits) in paragraphs(text, hits) {
            if let Some(advert) = Advert::judge(text, span, hits, &site) {
                reported.push(text.view.to_body(advert.span));
                advert.report(document, text, findings);
            }
        }
    });
    doorways.report(document, findings);

    let reported = SpanSet::new(reported);
    let mut remarks = Remarks::default();
    for text in document.free_text() {
        if !reported.overlaps(text.view.to_body(text.span)) {
            remarks.add(&text, &site);
        }
        if schemes(text.bytes()).nth(MANY_SITES - 1).is_some() {
            let lists = link_lists(&text, &site).into_iter();
            let new = lists.filter(|list| !reported.overlaps(text.view.to_body(list.span)));
            new.for_each(|list| list.report(document, &text, findings));
        }
    }
    remarks.report(document, findings);
}

/// The offset of each `://`.
fn schemes(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b':', text).filter(|&colon| text[colon..].starts_with(b"://"))
}

/// The hits of each paragraph outside a web page, with its lines.
fn paragraphs<'h, 's>(text: &FreeText<'_>, mut hits: &'h [Hit<'s>]) -> Vec<(Span, &'h [Hit<'s>])> {
    let blocks = hits.iter().map(|hit| text.whole_lines(hit.block)).collect();
    let paragraphs =
        Span::coalesce(blocks, |gap| gap.len() <= "\r\n".len()).into_iter().map(|span| {
            let own = hits.partition_point(|hit| hit.span.start < span.end);
            (span, hits.split_off(..own).unwrap_or_default())
        });
    paragraphs.filter(|&(span, _)| !text.is_in_page(span)).collect()
}

/// Lines of spam.
struct Advert<'a> {
    span: Span,
    severity: Severity,
    trades: BTreeSet<&'a str>,
    links: Links,
}

impl<'a> Advert<'a> {
    /// Weighs the words in a paragraph with its links.
    fn judge(text: &FreeText<'_>, area: Span, hits: &[Hit<'a>], site: &Site<'_>) -> Option<Self> {
        let links = Links::in_lines(text, area, site);
        let count = |severity| hits.iter().filter(|it| it.signature.severity == severity).count();
        let of_trades = hits.iter().filter(|hit| hit.signature.severity == Severity::Warning);
        let foreign = of_trades.filter(|hit| !site.is_in_trade(&hit.signature.message));
        let trades: BTreeSet<&str> = foreign.clone().map(|it| &*it.signature.message).collect();
        let (strong, weak) = (foreign.count(), count(Severity::Note));
        let severity = match (strong, links.count) {
            _ if count(Severity::Error) > 0 => Severity::Error,
            (2.., 1..) | (1, 2..) => Severity::Error,
            (1, 1) | (KEYWORD_RUN.., _) => Severity::Warning,
            (1.., _) if strong + weak > KEYWORD_RUN => Severity::Warning,
            (_, 1..) if weak > 0 && links.has_throwaway => Severity::Warning,
            (_, links @ 1..) if weak > 0 && weak + links.min(2) >= KEYWORD_RUN => Severity::Warning,
            _ if weak > 2 * KEYWORD_RUN => Severity::Warning,
            _ if weak > 1 && is_stuffed(text.get(area)) => Severity::Warning,
            _ => return None,
        };
        let span = hits.iter().map(|hit| hit.span).chain(links.span).reduce(Span::join)?;
        Some(Self { span: text.whole_lines(span), severity, trades, links })
    }

    fn report(&self, document: &Document<'_>, text: &FreeText<'_>, findings: &mut Findings<'_>) {
        let description = || {
            let subject = match words::list(&self.trades) {
                trades if trades.is_empty() => "spam".to_owned(),
                trades => format!("spam for {trades}"),
            };
            let start = escape::quoted(uncommented(text.get(self.span)));
            let links = (self.links.count > 0).then(|| {
                format!("It has {} outside the site.", words::count(self.links.count, "link"))
            });
            Description::new(format!("{subject}: {start}"))
                .notes(links)
                .notes(text.view.place_note())
                .heuristic(self.severity)
                .intrusion(self.severity, &format!("the file holds {subject}"))
        };
        findings.add(self.severity, text.view.to_body(self.span), description).fixes(|| {
            text.view
                .removable(self.span)
                .map(|span| edit::remove(document, span, "remove the spam"))
        });
    }
}

/// Whether one word is a quarter of the text, as in a list of search phrases.
fn is_stuffed(text: &[u8]) -> bool {
    const MIN_REPEATS: usize = 6;
    let text = until(text, 4096).to_ascii_lowercase();
    let mut words: Vec<&[u8]> = text.fields_with(|c| !c.is_alphanumeric()).collect();
    words.sort_unstable();
    let mut alike = words.chunk_by(|a, b| a == b).filter(|alike| alike[0].len() > 3);
    alike.any(|alike| alike.len() >= MIN_REPEATS.max(words.len() / 4))
}

/// The links to other sites on some lines.
#[derive(Default)]
struct Links {
    count: usize,
    /// The names of the first [`MANY_SITES`].
    sites: BTreeSet<String>,
    /// Whether one of those looks made to be [thrown away](throwaway_signs).
    has_throwaway: bool,
    /// From the first line that has one to the last.
    span: Option<Span>,
}

impl Links {
    fn in_lines(text: &FreeText<'_>, area: Span, site: &Site<'_>) -> Self {
        let mut links = Self::default();
        text.lines(area).for_each(|line| links.add_line(text, line, site));
        links
    }

    fn add_line(&mut self, text: &FreeText<'_>, line: Span, site: &Site<'_>) {
        let bytes = text.get(line);
        if is_reference(bytes) {
            return;
        }
        // A bare domain, a telephone number or a messenger's handle serves spam as well as a URL.
        let address = regex!(
            r"(?ix-u) https?://[\w.-]+ | (?:^|\x20|@) [a-z0-9][a-z0-9.-]{2,}\.[a-z]{2,7}\b | \b(?:t|wa)\.me/
            | \+\d[\d\x20()-]{8,} | \bline\x20?(?:id)?: | telegram | whatsapp | 微信 | \bqq\W*\d{5}"
        );
        for found in address.find_iter(bytes) {
            let url =
                found.as_bytes().to_str_lossy().trim_start_matches([' ', '@']).to_ascii_lowercase();
            let host = Some(Parts::of(&url).host).filter(|host| !host.is_empty()).unwrap_or(&url);
            let is_file =
                [".php", ".html", ".txt", ".xml", ".js"].iter().any(|it| url.ends_with(it));
            if !is_file && !site.is_related(host) {
                self.count += 1;
                self.span = Some(self.span.map_or(line, |span| span.join(line)));
                if self.sites.len() < MANY_SITES {
                    self.sites.insert(site_name(host).to_owned());
                    self.has_throwaway |= host.contains('.') && !throwaway_signs(host).is_empty();
                }
            }
        }
    }
}

/// Whether the line is a directive, or points to a manual, a licence or the site's own profiles.
fn is_reference(line: &[u8]) -> bool {
    let reference = regex!(
        r"(?ix-u) sitemap | host: | bots?\b | crawl | spider | robots | user-agent | \bdocs?\b | developer
        | support\. | help\. | webmaster | wikipedia | creativecommons | \brfc | github
        | (?:twitter | facebook | linkedin | instagram | youtube | google)\.com"
    );
    reference.is_match(line)
}

/// The runs of lines that each link to another site, where they are too long for a few partners.
fn link_lists(text: &FreeText<'_>, site: &Site<'_>) -> Vec<Advert<'static>> {
    let (mut lists, mut links) = (Vec::new(), Links::default());
    let outside_page = text.lines(text.span).filter(|&line| !text.is_in_page(line));
    for line in outside_page.chain([Span::default()]) {
        let before = links.count;
        links.add_line(text, line, site);
        if links.count == before {
            let links = std::mem::take(&mut links);
            let is_long = links.sites.len() >= MANY_SITES
                || (links.count >= 2 * MANY_SITES && !site.hosts().is_empty());
            if let Some(span) = links.span.filter(|_| is_long) {
                let (severity, trades) = (Severity::Warning, BTreeSet::new());
                lists.push(Advert { span, severity, trades, links });
            }
        }
    }
    lists
}

/// The links in comments at the end of rules. An honest one there leads to a ticket or a manual.
#[derive(Default)]
struct Remarks {
    comments: Vec<Span>,
    links: Links,
}

impl Remarks {
    const MANY_SITES: usize = 4;

    fn add(&mut self, text: &FreeText<'_>, site: &Site<'_>) {
        let comment = first_line(text.bytes());
        let follows_rule = || {
            let record = GOOGLE.lines(text.line_before(text.span.start)).find_map(|it| it.record);
            record.is_some_and(|record| record.key.is_rule() && record.value.len() > "/".len())
        };
        if schemes(comment).next().is_some() && follows_rule() {
            let (comment, before) = (Span::at(text.span.start, comment.len()), self.links.count);
            self.links.add_line(text, comment, site);
            self.comments
                .extend(text.view.removable(comment).filter(|_| self.links.count > before));
        }
    }

    fn report(self, document: &Document<'_>, findings: &mut Findings<'_>) {
        let is_many = self.links.sites.len() >= Self::MANY_SITES;
        let Some(&first) = self.comments.first().filter(|_| is_many) else { return };
        let description = || {
            let rules = words::count(self.comments.len(), "rule");
            Description::new(format!("the comments on {rules} link to unrelated sites"))
                .confidence(Confidence::Possible)
        };
        findings
            .add(Severity::Warning, first, description)
            .fixes(|| edit::remove_all(document, self.comments.clone(), "remove the spam"));
    }
}

/// The `Allow` rules that name one of spam's trades.
#[derive(Default)]
struct Doorways {
    rules: Vec<Span>,
    trades: BTreeSet<String>,
}

impl Doorways {
    fn add(&mut self, rule: &FreeText<'_>, hits: &[Hit<'_>]) {
        self.rules.extend(rule.view.removable(rule.span));
        self.trades.extend(hits.iter().map(|hit| hit.signature.message.clone()));
    }

    fn report(self, document: &Document<'_>, findings: &mut Findings<'_>) {
        let Some(&first) = self.rules.first().filter(|_| self.trades.len() >= MANY_TRADES) else {
            return;
        };
        let description = || {
            let (rules, trades) =
                (words::count(self.rules.len(), "rule"), words::list(&self.trades));
            Description::new(format!("{rules} invite crawlers to pages on {trades}"))
                .confidence(Confidence::Possible)
        };
        findings.add(Severity::Warning, first, description).fix(|| {
            let edits = self.rules.iter().map(|&rule| edit::lines::delete_rule(document, rule));
            Fix::safe("remove these rules", edits)
        });
    }
}
