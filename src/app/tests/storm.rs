use super::convergence::shown_items;
use super::sharing;
use crate::app::dispatcher;
use crate::history::Direction;
use fastrand::Rng;
use glam::dvec2;
use rustc_hash::FxHashMap;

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
            .map(|command| rig.app.workspace.keymap.shortcut(command))
            .filter(|keys| !keys.is_empty())
            .collect();
        for _ in 0..2500 {
            random_input(&mut rig, &mut random, &shortcuts);
            let leads_away = rig.app.workspace.window.ui.is_modal()
                && [commands::NEW, commands::NAME].iter().any(|command| {
                    rig.find(command.label().trim_end_matches('…'))
                        .is_some_and(|_| rig.find("Keys and").is_none())
                });
            if leads_away || (rig.app.workspace.window.ui.is_modal() && random.f64() < 0.3) {
                rig.keys("Escape");
            }
        }
        rig.keys("Escape");
        rig.input(Input::FocusLost);
        rig.tab_mut().send(LogEvent::Interrupt);
        presentation::end(rig.app.workspace.tabs.active_mut(), &mut rig.app.workspace.window);
        rig.app.workspace.clock.is_paused = false;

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

/// Runs a command as the palette would, and leaves any dialog that it opens, once that has been drawn.
fn run(rig: &mut Rig, command: &'static Command) {
    dispatcher::perform_all(&mut rig.app.workspace, [command.into()]);
    rig.input(Input::FocusLost);
    rig.until_loaded();
    leave_dialogs(rig);
}

fn leave_dialogs(rig: &mut Rig) {
    rig.until(|rig| {
        let is_modal = rig.app.workspace.window.ui.is_modal();
        if is_modal {
            rig.app.frame();
            rig.keys("Escape");
        }
        !is_modal
    });
}

fn end_all_modes(rig: &mut Rig) {
    let workspace = &mut rig.app.workspace;
    workspace.clock.is_paused = false;
    workspace.tabs.active_mut().send(LogEvent::Interrupt);
    presentation::end(workspace.tabs.active_mut(), &mut workspace.window);
    if rig.app.workspace.tabs.recording_mut().is_some() {
        run(rig, commands::RECORD);
    }
    rig.keys("Escape Escape");
}

#[test]
fn every_command_in_random_order_with_tabs_recording_and_sharing_undoes_to_the_start() {
    let mut steps = 0;
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let mut rig = Rig::new();
        let shared = rig.tab().document.id();
        let mut guest = sharing::join(&sharing::share(&mut rig).edit);
        run(&mut rig, commands::RECORD);
        assert!(rig.tab().recorder.is_some());

        let last = [commands::STOP_SHARING, commands::QUIT];
        let mut order = commands::ALL.repeat(3);
        order.retain(|command| !last.contains(command));
        random.shuffle(&mut order);
        let mut starts = FxHashMap::default();
        for command in order {
            starts.entry(rig.tab().document.id()).or_insert_with(|| rig.board());
            for _ in 0..3 {
                random_input(&mut rig, &mut random, &["P".into(), "Ctrl+A".into(), "R".into(), "N".into()]);
                leave_dialogs(&mut rig);
                starts.entry(rig.tab().document.id()).or_insert_with(|| rig.board());
            }
            if command != commands::CLOSE_TAB || rig.tab().document.id() != shared {
                run(&mut rig, command);
            }
            guest.wait(10);
        }

        rig.hand = Default::default();
        end_all_modes(&mut rig);
        for _ in 0..rig.tab_names().len() {
            run(&mut rig, commands::NEXT_TAB);
            end_all_modes(&mut rig);
            let id = rig.tab().document.id();
            if id == shared {
                sharing::until(&mut rig, &mut guest, |host, guest| {
                    shown_items(&host.tab().document) == shown_items(&guest.tab().document)
                });
            }
            while rig.tab().document.can_step(Direction::Undo) {
                run(&mut rig, commands::UNDO);
                steps += 1;
                assert!(steps < 10_000, "undo does nothing with seed {seed}");
            }
            assert!(starts.get(&id).is_none_or(|start| *start == rig.board()), "seed {seed}");
        }
        for command in last {
            run(&mut rig, command);
        }
        rig.until(|rig| rig.app.is_finished());
        rig.close();
    }
    assert!(steps > 100, "only {steps} steps were made");
}
