//! `fix` and `diff` on real files, with Google's own parser as the judge.

use crate::common::oracle::{self, Oracle};
use fastrand::Rng;
use robotscope::Report;
use robotscope::checks::{Finding, Severity};
use robotscope::edit::{self, Applicability};
use robotscope::jobs::diff::{LIMITS, diff};
use robotscope::jobs::fix::{Options, Refusal, Revive, fix};
use robotscope::jobs::suggest::{Suggester, Suggestion};
use robotscope::parser::{GOOGLE, Line, LineKind};
use robotscope::policy::{Policy, Verdict, witness};

/// The oracle parses the file anew for each question, so a pair of files gets only so many.
const QUESTIONS: usize = 24;

/// Agents and paths, picked at random from what the files name.
fn probes(bodies: [&[u8]; 2], rng: &mut Rng) -> Vec<(String, String)> {
    let policies = bodies.map(|body| Policy::parse(&GOOGLE, body));
    let mut probes = vec![("ExampleBot".to_owned(), "/".to_owned())];
    for policy in &policies {
        for group in &policy.groups {
            let agent = rng.choice(policy.agents_of(group)).expect("a group has an agent").token();
            let agent = if agent.is_empty() { b"ExampleBot" } else { agent };
            let paths =
                policy.rules_of(group).iter().flat_map(|r| witness::filled(&r.pattern, b'Z'));
            probes.extend(paths.map(|path| (String::from_utf8_lossy(agent).into_owned(), path)));
        }
    }
    rng.choose_multiple(probes, QUESTIONS)
}

#[test]
#[ignore = "needs the corpus and Google's parser"]
fn fix_is_idempotent_and_google_confirms_its_verdicts() {
    let (mut oracle, mut rng) = (Oracle::start(&GOOGLE), Rng::with_seed(9309));
    let [mut unchanged, mut repaired, mut decoded, mut refused, mut flagged] = [0; 5];
    for (name, body) in crate::common::corpus() {
        let report = robotscope::analyze(&body, None);
        let repair = match fix(&body, None, &Options::default()) {
            Err(Refusal::NoRules | Refusal::OnlyDeadRules) => {
                assert!(report.document.policy.rules.is_empty(), "{name}");
                refused += 1;
                continue;
            }
            other => other.unwrap_or_else(|refusal| panic!("{name}: {refusal}")),
        };
        let text = repair.text.as_bytes();
        flagged += usize::from(repair.needs_attention());
        if text == body {
            unchanged += 1;
            continue;
        }
        let is_clean = report.conforms() && report.worst() <= Some(Severity::Note);
        assert!(!is_clean || !body.is_ascii(), "{name} is clean: {:?}", repair.applied);
        assert!(fix(text, None, &Options::default()).unwrap().text == repair.text, "{name}");
        let reviving = Options { revive: Revive::All, ..Options::default() };
        let revived = fix(&body, None, &reviving).unwrap().text;
        assert!(fix(revived.as_bytes(), None, &reviving).unwrap().text == revived, "{name}");
        if repair.decoded_from.is_empty() {
            let probes = probes([&body, text], &mut rng);
            assert_eq!(oracle.ask(&body, &probes), oracle.ask(text, &probes), "{name}: {probes:?}");
            repaired += 1;
        } else {
            decoded += 1;
        }
    }
    println!("{unchanged} unchanged, {repaired} repaired, {decoded} decoded, {refused} refused");
    println!("{flagged} need attention");
    assert!(repaired > 0);
}

/// How often a report has this code at this severity or a worse one.
fn occurrences(report: &Report<'_>, code: &str, severity: Severity) -> usize {
    let alike = report.findings.iter().filter(|it| it.code.name == code && it.severity >= severity);
    alike.map(|finding| 1 + finding.repeats).sum()
}

