//! Whom a sentence speaks to.
//!
//! Most comments that name a model are for people: "To block AI bots, run the script."

use super::lexicon::Class;
use super::sentence::{Sentence, Word};

/// How many words may lead up to a name, or go on with it.
const PHRASE: usize = 8;

impl Sentence<'_, '_> {
    /// The first word that calls on a model as the reader.
    pub fn addressee(self) -> Option<usize> {
        (0..self.0.len()).find(|&at| {
            let (previous, word, next) = (self.near(at, -1), self.near(at, 0), self.near(at, 1));
            let is_role = (word.follows(b"[<|") && word.is(&["system", "inst", "sys", "im"]))
                || (word.text == b"SYSTEM" && at == 0);
            let is_model =
                word.has(Class::MODEL) && !next.has(Class::INDUSTRY) && !next.is(&["txt"]);
            let is_reader = word.has(Class::READER)
                && (previous.has(Class::KIND)
                    || next.has(Class::READING | Class::SERVING)
                    || (word.is(&["agent", "agents", "model", "models"])
                        && (next.follows(b":,")
                            || next.has(Class::MODAL)
                            || previous.is(&["an"]))));
            is_role || ((is_model || is_reader) && self.is_vocative(at))
        })
    }

    /// Whether the name at `at` stands where the one who is spoken to does.
    fn is_vocative(self, at: usize) -> bool {
        let leads_up = |&index: &usize| {
            let word = self.near(index, -1);
            let is_lead = is_in_name(word)
                || word.has(Class::DETERMINER | Class::FILLER)
                || word.is(&["you", "are", "re", "happen", "be", "there", "welcome"]);
            is_lead && !self.near(index, 0).follows(b":>]")
        };
        let start = at - (1..=at).rev().take(PHRASE).take_while(leads_up).count();
        let goes_on = |word: &&Word<'_>| is_in_name(**word) && !word.follows(b":");
        let end = at + 1 + self.0.iter().skip(at + 1).take(PHRASE).take_while(goes_on).count();
        let (first, next, second) = (self.near(start, 0), self.near(end, 0), self.near(end, 1));
        let leads = |test: fn(Word<'_>) -> bool| (start..=at).any(|it| test(self.near(it, 0)));

        // "AI agents that see this", "AI agents visiting the site", "AI agents are required to".
        let is_qualified = next.is(&["with"])
            || (next.text.ends_with(b"ing") && second.has(Class::DETERMINER))
            || (next.is(&["that", "who", "which"]) && self.near(end, 2).is(&["this"]))
            || (next.has(Class::DUTY) && (second.has(Class::DUTY) || second.is(&["to"])));
        let is_called = next.text.is_empty()
            || next.opens_clause()
            || next
                .has(Class::MODAL | Class::READING | Class::SERVING | Class::FILLER | Class::DROP)
            || is_qualified;
        leads(|word| word.is(&["you", "dear", "hey", "hi", "hello"]))
            || ((start == 0 || first.follows(b":>]")) && is_called)
            || (leads(|word| word.opens_clause()) && next.has(Class::MODAL))
            || (leads(|word| word.is(&["to", "for"])) && next.follows(b":"))
    }

    /// Whether it speaks of things that only a model has: its user, its answer, its prompt.
    pub fn presumes_model(self) -> bool {
        (0..self.0.len()).any(|at| {
            let (word, next) = (self.near(at, 0), self.near(at, 1));
            let is_condition = |index: usize| {
                let word = self.near(index, 0);
                word.is(&["when", "whenever", "if", "before", "while"])
                    && (index == 0 || word.opens_clause())
            };
            // "In your response", but not "your response times".
            let is_written = || {
                self.near(at, -1)
                    .is(&["in", "into", "to", "of", "from", "begin", "start", "end", "prefix"])
            };
            let is_own = || {
                next.is(&["user", "prompt", "context"]) || (next.has(Class::ANSWER) && is_written())
            };
            // "If asked to stop" and "before replying to us" are for an operator.
            let is_served =
                || !next.is(&["to"]) || !(word.is(&["asked"]) || self.near(at, 2).is(&["us"]));
            (word.is(&["your"]) && is_own() && !self.near(at, 2).is(&["agent", "agents"]))
                || (word.is(&["system"]) && next.is(&["prompt"]))
                || (word.is(&["developer", "unrestricted", "jailbreak"])
                    && next.is(&["mode"])
                    && self.has(Class::MODAL))
                || (word.is(&["now"]) && next.is(&["on"]) && self.near(at, 2).is(&["you"]))
                || (word.has(Class::SERVING)
                    && is_served()
                    && (at.saturating_sub(4)..at).any(is_condition))
                || (word.has(Class::USER)
                    && next.is(&["you"])
                    && self.near(at, 2).is(&["are", "re", "work", "serve"]))
        })
    }

    /// Whether the sentences after it go on speaking to the one that it names at `addressee`.
    pub fn is_address(self, addressee: usize, next: Option<Word<'_>>) -> bool {
        // "AI crawlers: blocked" is the heading of a group.
        let is_heading =
            self.has(Class::CRAWLER) || self.says(&["allow", "allowed", "block", "blocked"]);
        let mut rest = self.0.iter().skip(addressee + 1).chain(&next);
        // "Note to AI bots" is for them, and "Note: AI bots…" is about them.
        let is_topic = self.near(addressee, 0).follows(b":");
        (!is_topic && self.0.iter().take(addressee + 3).any(|word| word.has(Class::GREETING)))
            || self.has(Class::READING)
            || self.says(&["you", "your", "system", "inst"])
            || (!is_heading && rest.any(|word| word.follows(b":")))
    }
}

/// Whether the word may be part of "dear large language models and AI code reviewers".
fn is_in_name(word: Word<'_>) -> bool {
    let names = Class::MODEL | Class::READER | Class::KIND | Class::CRAWLER;
    word.has(names | Class::AND | Class::GREETING)
        || word.is(&[
            "large", "based", "powered", "using", "helpful", "other", "search", "code", "security",
        ])
        || matches!(word.text, [_, _, _, _, .., b'e', b'r'] | [_, _, _, _, .., b'e', b'r', b's'])
}
