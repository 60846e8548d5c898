//! A page's paper, or the PDF or image that it is printed with.

use anyhow::{Context, Result, ensure};

use super::attachments::Attachments;
use super::names::{RULINGS, paper_color};
use super::tag::Tag;
use crate::formats::builder::ImportBuilder;
use crate::formats::vocabulary::{decimal, meaning};
use crate::formats::warnings::Warnings;
use crate::media::pdf::{self, UNITS_PER_POINT};
use crate::media::{self, Asset, Format};
use crate::model::Page;

#[derive(Default)]
pub struct Backgrounds {
    /// Only the first page that uses the document's one PDF names it. With its number of pages, or
    /// else why it cannot be had.
    pdf: Option<Result<(Asset, usize), String>>,
}

impl Backgrounds {
    /// Gives the newest page the background that `tag` describes.
    pub fn apply(&mut self, tag: &Tag, attachments: &mut Attachments, builder: &mut ImportBuilder) {
        let Some(((_, page), earlier)) = builder.pages.split_last_mut() else { return };
        let printed = match tag.get("type") {
            "pdf" => self.pdf_page(tag, attachments),
            "pixmap" if tag.get("domain") == "clone" => {
                let original =
                    tag.whole_number("filename").and_then(|number| earlier.get(number)?.1.asset.clone());
                original.map(|asset| (asset, 0)).ok_or("it is that of a page with no image".into())
            }
            "pixmap" => named(tag, attachments, |asset| media::examine(asset).map(|_| 0)),
            _ => return rule(page, tag, &mut builder.warnings),
        };
        match printed {
            Ok((asset, number)) => (page.asset, page.asset_page) = (Some(asset), number),
            Err(cause) => builder.warnings.add(format!("left out a page's background: {cause}")),
        }
    }

    fn pdf_page(&mut self, tag: &Tag, attachments: &mut Attachments) -> Result<(Asset, usize), String> {
        let count_pages = |asset: &Asset| {
            ensure!(asset.format() == Format::Pdf, "it is not a PDF");
            Ok(pdf::document(asset)?.pages().len())
        };
        let (asset, pages) = self.pdf.get_or_insert_with(|| named(tag, attachments, count_pages)).clone()?;
        let number = tag.whole_number("pageno").filter(|number| (1..=pages).contains(number));
        Ok((asset, number.ok_or("its PDF has no such page")? - 1))
    }
}

/// The file that `tag` names, with what `check` finds in it.
fn named(
    tag: &Tag,
    attachments: &mut Attachments,
    check: impl Fn(&Asset) -> Result<usize>,
) -> Result<(Asset, usize), String> {
    let name = tag.text("filename");
    let asset =
        if tag.get("domain") == "attach" { attachments.attached(&name) } else { attachments.linked(&name) };
    let checked = asset.and_then(|asset| check(&asset).map(|found| (asset, found)));
    checked.with_context(|| format!("\"{name:.200}\"")).map_err(|cause| format!("{cause:#}"))
}

fn rule(page: &mut Page, tag: &Tag, warnings: &mut Warnings) {
    let ruling = meaning(&RULINGS, tag.get("style"));
    page.color = paper_color(tag.get("color"));
    page.ruling = ruling.unwrap_or_default();
    page.spacing = page.ruling.default_spacing();
    let mut is_exact = ruling.is_some() || tag.get("style").is_empty();
    for setting in tag.get("config").split(',').filter(|setting| !setting.is_empty()) {
        match setting.strip_prefix("r1=").and_then(decimal).filter(|spacing| (0.1..1e6).contains(spacing)) {
            Some(spacing) => page.spacing = spacing * UNITS_PER_POINT,
            None => is_exact = false,
        }
    }
    if !is_exact {
        warnings.add("gave a page the nearest ruling that Inkfield has");
    }
}
