//! What holds for the report of any bytes at all. The fuzz targets check the same.

use robotscope::parser::PROFILES;
use robotscope::policy::Policy;
use robotscope::report::style::Palette;
use robotscope::report::{hex, json, text, trace};
use robotscope::span::Span;
use robotscope::view::ReportView;
use robotscope::{Report, escape};

/// Regions tile the body, and every span is in bounds.
pub fn assert_accounts_for_every_byte(report: &Report<'_>) {
    let document = &report.document;
    let whole = Span::new(0, document.body.len());
    let end = document.regions.iter().fold(0, |end, region| {
        assert!(region.span.start == end && !region.span.is_empty(), "{:?}", document.regions);
        region.span.end
    });
    assert_eq!(end, whole.end);
    let spans = (report.findings.iter().filter_map(|finding| finding.span))
        .chain(document.directives().map(|directive| directive.span))
        .chain(document.inventory.all().map(|payload| payload.span));
    for span in spans {
        assert!(span.start <= span.end && whole.covers(span), "{span} is outside {whole}");
    }
}

/// No renderer fails, or lets a hidden character through.
pub fn assert_renders_safely(report: &Report<'_>) {
    let (mut out, palette) = (Vec::new(), Palette::default());
    let source = "name\x1b[2K";
    text::write(&mut out, source, report, text::Options { all: true, palette })
        .expect("memory is writable");
    hex::write(&mut out, report, None, palette).expect("memory is writable");
    json::write_line(&mut out, &ReportView::new(source, report)).expect("memory is writable");
    for profile in PROFILES {
        let policy = Policy::parse(profile, report.document.body);
        trace::write(&mut out, source, &report.document, &policy, palette)
            .expect("memory is writable");
    }
    let output = String::from_utf8(out).expect("reports are UTF-8");
    assert_eq!(output.chars().find(|&c| c != '\n' && escape::is_hidden(c)), None);
}
