//! The functions that an expression can name.

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub apply: fn(f64) -> f64,
    /// The LaTeX that goes before and after its argument. With nothing after it, the argument may need brackets.
    pub latex: [&'static str; 2],
}

const fn function(
    name: &'static str,
    apply: fn(f64) -> f64,
    before: &'static str,
    after: &'static str,
) -> Function {
    Function { name, apply, latex: [before, after] }
}

pub const ABSOLUTE: &Function = &function("abs", f64::abs, r"\left|", r"\right|");

const ALL: &[&Function] = &[
    ABSOLUTE,
    &function("sqrt", f64::sqrt, r"\sqrt{", "}"),
    &function("√", f64::sqrt, r"\sqrt{", "}"),
    &function("cbrt", f64::cbrt, r"\sqrt[3]{", "}"),
    &function("exp", f64::exp, "e^{", "}"),
    &function("ln", f64::ln, r"\ln", ""),
    &function("log", f64::log10, r"\log", ""),
    &function("lg", f64::log10, r"\lg", ""),
    &function("log10", f64::log10, r"\log_{10}", ""),
    &function("log_10", f64::log10, r"\log_{10}", ""),
    &function("log_2", f64::log2, r"\log_2", ""),
    &function("log2", f64::log2, r"\log_2", ""),
    &function("sin", f64::sin, r"\sin", ""),
    &function("cos", f64::cos, r"\cos", ""),
    &function("tan", f64::tan, r"\tan", ""),
    &function("cot", |x| x.tan().recip(), r"\cot", ""),
    &function("sec", |x| x.cos().recip(), r"\sec", ""),
    &function("csc", |x| x.sin().recip(), r"\csc", ""),
    &function("arcsin", f64::asin, r"\arcsin", ""),
    &function("arccos", f64::acos, r"\arccos", ""),
    &function("arctan", f64::atan, r"\arctan", ""),
    &function("asin", f64::asin, r"\arcsin", ""),
    &function("acos", f64::acos, r"\arccos", ""),
    &function("atan", f64::atan, r"\arctan", ""),
    &function("sinh", f64::sinh, r"\sinh", ""),
    &function("cosh", f64::cosh, r"\cosh", ""),
    &function("tanh", f64::tanh, r"\tanh", ""),
    &function("floor", f64::floor, r"\left\lfloor ", r"\right\rfloor"),
    &function("ceil", f64::ceil, r"\left\lceil ", r"\right\rceil"),
    &function("sign", sign, r"\operatorname{sgn}", ""),
    &function("sgn", sign, r"\operatorname{sgn}", ""),
];

/// Returns the function with the longest name that `text` begins with, in either case.
pub fn at_start_of(text: &str) -> Option<&'static Function> {
    let begins = |function: &&Function| {
        text.get(..function.name.len()).is_some_and(|start| start.eq_ignore_ascii_case(function.name))
    };
    ALL.iter().copied().filter(begins).max_by_key(|function| function.name.len())
}

/// Returns the inverse that `sin^-1` and the like stand for.
pub fn inverse_of(function: &Function) -> Option<&'static Function> {
    ALL.iter().copied().find(|inverse| inverse.name.strip_prefix("arc") == Some(function.name))
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}
