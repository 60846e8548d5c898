//! Reads the HTML that browsers, word processors, spreadsheets and code editors copy.

use rustc_hash::FxHashMap;
use scraper::node::Element;
use scraper::{ElementRef, Html, Node};

use super::lists::OpenLists;
use super::parts::{CellSpan, Part, PartsBuilder, into_text};
use crate::model::Color;
use crate::text::{Align, CharStyle, FontFamily, ParagraphKind, ParagraphStyle, RichText};

/// The parser takes time with the square of the nesting. This many tags are a table of the largest size.
const MAX_TAGS: usize = 25_000;
const MAX_COLUMN_SPAN: usize = 50;
const MAX_SCRIPT_BYTES: usize = 16;
const DEFAULT_FONT_PIXELS: f64 = 16.0;
/// A colour whose channels differ by less than this is a page's black, white or grey, and is not kept.
const MIN_SATURATION: u8 = 40;
const BLOCKS: [&str; 11] =
    ["p", "div", "blockquote", "section", "article", "dt", "dd", "figure", "header", "footer", "hr"];
const HIDDEN: [&str; 7] = ["head", "style", "script", "template", "svg", "noscript", "caption"];

/// Reads what has been pasted, which takes on the size and the ink of its new place. Returns `None` if there is too
/// much of it.
pub fn read(html: &str) -> Option<Vec<Part>> {
    let mut parts = read_with_style(html, CharStyle::default())?;
    for part in &mut parts {
        match part {
            Part::Text(text) => adapt_to_board(text),
            Part::Table(table) => table.rows.iter_mut().flatten().for_each(adapt_to_board),
        }
    }
    Some(parts)
}

/// Reads a label whose font has this size where the HTML sets none. It keeps all of its sizes and colours.
pub fn read_label(html: &str, font_size: f64) -> Option<RichText> {
    let base = font_size / DEFAULT_FONT_PIXELS;
    let mut text = into_text(read_with_style(html, CharStyle { scale: Some(base), ..CharStyle::default() })?);
    text.restyle_all(|style| {
        style.scale = style.scale.map(|scale| scale / base).filter(|scale| (scale - 1.0).abs() > 0.01)
    });
    Some(text)
}

fn read_with_style(html: &str, style: CharStyle) -> Option<Vec<Part>> {
    if html.matches('<').count() > MAX_TAGS {
        return None;
    }
    let document = Html::parse_document(html);
    let mut reader = Reader::default();
    // This holds the nodes that are still to be entered or left, the next one last.
    let mut steps =
        vec![(*document.root_element(), Step::Enter(Inherited { style, ..Inherited::default() }))];
    while let Some((node, step)) = steps.pop() {
        match (node.value(), ElementRef::wrap(node), step) {
            (Node::Text(text), _, Step::Enter(inherited)) => reader.text(text, &inherited),
            (_, Some(element), Step::Enter(inherited)) => {
                if let Some(inside) = reader.enter(element, inherited) {
                    steps.push((node, Step::Leave));
                    steps.extend(node.children().rev().map(|child| (child, Step::Enter(inside.clone()))));
                }
            }
            (Node::Element(element), _, Step::Leave) => reader.leave(element),
            _ => {}
        }
    }
    Some(reader.builder.finish())
}

enum Step {
    Enter(Inherited),
    Leave,
}

/// What an element passes on to its children. Until the end, a size is a multiple of the default one.
#[derive(Clone, Default)]
struct Inherited {
    style: CharStyle,
    paragraph: ParagraphStyle,
    keeps_spaces: bool,
}

#[derive(Default)]
struct Reader {
    builder: PartsBuilder,
    lists: OpenLists,
    /// White space has been read, which becomes one space in this style if more text follows on the line.
    pending_space: Option<CharStyle>,
}

impl Reader {
    fn text(&mut self, text: &str, Inherited { style, paragraph, keeps_spaces }: &Inherited) {
        let style = if paragraph.is_code() { CharStyle::PLAIN } else { style };
        if *keeps_spaces {
            return self.words(&text.replace('\u{a0}', " "), style, paragraph);
        }
        for (index, word) in text.split(|character: char| character.is_ascii_whitespace()).enumerate() {
            if index > 0 {
                self.pending_space.get_or_insert_with(|| style.clone());
            }
            if !word.is_empty() {
                self.words(word, style, paragraph);
            }
        }
    }

    fn words(&mut self, words: &str, style: &CharStyle, paragraph: &ParagraphStyle) {
        let space = self.pending_space.take();
        if self.builder.is_at_line_start() {
            self.builder.begin_paragraph(paragraph.clone());
        } else if let Some(style) = space.filter(|_| !words.is_empty()) {
            self.builder.push(" ", &style);
        }
        self.builder.push(words, style);
    }

