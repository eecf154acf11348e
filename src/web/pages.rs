//! The pages: the analyser, the lessons and their samples.

use askama::Template;
use hyper::StatusCode;

use super::reply::{Problem, Reply, SHELL};
use crate::lessons::{self, Experiment, LESSONS, Lesson, Question};
use crate::parser::PROFILES;
use crate::policy::crawlers::CRAWLERS;
use crate::report::lessons::{facts, preview, sides};
use crate::{http, words};

#[derive(Template)]
#[template(path = "analyser.html", config = "src/report/html/askama.toml")]
struct Analyser {
    max_size: usize,
}

#[derive(Template)]
#[template(path = "course.html", config = "src/report/html/askama.toml")]
struct Course;

#[derive(Template)]
#[template(path = "lesson.html", config = "src/report/html/askama.toml")]
struct LessonPage {
    lesson: &'static Lesson,
    next: Option<&'static Lesson>,
}

pub fn get(path: &str, max_size: usize) -> Result<Reply, Problem> {
    let missing = || Problem::new(StatusCode::NOT_FOUND, "There is no such page.");
    let steps: Vec<&str> = path.split('/').filter(|step| !step.is_empty()).collect();
    match steps[..] {
        [] => page("Analyser", &Analyser { max_size }),
        ["lessons"] => page("Lessons", &Course),
        ["lessons", name] => {
            let mut from_it = LESSONS.iter().skip_while(|lesson| lesson.name != name);
            let lesson = from_it.next().ok_or_else(missing)?;
            page(lesson.claim, &LessonPage { lesson, next: from_it.next() })
        }
        ["samples", name] => {
            let sample = lessons::samples().into_iter().find(|sample| sample.name == name);
            Ok(Reply::bytes(sample.ok_or_else(missing)?.bytes()))
        }
        _ => Err(missing()),
    }
}

fn page(title: &str, body: &impl Template) -> Result<Reply, Problem> {
    Ok(Reply::page(SHELL.around(&title, body).render()?))
}

/// The address at which the analyser opens the sample of an experiment, and asks its question.
fn in_analyser(experiment: &Experiment) -> String {
    let (agent, url) = match experiment.question {
        Question::Parsers(url) | Question::Log { bait: url, .. } => (None, url),
        Question::Crawlers(agents, url) => (agents.last(), url),
    };
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([("sample", experiment.sample.name), ("urls", url)]);
    format!("/?{}", query.extend_pairs(agent.map(|agent| ("agent", agent))).finish())
}
