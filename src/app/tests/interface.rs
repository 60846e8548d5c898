use glam::{DVec2, dvec2};
use skia_safe::IRect;

use std::collections::HashSet;

use super::rig::{Rig, WINDOW};
use crate::app::Event;
use crate::editor::Tool;
use crate::geometry::Rect;
use crate::input::{Button, Device, Input, TouchPhase};
use crate::model::Color;
use crate::settings::{Paper, Theme};
use crate::ui::{Panel, Role};

#[test]
fn the_palette_and_menus_work_by_keyboard_alone() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+K E");
    assert_eq!(rig.state().tools.tool, Tool::Pen);
    rig.enter("HIGHL");
    assert_eq!((rig.state().tools.tool, rig.app.workspace.window.ui.is_modal()), (Tool::Highlighter, false));
    // Up from the top of the main menu: Quit, Help, Settings.
    rig.keys("F10 Up Up Up Enter Down Down Down Enter Tab Space Escape");
    let settings = rig.state().settings;
    assert_eq!(
        (settings.theme, settings.paper, rig.app.workspace.window.ui.is_modal()),
        (Theme::Dark, Paper::Plain, false)
    );
}

#[test]
fn settings_and_pens_come_back_at_the_next_launch_with_the_pen_in_hand() {
    let mut rig = Rig::new();
    rig.keys("Alt+Shift+D");
    rig.tap("Any colour");
    rig.tap("Type a colour");
    rig.enter("teal");
    let preset = rig.find("Pen preset 4").unwrap();
    rig.move_to(preset);
    rig.press(Button::Left);
    rig.wait(700);
    rig.release(Button::Left);
    rig.keys("1 E");

    let mut rig = Rig::in_home(rig.close(), |_| {});
    assert!(
        rig.tab().appearance(&rig.app.workspace.window).dark
            && rig.state().tools.tool == Tool::Pen
            && rig.find("#008080").is_some()
    );
    rig.keys("4");
    rig.click([400.0, 400.0]);
    assert_eq!(rig.items()[0].style().color, Color::rgb(0x008080));
}

#[test]
fn a_pen_reaches_the_context_menu_by_a_long_press_and_a_finger_presses_buttons() {
    let mut rig = Rig::new();
    rig.take_pen(Device::Pen);
    rig.drag([300.0, 300.0], [400.0, 300.0]);
    rig.tap("Select");
    rig.move_to([350.0, 300.0]);
    rig.press(Button::Left);
    rig.wait(700);
    rig.release(Button::Left);
    rig.tap("Duplicate");
    assert_eq!(rig.items().len(), 2);

    let undo = rig.find("Undo").unwrap();
    for (pen_is_near, items) in [(true, 2), (false, 1)] {
        rig.input(Input::PenNear(pen_is_near));
        [TouchPhase::Down, TouchPhase::Up].into_iter().for_each(|phase| rig.touch(7, phase, undo));
        assert_eq!(rig.items().len(), items);
    }
}

#[test]
fn a_stroke_runs_on_under_a_panel_and_a_press_on_one_leaves_no_ink() {
    let mut rig = Rig::new();
    let swatch = rig.find("Red").unwrap();
    rig.drag([400.0, 130.0], swatch);
    rig.drag(swatch, [400.0, 300.0]);
    assert_eq!(
        (rig.ends(), rig.state().tools.pen().unwrap().color),
        (vec![[[400, 130], swatch.as_ivec2().into()]], Color::BLACK)
    );
}

#[test]
fn the_minimap_and_the_way_back_find_the_content_again() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [400.0, 400.0]);
    assert!(rig.find("Back to content").is_none());
    rig.wheel(30.0);
    rig.rest();
    rig.until(|rig| {
        rig.app.frame();
        !rig.app.is_sharpening()
    });
    rig.click(WINDOW - dvec2(100.0, 114.0));
    assert!(rig.view().origin.y < 500.0);
    rig.move_to([600.0, 400.0]);
    rig.wheel(300.0);
    rig.rest();
    rig.tap("Back to content");
    rig.rest();
    assert!(rig.state().camera.visible().encloses(rig.items()[0].bounds));
}

#[test]
fn a_tooltip_gives_the_shortcut_and_a_toast_goes_away() {
    let mut rig = Rig::new();
    let eraser = rig.find("Eraser").unwrap();
    rig.move_to(eraser);
    rig.wait(500);
    assert!(rig.find("Eraser   E").unwrap().y > eraser.y + 18.0);
    rig.keys("Alt+Z");
    assert!(rig.find("Eraser").is_none() && rig.find("The panels").is_some());
    rig.until(|rig| rig.find("The panels").is_none());
    rig.tap("Show the panels");
    assert!(rig.find("Eraser").is_some());
}

