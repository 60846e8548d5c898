//! Links, which an item or a range of text holds as a URL or as the id of an item.

use glam::{DVec2, dvec2};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Id;
use crate::geometry::Rect;

/// The side of the badge that marks an item with a link, in board units.
const BADGE_SIDE: f64 = 16.0;
/// These are never part of a URL as they are.
const UNSAFE_CHARACTERS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkTarget<'a> {
    Url(Url<'a>),
    Item(Id),
}

impl<'a> LinkTarget<'a> {
    /// A link is a URL if it begins with a scheme. Anything else is an id, with or without a `#` before it.
    pub fn of(link: &'a str) -> Self {
        let link = link.trim();
        let is_scheme = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic())
                && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        };
        match link.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => Self::Url(Url { scheme, rest }),
            _ => Self::Item(link.strip_prefix('#').unwrap_or(link).to_owned().into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Url<'a> {
    scheme: &'a str,
    rest: &'a str,
}

impl Url<'_> {
    /// Returns whether it leads to a web page or a new mail. Any other scheme could start any program.
    pub fn is_web_or_mail(self) -> bool {
        ["http", "https", "mailto"].iter().any(|scheme| scheme.eq_ignore_ascii_case(self.scheme))
    }

    /// Returns the computer that it leads to, without a user name or a foreign letter that could disguise it.
    pub fn host(self) -> Option<String> {
        let authority = self.rest.strip_prefix("//")?.split(['/', '\\', '?', '#']).next()?;
        authority
            .rsplit('@')
            .next()
            .filter(|host| !host.is_empty())
            .map(|host| utf8_percent_encode(host, UNSAFE_CHARACTERS).to_string())
    }

    /// Returns it in ASCII, with no character that could end it early in a command or a file.
    pub fn encoded(self) -> String {
        format!("{}:{}", self.scheme, utf8_percent_encode(self.rest, UNSAFE_CHARACTERS))
    }
}

/// Returns `bounds` with room at their top right for a link's badge.
pub(super) fn with_badge(bounds: Rect) -> Rect {
    if bounds.is_empty() {
        return bounds;
    }
    let corner = dvec2(bounds.max.x - BADGE_SIDE / 8.0, bounds.min.y - BADGE_SIDE * 7.0 / 8.0);
    bounds.union(Rect::at(corner, DVec2::splat(BADGE_SIDE)))
}

/// Returns where the badge is in bounds that have room for it.
pub(super) fn badge_in(bounds: Rect) -> Rect {
    Rect::at(dvec2(bounds.max.x - BADGE_SIDE, bounds.min.y), DVec2::splat(BADGE_SIDE))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(link: &str) -> Url<'_> {
        let LinkTarget::Url(url) = LinkTarget::of(link) else { panic!("{link} is no URL") };
        url
    }

    #[test]
    fn only_web_and_mail_addresses_are_harmless() {
        for link in ["https://example.org", " HTTP://example.org", "mailto:a@example.org"] {
            assert!(url(link).is_web_or_mail(), "{link}");
        }
        for link in ["file:///bin/sh", "javascript:alert(1)", "smb://example.org/x", "httpsx:y"] {
            assert!(!url(link).is_web_or_mail(), "{link}");
        }
        for link in ["--help", "/bin/sh", "java\nscript:alert(1)"] {
            assert!(matches!(LinkTarget::of(link), LinkTarget::Item(_)), "{link}");
        }
    }

    #[test]
    fn the_host_is_the_one_that_a_browser_would_visit() {
        assert_eq!(url("https://bank.example@other.example/a@b").host().unwrap(), "other.example");
        assert_eq!(
            url("https://example.org/a b\"é\n?x=%20").encoded(),
            "https://example.org/a%20b%22%C3%A9%0A?x=%20"
        );
    }
}
