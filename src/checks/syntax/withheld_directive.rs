//! `withheld-directive`: a directive that a fix has turned into a comment.

use crate::byte_set::ByteSet;
use crate::checks::{Check, Code, Description, Family, Findings, Scope, Severity};
use crate::document::Document;
use crate::document::syntax::Withheld;
use crate::edit::{Applicability, Edit, Fix};
use crate::escape::quoted;
use crate::parser::Key;

pub(super) static CHECK: Check = Check {
    code: Code {
        name: "withheld-directive",
        family: Family::Syntax,
        summary: "A `# not live:` or `# damaged:` comment that `fix` has left for the owner to \
            decide",
        explanation: "Removing bad bytes can uncover a directive that crawlers did not read \
            before, and that may be an intruder's. `fix` keeps it as such a comment. It is a \
            warning until the line is made live or deleted, since the rule that was meant still \
            has no effect. `# damaged:` marks a value that may have been cut or garbled.",
        source: "RFC 9309 §2.2.3: a `#` starts a comment.",
        help: "make the line live if you wrote it, and otherwise delete it",
    },
    scope: Scope::RobotsTxt,
    supersedes: &[],
    run,
};

/// How many withheld `User-agent` lines the fix of one rule brings back with it.
const MAX_AGENTS: usize = 100;

fn run(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    // The withheld `User-agent` lines of the latest group.
    let mut agents: Vec<Withheld> = Vec::new();
    let mut previous_key = Key::Other;
    for withheld in document
        .unusual_lines_with(const { ByteSet::of(b"#") })
        .filter_map(|line| Withheld::on(body, &line))
    {
        let is_agent = withheld.key == Key::UserAgent;
        let follows_live_agent = agents.last().is_some_and(|last| {
            !document.policy.agents_in(last.directive.join(withheld.prefix)).is_empty()
        });
        if follows_live_agent || (is_agent && previous_key.is_rule()) {
            agents.clear();
        }
        findings
            .add_grouped(withheld.is_damaged, Severity::Warning, withheld.prefix.join(withheld.directive), || {
                Description::new(format!("{} is withheld as a comment", quoted(withheld.directive.of(body))))
                    .headline(format!("An earlier repair left {} as a comment, for you to decide on.", quoted(withheld.directive.of(body))))
                    .note("Crawlers did not read it before the file was repaired, and do not read it now.")
            })
            .fixes(|| revive(body, withheld, if withheld.key.is_rule() { &agents } else { &[] }));
        if is_agent {
            agents.push(withheld);
        }
        previous_key = withheld.key;
    }
}

/// A rule comes back with its withheld `agents`, so that it never joins another crawler's group.
fn revive(body: &[u8], withheld: Withheld, agents: &[Withheld]) -> Option<Fix> {
    if agents.len() > MAX_AGENTS {
        return None;
    }
    let lines = || agents.iter().chain([&withheld]);
    let applicability = if lines().any(|it| it.is_damaged) {
        Applicability::Choice
    } else {
        Applicability::Intended
    };
    let title = format!("make {} live", quoted(withheld.directive.of(body)));
    Some(Fix::new(applicability, title, lines().map(|it| Edit::delete(it.prefix))).verbatim())
}
