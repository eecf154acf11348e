//! Finds code with no tags around it. Only its syntax tells it from a comment about code.

use std::iter;

use super::syntax;
use crate::bytes::starts_with_directive;
use crate::document::FreeText;
use crate::document::diagnostics::{is_message, is_stack_frame};
use crate::document::free_text::uncommented;
use crate::script;
use crate::span::Span;

/// The runs of lines in `area` that read as code.
pub(super) fn code_runs(text: &FreeText<'_>, area: Span) -> impl Iterator<Item = Span> {
    let mut previous = None;
    let lines =
        text.lines(area).map(move |line| (line, is_code(text, line, previous.replace(line))));
    let mut lines = lines.peekable();
    iter::from_fn(move || {
        let (mut run, _) = lines.find(|&(_, is_code)| is_code)?;
        while let Some((line, _)) = lines.next_if(|&(_, is_code)| is_code) {
            run.end = line.end;
        }
        Some(text.without_directives(run))
    })
}

fn is_code(text: &FreeText<'_>, line: Span, previous: Option<Span>) -> bool {
    let bytes = text.get(line);
    let is_rule =
        || syntax::ends_in_url_pattern(text.line_before(line.start)) || is_commented_rule(bytes);
    // A stack trace quotes calls, and Python's has a line of source under each frame.
    let is_diagnostic = || {
        is_message(bytes)
            || is_stack_frame(bytes)
            || previous.is_some_and(|previous| is_stack_frame(text.get(previous)))
    };
    !text.is_in_page(line)
        && syntax::is_code(bytes)
        && !is_rule()
        && !is_only_quoted(text, line)
        && !is_diagnostic()
}

/// Where the code on these lines starts, if the words of a comment lead up to it.
pub(super) fn start_after_prose(text: &FreeText<'_>, lines: Span) -> Option<usize> {
    let first = script::marks(text.get(lines)).next()?;
    Some(lines.start + first.span.start).filter(|&start| text.follows_prose(start))
}

/// A comment may quote a call or a hostile URL. No words excuse a backdoor or a pipe to a shell.
fn is_only_quoted(text: &FreeText<'_>, line: Span) -> bool {
    let Some(start) = start_after_prose(text, line) else { return false };
    let code = text.get(line);
    let pipes_to_shell = || script::marks(code).any(|mark| mark.span.of(code).starts_with(b"|"));
    syntax::ends_in_url_pattern(text.line_before(start))
        || !(syntax::is_backdoor(code) || pipes_to_shell())
}

fn is_commented_rule(line: &[u8]) -> bool {
    let line = uncommented(line);
    starts_with_directive(line) && line.split(|&byte| byte == b' ').count() <= 2
}