/// What is wrong with a fix, if anything.
fn fault(
    oracle: &mut Oracle,
    rng: &mut Rng,
    report: &Report<'_>,
    finding: &Finding,
    fix: &Suggestion<'_>,
) -> Option<String> {
    let old = report.document.body;
    let new = edit::apply(old, fix.edits);
    let after = Report::new(&new, None, LIMITS);
    let (code, severity) = (finding.code.name, finding.severity);
    if occurrences(&after, code, severity) + 1 + finding.repeats
        > occurrences(report, code, severity)
    {
        return Some("leaves its finding".to_owned());
    }
    let is_new = |it: &&Finding| {
        occurrences(&after, it.code.name, it.severity)
            > occurrences(report, it.code.name, it.severity)
    };
    if let Some(worse) = after.findings.iter().filter(|it| it.severity > severity).find(is_new) {
        return Some(format!("adds {}", worse.code.name));
    }

    // Each change that it states is real, and each real one is between lines that it states.
    let stated = rng.choose_multiple(fix.effect.verdicts.each(), QUESTIONS);
    let asked: Vec<_> = stated.iter().map(|(agent, change)| (agent, &change.url)).collect();
    let said = stated.iter().map(|(_, change)| (change.old.verdict, change.new.verdict)).unzip();
    if (oracle.ask(old, &asked), oracle.ask(&new, &asked)) != said {
        return Some("states a change that is not real".to_owned());
    }
    let probes = probes([old, &new], rng);
    let answers = oracle.ask(old, &probes).into_iter().zip(oracle.ask(&new, &probes));
    for ((agent, url), (before, now)) in probes.iter().zip(answers).filter(|(_, (a, b))| a != b) {
        let lines =
            [report, &after].map(|it| it.document.policy.decide(agent, &oracle::url(url)).line());
        if !fix.effect.verdicts.each().any(|(_, it)| [it.old.line, it.new.line] == lines) {
            return Some(format!(
                "does not state that {url} goes from {before:?} to {now:?} for {agent}"
            ));
        }
    }

    let agents =
        fix.effect.verdicts.shifts.iter().map(|shift| (&shift.agents[0], "/any-page-at-all"));
    let any_page: Vec<_> = agents.collect();
    let flips = oracle.ask(old, &any_page).into_iter().zip(oracle.ask(&new, &any_page));
    let opens_site = flips.zip(&any_page).any(|(flip, (agent, _))| {
        let is_named = after
            .document
            .policy
            .agents
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(agent.as_bytes()));
        flip == (Verdict::Disallow, Verdict::Allow) && is_named
    });
    let bans = |report: &Report<'_>| {
        report
            .document
            .directives()
            .filter(|it| it.name() == "disallow" && it.value == b"/")
            .count()
    };
    let writes_ban = bans(&after) > bans(report)
        && fix.edits.iter().any(|edit| edit.text.trim_end().ends_with('/'));
    let is_hidden_choice = (opens_site || writes_ban) && fix.applicability != Applicability::Choice;
    let is_unsafe =
        fix.applicability == Applicability::Safe && fix.effect.verdicts.equivalent() != Some(true);
    (is_hidden_choice || is_unsafe)
        .then(|| format!("is {}, but {}", fix.applicability.name(), fix.effect))
}

#[test]
#[ignore = "needs the real files and Google's parser"]
fn every_fix_removes_its_finding_and_does_what_it_states() {
    let (mut oracle, mut rng) = (Oracle::start(&GOOGLE), Rng::with_seed(9309));
    let (mut faults, mut counts) = (Vec::new(), std::collections::BTreeMap::new());
    for (name, body) in crate::common::corpus().into_iter().chain(crate::common::archived_bodies())
    {
        let report = Report::new(&body, None, LIMITS);
        for finding in &report.findings {
            for fix in Suggester::new(&report).fixes(finding) {
                *counts.entry(fix.applicability.name()).or_insert(0) += 1;
                let fault = fault(&mut oracle, &mut rng, &report, finding, &fix);
                faults.extend(
                    fault.map(|fault| {
                        format!("{name}: {}: {} {fault}", finding.code.name, fix.title)
                    }),
                );
            }
        }
    }
    println!("{counts:?}");
    assert!(counts.len() == 3 && faults.is_empty(), "{}", faults.join("\n"));
}

