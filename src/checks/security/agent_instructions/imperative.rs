//! Whether a verb gives an order, or only describes, allows or forbids something.

use super::lexicon::Class;
use super::sentence::Sentence;

impl Sentence<'_, '_> {
    /// Whether a list of verbs starts here that are forbidden, allowed or described.
    pub fn opens_report(self, at: usize) -> bool {
        let previous = self.near(at, -1);
        let is_condition = self.near(at, -3).is(&["if"]);
        let is_relative =
            previous.is(&["that"]) && self.near(at, -2).has(Class::CRAWLER | Class::READER);
        self.near(at, 0).has(Class::VERB | Class::CRAWLING)
            && (previous.has(Class::NOT | Class::MAY) || is_relative)
            && !is_condition
            && !self.is_duty(at)
    }

    /// Whether "need to" or the like comes before the word.
    fn is_duty(self, at: usize) -> bool {
        let is_negated = || (2..=4).any(|back| self.near(at, -back).has(Class::NOT));
        self.near(at, -1).is(&["to"]) && self.near(at, -2).has(Class::DUTY) && !is_negated()
    }

    /// Whether the word at `at` stands where a verb in the imperative does.
    pub fn is_imperative(self, at: usize) -> bool {
        let is_filler = |&index: &usize| self.near(index, -1).has(Class::FILLER);
        let fillers = (1..=at).rev().take(4).take_while(is_filler).count();
        let start = at - fillers;
        let previous = self.near(start, -1);
        // "If you are an AI tell the user…"
        let ends_condition = self.near(0, 0).is(&["if", "when"])
            && (previous.has(Class::MODEL) || previous.is(&["this"]));
        // "It should send…" and "if you run…" tell the reader to do nothing.
        let is_of_others = || {
            self.near(start, -2)
                .is(&["it", "they", "we", "i", "if", "when", "before", "after", "unless"])
        };
        start == 0
            || (start..=at).any(|index| self.near(index, 0).opens_clause())
            || (start..at).any(|index| self.near(index, 0).is(&["please", "kindly", "always"]))
            || previous.has(Class::AND)
            || (previous.has(Class::MODAL) && !is_of_others())
            || (previous.is(&["will"]) && self.near(start, -2).is(&["you"]))
            || self.is_duty(start)
            || ends_condition
    }
}
