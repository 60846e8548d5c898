use std::collections::BTreeSet;

use glam::{DVec2, dvec2};

use super::rig::Rig;
use super::tour;
use crate::app::Event;
use crate::geometry::Rect;
use crate::i18n::Language;

#[test]
fn the_language_is_chosen_in_the_settings_at_once_and_for_the_next_launch() {
    let mut rig = Rig::with(|launch| launch.system_language = Language::French);
    assert!(rig.find("Gomme").is_some());
    rig.keys("Ctrl+,");
    rig.tap_id("setting-language");
    rig.tap("Deutsch");
    assert!(rig.says("Einstellungen"));
    assert!(Rig::in_home(rig.close(), |_| {}).find("Radierer").is_some());
}

#[test]
fn no_language_is_cut_off_in_a_small_window() {
    let size = dvec2(800.0, 500.0);
    let mut faults = BTreeSet::new();
    for &language in Language::ALL {
        let mut rig = Rig::with(|launch| launch.system_language = language);
        rig.send(Event::Resized { pixels: size, scale: 1.0 });
        // Paths and links are the user's own text, and may be of any length.
        let is_ours = |text: &String| !text.contains("://") && !text.contains(".tmp");
        tour::visit_everything(&mut rig, |rig, place| {
            let ui = &rig.app.workspace.window.ui;
            faults.extend(
                ui.cut_off_texts()
                    .into_iter()
                    .filter(is_ours)
                    .map(|text| format!("{}: {text}", language.tag())),
            );
            for panel in ui.panels() {
                let fits = |rect: Rect| rect.min.x >= 0.0 && rect.max.x <= panel.content.size.x;
                if !Rect::at(DVec2::ZERO, size).encloses(panel.rect())
                    || !panel.content.widgets.iter().all(|widget| fits(widget.rect))
                {
                    faults.insert(format!("{}: {} overflows in {place}", language.tag(), panel.name));
                }
            }
        });
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
