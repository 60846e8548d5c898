//! What is on offer for each side of a style, and among the tools.

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::ViewModel;
use super::layout::Layout;
use super::theme::{TARGET, TIGHT};
use super::widget::{Face, Label, Tone, Widget};
use crate::editor::{Order, Tool};
use crate::model::{
    Color, Connector, Dash, Figure, Head, Id, Item, Pattern, Route, Ruling, Shape, ShapeKind, StyleProperty,
};
use crate::text::{self, Align, Fonts};

const INKS: [(u32, &str); 12] = [
    (0x000000, "Black"),
    (0x868e96, "Grey"),
    (0x1971c2, "Blue"),
    (0x4dabf7, "Light blue"),
    (0xe03131, "Red"),
    (0xf783ac, "Pink"),
    (0x2f9e44, "Green"),
    (0x69db7c, "Light green"),
    (0xf76707, "Orange"),
    (0xffd43b, "Yellow"),
    (0x7048e8, "Violet"),
    (0x8d5524, "Brown"),
];
const PAPERS: [(u32, &str); 11] = [
    (0xfff0a0, "yellow"),
    (0xffd8a8, "orange"),
    (0xffc9d6, "pink"),
    (0xc3f0ca, "green"),
    (0xc5e4ff, "blue"),
    (0xdcd0ff, "violet"),
    (0xffffff, "white"),
    (0xe9ecef, "grey"),
    (0xb2f2e4, "teal"),
    (0x74b8f5, "strong blue"),
    (0x343a40, "dark"),
];
const NOTE_PAPERS: usize = 6;
const HEADS: [(Head, &str); 10] = [
    (Head::None, "No head"),
    (Head::Arrow, "Open arrow"),
    (Head::Triangle, "Triangle"),
    (Head::HollowTriangle, "Hollow triangle"),
    (Head::Bar, "Bar"),
    (Head::Dot, "Dot"),
    (Head::HollowDot, "Hollow dot"),
    (Head::Diamond, "Diamond"),
    (Head::HollowDiamond, "Hollow diamond"),
    (Head::CrowsFoot, "Crow's foot"),
];

/// The toolbar's tools, in groups. The rest are in a menu at its end.
pub fn toolbar(is_narrow: bool) -> [&'static [Tool]; 3] {
    use Tool::*;
    if is_narrow {
        [&[Select, Hand], &[Pen, Highlighter, Eraser], &[Rectangle, Arrow, Text]]
    } else {
        [
            &[Select, Lasso, Hand],
            &[Pen, Fineliner, Highlighter, Eraser],
            &[Rectangle, Ellipse, Diamond, Arrow, Line, Text, Note],
        ]
    }
}

impl ViewModel<'_> {
    pub(super) fn shown_color(&self) -> Option<Color> {
        self.editor
            .shown_styles()
            .into_iter()
            .find_map(|style| if let StyleProperty::Color(color) = style { Some(color) } else { None })
    }
}

