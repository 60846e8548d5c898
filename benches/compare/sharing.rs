//! Measures a shared board on the loopback address. The guests run on the same cores as the host.

use std::f64::consts::TAU;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, OnceLock};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use yrs::encoding::write::Write;

use crate::boards::OwnCopy;
use crate::common;
use crate::measure::{self, FULL_HD, SAMPLE_HZ, inkfield, percentile};
use crate::probe::{Probe, milliseconds};
use crate::support::room::{Host, RawClient};
use crate::support::{Browser, Desktop, Home, Program, WindowSize, until};
use crate::table::Figure::{Milliseconds, PerSecond, Seconds};
use crate::table::Section;

const WIDTH: f64 = FULL_HD.0 as f64;
/// The pen goes from here to there, at half a pixel a millisecond.
const LINE: [f64; 2] = [400.0, 1700.0];
const PIXELS_PER_MILLISECOND: f64 = 0.5;
/// Each guest who draws tells the others this often, and finishes a stroke after this many times.
const GUEST_HZ: f64 = 30.0;
const STEPS_PER_STROKE: usize = 30;
const POINTS_PER_STEP: usize = 4;

pub fn run() {
    let both = [200, 1].map(|viewers| in_shared_window(|probe, host| live_ink(probe, &host.view, viewers)));
    Section { board: "200 viewers", baseline: "one" }.row("Live ink, p95", Milliseconds, both, "50 ms");

    let both = [30, 0].map(|guests| in_shared_window(|probe, host| ink_among(probe, &host.edit, guests)));
    let section = Section { board: "30 guests drawing", baseline: "none" };
    section.row("Ink delay", Milliseconds, both.map(|[median, _]| median), "1.25");
    section.row("Ink delay, p95", Milliseconds, both.map(|[_, p95]| p95), "");

    let both = [100_000, 1000].map(joining);
    let section = Section { board: "Joining 100,000 strokes", baseline: "1,000" };
    section.row("In Inkfield", Seconds, both.map(|[window, ..]| window), "3 s");
    section.row("In a browser", Seconds, both.map(|[_, browser, _]| browser), "5 s");
    section.row("Pan in a browser", PerSecond, both.map(|[.., pan]| pan), "");
}

fn host(home: &Home, board: &OwnCopy) -> Host {
    Host::of(Program::start(
        home.command(inkfield()).arg("share").arg(&board.path).args(["--listen", "127.0.0.1:0"]),
    ))
}

/// A board keeps its links, so they are taken from a host with no window that has it first.
fn in_shared_window<T>(measure: impl FnOnce(&Probe, &Host) -> T) -> T {
    let board = OwnCopy::of(&common::board(1000));
    let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
    desktop.home.write_settings("predict_ink = false");
    let mut links = host(&desktop.home, &board);
    links.program.signal(libc::SIGTERM);
    links.program.wait();
    let program =
        Program::start(desktop.home.command(inkfield()).arg(&board.path).args(["--listen", "127.0.0.1:0"]));
    let probe = Probe { desktop: &desktop, program: &program };
    probe.settle();
    desktop.screen.keys("Shift+1 Ctrl+Alt+S Escape");
    until("the board is shared", || desktop.home.run(&["info", &links.view]).status.success());
    probe.settle();
    measure(&probe, &links)
}

/// Returns the left, top and width of what the host sees, if this is the host's presence.
fn view_in(presence: &Value) -> Option<[f64; 3]> {
    let [[left, top], [right, _]]: [[f64; 2]; 2] = serde_json::from_value(presence["view"].clone()).ok()?;
    Some([left, top, right - left])
}

/// Returns the 95th percentile, over all viewers and pixels, of the time from the host's pen passing a pixel until a viewer has it.
fn live_ink(probe: &Probe, link: &str, viewers: usize) -> f64 {
    let (start, ready) = (OnceLock::<Instant>::new(), Barrier::new(viewers + 1));
    let watch = |mut viewer: RawClient| {
        let (mut reached, mut delays) = (LINE[0], Vec::new());
        ready.wait();
        while reached < LINE[1] - 100.0 {
            for presence in viewer.next_presence() {
                let ink = &presence["ink"];
                let (Some([left, _, width]), Some(points)) = (view_in(&presence), ink["points"].as_array())
                else {
                    continue;
                };
                let tip = (ink["origin"][0].as_f64().unwrap()
                    + points[points.len() - 1][0].as_f64().unwrap()
                    - left)
                    * WIDTH
                    / width;
                let now = start.get().map_or(0.0, |start| milliseconds(start.elapsed()));
                while reached + 1.0 < tip {
                    reached += 1.0;
                    delays.push(now - (reached - LINE[0]) / PIXELS_PER_MILLISECOND);
                }
            }
        }
        delays
    };
    thread::scope(|scope| {
        let watching = Vec::from_iter((0..viewers).map(|number| {
            let mut viewer = RawClient::join(link);
            viewer.send_presence(&json!({ "name": format!("Viewer {number}") }));
            scope.spawn(move || watch(viewer))
        }));
        ready.wait();
        let pen = &probe.desktop.pen;
        pen.enter_proximity((LINE[0], 500.0));
        probe.settle();
        pen.move_with_pressure((LINE[0], 500.0), 0.8);
        pen.press(1);
        let start = start.get_or_init(Instant::now);
        let position = || LINE[0] + milliseconds(start.elapsed()) * PIXELS_PER_MILLISECOND;
        while position() < LINE[1] {
            pen.move_with_pressure((position(), 500.0), 0.8);
            sleep(Duration::from_secs_f64(1.0 / SAMPLE_HZ));
        }
        pen.release(1);
        percentile(watching.into_iter().flat_map(|viewer| viewer.join().unwrap()).collect(), 95)
    })
}

