//! Checks what `convert` writes by opening it in other programs.

use std::fs;

use image::RgbImage;
use serde_json::{Value, json};

use crate::support::{Home, Program, until};

const TEXT_TO_ESCAPE: &str = "a < b & ]]> office";

/// Writes `board.json` with several kinds of item far from the origin, followed by `more`.
fn write_board(home: &Home, more: &[Value]) {
    let [x, y] = [-9e8, 7e8];
    let items = [
        json!({"kind": "shape", "position": [x, y], "size": [300, 120], "fill": "#c5e4ff", "radius": 14, "text": TEXT_TO_ESCAPE, "align": "centre"}),
        json!({"kind": "shape", "form": "ellipse", "position": [x + 400.0, y], "size": [200, 120], "angle": 20, "fill": "teal", "pattern": "hatched", "sketchy": true}),
        json!({"kind": "connector", "position": [x, y + 200.0], "points": [[0, 0], [200, 60], [400, 0]], "route": "curved", "heads": ["dot", "arrow"], "dash": "dashed"}),
        json!({"kind": "note", "position": [x + 420.0, y + 220.0], "text": "Remember"}),
        json!({"kind": "stroke", "width": 6, "points": [[x, y + 350.0, 0.2, 0], [x + 150.0, y + 300.0, 0.9, 300], [x + 300.0, y + 380.0, 0.5, 600]]}),
        json!({"kind": "stroke", "nib": "highlighter", "color": "gold", "width": 30, "points": [[x, y + 60.0, 1, 0], [x + 350.0, y + 60.0, 1, 400]]}),
    ];
    fs::write(
        home.path("board.json"),
        json!({"inkfield": 1, "items": ([&items, more].concat())}).to_string(),
    )
    .unwrap();
}

