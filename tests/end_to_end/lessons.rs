//! A lesson that is recorded in the window, with a synthesiser at the microphone, and all that is made of it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::line;
use crate::support::{Browser, Desktop, Home, INKFIELD, Microphone, Program, TIMEOUT, until, until_within};

const BOARD: &str = "lesson.inkfield";
const ARROW_UP: &str = "\u{e013}";
const PAGE_DOWN: &str = "\u{e00f}";
const END: &str = "\u{e010}";
const HOME: &str = "\u{e011}";

fn start_recording(desktop: &Desktop) -> (Program, Microphone) {
    let mut command = desktop.home.inkfield(&[BOARD]);
    let microphone = Microphone::attach(&desktop.home, &mut command);
    let program = desktop.open_with(&mut command);
    desktop.screen.keys("Ctrl+Shift+R");
    until("the microphone is on", || microphone.seconds() > 0.5 && desktop.screen.title().starts_with('●'));
    (program, microphone)
}

fn until_heard(microphone: &Microphone, seconds: f64) {
    until("the microphone has sent that much", || microphone.seconds() >= seconds);
}

fn output_of(home: &Home, program: &str, arguments: &str) -> Vec<u8> {
    let output = home.command(program).env("PATH", "/usr/bin").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Returns the streams of a video, and its length in seconds.
fn probe(home: &Home, name: &str) -> (Vec<Value>, f64) {
    let text = output_of(home, "ffprobe", &format!("-of json -show_streams -show_format {name}"));
    let found: Value = serde_json::from_slice(&text).unwrap();
    (
        found["streams"].as_array().unwrap().clone(),
        found["format"]["duration"].as_str().unwrap().parse().unwrap(),
    )
}

/// Returns the folder with the speech model, unless that is not there and cannot be downloaded.
fn speech_model() -> Option<PathBuf> {
    let folder = std::env::var_os("INKFIELD_MODELS")
        .map_or(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("models"), PathBuf::from);
    let output = Command::new(INKFIELD)
        .args(["models", "install", "speech"])
        .env("INKFIELD_MODELS", &folder)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() || message.contains("could not be downloaded"), "{message}");
    output.status.success().then_some(folder)
}

