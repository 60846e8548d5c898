//! What a new board can start from: a template that comes with Inkfield, or a board that the user has saved as one.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, dvec2};

use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::{Figure, IdSource, Item, Layers, Page, Ruling, Scene};
use crate::settings::Paper;

#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    BuiltIn(BuiltIn),
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    Plain,
    Squared,
    Lined,
    Dotted,
    Music,
    Isometric,
    A4,
    Letter,
    Slides,
}

impl BuiltIn {
    pub const ALL: [Self; 9] = [
        Self::Plain,
        Self::Squared,
        Self::Lined,
        Self::Dotted,
        Self::Music,
        Self::Isometric,
        Self::A4,
        Self::Letter,
        Self::Slides,
    ];

    pub fn name(self) -> String {
        match self {
            Self::Plain => tr!("paper-plain"),
            Self::Squared => tr!("paper-squared"),
            Self::Lined => tr!("template-lined"),
            Self::Dotted => tr!("paper-dotted"),
            Self::Music => tr!("template-music"),
            Self::Isometric => tr!("template-isometric"),
            Self::A4 => tr!("template-a4"),
            Self::Letter => tr!("template-letter"),
            Self::Slides => tr!("template-slides"),
        }
    }

    pub fn description(self) -> String {
        if self.page().is_some() { tr!("template-has-pages") } else { tr!("template-is-endless") }
    }

    pub fn scene(self) -> Scene {
        let pattern = match self {
            Self::Squared => Paper::Squared,
            Self::Lined => Paper::Ruled,
            Self::Dotted => Paper::Dotted,
            _ => Paper::Plain,
        };
        let place = |page| Item {
            locked: true,
            ..Item::new(IdSource::random().next(), DVec2::ZERO, Figure::Page(page))
        };
        Scene::new(self.page().map(place).map(Arc::new), Layers::default().with_pattern(pattern))
    }

    /// Returns the part for its thumbnail to show: the shape of a plain page, or a ruled one's lines close up.
    pub(super) fn thumbnail_area(self) -> Option<Rect> {
        let page = self.page()?;
        Some(match page.ruling {
            Ruling::Plain => Rect::at(DVec2::ZERO, page.size),
            _ => Rect::at(dvec2(40.0, 100.0), dvec2(200.0, 128.0)),
        })
    }

    fn page(self) -> Option<Page> {
        let (size, ruling) = match self {
            Self::Plain | Self::Squared | Self::Lined | Self::Dotted => return None,
            Self::Music => (Page::A4, Ruling::Staves),
            Self::Isometric => (Page::A4, Ruling::Isometric),
            Self::A4 => (Page::A4, Ruling::Plain),
            Self::Letter => (Page::LETTER, Ruling::Plain),
            Self::Slides => (Page::WIDE, Ruling::Plain),
        };
        Some(Page { size, ruling, spacing: ruling.default_spacing(), ..Page::default() })
    }
}
