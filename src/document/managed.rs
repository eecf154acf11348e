//! Blocks that a CDN or a plugin writes into the file, which its owner cannot change there.

use super::Document;
use crate::byte_set::ByteSet;
use crate::span::Span;

/// A real file has two or three.
const MAX_BLOCKS: usize = 8;

/// The lines from one marker to the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ManagedBlock {
    pub manager: &'static Manager,
    pub span: Span,
}

/// Who writes a block.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Manager {
    pub name: &'static str,
    /// Where to change the block, as an order.
    pub advice: &'static str,
    /// What its markers say besides `BEGIN` or `END`.
    title: &'static str,
}

const IN_PLUGIN: &str = "change them in that WordPress plugin";

static MANAGERS: [Manager; 5] = [
    Manager {
        name: "Cloudflare",
        advice: "change them in its dashboard, since they are not in the site's own file",
        title: "Cloudflare Managed content",
    },
    Manager { name: "Yoast SEO", advice: IN_PLUGIN, title: "YOAST BLOCK" },
    Manager { name: "WPForms", advice: IN_PLUGIN, title: "WPFORMS BLOCK" },
    Manager { name: "W3 Total Cache", advice: IN_PLUGIN, title: "W3TC ROBOTS" },
    Manager { name: "XML Sitemap", advice: IN_PLUGIN, title: "XML-SITEMAP-PLUGIN" },
];

impl Document<'_> {
    /// The blocks that have both their markers, in order. Anyone can write a marker.
    pub(crate) fn managed_blocks(&self) -> Vec<ManagedBlock> {
        let comments = self.unusual_lines_with(const { ByteSet::of(b"#") });
        let (mut blocks, mut open) = (Vec::new(), None);
        for comment in comments.filter_map(|line| line.comment()) {
            match (marker(comment.of(self.body)), open) {
                (Some((Marker::Begin, manager)), _) => open = Some((manager, comment)),
                (Some((Marker::End, manager)), Some((opened, begin))) if manager == opened => {
                    blocks.push(ManagedBlock { manager, span: begin.join(comment) });
                    open = None;
                }
                _ => {}
            }
            if blocks.len() == MAX_BLOCKS {
                break;
            }
        }
        blocks
    }
}

enum Marker {
    Begin,
    End,
}

fn marker(comment: &[u8]) -> Option<(Marker, &'static Manager)> {
    let text = comment.strip_prefix(b"#")?.trim_ascii();
    let after_begin = text.strip_prefix(b"BEGIN ").or_else(|| text.strip_prefix(b"START "));
    let (marker, title) = match after_begin {
        Some(title) => (Marker::Begin, title),
        None => (Marker::End, text.strip_prefix(b"END ")?),
    };
    let manager = MANAGERS.iter().find(|it| title.eq_ignore_ascii_case(it.title.as_bytes()))?;
    Some((marker, manager))
}
