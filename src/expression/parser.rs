//! The grammar of expressions. winnow's expression parser handles the precedence of the operators.

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{Infix, Postfix, Prefix, alt, expression, fail, opt};
use winnow::error::{ErrMode, ParserError};
use winnow::token::one_of;

use super::tree::Operator;
use super::{Expression, ExpressionError, Problem, functions};

pub const MAX_EXPRESSION_BYTES: usize = 300;
const MAX_DEPTH: usize = 24;

/// The binding powers of the operators.
const SUM: i64 = 1;
const PRODUCT: i64 = 3;
const SIGN: i64 = 5;
const POWER: i64 = 7;

const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('|', '|')];

/// Parses an expression, which may follow `y =` or `f(x) =`. A constant may follow `x =`.
pub fn parse(source: &str) -> Result<Expression, ExpressionError> {
    if source.len() > MAX_EXPRESSION_BYTES {
        let excess = source.floor_char_boundary(MAX_EXPRESSION_BYTES)..source.len();
        return Err(ExpressionError::new(Problem::TooComplex, source, excess));
    }
    if let Some((name, rest)) = source.split_once('=')
        && name.trim() == "x"
        && !rest.contains('=')
        && let Ok(place) = parse(rest)
        && place.at(f64::NAN).is_finite()
    {
        return Ok(Expression::Vertical(place.into()));
    }
    let names_function = |name: &str| {
        name == "y"
            || name
                .strip_suffix("(x)")
                .is_some_and(|letter| letter.trim_end_matches('\'').chars().count() == 1)
    };
    let mut rest = source
        .split_once('=')
        .filter(|(name, _)| names_function(name.trim()))
        .map_or(source, |(_, rest)| rest);
    let whole = terms(&mut rest, Place::default()).and_then(|whole| match rest.trim_start().chars().next() {
        Some(next) => Err(failure(rest, Problem::Unexpected(next))),
        None => Ok(whole),
    });
    whole.map_err(|error| {
        let Failure { remaining, problem } =
            error.into_inner().unwrap_or(Failure { remaining: 0, problem: Problem::MissingValue });
        // What is missing at the end is shown on the last character.
        let start = source
            .floor_char_boundary((source.len() - remaining).min(source.trim_end().len().saturating_sub(1)));
        let length = if let Problem::UnknownName(name) = &problem { name.len() } else { 1 };
        ExpressionError::new(problem, source, start..source.ceil_char_boundary(start + length))
    })
}

/// Parses two different numbers, such as `-5 to 5`, `0, 2pi` or `-1 1`.
pub fn parse_range(source: &str) -> Option<[f64; 2]> {
    let (low, high) = ["to", "..", "…", ";", ", ", " ", ","]
        .into_iter()
        .find_map(|separator| source.trim().split_once(separator))?;
    let [low, high] =
        [low, high].map(|end| Some(parse(end).ok()?.at(f64::NAN)).filter(|number| number.is_finite()));
    Some([low?.min(high?), low?.max(high?)]).filter(|[low, high]| low < high)
}

struct Failure {
    /// The number of bytes from the mistake to the end of the source.
    remaining: usize,
    problem: Problem,
}

impl ParserError<&str> for Failure {
    type Inner = Self;

