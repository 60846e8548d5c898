//! Making a shape, a note, a frame or a text, by a drag or a click.

use glam::DVec2;

use super::{DRAG_BEGINS, Sample};
use crate::editor::snap::Snapper;
use crate::editor::workspace::Workspace;
use crate::geometry::Rect;
use crate::model::{Figure, Frame, Item, ItemKind, Text};

#[derive(Debug)]
pub struct Shaping {
    /// At its usual size, with its origin where the drag began.
    template: Item,
    is_dragged: bool,
    pub snapper: Snapper,
}

impl Shaping {
    pub fn begin(space: &mut Workspace, mut figure: Figure, sample: Sample) -> Self {
        if let Figure::Frame(frame) = &mut figure {
            frame.name.text = format!("Frame {}", space.board.scene().frames().len() + 1);
        }
        let mut snapper = Snapper::new(space, Rect::around(sample.on_board(space), 0.0), None);
        let template = space.new_item(snapper.point(space, sample), figure, sample.at);
        Self { template, is_dragged: false, snapper }
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        let (anchor, keys) = (self.template.placement.translation, sample.pointer.modifiers);
        self.is_dragged |= sample.on_board(space).distance(anchor) >= 2.0 * DRAG_BEGINS * space.pixel();
        if self.is_dragged {
            let drag = self.snapper.point(space, sample) - anchor;
            let drag = drag.signum()
                * if keys.shift {
                    DVec2::splat(drag.abs().max_element())
                } else {
                    drag.abs().max(DVec2::splat(space.pixel()))
                };
            space.board.stage_item(
                self.filling(Rect::spanning(if keys.alt { anchor - drag } else { anchor }, anchor + drag)),
            );
        }
    }

    pub fn finish(self, space: &mut Workspace) {
        let size = self.template.figure().and_then(|figure| figure.size()).unwrap_or_default();
        let centred = || {
            self.template.translated(
                -size
                    * if self.template.kind() == ItemKind::Text { DVec2::Y / 2.0 } else { DVec2::splat(0.5) },
            )
        };
        let item = space.board.get(self.template.id).map_or_else(centred, |item| Item::clone(item));
        if matches!(item.figure(), Some(Figure::Text(_) | Figure::Note(_))) {
            return space.begin_typing(item);
        }
        space.board.stage_item(item);
        space.commit_and_select(self.template.id);
    }

    fn filling(&self, area: Rect) -> Item {
        let sized = self.template.edited(|figure| match figure {
            Figure::Text(text) => {
                *text = Text::new(
                    text.content.clone(),
                    Some(area.size().x.max(text.content.typography.font_size)),
                )
            }
            Figure::Frame(frame) => *frame = Frame::new(std::mem::take(&mut frame.name.text), area.size()),
            Figure::Shape(shape) => shape.size = area.size(),
            _ => {
                let by = area.size() / figure.size().unwrap_or(DVec2::ONE);
                figure.stretch(by);
            }
        });
        sized.translated(area.min - self.template.placement.translation)
    }
}
