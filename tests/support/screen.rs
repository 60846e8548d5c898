//! Reads the screen and controls the keyboard and window manager, whichever program is running.

use x11rb::connection::Connection;
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt as _, ImageFormat, PropMode, Window};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::until;

/// An area of the screen, as its left, top, width and height.
pub type Area = [i32; 4];

const NAMED_KEYS: [(&str, u32); 10] = [
    ("Ctrl", 0xffe3),
    ("Shift", 0xffe1),
    ("Alt", 0xffe9),
    ("Enter", 0xff0d),
    ("Escape", 0xff1b),
    ("Delete", 0xffff),
    ("Space", 0x20),
    ("Down", 0xff54),
    ("PageDown", 0xff56),
    ("End", 0xff57),
];
const BEFORE_F1: u32 = 0xffbd;

pub struct Screen {
    x: RustConnection,
    root: Window,
    /// Each key's code, with its symbols without and with Shift.
    keys: Vec<(u8, [u32; 2])>,
}

impl Screen {
    pub fn connect(display: &str) -> Self {
        let (x, screen) = RustConnection::connect(Some(display)).unwrap();
        let root = x.setup().roots[screen].root;
        let first = x.setup().min_keycode;
        let last = x.setup().max_keycode;
        let map = x.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let keys = (first..=last)
            .zip(map.keysyms.chunks(map.keysyms_per_keycode.into()).map(|symbols| [symbols[0], symbols[1]]))
            .collect();
        Self { x, root, keys }
    }

    /// Returns the pixels row by row, each as blue, green, red and an unused byte.
    pub fn pixels(&self, [x, y, width, height]: Area) -> Vec<[u8; 4]> {
        let image = self.x.get_image(
            ImageFormat::Z_PIXMAP,
            self.root,
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            !0,
        );
        image.unwrap().reply().unwrap().data.as_chunks().0.to_vec()
    }

    /// Returns the number of dark pixels in `area`.
    pub fn ink(&self, area: Area) -> usize {
        self.pixels(area).iter().filter(|[blue, green, red, _]| *blue.max(green).max(red) < 128).count()
    }

    pub fn is_inked(&self, x: i32, y: i32) -> bool {
        self.ink([x - 2, y - 2, 5, 5]) > 0
    }

    pub fn press(&self, key: &str) {
        self.send_key(key, xproto::KEY_PRESS_EVENT);
    }

    pub fn release(&self, key: &str) {
        self.send_key(key, xproto::KEY_RELEASE_EVENT);
    }

    /// Presses and releases a key with no pause, for when the response is timed.
    pub fn tap(&self, key: &str) {
        for kind in [xproto::KEY_PRESS_EVENT, xproto::KEY_RELEASE_EVENT] {
            self.send_key_now(key, kind);
        }
    }

    fn send_key(&self, key: &str, kind: u8) {
        // X stamps events in milliseconds, so a key needs its own millisecond for its order to be known.
        let pause = || std::thread::sleep(std::time::Duration::from_millis(2));
        pause();
        self.send_key_now(key, kind);
        pause();
    }

    fn send_key_now(&self, key: &str, kind: u8) {
        let function = key
            .strip_prefix('F')
            .and_then(|number| number.parse::<u32>().ok())
            .map(|number| BEFORE_F1 + number);
        let named = NAMED_KEYS.iter().find(|(name, _)| *name == key).map(|(_, symbol)| *symbol);
        let symbol = named.or(function).unwrap_or_else(|| key.as_bytes()[0].to_ascii_lowercase().into());
        let (code, _) = self.keys.iter().find(|(_, symbols)| symbols.contains(&symbol)).unwrap();
        self.x.xtest_fake_input(kind, *code, 0, self.root, 0, 0, 0).unwrap().check().unwrap();
    }

    /// Turns the server's own wheel, which has no smooth axis, up by one notch.
    pub fn wheel_up(&self) {
        for kind in [xproto::BUTTON_PRESS_EVENT, xproto::BUTTON_RELEASE_EVENT] {
            self.x.xtest_fake_input(kind, 4, 0, self.root, 0, 0, 0).unwrap().check().unwrap();
        }
    }

    /// Presses and releases chords such as `Ctrl+Z`, which are separated by spaces.
    pub fn keys(&self, chords: &str) {
        for chord in chords.split(' ') {
            for key in chord.split('+') {
                self.press(key);
            }
            for key in chord.rsplit('+') {
                self.release(key);
            }
        }
    }

    /// Types text whose characters need no Shift.
    pub fn type_text(&self, text: &str) {
        for character in text.chars() {
            self.keys(&character.to_string().replace(' ', "Space"));
        }
    }

    pub fn has_window_manager(&self) -> bool {
        !self.property(self.root, "_NET_SUPPORTING_WM_CHECK").is_empty()
    }

