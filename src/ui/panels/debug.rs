use crate::text::Fonts;
use crate::ui::Readout;
use crate::ui::layout::Layout;
use crate::ui::theme::{GAP, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Surface, Tone, Widget};

const WIDTH: f64 = 240.0;
const ROW: f64 = 17.0;

pub fn panel(fonts: &Fonts, readout: &Readout) -> Panel {
    let mut column = Layout::column(fonts, WIDTH, GAP);
    column.line(Widget::new(Face::Graph(readout.frame_ms.clone())), 44.0);
    column.space(TIGHT);
    for (name, value) in &readout.rows {
        column.put(Label::caption(*name), WIDTH / 2.0, ROW);
        column.put(Label { tone: Tone::Plain, ..Label::caption(value).aligned(1.0) }, WIDTH / 2.0, ROW);
    }
    column.space(TIGHT);
    column.paragraph(Label::caption(&readout.renderer).wrapped());
    column.finish("debug").on(Surface::Inverse).passive()
}
