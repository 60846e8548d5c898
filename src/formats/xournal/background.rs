//! Reads a page's background, which is ruled paper, a page of a PDF or an image.

use super::attachments::{AttachmentError, Attachments};
use super::names::{RULINGS, paper_color};
use crate::formats::builder::ImportBuilder;
use crate::formats::conversions::{parse_decimal, value_of};
use crate::formats::warnings::Warnings;
use crate::formats::xml_tag::Tag;
use crate::media::pdf::{self, UNITS_PER_POINT};
use crate::media::{self, Asset, Format};
use crate::model::Page;

/// Why a page's background is left out.
#[derive(Clone, Debug, thiserror::Error)]
enum BackgroundError {
    #[error("\"{name:.200}\": {cause}")]
    File { name: String, cause: AttachmentError },
    #[error("it is that of a page with no image")]
    NothingToClone,
    #[error("its PDF has no such page")]
    NoSuchPage,
}

#[derive(Default)]
pub struct Backgrounds {
    /// The document's one PDF and its number of pages. Only the first page that uses it names it.
    pdf: Option<Result<(Asset, usize), BackgroundError>>,
}

impl Backgrounds {
    /// Gives the newest page the background that `tag` describes.
    pub fn apply(&mut self, tag: &Tag, attachments: &mut Attachments, builder: &mut ImportBuilder) {
        let Some(((_, page), earlier)) = builder.pages.split_last_mut() else { return };
        let background = match tag.get("type") {
            "pdf" => self.pdf_page(tag, attachments),
            "pixmap" if tag.get("domain") == "clone" => {
                let original =
                    tag.whole_number("filename").and_then(|number| earlier.get(number)?.1.asset.clone());
                original.map(|asset| (asset, 0)).ok_or(BackgroundError::NothingToClone)
            }
            "pixmap" => load_file(tag, attachments, |asset| Ok(media::examine(asset).map(|_| 0)?)),
            _ => return apply_paper(page, tag, &mut builder.warnings),
        };
        match background {
            Ok((asset, number)) => {
                page.asset = Some(asset);
                page.asset_page = number;
            }
            Err(cause) => builder.warnings.add(format!("left out a page's background: {cause}")),
        }
    }

    fn pdf_page(
        &mut self,
        tag: &Tag,
        attachments: &mut Attachments,
    ) -> Result<(Asset, usize), BackgroundError> {
        let count_pages = |asset: &Asset| {
            if asset.format() != Format::Pdf {
                return Err(AttachmentError::NotPdf);
            }
            Ok(pdf::document(asset)?.pages().len())
        };
        let (asset, pages) =
            self.pdf.get_or_insert_with(|| load_file(tag, attachments, count_pages)).clone()?;
        let number = tag.whole_number("pageno").filter(|number| (1..=pages).contains(number));
        Ok((asset, number.ok_or(BackgroundError::NoSuchPage)? - 1))
    }
}

/// Loads the file that `tag` names, and returns it with the number that `check` returns for it.
fn load_file(
    tag: &Tag,
    attachments: &mut Attachments,
    check: impl Fn(&Asset) -> Result<usize, AttachmentError>,
) -> Result<(Asset, usize), BackgroundError> {
    let name = tag.text("filename");
    let asset =
        if tag.get("domain") == "attach" { attachments.attached(&name) } else { attachments.linked(&name) };
    let checked = asset.and_then(|asset| check(&asset).map(|found| (asset, found)));
    checked.map_err(|cause| BackgroundError::File { name, cause })
}

fn apply_paper(page: &mut Page, tag: &Tag, warnings: &mut Warnings) {
    let ruling = value_of(&RULINGS, tag.get("style"));
    page.color = paper_color(tag.get("color"));
    page.ruling = ruling.unwrap_or_default();
    page.spacing = page.ruling.default_spacing();
    let mut is_exact = ruling.is_some() || tag.get("style").is_empty();
    for setting in tag.get("config").split(',').filter(|setting| !setting.is_empty()) {
        match setting
            .strip_prefix("r1=")
            .and_then(parse_decimal)
            .filter(|spacing| (0.1..1e6).contains(spacing))
        {
            Some(spacing) => page.spacing = spacing * UNITS_PER_POINT,
            None => is_exact = false,
        }
    }
    if !is_exact {
        warnings.add("gave a page the nearest ruling that Inkfield has");
    }
}
