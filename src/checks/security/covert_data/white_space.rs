//! Data in the white space at the ends of lines, and text that white space pushes out of sight.

use memchr::{memchr, memchr_iter};

use super::{Covert, MAX_SYMBOLS, Removal, decode_bits};
use crate::bytes::{first_line, from, is_break, line_start, until};
use crate::span::Span;
use crate::words;

/// Editors leave tabs and spaces behind, but do not switch between them this often on one line.
const MANY_SWITCHES: usize = 6;
/// This many such lines, or one line with as many switches as they have, carry data.
const SEVERAL_LINES: usize = 3;

/// More blank lines or columns than any screen shows.
const OFF_SCREEN_LINES: usize = 100;
const OFF_SCREEN_COLUMNS: usize = 200;
const TAB_WIDTH: usize = 8;

pub(super) fn find_trailing(text: &[u8], each: &mut impl FnMut(Covert)) {
    // Spaces alone are too common to tell anything.
    if memchr(b'\t', text).is_none() {
        return;
    }
    let (mut runs, mut symbols, mut start) = (Vec::new(), Vec::new(), 0);
    while start < text.len() && symbols.len() < MAX_SYMBOLS {
        let line = first_line(from(text, start));
        let len = line.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let run = Span::at(start + line.len() - len, len);
        runs.extend((len > 0).then_some(run));
        symbols.extend(until(run.of(text), MAX_SYMBOLS).iter().copied().map(char::from));
        start = run.end + 1;
    }
    let switches = |run: &[u8]| run.windows(2).filter(|pair| pair[0] != pair[1]).count();
    // A template repeats one run on many lines.
    let mut distinct: Vec<&[u8]> = runs.iter().map(|run| run.of(text)).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let busy = distinct.into_iter().map(switches).filter(|&count| count >= MANY_SWITCHES);
    let decoded = decode_bits(&symbols);
    if (decoded.is_some() || busy.sum::<usize>() >= SEVERAL_LINES * MANY_SWITCHES)
        && let Some(&first) = runs.iter().find(|run| run.of(text).contains(&b'\t'))
    {
        let lines = words::count(runs.len(), "line");
        let message = format!("tabs and spaces at the end of {lines} carry data");
        each(Covert { span: first, message, decoded, removal: Removal::Parts(runs) });
    }
}

pub(super) fn find_padding(text: &[u8], each: &mut impl FnMut(Covert)) {
    // Every run that is long enough holds one of these samples.
    const STEP: usize = OFF_SCREEN_COLUMNS / TAB_WIDTH;
    // An empty comment pushes text away as well as a blank line does.
    let is_space = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b'#';
    let mut at = 0;
    while at < text.len() {
        let after = from(text, at).iter().take_while(is_space).count();
        if after > 0 {
            let before = until(text, at).iter().rev().take_while(is_space).count();
            let run = Span::new(at - before, at + after);
            (run.len() >= STEP)
                .then(|| pushed_away(text, run))
                .flatten()
                .into_iter()
                .for_each(&mut *each);
        }
        at += after + STEP;
    }
}

/// The line after a run of white space, if the run takes it off the screen.
fn pushed_away(text: &[u8], run: Span) -> Option<Covert> {
    let line = Span::at(run.end, first_line(from(text, run.end)).len());
    let padding = run.of(text);
    let last_line = from(padding, line_start(padding, padding.len()));
    let indent = last_line.iter().filter(|&&byte| byte != b'#');
    let columns: usize = indent.map(|&byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum();
    let lines = padding.iter().filter(|&&byte| is_break(byte)).count()
        - padding.windows(2).filter(|pair| pair == b"\r\n").count();
    let distance = match (lines, columns) {
        // A template leaves white space before the first line.
        _ if line.is_empty() || (run.start == 0 && !padding.starts_with(b"#")) => return None,
        // Rows of `#` do not look empty.
        _ if memchr_iter(b'#', padding).count() > lines + OFF_SCREEN_COLUMNS => return None,
        (OFF_SCREEN_LINES.., _) => words::count(lines - 1, "blank line"),
        (_, OFF_SCREEN_COLUMNS..) => words::count(columns, "blank column"),
        _ => return None,
    };
    let message = format!("{distance} push text out of sight");
    Some(Covert { span: line, message, decoded: None, removal: Removal::None })
}
