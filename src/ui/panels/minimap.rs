//! The minimap.

use glam::{DVec2, dvec2};

use super::PanelInputs;
use crate::editor::actions::pages;
use crate::geometry::{Rect, View};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::Slider;
use crate::ui::theme::SPACE_XS;
use crate::ui::widget::{Visual, Widget};

const SIZE: DVec2 = dvec2(168.0, 104.0);
/// The view's rectangle stays large enough to find.
const MIN_VIEW_RADIUS: f64 = 3.0;
/// A column of pages that would be narrower than this shows nothing, and the sidebar serves better.
const MIN_PAGE_WIDTH: f64 = 12.0;

pub fn panel(&PanelInputs { fonts, model, window, pointer, .. }: &PanelInputs) -> Option<Panel> {
    let thumbnail = model.thumbnail?;
    let width = thumbnail.area.size().x * (SIZE / thumbnail.area.size()).min_element();
    if width < MIN_PAGE_WIDTH && pages::current(model.state()).is_some() {
        return None;
    }
    let visible = model.view.visible(window);
    // The map holds still under a drag, or the point under the pointer would run away from it.
    let area = match pointer.dragged_slider() {
        Some(Slider::Minimap(area)) => area,
        _ => {
            let both = thumbnail.area.union(visible);
            View::pinned(both.centre(), SIZE / 2.0, ((SIZE - 2.0 * SPACE_XS) / both.size()).min_element())
                .visible(SIZE)
        }
    };
    let map = View { origin: area.min, zoom: SIZE.x / area.size().x };
    let bounds = map.rect_to_screen(thumbnail.area);
    let view = map.rect_to_screen(visible);
    let view = view.union(Rect::around(view.centre(), MIN_VIEW_RADIUS));

    let mut column = Layout::column(fonts, SIZE.x, SPACE_XS);
    column.line(
        Widget::new(Visual::Minimap { picture: thumbnail.picture.clone(), bounds, view })
            .on_drag(Slider::Minimap(area)),
        SIZE.y,
    );
    Some(column.finish("minimap"))
}
