//! Parse plus one verdict, the full analysis, and that with its JSON, as ratios to the `robotstxt`
//! crate's parse plus one verdict. That crate is a port of Google's C++ parser, and runs at its speed.

mod common;

use std::borrow::Cow;
use std::hint::black_box;
use std::ops::Range;

use robotscope::parser::{GOOGLE, SIZE_LIMIT};
use robotscope::policy::Policy;
use robotscope::view::ReportView;

const AGENT: &str = "ExampleBot";
const URL: &str = "https://example.com/shop/catalog/item-42?colour=blue";

/// The sizes of file, and how many of a thousand ordinary sites have each.
const SIZES: [(&str, Range<usize>, usize); 3] = [
    ("tiny, under 256 B", 0..256, 420),
    ("typical, under 16 KiB", 256..16 << 10, 560),
    ("large", 16 << 10..usize::MAX, 20),
];

fn main() {
    let mut corpus = common::corpus();
    let all = corpus.len();
    std::panic::set_hook(Box::new(|_| {}));
    corpus.retain(|body| std::panic::catch_unwind(|| their_verdict(&text(body))).is_ok());
    drop(std::panic::take_hook());
    println!("Left out, because the robotstxt crate panics on them: {} files", all - corpus.len());
    println!(
        "{:<22}{:>7}{:>16}{:>20}{:>16}{:>12}",
        "files", "count", "robotstxt", "parse and verdict", "full analysis", "with JSON"
    );
    let of_size = |sizes: &Range<usize>| -> Vec<&[u8]> {
        corpus.iter().map(Vec::as_slice).filter(|body| sizes.contains(&body.len())).collect()
    };
    let (mut mix, mut rng) = (Vec::new(), fastrand::Rng::with_seed(9309));
    for (name, sizes, per_thousand) in &SIZES {
        let files = of_size(sizes);
        measure(name, &files);
        mix.extend((0..*per_thousand).filter_map(|_| rng.choice(&files).copied()));
    }
    measure("all", &of_size(&(0..usize::MAX)));
    measure("mix of ordinary sites", &mix);
}

/// The crate takes text and has no size limit. It gets the bytes that our parser reads, decoded
/// outside the race, while the analysis reads every byte.
fn text(body: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&body[..body.len().min(SIZE_LIMIT)])
}

fn their_verdict(text: &str) -> bool {
    robotstxt::DefaultMatcher::default().one_agent_allowed_by_robots(text, AGENT, URL)
}

fn measure(name: &str, files: &[&[u8]]) {
    let texts: Vec<_> = files.iter().map(|body| text(body)).collect();
    let mut json = Vec::new();
    let [theirs, verdict, analysis, with_json] = common::race([
        &mut || {
            for text in &texts {
                black_box(their_verdict(black_box(text)));
            }
        },
        &mut || {
            for body in files {
                black_box(Policy::parse(&GOOGLE, black_box(body)).decide(AGENT, URL).verdict);
            }
        },
        &mut || {
            for body in files {
                black_box(robotscope::analyze(black_box(body), None));
            }
        },
        &mut || {
            for body in files {
                json.clear();
                let report = robotscope::analyze(black_box(body), None);
                serde_json::to_writer(&mut json, &ReportView::new("robots.txt", &report))
                    .expect("a report serialises");
                black_box(&json);
            }
        },
    ])
    .map(|time| time.as_secs_f64());
    let rate = texts.iter().map(|text| text.len()).sum::<usize>() as f64 / theirs / 1e6;
    let [verdict, analysis, with_json] = [verdict, analysis, with_json].map(|ours| theirs / ours);
    let count = files.len();
    println!(
        "{name:<22}{count:>7}{rate:>11.0} MB/s{verdict:>19.1}x{analysis:>15.2}x{with_json:>11.2}x"
    );
}