    fn from_input(input: &&str) -> Self {
        Self { remaining: input.trim_start().len(), problem: Problem::MissingValue }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

type Error = ErrMode<Failure>;

fn failure(at: &str, problem: Problem) -> Error {
    ErrMode::Cut(Failure { remaining: at.trim_start().len(), problem })
}

/// What is round the part that is being parsed.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// A bar closes an absolute value here, and does not begin another factor.
    is_between_bars: bool,
    /// It is a function's argument that has no brackets, such as the `2x` of `sin 2x cos x`.
    is_bare_argument: bool,
}

fn terms<'a>(input: &mut &'a str, place: Place) -> Result<Expression, Error> {
    if place.depth > MAX_DEPTH {
        return Err(failure(input, Problem::TooComplex));
    }
    expression(|input: &mut &'a str| operand(input, Place { depth: place.depth + 1, ..place }))
        .prefix(sign)
        .postfix(superscript)
        .infix(|input: &mut &'a str| operator(input, place))
        .parse_next(input)
}

/// Skips white space and one of `choices` if that is what comes next, and returns whether it is.
fn skip(input: &mut &str, choices: &[char]) -> bool {
    input.trim_start().strip_prefix(choices).map(|rest| *input = rest).is_some()
}

fn operand(input: &mut &str, place: Place) -> Result<Expression, Error> {
    *input = input.trim_start();
    if let Some(function) = functions::at_start_of(input) {
        *input = &input[function.name.len()..];
        return call(input, function, place);
    }
    if let Some((open, close)) = BRACKETS.into_iter().find(|(open, _)| input.starts_with(*open)) {
        let start = *input;
        *input = &input[1..];
        let inner = terms(input, Place { is_between_bars: open == '|', is_bare_argument: false, ..place })?;
        return match input.trim_start().chars().next() {
            _ if skip(input, &[close]) => {
                Ok(if open == '|' { Expression::Call(functions::ABSOLUTE, inner.into()) } else { inner })
            }
            Some(next) => Err(failure(input, Problem::Unexpected(next))),
            None => Err(failure(start, Problem::Unclosed(open))),
        };
    }
    let number = alt(((digit1, opt((one_of(['.', ',']), digit1))).take(), ('.', digit1).take()));
    alt((
        number.verify_map(|digits: &str| digits.replace(',', ".").parse().ok()).map(Expression::Number),
        one_of(['x', 'X']).value(Expression::X),
        alt(("pi", "Pi", "π")).value(Expression::Pi),
        'e'.value(Expression::E),
    ))
    .parse_next(input)
}

/// Parses what follows a function's name: any power, as in `sin^2 x`, and then the argument.
fn call(input: &mut &str, function: &'static functions::Function, place: Place) -> Result<Expression, Error> {
    let exponent = if skip(input, &['²']) {
        Some(Expression::Number(2.0))
    } else if skip(input, &['^']) {
        let is_negative = skip(input, &MINUS_SIGNS);
        let magnitude = operand(input, place)?;
        Some(if is_negative { Expression::Negation(magnitude.into()) } else { magnitude })
    } else {
        None
    };
    let argument = if input.trim_start().starts_with(['(', '[', '{']) {
        operand(input, place)?
    } else {
        terms(input, Place { is_bare_argument: true, ..place })?
    };
    let argument = Box::new(argument);
    Ok(match (exponent, functions::inverse_of(function)) {
        (Some(exponent), Some(inverse)) if exponent.at(f64::NAN) == -1.0 => {
            Expression::Call(inverse, argument)
        }
        (Some(exponent), _) => Operator::Power.of(Expression::Call(function, argument), exponent),
        (None, _) => Expression::Call(function, argument),
    })
}

/// Parses a leading sign. It is tried only where there is no operand, so its error says what is wrong there.
fn sign<'a>(input: &mut &'a str) -> Result<Prefix<&'a str, Expression, Error>, Error> {
    if skip(input, &MINUS_SIGNS) {
        return Ok(Prefix(SIGN, |_, inner| Ok(Expression::Negation(inner.into()))));
    }
    if skip(input, &['+']) {
        return Ok(Prefix(SIGN, |_, inner| Ok(inner)));
    }
    let word: String = input.trim_start().chars().take_while(|letter| letter.is_alphabetic()).collect();
    Err(failure(input, if word.is_empty() { Problem::MissingValue } else { Problem::UnknownName(word) }))
}

fn superscript<'a>(input: &mut &'a str) -> Result<Postfix<&'a str, Expression, Error>, Error> {
    alt((
        '°'.value(Postfix(POWER, |_, angle: Expression| Ok(Expression::Degrees(angle.into())))),
        '²'.value(Postfix(POWER, |_, base| Ok(Operator::Power.of(base, Expression::Number(2.0))))),
        '³'.value(Postfix(POWER, |_, base| Ok(Operator::Power.of(base, Expression::Number(3.0))))),
    ))
    .parse_next(input)
}

fn operator<'a>(input: &mut &'a str, place: Place) -> Result<Infix<&'a str, Expression, Error>, Error> {
    let product = Infix::Left(PRODUCT, |_, left, right| Ok(Operator::Multiply.of(left, right)));
    *input = input.trim_start();
    if let Some(rest) = input.strip_prefix('^').or(input.strip_prefix("**")) {
        *input = rest;
        return Ok(Infix::Right(POWER, |_, left, right| Ok(Operator::Power.of(left, right))));
    }
    let begins_function = functions::at_start_of(input).is_some();
    let begins_bracket =
        input.starts_with(['(', '[', '{']) || (input.starts_with('|') && !place.is_between_bars);
    // A factor that follows another needs no sign between them.
    if input.starts_with(char::is_alphabetic) && !begins_function {
        Ok(product)
    } else if place.is_bare_argument {
        fail(input)
    } else if begins_function || begins_bracket || skip(input, &['*', '×', '·']) {
        Ok(product)
    } else if skip(input, &['/', '÷', ':']) {
        Ok(Infix::Left(PRODUCT, |_, left, right| Ok(Operator::Divide.of(left, right))))
    } else if skip(input, &['+']) {
        Ok(Infix::Left(SUM, |_, left, right| Ok(Operator::Add.of(left, right))))
    } else if skip(input, &MINUS_SIGNS) {
        Ok(Infix::Left(SUM, |_, left, right| Ok(Operator::Subtract.of(left, right))))
    } else {
        fail(input)
    }
}
