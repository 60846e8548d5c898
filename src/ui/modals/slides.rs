//! The dialog that reorders frames. Pages are reordered in the sidebar.

use lucide_icons::Icon;

use super::dialogs::titled;
use crate::commands;
use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};

pub fn dialog(fonts: &Fonts, model: &ViewModel) -> Panel {
    let mut column = titled(fonts, &tr!("slides-title"), 420.0);
    column.buttons(vec![Widget::button("command-present", commands::PRESENT).primary()]);
    column.space(SPACE_S);
    column.end_header();
    let slides = model.state().scene().slides();

    for (index, slide) in slides.iter().enumerate() {
        let name = slide.text();
        column.put(Label::muted((index + 1).to_string()), TARGET_SIZE, TARGET_SIZE);
        column.put(Label::new(name), column.room() - 2.0 * TARGET_SIZE, TARGET_SIZE);
        for (id, icon, first_of_pair) in [
            ("slides-earlier", Icon::ArrowUp, index.checked_sub(1)),
            ("slides-later", Icon::ArrowDown, (index + 1 < slides.len()).then_some(index)),
        ] {
            let button = Widget::new(Visual::Icon(icon.into(), Tone::Plain))
                .on_press(format!("{id}-{}", slide.id), EditorAction::SwapSlides(first_of_pair.unwrap_or(0)))
                .tooltip(tr!(id, name = name));
            column.square(button.enabled(first_of_pair.is_some() && !model.state().view_only));
        }
    }
    column.finish(MODAL)
}