    /// Returns what the element's children inherit, or `None` if they are to be skipped.
    fn enter(&mut self, node: ElementRef, mut inside: Inherited) -> Option<Inherited> {
        let element = node.value();
        let name = element.name();
        if let Some(tex) = tex_of(node) {
            self.words(&tex, &CharStyle { math: true, ..CharStyle::default() }, &inside.paragraph);
            return None;
        }
        if let Some((script, math)) = script_of(node) {
            self.words(&script, &CharStyle { math, ..inside.style }, &inside.paragraph);
            return None;
        }
        if HIDDEN.contains(&name) || element.attr("aria-hidden") == Some("true") {
            return None;
        }
        match name {
            "b" | "strong" => inside.style.bold = Some(true),
            "i" | "em" => inside.style.italic = Some(true),
            "u" | "ins" => inside.style.underline = true,
            "s" | "strike" | "del" => inside.style.strikethrough = true,
            "code" | "tt" | "kbd" | "samp" => inside.style.code = true,
            "font" => inside.style.color = element.attr("color").and_then(text_color).or(inside.style.color),
            "a" => inside.style.link = element.attr("href").map(Into::into),
            "br" => {
                self.words("", CharStyle::PLAIN, &inside.paragraph);
                self.builder.break_line();
            }
            "pre" => inside = Inherited { paragraph: ParagraphStyle::code(""), keeps_spaces: true, ..inside },
            "ul" | "ol" => {
                let kind = if name == "ol" { ParagraphKind::Numbered } else { ParagraphKind::Bullet };
                self.lists.begin(kind, element.attr("start").and_then(|start| start.parse().ok()));
            }
            "li" => {
                let next = self.lists.next_item();
                self.builder.begin_paragraph(next.unwrap_or(ParagraphStyle::of(ParagraphKind::Bullet)));
            }
            "table" => self.builder.begin_table(),
            "tr" => self.builder.begin_row(),
            _ if let Some(level) = heading_level(name) => {
                inside.paragraph.kind = ParagraphKind::heading(level)
            }
            _ => {}
        }
        apply_css(element, &mut inside);
        // This is how code editors copy.
        if name == "div" && inside.keeps_spaces && inside.style.code {
            inside.paragraph.kind = ParagraphKind::Code;
        }
        if let Some(language) = element.classes().find_map(|class| class.strip_prefix("language-")) {
            inside.paragraph.language = inside.paragraph.is_code().then(|| language.into());
        }
        if inside.style.link.is_some() {
            inside.style = CharStyle { color: None, underline: false, ..inside.style };
        }
        if inside.paragraph.kind.heading_level().is_some() {
            inside.style = CharStyle { bold: None, scale: None, ..inside.style };
        }
        if is_block(name) {
            self.builder.begin_paragraph(inside.paragraph.clone());
        }
        Some(inside)
    }

    fn leave(&mut self, element: &Element) {
        match element.name() {
            "ul" | "ol" => self.lists.end(),
            "table" => self.builder.end_table(),
            name @ ("td" | "th") => {
                let css = declarations(element)
                    .find(|(property, _)| matches!(*property, "background-color" | "background"));
                let fill = css.map(|(_, value)| value).or(element.attr("bgcolor")).and_then(color);
                let span =
                    |name| element.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1usize).max(1);
                let span = CellSpan { rows: span("rowspan"), columns: span("colspan").min(MAX_COLUMN_SPAN) };
                let fill = fill.filter(|&fill| fill != Color::WHITE && fill.alpha() > 0);
                self.builder.end_cell(name == "th", fill, span);
            }
            name if name == "li" || is_block(name) => self.builder.end_paragraph(),
            _ => {}
        }
    }
}

fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok()
}

fn is_block(name: &str) -> bool {
    name == "pre" || BLOCKS.contains(&name) || heading_level(name).is_some()
}

/// Returns the source of a MathML formula between dollar signs, if it gives one, as KaTeX's and Wikipedia's do.
fn tex_of(node: ElementRef) -> Option<String> {
    let math = Some(node.value()).filter(|element| element.name() == "math")?;
    let is_source = |inner: &ElementRef| inner.attr("encoding") == Some("application/x-tex");
    let tex: String = node.descendent_elements().find(is_source)?.text().collect();
    let signs = if math.attr("display") == Some("block") { "$$" } else { "$" };
    Some(format!("{signs}{}{signs}", tex.replace('\n', " ").trim()))
}

