//! The predicted tip, and what keeps the screen on.

use super::rig::Rig;
use crate::app::dispatcher::Dispatcher;
use crate::commands::Host;
use crate::input::Button;
use crate::render::Raster;
use crate::settings::Setting;

/// Draws to the right at a pixel a millisecond, and leaves the button down at (500, 400).
fn begin_line(predicts: bool) -> Rig {
    let mut rig = Rig::new();
    rig.app.workspace.tabs.change_setting(Setting::PredictInk(predicts));
    rig.move_to([300.0, 400.0]);
    rig.press(Button::Left);
    for step in 1..=50 {
        rig.move_to([300.0 + 4.0 * f64::from(step), 400.0]);
    }
    rig
}

fn has_ink_ahead(rig: &mut Rig) -> bool {
    let mut raster = Raster::color((600, 500));
    let whole = skia_safe::IRect::from_size(raster.size());
    rig.app.frame().draw(&raster.canvas(), whole);
    raster.bytes[(400 * 600 + 505) * 4] < 128
}

#[test]
fn the_predicted_tip_shows_only_while_the_pen_moves_and_is_never_stored() {
    let [mut predicted, mut plain] = [true, false].map(begin_line);
    assert_eq!([&mut predicted, &mut plain].map(has_ink_ahead), [true, false]);
    for rig in [&mut predicted, &mut plain] {
        rig.release(Button::Left);
        assert!(!has_ink_ahead(rig));
    }
    assert_eq!(predicted.items(), plain.items());

    let mut stopped = begin_line(true);
    stopped.wait(40);
    assert!(!has_ink_ahead(&mut stopped));
}

#[test]
fn the_screen_is_kept_on_during_slides_and_while_a_replay_plays() {
    let mut rig = begin_line(false);
    rig.release(Button::Left);
    rig.make("F", [200.0, 200.0], [700.0, 600.0]);
    rig.keys("Escape");
    assert!(!rig.app.is_presenting());
    Dispatcher { workspace: &mut rig.app.workspace }.toggle_slideshow();
    assert!(rig.app.is_presenting());
    rig.keys("Escape");
    assert!(!rig.app.is_presenting());

    rig.keys("Escape Ctrl+R");
    rig.until(|rig| rig.tab().document.replay.is_some());
    assert!(rig.app.is_presenting());
    rig.keys("Space");
    rig.wait(50);
    assert!(!rig.app.is_presenting());
}
