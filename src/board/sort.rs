use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Figure, Item};

/// Which kind an item is, with none of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Stroke,
    Shape,
    Connector,
    Text,
    Note,
    Image,
    Frame,
    Page,
}

impl Sort {
    /// As files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stroke => "stroke",
            Self::Shape => "shape",
            Self::Connector => "connector",
            Self::Text => "text",
            Self::Note => "note",
            Self::Image => "image",
            Self::Frame => "frame",
            Self::Page => "page",
        }
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Item {
    pub fn sort(&self) -> Sort {
        match self.figure() {
            None => Sort::Stroke,
            Some(Figure::Shape(_)) => Sort::Shape,
            Some(Figure::Connector(_)) => Sort::Connector,
            Some(Figure::Text(_)) => Sort::Text,
            Some(Figure::Note(_)) => Sort::Note,
            Some(Figure::Image(_)) => Sort::Image,
            Some(Figure::Frame(_)) => Sort::Frame,
            Some(Figure::Page(_)) => Sort::Page,
        }
    }

    /// Whether it is a frame or a page, which carries what lies on it and can be a slide.
    pub fn is_sheet(&self) -> bool {
        matches!(self.sort(), Sort::Frame | Sort::Page)
    }
}
