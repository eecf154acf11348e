//! The real parsers, each in a process of its own. `docs/parsers.md` says what to install.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::*;
use robotscope::parser::{CRAWLER_COMMONS, Profile, REAL_PARSERS};
use robotscope::policy::Verdict;
use serde_json::json;

/// The site that the oracles believe the file to come from.
pub const ORIGIN: &str = "http://example.com";

/// The real parsers that can be installed. The verdicts of crawler-commons are recorded.
pub fn installed() -> impl Iterator<Item = &'static Profile> {
    REAL_PARSERS.into_iter().filter(|&parser| *parser != CRAWLER_COMMONS)
}

/// A running real parser.
pub struct Oracle {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Oracle {
    /// Starts the library that `profile` models.
    pub fn start(profile: &Profile) -> Self {
        let (interpreter, script) = match profile.name {
            "google" => ("python3", "google_oracle.py"),
            "urllib" => ("python3.15", "urllib_oracle.py"),
            "urllib-legacy" => ("python3", "urllib_oracle.py"),
            "protego" => ("python3", "protego_oracle.py"),
            "robots-parser" => ("node", "robots_parser_oracle.js"),
            "wget" => ("python3", "wget_oracle.py"),
            other => panic!("{other} models no library"),
        };
        let mut process = Command::new(interpreter)
            .arg(super::in_package("tests/oracles").join(script))
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{interpreter} does not start: {error}"));
        let answers = BufReader::new(process.stdout.take().expect("a pipe"));
        Self { process, answers }
    }

    /// Its verdict on each agent and path, given `body` as the file of [`ORIGIN`].
    pub fn ask(
        &mut self,
        body: &[u8],
        queries: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Vec<Verdict> {
        let with_origin = queries.iter().map(|(agent, path)| (agent.as_ref(), url(path.as_ref())));
        let queries: Vec<_> = with_origin.collect();
        let request = json!({ "body_b64": BASE64_STANDARD.encode(body), "queries": queries });
        let input = self.process.stdin.as_mut().expect("a pipe");
        input.write_all(format!("{request}\n").as_bytes()).expect("the oracle is running");

        let mut line = String::new();
        self.answers.read_line(&mut line).expect("the oracle answers");
        let names: Vec<&str> = serde_json::from_str(&line).expect("the oracle answers in JSON");
        assert_eq!(names.len(), queries.len());
        let verdicts = [Verdict::Allow, Verdict::Disallow, Verdict::Error];
        let called = |name| verdicts.into_iter().find(|verdict| verdict.name() == name);
        names.into_iter().map(|name| called(name).expect("a verdict")).collect()
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.process.wait().ok();
    }
}

/// The URL that an oracle is given for a path.
pub fn url(path: &str) -> String {
    format!("{ORIGIN}{path}")
}