#[test]
fn an_unchanged_window_costs_no_drawing_and_a_hover_only_its_panel() {
    let (mut rig, window) = (Rig::new(), IRect::from_wh(1280, 800));
    rig.until(|rig| {
        rig.app.frame();
        !rig.app.is_sharpening() && rig.app.wake() == crate::app::Wake::OnEvent
    });
    let first = rig.app.frame();
    assert_eq!(rig.app.frame().damage_since(&first, window), []);
    let zoom = rig.find("Zoom in").unwrap();
    rig.move_to(zoom);
    let damage = rig.app.frame().damage_since(&first, window);
    assert!(damage.len() == 1 && damage[0].top > 700 && damage[0].right < 320);
}

#[test]
fn in_the_smallest_window_every_panel_fits_and_none_overlaps_another() {
    for (size, scale) in
        [(dvec2(800.0, 500.0), 1.0), (dvec2(800.0, 500.0), 1.5), (crate::ui::MIN_WINDOW_SIZE, 2.0)]
    {
        let mut rig = Rig::new();
        rig.send(Event::Resized { pixels: size * scale, scale });
        [300.0, 350.0].into_iter().for_each(|y| rig.drag([300.0, y], [400.0, y]));
        for keys in [
            "Ctrl+L",
            "Ctrl+A",
            "F1",
            "Escape Ctrl+,",
            "Escape Ctrl+K",
            "Escape F10",
            "Escape Shift+F10",
            "Escape Ctrl+O",
        ] {
            rig.keys(keys);
            rig.until(|rig| {
                rig.app.frame();
                !rig.app.is_sharpening()
            });
            let panels = rig
                .app
                .workspace
                .window
                .ui
                .panels()
                .iter()
                .filter(|panel| !panel.is_click_through)
                .map(Panel::rect)
                .collect::<Vec<_>>();
            assert!(panels.iter().all(|&panel| Rect::at(DVec2::ZERO, size).encloses(panel)), "{keys}");
            let cards = &panels[..panels.len() - usize::from(rig.app.workspace.window.ui.is_modal())];
            assert!(
                (0..cards.len()).all(|one| cards[..one].iter().all(|other| !other.intersects(cards[one]))),
                "{keys}"
            );
        }
    }
}

#[test]
fn every_widget_has_an_id_of_its_own_and_every_control_has_a_role() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [400.0, 300.0]);
    for (tool, y) in [("R", 350.0), ("A", 420.0), ("N", 490.0), ("F", 560.0)] {
        rig.make(tool, [600.0, y], [700.0, y + 50.0]);
        rig.keys("Escape");
    }
    let mut controls = 0;
    for keys in
        "P E R A T Ctrl+A Ctrl+L F1 Ctrl+, Ctrl+K F10 Shift+F10 Ctrl+O Ctrl+S Ctrl+Shift+O Ctrl+E Ctrl+F F3"
            .split(' ')
    {
        rig.keys(keys);
        rig.app.frame();
        let mut ids = HashSet::new();
        for panel in rig.app.workspace.window.ui.panels() {
            for widget in &panel.content.widgets {
                assert!(ids.insert((panel.name, &widget.id)), "{keys}: {} repeats {}", panel.name, widget.id);
                if widget.is_interactive() {
                    assert!(!widget.id.starts_with("static-"), "{keys}: {widget:?}");
                    assert!(![Role::Label, Role::Image].contains(&widget.role()), "{keys}: {widget:?}");
                    controls += 1;
                }
            }
        }
        if rig.app.workspace.window.ui.is_modal() {
            rig.keys("Escape");
        }
    }
    assert!(controls > 500, "{controls}");
}

#[test]
fn the_first_launch_teaches_the_basics_until_a_stroke_or_escape() {
    let dismissals: [fn(&mut Rig); 2] = [
        |rig| rig.keys("Escape"),
        |rig| {
            rig.drag([600.0, 400.0], [700.0, 420.0]);
            assert_eq!(rig.kinds(), ["stroke"]);
            rig.keys("Ctrl+Z");
        },
    ];
    for dismiss in dismissals {
        let mut rig = Rig::with(|launch| launch.is_first_launch = true);
        assert!(rig.says("Welcome") && rig.says("Make ink a shape"));
        dismiss(&mut rig);
        assert!(!rig.says("Welcome") && rig.says("Draw anywhere"));
    }
}

#[test]
fn the_export_button_shows_without_scrolling_in_a_small_window() {
    let mut rig = Rig::new();
    rig.send(Event::Resized { pixels: dvec2(800.0, 500.0), scale: 1.0 });
    rig.keys("Ctrl+Enter Ctrl+E");
    assert!(rig.says("Margins") && rig.find_id("export-submit").y < 480.0);
}
