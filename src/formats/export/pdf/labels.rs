//! Keeps the label of each original page, such as "iv" or "A-3", wherever the page ends up.

use lopdf::{Dictionary, Document, Object, dictionary};

use super::objects::Lookup;
use super::source::{PageOrigin, Source};
use super::trees;

/// Returns the `PageLabels` of the exported PDF, if any original has them. `origins` has an entry for
/// each exported page. A page with no label gets its position.
pub fn merge(pdf: &Document, sources: &[Source], origins: &[Option<PageOrigin>]) -> Option<Dictionary> {
    let ranges_of = |source| Some(trees::read_numbers(pdf, pdf.dictionary(source, "PageLabels")?));
    let ranges: Vec<_> = sources.iter().map(|source| ranges_of(&source.catalog)).collect();
    if ranges.iter().all(Option::is_none) {
        return None;
    }
    let decimal = dictionary! { "S" => "D" };
    let label_of = |PageOrigin { source, index }| {
        let (start, style) = ranges[source].as_ref()?.range(..=index as i64).next_back()?;
        let style = pdf.resolve(style)?.as_dict().ok()?;
        let first = pdf.integer(style, "St").unwrap_or(1);
        Some((style, first.saturating_add((index as i64).saturating_sub(*start))))
    };
    let mut entries: Vec<Object> = Vec::new();
    let mut expected = None;
    for (position, origin) in (0_i64..).zip(origins) {
        let (style, number) = origin.and_then(label_of).unwrap_or((&decimal, position + 1));
        if expected != Some((style, number)) {
            let mut range = style.clone();
            range.set("St", number);
            entries.extend([position.into(), range.into()]);
        }
        expected = Some((style, number.saturating_add(1)));
    }
    Some(dictionary! { "Nums" => entries })
}
