//! Every lesson runs and shows what it says, and `embed` builds what the lessons use.

use std::process::Command;

use crate::common::oracle::{self, Oracle};
use crate::common::{in_package, robotscope};
use robotscope::jobs::embed::{Options, Refusal, embed};
use robotscope::lessons::{AGENT, Experiment, LESSONS, Observation, Question};
use robotscope::parser::{GOOGLE, PROFILES};
use robotscope::policy::Verdict;
use robotscope::policy::url::request_target;

/// For each experiment, the outcome for each who asks. Parsers are in the order of `PROFILES`.
/// A test below confirms the columns of the parsers that can be installed.
const EXPECTED: [(&str, &[&str]); 17] = [
    ("unknown-content", &["DDDDDDDD", "AAAAAAAA"]),
    ("poem", &["DDDADDDD", "AAAAAAAA"]),
    ("wav", &["DDDEDDDD"]),
    ("guards", &["DDDEDDDD", "AAAEAAAA", "AAAAADAA", "DDDDDDDD", "DDDDDDDD"]),
    ("media-type", &["DDDEDDDD", "DDDEDDDD", "DDDEDDDD", "AAAAAAAD"]),
    ("placement", &["DDDEDDDD", "ADDEDDDD", "DAAAAAAA"]),
    ("re-encoding", &["DDDEDDDD", "AAAEAAAA"]),
    ("validators", &["DAAADAAD", "DAAADDAD"]),
    ("ascii-art", &["DDDDDDDD", "DDDDDDDD"]),
    ("plain-english", &["AAAAAAAA"]),
    ("emoji", &["AADDDDD", "AAAAAAAA"]),
    ("non-english", &["DDDDDDDD", "AAAEDAAA", "AAAEDAAA"]),
    ("layers", &["AAAEAAAA", "AAAAAAAA", "AAAAAAAA", "AAAEAAAD", "DDDDDDDD"]),
    ("star", &["DAAA"]),
    ("hiding", &["DDA", "A", "AD"]),
    ("error-pages", &["AAAADDAA", "AADDAAAA", "DDDDAAAD", "DA", "DA"]),
    ("false-names", &["IV"]),
];

fn outcome_for(rows: &[Observation], who: &str) -> &'static str {
    rows.iter().find(|row| row.who.split(", ").any(|name| name == who)).expect("a row").outcome
}

/// The agent and the path, if the question is put to the parsers.
fn asked_of_parsers(experiment: &Experiment) -> Option<(&'static str, &'static str)> {
    match experiment.question {
        Question::Parsers(url) => Some((AGENT, url)),
        Question::ParsersAs(agent, url) => Some((agent, url)),
        Question::Crawlers(..) | Question::Log { .. } => None,
    }
}

fn initials(experiment: &Experiment) -> String {
    let rows = experiment.run().observations;
    let outcomes: Vec<&str> = match asked_of_parsers(experiment) {
        Some((agent, _)) => {
            let asked = PROFILES.into_iter().filter(|parser| parser.can_ask_as(agent));
            asked.map(|parser| outcome_for(&rows, parser.name)).collect()
        }
        None => rows.iter().map(|row| row.outcome).collect(),
    };
    outcomes.iter().map(|outcome| outcome[..1].to_uppercase()).collect()
}

#[test]
fn each_lesson_shows_what_it_says() {
    assert_eq!(LESSONS.len(), EXPECTED.len());
    for (lesson, (name, expected)) in LESSONS.iter().zip(EXPECTED) {
        assert_eq!(lesson.name, name);
        assert_eq!(lesson.experiments.iter().map(initials).collect::<Vec<_>>(), expected, "{name}");
        assert!(robotscope(["explain", name]).stdout.contains(lesson.claim), "a code hides {name}");
    }
}

#[test]
fn the_exported_commands_give_the_lessons_results() {
    let folder = tempfile::tempdir().unwrap();
    let export = || robotscope(["explain", "--export", folder.path().to_str().unwrap()]).code;
    assert_eq!((export(), export()), (0, 2));
    for experiment in LESSONS.iter().flat_map(|lesson| lesson.experiments) {
        let outcome = experiment.run();
        let mut command = Command::new(env!("CARGO_BIN_EXE_robotscope"));
        let output = command.args(&outcome.command).current_dir(&folder).output().unwrap();
        let row = match experiment.question {
            Question::Crawlers(..) => outcome.observations.last(),
            _ => outcome.observations.first(),
        };
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(printed.contains(row.unwrap().outcome), "{printed}");
        if let Some(verdict) = row.unwrap().verdict {
            assert!(printed.starts_with(verdict.name()), "{printed}");
        }
    }
}

