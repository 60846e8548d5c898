//! Tests of reading expressions.

use std::f64::consts::{E, PI};

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

#[test]
fn expressions_mean_what_they_do_on_paper() {
    let x: f64 = -0.7;
    for (source, value) in [
        ("2x+1", 2.0 * x + 1.0),
        ("y = x^2", x * x),
        ("f(x)=-x²", -x * x),
        ("sin x", x.sin()),
        ("1/x", 1.0 / x),
        ("sqrt(-x)", (-x).sqrt()),
        ("|x|", -x),
        ("e^-x", E.powf(-x)),
        ("e^-x^2", E.powf(-x * x)),
        ("2^3^2", 512.0),
        ("sin 2x cos x", (2.0 * x).sin() * x.cos()),
        ("sin x^2", (x * x).sin()),
        ("sin(x)^2", x.sin().powi(2)),
        ("sin^2 x + 1", x.sin().powi(2) + 1.0),
        ("sin^-1 x", x.asin()),
        ("2pix", 2.0 * PI * x),
        ("xsinx", x * x.sin()),
        ("(x+1)(x−2)", (x + 1.0) * (x - 2.0)),
        ("||x|-1|", 0.3),
        ("2|x||x-1|", 2.0 * 0.7 * 1.7),
        ("0,5x - 1 - 2", 0.5 * x - 3.0),
        ("x^(1/3)", x.cbrt()),
        ("ln|x|", (-x).ln()),
        ("1/2x", x / 2.0),
        ("sin 30°", 0.5),
        ("log_2(8)", 3.0),
        ("exp(x)e", (x + 1.0).exp()),
    ] {
        let found = parse(source).unwrap_or_else(|error| panic!("{source}: {error}")).at(x);
        assert!((found - value).abs() < 1e-12, "{source} is {found}, not {value}");
    }
}

#[test]
fn a_mistake_is_named_where_it_is() {
    for (source, wrong, problem) in [
        ("2x + foo(x)", "foo", Problem::UnknownName("foo".into())),
        ("1 + (x - 2", "(", Problem::Unclosed('(')),
        ("x + ", "+", Problem::MissingValue),
        ("x * / 2", "/", Problem::MissingValue),
        ("π + x) ", ")", Problem::Unexpected(')')),
        ("x 2", "2", Problem::Unexpected('2')),
    ] {
        let error = parse(source).unwrap_err();
        assert_eq!((&source[error.at], error.problem), (wrong, problem));
    }
    assert_eq!(parse(&"(".repeat(200)).unwrap_err().problem, Problem::TooComplex);
}

#[test]
fn a_message_counts_characters_and_not_bytes() {
    assert_eq!(parse("πx² − x)").unwrap_err().to_string(), "\")\" does not belong here, at character 8");
}

#[test]
fn latex_has_brackets_only_where_they_are_needed() {
    for (source, latex) in [
        ("((2x))+1", "2x+1"),
        ("e^-x", "e^{-x}"),
        ("(x+1)^2", r"\left(x+1\right)^{2}"),
        ("1/(x-1)", r"\frac{1}{x-1}"),
        ("x-(1-x)", r"x-\left(1-x\right)"),
        ("sin(x)x", r"\sin x\cdot x"),
    ] {
        assert_eq!(equation(&parse(source).unwrap()), format!("y={latex}"));
    }
}

#[test]
fn a_range_is_two_different_numbers() {
    for source in ["-1 to 2pi", "-1, 2 pi", " -1 2π", "-1;2*pi", "-1..2pi", "2pi to -1"] {
        assert_eq!(parse_range(source), Some([-1.0, 2.0 * PI]), "{source}");
    }
    assert!(["1 to 1", "x to 2", "1", "0 to 1/0"].iter().all(|source| parse_range(source).is_none()));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_parsed_or_has_a_mistake_inside_it(source in "(x|e|pi|sin|√|ln|[0-9.,+*/^|()²= é-]){0,16}") {
        match parse(&source) {
            Ok(expression) => prop_assert!(equation(&expression).len() > 2),
            Err(error) => prop_assert!(source.get(error.at).is_some()),
        }
    }
}