    fn active_window(&self) -> Option<Window> {
        Some(u32::from_ne_bytes(*self.property(self.root, "_NET_ACTIVE_WINDOW").first_chunk()?))
            .filter(|&window| window != 0)
    }

    /// Returns the active window, waiting if the window manager is in the middle of moving the focus.
    fn wait_for_active_window(&self) -> Window {
        let mut window = None;
        until("a window is active", || {
            window = self.active_window();
            window.is_some()
        });
        window.unwrap()
    }

    pub fn active_process(&self) -> Option<i32> {
        Some(i32::from_ne_bytes(*self.property(self.active_window()?, "_NET_WM_PID").first_chunk()?))
    }

    pub fn title(&self) -> String {
        self.active_window()
            .map(|window| String::from_utf8_lossy(&self.property(window, "_NET_WM_NAME")).into())
            .unwrap_or_default()
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = xproto::ConfigureWindowAux::new().width(width).height(height);
        self.x.configure_window(self.wait_for_active_window(), &size).unwrap().check().unwrap();
    }

    /// Moves and resizes the active window.
    pub fn place(&self, [x, y, width, height]: Area) {
        let place = xproto::ConfigureWindowAux::new().x(x).y(y).width(width as u32).height(height as u32);
        self.x.configure_window(self.wait_for_active_window(), &place).unwrap().check().unwrap();
    }

    /// Takes the keyboard focus from the active window, and gives it back.
    pub fn interrupt_focus(&self) {
        for window in [self.root, self.wait_for_active_window()] {
            self.x
                .set_input_focus(xproto::InputFocus::PARENT, window, x11rb::CURRENT_TIME)
                .unwrap()
                .check()
                .unwrap();
        }
    }

    /// Asks the active window to close, as its close button does.
    pub fn close_window(&self) {
        let message = xproto::ClientMessageEvent::new(
            32,
            self.wait_for_active_window(),
            self.atom("_NET_CLOSE_WINDOW"),
            [0u32; 5],
        );
        self.x
            .send_event(false, self.root, xproto::EventMask::SUBSTRUCTURE_REDIRECT, message)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Makes the server drop the connection of the active window's program, as `xkill` does.
    pub fn kill_client(&self) {
        self.x.kill_client(self.wait_for_active_window()).unwrap().check().unwrap();
    }

    /// Destroys the active window without asking its program.
    pub fn destroy_window(&self) {
        self.x.destroy_window(self.wait_for_active_window()).unwrap().check().unwrap();
    }

    pub fn set_dpi(&self, dpi: u32) {
        let resources = format!("Xft.dpi:\t{dpi}\n");
        let changed = self.x.change_property8(
            PropMode::REPLACE,
            self.root,
            AtomEnum::RESOURCE_MANAGER,
            AtomEnum::STRING,
            resources.as_bytes(),
        );
        changed.unwrap().check().unwrap();
    }

    /// Disables a device, which cannot be used again afterwards.
    pub fn unplug(&self, name: &str) {
        let enabled = self.atom("Device Enabled");
        let off = xinput::XIChangePropertyAux::Data8(vec![0]);
        let changed = self.x.xinput_xi_change_property(
            self.device(name),
            PropMode::REPLACE,
            enabled,
            AtomEnum::INTEGER.into(),
            1,
            &off,
        );
        changed.unwrap().check().unwrap();
    }

    /// Attaches a device to the pointer. The server's devices are fixed, but this is announced like a
    /// newly plugged one.
    pub fn attach(&self, name: &str) {
        let change = xinput::HierarchyChangeDataAttachSlave {
            deviceid: self.device(name),
            master: self.device("Virtual core pointer"),
        };
        self.change_hierarchy(xinput::HierarchyChangeData::AttachSlave(change));
    }

    pub fn detach(&self, name: &str) {
        let change = xinput::HierarchyChangeDataDetachSlave { deviceid: self.device(name) };
        self.change_hierarchy(xinput::HierarchyChangeData::DetachSlave(change));
    }

    fn change_hierarchy(&self, data: xinput::HierarchyChangeData) {
        self.x
            .xinput_xi_change_hierarchy(&[xinput::HierarchyChange { len: 2, data }])
            .unwrap()
            .check()
            .unwrap();
    }

    fn device(&self, name: &str) -> u16 {
        let devices = self.x.xinput_xi_query_device(xinput::Device::ALL).unwrap().reply().unwrap().infos;
        devices.iter().find(|device| device.name == name.as_bytes()).unwrap().deviceid
    }

    fn atom(&self, name: &str) -> Atom {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn property(&self, window: Window, name: &str) -> Vec<u8> {
        let reply =
            self.x.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024).unwrap().reply();
        reply.map(|reply| reply.value).unwrap_or_default()
    }
}
