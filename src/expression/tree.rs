//! A parsed expression, and its value.

use std::f64::consts::{E, PI};

use super::functions::Function;

#[derive(Clone, Debug)]
pub enum Expression {
    Number(f64),
    X,
    E,
    Pi,
    Negation(Box<Self>),
    /// An angle in degrees, as radians.
    Degrees(Box<Self>),
    /// All of `x = 2`, which is a vertical line and has no value.
    Vertical(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Call(&'static Function, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Operator {
    pub fn of(self, left: Expression, right: Expression) -> Expression {
        Expression::Binary(self, Box::new([left, right]))
    }
}

impl Expression {
    /// Returns its value at `x`, which is not finite where it has none.
    pub fn at(&self, x: f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::X => x,
            Self::E => E,
            Self::Pi => PI,
            Self::Negation(inner) => -inner.at(x),
            Self::Degrees(inner) => inner.at(x).to_radians(),
            Self::Vertical(_) => f64::NAN,
            Self::Call(function, argument) => (function.apply)(argument.at(x)),
            Self::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| operand.at(x));
                match operator {
                    Operator::Add => left + right,
                    Operator::Subtract => left - right,
                    Operator::Multiply => left * right,
                    Operator::Divide => left / right,
                    Operator::Power => power(left, right),
                }
            }
        }
    }
}

/// A negative number has odd roots, so `x^(1/3)` is defined for every x.
fn power(base: f64, exponent: f64) -> f64 {
    if base >= 0.0 || exponent.fract() == 0.0 {
        return base.powf(exponent);
    }
    let numerators = [3.0, 5.0, 7.0, 9.0].map(|denominator| exponent * denominator);
    match numerators.into_iter().find(|numerator| (numerator - numerator.round()).abs() < 1e-12) {
        Some(numerator) => (-base).powf(exponent) * (-1f64).powf(numerator.round()),
        None => f64::NAN,
    }
}
