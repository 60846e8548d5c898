//! Writes an expression as LaTeX, which shows how it has been understood.

use super::Expression;
use super::tree::Operator;

/// How tightly a part holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Sum,
    Negation,
    Product,
    Power,
    Symbol,
}

/// Returns the equation of an expression's graph.
pub fn equation(expression: &Expression) -> String {
    let variable = if matches!(expression, Expression::Vertical(_)) { 'x' } else { 'y' };
    format!("{variable}={}", to_latex(expression).trim_end())
}

fn to_latex(expression: &Expression) -> String {
    write(expression).0
}

fn write(expression: &Expression) -> (String, Tightness) {
    match expression {
        Expression::Number(number) => (number.to_string(), Tightness::Symbol),
        Expression::Vertical(inner) => write(inner),
        Expression::Degrees(inner) => {
            (format!(r"{}^\circ ", bracketed(inner, Tightness::Symbol)), Tightness::Power)
        }
        Expression::X => ("x".into(), Tightness::Symbol),
        Expression::E => ("e".into(), Tightness::Symbol),
        Expression::Pi => (r"\pi ".into(), Tightness::Symbol),
        Expression::Negation(inner) => {
            (format!("-{}", bracketed(inner, Tightness::Product)), Tightness::Negation)
        }
        Expression::Call(function, argument) => match function.latex {
            [name, ""] => (format!("{name} {}", bracketed(argument, Tightness::Symbol)), Tightness::Product),
            [before, after] => (format!("{before}{}{after} ", to_latex(argument)), Tightness::Power),
        },
        Expression::Binary(operator, operands) => {
            let [left, right] = &**operands;
            match operator {
                Operator::Add => {
                    (format!("{}+{}", to_latex(left), bracketed(right, Tightness::Product)), Tightness::Sum)
                }
                Operator::Subtract => {
                    (format!("{}-{}", to_latex(left), bracketed(right, Tightness::Product)), Tightness::Sum)
                }
                Operator::Multiply => product(left, right),
                Operator::Divide => {
                    (format!(r"\frac{{{}}}{{{}}}", to_latex(left), to_latex(right)), Tightness::Power)
                }
                Operator::Power => (
                    format!("{}^{{{}}}", bracketed(left, Tightness::Symbol), to_latex(right)),
                    Tightness::Power,
                ),
            }
        }
    }
}

fn product(left: &Expression, right: &Expression) -> (String, Tightness) {
    let [first, second] = [bracketed(left, Tightness::Negation), bracketed(right, Tightness::Product)];
    // Without a dot, these would read as one number, a mixed number, or one argument of a function.
    let needs_dot = second.starts_with(|start: char| start.is_ascii_digit())
        || second.starts_with(r"\frac")
        || ends_in_call(left);
    let tightness = if first.starts_with('-') { Tightness::Negation } else { Tightness::Product };
    (format!("{first}{}{second}", if needs_dot { r"\cdot " } else { "" }), tightness)
}

fn ends_in_call(expression: &Expression) -> bool {
    match expression {
        Expression::Call(function, _) => function.latex[1].is_empty(),
        Expression::Negation(inner) => ends_in_call(inner),
        Expression::Binary(Operator::Multiply, operands) => ends_in_call(&operands[1]),
        _ => false,
    }
}

fn bracketed(expression: &Expression, needed: Tightness) -> String {
    match write(expression) {
        (latex, tightness) if tightness >= needed => latex,
        (latex, _) => format!(r"\left({latex}\right)"),
    }
}
