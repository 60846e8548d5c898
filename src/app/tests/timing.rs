use std::time::Duration;

use glam::{DVec2, dvec2};

use super::rig::{CTRL, MS, Rig};
use crate::app::{Event, RecordedLog, Wake};
use crate::input::{Button, Input};

/// Ink laid down while the camera is coasting and easing, so that any slip in timing shows in it.
fn lesson(rig: &mut Rig) {
    rig.drag([300.0, 300.0], [420.0, 380.0]);
    rig.wait(730);
    rig.press(Button::Middle);
    rig.glide_to([520.0, 300.0]);
    rig.release(Button::Middle);
    rig.wait(210);
    rig.begin_drag([600.0, 400.0], [640.0, 460.0]);
    rig.holding(CTRL, |rig| rig.wheel(-3.0));
    rig.glide_to([700.0, 390.0]);
    rig.keys("F7");
    rig.glide_to([760.0, 450.0]);
    rig.keys("F5");
    rig.glide_to([800.0, 400.0]);
    rig.keys("F6 F5");
    rig.release(Button::Left);
    rig.keys("Shift+1");
    rig.wait(100);
    rig.drag([500.0, 500.0], [560.0, 560.0]);
    rig.rest();
}

#[test]
fn the_same_timed_input_gives_the_same_bits_at_any_frame_rate() {
    let mut original = Rig::new();
    lesson(&mut original);
    assert_eq!(original.items().len(), 3);
    let mut random = fastrand::Rng::with_seed(1);
    for fps in [Some(30), Some(60), Some(144), None] {
        let (mut rig, mut events) = (Rig::new(), original.sent.clone());
        while !events.is_empty() {
            rig.now +=
                fps.map_or_else(|| Duration::from_micros(random.u64(500..120_000)), |fps| 1000 * MS / fps);
            let arrived = events.drain(..events.partition_point(|(at, _)| *at <= rig.now)).collect();
            rig.app.advance(rig.now, arrived);
            rig.app.frame();
        }
        rig.rest();
        assert_eq!((rig.board(), rig.view()), (original.board(), original.view()), "at {fps:?}");
    }
}

#[test]
fn a_log_replays_exactly_though_input_came_late_and_time_was_dropped() {
    let mut rig = Rig::recording();
    lesson(&mut rig);
    rig.begin_drag([300.0, 600.0], [400.0, 600.0]);
    rig.wheel(4.0);
    rig.wait(20);
    let late = Input::Pointer(crate::input::Pointer { position: dvec2(440.0, 630.0), ..rig.hand });
    rig.app.advance(rig.now, vec![(rig.now - 18 * MS, Event::Input(late))]);
    rig.now += 3000 * MS;
    rig.glide_to([500.0, 600.0]);
    rig.release(Button::Left);
    assert!(
        rig.app.workspace.clock.timeline.step.dropped() > 2700 * MS
            && rig.app.workspace.stats.max_updates_per_frame <= 30
    );
    assert!(std::fs::read_to_string(rig.path("log")).unwrap().contains("dropped"));
    rig.assert_replays();
}

#[test]
fn a_log_that_is_cut_short_plays_and_a_bad_one_names_its_line() {
    let mut rig = Rig::recording();
    rig.drag([300.0, 300.0], [420.0, 380.0]);
    let (path, log) = (rig.path("other"), std::fs::read_to_string(rig.path("log")).unwrap());
    let read = |text: &str| {
        std::fs::write(&path, text).unwrap();
        RecordedLog::read(&path).map_err(|error| format!("{error:#}"))
    };
    assert!(read(&log[..log.len() - 9]).is_ok());
    let line = 1 + log.lines().position(|line| line.contains("300.0")).unwrap();
    assert!(
        read(&log.replacen("300.0", "1e300", 1))
            .unwrap_err()
            .contains(&format!("line {line}: a number is too large"))
    );
    assert!(read(&log.replacen("\"tick\":0", "\"tick\":99999999", 1)).unwrap_err().contains("out of order"));
    assert!(read("{\"inkfield\": 1}").unwrap_err().contains("not a log"));
}

