//! The kinds of handle that a selection has.

use glam::I8Vec2;

use crate::model::TableAxis;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// A side or a corner of the frame. Each of x and y is -1, 0 or 1, from the frame's centre.
    Resize(I8Vec2),
    Rotate,
    /// A button beyond a side, which adds a box there. One of x and y is 0, and the other is -1 or 1.
    Add(I8Vec2),
    Grip(Grip),
}

/// A handle that reshapes a single item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Vertex(usize),
    /// The point between this vertex and the next, where dragging adds a vertex.
    Midpoint(usize),
    /// A segment of an elbow connector.
    Segment(usize),
    /// A connector's label, which is dragged by its text.
    Label,
    /// A side or a corner of an image. Each of x and y is -1, 0 or 1, from the image's centre.
    Crop(I8Vec2),
    /// The edge at which a table's row or column with this index ends.
    TableEdge(TableAxis, usize),
}
