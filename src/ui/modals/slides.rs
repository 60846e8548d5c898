use lucide_icons::Icon;

use super::{NAME, dialog};
use crate::editor::{Command, Order};
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::theme::{SNUG, TARGET};
use crate::ui::widget::{Label, Panel, Widget};

pub fn sheet(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let (mut column, scene) = (dialog(fonts, "Order of the slides", 420.0), facts.editor.space.board.scene());
    column.buttons(vec![Widget::button("Present", true).does(Command::Present)]);
    column.space(SNUG);
    column.end_header();
    let (slides, pages) = (scene.slides(), scene.pages());
    for (number, slide) in slides.iter().enumerate() {
        let name = pages
            .iter()
            .position(|page| page.id == slide.id)
            .map_or_else(|| slide.text().to_owned(), |page| format!("Page {}", page + 1));
        column.put(Label::muted((number + 1).to_string()), TARGET, TARGET);
        column.put(Label::new(&name), column.room() - 2.0 * TARGET, TARGET);
        let moves = [
            (Icon::ArrowUp, "Earlier", number.checked_sub(1)),
            (Icon::ArrowDown, "Later", (number + 1 < slides.len()).then_some(number)),
        ];
        for (icon, tip, first) in moves {
            let button = Widget::icon(icon)
                .tip(format!("{tip}: {name}"))
                .does(Order::PostponeSlide(first.unwrap_or(0)));
            column.square(button.enabled(first.is_some() && !facts.editor.view_only));
        }
    }
    column.finish(NAME)
}
