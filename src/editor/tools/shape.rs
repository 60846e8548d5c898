//! Making a figure that has a box, by a drag or a click.

use glam::DVec2;

use crate::aids::squared_page_at;
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::snap::Snapper;
use crate::editor::{Context, typing};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::Modifiers;
use crate::model::{Figure, Frame, Item, ItemKind, Scene, ShapeKind, Text};

#[derive(Debug)]
pub struct Shaping {
    /// The figure at its default size, with its origin where the drag began.
    template: Item,
    /// Where the press was, before it was snapped.
    pressed_at: DVec2,
    is_dragged: bool,
    pub snapper: Snapper,
}

impl Shaping {
    pub fn begin(cx: &mut Context, mut figure: Figure, sample: Sample) -> Self {
        if let Figure::Frame(frame) = &mut figure {
            frame.name.text = tr!("name-frame", number = cx.state.scene().frames().len() + 1).into();
        }
        let mut snapper = Snapper::at(cx.state, sample);
        if is_ellipse(&figure) {
            snapper = snapper.with_construction(cx.state, sample, None);
        }
        let template = cx.new_item(snapper.snap_point(cx.state, sample), figure, sample.at);
        Self { template, pressed_at: cx.state.to_board(sample), is_dragged: false, snapper }
    }

    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        let anchor = self.template.placement.translation;
        let pixel = cx.state.pixel_size();
        let moved = cx.state.to_board(sample) - self.pressed_at;
        self.is_dragged |= moved.length() >= 2.0 * DRAG_THRESHOLD * pixel;
        if self.is_dragged {
            let snapped = self.snapper.snap_point(cx.state, sample) - anchor;
            // Snapping both corners to one line would leave nothing between them.
            let drag = DVec2::select(snapped.abs().cmplt(DVec2::splat(pixel)), moved, snapped);
            let Modifiers { shift, alt, .. } = sample.modifiers();
            let size = if shift
                && alt
                && self.template.figure().is_some_and(is_ellipse)
                && !cx.state.replays_old_log
            {
                // A circle that is drawn from its centre goes through the pointer.
                DVec2::splat(if self.snapper.snapped_to.is_some() { snapped } else { drag }.length())
            } else if shift {
                DVec2::splat(drag.abs().max_element())
            } else {
                drag.abs().max(DVec2::splat(pixel))
            };
            let drag = drag.signum() * size;
            let start = if alt { anchor - drag } else { anchor };
            cx.preview_item(self.resized_to(Rect::spanning(start, anchor + drag)));
        }
    }

    pub fn finish(self, cx: &mut Context) {
        let item =
            cx.item(self.template.id).map_or_else(|| self.centred_on_click(), |item| Item::clone(item));
        let item = on_squares(item, cx.state.scene());
        let has_axes = matches!(item.figure(), Some(Figure::Plot(plot)) if !plot.number_line);
        if has_axes || matches!(item.kind(), ItemKind::Text | ItemKind::Note | ItemKind::Formula) {
            return typing::begin(cx, item);
        }
        cx.preview_item(item);
        cx.commit_preview();
        cx.select(self.template.id);
        if let Some(table) = cx.item(self.template.id).filter(|item| item.kind() == ItemKind::Table).cloned()
        {
            typing::begin(cx, Item::clone(&table));
        }
    }

    /// A text or a formula starts at the click, and any other figure is centred on it.
    fn centred_on_click(&self) -> Item {
        let size = self.template.figure().and_then(|figure| figure.size()).unwrap_or_default();
        let fraction = if matches!(self.template.kind(), ItemKind::Text | ItemKind::Formula) {
            DVec2::Y / 2.0
        } else {
            DVec2::splat(0.5)
        };
        self.template.translated(-size * fraction)
    }

    fn resized_to(&self, area: Rect) -> Item {
        let resized = self.template.edited(|figure| match figure {
            Figure::Text(text) => {
                let width = area.size().x.max(text.content.typography.font_size);
                *text = Text::new(text.content.clone(), Some(width));
            }
            Figure::Frame(frame) => *frame = Frame::new(frame.name.text.to_string(), area.size()),
            Figure::Shape(shape) => shape.size = area.size(),
            Figure::Formula(_) => {}
            Figure::Plot(plot) => plot.fit_to(area.size()),
            _ => {
                let factors = area.size() / figure.size().unwrap_or(DVec2::ONE);
                figure.stretch(factors);
            }
        });
        resized.translated(area.min - self.template.placement.translation)
    }
}

fn is_ellipse(figure: &Figure) -> bool {
    matches!(figure, Figure::Shape(shape) if shape.form == ShapeKind::Ellipse)
}

/// Lines a new plot up with the squares of its page. Any other item is returned unchanged.
fn on_squares(item: Item, scene: &Scene) -> Item {
    let centre = item.layout_bounds().centre();
    let Some((page, side)) = squared_page_at(scene, centre).filter(|_| item.kind() == ItemKind::Plot) else {
        return item;
    };
    let crossing = page.placement.transform_point2((page.geometry().to_local(centre) / side).round() * side);
    item.edited(|figure| {
        if let Figure::Plot(plot) = figure {
            plot.align_to_squares(item.geometry().to_local(crossing), side)
        }
    })
}
