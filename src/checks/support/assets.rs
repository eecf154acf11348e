//! The scripts and styles without which Google cannot render a page.

use crate::policy::{Rule, pattern};

/// Files that pages need.
pub struct Assets {
    pub name: &'static str,
    /// What a rule about them has in its path. A rule such as `/_*` may be for another kind of site.
    pub sign: Sign,
    /// The path of one such file.
    pub example: &'static str,
    /// The paths that open them.
    pub openers: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Sign {
    Prefix(&'static str),
    Extension(&'static str),
}

pub static ASSETS: [Assets; 7] = [
    Assets { name: "all scripts", sign: Sign::Extension(".js"), example: "/Z/Z.js", openers: &[] },
    Assets {
        name: "all style sheets",
        sign: Sign::Extension(".css"),
        example: "/Z/Z.css",
        openers: &[],
    },
    Assets {
        name: "the scripts and styles of Next.js",
        sign: Sign::Prefix("/_next"),
        example: "/_next/static/chunks/Z.js",
        openers: &["/_next/static/", "/_next/image"],
    },
    Assets {
        name: "the scripts and styles of Nuxt",
        sign: Sign::Prefix("/_nuxt"),
        example: "/_nuxt/Z.js",
        openers: &[],
    },
    Assets {
        name: "the scripts and styles of Astro",
        sign: Sign::Prefix("/_astro"),
        example: "/_astro/Z.css",
        openers: &[],
    },
    Assets {
        name: "the styles of the WordPress theme",
        sign: Sign::Prefix("/wp-"),
        example: "/wp-content/themes/Z/style.css",
        openers: WORDPRESS_THEME,
    },
    Assets {
        name: "the scripts of the WordPress theme",
        sign: Sign::Prefix("/wp-"),
        example: "/wp-content/themes/Z/js/Z.js",
        openers: WORDPRESS_THEME,
    },
];

const WORDPRESS_THEME: &[&str] = &["/wp-content/themes/*.css", "/wp-content/themes/*.js"];

pub fn closes_assets(rule: &Rule<'_>) -> bool {
    !rule.allows && ASSETS.iter().any(|it| it.are_closed_by(rule))
}

impl Assets {
    #[inline]
    pub fn are_closed_by(&self, rule: &Rule<'_>) -> bool {
        let path = match &*rule.pattern {
            [path @ .., b'$' | b'*'] | path => path,
        };
        let has_sign = match self.sign {
            // Nearly every rule fails on an early byte, which a call of `memcmp` would outweigh.
            Sign::Prefix(prefix) => path.iter().take(prefix.len()).eq(prefix.as_bytes()),
            Sign::Extension(end) => {
                path.iter().rev().take(end.len()).eq(end.as_bytes().iter().rev())
            }
        };
        has_sign && pattern::matches(&rule.pattern, self.example.as_bytes())
    }
}
