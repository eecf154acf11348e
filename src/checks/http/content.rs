//! What the headers say of the body, against what the body is.

use encoding_rs::{Encoding, UTF_8};

use crate::checks::{Code, Description, Family, Results, Severity};
use crate::document::Document;
use crate::encoding::Bom;
use crate::escape;
use crate::http::{Browser, Decoding, Loss, MediaType, Provenance, Response};

pub(super) static CONTENT_TYPE: Code = Code {
    name: "content-type",
    family: Family::Http,
    summary: "The media type is missing, is not `text/plain`, or is at odds with the bytes",
    explanation: "The standard requires `text/plain`. Google documents no test of the type, but a \
        crawler that makes one may discard the file, and a browser handles it as whatever the \
        type names. Types that contradict each other or the bytes are a warning.",
    source: "RFC 9309 §2.3 requires text/plain.",
    help: "serve plain text as `Content-Type: text/plain; charset=utf-8`",
};

pub(super) static CHARSET: Code = Code {
    name: "charset",
    family: Family::Http,
    summary: "The charset is unknown, is not UTF-8, or is at odds with the bytes",
    explanation: "Crawlers that follow the standard read UTF-8 whatever the label says, while \
        browsers and many HTTP libraries believe the label. Where the two readings give different \
        rules, or the label means nothing, this is a warning; otherwise a note.",
    source: "RFC 9309 §2.3 requires UTF-8.",
    help: "save the file as UTF-8, and label it `charset=utf-8`",
};

pub(super) static CONTENT_ENCODING: Code = Code {
    name: "content-encoding",
    family: Family::Http,
    summary: "The body cannot be decoded as `Content-Encoding` says",
    explanation: "A client that cannot undo the coding gets no file, or a part of one. In a saved \
        response, a label on plain bytes is only a note: `curl --compressed` and some archivers \
        decode the body and keep the label.",
    source: "RFC 9110 §8.4 has the field name the codings that were applied.",
    help: "compress the body as the field says, or remove the field",
};

pub(super) static INCOMPLETE_BODY: Code = Code {
    name: "incomplete-body",
    family: Family::Http,
    summary: "The evidence does not hold all the bytes that the server sent or promised",
    explanation: "The transfer ended early, the body is shorter than its framing says, a 206 gave \
        only a range, or an archive kept only a part. The report is about the lines that arrived \
        whole, and commands that give verdicts exit with 2. A HAR file that kept decoded text in \
        place of the bytes gets this finding too, but still gives verdicts.",
    source: "RFC 9112 §8 says when a response is incomplete.",
    help: "fetch it again with --save, which keeps every byte",
};

pub(super) static ACTIVE_CONTENT: Code = Code {
    name: "active-content",
    family: Family::Http,
    summary: "A browser would run the markup in the file",
    explanation: "Served as HTML or XML, or with no type for a browser to go by, the file is a page \
        on the site's own origin, and a script in it runs with the site's cookies. A `#` hides \
        nothing from a browser.",
    source: "The WHATWG MIME Sniffing standard decides what a browser renders.",
    help: "serve it as `text/plain` with `X-Content-Type-Options: nosniff`, and remove the script",
};

type Judgement = Option<(Severity, Description)>;

pub(super) fn check(document: &Document<'_>, response: &Response, findings: &mut Results) {
    let judgements = [
        (&CONTENT_TYPE, content_type(document, response)),
        (&CHARSET, charset(document, response)),
        (&CONTENT_ENCODING, content_encoding(response)),
        (&INCOMPLETE_BODY, incomplete_body(response)),
    ];
    for (code, judgement) in judgements {
        if let Some((severity, description)) = judgement {
            findings.add(code, severity, None, || description);
        }
    }
    // A page in place of the file is one finding, and its scripts are the site's own.
    if document.byte_classes.angle
        && !document.is_bare_page()
        && let Some(Browser::Page { script: Some(span) }) = response.browser(document.body)
    {
        findings.add(&ACTIVE_CONTENT, Severity::Error, span, || {
            format!("a browser that opens the file runs {}", escape::quoted(span.of(document.body)))
        });
    }
}