/// Returns an exponent or an index as Unicode's small characters, or else as a formula, and whether it is
/// a formula. Other raised text, such as "th" or a footnote's link, reads well enough on the line.
fn script_of(node: ElementRef) -> Option<(String, bool)> {
    const PLAIN: &str = "0123456789+-−=()";
    let (sign, small) = match node.value().name() {
        "sup" => ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"),
        "sub" => ('_', "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
        _ => return None,
    };
    let text: String = node.text().take(MAX_SCRIPT_BYTES + 1).collect();
    let is_simple = |character: char| character.is_alphanumeric() || PLAIN.contains(character);
    if !(1..=MAX_SCRIPT_BYTES).contains(&text.len())
        || !text.chars().all(is_simple)
        || ["st", "nd", "rd", "th"].contains(&&*text)
    {
        return None;
    }
    let to_small = |character| {
        PLAIN.chars().zip(small.chars()).find(|(plain, _)| *plain == character).map(|(_, small)| small)
    };
    Some(match text.chars().map(to_small).collect() {
        Some(small) => (small, false),
        None => (format!("${sign}{{{text}}}$"), true),
    })
}

fn declarations(element: &Element) -> impl Iterator<Item = (&str, &str)> {
    let css = element.attr("style").unwrap_or_default();
    css.split(';')
        .filter_map(|each| each.split_once(':'))
        .map(|(property, value)| (property.trim(), value.trim()))
}

fn apply_css(element: &Element, Inherited { style, paragraph, keeps_spaces }: &mut Inherited) {
    for (property, value) in declarations(element) {
        match property {
            "font-weight" => {
                let is_bold =
                    value.starts_with("bold") || value.parse().is_ok_and(|weight: u32| weight >= 600);
                style.bold = is_bold.then_some(true);
            }
            "font-style" => style.italic = (value != "normal").then_some(true),
            "text-decoration" | "text-decoration-line" => {
                style.underline |= value.contains("underline");
                style.strikethrough |= value.contains("line-through");
            }
            "color" => style.color = text_color(value),
            "font-size" => style.scale = font_scale(value, style.size_factor()).or(style.scale),
            "font-family" => style.code |= FontFamily::generic_for(value) == FontFamily::Mono,
            "white-space" | "white-space-collapse" => {
                *keeps_spaces |= value.starts_with("pre") && value != "pre-line"
            }
            "text-align" => {
                paragraph.align = [("center", Align::Centre), ("right", Align::End)]
                    .into_iter()
                    .find_map(|(name, align)| (name == value).then_some(align));
            }
            _ => {}
        }
    }
}

fn color(css: &str) -> Option<Color> {
    Color::try_from(css.to_owned()).ok()
}

fn text_color(css: &str) -> Option<Color> {
    color(css).map(Color::opaque)
}

/// Leaves out black, white and grey, which are the colours of the other program's theme, and makes sizes relative.
fn adapt_to_board(text: &mut RichText) {
    let is_saturated = |&Color([red, green, blue, _]): &Color| {
        red.max(green).max(blue) - red.min(green).min(blue) >= MIN_SATURATION
    };
    text.restyle_all(|style| style.color = style.color.filter(is_saturated));
    make_sizes_relative(text);
}

fn font_scale(size: &str, parent: f64) -> Option<f64> {
    let (number, unit) =
        size.split_at(size.find(|character: char| !character.is_ascii_digit() && character != '.')?);
    let unit = match unit {
        "px" => 1.0 / DEFAULT_FONT_PIXELS,
        "pt" => 4.0 / 3.0 / DEFAULT_FONT_PIXELS,
        "rem" => 1.0,
        "em" => parent,
        "%" => parent / 100.0,
        _ => return None,
    };
    Some(number.parse::<f64>().ok()? * unit)
}

/// Makes the size that most of a text has its normal one.
fn make_sizes_relative(text: &mut RichText) {
    let mut lengths: FxHashMap<u64, usize> = FxHashMap::default();
    for paragraph in
        text.paragraphs().filter(|each| each.style.kind == ParagraphKind::Body || each.style.kind.is_list())
    {
        for (run, style) in text.runs(paragraph.range) {
            *lengths.entry(style.size_factor().to_bits()).or_default() += run.len();
        }
    }
    let usual = lengths
        .into_iter()
        .max_by_key(|&(size, length)| (length, size))
        .map_or(1.0, |(size, _)| f64::from_bits(size));
    text.restyle_all(|style| {
        let relative = style.scale.map(|_| (style.size_factor() / usual * 100.0).round() / 100.0);
        style.scale = relative.filter(|scale| (scale - 1.0).abs() > 0.1 && !style.code);
    });
}
