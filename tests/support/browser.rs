//! Drives a headless Chromium through its WebDriver server.

use serde_json::{Value, json};

use super::{Home, Program, until};

pub struct Browser {
    session: String,
    _driver: Program,
    _home: Home,
}

impl Browser {
    pub fn start(width: u32, height: u32) -> Self {
        let home = Home::new();
        let driver = Program::start(
            home.command("/usr/bin/chromedriver").env("PATH", "/usr/bin:/bin").arg("--port=0"),
        );
        let port =
            || driver.output().split("successfully on port ").nth(1)?.split_once('.')?.0.parse::<u16>().ok();
        until("the browser's driver starts", || port().is_some());
        let mut arguments = Vec::from_iter(
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
             --disable-component-update --disable-sync --mute-audio"
                .split(' '),
        );
        // SAFETY: this takes no arguments, and cannot fail.
        if unsafe { libc::geteuid() } == 0 {
            arguments.push("--no-sandbox");
        }
        let screen = json!({ "deviceMetrics": { "width": width, "height": height, "pixelRatio": 1, "mobile": false, "touch": false } });
        let options = json!({ "goog:chromeOptions": { "args": arguments, "mobileEmulation": screen } });
        let url = format!("http://127.0.0.1:{}/session", port().unwrap());
        let session = post(&url, &json!({ "capabilities": { "alwaysMatch": options } }));
        Self {
            session: format!("{url}/{}", session["sessionId"].as_str().unwrap()),
            _driver: driver,
            _home: home,
        }
    }

    pub fn open(&self, url: &str) {
        self.send("url", json!({ "url": url }));
    }

    /// Returns the value of a JavaScript expression, or of the promise that it gives.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.send("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Waits until a JavaScript expression is true.
    #[track_caller]
    pub fn until(&self, expression: &str) {
        until(expression, || self.evaluate(expression) == true);
    }

    /// Waits until the canvas has a dark pixel near a place, or until it has none.
    #[track_caller]
    pub fn until_ink(&self, x: i32, y: i32, is_inked: bool) {
        let pixels = format!(
            "document.querySelector('canvas').getContext('2d').getImageData({x} - 3, {y} - 3, 7, 7).data"
        );
        self.until(&format!("{pixels}.some((value) => value < 100) === {is_inked}"));
    }

    /// Presses and releases each key. WebDriver has characters of its own for those that type none.
    pub fn keys(&self, keys: &str) {
        let press = |key: char| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.act(
            json!([{ "type": "key", "id": "keys", "actions": Vec::from_iter(keys.chars().flat_map(press)) }]),
        );
    }

    /// Drags a `"mouse"`, a `"pen"` or a `"touch"` along each path at once. A point is x, y and pressure.
    pub fn drag(&self, kind: &str, paths: &[&[(i32, i32, f64)]]) {
        let source = |(index, path): (usize, &&[(i32, i32, f64)])| {
            let mut actions = Vec::from_iter(path.iter().map(|(x, y, pressure)| {
                json!({ "type": "pointerMove", "x": x, "y": y, "pressure": pressure, "duration": 0 })
            }));
            actions.insert(1, json!({ "type": "pointerDown", "button": 0, "pressure": path[0].2 }));
            actions.push(json!({ "type": "pointerUp", "button": 0 }));
            json!({ "type": "pointer", "id": format!("{kind}{index}"), "parameters": { "pointerType": kind }, "actions": actions })
        };
        self.act(paths.iter().enumerate().map(source).collect());
    }

    pub fn click(&self, id: &str) {
        let found = self.send("element", json!({ "using": "css selector", "value": format!("#{id}") }));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("element/{element}/click"), json!({}));
    }

    /// Returns what the page has logged as errors, which includes whatever it failed to load.
    pub fn errors(&self) -> Value {
        let log = self.send("se/log", json!({ "type": "browser" }));
        log.as_array().unwrap().iter().filter(|line| line["level"] == "SEVERE").cloned().collect()
    }

    fn act(&self, sources: Value) {
        self.send("actions", json!({ "actions": sources }));
    }

    #[track_caller]
    fn send(&self, command: &str, body: Value) -> Value {
        post(&format!("{}/{command}", self.session), &body)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).call();
    }
}

#[track_caller]
fn post(url: &str, body: &Value) -> Value {
    let request = ureq::post(url).config().http_status_as_error(false).proxy(None).build();
    let mut response = request.content_type("application/json").send(body.to_string()).unwrap();
    let mut answer: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
    assert!(response.status().is_success(), "{url}: {answer}");
    answer["value"].take()
}