#[test]
fn a_lesson_survives_a_kill_and_its_videos_keep_clicks_and_strokes_together() {
    const DOTS: usize = 5;
    let desktop = Desktop::new();
    let home = &desktop.home;
    let (mut program, microphone) = start_recording(&desktop);
    desktop.screen.keys("5");
    for dot in 0..DOTS {
        let at = (400.0 + 100.0 * dot as f64, 400.0);
        desktop.pen.enter_proximity(at);
        desktop.pen.move_with_pressure(at, 1.0);
        desktop.pen.press(1);
        let end = microphone
            .play((0..480).map(|index| if index / 12 % 2 == 0 { 25_000 } else { -25_000 }).collect());
        until_heard(&microphone, end + 0.1);
        desktop.pen.move_with_pressure((at.0, 420.0), 1.0);
        desktop.pen.release(1);
        until_heard(&microphone, end + 0.5);
    }
    until_heard(&microphone, microphone.seconds() + 1.0);
    let recorded = microphone.seconds();
    program.signal(libc::SIGKILL);
    program.wait();

    home.succeed(&["check", BOARD]);
    assert!(home.succeed(&["info", "--json", BOARD]).contains(r#""recordings":1"#));
    for (name, codecs) in [("a.mp4", ["h264", "aac"]), ("a.webm", ["vp9", "opus"])] {
        output_of(home, INKFIELD, &format!("convert {BOARD} {name} --width 640"));
        let (streams, seconds) = probe(home, name);
        assert_eq!(Vec::from_iter(streams.iter().map(|stream| &stream["codec_name"])), codecs);
        for tag in ["color_space", "color_primaries", "color_transfer"] {
            assert_eq!(streams[0][tag], "bt709");
        }
        assert!(seconds > recorded - 1.0, "{seconds} of {recorded}");

        let sound = output_of(home, "ffmpeg", &format!("-i {name} -ar 8000 -f f32le -"));
        let sound = Vec::from_iter(sound.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        let pictures = output_of(home, "ffmpeg", &format!("-i {name} -f rawvideo -pix_fmt gray -"));
        let pictures = Vec::from_iter(pictures.chunks(640 * 360));
        for length in [sound.len() as f64 / 8000.0, pictures.len() as f64 / 25.0] {
            assert!((length - seconds).abs() < 0.1, "{length} of {seconds}");
        }
        let mut clicks = Vec::from_iter((0..sound.len()).filter(|&index| sound[index].abs() > 0.2));
        clicks.dedup_by(|next, first| *next - *first < 2000);
        assert_eq!(clicks.len(), DOTS);
        // The window is shown 0.45 times as large, between two bars of 32 pixels.
        let shows = |dot: usize| {
            pictures.iter().position(|picture| picture[180 * 640 + 32 + 180 + 45 * dot] < 190).unwrap()
        };
        let mut offsets = Vec::from_iter(
            (0..DOTS).map(|dot| (shows(dot) as f64 / 25.0 - clicks[dot] as f64 / 8000.0).abs()),
        );
        // A busy machine can hold up the test itself between a press and its click.
        offsets.sort_by(f64::total_cmp);
        assert!(offsets[DOTS / 2] < 0.05, "{name}: {offsets:?}");
    }

    let refusal = |arguments: &[&str]| String::from_utf8(home.run(arguments).stderr).unwrap();
    assert!(refusal(&["convert", BOARD, "b.mp4"]).contains("apt install ffmpeg"));
    assert!(refusal(&["convert", BOARD, "b.vtt"]).contains("inkfield models install speech"));
    assert!(refusal(&["convert", BOARD, "b.html", "--recording", "2"]).contains("it has only 1"));
    assert!(refusal(&["convert", BOARD, "b.inkfield"]).contains("the recordings are left out"));
    assert!(refusal(&["search", "word"]).contains("not searched"));
}

#[test]
fn a_spoken_word_is_found_and_is_in_the_captions() {
    let Some(models) = speech_model() else {
        return eprintln!("skipped: the speech model cannot be downloaded");
    };
    let desktop = Desktop::new();
    let home = &desktop.home;
    let speech = Microphone::speech(home, "Today we will learn about the area of a triangle.");
    let (mut program, microphone) = start_recording(&desktop);
    until_heard(&microphone, 2.0);
    let start = microphone.seconds();
    until_heard(&microphone, microphone.play(speech));
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success(), "{}", program.output());

    let run = |arguments: &[&str]| {
        let output = home
            .inkfield(arguments)
            .env("INKFIELD_MODELS", &models)
            .env("PATH", "/usr/bin")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let found: Value = serde_json::from_slice(&run(&["search", "triangle", "--json"])).unwrap();
    assert_eq!(
        (&found[0]["source"], &found[0]["bounds"]),
        (&json!("speech"), &json!([0.0, 0.0, 1280.0, 800.0])),
        "{found}"
    );
    assert!((found[0]["seconds"].as_f64().unwrap() - start).abs() < 1.0, "{found}");

    let _program = desktop.open_with(home.inkfield(&[BOARD]).env("INKFIELD_MODELS", &models));
    let has_captions = || home.run(&["convert", BOARD, "a.vtt"]).status.success();
    until_within(4 * TIMEOUT, "the window has saved the captions", has_captions);
    assert!(fs::read_to_string(home.path("a.vtt")).unwrap().contains("triangle"));
    for name in ["a.mp4", "a.webm"] {
        run(&["convert", BOARD, name, "--width", "320"]);
        assert!(
            String::from_utf8_lossy(&output_of(home, "ffmpeg", &format!("-i {name} -f webvtt -")))
                .contains("triangle")
        );
    }
}

#[test]
fn the_web_page_plays_a_lesson_in_a_browser() {
    const MARKUP: &str = "</title></script><img src=x onerror=alert(1)>";
    let desktop = Desktop::new();
    let home = &desktop.home;
    let frame = |name: &str, y: u32| json!({ "kind": "frame", "text": name, "position": [0, y], "size": [1280, 720] });
    let slides = json!({ "inkfield": 1, "items": [frame("Start", 0), frame(MARKUP, 1000)] });
    fs::write(home.path("slides.json"), slides.to_string()).unwrap();
    home.succeed(&["convert", "slides.json", BOARD]);
    let (mut program, microphone) = start_recording(&desktop);
    desktop.screen.keys("5 F9");
    until_heard(&microphone, microphone.seconds() + 2.5);
    desktop.screen.keys("Space");
    until_heard(&microphone, microphone.seconds() + 3.0);
    desktop.pen.write(&line((440.0, 400.0), (840.0, 400.0)), |_| 0.9);
    until_heard(&microphone, microphone.seconds() + 0.5);
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success(), "{}", program.output());
    home.succeed(&["convert", BOARD, "lesson.html"]);

    let browser = Browser::start(640, 449);
    browser.open(&format!("file://{}", home.path("lesson.html").display()));
    let audio = "document.querySelector('audio')";
    let chapters = "document.getElementById('chapter')";
    browser.until(&format!("{audio}?.duration > 6"));
    assert_eq!(
        browser.evaluate(&format!("[...{chapters}.options].map((option) => option.text)")),
        json!(["Start", MARKUP])
    );
    browser.keys(&format!(" {ARROW_UP}"));
    browser.until(&format!("{audio}.currentTime > 0.2 && {audio}.playbackRate === 1.25"));
    browser.keys(&format!(" {HOME}{PAGE_DOWN}"));
    browser.until(&format!("{audio}.paused && {audio}.currentTime > 2 && {chapters}.selectedIndex === 1"));
    browser.until_ink(320, 200, false);
    browser.keys(END);
    browser.until_ink(320, 200, true);

    browser.until_ink(150, 200, false);
    browser.drag(
        "touch",
        &[
            &[(300, 200, 0.5), (290, 200, 0.5), (270, 200, 0.5)],
            &[(340, 200, 0.5), (350, 200, 0.5), (370, 200, 0.5)],
        ],
    );
    browser.until_ink(150, 200, true);
    browser.click("follow");
    browser.until_ink(150, 200, false);
    browser.drag("mouse", &[&[(320, 200, 0.5)]]);
    browser.until(&format!("!{audio}.paused && {audio}.currentTime < {audio}.duration - 0.5"));
    assert_eq!(browser.errors(), json!([]));
}

#[test]
fn with_no_microphone_a_banner_shows_and_drawing_goes_on() {
    let desktop = Desktop::new();
    let program = desktop.open_with(desktop.home.inkfield(&[BOARD]).env("SDL_AUDIODRIVER", "disk"));
    desktop.screen.keys("Ctrl+Shift+R");
    until("it says so", || {
        program.output().contains("the microphone cannot be used")
            && desktop.screen.ink([440, 70, 400, 60]) > 200
    });
    desktop.pen.write(&line((400.0, 500.0), (800.0, 500.0)), |_| 0.5);
    desktop.until_saved(BOARD, 1);
    assert!(!desktop.screen.title().starts_with('●'));
}