fn content_type(document: &Document<'_>, response: &Response) -> Judgement {
    if !response.is_text_plain()? {
        let message = match (response.media_type(), response.header("content-type")) {
            (Some(media), _) => {
                format!("served as {}, not text/plain", escape::excerpt(media.essence, 60))
            }
            (None, Some(value)) => format!("{} is not a media type", escape::quoted(value)),
            (None, None) => "served without a Content-Type".to_owned(),
        };
        // Nothing can be misread in an empty body, and a 204 has no type to give.
        let is_empty = document.body.is_empty() && document.cut.is_none();
        let severity = if is_empty { Severity::Note } else { Severity::Error };
        return Some((severity, message.into()));
    }
    let mut declared = response.list("content-type").filter_map(MediaType::parse);
    if let Some(other) = declared.find(|media| !media.is("text/plain")) {
        let message =
            format!("served as both {} and text/plain", escape::excerpt(other.essence, 60));
        let description =
            Description::new(message).note("Browsers take the last, and some clients the first.");
        return Some((Severity::Warning, description));
    }
    let format = document.inventory.payloads.first().filter(|first| first.span.start == 0)?.format;
    let message = format!("served as text/plain, but it is {} {}", format.article, format.noun);
    Some((Severity::Warning, message.into()))
}

fn charset(document: &Document<'_>, response: &Response) -> Judgement {
    let is_utf8 = !document.byte_classes.invalid_utf8 && document.encoding.wide.is_empty();
    // A BOM overrides the label.
    let is_label_used =
        document.byte_classes.non_ascii && !document.body.starts_with(Bom::UTF8.bytes);
    let severity = || {
        let mut rules = document.policy.rules.iter();
        let matters = is_label_used && rules.any(|rule| !rule.span.of(document.body).is_ascii());
        if matters { Severity::Warning } else { Severity::Note }
    };
    let media = response.media_type()?;
    let Some(label) = media.charset else {
        let description = || {
            Description::new("no charset is named, and the text is not ASCII")
                .note("Browsers and some HTTP libraries then assume a legacy encoding.")
        };
        return (is_utf8 && is_label_used).then(|| (Severity::Note, description()));
    };
    let (severity, problem) = match Encoding::for_label(label) {
        None => (Severity::Warning, "names no known encoding"),
        Some(encoding) if encoding == UTF_8 => {
            let is_text =
                document.inventory.payloads.is_empty() && document.encoding.binary.is_empty();
            (!is_utf8 && is_text).then_some((severity(), "is not what the bytes are"))?
        }
        Some(_) if !is_utf8 => (Severity::Warning, "does not change how Google reads it: as UTF-8"),
        Some(encoding) if !encoding.is_ascii_compatible() => {
            (Severity::Warning, "makes the text unreadable to a client that believes it")
        }
        Some(_) if is_label_used => (severity(), "garbles the text, which is UTF-8"),
        Some(_) if label.eq_ignore_ascii_case(b"us-ascii") => return None,
        Some(_) => (Severity::Note, "is not UTF-8, though this text reads the same in both"),
    };
    Some((severity, format!("the charset {} {problem}", escape::quoted(label)).into()))
}

fn content_encoding(response: &Response) -> Judgement {
    let (severity, problem, note) = match response.decoding {
        Decoding::Identity | Decoding::Decoded(_) => return None,
        // The stream is cut because the body is, which has its own finding.
        Decoding::Broken if response.cut() != Some(Loss::BrokenStream) => return None,
        Decoding::Broken => (
            Severity::Error,
            "but the stream is damaged or stops early",
            "This report is about what could be decoded; a crawler may get nothing.",
        ),
        Decoding::NotEncoded if response.provenance == Provenance::Fetched => (
            Severity::Error,
            "but the bytes are not compressed that way",
            "This report is about the bytes as they came; a crawler fails to decode them.",
        ),
        Decoding::NotEncoded => (
            Severity::Note,
            "but the bytes are not compressed that way",
            "That is harmless if the tool that saved them decoded them, as `curl --compressed` does.",
        ),
        Decoding::Unknown => (
            Severity::Warning,
            "which crawlers cannot decode",
            "Some clients ignore an unknown coding, and others fail.",
        ),
    };
    let label = escape::quoted(response.header("content-encoding")?);
    Some((severity, Description::new(format!("Content-Encoding is {label}, {problem}")).note(note)))
}

fn incomplete_body(response: &Response) -> Judgement {
    let description = match (response.cut(), &response.loss) {
        (Some(loss), _) => Description::new(format!("the body is incomplete: {loss}"))
            .note("This report is about the lines that arrived whole."),
        (None, Some(loss @ Loss::Transcoded)) => Description::new(loss.to_string())
            .note("A BOM, another encoding or binary data would not show in this report."),
        (None, _) => return None,
    };
    Some((Severity::Warning, description))
}