#[test]
fn at_rest_the_loop_waits_for_events_and_the_wait_is_not_simulated() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [420.0, 380.0]);
    rig.wheel(1.0);
    assert_eq!(rig.app.wake(), Wake::NextFrame);
    rig.until(|rig| rig.app.wake() == Wake::OnEvent);
    let updates = rig.app.workspace.stats.updates;
    rig.now += Duration::from_secs(3600);
    rig.move_to([500.0, 500.0]);
    assert_eq!(
        (rig.app.workspace.stats.updates, rig.app.workspace.clock.timeline.step.dropped()),
        (updates, Duration::ZERO)
    );
    rig.keys("F3");
    assert_eq!(rig.app.wake(), Wake::NextFrame);
}

#[test]
fn pausing_a_menu_and_minimising_each_stop_the_steps_and_resume_with_no_burst() {
    let key = |text: &str| Event::Input(Input::KeyDown { chord: text.parse().unwrap(), repeat: false });
    for [stop, resume] in
        [[key("F5"), key("F5")], [key("F10"), key("Escape")], [true, false].map(Event::Minimised)]
    {
        let mut rig = Rig::new();
        rig.wheel(30.0);
        rig.send(stop);
        let (view, updates) = (rig.view(), rig.app.workspace.stats.updates);
        rig.wait(5000);
        rig.send(resume);
        assert_eq!((rig.view(), rig.app.workspace.stats.updates), (view, updates));
        rig.wait(50);
        assert_eq!(
            (rig.app.workspace.stats.updates - updates, rig.app.workspace.clock.timeline.step.dropped()),
            (6, Duration::ZERO)
        );
    }
}

#[test]
fn while_paused_ink_is_kept_commands_work_and_f6_runs_exactly_one_step() {
    let mut rig = Rig::new();
    rig.keys("F5");
    assert!(rig.find("Paused. F5 resumes").is_some());
    rig.one_step(|rig| rig.drag([300.0, 300.0], [420.0, 380.0]));
    assert_eq!(rig.app.workspace.stats.updates, 0);
    rig.keys("F6");
    rig.wait(1000);
    assert_eq!(rig.app.workspace.stats.updates, 1);
}

#[test]
fn f7_cycles_through_four_speeds() {
    let mut rig = Rig::with(|launch| launch.debug = true);
    for expected in [120, 60, 30, 12, 120] {
        let before = rig.app.workspace.stats.updates;
        rig.wait(1000);
        assert_eq!(rig.app.workspace.stats.updates - before, expected);
        rig.keys("F7");
    }
}

#[test]
fn a_drag_follows_the_pointer_exactly_then_coasts_until_touched() {
    let mut rig = Rig::new();
    rig.input(Input::KeyDown { chord: "Space".parse().unwrap(), repeat: false });
    rig.drag([600.0, 400.0], [500.0, 430.0]);
    assert!(rig.view().origin.distance(dvec2(100.0, -30.0)) < 1e-9);
    rig.wait(100);
    rig.press(Button::Left);
    let caught = rig.view();
    rig.wait(100);
    assert!(caught.origin.x > 200.0 && rig.view() == caught && rig.items().is_empty());
}

#[test]
fn a_pen_keeps_its_size_on_screen_and_its_shape_far_out_at_high_zoom() {
    let mut rig = Rig::new();
    let far = crate::geometry::View { origin: DVec2::splat(1e6), zoom: 1000.0 };
    rig.keys("I");
    let [home, away] = [Default::default(), far].map(|view| {
        rig.tab_mut().send(crate::editor::EditorAction::JumpTo(view));
        rig.begin_drag([300.0, 300.0], [333.3, 380.7]);
        rig.glide_to([400.0, 290.0]);
        rig.release(Button::Left);
        rig.items().pop().unwrap().geometry().discs(view)
    });
    assert_eq!(home.len(), away.len());
    assert!(
        home.iter()
            .zip(away)
            .all(|(a, b)| a.centre.distance(b.centre) < 0.003 && (b.radius - 1.0).abs() < 1e-9)
    );
}