/// Runs an installed program, and returns its standard output.
fn run_tool(home: &Home, command: &str) -> String {
    let (program, arguments) = command.split_once(' ').unwrap();
    let output = home.command(format!("/usr/bin/{program}")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that two pictures look alike. They are blurred first, since programs smooth edges differently.
#[track_caller]
fn assert_alike(home: &Home, names: [&str; 2]) {
    let [a, b]: [RgbImage; 2] = names.map(|name| image::open(home.path(name)).unwrap().blur(2.0).into_rgb8());
    assert!(a.width().abs_diff(b.width()) <= 1 && a.height().abs_diff(b.height()) <= 1, "{names:?}");
    let channel_pairs = a
        .enumerate_pixels()
        .filter_map(|(x, y, pixel)| Some(pixel.0.into_iter().zip(b.get_pixel_checked(x, y)?.0)));
    let worst = channel_pairs.flatten().map(|(a, b)| a.abs_diff(b)).max().unwrap();
    assert!(worst < 60, "{names:?} differ by {worst}");
    assert!(a.iter().any(|&channel| channel < 150), "{names:?} are blank");
}

#[test]
fn svg_and_pdf_show_what_the_png_does_and_keep_their_text() {
    let home = Home::new();
    write_board(&home, &[]);
    for name in ["out.png", "out.svg", "out.pdf"] {
        home.succeed(&["convert", "board.json", name]);
    }
    run_tool(&home, "rsvg-convert out.svg -o svg.png");
    run_tool(&home, "pdftoppm -r 96 -png -singlefile out.pdf pdf");
    for name in ["svg.png", "pdf.png"] {
        assert_alike(&home, ["out.png", name]);
    }
    assert!(run_tool(&home, "pdftotext out.pdf -").contains(TEXT_TO_ESCAPE));
    assert_eq!(run_tool(&home, "pdfimages -list out.pdf").lines().count(), 2, "only the list's heading");
    let svg = fs::read_to_string(home.path("out.svg")).unwrap();
    assert!(svg.contains(">a &lt; b &amp; ]]&gt; office</text>") && !svg.contains("<image"));
}

#[test]
fn a_pdf_has_a_page_for_each_frame_and_stays_text_when_it_is_written_on() {
    let home = Home::new();
    let frame = |x: f64| json!({"kind": "frame", "position": [-9e8 + x, 7e8 - 20.0], "size": [400, 440]});
    write_board(&home, &[frame(-20.0), frame(380.0)]);
    home.succeed(&["convert", "board.json", "slides.pdf"]);
    assert!(run_tool(&home, "pdftotext -f 2 -l 2 slides.pdf -").trim() == "Remember");

    home.succeed(&["convert", "slides.pdf", "pages.json"]);
    let mut marked: Value = serde_json::from_slice(&fs::read(home.path("pages.json")).unwrap()).unwrap();
    marked["items"]
        .as_array_mut()
        .unwrap()
        .push(json!({"kind": "text", "position": [30, 150], "text": "See me"}));
    fs::write(home.path("marked.json"), marked.to_string()).unwrap();
    home.succeed(&["convert", "marked.json", "marked.pdf"]);
    let text = run_tool(&home, "pdftotext marked.pdf -");
    assert!([TEXT_TO_ESCAPE, "See me", "Remember"].iter().all(|words| text.contains(words)), "{text}");
    assert_eq!(run_tool(&home, "pdfimages -list marked.pdf").lines().count(), 2, "only the list's heading");
    for name in ["slides", "marked"] {
        run_tool(&home, &format!("pdftoppm -r 96 -f 2 -png -singlefile {name}.pdf {name}"));
    }
    assert_alike(&home, ["slides.png", "marked.png"]);
}

#[test]
fn an_a4_page_stays_a4() {
    let home = Home::new();
    fs::write(home.path("page.json"), r#"{"inkfield": 1, "items": [{"kind": "page"}]}"#).unwrap();
    for [from, to] in [["page.json", "once.pdf"], ["once.pdf", "twice.pdf"]] {
        home.succeed(&["convert", from, to]);
        assert!(run_tool(&home, &format!("pdfinfo {to}")).contains("595.3 x 841.9 pts"));
    }
}

#[test]
fn an_empty_board_gets_a_message_and_a_vast_one_a_stated_smaller_scale() {
    let home = Home::new();
    fs::write(home.path("empty.json"), r#"{"inkfield": 1, "items": []}"#).unwrap();
    for name in ["a.png", "a.svg", "a.pdf", "a.gif"] {
        let output = home.run(&["convert", "empty.json", name]);
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("the board is empty")
        );
    }
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 1);

    write_board(&home, &[json!({"kind": "stroke", "points": [[-9e8, 7e8], [9e8, 7e8]]})]);
    let output = home.run(&["convert", "board.json", "vast.png"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("too large"));
    assert!(image::open(home.path("vast.png")).unwrap().into_rgb8().iter().any(|&channel| channel < 250));
}

#[test]
fn replays_have_the_right_length_and_end_on_the_boards_picture() {
    let home = Home::new();
    write_board(&home, &[]);
    let convert = |arguments: &str| {
        home.inkfield(&["convert", "board.json"])
            .args(arguments.split(' '))
            .env("PATH", "/usr/bin")
            .status()
            .unwrap()
    };
    assert!(convert("still.png --width 320").success());
    // The replay has four figures, a second of ink, a pause between the strokes, and a closing pause.
    let drawing = 4.0 * 0.25 + 1.0 + 0.06 + 0.5;
    for (name, speed, fps) in [("slow.gif", 0.5, 30.0), ("quick.mp4", 2.0, 25.0)] {
        assert!(convert(&format!("{name} --width 320 --speed {speed} --fps {fps}")).success());
        let report = run_tool(
            &home,
            &format!("ffprobe -v error -show_entries stream=width:format=duration -of csv=p=0 {name}"),
        );
        let [width, seconds] =
            report.split_whitespace().map(|number| number.parse::<f64>().unwrap()).collect::<Vec<_>>()[..]
        else {
            panic!("{report}")
        };
        assert!(width == 320.0 && (seconds - drawing / speed).abs() <= 1.0 / fps, "{name}: {report}");
        run_tool(&home, &format!("ffmpeg -v error -y -i {name} -update 1 last.png"));
        assert_alike(&home, ["still.png", "last.png"]);
    }
    let report =
        run_tool(&home, "ffprobe -v error -show_entries stream=codec_name,color_space -of csv=p=0 quick.mp4");
    assert_eq!(report.trim(), "h264,bt709");
    let without_ffmpeg = home.run(&["convert", "board.json", "none.mp4"]);
    assert!(
        String::from_utf8_lossy(&without_ffmpeg.stderr).contains("needs ffmpeg")
            && !home.path("none.mp4").exists()
    );
}

#[test]
fn an_interrupted_export_leaves_no_file() {
    let home = Home::new();
    let long: Vec<_> = (0..2000)
        .map(|row| json!({"kind": "stroke", "points": [[-9e8, 7e8 + f64::from(row)], [-9e8 + 900.0, 7e8]]}))
        .collect();
    write_board(&home, &long);
    let mut program =
        Program::start(&mut home.inkfield(&["convert", "board.json", "long.gif", "--speed", "0.25"]));
    until("it begins to write", || {
        fs::read_dir(home.path(""))
            .unwrap()
            .any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".inkfield-"))
    });
    program.signal(libc::SIGINT);
    assert!(!program.wait().success() && program.output().contains("cancelled"));
    assert!(
        fs::read_dir(home.path("")).unwrap().all(|entry| !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .contains("inkfield")
            && !home.path("long.gif").exists())
    );
}

#[test]
fn svg_images_look_as_rsvg_draws_them_and_stay_vectors_in_exports() {
    let home = Home::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/svg")).unwrap() {
        let name = entry.as_ref().unwrap().file_name().into_string().unwrap();
        fs::copy(entry.unwrap().path(), home.path(&name)).unwrap();
        let [theirs, ours] = ["rsvg", "inkfield"].map(|program| format!("{name}-{program}.png"));
        run_tool(&home, &format!("rsvg-convert --background-color white {name} -o {theirs}"));
        let (width, height) = image::image_dimensions(home.path(&theirs)).unwrap();
        home.succeed(&["convert", &name, &ours]);
        let framed = image::open(home.path(&ours)).unwrap();
        framed
            .crop_imm((framed.width() - width) / 2, (framed.height() - height) / 2, width, height)
            .save(home.path(&ours))
            .unwrap();
        assert_alike(&home, [&theirs, &ours]);

        home.succeed(&["convert", "--force", &name, "out.pdf"]);
        let has_bitmap = run_tool(&home, "pdfimages -list out.pdf").contains(" image ");
        // A PDF has no filters.
        assert_eq!(has_bitmap, name == "effects.svg", "{name}");
    }
}

