//! The page's editor and request handlers. The input is a file, and its last line is also typed
//! into each box of the page.

#![no_main]

use serde_json::{Value, json};

fn ask(job: &str, form: &Value, file: &[u8]) -> Option<Vec<u8>> {
    let request = [form.to_string().as_bytes(), b"\n", file].concat();
    let reply = robotscope::web::answer(job, &request, 1 << 18);
    reply.ok().map(|reply| reply.body)
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let last_line = file.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    drop(robotscope::web::answer("address", last_line, 0));

    let is_saved = file.starts_with(b"HTTP/");
    let mut form = json!({
        "name": if is_saved { "robots.http" } else { "robots.txt" },
        "view": if file.len().is_multiple_of(3) { "bytes" } else { "text" },
    });
    let Some(opened) = ask("open", &form, file) else { return };
    let opened: Value = serde_json::from_slice(&opened).unwrap();
    let text = opened["text"].as_str().unwrap();
    form["text"] = text.into();
    let body = ask("body", &form, file).expect("the editor takes its own text");
    assert!(is_saved || body == file, "the editor changes a file that was not edited");

    let typed = String::from_utf8_lossy(last_line);
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    form["text"] = [before, &typed, after].concat().into();
    form["agents"] = format!("Googlebot,CCBot,{typed}").into();
    form["urls"] = format!("/\n{typed}").into();
    form["fix"] = json!([0, 0]);
    ask("scan", &form, file);
    // Each of these analyses the file again, so they take turns.
    let jobs = ["details", "fix", "repair", "sound"];
    ask(jobs[file.len() % jobs.len()], &form, file);
});
