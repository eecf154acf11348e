//! The clients for a reader: grouped by name, worst first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Audit;
use crate::escape;
use crate::jobs::replay::{Client, Example, Identity};
use crate::policy::crawlers::CallerKind;
use crate::report::style::{Palette, Tone, padded};
use crate::words::{count, list, number};

/// How many rows a list has, and how many addresses a crawler, unless all are asked for.
const ROWS: usize = 15;
const ADDRESSES: usize = 3;

/// The clients that use one name. Impostors get their own group, so that a crawler is not blamed for them.
struct Group<'a> {
    name: String,
    kind: CallerKind,
    clients: Vec<&'a Client<'a>>,
}

impl Group<'_> {
    fn sum(&self, part: impl Fn(&Client<'_>) -> usize) -> usize {
        self.clients.iter().map(|client| part(client)).sum()
    }

    fn requests(&self) -> usize {
        self.sum(|client| client.tally.requests)
    }

    fn disallowed(&self) -> usize {
        self.sum(|client| client.tally.disallowed)
    }
}

struct TextWriter<'a, 'o> {
    audit: Audit<'a>,
    out: &'o mut dyn Write,
    palette: Palette,
    shows_all: bool,
}

impl Audit<'_> {
    /// Writes the findings, then the notes. Long lists are cut unless `shows_all`.
    pub fn write_text(
        &self,
        out: &mut dyn Write,
        palette: Palette,
        shows_all: bool,
    ) -> io::Result<()> {
        let groups = self.groups();
        let (crawlers, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|group| group.kind == CallerKind::Crawler);
        let violators: Vec<_> = crawlers.iter().copied().filter(|it| it.disallowed() > 0).collect();
        let baited: Vec<_> = self.clients_where(|client| client.tally.bait_hits > 0).collect();
        let impostors: Vec<_> =
            self.clients_where(|it| it.identity() == Identity::Impostor).collect();

        let mut writer = TextWriter { audit: *self, out, palette, shows_all };
        writer.summary(violators.len(), crawlers.len())?;
        writer.section("Violations", &violators, TextWriter::violator)?;
        writer.section(
            "Bait: a sign that a client took the path from the file, not proof",
            &baited,
            TextWriter::bait,
        )?;
        writer.section("False names", &impostors, TextWriter::impostor)?;
        writer.table("Crawlers", &crawlers)?;
        writer.table("Not judged: browsers, tools and fetchers", &others)?;
        let notes = self.notes();
        if !notes.is_empty() {
            writeln!(writer.out)?;
        }
        notes.iter().try_for_each(|note| writeln!(writer.out, "{note}"))
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for client in &self.outcome.clients {
            let is_impostor = client.identity() == Identity::Impostor;
            let key = (client.agent.name.as_str(), client.agent.kind, is_impostor);
            by_name.entry(key).or_default().push(client);
        }
        let groups = by_name.into_iter().map(|((name, kind, is_impostor), clients)| {
            let name = if is_impostor { format!("false {name}") } else { name.to_owned() };
            Group { name, kind, clients }
        });
        let mut groups: Vec<_> = groups.collect();
        groups.sort_by_cached_key(|group| Reverse((group.disallowed(), group.requests())));
        groups
    }
}

impl TextWriter<'_, '_> {
    fn summary(&mut self, violators: usize, crawlers: usize) -> io::Result<()> {
        let Audit { lines, outcome, .. } = self.audit;
        let span = outcome.span.map(|(first, last)| format!(" · {first} to {last}"));
        let (lines, clients) = (count(lines.count, "line"), count(outcome.clients.len(), "client"));
        writeln!(self.out, "{lines} · {clients}{}\n", span.unwrap_or_default())?;

        let baited = outcome.clients.iter().filter(|client| client.took_bait()).count();
        let impostors =
            self.audit.clients_where(|client| client.identity() == Identity::Impostor).count();
        let faults = [
            (violators, "crawler", "requested disallowed URLs"),
            (baited, "client", "took the bait"),
            (impostors, "client", "used a false name"),
        ];
        let faults = faults.into_iter().filter(|&(n, ..)| n > 0);
        let faults = list(faults.map(|(n, noun, action)| format!("{} {action}", count(n, noun))));
        let errors = self.audit.errors();
        if !errors.is_empty() {
            let heading = "Incomplete: the logs could not be judged in full.";
            writeln!(self.out, "{}", self.palette.paint(Tone::Bad, heading))?;
            errors.iter().try_for_each(|error| writeln!(self.out, "  {error}"))?;
        }
        if !faults.is_empty() {
            writeln!(self.out, "{}", self.palette.paint(Tone::Bad, format!("{faults}.")))?;
        } else if errors.is_empty() {
            let (tone, verdict) = self.verdict_without_faults(crawlers);
            writeln!(self.out, "{}", self.palette.paint(tone, verdict))?;
        }
        Ok(())
    }

