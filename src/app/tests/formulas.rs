use super::rig::Rig;
use crate::geometry::Rect;
use crate::model::{Figure, Formula};

fn formula(rig: &Rig) -> Formula {
    let Some(Figure::Formula(formula)) = rig.items()[0].figure().cloned() else {
        panic!("{:?}", rig.kinds())
    };
    formula
}

fn typeset_in_text(rig: &Rig) -> Vec<String> {
    let (block, _) = rig.items()[0].geometry().typeset().unwrap();
    block.formulas(Rect::EVERYTHING).iter().map(|formula| formula.tex.into()).collect()
}

#[test]
fn a_formula_is_typed_as_one_step_and_edited_again_by_double_click() {
    let mut rig = Rig::recording();
    rig.one_step(|rig| {
        rig.place("X", [400.0, 300.0]);
        rig.write("\\begin{aligned} a &= 1 \\\\\nb &= 2 \\end{aligned}\n");
    });
    assert_eq!(rig.kinds(), ["formula"]);
    let size = formula(&rig).size;
    rig.double_click(rig.items()[0].bounds.centre());
    rig.write("+x");
    assert!(formula(&rig).size.x > size.x + 20.0);
    rig.keys("Escape");
    assert_eq!(rig.texts(), ["\\begin{aligned} a &= 1 \\\\\nb &= 2 \\end{aligned}+x"]);
    rig.assert_replays();
}

#[test]
fn a_blank_formula_leaves_nothing() {
    let mut rig = Rig::new();
    rig.place("X", [400.0, 300.0]);
    rig.keys("Escape");
    assert!(rig.items().is_empty() && rig.tab().document.is_untouched());
}

#[test]
fn a_mistake_is_marked_and_the_last_good_picture_stays() {
    let mut rig = Rig::new();
    rig.place("X", [400.0, 300.0]);
    rig.write("x^2+");
    let size = formula(&rig).size;
    rig.write("\\oops");
    assert!(rig.says("Undefined control sequence: \\oops"));
    assert_eq!(rig.overlay().mistakes.len(), 1);
    assert_eq!(formula(&rig).size, size);
    rig.keys("Escape");
    let file = {
        rig.until_saved();
        rig.file().to_owned()
    };
    let rig = Rig::in_home(rig.close(), |launch| launch.file = Some(file));
    let kept = formula(&rig);
    assert_eq!(
        (kept.tex.as_str(), kept.last_good_tex.as_deref(), kept.size),
        ("x^2+\\oops", Some("x^2+"), size)
    );
}

#[test]
fn a_formula_can_be_made_from_the_palette_alone() {
    let mut rig = Rig::recording();
    rig.place("X", [400.0, 300.0]);
    for name in [
        "\\frac",
        "1",
        "Next box",
        "\\pi",
        "Backspace",
        "\\sqrt{",
        "x",
        "Next box",
        "Next box",
        "=",
        "Greek",
        "\\alpha",
        "Basic",
        "{}^{2}",
        "Done",
    ] {
        rig.tap(name);
    }
    assert_eq!(rig.texts(), ["\\frac{1}{\\sqrt{x}}=\\alpha ^{2}"]);
    rig.assert_replays();
}

#[test]
fn a_formula_in_a_note_shows_its_source_only_while_the_caret_is_in_it() {
    let mut rig = Rig::new();
    rig.place("N", [400.0, 300.0]);
    rig.write("$5 and $10 for $x^2$");
    assert_eq!(typeset_in_text(&rig), ["x^2"]);
    rig.keys("Left");
    assert!(typeset_in_text(&rig).is_empty());
    rig.write("^");
    assert!(rig.says("Double superscript") && rig.overlay().mistakes.len() == 1);
    rig.keys("Backspace");
    rig.write("+1");
    rig.keys("Escape");
    assert_eq!(typeset_in_text(&rig), ["x^2+1"]);
}

#[test]
fn a_formula_is_found_by_its_source_and_is_light_in_the_dark_theme() {
    let mut rig = Rig::new();
    rig.place("X", [400.0, 300.0]);
    rig.write("\\rule{3em}{1em}\n");
    rig.keys("Escape");
    let centre = rig.view().to_screen(rig.items()[0].bounds.centre());
    assert_eq!(rig.pixel(centre.x as usize, centre.y as usize), [0; 3]);
    rig.keys("Alt+Shift+D");
    assert_eq!(rig.pixel(centre.x as usize, centre.y as usize), [236; 3]);
    rig.keys("Ctrl+F");
    rig.write("rule{3");
    assert_eq!(rig.selected(), [0]);
}

#[test]
fn the_palettes_arrows_and_backspace_never_break_a_formula() {
    let mut rig = Rig::new();
    rig.place("X", [400.0, 300.0]);
    for (keys, expected) in [
        ("\\pi|\\frac|1|Next box|formula-left|formula-left|2", r"\pi \frac{21}{□}"),
        ("formula-right|formula-right|formula-right|{}^{2}|{}^{2}", r"\pi \frac{21}{□}^{2}{□}^{2}"),
        ("formula-left|formula-erase", r"\pi \frac{21}{□}^{□}{□}^{2}"),
    ] {
        for key in keys.split('|') {
            if key.starts_with("formula-") { rig.tap_id(key) } else { rig.tap(key) }
        }
        assert_eq!(formula(&rig).tex, expected);
        assert!(rig.state().mistake().is_none());
    }
    rig.keys("Ctrl+A");
    rig.write(r"x\sqrt{\pi }");
    for expected in [r"x\sqrt{\pi }", r"x\sqrt{□}", "x", ""] {
        rig.tap_id("formula-erase");
        assert_eq!(formula(&rig).tex, expected);
    }
}

#[test]
fn a_formula_that_is_wider_than_its_note_is_made_smaller() {
    let mut rig = Rig::new();
    rig.place("N", [400.0, 300.0]);
    rig.write(&format!("So ${}x$", "x+".repeat(30)));
    rig.keys("Escape");
    let (block, _) = rig.items()[0].geometry().typeset().unwrap();
    let [formula] = &block.formulas(Rect::EVERYTHING)[..] else { panic!() };
    assert!(
        formula.origin.x >= 0.0
            && formula.origin.x + formula.typeset.size.x * formula.font_size <= block.size.x
    );
}
