use std::sync::Arc;

use glam::dvec2;
use proptest::prelude::*;

use super::markdown_writer::text_as_markdown;
use super::*;
use crate::model::{
    CellIndex, Color, Figure, Formula, Frame, Id, Item, Layers, Scene, Table, Text, TextContent,
};
use crate::text::{CharStyle, ParagraphKind, RichText};

const DOCUMENT: &str = "# Title\n\nSome **bold**, *italic*, ~~struck~~, <u>underlined</u> and `co*de` words  \n\
    with $x^2$, $5 and $10, and [a link](https://example.org/a?b=c)\n\n\
    - one\n    - nested\n3. three\n4. four\n\n```rust\nfn main() {\n\tlet a = 1;\n\n    b\n}\n```";

fn pasted(text: &str, html: Option<&str>) -> Vec<Part> {
    Clipping { text: text.into(), html: html.map(String::from) }.parts()
}

fn html_as_markdown(html: &str) -> String {
    text_as_markdown(&into_text(pasted("", Some(html))))
}

fn table(rows: &[&[&str]]) -> Table {
    let rows = rows.iter().map(|row| row.iter().map(|&text| text.into()).collect()).collect();
    Table::new(rows, &TextContent::default(), true).unwrap()
}

fn cells(parts: &[Part]) -> Vec<Vec<&str>> {
    let [Part::Table(table)] = parts else { panic!("{parts:?} is no table") };
    table.rows.iter().map(|row| row.iter().map(RichText::as_str).collect()).collect()
}

#[test]
fn markdown_is_read_and_written_back_with_every_style() {
    let text = into_text(pasted(DOCUMENT, None));
    assert!(
        text.starts_with(
            "Title\nSome bold, italic, struck, underlined and co*de words\nwith $x^2$, $5 and $10"
        )
    );
    let formulas = text.spans().iter().filter(|span| span.style.math).map(|span| &text[span.range.clone()]);
    assert_eq!(Vec::from_iter(formulas), ["$x^2$"]);
    assert_eq!(text_as_markdown(&text), DOCUMENT);
    assert_eq!(Clipping::of_text(&text).parts(), [Part::Text(text)]);
}

#[test]
fn the_html_that_is_copied_has_the_same_styles() {
    let source = "## Title\n\n**bold** and [a \\<link>](https://example.org/?a&b)\n\n- one\n    1. two\n\n```\n  x < y\n```";
    assert_eq!(html_as_markdown(&html_writer::write_text(&into_text(read_markdown(source)))), source);
}

#[test]
fn code_and_arithmetic_are_not_taken_for_markdown_or_tables() {
    for text in [
        "2*3*4 = 24 and a_b_c",
        "# a comment\ndef __init__(self):\n    self.x = a[0](1)",
        "\tlet a;\n\tlet b;",
        "C:\\Users\\_me_ <b>",
        "from $5-$10",
        "#!/bin/sh\n# Cleans up\nrm `ls`",
    ] {
        assert_eq!(pasted(text, None), [Part::Text(text.into())]);
    }
}

#[test]
fn text_that_quotes_one_of_a_boards_fields_is_not_a_board() {
    for text in [r#"Open the "view" menu"#, "flowchart LR\nA{\"items\"} --> B"] {
        assert_eq!(Clipping::plain(text).items(), None);
    }
    assert!(Clipping::plain(" {\n  \"items\": []}").items().is_some());
}

#[test]
fn other_programs_html_keeps_its_styles() {
    let cases = [
        // A word processor wraps everything in a `b` that is not bold.
        (
            r#"<b style="font-weight:normal"><p><span style="font-size:11pt;color:#000">plain </span><span style="font-size:11pt;font-weight:700">bold</span></p><ul><li><p>item</p></li></ul></b>"#,
            "plain **bold**\n\n- item",
        ),
        (
            "<p>10<sup>-2</sup> H<sub>2</sub>O <b>e</b><sup>x</sup> 1<sup>st</sup></p>",
            "10⁻² H₂O **e**$^{x}$ 1st",
        ),
        ("<h5>Deep</h5>\n  <p>a\n   <em>b</em><br>c</p><script>no()</script>", "### Deep\n\na *b*  \nc"),
        (
            r#"<div style="font-family: Consolas, monospace; white-space: pre;"><div><span style="color: #569cd6;">if</span> a:</div><br><div>    b</div></div>"#,
            "```\nif a:\n\n    b\n```",
        ),
        (
            r#"<pre><code class="language-python">x = 1
</code></pre>"#,
            "```python\nx = 1\n```",
        ),
        (
            r#"see <math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></math><span aria-hidden="true">x2</span>"#,
            "see $x^2$",
        ),
    ];
    for (html, markdown) in cases {
        assert_eq!(html_as_markdown(html), markdown);
    }
    let sized = r#"<p style="font-size:12px;color:#222">ordinary words <span style="font-size:24px;color:red">big</span></p>"#;
    let text = into_text(pasted("", Some(sized)));
    assert_eq!(text.style_at(0), CharStyle::PLAIN);
    assert_eq!(
        *text.style_at(15),
        CharStyle { scale: Some(2.0), color: Some(Color::rgb(0xff0000)), ..CharStyle::default() }
    );
}

