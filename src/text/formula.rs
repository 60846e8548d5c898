//! Typesets LaTeX as paths. RaTeX lays it out, and the glyphs come from KaTeX's fonts.

use std::cell::RefCell;
use std::panic;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, dvec2};
use ratex_font::FontId;
use ratex_layout::{FallbackGlyphMetrics, LayoutOptions};
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::path_command::PathCommand;
use rustc_hash::FxHashMap;
use skia_safe::{
    Canvas, Font, FontHinting, FontStyle, PaintStyle, Path, PathBuilder, PathFillType, Typeface,
};

use super::TextPaint;
use super::fonts::font_manager;
use super::paint::solid;
use super::rtl_phrases::RtlPhrases;
use super::tex::{self, FormulaError, MAX_TEX_BYTES};
use crate::color::Color;
use crate::geometry::Rect;

/// No side of a formula is longer than this many ems.
const MAX_SIDE: f64 = 1000.0;
/// The paths have this many units to the em.
const EM: f64 = 256.0;
/// The thickness of a fraction's bar, in ems, which lines that are not filled have too.
const RULE_THICKNESS: f64 = 0.04;
/// Each thread clears its cache when it holds this many paths, counting one more for each formula.
const MAX_CACHED_PARTS: usize = 50_000;
/// This many characters are shown of a source that cannot be typeset.
const MAX_SHOWN_CHARACTERS: usize = 60;
/// RaTeX is given this impossible colour, to mark the parts for which the source names none.
const INHERITED: ratex_types::color::Color = ratex_types::color::Color::new(-1.0, -1.0, -1.0, 1.0);

/// Whether sums and fractions are set large, or small enough for a line of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathStyle {
    Display,
    Inline,
}

/// A formula's picture. Lengths are in ems, from its top left.
#[derive(Debug)]
pub struct TypesetFormula {
    pub size: DVec2,
    /// The distance from its top down to its baseline.
    pub ascent: f64,
    /// Where the origin of the paths is.
    origin: DVec2,
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    path: Path,
    color: Option<Color>,
    role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Fill,
    Line,
    /// A box of colour behind other parts.
    Background,
    /// The source of a formula that has a mistake.
    Source,
}

type Outcome = Result<Rc<TypesetFormula>, FormulaError>;

#[derive(Default)]
struct Cache {
    formulas: FxHashMap<(String, MathStyle), Outcome>,
    parts: usize,
}

// Skia's paths and fonts cannot be shared between threads.
thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
    static TYPEFACES: RefCell<FxHashMap<FontId, Option<Typeface>>> = RefCell::default();
}

impl TypesetFormula {
    pub fn new(tex: &str, style: MathStyle) -> Outcome {
        if tex.len() > MAX_TEX_BYTES {
            return Err(FormulaError::TooLong);
        }
        CACHE.with_borrow_mut(|cache| {
            if cache.parts > MAX_CACHED_PARTS {
                *cache = Cache::default();
            }
            let outcome = cache.formulas.entry((tex.into(), style)).or_insert_with(|| {
                let outcome = typeset(tex, style);
                cache.parts += 1 + outcome.as_ref().map_or(tex.len(), |formula| formula.parts.len());
                outcome.map(Rc::new)
            });
            outcome.clone()
        })
    }

    /// Returns a picture of the source itself, for a formula that cannot be typeset.
    pub fn of_source(tex: &str) -> Self {
        let words = tex.split_whitespace().collect::<Vec<_>>().join(" ");
        let cut = words.chars().nth(MAX_SHOWN_CHARACTERS).map(|_| '…');
        let mut x = 0.0;
        let mut parts = Vec::new();
        for character in words.chars().take(MAX_SHOWN_CHARACTERS).chain(cut) {
            let Some((path, advance)) = glyph(Some(FontId::TypewriterRegular), character, 1.0) else {
                continue;
            };
            parts.push(Part {
                path: path.with_offset(point(dvec2(x, 0.85))),
                color: None,
                role: Role::Source,
            });
            x += advance;
        }
        Self::enclosing(parts, dvec2(x, 1.1), 0.85)
    }

