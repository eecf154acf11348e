//! What the file names outside itself: its sitemaps, other hosts and, with `--all`, every indicator.

use std::io;

use super::Page;
use crate::escape;
use crate::report::style::{Tone, padded};
use crate::view::Mention;

impl Page<'_> {
    pub(super) fn indicators(&mut self) -> io::Result<()> {
        let view = self.view;
        self.mentions("Sitemaps", view.sitemaps(), self.room(5), "sitemap")?;
        self.mentions(view.hosts_heading(), view.outside_hosts(), self.room(10), "host")?;
        if self.all {
            self.mentions("Indicators", view.indicators(), usize::MAX, "indicator")?;
        }
        Ok(())
    }

    fn mentions<'m>(
        &mut self,
        heading: &str,
        mut mentions: impl Iterator<Item = Mention<'m>>,
        room: usize,
        noun: &str,
    ) -> io::Result<()> {
        let mut numbers = self.view.report.document.line_numbers();
        for (index, mention) in mentions.by_ref().take(room).enumerate() {
            if index == 0 {
                self.heading(heading, "")?;
            }
            let line = padded(format_args!("line {}", numbers.at(mention.span.start)), 9);
            let value = escape::excerpt(&mention.value, self.room(120));
            let remark = if mention.is_decoded { "  (decoded)" } else { "" };
            writeln!(self.out, "  {}  {value}{remark}", self.palette.paint(Tone::Faint, line))?;
        }
        self.more(mentions.count(), noun)
    }
}
