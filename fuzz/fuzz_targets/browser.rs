//! The search for scripts in HTML and XML, under a policy that is the first line of the input.

#![no_main]

use robotscope::http::{Fields, Header, Response};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (policy, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or(input));
    for media_type in ["", "text/html", "text/xml", "text/html; charset=iso-2022-jp"] {
        let headers = vec![
            Header::new("Content-Type", media_type),
            Header::new("Content-Security-Policy", policy),
        ];
        let response = Response::described(200, Fields { headers, malformed: Vec::new() });
        if let Some(script) = response.browser(body).and_then(|browser| browser.script) {
            assert!(script.span.start < script.span.end && script.span.end <= body.len());
        }
    }
});
