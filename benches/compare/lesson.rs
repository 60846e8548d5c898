//! Records a minute of talking and writing on slides, and measures what is made of it.

use std::f64::consts::TAU;
use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::measure::{FULL_HD, SAMPLE_HZ, inkfield, percentile};
use crate::probe::Probe;
use crate::support::{Desktop, Microphone, Program, WindowSize, until};
use crate::table::Figure::{Megabytes, Milliseconds, Seconds};
use crate::table::Section;
use crate::{boards, common};

const BOARD: &str = "lesson.inkfield";
const SECONDS: f64 = 60.0;
const SENTENCE: &str =
    "The square on the long side of a right triangle is as large as the other two squares together. ";
const STROKES_PER_PAGE: u32 = 36;

pub fn run() {
    ink_delay();
    let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
    let home = &desktop.home;
    record(&desktop);
    let time = |arguments: &[&str], models: &str| {
        let start = Instant::now();
        let mut command = home.command(inkfield());
        command
            .arg("convert")
            .arg(BOARD)
            .args(arguments)
            .env("PATH", "/usr/bin")
            .env("INKFIELD_MODELS", models);
        command.output().unwrap().status.success().then(|| start.elapsed().as_secs_f64())
    };
    let section = Section { board: "A minute's lesson", baseline: "its length" };
    for (name, file) in [("MP4 at 1080p", "a.mp4"), ("WebM at 1080p", "a.webm"), ("Web page", "a.html")] {
        section.row(name, Seconds, [time(&[file], "").unwrap(), SECONDS], "below 1");
    }
    match time(&["a.vtt"], concat!(env!("CARGO_TARGET_TMPDIR"), "/models")) {
        Some(seconds) => section.row("Captions", Seconds, [seconds, SECONDS], ""),
        None => eprintln!("skipped the captions: scripts/test downloads their model"),
    }

    let connection = rusqlite::Connection::open(home.path(BOARD)).unwrap();
    let stored: f64 = connection
        .query_row("SELECT total(length(data)) FROM recording_parts", [], |row| row.get(0))
        .unwrap();
    let page = size_without_slides(&fs::read_to_string(home.path("a.html")).unwrap()) as f64;
    let section = Section { baseline: "the target", ..section };
    section.row("In the board, times 60", Megabytes, [60.0 * stored / 1e6, 15.0], "about 1");
    section.row("Web page without the PDF, times 10", Megabytes, [10.0 * page / 1e6, 5.0], "below 1");
}

/// The PDF's pages are the only items of this lesson that the web page has as SVG.
fn size_without_slides(page: &str) -> usize {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: serde_json::Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let slides = data["drawings"].as_array().unwrap().iter().filter_map(|drawing| drawing.get("svg"));
    page.len() - slides.map(|svg| svg.to_string().replace('<', "\\u003c").len()).sum::<usize>()
}

fn start(desktop: &Desktop, board: &str) -> (Program, Microphone) {
    desktop.home.write_settings("predict_ink = false");
    let mut command = desktop.home.command(inkfield());
    let microphone = Microphone::attach(&desktop.home, command.arg(board));
    let program = Program::start(&mut command);
    until("the window shows", || desktop.screen.title().ends_with("– Inkfield"));
    Probe { desktop, program: &program }.settle();
    (program, microphone)
}

fn start_talking(desktop: &Desktop, microphone: &Microphone) {
    let speech = Microphone::speech(&desktop.home, &SENTENCE.repeat(12));
    desktop.screen.keys("Ctrl+Shift+R");
    until("the microphone is on", || microphone.seconds() > 0.0);
    microphone.play(speech);
}

fn ink_delay() {
    let both = [true, false].map(|is_recording| {
        let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
        let (program, microphone) = start(&desktop, common::board(1000).to_str().unwrap());
        if is_recording {
            start_talking(&desktop, &microphone);
        }
        let probe = Probe { desktop: &desktop, program: &program };
        percentile([440, 500, 600].into_iter().flat_map(|y| probe.ink_delays(y)).collect(), 50)
    });
    Section { board: "While recording", baseline: "not recording" }.row(
        "Ink delay",
        Milliseconds,
        both,
        "1.1",
    );
}

/// The pen is down for half of the time, and the page turns every twenty seconds.
fn record(desktop: &Desktop) {
    desktop.home.succeed(&["convert", boards::pdf(20).to_str().unwrap(), BOARD]);
    let (mut program, microphone) = start(desktop, BOARD);
    start_talking(desktop, &microphone);
    for stroke in (0..).take_while(|_| microphone.seconds() < SECONDS) {
        let place = stroke % STROKES_PER_PAGE;
        let corner = (700.0 + 60.0 * f64::from(place % 9), 300.0 + 80.0 * f64::from(place / 9));
        desktop.pen.enter_proximity(corner);
        for sample in 0..60 {
            let t = f64::from(sample) / 60.0;
            let at = (
                corner.0 + 40.0 * t + 9.0 * (2.0 * TAU * t).sin(),
                corner.1 + 20.0 * (2.0 * TAU * t + f64::from(stroke)).cos(),
            );
            desktop.pen.move_with_pressure(at, 0.4 + 0.3 * t);
            if sample == 0 {
                desktop.pen.press(1);
            }
            sleep(Duration::from_secs_f64(1.0 / SAMPLE_HZ));
        }
        desktop.pen.release(1);
        sleep(Duration::from_millis(280));
        if place + 1 == STROKES_PER_PAGE {
            desktop.screen.keys("PageDown");
        }
    }
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success());
}
