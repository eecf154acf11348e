//! `logs`: who ignored the rules, took the bait, or used a false name?

use std::ffi::{OsStr, OsString};
use std::net::SocketAddr;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail, ensure};

use super::{Exit, Output, SourceArgs, Trust, complain, ensure_one_stdin, parser_names};
use crate::document::Secrets;
use crate::input::{self, dns, log};
use crate::jobs::check;
use crate::jobs::replay::{self, Bound, Client, Lines, LogParser, Period, Replay, Scope, Verifier};
use crate::parser::{CRAWLER_COMMONS, GOOGLE, Profile};
use crate::policy::crawlers::{CRAWLERS, Crawler};
use crate::policy::{Basis, Circumstances, Decision, Delivery, Policy, Verdict};
use crate::report::logs::Audit;

const IDENTITY: &str = "Identity";

/// Replay access logs: who ignored the rules, took the bait, or used a false name
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits with 1 on a violation, a bait hit or an impostor. Exits with 2 if a log is cut or \
unreadable, or a tenth of the lines cannot be judged; what was found is still reported.

Examples:
  robotscope logs robots.txt access.log access.log.*.gz --since 2026-10-01
  robotscope logs robots.txt access.log --bait /trap/ --format csv
  robotscope logs robots.txt access.log --ranges GPTBot=gptbot.json --verify-dns")]
pub struct Args {
    /// The robots.txt: a file, a URL, or `-`
    #[arg(value_name = "INPUT")]
    input: OsString,

    /// Access logs (combined, JSON lines, W3C or AWS load balancer), plain or gzipped, or `-`
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<OsString>,

    /// Leave out what came earlier, as 2026-10-01 or 2026-10-01T14:30Z [default zone: the log's]
    #[arg(long, value_name = "TIME")]
    since: Option<Bound>,

    /// Leave out what came later; a date includes the whole day
    #[arg(long, value_name = "TIME")]
    until: Option<Bound>,

    /// A virtual host that serves this file, or `*` for all; may be repeated
    #[arg(long = "host", value_name = "NAME", value_delimiter = ',')]
    hosts: Vec<String>,

    /// A disallowed path that nothing links to: list whoever requested it; may be repeated
    #[arg(long = "bait", value_name = "PATH")]
    baits: Vec<String>,

    /// Which quoted field after the size is the User-Agent of a combined log [default: detected]
    #[arg(long, value_name = "N")]
    agent_field: Option<NonZeroUsize>,

    /// The parser to answer with [default: `crawler-commons` for `CCBot`, and otherwise `google`]
    #[arg(long, value_parser = parser_names())]
    parser: Option<&'static Profile>,

    #[command(flatten)]
    trust: Trust,

    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Do not cut long lists in the text
    #[arg(long)]
    all: bool,

    /// Check a crawler's addresses against its operator's list; may be repeated
    #[arg(long, value_name = "CRAWLER=FILE", value_parser = parse_list, help_heading = IDENTITY)]
    ranges: Vec<(String, OsString)>,

    /// Check the addresses of known crawlers by reverse and forward DNS
    #[arg(long, help_heading = IDENTITY)]
    verify_dns: bool,

    /// The DNS server to ask, with an optional port [default: the system's]
    #[arg(long, value_name = "ADDR", value_parser = parse_server, requires = "verify_dns")]
    #[arg(help_heading = IDENTITY)]
    resolver: Option<SocketAddr>,