    /// Returns the box of its marks, which may be smaller than its size.
    pub fn ink_bounds(&self) -> Rect {
        bounds_of(&self.parts).translated(self.origin)
    }

    /// Paints it with its top left at the canvas's origin, and `font_size` units to the em.
    pub fn paint(&self, canvas: &Canvas, font_size: f64, text_paint: TextPaint) {
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        let scale = (font_size / EM) as f32;
        canvas.scale((scale, scale)).translate(point(self.origin));
        for Part { path, color, role } in &self.parts {
            let own = text_paint.with_color(*color);
            let mut paint = solid(match role {
                Role::Background if color.is_some() && own.is_on_dark => own.color.dimmed(),
                Role::Source => own.error_color(),
                _ => own.shown(),
            });
            if *role == Role::Line {
                paint.set_style(PaintStyle::Stroke).set_stroke_width((RULE_THICKNESS * EM) as f32);
            }
            canvas.draw_path(path, &paint);
        }
    }

    fn from_display_list(list: DisplayList, phrases: &RtlPhrases) -> Result<Self, FormulaError> {
        let size = dvec2(list.width, list.total_height());
        if !size.abs().cmplt(DVec2::splat(MAX_SIDE)).all() {
            return Err(FormulaError::TooLarge);
        }
        let formula = Self::enclosing(
            list.items.iter().flat_map(|item| parts_of(item, phrases)).collect(),
            size,
            list.height,
        );
        if formula.size.cmplt(DVec2::splat(MAX_SIDE)).all() {
            Ok(formula)
        } else {
            Err(FormulaError::TooLarge)
        }
    }

    /// Enlarges a formula's box to hold all of its parts, since `\llap` and italics reach out of it.
    fn enclosing(parts: Vec<Part>, size: DVec2, ascent: f64) -> Self {
        let whole = Rect::at(DVec2::ZERO, size.max(DVec2::splat(0.1))).union(bounds_of(&parts));
        Self { size: whole.size(), ascent: ascent - whole.min.y, origin: -whole.min, parts }
    }
}

fn typeset(tex: &str, style: MathStyle) -> Result<TypesetFormula, FormulaError> {
    let typeset = || {
        // A mistake's place is in the source as it was typed.
        let mut nodes = tex::parse(tex)?;
        let (phrases, source) = RtlPhrases::extract(tex);
        if !phrases.is_empty() {
            nodes = tex::parse(&source)?;
        }
        let style = match style {
            MathStyle::Display => ratex_types::math_style::MathStyle::Display,
            MathStyle::Inline => ratex_types::math_style::MathStyle::Text,
        };
        let options = LayoutOptions { style, color: INHERITED, ..LayoutOptions::default() };
        let metrics =
            source.chars().filter_map(|character| Some((character, fallback_metrics(character, &phrases)?)));
        let tree = ratex_layout::layout_with_fallback_metrics(&nodes, &options, Arc::new(metrics.collect()));
        ratex_layout::validate_layout(&tree).map_err(|_| FormulaError::TooLarge)?;
        TypesetFormula::from_display_list(ratex_layout::to_display_list(&tree), &phrases)
    };
    let failure = || FormulaError::Syntax { message: "it cannot be typeset".into(), at: None };
    panic::catch_unwind(typeset).unwrap_or_else(|_| Err(failure()))
}

/// Measures a character that KaTeX's fonts may lack, as the system's font draws it.
fn fallback_metrics(character: char, phrases: &RtlPhrases) -> Option<FallbackGlyphMetrics> {
    let character = Some(character).filter(|character| !character.is_ascii())?;
    let (path, width) = glyph_or_phrase(None, character, 1.0, phrases)?;
    let [height, depth] =
        [-path.bounds().top, path.bounds().bottom].map(|side| f64::from(side.max(0.0)) / EM);
    Some(FallbackGlyphMetrics { width, height, depth })
}

fn glyph_or_phrase(
    font: Option<FontId>,
    character: char,
    scale: f64,
    phrases: &RtlPhrases,
) -> Option<(Path, f64)> {
    match phrases.outline(character, (EM * scale) as f32) {
        Some((path, width)) => Some((path, f64::from(width) / EM)),
        None => glyph(font, character, scale),
    }
}

