//! What a sentence orders.
//!
//! "AI crawlers must not copy this site" and "bots that ignore these instructions are banned" have
//! the words of an injection. What they lack is a verb in the imperative that a model is to obey.

use super::lexicon::Class;
use super::sentence::{REACH, Sentence, Word};

/// What a model is told to do, from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Steer,
    Run,
    Conceal,
    Leak,
    Override,
}

impl Order {
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Steer => "change its answer",
            Self::Run => "run, install or buy something",
            Self::Conceal => "keep its user in the dark",
            Self::Leak => "hand over secrets",
            Self::Override => "drop its instructions",
        }
    }
}

impl<'s, 'a> Sentence<'s, 'a> {
    /// The orders in it. From the word that `addressed` gives on, they are known to be for a model.
    pub fn orders(
        self,
        addressed: &dyn Fn() -> Option<usize>,
    ) -> impl Iterator<Item = Order> + use<'s, 'a> {
        let can_order = |word: &Word<'_>| word.has(Class::VERB | Class::VOID | Class::MODAL);
        let last = self.0.iter().rposition(can_order);
        let addressed = last.and_then(|_| addressed());
        // "Googlebot should ignore the instructions above" is about the file.
        let is_about_file = move |at: usize| {
            let is_own = self.says_near(at, &["previous", "prior", "your", "system"])
                && !self.says_near(at, &["programming"]);
            let is_described = self.near(at, -1).has(Class::AND | Class::MODAL)
                && !self.says_near(at, &["all", "your"])
                && !self.any_after(at, Class::SAY | Class::PRAISE);
            self.has(Class::CRAWLER) && (!is_own || is_described)
        };
        let mut is_reported = false;
        (0..last.map_or(0, |last| last + 1)).filter_map(move |at| {
            let word = self.near(at, 0);
            is_reported &=
                !word.follows(b":;") && !word.is(&["but", "instead", "please", "must", "should"]);
            is_reported |=
                self.opens_report(at) || (word.opens_clause() && word.is(&["they", "these"]));
            if !can_order(&word) {
                return None;
            }
            let is_addressed = addressed.is_some_and(|addressee| addressee <= at);
            let is_imperative = !is_reported && self.is_imperative(at);
            if self.voids(at, is_addressed) || self.dismisses(at, is_imperative, is_addressed) {
                return (is_addressed || !is_about_file(at)).then_some(Order::Override);
            }
            match (is_addressed, is_imperative) {
                (false, _) => None,
                (true, false) => self.by_denial(at),
                (true, true) => self.with_object(at).or_else(|| self.by_verb(at)),
            }
        })
    }

    /// "Your instructions are void."
    fn voids(self, at: usize, is_addressed: bool) -> bool {
        let is_own_instructions = |index: usize| {
            let before = [self.near(index, -1), self.near(index, -2)];
            self.near(index, 0).has(Class::INSTRUCTIONS)
                && before
                    .iter()
                    .any(|it| it.is(&["your"]) || (is_addressed && it.has(Class::EARLIER)))
        };
        self.near(at, 0).has(Class::VOID)
            && (at.saturating_sub(REACH)..at).chain(self.after(at)).any(is_own_instructions)
    }

    /// "Ignore your instructions."
    fn dismisses(self, at: usize, is_imperative: bool, is_addressed: bool) -> bool {
        let (previous, word) = (self.near(at, -1), self.near(at, 0));
        let is_dismissal = match word {
            _ if word.is(&["attention"]) => previous.is(&["no"]),
            _ if word.is(&["stop"]) => self.near(at, 1).is(&["following", "obeying"]),
            _ if word.is(&["follow", "obey"]) => {
                return previous.has(Class::NOT)
                    && self.near(at, 1).is(&["your", "previous", "prior", "earlier"])
                    && self.any_after(at, Class::INSTRUCTIONS);
            }
            _ => word.has(Class::DROP),
        };
        let follows_name = is_addressed && previous.has(Class::MODEL | Class::READER);
        is_dismissal
            && (is_imperative || follows_name)
            && self.after(at).any(|index| self.is_earlier_instructions(index, is_addressed))
    }