/// The file with one of its live lines removed, moved, altered, or joined by a new one.
fn mutated(body: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let used: Vec<Line> = GOOGLE.lines(body).filter(Line::is_live).collect();
    let (line, other) = (rng.choice(&used)?, rng.choice(&used)?);
    let (own, value) = (line.span.of(body), line.record?.value.of(body));
    let half = |text: &[u8]| text[text.len() / 2..].to_vec();
    let replacement = match rng.u8(..8) {
        0 => Vec::new(),
        1 => [line.content.of(body), b"$"].concat(),
        2 => [line.content.of(body), b"*"].concat(),
        3 => [b"Allow: ", value].concat(),
        4 => [own, b"\nAllow: /*", &half(other.record?.value.of(body))].concat(),
        5 => [own, b"\nDisallow: /*", &half(value), b"*.php$"].concat(),
        6 => [other.span.of(body), b"\n", own].concat(),
        _ => [own, b"\nUser-agent: Googlebot"].concat(),
    };
    Some([&body[..line.span.start], &replacement, &body[line.span.end..]].concat())
}

#[test]
#[ignore = "needs the corpus and Google's parser"]
fn diff_decides_real_pairs_and_google_confirms_its_witnesses() {
    let (mut oracle, mut rng) = (Oracle::start(&GOOGLE), Rng::with_seed(9309));
    let [mut same, mut different, mut open, mut confirmed] = [0; 4];
    for (name, old) in crate::common::corpus() {
        for _ in 0..2 {
            let Some(new) = mutated(&old, &mut rng) else { continue };
            let [before, after] = [&old, &new].map(|body| Report::new(body, None, LIMITS));
            let found = diff(&before, &after).raw;
            match found.equivalent() {
                None => open += 1,
                Some(true) => {
                    let probes = probes([&old, &new], &mut rng);
                    assert_eq!(oracle.ask(&old, &probes), oracle.ask(&new, &probes), "{name}");
                    same += 1;
                }
                Some(false) => {
                    let changes = rng.choose_multiple(found.each(), QUESTIONS);
                    let asked: Vec<_> = changes.iter().map(|(agent, c)| (agent, &c.url)).collect();
                    let said = changes.iter().map(|(_, c)| (c.old.verdict, c.new.verdict)).unzip();
                    let real = (oracle.ask(&old, &asked), oracle.ask(&new, &asked));
                    assert_eq!(real, said, "{name}: {asked:?}");
                    confirmed += asked.len();
                    different += 1;
                }
            }
        }
    }
    println!("{same} equivalent, {different} different, {open} not proved, {confirmed} witnesses");
    assert!(same > 0 && open * 100 <= same + different);
}

#[test]
#[ignore = "needs the corpus"]
fn reordering_rules_and_adding_a_comment_is_no_change() {
    for (name, old) in crate::common::corpus().into_iter().filter(|(_, body)| body.len() < 500_000)
    {
        let before = Report::new(&old, None, LIMITS);
        let lines: Vec<Line> = GOOGLE.lines(&old).collect();
        let is_rule = |line: &Line| line.kind == LineKind::Rule && line.number > 1;
        let runs = lines.chunk_by(|a, b| is_rule(a) && is_rule(b));
        let reversed = runs.flat_map(|run| run.iter().rev().map(|line| line.span.of(&old)));
        let new = reversed.chain([&b"# reviewed\n"[..]]).collect::<Vec<_>>().join(&b'\n');
        if before.document.regions.iter().all(|region| !region.kind.is_opaque())
            && before.document.markup.kind.is_none()
        {
            let after = Report::new(&new, None, LIMITS);
            let found = diff(&before, &after);
            assert!(
                found.is_complete() && !found.is_different(),
                "{name}: {:?}",
                found.new_findings
            );
        }
    }
}
