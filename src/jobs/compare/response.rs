//! Where the parsers' clients differ before the body is read: redirects, status, coding and type.

use super::agents::WGET;
use super::{Cause, Comparison, Disagreement, Recovered};
use crate::http::Response;
use crate::parser::{GOOGLE, PROFILES, Profile, REAL_PARSERS, Recoding};
use crate::policy::equivalence::with_origin;
use crate::policy::memory_estimate::fits_beside_another;
use crate::policy::{Delivery, Failure, Gap, Policy, Verdict, witness};
use crate::span::Span;

/// A client that loses the rules shows it on nearly any of them, so a few are enough to try.
const MAX_AGENTS: usize = 64;
const MAX_PATHS: usize = 64;

/// An agent and a path.
type Question = (String, String);

impl Comparison {
    /// Adds what the clients make of the `response` that carried `body`, and drops the
    /// disagreements about the body that have no effect with this response.
    #[must_use]
    pub fn with_response(
        mut self,
        body: &[u8],
        response: Option<&Response>,
        agent: Option<&str>,
    ) -> Self {
        let Some(response) = response else { return self };
        let fetch = |parser| Fetch { delivery: Delivery::to(parser, body, Some(response)), body };
        for recovered in &mut self.recovered {
            fetch(recovered.parser).revise(recovered);
        }
        let (google, fetches) = (fetch(&GOOGLE), PROFILES.map(fetch));
        self.disagreements.retain(|found| shows_over_http(found, google, &fetches));
        for parser in
            REAL_PARSERS.into_iter().filter(|it| agent.is_none_or(|agent| it.can_ask_as(agent)))
        {
            let other = fetch(parser);
            if !other.is_known() {
                self.extent.unknown_fetches += 1;
            } else if let Some(cause) = other.cause(google).filter(|_| google.is_known())
                && self.disagreements.iter().all(|it| it.cause != cause)
                && let Some(question) = other.witness(google, agent)
            {
                let ask = |fetch: &Fetch<'_>| {
                    let verdict = fetch.verdicts(std::slice::from_ref(&question)).pop()?;
                    Some((fetch.bare_parser(), verdict))
                };
                let verdicts = fetches.iter().filter_map(ask).collect();
                let (agent, url) = question;
                self.disagreements.push(Disagreement {
                    agent,
                    url,
                    verdicts,
                    cause,
                    span: Span::default(),
                    places: 1,
                });
            }
        }
        self.disagreements.sort_by_key(|found| found.cause);
        self
    }
}

/// Whether a parser that differs from Google's on the body is given that body, and so ends up with
/// another verdict than Google's client. Most clients never parse an error page.
fn shows_over_http(found: &Disagreement, google: Fetch<'_>, fetches: &[Fetch<'_>]) -> bool {
    let mut readers = fetches.iter().filter(|it| it.reads_body()).map(|it| it.delivery.parser);
    readers.any(|parser| {
        REAL_PARSERS.contains(&parser)
            && parser.can_ask_as(&found.agent)
            && found.verdict_of(parser) != found.verdict_of(&GOOGLE)
            && found.verdict_of(parser) != google.blanket()
    })
}

/// One client's fetch of the file.
#[derive(Clone, Copy)]
struct Fetch<'a> {
    delivery: Delivery<'a>,
    body: &'a [u8],
}

