//! The shape library: a grid of shapes to click or to drag onto the board, which typing filters.

use glam::DVec2;
use lucide_icons::Icon;

use crate::commands;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::library::{SHAPE_PICTURE_SIZE, ShapeEntry};
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Trigger, Visual, Widget};
use crate::ui::{Action, ShapeAction, ViewModel};

const COLUMNS: f64 = 3.0;
const CARD_WIDTH: f64 = SHAPE_PICTURE_SIZE.x + SPACE_S;
const CARD_HEIGHT: f64 = SHAPE_PICTURE_SIZE.y + SPACE_S + SPACE_L;

pub fn panel(fonts: &Fonts, model: &ViewModel, field: &TextField) -> Panel {
    let mut column = Layout::column(fonts, COLUMNS * CARD_WIDTH, SPACE_S);
    column.put(Widget::text_field("shapes-query", field), column.room() - 3.0 * TARGET_SIZE, TARGET_SIZE);
    column.square(model.icon_button(commands::SAVE_SHAPE));
    column.square(model.icon_button(commands::IMPORT_SHAPES));
    column.square(Widget::icon("button-close", Icon::X, UiAction::Close));
    column.space(SPACE_S);
    column.end_header();
    let query = field.text().to_lowercase();
    let entries = model.shapes.unwrap_or_default().iter().enumerate();
    let found: Vec<_> = entries
        .filter(|(_, shape)| query.split_whitespace().all(|word| shape.keywords.contains(word)))
        .collect();
    if found.is_empty() {
        let message = if model.shapes.is_some() { tr!("picker-no-match") } else { tr!("find-reading") };
        column.line(Label::muted(message).aligned(0.5), TARGET_SIZE);
    }
    for (index, shape) in found {
        card(&mut column, index, shape);
    }
    column.finish(MODAL)
}

fn card(column: &mut Layout, index: usize, ShapeEntry { name, picture, path, .. }: &ShapeEntry) {
    let visual = Visual::Shape { name: name.clone(), picture: picture.clone() };
    column.put(
        Widget { id: format!("shape-{index}").into(), trigger: Trigger::Shape(index), ..Widget::new(visual) },
        CARD_WIDTH,
        CARD_HEIGHT,
    );
    if let Some(path) = path {
        let delete = Widget::new(Visual::Icon(Icon::Trash2.into(), Tone::Muted))
            .on_press(format!("delete-{index}"), Action::Shapes(ShapeAction::Delete(path.clone())))
            .tooltip(tr!("library-trash"));
        column.overlay(delete, |card| {
            Rect::at(card.min.with_x(card.max.x - TARGET_SIZE), DVec2::splat(TARGET_SIZE))
        });
    }
}
