//! Embedded files: each found to the byte, whatever is around it and whatever is wrong with it.

mod damaged;
mod encoded;
mod encoders;
mod exact;
mod extract;
mod findings;
mod hostile;
mod make;

use robotscope::limits::DEFAULT_MAX_SIZE;
use robotscope::payload::{self, Inventory, Payload};
use robotscope::span::Span;

const RULES: &[u8] = b"User-agent: *\nDisallow: /private/\n";

/// Finds the payloads, and checks what must hold for any bytes at all.
fn find(body: &[u8]) -> Inventory {
    let mut inventory = payload::find(body, DEFAULT_MAX_SIZE);
    inventory.add_encoded(body, None);
    assert_sound(&inventory.payloads, Span::at(0, body.len()));
    inventory
}

fn assert_sound(payloads: &[Payload], bounds: Span) {
    let mut end = bounds.start;
    for payload in payloads {
        assert!(bounds.covers(payload.span), "{payload:?} leaves {bounds}");
        assert_eq!(payload.complete, payload.damage.is_none() && payload.format.name != "unknown");
        assert_sound(&payload.children, payload.span);
        if payload.is_decoded() {
            continue;
        }
        assert!(!payload.span.is_empty() && payload.span.start >= end, "{payload:?} overlaps");
        end = payload.span.start;
        for chunk in &payload.chunks {
            assert!(chunk.span.start == end && chunk.span.covers(chunk.data), "{payload:?}");
            end = chunk.span.end;
        }
        assert_eq!(end, payload.span.end, "chunks do not tile {payload:?}");
    }
}

/// Each payload's format, span and whether it is complete.
fn outline(payloads: &[Payload]) -> Vec<(&'static str, Span, bool)> {
    payloads.iter().map(|payload| (payload.format.name, payload.span, payload.complete)).collect()
}

/// Checks that a whole file is found exactly, before, after and between rules.
fn assert_exact(label: &str, format: &str, file: &[u8]) {
    let after_a_break = [b"\n", RULES].concat();
    let after_crlf = [b"\r\n", RULES].concat();
    for head in [b"", RULES] {
        for tail in [b"", &after_a_break[..], &after_crlf, RULES] {
            let found = find(&[head, file, tail].concat());
            let expected = [(format, Span::at(head.len(), file.len()), true)];
            assert_eq!(outline(&found.payloads), expected, "{label}: {:?}", found.payloads);
            assert_eq!(found.truncated, [], "{label}");
        }
    }
}
