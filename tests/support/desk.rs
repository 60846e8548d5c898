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

/// Xorg, since Xvfb has no pens, with a window manager for focus. Windows have no frames, so one that
/// fills the screen has the screen's coordinates.
pub struct Desk {
    pub mouse: Device,
    pub pen: Device,
    pub eraser: Device,
    pub touchscreen: Device,
    pub trackpad: Device,
    pub screen: Screen,
    _window_manager: Program,
    _server: Program,
    pub home: Home,
}

impl Desk {
    /// The size of Inkfield's own window.
    pub fn new() -> Self {
        Self::start(1280, 800, false)
    }

    pub fn start(width: u32, height: u32, maximise: bool) -> Self {
        let mut home = Home::new();
        fs::write(home.path("xorg.conf"), server_config(&home, width, height)).unwrap();
        // With no mouse bindings it grabs no click, during which the server would merge samples.
        let rule = format!(
            "<decor>no</decor><focus>yes</focus><maximized>{}</maximized>",
            if maximise { "yes" } else { "no" }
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
            _server: server,
            home,
        }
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
        let (socket, pressure) = (home.path(name), kind.ends_with("Proximity"));
        format!(
            "Section \"InputDevice\"\nIdentifier \"{name}\"\nDriver \"inputtest\"\nOption \"SocketPath\" {socket:?}\n\
             Option \"DeviceType\" \"{kind}\"\nOption \"PointerHasPressure\" \"{pressure}\"\nEndSection\n"
        )
    };
    let (devices, uses) =
        (DEVICES.map(device).concat(), DEVICES.map(|(name, _)| format!("InputDevice \"{name}\"\n")).concat());
    // Timings for 120 Hz.
    let (across, down) = (width + 280, height + 45);
    let clock = f64::from(across * down) * 120e-6;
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
            Modeline "mode" {clock:.2} {width} {} {} {across} {height} {} {} {down}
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