    fn verdict_without_faults(&self, crawlers: usize) -> (Tone, &'static str) {
        let coverage = self.audit.outcome.coverage;
        let not_judged =
            self.audit.lines.unparsed + coverage.agent_not_found() + coverage.query_not_logged;
        if coverage.has_no_agents() {
            (
                Tone::Caution,
                "No client took the bait. Nothing else can be judged without a User-Agent.",
            )
        } else if crawlers == 0 {
            (Tone::Caution, "No request says that it is from a crawler.")
        } else if not_judged > 0 {
            (
                Tone::Caution,
                "No crawler requested a disallowed URL in the lines that could be judged.",
            )
        } else {
            (Tone::Good, "No crawler requested a disallowed URL.")
        }
    }

    fn section<T: Copy>(
        &mut self,
        heading: &str,
        items: &[T],
        write: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        if !items.is_empty() {
            writeln!(self.out, "\n{}", self.palette.paint(Tone::Strong, heading))?;
        }
        self.truncated_list(items, ROWS, "  ", write)
    }

    /// Writes the first `limit` items, and counts the rest.
    fn truncated_list<T: Copy>(
        &mut self,
        items: &[T],
        limit: usize,
        indent: &str,
        mut write: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        let shown = if self.shows_all { items.len() } else { limit.min(items.len()) };
        items.iter().take(shown).try_for_each(|&item| write(self, item))?;
        if shown < items.len() {
            let rest = format!("… and {} more (--all lists them)", number(items.len() - shown));
            writeln!(self.out, "{indent}{}", self.palette.paint(Tone::Faint, rest))?;
        }
        Ok(())
    }

    fn violator(&mut self, group: &Group<'_>) -> io::Result<()> {
        let name = self.palette.paint(Tone::Bad, &group.name);
        let (violations, requests) =
            (number(group.disallowed()), count(group.requests(), "request"));
        writeln!(self.out, "  {name}: {violations} of {requests}")?;
        let clients: Vec<_> =
            group.clients.iter().copied().filter(|c| c.violations() > 0).collect();
        self.truncated_list(&clients, ADDRESSES, "    ", |writer, client| {
            let (address, identity) = (address(client), client.identity().name());
            let (violations, requests) =
                (number(client.violations()), number(client.tally.requests));
            writeln!(writer.out, "    {address} ({identity}): {violations} of {requests}")?;
            client.tally.examples.iter().try_for_each(|example| writer.example(example))
        })
    }

    fn bait(&mut self, client: &Client<'_>) -> io::Result<()> {
        let remark = match (client.took_bait(), client.tally.robots_txt) {
            (false, _) => ", which the file allows for this name",
            (true, 0) => "",
            (true, _) => ", and it fetched robots.txt",
        };
        let (name, hits) = (&client.agent.name, count(client.tally.bait_hits, "request"));
        writeln!(self.out, "  {name} at {}: {hits}{remark}", address(client))?;
        let Some(example) = &client.tally.bait else { return Ok(()) };
        self.example(example)?;
        if client.agent.kind != CallerKind::Unknown {
            writeln!(self.out, "      {}", self.palette.paint(Tone::Faint, &example.user_agent))?;
        }
        Ok(())
    }

    fn impostor(&mut self, client: &Client<'_>) -> io::Result<()> {
        let Some(evidence) = &client.evidence else { return Ok(()) };
        writeln!(self.out, "  {} at {}: {evidence}", client.agent.name, address(client))
    }

    fn example(&mut self, example: &Example<'_>) -> io::Result<()> {
        let Example { url, time, status, .. } = example;
        let rule = example.rule.zip(self.audit.rule(example));
        let rule = rule.map(|(rule, text)| format!("  line {}: {text}", rule.line));
        let status = status.map_or("  -".to_owned(), |status| status.to_string());
        let when = self.palette.paint(Tone::Faint, format!("{time}  {status}"));
        writeln!(self.out, "      {when}  {url}{}", rule.unwrap_or_default())
    }

    fn table(&mut self, heading: &str, groups: &[&Group<'_>]) -> io::Result<()> {
        const COLUMNS: [&str; 5] =
            ["requests", "disallowed", "addresses", "verified", "robots.txt"];
        let shown = groups.iter().take(if self.shows_all { groups.len() } else { ROWS });
        let Some(width) = shown.map(|group| group.name.len()).max() else { return Ok(()) };
        let row = |name: &str, cells: [String; 5]| {
            format!("  {}{}", padded(name, width), cells.map(|cell| format!("{cell:>12}")).concat())
        };
        let columns = self.palette.paint(Tone::Faint, row("", COLUMNS.map(str::to_owned)));
        writeln!(self.out, "\n{}\n{columns}", self.palette.paint(Tone::Strong, heading))?;
        self.truncated_list(groups, ROWS, "  ", |writer, group| {
            let verified = group.sum(|client| (client.identity() == Identity::Verified).into());
            let is_checked = group.clients.iter().any(|it| it.identity() != Identity::Unchecked);
            let has_fetched = group.clients.iter().any(|client| client.tally.robots_txt > 0);
            let cells = [
                number(group.requests()).to_string(),
                number(group.disallowed()).to_string(),
                number(group.clients.len()).to_string(),
                if is_checked { number(verified).to_string() } else { "-".to_owned() },
                if has_fetched { "fetched" } else { "-" }.to_owned(),
            ];
            writeln!(writer.out, "{}", row(&group.name, cells))
        })
    }
}

fn address(client: &Client<'_>) -> String {
    escape::text(&client.address.to_string()).to_string()
}