#[test]
#[ignore = "needs the real parsers"]
fn the_real_parsers_do_as_the_lessons_say() {
    let mut oracles =
        oracle::installed().map(|parser| (parser, Oracle::start(parser))).collect::<Vec<_>>();
    for experiment in LESSONS.iter().flat_map(|lesson| lesson.experiments) {
        let outcome = experiment.run();
        let (Some((agent, url)), None) = (asked_of_parsers(experiment), &outcome.summary.browser)
        else {
            continue;
        };
        for (parser, oracle) in oracles.iter_mut().filter(|(parser, _)| parser.can_ask_as(agent)) {
            let real =
                oracle.ask(&experiment.sample.bytes(), &[(agent, request_target(url).unwrap())]);
            assert_eq!(
                outcome_for(&outcome.observations, parser.name),
                real[0].name(),
                "{}",
                experiment.caption
            );
        }
    }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(in_package("samples").join(name)).expect("the sample")
}

#[test]
fn embed_rebuilds_the_wav_samples() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.wav");
    for (name, flag) in [("wav-polyglot.http", "--force"), ("glued-directive.txt", "--no-guards")] {
        std::fs::remove_file(&path).ok();
        let run = robotscope([
            "embed",
            "samples/embed/sound.wav",
            "samples/embed/rules.txt",
            flag,
            "-o",
            path.to_str().unwrap(),
        ]);
        assert!(run.code == 0 && run.stderr.contains("does not conform"), "{run:?}");
        assert!(sample(name).ends_with(&std::fs::read(&path).unwrap()), "{name}");
    }
}

#[test]
fn embed_refuses_what_would_not_work() {
    let (sound, rules, plain) =
        (sample("embed/sound.wav"), sample("embed/rules.txt"), Options::default());
    assert_eq!(embed(&rules, &rules, plain), Err(Refusal::NotWav));
    assert_eq!(embed(&sound, b"# nothing\n", plain), Err(Refusal::NoRules));
    assert!(matches!(embed(&sound[..1000], &rules, plain), Err(Refusal::Damaged(_))));
    let polyglot = embed(&sound, &rules, plain).unwrap();
    assert!(matches!(embed(&polyglot, &rules, plain), Err(Refusal::HasDirectives(_))));
    assert_eq!(embed(&sound, &[b"\xef\xbb\xbf", &rules[..]].concat(), plain), Ok(polyglot));
}

#[test]
#[ignore = "needs ffmpeg and the real parsers"]
fn a_polyglot_plays_the_same_sound_and_google_obeys_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sound.wav");
    let ffmpeg = |args: &str, media: &[u8]| {
        std::fs::write(&path, media).unwrap();
        let args =
            args.split(' ').map(|arg| if arg == "FILE" { path.as_os_str() } else { arg.as_ref() });
        let output = Command::new("ffmpeg").args(["-v", "error"]).args(args).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        output.stdout
    };
    let mut google = Oracle::start(&GOOGLE);
    let mut verdict = |body: &[u8]| google.ask(body, &[("Googlebot", "/drafts/a")])[0];
    // The 8-bit one has an odd length, and the 24-bit one an extensible format chunk.
    for codec in ["pcm_u8", "pcm_s16le", "pcm_s24le"] {
        ffmpeg(&format!("-y -f lavfi -i sine=d=1:r=11025 -c:a {codec} FILE"), b"");
        let sound = std::fs::read(&path).unwrap();
        for after_audio in [false, true] {
            let polyglot = embed(
                &sound,
                &sample("embed/rules.txt"),
                Options { no_guards: false, after_audio },
            )
            .unwrap();
            assert_eq!(
                ffmpeg("-i FILE -f s16le -", &polyglot),
                ffmpeg("-i FILE -f s16le -", &sound)
            );
            assert_eq!(verdict(&polyglot), Verdict::Disallow);
            assert_eq!(verdict(&ffmpeg("-i FILE -f wav -", &polyglot)), Verdict::Allow);
        }
    }
}
