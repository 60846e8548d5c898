//! The keys of the formula palette.

/// Each page's message id and the LaTeX of its keys, which make three rows of fourteen.
#[rustfmt::skip]
pub const PAGES: [(&str, [&str; 42]); 5] = [
    ("symbols-basic", [
        r"7", r"8", r"9", r"+", r"-", r"x", r"y",
        r"\frac{□}{□}", r"{□}^{2}", r"{□}^{□}", r"{□}_{□}", r"\sqrt{□}", r"\sqrt[□]{□}", r"\pi",
        r"4", r"5", r"6", r"\times", r"\div", r"a", r"b",
        r"(", r")", r"\left|□\right|", r"\cdot", r"\pm", r"\%", r"\theta",
        r"1", r"2", r"3", r"0", r".", r",", r"=",
        r"<", r">", r"\le", r"\ge", r"\ne", r"\approx", r"{□}^{\circ}",
    ]),
    ("symbols-letters", [
        r"a", r"b", r"c", r"d", r"e", r"f", r"g", r"h", r"i", r"j", r"k", r"l", r"m", r"n",
        r"o", r"p", r"q", r"r", r"s", r"t", r"u", r"v", r"w", r"x", r"y", r"z", r"A", r"B",
        r"C", r"D", r"E", r"F", r"G", r"L", r"M", r"N", r"P", r"Q", r"R", r"S", r"T", r"V",
    ]),
    ("symbols-calculus", [
        r"\int", r"\int_{□}^{□}", r"\iint", r"\oint", r"\,dx", r"\frac{d}{dx}", r"\frac{d□}{d□}",
        r"\frac{\partial □}{\partial □}", r"\lim_{□\to □}", r"\sum_{□}^{□}", r"\prod_{□}^{□}", r"\infty", r"{□}'", r"\nabla",
        r"\sin", r"\cos", r"\tan", r"\ln", r"\log_{□}", r"e^{□}", r"f(x)",
        r"\left(□\right)", r"\left[□\right]_{□}^{□}", r"\binom{□}{□}", r"\vec{□}", r"\hat{□}", r"\overline{□}", r"\dot{□}",
        r"\begin{pmatrix} □ \\ □ \end{pmatrix}", r"\begin{pmatrix} □ & □ \\ □ & □ \end{pmatrix}",
        r"\begin{vmatrix} □ & □ \\ □ & □ \end{vmatrix}", r"\begin{cases} □ & □ \\ □ & □ \end{cases}",
        r"\begin{aligned} □ &= □ \\ &= □ \end{aligned}", r"\underbrace{□}_{□}", r"\boxed{□}",
        r"\cancel{□}", r"\textcolor{red}{□}", r"\textcolor{blue}{□}", r"\ce{H2O}", r"\ce{->}", r"\ce{<=>}", r"\dots",
    ]),
    ("symbols-greek", [
        r"\alpha", r"\beta", r"\gamma", r"\delta", r"\epsilon", r"\varepsilon", r"\zeta",
        r"\eta", r"\theta", r"\vartheta", r"\iota", r"\kappa", r"\lambda", r"\mu",
        r"\nu", r"\xi", r"\pi", r"\rho", r"\sigma", r"\tau", r"\upsilon",
        r"\phi", r"\varphi", r"\chi", r"\psi", r"\omega", r"\Gamma", r"\Delta",
        r"\Theta", r"\Lambda", r"\Xi", r"\Pi", r"\Sigma", r"\Upsilon", r"\Phi",
        r"\Psi", r"\Omega", r"\aleph", r"\hbar", r"\ell", r"\partial", r"\Re",
    ]),
    ("symbols-sets", [
        r"\in", r"\notin", r"\subset", r"\subseteq", r"\cup", r"\cap", r"\setminus",
        r"\emptyset", r"\{□\}", r"\mathbb{N}", r"\mathbb{Z}", r"\mathbb{Q}", r"\mathbb{R}", r"\mathbb{C}",
        r"\forall", r"\exists", r"\neg", r"\land", r"\lor", r"\to", r"\mapsto",
        r"\Rightarrow", r"\Leftarrow", r"\Leftrightarrow", r"\therefore", r"\equiv", r"\sim", r"\propto",
        r"\angle", r"\triangle", r"\perp", r"\parallel", r"\cong", r"\circ", r"\mid",
        r"[", r"]", r":", r";", r"!", r"/", r"\mp",
    ]),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{MathStyle, TypesetFormula};

    #[test]
    fn every_key_can_be_typeset() {
        for tex in PAGES.iter().flat_map(|(_, keys)| keys) {
            assert!(
                !TypesetFormula::new(tex, MathStyle::Display).expect(tex).ink_bounds().is_empty(),
                "{tex}"
            );
        }
    }
}
