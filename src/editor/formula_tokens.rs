//! Divides a formula's source into the units that the palette's keys move over and erase.

use std::ops::Range;

/// Marks a place in a template that is still to be filled in.
pub const SLOT: char = '□';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A character or a command that stands by itself.
    Symbol,
    Slot,
    /// A command, `^` or `_` that the groups after it belong to.
    Head,
    /// A brace, `\left(`, `\begin{…}` or the bracket of a root's index.
    Open,
    Close,
    /// What parts the cells of an environment.
    Separator,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// Its bytes, with any spaces after it.
    pub range: Range<usize>,
    pub kind: Kind,
}

pub fn tokens(tex: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut is_in_index = false;
    let mut start = 0;
    while start < tex.len() {
        let rest = &tex[start..];
        let word = first_word(rest);
        let after = &rest[word.len()..];
        let (kind, extra) = match word {
            r"\begin" | r"\end" => (opens_if(word == r"\begin"), after.find('}').map_or(0, |end| end + 1)),
            r"\left" | r"\right" => (opens_if(word == r"\left"), first_word(after).len()),
            "{" | "}" => (opens_if(word == "{"), 0),
            "[" if tex[..start].ends_with(r"\sqrt") => {
                is_in_index = true;
                (Kind::Open, 0)
            }
            "]" if std::mem::take(&mut is_in_index) => (Kind::Close, 0),
            "&" | r"\\" => (Kind::Separator, 0),
            "^" | "_" | r"\sqrt" => (Kind::Head, 0),
            _ if word.starts_with(SLOT) => (Kind::Slot, 0),
            _ if word.starts_with('\\') && after.starts_with('{') => (Kind::Head, 0),
            _ => (Kind::Symbol, 0),
        };
        let end = tex.len() - after[extra..].trim_start_matches(' ').len();
        tokens.push(Token { range: std::mem::replace(&mut start, end)..end, kind });
    }
    tokens
}

/// Returns the indexes of the tokens of the template that the token at `index` is directly inside: its head,
/// if it has one, and all of its groups.
pub fn template_round(tex: &str, tokens: &[Token], index: usize) -> Option<Range<usize>> {
    let is_argument = |index: usize| {
        tokens
            .get(index)
            .is_some_and(|token| token.kind == Kind::Open && !tex[token.range.clone()].starts_with('\\'))
    };
    let mut start = unmatched(tokens, (0..index).rev(), Kind::Open)?;
    let mut end = unmatched(tokens, index..tokens.len(), Kind::Close)? + 1;
    if !is_argument(start) {
        return Some(start..end);
    }
    let own_start = start;
    while is_argument(start) && start > 0 && tokens[start - 1].kind == Kind::Close {
        start = unmatched(tokens, (0..start - 1).rev(), Kind::Open)?;
    }
    if !(is_argument(start) && start > 0 && tokens[start - 1].kind == Kind::Head) {
        return Some(own_start..end);
    }
    while is_argument(end) {
        end = unmatched(tokens, end + 1..tokens.len(), Kind::Close)? + 1;
    }
    Some(start - 1..end)
}

/// Returns the first of `indexes` whose token is of the `wanted` kind, and has no partner among them.
fn unmatched(tokens: &[Token], mut indexes: impl Iterator<Item = usize>, wanted: Kind) -> Option<usize> {
    let mut depth = 0;
    indexes.find(|&index| {
        if matches!(tokens[index].kind, Kind::Open | Kind::Close) {
            depth += if tokens[index].kind == wanted { -1 } else { 1 };
        }
        depth < 0
    })
}

fn opens_if(opens: bool) -> Kind {
    if opens { Kind::Open } else { Kind::Close }
}

/// Returns the command or the character that `tex` begins with.
fn first_word(tex: &str) -> &str {
    let first_character = |text: &str| text.chars().next().map_or(0, char::len_utf8);
    let length = match tex.strip_prefix('\\') {
        Some(name) => {
            let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
            1 + letters.max(first_character(name))
        }
        None => first_character(tex),
    };
    &tex[..length]
}