#[test]
fn absurdly_nested_html_is_pasted_as_its_text() {
    assert_eq!(pasted("words", Some(&"<div>".repeat(1_000_000))), [Part::Text("words".into())]);
    assert_eq!(html_as_markdown(&format!("{}deep", "<i>".repeat(10_000))), "*deep*");
}

#[test]
fn cells_are_pasted_from_either_of_a_spreadsheets_formats() {
    let expected = [["", "b", "c"], ["two\nlines", "", "\"3\""]];
    assert_eq!(cells(&pasted("\tb\tc\r\n\"two\nlines\"\t\t\"\"\"3\"\"\"\r\n", None)), expected);
    let html = r##"<table><tr><th></th><th>b</th><th bgcolor="#FFFF00">c</th></tr><tr><td colspan=2>two<br>lines<td>"3"</table>"##;
    let parts = pasted("", Some(html));
    assert_eq!(cells(&parts), expected);
    let Part::Table(part) = &parts[0] else { unreachable!() };
    assert!(part.has_header);
    assert_eq!(part.fills, [(CellIndex { row: 0, column: 2 }, Color::rgb(0xffff00))]);
}

#[test]
fn a_cell_that_spans_rows_keeps_the_later_ones_in_their_columns() {
    let html = "<table><tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e<tr><td>f<td>g<td>h</table>";
    assert_eq!(
        cells(&Clipping::of_html(html.into()).parts()),
        [["a", "b", "c"], ["", "d", "e"], ["f", "g", "h"]]
    );
    assert_eq!(Clipping::of_html("<p>only <i>HTML</i></p>".into()).text, "only HTML");
}

#[test]
fn latexs_own_delimiters_make_formulas_outside_code() {
    let text = into_text(pasted("**So** \\( x^2 \\) \\[1\\] `\\(a\\)` \\[y = 1\\]", None));
    assert_eq!(text.as_str(), r"So $x^2$ [1] \(a\) $$y = 1$$");
}

#[test]
fn styles_within_a_word_and_indentation_survive_markdown() {
    let mut text = RichText::from("  a(b)cd");
    text.restyle(3..6, |style| style.bold = Some(true));
    text.restyle(7..8, |style| style.strikethrough = true);
    assert_eq!(into_text(read_markdown(&text_as_markdown(&text))), text);
}

#[test]
fn punctuation_before_a_link_or_after_a_heading_stays_text_in_markdown() {
    for source in [r"Look\![here](https://example.org/)", r"# Question \#", "# C#"] {
        assert_eq!(text_as_markdown(&into_text(read_markdown(source))), source);
    }
}

#[test]
fn a_copied_cell_never_becomes_a_spreadsheets_formula() {
    let clipping =
        Clipping::of_table(&table(&[&["=1+1", "+1", "-2+3"], &[" @SUM(A1)", "-2.5", "<b>\t"]]), "{}");
    assert_eq!(clipping.text, "'=1+1\t'+1\t'-2+3\n' @SUM(A1)\t-2.5\t\"<b>\t\"\n");
    let html = clipping.html.unwrap();
    assert_eq!(html.matches("mso-number-format").count(), 4);
    assert!(html.contains("&lt;b&gt;"));
}

#[test]
fn a_board_is_written_frame_by_frame_in_reading_order() {
    let text = |words: &str| {
        Figure::Text(Text::new(TextContent { text: words.into(), ..TextContent::default() }, None))
    };
    let figures = [
        ([0.0, -500.0], text("# outside")),
        ([400.0, 95.0], text("right")),
        ([20.0, 300.0], Figure::Table(table(&[&["a|b", "c"], &["1\n2", ""]]))),
        ([20.0, 100.0], text("left")),
        ([20.0, 200.0], Figure::Formula(Formula::new("0<x<1"))),
        ([0.0, 0.0], Figure::Frame(Frame::new("Part 1".into(), dvec2(800.0, 600.0)))),
    ];
    let items =
        figures.into_iter().zip(0..).map(|((at, figure), id)| Arc::new(Item::new(Id(id), at.into(), figure)));
    let mut markdown = Vec::new();
    assert!(write_board(&mut markdown, &Scene::new(items, Layers::default())).unwrap().is_empty());
    assert_eq!(
        String::from_utf8(markdown).unwrap(),
        "## Part 1\n\nleft\n\nright\n\n$$\n0<x<1\n$$\n\n| a\\|b | c |\n| --- | --- |\n| 1<br>2 |  |\n\n\\# outside\n"
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn plain_text_stays_plain_text_in_markdown(line in r"[-+#>=*_`~<&$\[\]()\\!:.a1é]([-+#>=*_`~<&$;\[\]()\\!:.a1é ]{0,10}a)?") {
        let read = into_text(read_markdown(&text_as_markdown(&line.as_str().into())));
        prop_assert_eq!(read.paragraph_style_at(0).kind, ParagraphKind::Body);
        prop_assert_eq!(read, RichText::from(line));
    }
}
