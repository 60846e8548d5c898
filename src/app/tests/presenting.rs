//! The slideshow's palette, the audience window, the spotlight, the curtain and the timer.

use std::time::Duration;

use glam::{DVec2, dvec2};

use super::rig::Rig;
use crate::app::{Event, Wake};
use crate::input::{Button, Device};
use crate::render::Raster;

const PROJECTOR: DVec2 = dvec2(640.0, 360.0);
const WHITE: [u8; 3] = [255; 3];

fn presenting() -> Rig {
    let mut rig = Rig::new();
    rig.take_pen(Device::Pen);
    rig.run("add 16:9");
    rig.keys("F9");
    rig.rest();
    rig
}

/// Returns the audience's pixel at a place on the first slide, given as fractions of it.
fn audience_pixel(rig: &mut Rig, at: [f64; 2]) -> [u8; 3] {
    let mut raster = Raster::color((PROJECTOR.x as i32, PROJECTOR.y as i32));
    rig.app.audience_frame(PROJECTOR).draw(&raster.canvas(), skia_safe::IRect::from_wh(640, 360));
    let pixel = (PROJECTOR * DVec2::from(at)).as_usizevec2();
    raster.into_rgba().as_chunks::<4>().0[pixel.y * 640 + pixel.x][..3].try_into().unwrap()
}

fn on_slide(rig: &Rig, at: [f64; 2]) -> DVec2 {
    let slide = rig.state().scene().slides()[0].layout_bounds();
    rig.view().to_screen(slide.min + slide.size() * DVec2::from(at))
}

#[test]
fn a_tap_on_the_palette_presses_a_button_and_a_stroke_that_begins_on_it_writes() {
    let mut rig = presenting();
    rig.tap_id("preset_3");
    let start = rig.find_id("slideshow-end");
    rig.drag(start, start - dvec2(-30.0, 120.0));
    let stroke = rig.items().into_iter().find(|item| item.stroke().is_some()).unwrap();
    assert!(rig.view().to_screen(stroke.geometry().outline()[0]).abs_diff_eq(start, 0.01));
    assert!(
        rig.tab().slideshow.is_some()
            && stroke.stroke().unwrap().style.color == rig.state().tools.presets[2].color
    );
    rig.tap_id("undo");
    rig.tap_id("slideshow-add");
    assert_eq!((rig.kinds(), rig.tab().slideshow.unwrap().index), (vec!["page", "page"], 1));
}

#[test]
fn a_blank_slide_among_frames_is_a_frame_after_the_present_one() {
    let mut rig = Rig::new();
    rig.make("F", [300.0, 200.0], [500.0, 300.0]);
    rig.make("F", [700.0, 200.0], [900.0, 300.0]);
    rig.keys("F9 Home");
    rig.tap_id("slideshow-add");
    assert_eq!(
        Vec::from_iter(rig.state().scene().slides().iter().map(|slide| slide.text())),
        ["Frame 1", "Frame 3", "Frame 2"]
    );
}

#[test]
fn the_audience_sees_live_ink_and_no_controls_and_can_be_frozen_or_blanked() {
    let mut rig = presenting();
    rig.keys("Shift+F9 5");
    let is_inked = |rig: &mut Rig, y: f64| audience_pixel(rig, [0.5, y])[0] < 128;
    rig.begin_drag(on_slide(&rig, [0.3, 0.5]), on_slide(&rig, [0.7, 0.5]));
    assert!(is_inked(&mut rig, 0.5), "before the pen lifts");
    rig.release(Button::Left);
    rig.until(|rig| is_inked(rig, 0.5));
    assert!((0..40).all(|step| audience_pixel(&mut rig, [0.02 + f64::from(step) / 100.0, 0.97]) == WHITE));

    rig.tap_id("freeze_audience");
    assert!(is_inked(&mut rig, 0.5));
    rig.keys("Ctrl+Z");
    rig.drag(on_slide(&rig, [0.3, 0.25]), on_slide(&rig, [0.7, 0.25]));
    rig.tap_id("slideshow-add");
    rig.rest();
    assert!(is_inked(&mut rig, 0.5) && !is_inked(&mut rig, 0.25));
    rig.tap_id("blank_audience");
    assert_eq!(audience_pixel(&mut rig, [0.1, 0.1]), [0; 3]);
    rig.keys("Shift+B Shift+F Home");
    rig.rest();
    rig.until(|rig| is_inked(rig, 0.25) && !is_inked(rig, 0.5));

    rig.send(Event::AudienceClosed(None));
    assert!(!rig.app.has_audience() && rig.items().len() == 3);
}

#[test]
fn the_curtain_hides_the_page_from_the_audience_until_it_is_dragged_down() {
    let mut rig = presenting();
    rig.keys("Shift+F9 Shift+U");
    rig.until(|rig| audience_pixel(rig, [0.5, 0.1]) == WHITE);
    assert_ne!(audience_pixel(&mut rig, [0.5, 0.5]), WHITE);
    rig.drag([600.0, 250.0], [600.0, 550.0]);
    assert!(audience_pixel(&mut rig, [0.5, 0.5]) == WHITE && audience_pixel(&mut rig, [0.5, 0.9]) != WHITE);
    rig.drag([900.0, 490.0], [900.0, 799.0]);
    assert!(rig.state().aids.curtain.is_none() && rig.items().len() == 1);
}

#[test]
fn the_spotlight_follows_the_pointer_until_escape() {
    let mut rig = presenting();
    rig.keys("Shift+K");
    rig.move_to([400.0, 300.0]);
    assert!(rig.pixel(400, 400) == WHITE && rig.pixel(520, 420)[0] < 100 && rig.pixel(900, 300)[0] < 100);
    rig.keys("Escape");
    assert!(rig.pixel(900, 300) == WHITE && rig.tab().slideshow.is_some());
}

#[test]
fn the_timer_counts_real_time_down_and_then_up() {
    let mut rig = Rig::new();
    rig.run("timer");
    for id in ["timer-less", "timer-less", "timer-less", "timer-less", "timer-start"] {
        rig.tap_id(id);
    }
    rig.keys("Ctrl+K");
    rig.wait(15_100);
    assert!(
        rig.says("0:45")
            && matches!(rig.app.wake(), Wake::At(time) if time <= rig.app.now() + Duration::from_secs(1))
    );
    rig.wait(47_000);
    assert!(rig.says("+0:02"));
}

#[test]
fn the_curtain_stays_down_in_another_tab() {
    let mut rig = Rig::new();
    rig.drag([400.0, 400.0], [500.0, 400.0]);
    rig.keys("Shift+U Ctrl+N");
    assert!(rig.tab_names().len() == 2 && rig.state().aids.curtain.is_some());
}

#[test]
fn the_slide_stays_in_view_when_the_window_leaves_full_screen() {
    let mut rig = presenting();
    rig.keys("Escape");
    rig.send(Event::Resized { pixels: dvec2(800.0, 500.0), scale: 1.0 });
    assert!(rig.state().camera.visible().encloses(rig.items()[0].bounds));
}
