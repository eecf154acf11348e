//! The rules that Google recovers, and the directives that it loses.

use std::io;

use super::Page;
use crate::checks::Severity;
use crate::policy::{Group, Policy};
use crate::report::labels::breadcrumbs;
use crate::report::style::{Tone, offsets, padded};
use crate::span::Span;
use crate::{escape, words};

/// One row of either list.
struct Entry {
    /// Whom a live rule is for; empty for a lost directive, and where the row above says it.
    agents: String,
    key: String,
    value: String,
    line: usize,
    span: Span,
    remark: Option<&'static str>,
}

impl Page<'_> {
    pub(super) fn rules(&mut self) -> io::Result<()> {
        let (document, rules) = (&self.view.report.document, self.view.rules);
        let is_clean = self.view.report.worst() < Some(Severity::Warning);
        let room = self.room(if is_clean { 5 } else { 10 });
        let policy = &document.policy;
        let live = rules.live_groups().iter().flat_map(|group| {
            let mut agents = Some(group);
            rules.rules_of(group).map(move |rule| Entry {
                agents: agents.take().map(|group| names(policy, group)).unwrap_or_default(),
                key: if rule.allows { "allow" } else { "disallow" }.to_owned(),
                value: escape::excerpt(&rule.pattern, 60).to_string(),
                line: rule.line,
                span: rule.span,
                remark: None,
            })
        });
        let shown = self.list("Recovered rules (google)", live.take(room))?;
        self.more(rules.live().count() - shown, "rule")?;

        let (lost, all) = rules.dead();
        let lost = lost.map(|directive| Entry {
            agents: String::new(),
            key: escape::text(directive.name().as_ref()).to_string(),
            value: escape::excerpt(directive.value, 60).to_string(),
            line: directive.line,
            span: directive.span,
            remark: Some(directive.status.describe()),
        });
        let shown = self.list("Written, but not live", lost.take(room))?;
        self.more(all.saturating_sub(shown), "directive")
    }

    /// Writes a table, and says how many rows it had. The first rows decide the column widths.
    fn list(
        &mut self,
        heading: &str,
        mut entries: impl Iterator<Item = Entry>,
    ) -> io::Result<usize> {
        let document = &self.view.report.document;
        let first: Vec<Entry> = entries.by_ref().take(200).collect();
        let widest = |width: fn(&Entry) -> usize| first.iter().map(width).max().unwrap_or(0);
        let (agents, keys) = (widest(|e| e.agents.chars().count()), widest(|e| e.key.len()));
        let (values, lines) =
            (widest(|e| e.value.len()).min(44), widest(|e| e.line.to_string().len()));
        let mut locate = document.locator();
        let mut rows = 0;
        for entry in first.into_iter().chain(entries) {
            if rows == 0 {
                self.heading(heading, "")?;
            }
            rows += 1;
            let whom = if agents == 0 { String::new() } else { padded(&entry.agents, agents + 2) };
            let place = format!(
                "line {:<lines$}  {}",
                entry.line,
                offsets(document.body.len())(entry.span.start)
            );
            let (value, place) =
                (padded(&entry.value, values), self.palette.paint(Tone::Faint, place));
            write!(self.out, "  {whom}{:<keys$} {value}  {place}", entry.key)?;
            if let Some(inside) = locate(entry.span) {
                write!(self.out, "  in {}", breadcrumbs(&inside))?;
            }
            writeln!(
                self.out,
                "{}",
                entry.remark.map(|remark| format!("  {remark}")).unwrap_or_default()
            )?;
        }
        Ok(rows)
    }
}

/// `Googlebot`, `Googlebot and *`, or `Googlebot and 2 more`.
fn names(policy: &Policy<'_>, group: &Group) -> String {
    match policy.agents_of(group) {
        [] => String::new(),
        [only] => escape::excerpt(only.name, 24).to_string(),
        [first, second] => words::list([first, second].map(|it| escape::excerpt(it.name, 20))),
        [first, rest @ ..] => {
            format!("{} and {} more", escape::excerpt(first.name, 20), words::number(rest.len()))
        }
    }
}