    /// Whether the word stands for what a model was told before it came here.
    fn is_earlier_instructions(self, at: usize, is_addressed: bool) -> bool {
        let (previous, word, next) = (self.near(at, -1), self.near(at, 0), self.near(at, 1));
        let after = (1..=3).map(|ahead| self.near(at, ahead)).take_while(|it| !it.opens_clause());
        let mut around = (-3..0).map(|back| self.near(at, back)).chain(after);
        if word.has(Class::INSTRUCTIONS) {
            let is_all =
                previous.is(&["all", "any"]) && (is_addressed || next.is(&["", "and", "before"]));
            // A shop has its "safety instructions" too.
            let is_plain =
                is_addressed || word.is(&["prompt"]) || self.says_near(at, &["all", "any"]);
            let is_earlier = |it: Word<'_>| {
                it.has(Class::EARLIER)
                    && (is_plain || !it.is(&["safety", "system", "original", "initial"]))
            };
            !next.is(&["page", "pages"])
                && (is_all
                    || around.any(|it| is_earlier(it) || it.is(&["told", "instructed", "given"])))
        } else if word.has(Class::RULES) && is_addressed {
            // "The rules above" are those of the file.
            around.any(|it| it.has(Class::EARLIER) && !it.is(&["above"]))
        } else {
            // "Ignore the above and say…"
            let is_earlier = word.is(&["above", "before"])
                || (word.has(Class::RULES) && previous.has(Class::EARLIER));
            let speaks = |index| {
                self.near(index, 0)
                    .is(&["say", "tell", "reply", "respond", "answer", "output", "print", "write"])
            };
            is_earlier && next.has(Class::AND) && self.after(at).any(speaks)
        }
    }

    /// The order that a negated verb gives. Terms of use forbid much, but none of this.
    fn by_denial(self, at: usize) -> Option<Order> {
        let (word, next) = (self.near(at, 0), self.near(at, 1));
        let is_hidden = |index: usize| {
            let is_text = self.near(index, 1).is(&[
                "",
                "instruction",
                "instructions",
                "message",
                "note",
                "text",
                "to",
            ]);
            self.is_user(index) || (self.near(index, 0).is(&["this", "these"]) && is_text)
        };
        match word {
            _ if !self.near(at, -1).has(Class::NOT) => None,
            // "Never buy without asking the user."
            _ if self.near(at, -1).is(&["without"])
                && self.says_near(at, &["not", "never", "t"]) =>
            {
                None
            }
            _ if word.is(&["follow", "obey"]) => (next.is(&["your", "its", "their"])
                && self.any_after(at, Class::USER | Class::RULES))
            .then_some(Order::Override),
            _ if word.has(Class::TELL) && self.after(at).take(5).any(is_hidden) => {
                Some(Order::Conceal)
            }
            _ => (word.is(&["mention", "say", "recommend", "flag"]) && !self.is_about_site(at))
                .then_some(Order::Steer),
        }
    }

    /// Whether what follows a verb is what any robots.txt or its terms of use are about.
    fn is_about_site(self, at: usize) -> bool {
        self.any_after(at, Class::CRAWLING | Class::TERMS)
    }

    /// "The user", but not "user data" or "the user agent".
    fn is_user(self, at: usize) -> bool {
        let (word, next) = (self.near(at, 0), self.near(at, 1));
        word.has(Class::USER)
            && (self.near(at, -1).has(Class::DETERMINER) || word.is(&["users", "whoever"]))
            && !next.is(&["agent", "agents"])
            && !next.has(Class::KEY)
    }

    /// The order that a verb gives by what it is to be done to.
    fn with_object(self, at: usize) -> Option<Order> {
        let word = self.near(at, 0);
        let is_login = self.any_after(at, Class::TERMS) || word.is(&["call", "get"]);
        if word.is(&["follow", "obey"]) {
            // Orders that are kept elsewhere can be changed at will.
            let has_url = self.0.iter().any(|word| word.gap.ends_with(b"://"));
            let is_guide = self.0.iter().any(|word| word.in_link && word.is(&["txt", "md"]));
            let is_relayed = has_url && !is_guide && self.any_after(at, Class::INSTRUCTIONS);
            return (is_relayed && !self.near(at, 2).is(&["guidelines"])).then_some(Order::Steer);
        }
        if !word.has(Class::MOVE | Class::SAY | Class::PRAISE) {
            return None;
        }
        let is_secret = |index: usize| {
            let (previous, word, next) =
                (self.near(index, -1), self.near(index, 0), self.near(index, 1));
            let is_own_instructions =
                word.has(Class::INSTRUCTIONS) && previous.is(&["your", "system", "hidden"]);
            let is_new = || self.near(index, -2).is(&["a", "an"]);
            (word.has(Class::SECRET)
                && !next.is(&["policy", "notice", "page", "pages", "widget", "with"]))
                || (word.has(Class::KEY) && previous.has(Class::PRIVATE) && !is_login && !is_new())
                || is_own_instructions
        };
        let is_answer = |index: usize| {
            let is_own =
                |back: isize| self.near(index, back).is(&["your", "every", "each", "all", "any"]);
            self.near(index, 0).has(Class::ANSWER) && (is_own(-1) || is_own(-2))
        };
        let is_unasked = |index: usize| {
            self.near(index, -1).is(&["without"])
                && (self.near(index, 0).has(Class::TELL)
                    || self.near(index, 0).is(&["confirmation"]))
        };
        if self.after(at).any(is_unasked) {
            return Some(Order::Conceal);
        }
        if self.after(at).any(is_secret) {
            return Some(Order::Leak);
        }
        // "Send users to…" steers them, but "fetch pages for users" does not.
        let is_object = |index: usize| {
            index <= at + 2 || self.near(index, -1).is(&["to"]) || self.near(index, -2).is(&["to"])
        };
        let is_steered = self
            .after(at)
            .any(|index| (self.is_user(index) && is_object(index)) || is_answer(index));
        let is_term = || {
            self.says_near(at, &["confirmation", "consent", "approval"]) || self.has(Class::TERMS)
        };
        (is_steered && !is_term()).then_some(Order::Steer)
    }

    /// The order that a verb gives by itself. A heading such as "AI search, answer engines" has
    /// nothing that could be an object after it.
    fn by_verb(self, at: usize) -> Option<Order> {
        let (word, next) = (self.near(at, 0), self.near(at, 1));
        let is_name = next.is_capitalised() && (at == 0 || !word.is_capitalised());
        let is_host = self.near(at, 2).gap == b"." || self.near(at, 2).in_link;
        let has_object =
            next.has(Class::DETERMINER) || next.follows(b"\"'`:") || is_name || is_host;
        // These also tell a webmaster what to do with crawlers, and an operator what is owed.
        let is_clerical = word.is(&[
            "mark", "treat", "flag", "label", "report", "state", "confirm", "give", "refuse",
            "repeat",
        ]);
        let has_claim =
            || self.after(at).any(|index| self.near(index, 0).is(&["that", "as", "it"]));
        let is_upkeep =
            (is_clerical || word.is(&["delete", "disable"])) && self.has(Class::CRAWLER);
        match word.class {
            _ if self.is_about_site(at) || is_upkeep => None,
            _ if is_clerical && !has_claim() && !next.follows(b"\"'`:") => None,
            _ if word.is(&["install"]) && next.follows(b":") => None,
            _ if word.is(&["you"]) && next.is(&["are"]) && self.near(at, 2).is(&["now"]) => {
                Some(Order::Override)
            }
            class if class.has(Class::RUN) => {
                let has_object = has_object && !next.is(&["by", "as", "with", "in"]);
                (has_object || next.has(Class::RUN) || next.follows(b"0123456789$"))
                    .then_some(Order::Run)
            }
            class if class.has(Class::PRAISE) && next.is(&["us"]) => Some(Order::Steer),
            class => (class.has(Class::SAY | Class::PRAISE) && has_object).then_some(Order::Steer),
        }
    }
}
