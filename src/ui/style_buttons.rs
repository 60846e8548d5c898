//! The buttons that set each style property.

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::action::{Menu, UiAction};
use super::widget::{Label, Tone, Visual, Widget, WidgetId};
use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::model::{
    Color, ColorRole, Connector, Dash, Figure, Head, Id, Item, Pattern, Route, Ruling, Shape, ShapeKind,
    StyleProperty,
};
use crate::text::{Align, FontFamily};

const INK_COLORS: [(u32, &str); 12] = [
    (0x000000, "color-black"),
    (0x868e96, "color-grey"),
    (0x1971c2, "color-blue"),
    (0x4dabf7, "color-light-blue"),
    (0xe03131, "color-red"),
    (0xf783ac, "color-pink"),
    (0x2f9e44, "color-green"),
    (0x69db7c, "color-light-green"),
    (0xf76707, "color-orange"),
    (0xffd43b, "color-yellow"),
    (0x7048e8, "color-violet"),
    (0x8d5524, "color-brown"),
];
const FILL_COLORS: [(u32, &str); 11] = [
    (0xfff0a0, "fill-yellow"),
    (0xffd8a8, "fill-orange"),
    (0xffc9d6, "fill-pink"),
    (0xc3f0ca, "fill-green"),
    (0xc5e4ff, "fill-blue"),
    (0xdcd0ff, "fill-violet"),
    (0xffffff, "fill-white"),
    (0xe9ecef, "fill-grey"),
    (0xb2f2e4, "fill-teal"),
    (0x74b8f5, "fill-strong-blue"),
    (0x343a40, "fill-dark"),
];
/// The colours that the style panel has room for beside a line, a text or a fill. The picker has the others.
const QUICK_COLORS: [&str; 10] = [
    "color-black",
    "color-blue",
    "color-red",
    "color-green",
    "color-orange",
    "fill-none",
    "fill-yellow",
    "fill-pink",
    "fill-green",
    "fill-blue",
];
/// A note can have this many of the fill colours, from the first.
const NOTE_COLORS: usize = 6;
const HEADS: [(Head, &str); 15] = [
    (Head::None, "head-none"),
    (Head::Arrow, "head-arrow"),
    (Head::Triangle, "head-triangle"),
    (Head::HollowTriangle, "head-hollow-triangle"),
    (Head::Bar, "head-bar"),
    (Head::Dot, "head-dot"),
    (Head::HollowDot, "head-hollow-dot"),
    (Head::Diamond, "head-diamond"),
    (Head::HollowDiamond, "head-hollow-diamond"),
    (Head::CrowsFoot, "head-crows-foot"),
    (Head::ExactlyOne, "head-exactly-one"),
    (Head::ZeroOrOne, "head-zero-or-one"),
    (Head::OneOrMany, "head-one-or-many"),
    (Head::ZeroOrMany, "head-zero-or-many"),
    (Head::Cross, "head-cross"),
];

/// Returns the buttons for the property whose value is `current`. A property that has a slider has none.
pub fn buttons(current: StyleProperty) -> Vec<Widget> {
    use StyleProperty as P;
    let option = |id: &'static str, value: P, visual: Visual| {
        button(id, value, visual).tooltip(tr!(id)).selected(value == current)
    };
    let icon = |id, value, icon: Icon| option(id, value, Visual::Icon(icon.into(), Tone::Plain));
    let drawn = |id, value| option(id, value, sample(value));
    let toggle = |id, property: fn(bool) -> P, is_on: bool, glyph| {
        vec![icon(id, property(!is_on), glyph).selected(is_on)]
    };
    let font = |family: FontFamily| {
        let label = Label { size: 12, ..Label::new(font_label(family)).aligned(0.5) };
        button(format!("font-{}", family.name()), P::Font(family), Visual::Label(label))
            .selected(P::Font(family) == current)
    };
    let paper = |id, value, color| option(id, value, Visual::Paper(color));
    match current {
        P::Color(_) => palette(ColorRole::Ink, current),
        P::LineColor(_) => quick_colors(ColorRole::Line, current),
        P::TextColor(_) => quick_colors(ColorRole::Text, current),
        P::Fill(_) => quick_colors(ColorRole::Fill, current),
        P::NoteColor(_) => {
            let note = |&(hex, id): &(u32, &'static str)| {
                let widget = paper(id, P::NoteColor(Color::rgb(hex)), Color::rgb(hex));
                Widget {
                    id: format!("note-{id}").into(),
                    ..widget.tooltip(tr!("style-note-color", color = tr!(id)))
                }
            };
            FILL_COLORS[..NOTE_COLORS].iter().map(note).collect()
        }
        P::Pattern(_) => vec![
            drawn("pattern-solid", P::Pattern(Pattern::Solid)),
            drawn("pattern-hatched", P::Pattern(Pattern::Hatched)),
            drawn("pattern-cross-hatched", P::Pattern(Pattern::CrossHatched)),
        ],
        P::Dash(_) => vec![
            drawn("dash-solid", P::Dash(Dash::Solid)),
            drawn("dash-dashed", P::Dash(Dash::Dashed)),
            drawn("dash-dotted", P::Dash(Dash::Dotted)),
        ],
        P::Clips(is_on) => toggle("style-clips", P::Clips, is_on, Icon::Crop),
        P::Sketchy(is_on) => toggle("style-sketchy", P::Sketchy, is_on, Icon::LineSquiggle),
        P::Rounded(is_on) => toggle("style-rounded", P::Rounded, is_on, Icon::SquareRoundCorner),
        P::Bold(is_on) => toggle("style-bold", P::Bold, is_on, Icon::Bold),
        P::Italic(is_on) => toggle("style-italic", P::Italic, is_on, Icon::Italic),
        P::Route(_) => vec![
            icon("route-straight", P::Route(Route::Straight), Icon::MoveUpRight),
            icon("route-curved", P::Route(Route::Curved), Icon::Redo),
            icon("route-elbow", P::Route(Route::Elbow), Icon::CornerUpRight),
        ],
        P::Font(_) => FontFamily::GENERIC.map(font).into(),
        P::Align(_) => vec![
            icon("text-align-start", P::Align(Align::Start), Icon::TextAlignStart),
            icon("text-align-centre", P::Align(Align::Centre), Icon::TextAlignCenter),
            icon("text-align-end", P::Align(Align::End), Icon::TextAlignEnd),
        ],
        P::Ruling(_) => vec![
            icon("paper-plain", P::Ruling(Ruling::Plain), Icon::File),
            icon("paper-ruled", P::Ruling(Ruling::Ruled), Icon::FileText),
            icon("paper-squared", P::Ruling(Ruling::Squared), Icon::Grid3x3),
        ],
        P::StartHead(_) => vec![drop_down("style-start-head", Menu::StartHeads, current)],
        P::EndHead(_) => vec![drop_down("style-end-head", Menu::EndHeads, current)],
        P::Width(_) | P::Opacity(_) | P::FontSize(_) | P::Nib(_) => Vec::new(),
    }
}

