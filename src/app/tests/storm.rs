use fastrand::Rng;
use glam::dvec2;

use super::rig::{Rig, WINDOW};
use crate::app::Event;
use crate::app::log_event::LogEvent;
use crate::app::presentation;
use crate::commands::{self, Command};
use crate::input::{Button, Device, Input, Modifiers, TouchPhase};

fn random_input(rig: &mut Rig, random: &mut Rng, shortcuts: &[String]) {
    let place = dvec2(random.f64(), random.f64()) * (WINDOW + 40.0) - 20.0;
    let button = [Button::Left, Button::Left, Button::Left, Button::Middle, Button::Right][random.usize(..5)];
    let device = [Device::Mouse, Device::Mouse, Device::Pen, Device::EraserEnd][random.usize(..4)];
    match random.usize(..32) {
        0..=3 => rig.drag(place, rig.hand.position),
        4 => rig.keys(random.choice(["P", "V", "Ctrl+A", "R", "A", "Escape"]).unwrap()),
        5 if random.bool() => rig.input(
            random
                .choice([
                    Input::Text("é אב ".into()),
                    Input::Preedit("ni".into()),
                    Input::Preedit(String::new()),
                ])
                .unwrap(),
        ),
        5..=7 => rig.move_to(place),
        8 | 9 => rig.press(button),
        10..=13 => rig.release(button),
        14..=19 => rig.keys(&shortcuts[random.usize(..shortcuts.len())]),
        20 | 21 => rig.click(place * if random.bool() { dvec2(0.14, 0.65) } else { dvec2(1.0, 0.2) }),
        22 => rig.wheel(random.i32(-9..=9).into()),
        23 | 24 => rig.touch(
            random.u64(..3),
            [TouchPhase::Down, TouchPhase::Move, TouchPhase::Up, TouchPhase::Up][random.usize(..4)],
            place,
        ),
        25 => {
            rig.hand.modifiers =
                Modifiers { ctrl: random.f64() < 0.2, shift: random.f64() < 0.2, alt: random.f64() < 0.2 }
        }
        26 => (rig.hand.device, rig.hand.pressure) = (device, device.is_pen().then(|| random.f64())),
        27 => rig.input(
            [Input::FocusLost, Input::PenNear(random.bool()), Input::Unplugged(device)][random.usize(..3)]
                .clone(),
        ),
        28 => rig.wait(random.u32(..700)),
        29 => rig.input(Input::Pinch {
            position: place,
            factor: 1000f64.powf(random.f64() - 0.5),
            drift: place / 9.0,
        }),
        30 => rig.send(Event::Resized { pixels: WINDOW * (0.1 + random.f64()), scale: 1.0 }),
        _ => drop(rig.app.frame()),
    }
}

#[test]
fn a_storm_of_random_input_never_panics_and_undoes_to_an_empty_board() {
    let mut steps = 0;
    for seed in 0..8 {
        let mut rig = Rig::recording();
        let empty = rig.board();
        let mut random = Rng::with_seed(seed);
        // These lead to other boards, and to files outside the test's own folder.
        let stays = |command: &&Command| {
            command.section != commands::Section::Boards
                && ![commands::MENU, commands::PALETTE].contains(command)
        };
        let shortcuts: Vec<_> = commands::ALL
            .iter()
            .copied()
            .filter(stays)
            .map(|command| rig.app.keymap.shortcut(command))
            .filter(|keys| !keys.is_empty())
            .collect();
        for _ in 0..2500 {
            random_input(&mut rig, &mut random, &shortcuts);
            let leads_away = rig.app.window.ui.is_modal()
                && [commands::NEW, commands::NAME].iter().any(|command| {
                    rig.find(command.label().trim_end_matches('…'))
                        .is_some_and(|_| rig.find("Keys and").is_none())
                });
            if leads_away || (rig.app.window.ui.is_modal() && random.f64() < 0.3) {
                rig.keys("Escape");
            }
        }
        rig.keys("Escape");
        rig.input(Input::FocusLost);
        rig.tab_mut().send(LogEvent::Interrupt);
        presentation::end(rig.app.tabs.active_mut(), &mut rig.app.window);
        rig.app.clock.is_paused = false;

        let path = rig.file().to_owned();
        let expected = rig.board();
        let home = rig.home.clone();
        rig.assert_replays();
        crate::store::check(&path).unwrap();
        let mut reopened = Rig::in_home(home.clone(), |launch| launch.file = Some(path));
        assert_eq!(reopened.board(), expected, "seed {seed}");
        steps += reopened.past_boards().len() - 1;
        assert_eq!(reopened.board(), empty, "seed {seed}");
        drop(home);
    }
    assert!(steps > 500, "the storms made only {steps} steps");
}
