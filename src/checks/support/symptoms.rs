//! The codes that a cause also raises, and that the finding on it supersedes.

/// Those of a tag or of code that was put on or beside a line.
pub const OF_INJECTED_MARKUP: &[&str] = &[
    "glued-directive",
    "spam",
    "covert-data",
    "stray-text",
    "unknown-directive",
    "invalid-sitemap",
    "invalid-path",
    "unencoded-path",
];

/// The same without `glued-directive`, which is still reported beside other injected text, and
/// without the codes of other injections.
pub const OF_INJECTED_TEXT: &[&str] = OF_INJECTED_MARKUP.split_at(3).1;

/// Those of bytes that a [layer](crate::decode::Layer) has changed.
pub const OF_LAYERS: &[&str] = &[
    "accidental-directive",
    "confusable",
    "control-character",
    "embedded-payload",
    "glued-directive",
    "invalid-agent",
    "invalid-path",
    "invalid-sitemap",
    "invalid-utf8",
    "invisible-character",
    "line-separator",
    "long-line",
    "missing-colon",
    "misspelt-key",
    "nul-byte",
    "polyglot",
    "prose-directive",
    "stray-bom",
    "stray-text",
    "unencoded-path",
    "unknown-binary",
    "unknown-directive",
];
