//! The codes that injected content also raises, and that the finding on it supersedes.

/// Those of a tag or of code that was put on or beside a line.
pub const OF_INJECTED_MARKUP: &[&str] = &[
    "glued-directive",
    "stray-text",
    "unknown-directive",
    "invalid-sitemap",
    "invalid-path",
    "unencoded-path",
];

/// The same without `glued-directive`, which is still reported beside other injected text.
pub const OF_INJECTED_TEXT: &[&str] = OF_INJECTED_MARKUP.split_at(1).1;