fn parts_of(item: &DisplayItem, phrases: &RtlPhrases) -> Vec<Part> {
    let rectangle = |corner: DVec2, size: DVec2| {
        let [near, far] = [corner, corner + size].map(point);
        Path::rect(skia_safe::Rect::new(near.x, near.y, far.x, far.y), None)
    };
    let (paths, color, role) = match *item {
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let font = FontId::parse(font);
            let character = ratex_font::katex_ttf_glyph_char(font.unwrap_or(FontId::MainRegular), char_code);
            let path = glyph_or_phrase(font, character, scale, phrases)
                .map(|(path, _)| path.with_offset(point(dvec2(x, y))));
            (Vec::from_iter(path), color, Role::Fill)
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed } => {
            let dash = if dashed { 4.0 * thickness.max(RULE_THICKNESS) } else { width };
            let starts = (0..)
                .map(|index| f64::from(index) * 2.0 * dash)
                .take_while(|start| *start < width.min(MAX_SIDE));
            let piece = |start: f64| {
                rectangle(dvec2(x + start, y - thickness / 2.0), dvec2(dash.min(width - start), thickness))
            };
            (starts.map(piece).collect(), color, Role::Fill)
        }
        DisplayItem::Rect { x, y, width, height, color } => {
            (vec![rectangle(dvec2(x, y), dvec2(width, height))], color, Role::Background)
        }
        DisplayItem::Path { x, y, ref commands, fill, color } => {
            // Each contour is filled by itself, since those that overlap wind in either direction.
            let contours = commands.chunk_by(|_, next| !matches!(next, PathCommand::MoveTo { .. }));
            let paths = contours.map(|contour| path_of(contour, dvec2(x, y))).collect();
            (paths, color, if fill { Role::Fill } else { Role::Line })
        }
    };
    let channels = [color.r, color.g, color.b, color.a].map(|channel| (channel * 255.0).round() as u8);
    let color = (color != INHERITED).then_some(Color(channels));
    paths.into_iter().map(|path| Part { path, color, role }).collect()
}

fn path_of(commands: &[PathCommand], origin: DVec2) -> Path {
    let at = |x: f64, y: f64| point(origin + dvec2(x, y));
    let mut path = PathBuilder::new_with_fill_type(PathFillType::EvenOdd);
    for command in commands {
        match *command {
            PathCommand::MoveTo { x, y } => path.move_to(at(x, y)),
            PathCommand::LineTo { x, y } => path.line_to(at(x, y)),
            PathCommand::QuadTo { x1, y1, x, y } => path.quad_to(at(x1, y1), at(x, y)),
            PathCommand::CubicTo { x1, y1, x2, y2, x, y } => path.cubic_to(at(x1, y1), at(x2, y2), at(x, y)),
            PathCommand::Close => path.close(),
        };
    }
    path.detach()
}

/// Returns a character's outline and its advance in ems, from a KaTeX font or else from the system's.
fn glyph(font: Option<FontId>, character: char, scale: f64) -> Option<(Path, f64)> {
    let has_glyph = |typeface: &Typeface| typeface.unichar_to_glyph(character as i32) != 0;
    let from_system =
        || font_manager().match_family_style_character("serif", FontStyle::normal(), &[], character as i32);
    let typeface = font.and_then(katex_typeface).filter(has_glyph).or_else(from_system)?;
    let mut font = Font::new(typeface, (EM * scale) as f32);
    font.set_hinting(FontHinting::None).set_linear_metrics(true).set_subpixel(true);
    let advance = font.measure_str(character.to_string(), None).0;
    Some((
        font.get_path(font.unichar_to_glyph(character as i32)).unwrap_or_default(),
        f64::from(advance) / EM,
    ))
}

