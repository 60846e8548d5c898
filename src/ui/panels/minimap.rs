use glam::{DVec2, dvec2};

use crate::geometry::{Rect, View};
use crate::ui::layout::Layout;
use crate::ui::slide::Slide;
use crate::ui::theme::TIGHT;
use crate::ui::widget::{Face, Panel, Widget};
use crate::ui::{Ui, ViewModel};

const SIZE: DVec2 = dvec2(168.0, 104.0);
/// The view's rectangle stays large enough to find.
const SMALLEST_VIEW: f64 = 3.0;

pub fn panel(ui: &Ui, facts: &ViewModel) -> Option<Panel> {
    let (thumbnail, visible) = (facts.thumbnail?, facts.view.visible(ui.window));
    // The map holds still under a drag, or the point under the pointer would run away from it.
    let area = match ui.sliding() {
        Some(Slide::Map(area)) => area,
        _ => {
            let both = thumbnail.area.union(visible);
            View::pinned(both.centre(), SIZE / 2.0, ((SIZE - 2.0 * TIGHT) / both.size()).min_element())
                .visible(SIZE)
        }
    };
    let map = View { origin: area.min, zoom: SIZE.x / area.size().x };
    let (place, view) = (map.rect_to_screen(thumbnail.area), map.rect_to_screen(visible));
    let view = view.union(Rect::around(view.centre(), SMALLEST_VIEW));

    let mut column = Layout::column(&ui.fonts, SIZE.x, TIGHT);
    column.line(
        Widget::new(Face::Map { picture: thumbnail.picture.clone(), place, view }).slides(Slide::Map(area)),
        SIZE.y,
    );
    Some(column.finish("minimap"))
}
