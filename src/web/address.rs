//! What is typed into the site box.

use url::Url;

use super::reply::Problem;
use crate::escape;
use crate::http::urls;

/// A site, its robots.txt, or any other of its URLs.
pub struct Address {
    /// The file that governs it, with any credentials.
    pub robots_txt: Url,
    /// The URL to test against that file, if it names a page.
    pub page: Option<Url>,
}

impl Address {
    pub fn parse(typed: &[u8]) -> Result<Self, Problem> {
        let typed = String::from_utf8_lossy(typed);
        let typed = typed.trim();
        let has_scheme = typed.split_once("://").is_some_and(|(it, _)| !it.contains(['/', '?']));
        let whole = if has_scheme { typed.to_owned() } else { format!("https://{typed}") };
        let is_site = !typed.starts_with('/') && urls::is_http(&whole);
        let Some(url) = Url::parse(&whole).ok().filter(|_| is_site) else {
            let typed = urls::redact(typed);
            let typed = escape::excerpt(&typed, 100);
            let message = format!("“{typed}” is not a site. Enter a name such as example.com.");
            return Err(Problem::bad(message));
        };
        if url.path() == urls::ROBOTS_PATH {
            return Ok(Self { robots_txt: url, page: None });
        }
        let robots_txt = url.join(urls::ROBOTS_PATH).map_err(Problem::internal)?;
        let is_page = url.path() != "/" || url.query().is_some();
        Ok(Self { robots_txt, page: is_page.then(|| urls::public(url)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_url_of_a_site_leads_to_its_robots_txt() {
        let parse = |typed: &str| {
            let Address { robots_txt, page } = Address::parse(typed.as_bytes()).ok()?;
            Some(format!("{robots_txt} {}", page.map(String::from).unwrap_or_default()))
        };
        for (typed, expected) in [
            (" a.test ", "https://a.test/robots.txt "),
            ("http://a.test:81/robots.txt?v=2", "http://a.test:81/robots.txt?v=2 "),
            ("a.test/?to=http://b", "https://a.test/robots.txt https://a.test/?to=http://b"),
            ("https://u:p@a.test/shop/#x", "https://u:p@a.test/robots.txt https://a.test/shop/"),
        ] {
            assert_eq!(parse(typed).as_deref(), Some(expected));
        }
        for typed in ["", "/shop", "a b", "ftp://a.test/"] {
            assert_eq!(parse(typed), None);
        }
    }
}
