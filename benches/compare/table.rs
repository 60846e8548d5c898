//! The table that the benchmark prints.

/// One measured figure, which is printed with its unit.
#[derive(Clone, Copy)]
pub enum Figure {
    Seconds(f64),
    Milliseconds(f64),
    Megabytes(f64),
    PerSecond(f64),
    Percent(f64),
}

impl Figure {
    fn value(self) -> f64 {
        let (Self::Seconds(value)
        | Self::Milliseconds(value)
        | Self::Megabytes(value)
        | Self::PerSecond(value)
        | Self::Percent(value)) = self;
        value
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Seconds(value) => write!(out, "{value:.2} s"),
            Self::Milliseconds(value) if value < 20.0 => write!(out, "{value:.1} ms"),
            Self::Milliseconds(value) => write!(out, "{value:.0} ms"),
            Self::Megabytes(value) => write!(out, "{value:.0} MB"),
            Self::PerSecond(value) => write!(out, "{value:.0}/s"),
            Self::Percent(value) => write!(out, "{value:.1}%"),
        }
    }
}

/// The rows for one board, whose figures are each set beside the same figure of one baseline.
pub struct Section<'a> {
    pub board: &'a str,
    pub baseline: &'a str,
}

impl Section<'_> {
    pub fn row(&self, name: &str, unit: fn(f64) -> Figure, [ours, baseline]: [f64; 2], target: &str) {
        let [ours, theirs] = [ours, baseline].map(unit);
        let ratio = ours.value() / theirs.value();
        let ratio = if ratio.is_finite() { format!("{ratio:.2}") } else { String::new() };
        println!("| {} | {name} | {ours} | {theirs} ({}) | {ratio} | {target} |", self.board, self.baseline);
    }
}

pub fn print_header() {
    println!("| Board | Figure | Inkfield | Baseline | Ratio | Target |\n{}|", "| --- ".repeat(6));
}
