//! The formats that a board can be exported to, and the options for them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::has_extension;
use crate::store;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    Inkfield,
    Json,
    Png,
    Svg,
    /// An SVG with the board embedded in it.
    EditableSvg,
    Pdf,
    Gif,
    Mp4,
    Webm,
    /// A web page that plays a lesson.
    Html,
    /// The captions of a lesson.
    Vtt,
    Excalidraw,
    Xournal,
    /// The board's text, in reading order.
    Markdown,
}

impl Output {
    pub const ALL: [(Self, &str); 14] = [
        (Self::Png, "png"),
        (Self::EditableSvg, "inkfield.svg"),
        (Self::Svg, "svg"),
        (Self::Pdf, "pdf"),
        (Self::Gif, "gif"),
        (Self::Mp4, "mp4"),
        (Self::Webm, "webm"),
        (Self::Html, "html"),
        (Self::Vtt, "vtt"),
        (Self::Excalidraw, "excalidraw"),
        (Self::Xournal, "xopp"),
        (Self::Markdown, "md"),
        (Self::Json, "json"),
        (Self::Inkfield, store::EXTENSION),
    ];

    /// Returns the format that a file's extension names.
    pub fn named_by(path: &Path) -> Option<Self> {
        let inner = Path::new(path.file_stem()?);
        if has_extension(path, "svg") && has_extension(inner, store::EXTENSION) {
            return Some(Self::EditableSvg);
        }
        Self::ALL.into_iter().find(|(_, extension)| has_extension(path, extension)).map(|(output, _)| output)
    }

    pub fn extension(self) -> &'static str {
        Self::ALL.into_iter().find(|(output, _)| *output == self).map_or("", |(_, extension)| extension)
    }

    /// Returns whether the format shows an area of the board, rather than holding its items.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Svg | Self::Pdf) || self.is_video() || self == Self::Html
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4 | Self::Webm)
    }

    /// Returns whether the format holds a recording, or else a replay.
    pub fn is_timed(self) -> bool {
        self.is_video() || matches!(self, Self::Html | Self::Vtt)
    }
}

/// What happens to the items that lie beside a page.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Margins {
    /// They belong to the nearest page, and enlarge it.
    Keep,
    Crop,
}

/// The settings of an export. Each format uses those that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Pixels to a board unit. It is ignored if there is a `width`.
    pub scale: f64,
    pub width: Option<u32>,
    pub transparent: bool,
    /// Whether a picture has the dark theme's colours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dark: bool,
    /// Whether a PDF has one page for everything, even if the board has frames or pages.
    pub one_page: bool,
    pub margins: Margins,
    /// Whether a PDF has its ink as annotations, which other programs can edit, and not as part of the page.
    pub ink_annotations: bool,
    /// Whether a PDF has its handwriting as invisible text too.
    pub searchable: bool,
    pub speed: f64,
    pub fps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.0,
            width: None,
            transparent: false,
            dark: false,
            one_page: false,
            margins: Margins::Keep,
            ink_annotations: false,
            searchable: false,
            speed: 1.0,
            fps: 25,
        }
    }
}
