//! Opens PDFs, and measures their pages.

use std::sync::Arc;

use glam::{DAffine2, DVec2, dvec2};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use crate::geometry::Rect;
use crate::media::cache::Cache;
use crate::media::{Asset, MediaError};

/// The number of board units in a PDF's point.
pub const UNITS_PER_POINT: f64 = 96.0 / 72.0;
/// The largest `UserUnit` that Acrobat accepts.
const MAX_USER_UNIT: f64 = 75_000.0;

static OPENED: Cache<Arc<Pdf>> = Cache::new(64 << 20);

/// The size of a page, and how its own coordinates relate to the page as it is shown.
#[derive(Clone, Copy, Debug)]
pub struct PageGeometry {
    /// The size as shown, after cropping and rotating, in the page's own units.
    size: DVec2,
    /// The number of points in one of the page's own units.
    pub user_unit: f64,
    /// Maps the page's own coordinates to the unit square, whose origin is the top left as shown.
    pub to_unit_square: DAffine2,
}

impl PageGeometry {
    pub fn of(page: &Page) -> Self {
        let (width, height) = page.render_dimensions();
        let size = dvec2(width.into(), height.into());
        let upright = DAffine2::from_cols_array(&page.initial_transform(true).as_coeffs());
        let user_unit = page.raw().get::<f64>("UserUnit").filter(|&unit| unit > 0.0 && unit <= MAX_USER_UNIT);
        Self {
            size,
            user_unit: user_unit.unwrap_or(1.0),
            to_unit_square: DAffine2::from_scale(size.recip()) * upright,
        }
    }

    /// Returns the part of the page that shows, in the page's own coordinates.
    pub fn crop_box(&self) -> Rect {
        Rect::at(DVec2::ZERO, DVec2::ONE).transformed(self.to_unit_square.inverse())
    }
}

/// Returns the parsed PDF, which is cached.
pub fn document(asset: &Asset) -> Result<Arc<Pdf>, MediaError> {
    OPENED
        .get((asset.hash(), [0, 0]), || Ok((Arc::new(open(asset.bytes()?.into_owned(), None)?), asset.len())))
}

/// Returns the size of each page in board units. There is at least one page.
pub fn page_sizes(asset: &Asset) -> Result<Vec<DVec2>, MediaError> {
    let size = |page: PageGeometry| page.size * page.user_unit * UNITS_PER_POINT;
    Ok(document(asset)?.pages().iter().map(PageGeometry::of).map(size).collect())
}

pub(super) fn open(bytes: Vec<u8>, password: Option<&str>) -> Result<Pdf, MediaError> {
    let pdf = Pdf::new_with_password(bytes, password.unwrap_or_default()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => match password {
            Some(_) => MediaError::WrongPassword,
            None => MediaError::EncryptedPdf,
        },
        LoadPdfError::Decryption(_) => MediaError::UnsupportedEncryption,
        LoadPdfError::Invalid => MediaError::DamagedPdf,
    })?;
    if pdf.pages().is_empty() {
        return Err(MediaError::EmptyPdf);
    }
    Ok(pdf)
}
