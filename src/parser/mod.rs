//! One line engine, and a [`Profile`] for each real parser.
//!
//! [`Profile::lines`] reads a body as that parser does. It keeps a byte range for all that the
//! parser sees, and a reason for all that it cuts or drops.
//!
//! ```
//! use robotscope::parser::{LineKind, GOOGLE};
//!
//! let body = b"User-agent: *\nDissalow /drafts # not yet\n";
//! let rule = GOOGLE.lines(body).last().unwrap();
//! assert_eq!(rule.kind, LineKind::Rule);
//! assert_eq!(rule.record.unwrap().value.of(body), b"/drafts");
//! ```

mod buried;
mod client;
mod engine;
pub(crate) mod grammar;
mod line;
mod profile;
mod profiles;
mod python;
mod recoding;
mod record;
mod routine;
mod text;

pub use crate::keys::Key;
pub(crate) use crate::keys::Keys;
pub(crate) use buried::{buried_records, key_offsets};
pub(crate) use client::{Client, Codings, Statuses};
pub use engine::Lines;
pub use line::{Cut, Ending, Line, LineKind, Reach, Record};
pub use profile::Profile;
pub(crate) use profile::{
    AgentMatch, Bom, Breaks, Comments, Decoding, Escapes, KeyMatch, Precedence, Separator,
    Stripping, Whitespace,
};
pub use profiles::{
    CRAWLER_COMMONS, GOOGLE, LINE_LIMIT, PROFILES, PROTEGO, REAL_PARSERS, RFC9309, ROBOTS_PARSER,
    SIZE_LIMIT, URLLIB, URLLIB_LEGACY, UnknownParser, WGET,
};
pub(crate) use profiles::{GOOGLE_UNLIMITED, GOOGLE_WITH_DELAYS};
pub(crate) use recoding::{Recoding, Tags, page_tag};
