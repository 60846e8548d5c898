//! People who draw together in windows and in a browser.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::{BOARD, Room, level_line, until_items};
use crate::support::room::{Host, RawClient};
use crate::support::{Browser, Desktop, Home, until};
use crate::{line, points_of};

const PDF: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/sample.pdf");
const ESCAPE: &str = "\u{e00c}";

fn join_in_browser(link: &str, width: u32, height: u32) -> Browser {
    let browser = Browser::start(width, height);
    browser.open(link);
    browser.until("document.getElementById('status')?.hidden === true");
    browser
}

fn listening_ports(process: i32) -> usize {
    let links = fs::read_dir(format!("/proc/{process}/fd"))
        .unwrap()
        .flatten()
        .flat_map(|entry| fs::read_link(entry.path()));
    let sockets = Vec::from_iter(links.map(|link| link.to_string_lossy().into_owned()));
    let table = ["tcp", "tcp6"]
        .map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default())
        .concat();
    let rows = table.lines().map(|row| Vec::from_iter(row.split_whitespace()));
    rows.filter(|row| row[3] == "0A" && sockets.contains(&format!("socket:[{}]", row[9]))).count()
}

/// Reads the QR code on the screen, as a phone would.
fn scan(desktop: &Desktop) -> Option<String> {
    let pixels =
        Vec::from_iter(desktop.screen.pixels([0, 0, 1280, 800]).into_iter().map(|[_, green, _, _]| green));
    let path = desktop.home.path("screen.png");
    image::save_buffer(&path, &pixels, 1280, 800, image::ColorType::L8).unwrap();
    let output = Command::new("zbarimg").args(["--quiet", "--raw", "--nodbus"]).arg(path).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().into())
}

#[test]
fn two_windows_and_a_browser_draw_together() {
    let [first, second] = [(); 2].map(|()| Desktop::new());
    let mut host = first.open(&[BOARD, "--listen", "127.0.0.1:0"]);
    assert_eq!(listening_ports(host.id()), 0);
    first.screen.keys("Ctrl+Alt+S");
    until("the view link's code shows", || scan(&first).is_some());
    assert_eq!(listening_ports(host.id()), 1);
    let view_link = scan(&first);
    first.click(683.0, 226.0);
    until("the edit link's code shows", || scan(&first).is_some_and(|link| Some(link) != view_link));
    let link = scan(&first).unwrap();
    first.screen.keys("Escape");

    let _guest = second.open(&["join", &link]);
    until("the guest has joined", || second.screen.title().starts_with("board"));
    let browser = join_in_browser(&link, 1280, 800);
    browser.until("document.getElementById('count').textContent === '3 people'");
    let until_everywhere = |x, y, is_inked| {
        for desktop in [&first, &second] {
            if is_inked { desktop.until_inked(x, y) } else { desktop.until_blank(x, y) }
        }
        browser.until_ink(x, y, is_inked);
    };

    first.mouse.move_to((400.0, 300.0));
    first.mouse.press(1);
    line((400.0, 300.0), (800.0, 300.0)).into_iter().for_each(|point| first.mouse.move_to(point));
    until_everywhere(600, 300, true);
    first.mouse.release(1);
    second.pen.write(&line((400.0, 400.0), (800.0, 400.0)), |_| 0.8);
    until_everywhere(600, 400, true);
    browser.drag("pen", &[&[(400, 500, 0.5), (500, 500, 0.6), (600, 500, 0.8), (800, 500, 0.9)]]);
    until_everywhere(600, 500, true);
    let pressures = Vec::from_iter(points_of(&first.until_saved(BOARD, 3)[2]).iter().map(|point| point[2]));
    assert_eq!(pressures, [0.5, 0.6, 0.8, 0.9]);

    browser.click("eraser");
    browser.drag("mouse", &[&[(600, 380, 0.5), (600, 420, 0.5)]]);
    until_everywhere(500, 400, false);
    browser.click("undo");
    until_everywhere(500, 400, true);
    browser.click("undo");
    until_everywhere(500, 500, false);
    assert_eq!(browser.errors(), json!([]));

    first.until_saved(BOARD, 2);
    host.signal(libc::SIGKILL);
    host.wait();
    browser.click("pen");
    browser.drag("mouse", &[&level_line(400, 800, 600)]);
    second.mouse.drag(1, &line((400.0, 650.0), (800.0, 650.0)));
    let _again = Host::start(&first.home, BOARD, None);
    first.until_saved(BOARD, 4);
    second.until_inked(600, 600);
    browser.until_ink(600, 650, true);
}

#[test]
fn a_phone_sees_pages_and_formulas_and_adds_notes_and_text() {
    for has_relay in [false, true] {
        let home = Home::new();
        home.succeed(&["convert", PDF, "pages.json"]);
        let mut board: serde_json::Value =
            serde_json::from_slice(&fs::read(home.path("pages.json")).unwrap()).unwrap();
        let items = board["items"].as_array_mut().unwrap();
        items.truncate(1);
        items.push(json!({ "kind": "formula", "tex": r"\rule{3em}{3em}", "color": "#ff0000", "position": [100, 300] }));
        fs::write(home.path("pages.json"), board.to_string()).unwrap();
        home.succeed(&["convert", "pages.json", BOARD]);
        let Room { host, home, _relay } = &Room::open(home, has_relay);

        let browser = join_in_browser(&host.edit, 400, 800);
        let count = |test: &str| {
            format!(
                "[...new Uint32Array(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 400, 800).data.buffer)]
                    .filter((pixel) => {test}).length"
            )
        };
        let (red, dark) = (count("pixel === 0xff0000ff"), count("(pixel & 0xff) < 160"));
        browser.until(&format!("{red} > 100 && {dark} > 20"));
        let before = browser.evaluate(&red);
        browser.drag("touch", &[&level_line(180, 170, 400), &level_line(220, 240, 400)]);
        browser.until(&format!("{red} !== {before}"));

        let markup = "<img src=x onerror=alert(1)>";
        for (tool, y) in [("note", 300), ("text", 600)] {
            browser.click(tool);
            browser.drag("touch", &[&[(120, y, 0.5)]]);
            browser.until("document.activeElement.tagName === 'TEXTAREA'");
            browser.keys(&format!("{markup}{ESCAPE}"));
        }
        let items = until_items(home, BOARD, 4);
        assert_eq!(
            [&items[2]["kind"], &items[2]["text"], &items[3]["kind"], &items[3]["text"]],
            ["note", markup, "text", markup]
        );

        let mut other = RawClient::join(&host.edit);
        other.send_presence(&json!({ "name": markup, "cursor": [0, 0] }));
        browser.until(&format!("document.getElementById('people').textContent.includes({})", json!(markup)));
        assert_eq!(browser.evaluate("document.images.length"), 0);

        // The copy is taken from the link that the page would have the browser download.
        browser.evaluate("void (window.blobs = new Map(), window.makeUrl = URL.createObjectURL)");
        browser.evaluate(
            "void (URL.createObjectURL = (blob) => [...blobs.set(makeUrl(blob), blob).keys()].at(-1))",
        );
        browser.evaluate("void (HTMLAnchorElement.prototype.click = function () { window.copy = blobs.get(this.href).text(); })");
        browser.click("save");
        browser.until("window.copy !== undefined");
        fs::write(home.path("copy.json"), browser.evaluate("window.copy").as_str().unwrap()).unwrap();
        assert_eq!(home.items("copy.json"), home.items(BOARD));
    }
}