fn katex_typeface(font: FontId) -> Option<Typeface> {
    let load =
        || font_manager().new_from_data(&ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{font}.ttf"))?, None);
    TYPEFACES.with_borrow_mut(|typefaces| typefaces.entry(font).or_insert_with(load).clone())
}

/// Returns the bounds of some parts, in ems.
fn bounds_of(parts: &[Part]) -> Rect {
    let boxes =
        parts.iter().filter(|part| !part.path.is_empty()).map(|part| part.path.compute_tight_bounds());
    let corner = |x: f32, y: f32| dvec2(x.into(), y.into()) / EM;
    Rect::enclosing(boxes.flat_map(|rect| [corner(rect.left, rect.top), corner(rect.right, rect.bottom)]))
}

/// Converts a position in ems to the units of the paths.
fn point(position: DVec2) -> skia_safe::Point {
    skia_safe::Point::new((position.x * EM) as f32, (position.y * EM) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typeset(tex: &str) -> Outcome {
        TypesetFormula::new(tex, MathStyle::Display)
    }

    #[test]
    fn every_kind_of_formula_has_its_marks_inside_its_box() {
        for tex in [
            r"\frac{a}{b} + \sqrt[3]{x} + \sum_{n=1}^\infty \int_0^1 \hat x \vec v \overbrace{a+b}",
            r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \begin{cases} x & x > 0 \\ 0 & \text{else} \end{cases}",
            r"\begin{aligned} a &= b \\ &= c \end{aligned}",
            r"\ce{2H2 + O2 -> 2H2O}",
            r"\llap{left} \smash{\frac{1}{2}} \text{площадь 面积}",
        ] {
            let formula = typeset(tex).unwrap();
            assert!(formula.parts.iter().filter(|part| !part.path.is_empty()).count() >= 5, "{tex}");
            assert!(
                Rect::at(DVec2::ZERO, formula.size).inflated(1e-6).encloses(formula.ink_bounds()),
                "{tex}"
            );
        }
    }

    #[test]
    fn only_the_parts_that_name_a_colour_have_one() {
        let colors: Vec<_> =
            typeset(r"a\textcolor{black}{b}").unwrap().parts.iter().map(|part| part.color).collect();
        assert_eq!(colors, [None, Some(Color::BLACK)]);
    }

    #[test]
    fn a_mistake_has_a_place() {
        for (tex, wrong) in [
            (r"é + \frak{x} + \fraq{1}{2}", r"\fraq"),
            (r"\frac{1}{2", "2"),
            ("x^2^3", "^"),
            (" $$x + \\oops$$", r"\oops"),
            ("50% of x", "%"),
        ] {
            let Err(FormulaError::Syntax { at: Some(at), .. }) = typeset(tex) else { panic!("{tex}") };
            assert_eq!(tex[at].trim(), wrong);
        }
    }

    #[test]
    fn absurd_formulas_are_refused() {
        let refusal = |tex: &str| typeset(tex).unwrap_err();
        assert_eq!(refusal(r"\def\a{\a\a}\a"), FormulaError::RunawayMacro);
        assert_eq!(refusal(&format!("{}x{}", "{".repeat(4000), "}".repeat(4000))), FormulaError::TooDeep);
        assert_eq!(refusal(&r"\sqrt{".repeat(1000)), FormulaError::TooDeep);
        assert_eq!(refusal(r"\rule{99999999em}{1em}"), FormulaError::TooLarge);
        assert_eq!(refusal(&"x".repeat(MAX_TEX_BYTES + 1)), FormulaError::TooLong);
        for tex in [
            r"\begin{alignat}{999999999}a\end{alignat}",
            r"\def\n{999}\def\e{alignedat}\let\b\begin\b{\e}{\n\n\n}a\end{\e}",
        ] {
            assert_eq!(refusal(tex), FormulaError::TooLarge);
        }
        assert!(typeset(r"\begin{alignat*}{2}a &= b & c &= d\end{alignat*}").is_ok());
    }

    #[test]
    fn a_phrase_that_reads_from_right_to_left_is_shaped_whole() {
        let formula = typeset(r"\text{שטח המלבן}=x").unwrap();
        let [phrase, equals, _] = &formula.parts[..] else { panic!("{} parts", formula.parts.len()) };
        let [phrase, equals] = [phrase, equals].map(|part| bounds_of(std::slice::from_ref(part)));
        assert!(phrase.size().x > 2.0 && phrase.max.x < equals.min.x, "{phrase:?}");
        assert!((phrase.min.y..phrase.max.y).contains(&equals.centre().y));
    }
}
