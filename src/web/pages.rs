//! The files of the site: the analyser, the lessons, their samples, the styles and the scripts.
//!
//! All pages lie in one folder and link by relative paths, so they work under any path of any host.

use std::collections::BTreeMap;
use std::error::Error;

use askama::Template;

use super::reply::{Problem, Reply};
use crate::lessons::{self, Experiment, LESSONS, Lesson, Question, Sample};
use crate::limits::DEFAULT_MAX_SIZE;
use crate::parser::PROFILES;
use crate::policy::crawlers::CRAWLERS;
use crate::report::html::shell;
use crate::report::lessons::{facts, preview, samples, sides};
use crate::words;

/// The Content-Security-Policy. Only the site's own files run, and nothing is sent elsewhere.
pub const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data:; media-src data: blob:; connect-src 'self'; \
    base-uri 'none'; form-action 'none'";

macro_rules! assets {
    ($($name:literal),*) => {
        &[$((concat!("assets/", $name), &[include_str!(concat!("assets/", $name))]),)*
          ("assets/report.css", &shell::STYLES),
          ("assets/report.js", &[shell::SCRIPT])]
    };
}

/// The path of each, and the parts that it is made of.
static ASSETS: &[(&str, &[&str])] = assets![
    "icon.svg",
    "analyser.css",
    "editor.css",
    "site.css",
    "actions.js",
    "api.js",
    "app.js",
    "dom.js",
    "editor.js",
    "history.js",
    "messages.js",
    "results.js",
    "sources.js",
    "storage.js",
    "transport.js",
    "worker.js"
];

/// Who answers the page's requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    /// `serve`, which can also fetch.
    Server,
    /// WebAssembly in the browser.
    Worker,
}

/// The files of the static site, by their paths. It needs the WebAssembly module besides.
pub fn static_files() -> Result<BTreeMap<String, Vec<u8>>, Box<dyn Error>> {
    let pages = ["index.html", "lessons.html"].map(str::to_owned).into_iter();
    let paths = (pages.chain(NumberedLesson::all().map(|lesson| lesson.path())))
        .chain(lessons::samples().into_iter().map(sample_path))
        .chain(ASSETS.iter().map(|&(path, _)| path.to_owned()));
    let file = |path: String| {
        let reply = get(&path, Transport::Worker, DEFAULT_MAX_SIZE)?;
        Ok((path, reply.body))
    };
    paths.map(file).collect()
}

pub fn get(path: &str, transport: Transport, max_size: usize) -> Result<Reply, Problem> {
    if let Some((_, parts)) = ASSETS.iter().find(|(own, _)| *own == path) {
        let media_type = match path.rsplit_once('.') {
            Some((_, "css")) => "text/css; charset=utf-8",
            Some((_, "svg")) => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        return Ok(Reply { media_type, body: parts.concat().into() });
    }
    if let Some(sample) = lessons::samples().into_iter().find(|it| sample_path(it) == path) {
        return Ok(Reply::bytes(sample.bytes()));
    }
    let html = match path {
        "" | "index.html" => Analyser { transport, max_size }.render(),
        "lessons.html" => Course.render(),
        _ => NumberedLesson::all().find(|it| it.path() == path).ok_or(Problem::NotFound)?.render(),
    };
    Ok(Reply { media_type: "text/html; charset=utf-8", body: html?.into() })
}

fn sample_path(sample: &Sample) -> String {
    format!("samples/{}", sample.name)
}

#[derive(Template)]
#[template(path = "analyser.html", config = "src/report/html/askama.toml")]
struct Analyser {
    transport: Transport,
    max_size: usize,
}

#[derive(Template)]
#[template(path = "course.html", config = "src/report/html/askama.toml")]
struct Course;

/// A lesson at its place in the course, which renders as its page.
#[derive(Template)]
#[template(path = "lesson.html", config = "src/report/html/askama.toml")]
pub struct NumberedLesson {
    pub number: usize,
    pub lesson: &'static Lesson,
}

impl NumberedLesson {
    fn all() -> impl Iterator<Item = Self> {
        (1..).zip(LESSONS).map(|(number, lesson)| Self { number, lesson })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| it.lesson.name == name)
    }

    pub fn path(&self) -> String {
        format!("lesson-{}.html", self.lesson.name)
    }

    fn previous(&self) -> Option<Self> {
        Self::all().find(|it| it.number + 1 == self.number)
    }

    fn next(&self) -> Option<Self> {
        Self::all().nth(self.number)
    }

    /// The address at which the analyser opens the sample of an experiment, and asks its question.
    fn in_analyser(&self, experiment: &Experiment) -> String {
        let (agents, url) = match experiment.question {
            Question::Parsers(url) | Question::Log { bait: url, .. } => (&["Googlebot"][..], url),
            Question::ParsersAs(ref agent, url) => (std::slice::from_ref(agent), url),
            Question::Crawlers(agents, url) => (agents, url),
        };
        let query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("sample", experiment.sample.name)
            .append_pair("lesson", self.lesson.name)
            .append_pair("agents", &agents.join(", "))
            .append_pair("urls", url)
            .finish();
        format!("index.html?{query}")
    }
}
