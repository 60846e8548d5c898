//! A private desktop: an X server, a window manager and scripted input devices.

use std::fs;
use std::process::Command;

use super::device::Device;
use super::screen::Screen;
use super::{Home, Program, until};

/// Each device's name, which is also its socket's, and its kind.
const DEVICES: [(&str, &str); 5] = [
    ("mouse", "PointerAbsolute"),
    ("pen", "PointerAbsoluteProximity"),
    ("eraser", "PointerAbsoluteProximity"),
    ("touchscreen", "Touch"),
    ("trackpad", "PointerGesture"),
];

/// How the window manager sizes new windows.
#[derive(Clone, Copy, PartialEq)]
pub enum WindowSize {
    AsRequested,
    Maximised,
}

/// Runs Xorg, because Xvfb has no pens, and a window manager for focus. Windows have no decorations, so one
/// that fills the screen has the screen's coordinates.
pub struct Desktop {
    pub mouse: Device,
    pub pen: Device,
    pub eraser: Device,
    pub touchscreen: Device,
    pub trackpad: Device,
    pub screen: Screen,
    _window_manager: Program,
    server: Program,
    pub home: Home,
}

impl Desktop {
    /// Starts a desktop that is the size of Inkfield's default window.
    pub fn new() -> Self {
        Self::start(1280, 800, WindowSize::AsRequested)
    }

    pub fn start(width: u32, height: u32, window_size: WindowSize) -> Self {
        let mut home = Home::new();
        fs::write(home.path("xorg.conf"), server_config(&home, width, height)).unwrap();
        // Without mouse bindings, Openbox never grabs a click. The server would merge samples during a
        // grab.
        let rule = format!(
            "<decor>no</decor><focus>yes</focus><maximized>{}</maximized>",
            if window_size == WindowSize::Maximised { "yes" } else { "no" }
        );
        let rules = format!(
            "<mouse/><theme><keepBorder>no</keepBorder></theme><applications><application type='normal'>{rule}</application></applications>"
        );
        fs::write(
            home.path("openbox.xml"),
            format!("<openbox_config xmlns='http://openbox.org/3.4/rc'>{rules}</openbox_config>"),
        )
        .unwrap();

        let options = "-config xorg.conf -configdir server -logfile xorg.log -nolisten tcp -noreset -novtswitch -sharevts -displayfd 1";
        fs::create_dir(home.path("server")).unwrap();
        let server = Program::start(home.command("/usr/lib/xorg/Xorg").args(options.split(' ')));
        let number = || {
            server
                .output()
                .split_inclusive('\n')
                .find_map(|line| line.strip_suffix('\n')?.parse::<u32>().ok())
        };
        until("the X server starts", || number().is_some());
        let display = home.display.insert(format!(":{}", number().unwrap())).clone();

        let [mouse, pen, eraser, touchscreen, trackpad] =
            DEVICES.map(|(name, _)| Device::connect(&home.path(name), (width.into(), height.into())));
        let screen = Screen::connect(&display);
        let window_manager =
            Program::start(home.command("/usr/bin/openbox").args(["--config-file", "openbox.xml"]));
        until("the window manager starts", || screen.has_window_manager());
        Self {
            mouse,
            pen,
            eraser,
            touchscreen,
            trackpad,
            screen,
            _window_manager: window_manager,
            server,
            home,
        }
    }

    /// Kills the X server, as a crash would. The screen and the devices cannot be used afterwards.
    pub fn kill_server(&mut self) {
        self.server.signal(libc::SIGKILL);
        self.server.wait();
    }

    pub fn open(&self, arguments: &[&str]) -> Program {
        self.open_with(&mut self.home.inkfield(arguments))
    }

    /// Starts Inkfield, and waits until its window has the keyboard and shows its toolbar.
    pub fn open_with(&self, command: &mut Command) -> Program {
        let mut program = Program::start(command);
        until("the window shows", || {
            assert!(program.is_running(), "it ended: {}", program.output());
            let is_in_front = self.screen.active_process() == Some(program.id())
                && self.screen.title().ends_with("– Inkfield");
            is_in_front && (1..1000).contains(&self.screen.ink([16, 16, 72, 72]))
        });
        program
    }
}

fn server_config(home: &Home, width: u32, height: u32) -> String {
    let device = |(name, kind): (&str, &str)| {
        let socket = home.path(name);
        let pressure = kind.ends_with("Proximity");
        format!(
            "Section \"InputDevice\"\nIdentifier \"{name}\"\nDriver \"inputtest\"\nOption \"SocketPath\" {socket:?}\n\
             Option \"DeviceType\" \"{kind}\"\nOption \"PointerHasPressure\" \"{pressure}\"\nEndSection\n"
        )
    };
    let devices = DEVICES.map(device).concat();
    let uses = DEVICES.map(|(name, _)| format!("InputDevice \"{name}\"\n")).concat();
    // These timings give a refresh rate of 120 Hz, or the most that the driver's 300 MHz allow.
    let total_width = width + 280;
    let total_height = height + 45;
    let clock = (f64::from(total_width * total_height) * 120e-6).min(299.0);
    format!(
        r#"Section "ServerFlags"
            Option "AutoAddDevices" "false"
            Option "AutoAddGPU" "false"
        EndSection
        Section "Device"
            Identifier "card"
            Driver "dummy"
            VideoRam 65536
        EndSection
        Section "Monitor"
            Identifier "monitor"
            HorizSync 1-500
            VertRefresh 1-500
            Modeline "mode" {clock:.2} {width} {} {} {total_width} {height} {} {} {total_height}
        EndSection
        Section "Screen"
            Identifier "screen"
            Device "card"
            Monitor "monitor"
            DefaultDepth 24
            SubSection "Display"
                Modes "mode"
                Virtual {width} {height}
            EndSubSection
        EndSection
        {devices}
        Section "ServerLayout"
            Identifier "layout"
            Screen "screen"
            {uses}
        EndSection
        "#,
        width + 80,
        width + 120,
        height + 4,
        height + 9,
    )
}