impl<'a> Fetch<'a> {
    fn bytes(self) -> &'a [u8] {
        self.delivery.other_bytes.unwrap_or(self.body)
    }

    fn reads_body(self) -> bool {
        self.delivery.is_read() && self.delivery.other_bytes.is_none()
    }

    fn is_known(self) -> bool {
        let Delivery { parser, other_bytes, gap, .. } = self.delivery;
        gap != Some(Gap::Elsewhere) && other_bytes.is_none_or(|it| fits_beside_another(parser, it))
    }

    fn blanket(self) -> Option<Verdict> {
        self.delivery.circumstances.blanket(self.delivery.parser).map(|it| it.verdict)
    }

    /// The parser as it would be without the response.
    fn bare_parser(self) -> &'static Profile {
        let parser = self.delivery.parser;
        PROFILES.into_iter().find(|&bare| bare == parser).unwrap_or(parser)
    }

    fn is_changed_by_media_type(self) -> bool {
        Recoding::of(self.delivery.parser, self.body) != Recoding::of(self.bare_parser(), self.body)
    }

    fn revise(self, recovered: &mut Recovered) {
        let Delivery { parser, other_bytes, circumstances, gap } = self.delivery;
        if self.is_known() && (other_bytes.is_some() || self.is_changed_by_media_type()) {
            *recovered = Recovered::of(&Policy::parse(parser, self.bytes()), self.bytes());
        }
        (recovered.blanket, recovered.gap) = (circumstances.blanket(parser), gap);
    }

    /// What in the response may make this client differ from Google's.
    fn cause(self, google: Self) -> Option<Cause> {
        let failures = [self, google].map(|fetch| fetch.delivery.circumstances.failure);
        if self.blanket() == google.blanket() && self.blanket().is_some() {
            None
        } else if failures.into_iter().flatten().any(|it| it != Failure::Undecodable) {
            Some(Cause::Redirects)
        } else if google.blanket().is_some() || (self.blanket().is_some() && failures[0].is_none())
        {
            Some(Cause::Status)
        } else if failures[0].is_some() || self.delivery.other_bytes.is_some() {
            Some(Cause::ContentCoding)
        } else {
            self.is_changed_by_media_type().then_some(Cause::MediaType)
        }
    }

    /// A question to which the two give different answers because of the response.
    fn witness(self, google: Self, agent: Option<&str>) -> Option<Question> {
        let mut questions = questions(&Policy::parse(&GOOGLE, self.body), agent);
        questions
            .extend(self::questions(&Policy::parse(self.delivery.parser, self.bytes()), agent));
        questions.retain(|(agent, _)| self.delivery.parser.can_ask_as(agent));
        let [ours, googles] = [self, google].map(|fetch| fetch.verdicts(&questions));
        // If both read the body, a verdict that is the same without the response is due to the body.
        let bare = (self.reads_body() && google.reads_body())
            .then(|| verdicts(&Policy::parse(self.bare_parser(), self.body), &questions));
        let shows =
            |&n: &usize| ours[n] != googles[n] && bare.as_ref().is_none_or(|it| it[n] != ours[n]);
        let best = (0..questions.len()).filter(shows).min_by_key(|&n| questions[n].1.len())?;
        Some(questions.swap_remove(best))
    }

    /// Empty if the evidence does not reach.
    fn verdicts(self, questions: &[Question]) -> Vec<Verdict> {
        match self.blanket() {
            _ if !self.is_known() => Vec::new(),
            Some(verdict) => vec![verdict; questions.len()],
            None => verdicts(&Policy::parse(self.delivery.parser, self.bytes()), questions),
        }
    }
}

fn verdicts(policy: &Policy<'_>, questions: &[Question]) -> Vec<Verdict> {
    let by_agent = questions.chunk_by(|a, b| a.0 == b.0);
    let verdicts = by_agent.flat_map(|questions| {
        let selection = policy.select(&questions[0].0);
        questions.iter().map(move |(_, path)| selection.decide(&with_origin(path)).verdict)
    });
    verdicts.collect()
}

/// For each agent, the root, and a path for each of its first rules.
fn questions(policy: &Policy<'_>, agent: Option<&str>) -> Vec<Question> {
    let closing =
        policy.groups.iter().filter(|it| policy.rules_of(it).iter().any(|rule| !rule.allows));
    let names = closing.filter_map(|group| policy.agents_of(group).first());
    let names = names.map(|line| String::from_utf8_lossy(line.token()).into_owned());
    let agents: Vec<String> = agent.map_or_else(
        || {
            [WGET.to_owned()]
                .into_iter()
                .chain(names.filter(|it| !it.is_empty()))
                .take(MAX_AGENTS)
                .collect()
        },
        |agent| vec![agent.to_owned()],
    );
    let mut questions = Vec::new();
    for agent in agents {
        let selection = policy.select(&agent);
        let of_kind = |allows| {
            selection
                .rules()
                .filter(move |it| it.allows == allows && it.can_match())
                .take(MAX_PATHS)
        };
        let paths = of_kind(false)
            .chain(of_kind(true))
            .flat_map(|rule| witness::filled(&rule.pattern, b'Z'));
        let paths = ["/".to_owned()].into_iter().chain(paths).flat_map(|path| {
            [path.strip_suffix('Z').map(str::to_owned), Some(path)].into_iter().flatten()
        });
        let sent =
            paths.filter_map(|path| super::paths::as_sent(&path)).filter(|it| it != "/robots.txt");
        questions.extend(sent.map(|path| (agent.clone(), path)));
    }
    questions
}