    /// The addresses of your own proxy or CDN, which are left unchecked; may be repeated
    #[arg(long, value_name = "FILE", help_heading = IDENTITY)]
    proxy_ranges: Vec<OsString>,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit> {
        self.logs = input::wildcards::expand(self.logs);
        let inputs = self.inputs();
        ensure_one_stdin(&inputs)?;
        let loaded = self.source.load_beside(&self.input, &inputs, &self.output)?;
        let parser = self.parser.unwrap_or(&GOOGLE);
        self.trust.ensure_answerable(parser, &loaded, &[])?;
        let report = self.source.analyze(&loaded);
        let (delivery, policy) = check::delivered(parser, &report.document)?;
        self.ensure_replayable(&delivery, &policy).with_context(|| loaded.source.clone())?;
        for damage in check::damage_for(&report, &delivery)
            .into_iter()
            .chain(check::delivery_sentence(&delivery))
        {
            complain("warning", format_args!("{}: {damage}", loaded.source));
        }
        let verifier = self.verifier()?;
        let circumstances =
            Circumstances { parser_named: self.parser.is_some(), ..delivery.circumstances };
        let own =
            self.parser.is_none().then(|| check::delivered(&CRAWLER_COMMONS, &report.document));
        let mut replay = Replay::new(&policy, circumstances, self.scope())?;
        match &own {
            Some(Ok((delivery, policy))) => replay.use_own_parser(policy, delivery.circumstances),
            Some(Err(_)) => complain(
                "warning",
                "the file is too dense for CCBot's parser, so Google's is used instead",
            ),
            None => {}
        }
        let lines = self.read_logs(&mut replay)?;
        let mut outcome = replay.finish()?;
        verifier.verify(&mut outcome.clients, |claims| dns::look_up(claims, self.resolver))?;

        let bait_is_enough = !self.baits.is_empty() && self.ranges.is_empty() && !self.verify_dns;
        let gaps = replay::gaps(&lines, &outcome, bait_is_enough);
        let audit = Audit {
            body: delivery.quotable(report.document.body),
            overrides: report.document.overrides(),
            lines: &lines,
            outcome: &outcome,
            gaps: &gaps,
            verifier: &verifier,
        };
        self.output.write(&inputs, |out, palette| {
            let mut text = Vec::new();
            match self.format {
                Format::Text => audit.write_text(&mut text, palette, self.all),
                Format::Json => audit.write_json(&mut text),
                Format::Csv => audit.write_csv(&mut text),
            }?;
            // A request that a rule forbids repeats the secret in that rule.
            if report.document.is_masked() {
                Secrets::of(&self.source.document(&loaded)).mask_repeats(&mut text);
            }
            out.write_all(&text)
        })?;
        if self.format == Format::Csv {
            audit.notes().iter().for_each(|note| complain("note", note));
        }
        if !gaps.is_empty() {
            audit.errors().iter().for_each(|error| complain("error", error));
            return Ok(Exit::Failed);
        }
        Ok(Exit::flagged_if(outcome.clients.iter().any(Client::is_at_fault)))
    }

    /// Fails only if there is no request at all to report on.
    fn read_logs(&self, replay: &mut Replay<'_>) -> Result<Lines> {
        let mut lines = Lines::default();
        for path in &self.logs {
            let parser = LogParser::new(self.agent_field);
            log::read(path, parser, &mut lines, |entry| replay.add(entry))
                .with_context(|| input::name(path))?;
            replay.end_log();
        }
        if lines.count > lines.unparsed {
            return Ok(lines);
        }
        ensure!(!lines.failed_logs.is_empty(), "the log is empty, or holds no request");
        let failures = lines.failed_logs.iter().map(|log| format!("{}: {}", log.source, log.cause));
        bail!(failures.collect::<Vec<_>>().join("; "))
    }

    fn inputs(&self) -> Vec<&OsStr> {
        let lists = self.ranges.iter().map(|(_, path)| path).chain(&self.proxy_ranges);
        [&self.input].into_iter().chain(&self.logs).chain(lists).map(OsString::as_os_str).collect()
    }

    fn scope(&self) -> Scope {
        let period = Period { since: self.since, until: self.until };
        Scope { period, hosts: self.hosts.clone(), baits: self.baits.clone() }
    }

    fn verifier(&self) -> Result<Verifier> {
        let lists = self.ranges.iter().map(|(name, path)| Ok((name.clone(), log::ranges(path)?)));
        let proxies = self.proxy_ranges.iter().map(|path| log::ranges(path));
        Ok(Verifier {
            lists: lists.collect::<Result<_>>()?,
            proxies: proxies.collect::<Result<_>>()?,
            uses_dns: self.verify_dns,
        })
    }

    /// Fails if the input does not show which rules applied to crawlers.
    fn ensure_replayable(&self, delivery: &Delivery<'_>, policy: &Policy<'_>) -> Result<()> {
        if let Some(exception) = policy.exception {
            let (parser, name, line) = (policy.profile.name, exception.name, exception.line);
            bail!("{parser} raises {name} on line {line}, so it has no rules to replay");
        }
        let Some(Decision {
            verdict: Verdict::Disallow,
            basis: Basis::Status(status @ (429 | 500..)),
        }) = delivery.circumstances.blanket(policy.profile)
        else {
            return Ok(());
        };
        ensure!(
            self.since.is_some(),
            "status {status} closes the site, but the ban is temporary; give the file itself, or \
             --since and --until for the outage"
        );
        Ok(())
    }
}

fn parse_list(text: &str) -> Result<(String, OsString), String> {
    let parts = text.split_once('=').filter(|(name, path)| !name.is_empty() && !path.is_empty());
    let (name, path) = parts.ok_or("expected a crawler and a file, as in GPTBot=gptbot.json")?;
    match CRAWLERS.iter().find(|crawler| crawler.operator.eq_ignore_ascii_case(name)) {
        Some(Crawler { operator, token, .. }) => {
            Err(format!("{operator} is an operator; name a crawler, such as {token}"))
        }
        None => Ok((name.to_owned(), path.into())),
    }
}

fn parse_server(text: &str) -> Result<SocketAddr, &'static str> {
    let server = text.parse().or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, 53)));
    server.map_err(|_| "expected an IP address, with or without a port")
}
