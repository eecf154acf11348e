//! The facts that many formats share, in words.

use std::fmt::{self, Display};

use crate::payload::walk::Walk;
use crate::{escape, words};

/// `mono, 22,050 Hz`.
pub fn sound(channels: usize, rate: usize) -> String {
    let rate = words::number(rate);
    match channels {
        1 => format!("mono, {rate} Hz"),
        2 => format!("stereo, {rate} Hz"),
        _ => format!("{channels} channels, {rate} Hz"),
    }
}

/// `1.5 s`.
pub fn duration(seconds: f64) -> String {
    let decimals = if seconds < 0.095 { 3 } else { 1 };
    format!("{seconds:.decimals$} s")
}

/// Notes how long the sound lasts, on the file and on the last chunk, which holds it.
pub fn sound_length(walk: &mut Walk, units: usize, per_second: usize) {
    let duration = duration(units as f64 / per_second.max(1) as f64);
    walk.detail(format_args!("{duration} of sound"));
    walk.fact(duration);
}

/// `64×48 pixels`.
pub fn dimensions(width: usize, height: usize) -> String {
    format!("{width}×{height} pixels")
}

/// A name from a file, made safe to show.
pub fn name(bytes: &[u8]) -> impl Display {
    escape::excerpt(bytes, 80)
}

/// The members of an archive: how many there are, and the first few names.
#[derive(Default)]
pub struct Members {
    count: usize,
    names: Vec<String>,
}

impl Members {
    pub fn add(&mut self, member: &[u8]) {
        self.count += 1;
        if self.names.len() < 5 {
            self.names.push(escape::quoted(member).to_string());
        }
    }
}

impl Display for Members {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", words::count(self.count, "member"))?;
        if self.count > 0 {
            let unnamed = self.count - self.names.len();
            let more = (unnamed > 0).then(|| format!("{} more", words::number(unnamed)));
            write!(f, ": {}", words::list(self.names.iter().chain(&more)))?;
        }
        Ok(())
    }
}
