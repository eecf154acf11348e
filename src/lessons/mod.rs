//! Common claims about robots.txt, such as that a WAV file can be one, each tested by experiments.
//!
//! A lesson's text is fixed, but what the parsers do with its samples is always computed.
//!
//! ```
//! use robotscope::lessons::Lesson;
//!
//! let experiment = &Lesson::named("poem").unwrap().experiments[0];
//! for observation in experiment.run().observations {
//!     println!("{}: {} ({})", observation.who, observation.outcome, observation.reason);
//! }
//! ```

mod claims;
mod run;
mod samples;

pub use claims::LESSONS;
pub use run::{Observation, Outcome};

/// Who started it, and what each side has right.
pub const INTRODUCTION: &str = "John Mueller of Google serves a playable WAV file as his \
    robots.txt, and argued that the standard ignores what it does not understand. The Crawl Tool \
    answered that the standard says no such thing, and that getting past one tolerant parser is \
    not compliance. Each is partly right. These lessons take the claims of that debate, and some \
    that keep them company, and try each on real bytes.";

/// A claim, and the experiments that test it.
#[derive(Debug)]
pub struct Lesson {
    /// The name that `explain` takes.
    pub name: &'static str,
    /// What people say.
    pub claim: &'static str,
    /// What is right about it.
    pub right: &'static str,
    /// What is wrong about it.
    pub wrong: &'static str,
    /// What RFC 9309 says.
    pub clause: &'static str,
    /// The public pages on which the claim, or what is said of a crawler, can be found.
    pub sources: &'static [&'static str],
    /// The samples, and what is asked of each.
    pub experiments: &'static [Experiment],
}

impl Lesson {
    /// The lesson with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        LESSONS.iter().find(|lesson| lesson.name.eq_ignore_ascii_case(name))
    }
}

/// One question about one sample.
#[derive(Debug)]
pub struct Experiment {
    /// What is tried.
    pub caption: &'static str,
    /// The file that it is tried on.
    pub sample: &'static Sample,
    /// What is asked.
    pub question: Question,
}

/// A sample file, which can be saved for a class.
#[derive(Debug)]
pub struct Sample {
    /// Its file name. One that ends in `.http` is a saved response.
    pub name: &'static str,
    make: fn() -> Vec<u8>,
}

impl Sample {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        (self.make)()
    }
}

/// What an experiment asks.
#[derive(Clone, Copy, Debug)]
pub enum Question {
    /// What each parser tells [`AGENT`] about this path.
    Parsers(&'static str),
    /// What each parser that can ask under this name tells it about this path.
    ParsersAs(&'static str, &'static str),
    /// What these crawlers do about this path, by their documentation.
    Crawlers(&'static [&'static str], &'static str),
    /// Who in this log broke the rules or took the bait, and who was really Googlebot.
    Log {
        /// The access log.
        log: &'static Sample,
        /// The addresses that stand for Googlebot's.
        ranges: &'static Sample,
        /// The path that only the rules mention.
        bait: &'static str,
    },
}

/// Who asks the parsers. It is the one name that all of them can ask under, and no sample names it.
pub const AGENT: &str = "Wget";

/// Every sample that the lessons use, once.
pub fn samples() -> Vec<&'static Sample> {
    let mut all: Vec<&Sample> = Vec::new();
    for experiment in LESSONS.iter().flat_map(|lesson| lesson.experiments) {
        all.push(experiment.sample);
        if let Question::Log { log, ranges, .. } = experiment.question {
            all.extend([log, ranges]);
        }
    }
    all.sort_by_key(|sample| sample.name);
    all.dedup_by_key(|sample| sample.name);
    all
}