/// Returns the median and the 95th percentile of the host's ink delay, while guests write above and below its lines.
fn ink_among(probe: &Probe, link: &str, count: usize) -> [f64; 2] {
    let mut first = RawClient::join(link);
    let view = std::iter::repeat_with(|| first.next_presence())
        .flatten()
        .find_map(|presence| view_in(&presence))
        .unwrap();
    drop(first);
    let mut guests = Vec::from_iter((0..count).map(|_| RawClient::join(link)));
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            let start = Instant::now();
            for turn in (0..).take_while(|_| count > 0 && !is_done.load(Ordering::Relaxed)) {
                sleep(
                    Duration::from_secs_f64(turn as f64 / GUEST_HZ / count as f64)
                        .saturating_sub(start.elapsed()),
                );
                let number = turn % count;
                write_step(&mut guests[number], number, turn / count + number, view);
            }
        });
        sleep(Duration::from_secs(2));
        let delays = Vec::from_iter([440, 500, 600].into_iter().flat_map(|y| probe.ink_delays(y)));
        is_done.store(true, Ordering::Relaxed);
        [50, 95].map(|percent| percentile(delays.clone(), percent))
    })
}

/// Sends a guest's next few points, or the stroke if they finish it.
fn write_step(guest: &mut RawClient, number: usize, step: usize, [left, top, width]: [f64; 3]) {
    let pixel = width / WIDTH;
    let (stroke, step) = (step / STEPS_PER_STROKE, step % STEPS_PER_STROKE + 1);
    let row = [200.0, 300.0, 720.0, 820.0, 900.0][number % 5];
    let origin =
        [left + (300.0 + 240.0 * (number / 5) as f64 + 12.0 * stroke as f64) * pixel, top + row * pixel];
    let point = |index: usize| {
        let t = index as f64 / (STEPS_PER_STROKE * POINTS_PER_STEP) as f64;
        [80.0 * t + 9.0 * (3.0 * TAU * t).sin(), 20.0 * (3.0 * TAU * t).cos()]
            .map(|pixels| (pixels * pixel * 100.0).round() / 100.0)
    };
    let points = Vec::from_iter((0..step * POINTS_PER_STEP).map(point));
    let id = (number * 10_000 + stroke) as u128;
    let mut style = json!({ "nib": "fineliner", "color": "#e03131", "width": 2.5 * pixel });
    let [x, y] = points[points.len() - 1];
    let mut presence = json!({ "name": format!("Guest {number}"), "cursor": [origin[0] + x, origin[1] + y] });
    if step == STEPS_PER_STROKE {
        let order = format!("{:016x}", (1u64 << 63) + 2000 + stroke as u64);
        let header = json!({ "kind": "stroke", "order": order, "placement": [1, 0, 0, 1, origin[0], origin[1]], "properties": style });
        guest.add(id, &header, &packed(&points));
    } else {
        let first = points.len().saturating_sub(40);
        let sent = Vec::from_iter(points[first..].iter().map(|&[x, y]| [x, y, 0.5]));
        for (name, value) in [
            ("id", json!(format!("{id:032x}"))),
            ("origin", json!(origin)),
            ("first", json!(first)),
            ("points", json!(sent)),
        ] {
            style[name] = value;
        }
        presence["ink"] = style;
    }
    assert!(guest.send_presence(&presence));
    guest.drain();
}

/// Packs positions with two decimal places, as docs/format.md says.
fn packed(points: &[[f64; 2]]) -> Vec<u8> {
    let mut bytes = [
        &(points.len() as u32).to_le_bytes()[..],
        &300f32.to_le_bytes(),
        &[0; 4],
        &[2, 2, 255, 255, 255, 255],
    ]
    .concat();
    for axis in 0..2 {
        let mut previous = 0;
        for value in points.iter().map(|point| (point[axis] * 100.0).round() as i64) {
            let difference = value - std::mem::replace(&mut previous, value);
            bytes.write_var(((difference << 1) ^ (difference >> 63)) as u64);
        }
    }
    bytes
}

/// Returns the seconds until the whole board shows in a window and in a browser, and the browser's frames a second in a pan.
fn joining(strokes: u32) -> [f64; 3] {
    let (home, board) = (Home::new(), OwnCopy::of(&common::board(strokes)));
    let host = host(&home, &board);
    let in_window = {
        let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
        let launched = Instant::now();
        let program = Program::start(desktop.home.command(inkfield()).args(["join", &host.view]));
        measure::opened(&Probe { desktop: &desktop, program: &program }, launched)[1]
    };
    let browser = Browser::start(FULL_HD.0, FULL_HD.1);
    let opened = Instant::now();
    browser.open(&host.view);
    let middle = "document.querySelector('canvas')?.getContext('2d').getImageData(900, 500, 80, 80).data";
    browser.until(&format!(
        "{middle}.some((value, index, all) => index % 4 === 0 && all[index + 2] - value > 40) ?? false"
    ));
    let in_browser = opened.elapsed().as_secs_f64();
    let pan = browser.evaluate(
        "new Promise((resolve) => {
            const [canvas, start] = [document.querySelector('canvas'), performance.now()];
            const step = (frames) => {
                const seconds = (performance.now() - start) / 1000;
                if (seconds > 4) return resolve(frames / seconds);
                canvas.dispatchEvent(new WheelEvent('wheel', { deltaX: 9 * Math.cos(6 * seconds), deltaY: 9 * Math.sin(6 * seconds) }));
                requestAnimationFrame(() => step(frames + 1));
            };
            step(0);
        })",
    );
    [in_window, in_browser, pan.as_f64().unwrap()]
}
