//! The tags and placeholders of a template that was not rendered.

use bstr::ByteSlice;

use crate::checks::{Description, Findings, Harm, Severity};
use crate::document::Document;
use crate::document::syntax::Form;
use crate::escape::quoted;
use crate::parser::Key;
use crate::span::Span;
use crate::words;

/// How a tag opens and closes: Liquid, Jinja, Twig and Go; the shells and JavaScript; Smarty.
const TAGS: [(&str, &str); 6] =
    [("{%", "%}"), ("{{", "}}"), ("${", "}"), ("{$", "}"), ("{if ", "}"), ("{/", "}")];

/// How a line of Razor or Blade starts.
const STATEMENTS: [&str; 7] = ["@{", "@if", "@else", "@endif", "@foreach", "@model ", "@inherits "];

pub(super) fn report(document: &Document<'_>, findings: &mut Findings<'_>) {
    let body = document.body;
    let is_statement = |line: &Span| {
        let text = line.of(body);
        find_tag(text) == Some(0) || STATEMENTS.iter().any(|start| text.starts_with_str(start))
    };
    let stray = document.syntax.stray_lines.iter().copied();
    let mut tagged: Vec<(Span, bool)> =
        stray.filter(is_statement).map(|line| (line, true)).collect();
    for line in
        document.syntax.lines.iter().filter(|line| find_tag(line.content.of(body)).is_some())
    {
        let affects_rules = match line.form {
            // `Disallow: /{{url}}` keeps crawlers from the placeholders in the site's own pages.
            Form::Directive(record) | Form::Extension(_, record)
                if matches!(record.value.of(body), [b'/' | b'*', ..]) =>
            {
                continue;
            }
            Form::Directive(record) => record.key != Key::Sitemap,
            form => !matches!(form, Form::Extension(..)),
        };
        tagged.push((line.content, affects_rules));
    }
    tagged.sort_unstable();
    let Some(&(first, _)) = tagged.first() else { return };

    findings.explain(tagged.iter().map(|&(line, _)| line));
    let affects_rules = tagged.iter().any(|&(_, affects_rules)| affects_rules);
    findings.add(Severity::error_if(affects_rules), first, || {
        let lines = words::count(tagged.len(), "line");
        let message = format!("a template that was not rendered: {}", quoted(first.of(body)));
        let description = Description::new(message)
            .note(format!(
                "Its tags are on {lines}. Crawlers take them as they are, and obey the rules of \
                 every branch."
            ))
            .headline("The file is a template that was not rendered.")
            .next_step("serve the rendered template, not its source");
        if affects_rules { description.harm(Harm::RulesLost) } else { description }
    });
}

/// Where the first tag starts.
fn find_tag(text: &[u8]) -> Option<usize> {
    let brace = text.find_byte(b'{')?;
    let start = brace - usize::from(text[..brace].ends_with(b"$"));
    let is_tag = |&(opening, closing): &(&str, &str)| {
        text[start..]
            .strip_prefix(opening.as_bytes())
            .is_some_and(|rest| rest.contains_str(closing))
    };
    TAGS.iter().any(is_tag).then_some(start)
}
