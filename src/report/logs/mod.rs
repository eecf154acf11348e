//! What a replay of access logs found, as text, JSON and CSV.

mod data;
mod text;

use crate::escape::{self, quoted};
use crate::http::Overrides;
use crate::jobs::replay::{
    Client, Evidence, Example, Gap, Identity, Lines, MAX_NAMES, OTHERS, Outcome, Verifier,
};
use crate::policy::crawlers::CallerKind;
use crate::words::{count, number};

/// A finished replay, with all that is needed to show it.
#[derive(Clone, Copy, Debug)]
pub struct Audit<'a> {
    /// The robots.txt whose rules were replayed.
    pub body: &'a [u8],
    /// What the user set in the response that carried it.
    pub overrides: Overrides,
    /// What came of reading the logs.
    pub lines: &'a Lines,
    /// The clients.
    pub outcome: &'a Outcome<'a>,
    /// Why the replay is incomplete, if it is.
    pub gaps: &'a [Gap<'a>],
    /// What their identities were checked against.
    pub verifier: &'a Verifier,
}

impl Audit<'_> {
    /// Why the replay is incomplete: a sentence each, escaped.
    pub fn errors(&self) -> Vec<String> {
        let coverage = self.outcome.coverage;
        let of_requests = |n| format!("{} of {}", number(n), count(coverage.requests, "request"));
        let describe = |gap: &Gap<'_>| match gap {
            Gap::FailedLog(log) => {
                format!("{}: {}", escape::text(&log.source), escape::text(&log.cause))
            }
            Gap::Unparsed => format!(
                "{} of {} did not parse.",
                number(self.lines.unparsed),
                count(self.lines.count, "line")
            ),
            Gap::NothingInPeriod => "No request falls within --since and --until.".to_owned(),
            Gap::UserAgent => format!(
                "The User-Agent was not found for {}.",
                of_requests(coverage.agent_not_found())
            ),
            Gap::Query => format!(
                "The query is not logged for {}, and some rules depend on it.",
                of_requests(coverage.query_not_logged)
            ),
        };
        self.gaps.iter().map(describe).collect()
    }

    /// What was left out or could not be judged: a sentence each, escaped.
    pub fn notes(&self) -> Vec<String> {
        [
            Vec::from_iter(self.overrides.sentence()),
            self.notes_on_lines(),
            self.notes_on_fields(),
            self.notes_on_rules(),
            self.notes_on_identity(),
        ]
        .concat()
    }

    fn notes_on_lines(&self) -> Vec<String> {
        let unparsed = self.lines.first_unparsed.iter().map(|first| {
            let (lines, source) = (count(self.lines.unparsed, "line"), escape::text(&first.source));
            format!("{lines} did not parse. The first is {source}:{}: {}", first.line, first.text)
        });
        let left_out = [
            (self.outcome.other_times, "outside --since and --until"),
            (self.outcome.other_hosts, "for other hosts"),
        ];
        let left_out = left_out.into_iter().filter(|&(requests, _)| requests > 0);
        let left_out = left_out.map(|(n, why)| format!("Left out: {} {why}.", count(n, "request")));
        unparsed.chain(left_out).collect()
    }

    fn notes_on_fields(&self) -> Vec<String> {
        let coverage = self.outcome.coverage;
        let unnamed = self.clients_where(|client| client.agent.kind == CallerKind::Unknown);
        let unnamed: usize = unnamed.map(|client| client.tally.requests).sum();
        let notes = [
            (
                unnamed.saturating_sub(coverage.agent_ambiguous),
                "There is no User-Agent",
                "violations and false names cannot be judged there, only bait. The combined log \
                 format records it",
            ),
            (
                coverage.agent_ambiguous,
                "It is not clear which quoted field is the User-Agent",
                "only bait is judged there. --agent-field N says which",
            ),
            (coverage.query_not_logged, "No query is logged", "only the path is judged there"),
            (coverage.host_not_logged, "No host is logged", "--host does not filter there"),
        ];
        let notes = notes.into_iter().filter(|&(requests, ..)| requests > 0);
        notes
            .map(|(n, what, result)| format!("{what} for {}, so {result}.", count(n, "request")))
            .collect()
    }

    fn notes_on_rules(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.clients_where(|client| client.agent.name == OTHERS).next().is_some() {
            notes.push(format!(
                "After {} names, those that the file does not mention are counted as {OTHERS}.",
                number(MAX_NAMES)
            ));
        }
        if self
            .clients_where(|client| client.violations() > 0 || client.took_bait())
            .next()
            .is_some()
        {
            notes.push(
                "Crawlers may cache robots.txt for a day. If the rules changed, set --since to a \
                 day after the change."
                    .to_owned(),
            );
        }
        notes
    }

    fn notes_on_identity(&self) -> Vec<String> {
        use Evidence::{Inconclusive, LookupFailed, NoAddress, NoMethod, Proxy};
        let unused = self.verifier.unused_lists(&self.outcome.clients).into_iter();
        let unused = unused.map(|name| format!("No client calls itself {}.", quoted(name)));
        let unchecked = [LookupFailed, NoMethod, Inconclusive, Proxy, NoAddress].map(|why| {
            let clients =
                self.clients_where(|client| client.evidence.as_ref() == Some(&why)).count();
            (clients > 0).then(|| format!("{} unchecked: {why}.", count(clients, "client")))
        });
        let mut notes: Vec<_> = unused.chain(unchecked.into_iter().flatten()).collect();
        let may_be_a_proxy = |client: &Client<'_>| {
            client.identity() == Identity::Impostor || client.evidence == Some(Proxy)
        };
        if self.clients_where(may_be_a_proxy).next().is_some() {
            notes.push(
                "A log kept behind a proxy or CDN shows the proxy's address, not the crawler's. \
                 --proxy-ranges names a proxy's public addresses."
                    .to_owned(),
            );
        }
        let has_no_checks = !self.verifier.uses_dns && self.verifier.lists.is_empty();
        if has_no_checks
            && self
                .clients_where(|client| client.agent.kind == CallerKind::Crawler)
                .next()
                .is_some()
        {
            notes.push("Any client can use any name. --ranges or --verify-dns checks them.".into());
        }
        notes
    }

    fn clients_where(
        &self,
        test: impl Fn(&Client<'_>) -> bool,
    ) -> impl Iterator<Item = &Client<'_>> {
        self.outcome.clients.iter().filter(move |client| test(client))
    }

    /// The deciding line as the file has it, escaped.
    fn rule(&self, example: &Example<'_>) -> Option<String> {
        example.rule.map(|rule| escape::excerpt(rule.span.of(self.body), 120).to_string())
    }
}