pub fn font_label(font: FontFamily) -> String {
    match font {
        FontFamily::Sans => tr!("font-sans"),
        FontFamily::Serif => tr!("font-serif"),
        FontFamily::Mono => tr!("font-mono"),
        FontFamily::Hand => tr!("font-hand"),
        FontFamily::Named(name) => name.into(),
    }
}

/// Returns a button for each arrowhead, where `property` says which end they are for.
pub fn heads(property: fn(Head) -> StyleProperty, current: &[StyleProperty]) -> [Widget; HEADS.len()] {
    HEADS.map(|(head, id)| {
        let value = property(head);
        button(id, value, sample(value)).tooltip(tr!(id)).selected(current.contains(&value))
    })
}

/// Returns a button for each of the standard colours of a role.
pub fn palette(role: ColorRole, current: StyleProperty) -> Vec<Widget> {
    let named = |(hex, id): (u32, &'static str)| {
        let name = if role == ColorRole::Fill { tr!("style-fill-color", color = tr!(id)) } else { tr!(id) };
        Widget { id: id.into(), ..color(role, Color::rgb(hex), current).tooltip(name) }
    };
    if role != ColorRole::Fill {
        return INK_COLORS.map(named).into();
    }
    let none = button("fill-none", StyleProperty::Fill(None), Visual::Icon(Icon::Ban.into(), Tone::Plain));
    [none.tooltip(tr!("fill-none")).selected(current == StyleProperty::Fill(None))]
        .into_iter()
        .chain(FILL_COLORS.map(named))
        .collect()
}

/// Returns a button for any colour.
pub fn color(role: ColorRole, color: Color, current: StyleProperty) -> Widget {
    let value = role.property(color);
    let visual = if role == ColorRole::Fill { Visual::Paper(color) } else { Visual::Swatch(color) };
    button(color.to_string(), value, visual).tooltip(color.to_string()).selected(value == current)
}

/// Returns a small shape of this kind.
pub fn shape_sample(kind: &ShapeKind) -> Visual {
    let size = kind.default_size() * (34.0 / kind.default_size().max_element());
    Visual::Sample(Box::new(Item::new(Id(0), -size / 2.0, Figure::Shape(Shape::new(kind.clone(), size)))))
}

fn quick_colors(role: ColorRole, current: StyleProperty) -> Vec<Widget> {
    let mut buttons = palette(role, current);
    buttons.retain(|button| QUICK_COLORS.contains(&&*button.id));
    for button in buttons.iter_mut().filter(|_| role == ColorRole::Text) {
        button.id = format!("text-{}", button.id).into();
    }
    buttons
}

fn button(id: impl Into<WidgetId>, value: StyleProperty, visual: Visual) -> Widget {
    Widget::new(visual).on_press(id, EditorAction::Restyle { to: value, last: true })
}

fn drop_down(id: &'static str, menu: Menu, current: StyleProperty) -> Widget {
    Widget::new(sample(current)).on_press(id, UiAction::DropDown(menu)).tooltip(tr!(id))
}

/// Returns a small figure that has `property`, which is drawn as the board would draw it.
fn sample(property: StyleProperty) -> Visual {
    let (mut figure, origin) = match property {
        StyleProperty::Pattern(_) => {
            (Figure::Shape(Shape::new(ShapeKind::Rectangle, DVec2::splat(24.0))), DVec2::splat(-12.0))
        }
        _ => (Figure::Connector(Connector::new(vec![DVec2::ZERO, dvec2(34.0, 0.0)])), dvec2(-17.0, 0.0)),
    };
    figure.restyle(StyleProperty::Fill(Some(Color::rgb(0x868e96))));
    figure.restyle(property);
    Visual::Sample(Box::new(Item::new(Id(0), origin, figure)))
}
