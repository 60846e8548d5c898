//! Colours code by its syntax, with the grammars that `bat` uses. They are loaded on first use.

use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use two_face::re_exports::syntect::easy::ScopeRangeIterator;
use two_face::re_exports::syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};
use xxhash_rust::xxh3::xxh3_128;

/// A longer line is left plain, since some grammars take far more than linear time.
const MAX_LINE_BYTES: usize = 1000;
/// The cache is cleared when it holds this many lines, or this many of the parser's states.
const MAX_CACHED_LINES: usize = 20_000;
const MAX_CACHED_STATES: usize = 1000;

/// A token's colour on a light background, and on a dark one.
pub type Colors = [u32; 2];

const COMMENT: Colors = [0x656d76, 0xa3acb8];
const STRING: Colors = [0x1a7431, 0x8ce99a];
const CONSTANT: Colors = [0x0b5cad, 0x79c0ff];
const KEYWORD: Colors = [0xc2255c, 0xff94b0];
const FUNCTION: Colors = [0x6f42c1, 0xd2a8ff];
const TYPE: Colors = [0xa14a00, 0xffc078];

/// The colours of the scopes that grammars give to tokens. The first entry that matches decides.
const SCOPES: [(&str, Option<Colors>); 18] = [
    ("comment", Some(COMMENT)),
    ("string", Some(STRING)),
    ("constant", Some(CONSTANT)),
    ("keyword.operator.word", Some(KEYWORD)),
    ("keyword.operator", None),
    ("keyword", Some(KEYWORD)),
    ("storage", Some(KEYWORD)),
    ("entity.name.function", Some(FUNCTION)),
    ("entity.name.tag", Some(KEYWORD)),
    ("entity", Some(TYPE)),
    ("variable.function", Some(FUNCTION)),
    ("variable.language", Some(CONSTANT)),
    ("support.function", Some(FUNCTION)),
    ("support.macro", Some(FUNCTION)),
    ("support", Some(TYPE)),
    ("markup.heading", Some(CONSTANT)),
    ("markup.inserted", Some(STRING)),
    ("markup.deleted", Some(KEYWORD)),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_no_newlines);

pub type Tokens = Vec<(Range<usize>, Colors)>;
type State = (ParseState, ScopeStack);

/// A line's tokens depend only on its text and the state that it begins in, so an edit parses few lines.
#[derive(Default)]
struct Cache {
    states: Vec<State>,
    /// Maps the index of a state and the hash of a line to the tokens, and the index of the next state.
    lines: FxHashMap<(usize, u128), (Tokens, usize)>,
}

impl Cache {
    fn index_of(&mut self, state: State) -> usize {
        self.states.iter().position(|known| *known == state).unwrap_or_else(|| {
            self.states.push(state);
            self.states.len() - 1
        })
    }
}

/// Returns the name of each language, and the word that stands for it in Markdown.
pub fn languages() -> &'static [(&'static str, String)] {
    static LANGUAGES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
        let shown = SYNTAXES.syntaxes().iter().filter(|syntax| !syntax.hidden && syntax.name != "Plain Text");
        let mut languages: Vec<_> =
            shown.filter_map(|syntax| Some((syntax.name.as_str(), word_for(syntax)?))).collect();
        languages.sort_by_key(|(name, _)| name.to_lowercase());
        languages
    });
    &LANGUAGES
}

/// Returns the full name of a language that is given by its name or its files' extension.
pub fn name_of(language: &str) -> Option<&'static str> {
    find(language).map(|syntax| syntax.name.as_str())
}

/// Returns the coloured ranges of each line. There are none if the language is unknown.
pub(super) fn tokens(language: &str, lines: &[&str]) -> Vec<Tokens> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let Some(syntax) = find(language) else { return Vec::new() };
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut state = cache.index_of((ParseState::new(syntax), ScopeStack::new()));
    let mut all = Vec::new();
    for line in lines {
        if cache.lines.len() > MAX_CACHED_LINES || cache.states.len() > MAX_CACHED_STATES {
            *cache = Cache { states: vec![cache.states[state].clone()], lines: FxHashMap::default() };
            state = 0;
        }
        let key = (state, xxh3_128(line.as_bytes()));
        if !cache.lines.contains_key(&key) {
            let mut next = cache.states[state].clone();
            let tokens = parse(line, &mut next).unwrap_or_default();
            let next = cache.index_of(next);
            cache.lines.insert(key, (tokens, next));
        }
        let (tokens, next) = &cache.lines[&key];
        all.push(tokens.clone());
        state = *next;
    }
    all
}

fn find(language: &str) -> Option<&'static SyntaxReference> {
    SYNTAXES.find_syntax_by_token(match language {
        "shell" | "console" => "sh",
        "csharp" => "cs",
        "golang" => "go",
        other => other,
    })
}

fn word_for(syntax: &SyntaxReference) -> Option<String> {
    let mut words = [syntax.name.to_lowercase()].into_iter().chain(syntax.file_extensions.iter().cloned());
    words.find(|word| !word.contains(' ') && name_of(word) == Some(&syntax.name))
}

fn parse(line: &str, (parser, stack): &mut State) -> Option<Tokens> {
    static PREFIXES: LazyLock<Vec<(Scope, Option<Colors>)>> = LazyLock::new(|| {
        SCOPES.iter().filter_map(|(name, colors)| Some((Scope::new(name).ok()?, *colors))).collect()
    });
    let colors_of = |scope: &Scope| {
        PREFIXES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|(_, colors)| *colors)
    };
    let operations =
        parser.parse_line(Some(line).filter(|line| line.len() <= MAX_LINE_BYTES)?, &SYNTAXES).ok()?;
    let mut tokens = Vec::new();
    for (range, operation) in ScopeRangeIterator::new(&operations, line) {
        stack.apply(operation).ok()?;
        let colors = stack.as_slice().iter().rev().find_map(colors_of).flatten();
        tokens.extend(colors.filter(|_| !range.is_empty()).map(|colors| (range, colors)));
    }
    Some(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_coloured_by_what_came_before_it() {
        let colors_of_last =
            |lines: &[&str]| Vec::from_iter(tokens("rust", lines).pop().unwrap().iter().map(|token| token.1));
        assert_eq!(colors_of_last(&["/* */", "let x = 1;"]), [KEYWORD, CONSTANT]);
        assert_eq!(colors_of_last(&["/*", "let x = 1;"]), [COMMENT]);
        assert!(tokens("no such language", &["let"]).is_empty());
    }
}
