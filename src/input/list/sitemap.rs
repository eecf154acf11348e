//! The URLs of a sitemap, as sitemaps.org defines it: `urlset/url/loc`.

use anyhow::{Context, Result, bail, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Entry, shown};

/// Reads the location of every `<url>`. Those of images and other extensions are left alone.
pub fn read(text: &str) -> Result<Vec<Entry>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut sitemap = Sitemap::default();
    let (mut line, mut offset) = (1, 0);
    loop {
        let position = usize::try_from(reader.buffer_position())?;
        line += text.get(offset..position).unwrap_or_default().matches('\n').count();
        offset = position;
        match reader
            .read_event()
            .with_context(|| format!("line {line}: the XML is cut or broken"))?
        {
            Event::Eof => break,
            event => sitemap.take(event, line).with_context(|| format!("line {line}"))?,
        }
    }
    ensure!(sitemap.open.is_empty(), "line {}: the file ends before `</urlset>`", line - 1);
    Ok(sitemap.entries)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Element {
    UrlSet,
    Url,
    Loc,
    Other,
}

#[derive(Default)]
struct Sitemap {
    /// The elements that are open, outermost first.
    open: Vec<Element>,
    /// The namespace prefix of the open `<url>`, which its own `<loc>` shares.
    prefix: Option<String>,
    /// The location of the open `<url>`.
    location: Option<Entry>,
    entries: Vec<Entry>,
}

impl Sitemap {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<()> {
        match event {
            Event::Start(tag) => self.start(&tag, line),
            Event::End(_) => self.end(),
            Event::Text(text) => self.text(&text),
            Event::CData(text) => self.text(&text),
            Event::GeneralRef(name) if self.open.last() == Some(&Element::Loc) => {
                let reference = format!("&{};", &*name);
                let text = unescape(&reference).ok().with_context(|| {
                    format!("{} is not an XML entity; write & as &amp;", shown(&reference))
                })?;
                self.text(&text)
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>, line: usize) -> Result<()> {
        let (name, prefix) = tag.name().decompose();
        let prefix = prefix.map(|prefix| prefix.into_inner().to_owned());
        let element = match (self.open.last(), name.into_inner()) {
            (None, "urlset") => Element::UrlSet,
            (None, "sitemapindex") => {
                bail!("this is a sitemap index, which lists no pages; give each of its sitemaps")
            }
            (None, name) => bail!("this is not a sitemap: {} is not `urlset`", shown(name)),
            (Some(Element::UrlSet), "url") => {
                self.prefix = prefix;
                Element::Url
            }
            (Some(Element::Url), "loc") if prefix == self.prefix => {
                ensure!(self.location.is_none(), "a `<url>` has a second `<loc>`");
                self.location = Some(Entry::new(line, ""));
                Element::Loc
            }
            (Some(Element::Loc), name) => bail!("a `<loc>` holds the element {}", shown(name)),
            (Some(parent), name) => {
                let is_stray = *parent == Element::UrlSet && prefix.is_none()
                    || *parent == Element::Url && name == "url" && prefix == self.prefix;
                ensure!(!is_stray, "the element {} does not belong here", shown(name));
                Element::Other
            }
        };
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if self.open.pop() == Some(Element::Url) {
            let Entry { line, text, .. } =
                self.location.take().context("a `<url>` has no `<loc>`")?;
            self.entries.push(Entry::new(line, text.trim()));
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        match (self.open.last(), &mut self.location) {
            (Some(Element::Loc), Some(location)) => location.text.push_str(text),
            (None | Some(Element::UrlSet), _) if !text.trim().is_empty() => {
                bail!("{} is outside any `<url>` of a sitemap", shown(text.trim()))
            }
            _ => {}
        }
        Ok(())
    }
}
