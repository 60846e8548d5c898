//! Reads the screen and works the keyboard and window manager, whichever program is running.

use x11rb::connection::Connection;
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt as _, ImageFormat, PropMode, Window};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Left, top, width and height.
pub type Area = [i32; 4];

const NAMED_KEYS: [(&str, u32); 8] = [
    ("Ctrl", 0xffe3),
    ("Shift", 0xffe1),
    ("Alt", 0xffe9),
    ("Enter", 0xff0d),
    ("Escape", 0xff1b),
    ("Delete", 0xffff),
    ("Space", 0x20),
    ("Down", 0xff54),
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
        let (root, first, last) =
            (x.setup().roots[screen].root, x.setup().min_keycode, x.setup().max_keycode);
        let map = x.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let keys = (first..=last)
            .zip(map.keysyms.chunks(map.keysyms_per_keycode.into()).map(|symbols| [symbols[0], symbols[1]]))
            .collect();
        Self { x, root, keys }
    }

    /// Blue, green, red and a spare byte, row by row.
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

    /// The number of dark pixels.
    pub fn ink(&self, area: Area) -> usize {
        self.pixels(area).iter().filter(|[blue, green, red, _]| *blue.max(green).max(red) < 128).count()
    }

    pub fn is_inked(&self, x: i32, y: i32) -> bool {
        self.ink([x - 2, y - 2, 5, 5]) > 0
    }

    pub fn hold(&self, key: &str, down: bool) {
        let function = key
            .strip_prefix('F')
            .and_then(|number| number.parse::<u32>().ok())
            .map(|number| BEFORE_F1 + number);
        let named = NAMED_KEYS.iter().find(|(name, _)| *name == key).map(|(_, symbol)| *symbol);
        let symbol = named.or(function).unwrap_or_else(|| key.as_bytes()[0].to_ascii_lowercase().into());
        let (code, _) = self.keys.iter().find(|(_, symbols)| symbols.contains(&symbol)).unwrap();
        let kind = if down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT };
        // X stamps events in milliseconds, so a key needs one to itself to have a place among them.
        let pause = || std::thread::sleep(std::time::Duration::from_millis(2));
        pause();
        self.x.xtest_fake_input(kind, *code, 0, self.root, 0, 0, 0).unwrap().check().unwrap();
        pause();
    }

    /// Turns the server's own wheel, which has no smooth axis, one notch up.
    pub fn wheel_up(&self) {
        for kind in [xproto::BUTTON_PRESS_EVENT, xproto::BUTTON_RELEASE_EVENT] {
            self.x.xtest_fake_input(kind, 4, 0, self.root, 0, 0, 0).unwrap().check().unwrap();
        }
    }

    /// Chords such as `Ctrl+Z`, separated by spaces.
    pub fn keys(&self, chords: &str) {
        for chord in chords.split(' ') {
            chord.split('+').for_each(|key| self.hold(key, true));
            chord.rsplit('+').for_each(|key| self.hold(key, false));
        }
    }

    /// Of characters that need no Shift.
    pub fn type_text(&self, text: &str) {
        text.chars().for_each(|character| self.keys(&character.to_string()));
    }

    pub fn has_window_manager(&self) -> bool {
        !self.property(self.root, "_NET_SUPPORTING_WM_CHECK").is_empty()
    }

    fn active_window(&self) -> Option<Window> {
        Some(u32::from_ne_bytes(*self.property(self.root, "_NET_ACTIVE_WINDOW").first_chunk()?))
            .filter(|&window| window != 0)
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
        self.x.configure_window(self.active_window().unwrap(), &size).unwrap().check().unwrap();
    }

    /// As the close button does.
    pub fn close_window(&self) {
        let message = xproto::ClientMessageEvent::new(
            32,
            self.active_window().unwrap(),
            self.atom("_NET_CLOSE_WINDOW"),
            [0u32; 5],
        );
        self.x
            .send_event(false, self.root, xproto::EventMask::SUBSTRUCTURE_REDIRECT, message)
            .unwrap()
            .check()
            .unwrap();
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

    /// The device cannot be used again.
    pub fn unplug(&self, name: &str) {
        let (enabled, no) = (self.atom("Device Enabled"), xinput::XIChangePropertyAux::Data8(vec![0]));
        let changed = self.x.xinput_xi_change_property(
            self.device(name),
            PropMode::REPLACE,
            enabled,
            AtomEnum::INTEGER.into(),
            1,
            &no,
        );
        changed.unwrap().check().unwrap();
    }

    /// The server's devices are fixed, but one that joins the pointer is announced as a new one is.
    pub fn attach(&self, name: &str, attached: bool) {
        use xinput::{
            HierarchyChangeData as Data, HierarchyChangeDataAttachSlave, HierarchyChangeDataDetachSlave,
        };
        let (deviceid, master) = (self.device(name), self.device("Virtual core pointer"));
        let data = if attached {
            Data::AttachSlave(HierarchyChangeDataAttachSlave { deviceid, master })
        } else {
            Data::DetachSlave(HierarchyChangeDataDetachSlave { deviceid })
        };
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
