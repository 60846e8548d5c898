//! The debug overlay.

use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::DebugInfo;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_M, SPACE_XS};
use crate::ui::widget::{Label, Tone, Visual, Widget};

const WIDTH: f64 = 240.0;
const ROW_HEIGHT: f64 = 17.0;

pub fn panel(fonts: &Fonts, info: &DebugInfo) -> Panel {
    let mut column = Layout::column(fonts, WIDTH, SPACE_M);
    column.line(Widget::new(Visual::Graph(info.frame_ms.clone())), 44.0);
    column.space(SPACE_XS);
    for (id, value) in &info.rows {
        column.put(Label::caption(tr!(id)), WIDTH / 2.0, ROW_HEIGHT);
        column.put(
            Label { tone: Tone::Plain, ..Label::caption(value).aligned(1.0) },
            WIDTH / 2.0,
            ROW_HEIGHT,
        );
    }
    column.space(SPACE_XS);
    column.paragraph(Label::caption(&info.renderer).wrapped());
    column.finish("debug").styled(PanelStyle::Inverse).click_through()
}