/// The buttons for the side of a style that is `now`.
pub fn choices(now: StyleProperty) -> Vec<Widget> {
    use StyleProperty as R;
    let icon = |icon: Icon| Face::Icon(icon.into(), Tone::Plain);
    let word = |text: &str| Face::Label(Label { size: 12, ..Label::new(text).aligned(0.5) });
    let toggle = |side: fn(bool) -> R, on: bool, face: Face, tip: &str| {
        vec![button(side(!on), face, tip, now).chosen(on)]
    };
    let papers = |side: fn(Color) -> R, count: usize, what: &str| {
        let paper = |&(hex, name): &(u32, &str)| {
            button(side(Color::rgb(hex)), Face::Paper(Color::rgb(hex)), &format!("{what}: {name}"), now)
        };
        PAPERS[..count].iter().map(paper).collect::<Vec<_>>()
    };
    let sampled = |all: &[(R, &str)]| all.iter().map(|&(to, tip)| button(to, sample(to), tip, now)).collect();
    let listed = |all: [(R, Face, &str); 3]| {
        all.into_iter().map(|(to, face, tip)| button(to, face, tip, now)).collect()
    };
    match now {
        R::Color(_) => INKS.iter().map(|&(hex, name)| swatch(Color::rgb(hex), name, now)).collect(),
        R::Fill(_) => [
            vec![button(R::Fill(None), icon(Icon::Ban), "No fill", now)],
            papers(|color| R::Fill(Some(color)), PAPERS.len(), "Fill"),
        ]
        .concat(),
        R::NoteColor(_) => papers(R::NoteColor, NOTE_PAPERS, "Paper"),
        R::Pattern(_) => sampled(&[
            (R::Pattern(Pattern::Solid), "Solid fill"),
            (R::Pattern(Pattern::Hatched), "Hatched"),
            (R::Pattern(Pattern::CrossHatched), "Cross-hatched"),
        ]),
        R::Dash(_) => sampled(&[
            (R::Dash(Dash::Solid), "Solid line"),
            (R::Dash(Dash::Dashed), "Dashed"),
            (R::Dash(Dash::Dotted), "Dotted"),
        ]),
        R::Sketchy(on) => toggle(R::Sketchy, on, icon(Icon::LineSquiggle), "Sketchy"),
        R::Rounded(on) => toggle(R::Rounded, on, icon(Icon::SquareRoundCorner), "Round corners"),
        R::Bold(on) => toggle(R::Bold, on, icon(Icon::Bold), "Bold"),
        R::Italic(on) => toggle(R::Italic, on, icon(Icon::Italic), "Italic"),
        R::Route(_) => listed([
            (R::Route(Route::Straight), icon(Icon::MoveUpRight), "Straight"),
            (R::Route(Route::Curved), icon(Icon::Redo), "Curved"),
            (R::Route(Route::Elbow), icon(Icon::CornerUpRight), "Elbow"),
        ]),
        R::Font(_) => listed([
            (R::Font(text::FontFamily::Sans), word("Sans"), ""),
            (R::Font(text::FontFamily::Serif), word("Serif"), ""),
            (R::Font(text::FontFamily::Mono), word("Mono"), ""),
        ]),
        R::Align(_) => listed([
            (R::Align(Align::Start), icon(Icon::TextAlignStart), "Text to the start"),
            (R::Align(Align::Centre), icon(Icon::TextAlignCenter), "Text in the centre"),
            (R::Align(Align::End), icon(Icon::TextAlignEnd), "Text to the end"),
        ]),
        R::Ruling(_) => listed([
            (R::Ruling(Ruling::Plain), icon(Icon::File), "Plain"),
            (R::Ruling(Ruling::Ruled), icon(Icon::FileText), "Ruled"),
            (R::Ruling(Ruling::Squared), icon(Icon::Grid3x3), "Squared"),
        ]),
        R::StartHead(_) | R::EndHead(_) => {
            let at_end = matches!(now, R::EndHead(_));
            let menu = super::respond::Own::DropDown(super::modals::Menu::Heads(at_end));
            vec![Widget::new(sample(now)).does(menu).tip(if at_end {
                "Head at the end"
            } else {
                "Head at the start"
            })]
        }
        R::Width(_) | R::Opacity(_) | R::FontSize(_) | R::Nib(_) => Vec::new(),
    }
}

pub fn heads<'a>(fonts: &'a Fonts, facts: &ViewModel, at_end: bool) -> Layout<'a> {
    let (mut grid, shown) = (Layout::column(fonts, 5.0 * TARGET, TIGHT), facts.editor.shown_styles());
    for (head, name) in HEADS {
        let to = if at_end { StyleProperty::EndHead(head) } else { StyleProperty::StartHead(head) };
        grid.square(button(to, sample(to), name, to).chosen(shown.contains(&to)));
    }
    grid
}

pub fn swatch(color: Color, name: &str, now: StyleProperty) -> Widget {
    button(StyleProperty::Color(color), Face::Swatch(color), name, now)
}

fn button(to: StyleProperty, face: Face, tip: &str, now: StyleProperty) -> Widget {
    Widget::new(face).does(Order::StyleProperty { to, last: true }).tip(tip).chosen(to == now)
}

/// A small figure in the style, drawn as the board would draw it.
fn sample(style: StyleProperty) -> Face {
    let (mut figure, origin) = match style {
        StyleProperty::Pattern(_) => {
            (Figure::Shape(Shape::new(ShapeKind::Rectangle, DVec2::splat(24.0))), DVec2::splat(-12.0))
        }
        _ => (Figure::Connector(Connector::new(vec![DVec2::ZERO, dvec2(34.0, 0.0)])), dvec2(-17.0, 0.0)),
    };
    [StyleProperty::Fill(Some(Color::rgb(0x868e96))), style]
        .into_iter()
        .for_each(|style| figure.restyle(style));
    Face::Sample(Box::new(Item::new(Id(0), origin, figure)))
}