#[test]
fn characters_that_xml_cannot_hold_do_not_spoil_an_export() {
    let home = Home::new();
    let text = "bell\u{7} and\u{ffff} more\u{fffe}\u{1b}";
    let items = json!([
        {"kind": "text", "position": [0, 0], "text": text, "font": text, "link": format!("https://example.com/{text}")},
        {"kind": "formula", "position": [0, 90], "tex": format!("x % {text}")},
    ]);
    fs::write(
        home.path("board.json"),
        json!({"inkfield": 1, "layers": [{"id": "a", "name": text}], "items": items}).to_string(),
    )
    .unwrap();
    for name in ["out.svg", "out.inkfield.svg", "out.xopp"] {
        home.succeed(&["convert", "board.json", name]);
        let bytes = fs::read(home.path(name)).unwrap();
        let xml = std::io::read_to_string(flate2::read::GzDecoder::new(&bytes[..]))
            .unwrap_or_else(|_| String::from_utf8(bytes.clone()).unwrap());
        assert!(xml.contains("bell") && !xml.contains(['\u{7}', '\u{1b}', '\u{fffe}', '\u{ffff}']), "{name}");
    }
    run_tool(&home, "rsvg-convert out.svg -o svg.png");
    run_tool(&home, "rsvg-convert out.inkfield.svg -o svg.png");
}
