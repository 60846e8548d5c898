//! What an item shows.

use super::{Figure, Stroke};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Stroke(Stroke),
    /// A figure is boxed, so that a million strokes do not each take the room of the largest kind.
    Figure(Box<Figure>),
}

impl Content {
    pub fn stroke(&self) -> Option<&Stroke> {
        if let Self::Stroke(stroke) = self { Some(stroke) } else { None }
    }

    pub fn figure(&self) -> Option<&Figure> {
        if let Self::Figure(figure) = self { Some(figure) } else { None }
    }
}

impl From<Figure> for Content {
    fn from(figure: Figure) -> Self {
        Self::Figure(Box::new(figure))
    }
}
