//! From `User-Agent` headers to names and their rules, in bounded memory.

use std::collections::HashMap;
use std::rc::Rc;

use crate::escape;
use crate::policy::crawlers::{Caller, CallerKind, Crawler};
use crate::policy::{Chosen, Circumstances, Policy, Visit};

/// Beyond this many names, those that get the rules for `*` share one, so no verdict changes.
pub const MAX_NAMES: usize = 10_000;

/// The name that they share.
pub const OTHERS: &str = "(others)";

/// The cache of headers is cleared when it reaches this many bytes.
const CACHE_SIZE: usize = 4 << 20;

/// A name that clients use.
#[derive(Debug)]
pub struct Agent {
    /// Its token, escaped.
    pub name: String,
    /// Whether it is a crawler, to which robots.txt applies.
    pub kind: CallerKind,
    /// Its row in the crawler table, or that of the crawler that it is a variant of.
    pub crawler: Option<&'static Crawler>,
}

/// Every name so far, with the rules that it gets.
#[derive(Debug)]
pub(super) struct AgentTable<'p> {
    policy: &'p Policy<'p>,
    circumstances: Circumstances,
    /// The file as another parser reads it, for the crawlers that are known to run that one.
    pub own_parser: Option<(&'p Policy<'p>, Circumstances)>,
    pub rows: Vec<(Rc<Agent>, Rc<Visit<'p>>)>,
    by_name: HashMap<(String, CallerKind), usize>,
    by_header: HashMap<Box<[u8]>, usize>,
    cached_bytes: usize,
    /// The rules for `*`, shared by all agents that neither the file nor the crawler table names.
    default_visit: Option<Rc<Visit<'p>>>,
}

impl<'p> AgentTable<'p> {
    pub fn new(policy: &'p Policy<'p>, circumstances: Circumstances) -> Self {
        let (by_name, by_header) = (HashMap::new(), HashMap::new());
        let rows = Vec::new();
        Self {
            policy,
            circumstances,
            own_parser: None,
            rows,
            by_name,
            by_header,
            cached_bytes: 0,
            default_visit: None,
        }
    }

    /// The index in `rows` of the agent that sends this header.
    pub fn index_of(&mut self, header: &[u8]) -> usize {
        if let Some(&known) = self.by_header.get(header) {
            return known;
        }
        let index = self.insert(Caller::of(&String::from_utf8_lossy(header)));
        self.cached_bytes += header.len() + size_of::<(Box<[u8]>, usize)>();
        if self.cached_bytes > CACHE_SIZE {
            self.by_header.clear();
            self.cached_bytes = 0;
        }
        self.by_header.insert(header.into(), index);
        index
    }

    fn insert(&mut self, Caller { name: token, kind }: Caller<'_>) -> usize {
        let name = escape::excerpt(token, 60).to_string();
        let key = (name.to_ascii_lowercase(), kind);
        if let Some(&known) = self.by_name.get(&key) {
            return known;
        }
        let has_token =
            !matches!(kind, CallerKind::Browser | CallerKind::Unknown) && token != OTHERS;
        let visit = |token| {
            let own = self.own_parser.filter(|(it, _)| it.profile == Crawler::parser_for(token));
            let (policy, circumstances) = own.unwrap_or((self.policy, self.circumstances));
            Rc::new(Visit::new(policy, token, circumstances))
        };
        let own = has_token.then(|| visit(token));
        let own = own.filter(|own| {
            matches!(own.selection.chosen, Chosen::ByName(_)) && own.fallback.is_none()
        });
        let crawler = Crawler::by_family(token).filter(|_| kind != CallerKind::Program);
        let is_over_limit = has_token && self.rows.len() >= MAX_NAMES;
        let visit = match (own, crawler) {
            // A program that the file names counts as a crawler.
            (Some(_), _) if kind == CallerKind::Program => {
                return self.insert(Caller { name: token, kind: CallerKind::Crawler });
            }
            (Some(own), _) => own,
            (None, Some(crawler)) if is_over_limit && crawler.token != token => {
                return self.insert(Caller { name: crawler.token, kind });
            }
            (None, Some(crawler)) => visit(crawler.token),
            (None, None) if is_over_limit => return self.insert(Caller { name: OTHERS, kind }),
            (None, None) => Rc::clone(self.default_visit.get_or_insert_with(|| visit("*"))),
        };
        self.by_name.insert(key, self.rows.len());
        self.rows.push((Rc::new(Agent { name, kind, crawler }), visit));
        self.rows.len() - 1
    }
}
