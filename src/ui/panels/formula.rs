//! What shows while a formula is typed: the palette of symbols, and any mistake.

use lucide_icons::Icon;

use super::PanelInputs;
use super::symbols::PAGES;
use crate::editor::{EditorAction, Mistake, SLOT};
use crate::expression::{MAX_EXPRESSION_BYTES, Problem};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::Key;
use crate::model::{ItemKind, MAX_FUNCTIONS};
use crate::text::{FormulaError, MAX_TEX_BYTES};
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};

const KEY_WIDTH: f64 = 42.0;
pub const PALETTE_WIDTH: f64 = 14.0 * KEY_WIDTH;
const TAB_WIDTH: f64 = 68.0;
const MAX_MESSAGE_WIDTH: f64 = 420.0;

pub fn palette(&PanelInputs { fonts, model, state, .. }: &PanelInputs) -> Option<Panel> {
    model.state().typed_item().filter(|item| item.kind() == ItemKind::Formula)?;
    let mut grid = Layout::column(fonts, PALETTE_WIDTH, SPACE_XS);
    for (index, (id, _)) in PAGES.into_iter().enumerate() {
        let tab = Widget::from(Label::new(tr!(id)).aligned(0.5)).on_press(id, UiAction::ShowSymbols(index));
        grid.put(tab.selected(index == state.symbols_page), TAB_WIDTH, TARGET_SIZE);
    }
    let keys = [
        ("formula-left", Icon::ChevronLeft, Key::Left),
        ("formula-right", Icon::ChevronRight, Key::Right),
        ("formula-next", Icon::ArrowRightToLine, Key::Tab),
        ("formula-erase", Icon::Delete, Key::Backspace),
    ];
    let done = Widget::button("button-done", EditorAction::PressKey(Key::Escape)).primary();
    grid.skip(
        grid.room() - keys.len() as f64 * TARGET_SIZE - grid.buttons_width(std::slice::from_ref(&done)),
    );
    for (id, icon, key) in keys {
        grid.square(Widget::icon(id, icon, EditorAction::PressKey(key)));
    }
    grid.buttons(vec![done]);
    grid.divider();
    for (index, &tex) in PAGES[state.symbols_page].1.iter().enumerate() {
        // A space keeps a command apart from a letter that follows it.
        let ends_in_command = tex.starts_with('\\') && tex.ends_with(|last: char| last.is_ascii_alphabetic());
        let typed = if ends_in_command { format!("{tex} ") } else { tex.into() };
        let key = Widget::new(Visual::Formula(tex))
            .on_press(format!("symbol-{index}"), EditorAction::InsertTex(typed));
        grid.put(key.tooltip(tex.replace(SLOT, "")), KEY_WIDTH, TARGET_SIZE + SPACE_XS);
    }
    Some(grid.finish("symbols"))
}

/// Returns a message about the formula or function that is being typed, and the area of the board that it is about.
pub fn mistake(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<(Panel, Rect)> {
    let (error, area) = model.state().mistake()?;
    let text = match error {
        Mistake::Formula(FormulaError::Syntax { message, .. }) => message,
        Mistake::Formula(FormulaError::RunawayMacro) => tr!("formula-runaway"),
        Mistake::Formula(FormulaError::TooDeep) => tr!("formula-too-deep"),
        Mistake::Formula(FormulaError::TooLarge) => tr!("formula-too-large"),
        Mistake::Formula(FormulaError::TooLong) => tr!("formula-too-long", kilobytes = MAX_TEX_BYTES / 1000),
        Mistake::Function(Problem::MissingValue) => tr!("function-missing-value"),
        Mistake::Function(Problem::UnknownName(name)) => tr!("function-unknown-name", name = name),
        Mistake::Function(Problem::Unexpected(character)) => {
            tr!("function-unexpected", character = character.to_string())
        }
        Mistake::Function(Problem::Unclosed(bracket)) => {
            tr!("function-unclosed", bracket = bracket.to_string())
        }
        Mistake::Function(Problem::TooComplex) => {
            tr!("function-too-complex", characters = MAX_EXPRESSION_BYTES)
        }
        Mistake::TooManyFunctions => tr!("function-too-many", count = MAX_FUNCTIONS),
    };
    let label = Label { tone: Tone::Error, ..Label::new(text).wrapped() };
    let mut column = Layout::column(fonts, Layout::bar(fonts).measure(&label, MAX_MESSAGE_WIDTH).x, SPACE_S);
    column.paragraph(label);
    Some((column.finish("mistake").styled(PanelStyle::Error).click_through(), area))
}
