//! Warnings about items that are kept whole, but cannot be shown as they should be.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::warnings::Warnings;
use crate::model::{Figure, Item, MAX_FUNCTIONS};
use crate::text::{self, FontFamily};

/// Returns a line for each font that is not installed, and for each mistake in a formula or a plot.
pub fn content_warnings(items: &[Arc<Item>]) -> Vec<String> {
    let mut warnings = Warnings::default();
    let mut fonts = BTreeSet::new();
    for item in items.iter().filter(|item| item.figure().is_some()) {
        for slot in item.texts() {
            let of_spans = slot.content.text.spans().iter().filter_map(|span| span.style.font);
            let named = of_spans
                .chain([slot.content.typography.font])
                .filter(|font| matches!(font, FontFamily::Named(_)));
            fonts.extend(named.map(FontFamily::name));
        }
        if let Some(Figure::Plot(plot)) = item.figure() {
            for (index, (source, parsed)) in plot.functions().enumerate() {
                match parsed {
                    _ if index >= MAX_FUNCTIONS => warnings.add(format!(
                        "kept a function that is not drawn, since a plot shows {MAX_FUNCTIONS}"
                    )),
                    Err(mistake) => warnings
                        .add(format!("kept the function \"{source:.60}\", which cannot be drawn: {mistake}")),
                    Ok(_) => {}
                }
            }
        }
        if let Some(Figure::Formula(formula)) = item.figure()
            && let Err(mistake) = formula.typeset()
        {
            warnings.add(format!("kept a formula that cannot be typeset: {mistake}"));
        }
    }
    for font in fonts.into_iter().filter(|font| !text::is_installed(font)) {
        warnings.add(format!("used another font for \"{font}\", which is not installed"));
    }
    warnings.into_lines()
}
