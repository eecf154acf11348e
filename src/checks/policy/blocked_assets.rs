//! `blocked-assets`: scripts or styles that Google needs to render pages, and may not fetch.

use bstr::ByteSlice;

use crate::checks::support::assets::{ASSETS, Assets, closes_assets};
use crate::checks::support::correction::quoted_directive;
use crate::checks::support::group_verdicts::ANY_URL;
use crate::checks::{Check, Code, Description, Family, Findings, Harm, Scope, Severity};
use crate::document::Document;
use crate::edit::{Fix, lines, spelling};
use crate::escape::quoted;
use crate::policy::{Rule, Selection, Verdict, pattern, witness};
use crate::words;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "blocked-assets",
        family: Family::Policy,
        summary: "Scripts or styles that pages need are closed to Googlebot",
        explanation: "Google renders a page before it indexes it, and leaves out each script and \
            style sheet that it may not fetch. A page that is built by scripts then looks empty. \
            The rule must close all scripts or all styles, or the folder in which Next.js, Nuxt, \
            Astro or a WordPress theme keeps them. An `Allow` helps only if it is at least as long \
            as the `Disallow`, so `Allow: /*.js` seldom does.",
        source: "Google renders a page with only the files that robots.txt lets it fetch.",
        help: "let Googlebot fetch the scripts and styles that pages need",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let policy = &document.policy;
    if !policy.rules.iter().any(closes_assets) {
        return;
    }
    let googlebot = policy.select("Googlebot");
    // A closed site has no pages to render.
    if googlebot.decide(ANY_URL).verdict == Verdict::Disallow {
        return;
    }
    let mut reported = Vec::new();
    for assets in &ASSETS {
        let deciding = googlebot.decide(assets.example).rule();
        let Some(rule) = deciding.filter(|it| !it.allows && assets.are_closed_by(it)) else {
            continue;
        };
        if reported.contains(&rule.span) || assets.have_exception(&googlebot, rule) {
            continue;
        }
        reported.push(rule.span);
        findings
            .add(Severity::Warning, rule.span, || assets.describe(document.body, &googlebot, rule))
            .fixes(|| assets.open(document, &googlebot, rule));
    }
}

impl Assets {
    /// Whether an `Allow` opens some of them, so that the owner has picked what pages need.
    fn have_exception(&self, selection: &Selection<'_>, closing: &Rule<'_>) -> bool {
        let extension = self.example.rfind('.').map_or("", |dot| &self.example[dot..]);
        let folder = self.example.find('Z').map_or("", |name| &self.example[..name]);
        selection.rules().filter(|rule| rule.allows).any(|allow| {
            let is_about_them = has_extension(&allow.pattern, extension)
                || (folder.len() > 1 && allow.pattern.starts_with(folder.as_bytes()));
            let mut urls = witness::filled(&allow.pattern, b'Z');
            is_about_them
                && allow.pattern.len() >= closing.pattern.len()
                && urls.any(|url| pattern::matches(&closing.pattern, url.as_bytes()))
        })
    }

    fn describe(&self, body: &[u8], selection: &Selection<'_>, rule: &Rule<'_>) -> Description {
        let matches = |allow: &&Rule<'_>| {
            allow.allows
                && !pattern::matches_everything(&allow.pattern)
                && pattern::matches(&allow.pattern, self.example.as_bytes())
        };
        let too_short = selection.rules().find(matches).map(|allow| {
            let text = quoted(allow.span.of(body));
            format!("{text} on line {} is shorter, so it loses.", allow.line)
        });
        Description::new(format!(
            "{} closes {} to Googlebot",
            quoted(rule.span.of(body)),
            self.name
        ))
        .note("Google renders pages without them, so pages may look broken or empty to it.")
        .notes(too_short)
        .harm(Harm::RulesLost)
        .headline(format!(
            "The file closes {} to Google, so it cannot render the pages.",
            self.name
        ))
    }

    /// Adds an `Allow` that is long enough to win, or else removes the rule if that is enough.
    fn open(
        &self,
        document: &Document<'_>,
        selection: &Selection<'_>,
        rule: &Rule<'_>,
    ) -> Option<Fix> {
        let wins = |opener: &&&str| opener.len() > rule.pattern.len();
        if self.openers.first().is_some_and(|first| wins(&first)) {
            // What has a rule of its own was closed on purpose.
            let is_free = |opener: &&&str| {
                let mut disallows = selection.rules().filter(|it| !it.allows);
                !disallows.any(|it| it.pattern.starts_with(opener.as_bytes()))
                    || pattern::matches(opener.as_bytes(), self.example.as_bytes())
            };
            let openers = || self.openers.iter().filter(wins).filter(is_free);
            let title =
                words::list(openers().map(|path| quoted_directive("Allow", path.as_bytes())));
            let allows = openers().map(|path| spelling::directive("Allow", path));
            return Some(Fix::choice(
                format!("add {title}"),
                [lines::insert_below(document, rule.span, allows)],
            ));
        }
        let closes_too = |other: &Rule<'_>| {
            other.span != rule.span
                && !other.allows
                && pattern::matches(&other.pattern, self.example.as_bytes())
        };
        let title = format!("remove {}", quoted(rule.span.of(document.body)));
        (!selection.rules().any(closes_too))
            .then(|| Fix::choice(title, [lines::delete_rule(document, rule.span)]))
    }
}

/// Whether the path has this extension, and not merely a longer one, such as `.json` for `.js`.
fn has_extension(path: &[u8], extension: &str) -> bool {
    let mut ends = path.find_iter(extension).map(|start| start + extension.len());
    ends.any(|end| !path.get(end).is_some_and(u8::is_ascii_alphanumeric))
}
