//! Parses a formula's source with RaTeX, and explains what is wrong with it.

use std::ops::Range;

use ratex_lexer::Token;
use ratex_parser::macro_expander::{MacroDefinition, MacroExpander};
use ratex_parser::{ParseError, ParseNode, ParseResult, Parser};

/// The most source that one formula may have, which is several pages of it.
pub const MAX_TEX_BYTES: usize = 10_000;
/// The number of columns that `alignat` asks for has at most this many digits.
const MAX_COLUMN_DIGITS: usize = 2;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FormulaError {
    /// `at` is the part of the source that is wrong, if that is known.
    #[error("{message}")]
    Syntax { message: String, at: Option<Range<usize>> },
    #[error("a macro never ends, or expands to too much")]
    RunawayMacro,
    #[error("it is nested too deeply")]
    TooDeep,
    #[error("it is too large")]
    TooLarge,
    #[error("it has more than {MAX_TEX_BYTES} characters")]
    TooLong,
}

pub fn parse(tex: &str) -> Result<Vec<ParseNode>, FormulaError> {
    if let Some(sign) = unescaped_per_cent(tex) {
        let message = r"% begins a comment: type \% for a per cent sign".into();
        return Err(FormulaError::Syntax { message, at: Some(sign..sign + 1) });
    }
    let source = without_outer_dollars(tex);
    let mut parser = Parser::new(&source);
    parser.gullet.set_macro(r"\begin".into(), MacroDefinition::Function(checked_begin));
    parser.parse().map_err(|error| explain(error, tex))
}

/// Returns the offset of a `%` that follows a number, and would silently hide the rest of its line.
fn unescaped_per_cent(tex: &str) -> Option<usize> {
    tex.match_indices('%').map(|(offset, _)| offset).find(|&offset| {
        tex[..offset].ends_with(|last: char| last.is_ascii_digit()) && !tex[offset + 1..].starts_with('\n')
    })
}

/// Puts spaces in place of any dollar signs round the whole source, so that offsets stay as they are.
fn without_outer_dollars(tex: &str) -> String {
    let inside = |signs: &str| {
        let inside = tex.trim().strip_prefix(signs)?.strip_suffix(signs)?;
        let start = tex.len() - tex.trim_start().len() + signs.len();
        Some(" ".repeat(start) + inside)
    };
    inside("$$").or_else(|| inside("$")).unwrap_or_else(|| tex.into())
}

/// Expands `\begin` to itself, unless it asks for an absurd number of columns. RaTeX would allocate them all.
fn checked_begin(expander: &mut MacroExpander) -> ParseResult<Vec<Token>> {
    let (name, mut tokens) = plain_argument(expander)?;
    if name.starts_with("align") && name.contains("at") {
        let (columns, argument) = plain_argument(expander)?;
        if columns.len() > MAX_COLUMN_DIGITS {
            return Err(ParseError::msg("column limit exceeded"));
        }
        tokens.extend(argument);
    }
    let begin = Token { text: r"\begin".into(), noexpand: true, ..tokens[0].clone() };
    // The expander takes its tokens from the end.
    Ok([begin].into_iter().chain(tokens).rev().collect())
}

/// Reads an argument that must expand to plain characters. Returns those, and its tokens between braces.
fn plain_argument(expander: &mut MacroExpander) -> ParseResult<(String, Vec<Token>)> {
    let argument = expander.consume_arg(None)?;
    let mut tokens = expander.expand_tokens(argument.tokens)?;
    tokens.retain(|token| !token.is_space());
    tokens.reverse();
    if let Some(command) = tokens.iter().find(|token| token.is_command()) {
        return Err(ParseError::new(format!("Unexpected {} after \\begin", command.text), Some(command)));
    }
    let text = tokens.iter().map(|token| token.text.as_str()).collect();
    tokens.insert(0, Token { text: "{".into(), ..argument.start });
    tokens.push(Token { text: "}".into(), ..argument.end });
    Ok((text, tokens))
}

/// RaTeX's errors have no kinds, so its limits are known by their words.
fn explain(error: ParseError, tex: &str) -> FormulaError {
    let words = error.message.to_lowercase();
    if words.contains("recursion limit") {
        return FormulaError::TooDeep;
    } else if words.contains("expansion") {
        return FormulaError::RunawayMacro;
    } else if words.contains("limit exceeded") {
        return FormulaError::TooLarge;
    }
    // What is missing at the end is shown at the last character.
    let last = tex.trim_end().char_indices().next_back().map_or(0, |(offset, _)| offset);
    let at = error.loc.map(|location| {
        let start = tex.floor_char_boundary(location.start.min(last));
        start..tex.ceil_char_boundary(location.end.max(start + 1))
    });
    FormulaError::Syntax { message: format!("{:.200}", error.message.replace("'EOF'", "the end")), at }
}
