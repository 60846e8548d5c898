use std::io::Cursor;

use image::{ImageEncoder, ImageFormat};

use super::rig::Rig;
use crate::app::Event;
use crate::jobs::Priority;
use crate::model::testing::flag_png;

const RED: [bool; 3] = [true, false, false];
const BLUE: [bool; 3] = [false, false, true];

fn drop_file(rig: &mut Rig, name: &str, bytes: &[u8]) {
    std::fs::write(rig.path(name), bytes).unwrap();
    rig.move_to([640.0, 400.0]);
    rig.send(Event::Dropped(rig.path(name)));
    rig.until(|rig| !rig.tab().is_busy());
}

fn hues(rig: &mut Rig, places: [(usize, usize); 2]) -> [[bool; 3]; 2] {
    places.map(|(x, y)| rig.pixel(x, y).map(|channel| channel > 127))
}

#[test]
fn every_format_of_image_is_dropped_and_shown() {
    let flag = image::load_from_memory(&flag_png(200, 100)).unwrap().into_rgb8();
    let encoded =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp].map(
            |format| {
                let mut bytes = Cursor::new(Vec::new());
                flag.write_to(&mut bytes, format).unwrap();
                (format.extensions_str()[0], bytes.into_inner())
            },
        );
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100"><path d="M0 0h200v100H0" fill="blue"/><path d="M0 0h100v100H0" fill="red"/></svg>"#;
    let mut rig = Rig::new();
    for (extension, bytes) in encoded.into_iter().chain([("svg", svg.into())]) {
        drop_file(&mut rig, &format!("flag.{extension}"), &bytes);
        assert_eq!(rig.items()[0].bounds.edges(), [540.0, 350.0, 740.0, 450.0], "{extension}");
        assert_eq!(hues(&mut rig, [(560, 400), (720, 400)]), [RED, BLUE], "{extension}");
        rig.keys("Ctrl+Z");
    }
}

#[test]
fn a_photo_is_turned_as_its_exif_says() {
    let (flag, mut jpeg) = (image::load_from_memory(&flag_png(200, 100)).unwrap().into_rgb8(), Vec::new());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    let a_quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(a_quarter_turn.to_vec()).unwrap();
    encoder.write_image(&flag, 200, 100, image::ExtendedColorType::Rgb8).unwrap();
    let mut rig = Rig::new();
    drop_file(&mut rig, "photo.jpg", &jpeg);
    assert_eq!(hues(&mut rig, [(640, 320), (640, 480)]), [RED, BLUE]);
}

#[test]
fn a_broken_or_oversized_image_gets_a_message_and_changes_nothing() {
    let (mut rig, png) = (Rig::new(), flag_png(200, 100));
    let vast =
        [&b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\0\0\0,"[..], &[0; 4], &[0xff; 4], &[0, 2, 0]].concat();
    for (name, bytes, cause) in
        [("cut.png", &png[..png.len() / 2], "cut.png"), ("vast.gif", &vast, "the limit is")]
    {
        drop_file(&mut rig, name, bytes);
        assert!(rig.app.workspace.window.message.take().unwrap().text.contains(cause), "{name}");
    }
    assert!(rig.tab().document.is_untouched());
}

#[test]
fn an_image_is_cropped_and_however_often_it_is_used_is_stored_once() {
    let mut rig = Rig::recording();
    rig.move_to([640.0, 400.0]);
    rig.paste_image(flag_png(200, 100));
    rig.until(|rig| rig.items().len() == 1);
    rig.keys("Enter");
    rig.one_step(|rig| rig.drag([540.0, 400.0], [660.0, 400.0]));
    assert_eq!(hues(&mut rig, [(665, 420), (600, 420)]), [BLUE, [true; 3]]);
    rig.keys("Escape Ctrl+D Ctrl+C Ctrl+V");
    rig.until(|rig| rig.tab().document.file.is_settled());
    let count = |table: &str| {
        let file = rusqlite::Connection::open(rig.file()).unwrap();
        file.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, i64>(0)).unwrap()
    };
    assert_eq!([count("items"), count("blobs")], [3, 1]);
    rig.assert_replays();
}

#[test]
fn the_export_dialog_previews_and_writes_a_frame() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [900.0, 300.0]);
    rig.make("F", [400.0, 250.0], [600.0, 350.0]);
    rig.keys("Ctrl+E");
    assert!(rig.says("The whole board will be saved as a .png file"));
    rig.tap("Frame 1");
    rig.until(|rig| rig.find("400 × 200 pixels").is_some());
    ["PDF", "Whole board"].into_iter().for_each(|button| rig.tap(button));
    rig.until(|rig| rig.find("1 page").is_some() && rig.find("One page per frame").is_some());
    ["PNG", "Frame 1", "4×", "Transparent"].into_iter().for_each(|button| rig.tap(button));
    rig.keys("Enter");
    rig.enter("part");
    rig.until(|rig| rig.find("Exported").is_some());
    let picture = image::open(rig.path("part.png")).unwrap().into_rgba8();
    assert_eq!(
        (picture.dimensions(), picture[(0, 0)].0[3], picture[(0, 200)].0),
        ((800, 400), 0, [0, 0, 0, 255])
    );
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [900.0, 300.0]);
    rig.keys("Ctrl+E Enter");
    let release = rig.app.workspace.tabs.pool().block(Priority::Background);
    rig.enter("board.gif");
    rig.tap("Cancel");
    drop(release);
    rig.until(|rig| rig.find("The export was cancelled").is_some());
    assert!(std::fs::read_dir(rig.path("")).unwrap().all(|entry| entry.unwrap().path().is_dir()));
}
