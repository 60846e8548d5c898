//! Reads pointer input through XInput 2 and translates it into the application's events.

use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::time::Instant;

use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use sdl2::sys;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xinput::{
    self, ButtonPressEvent, ConnectionExt as _, EventMask, Fp1616, ModifierInfo, NotifyDetail, NotifyMode,
    XIEventMask,
};
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, ModMask, Window};
use x11rb::rust_connection::RustConnection;

use super::devices::{self, Atoms, InputDevice};
use super::error::X11Error;
use super::handles::{self, SdlConnection};
use super::hidden_window;
use crate::app::Event;
use crate::input::{Button, Device, Input, Modifiers, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;
use crate::platform::pointer_source::{EventDetails, PointerSource, Stamp};
use crate::platform::queue::{EventQueue, WindowChange};

/// The mask for pinch begin, update and end. `x11rb` has no names for the gestures of XInput 2.4.
const PINCH_EVENTS: u32 = 0b111 << 27;

#[derive(Clone, Copy)]
enum PointerAction {
    Press,
    Move,
    Release,
}

pub struct XInput {
    connection: Arc<RustConnection>,
    sdl_connection: Option<SdlConnection>,
    window: Window,
    window_size: (u32, u32),
    /// A hidden window that is used to ask for the server's time.
    clock_window: Window,
    /// The times at which the last such request was sent and answered.
    round_trip: (Instant, Instant),
    atoms: Atoms,
    devices: FxHashMap<u16, InputDevice>,
    last_device: u16,
    pinch_scale: f64,
    desktop_scale: Option<f64>,
    chosen_scale: Option<f64>,
    queue: EventQueue,
    /// Tells the thread that watches the socket to start watching again.
    resume_watching: SyncSender<()>,
}

/// Returns the desktop's scale, which is `Xft.dpi` divided by 96.
pub fn desktop_scale() -> Option<f64> {
    read_scale(&RustConnection::connect(None).ok()?.0)
}

fn read_scale(connection: &RustConnection) -> Option<f64> {
    let resources = x11rb::resource_manager::new_from_resource_manager(connection).ok()??;
    let dpi: f64 = resources.get_value("Xft.dpi", "").ok()??;
    Some(dpi / 96.0).filter(|scale| (0.5..=8.0).contains(scale))
}

impl XInput {
    pub fn connect(sdl_window: &sdl2::video::Window, waker: Waker) -> Result<Self, X11Error> {
        let (connection, screen) = RustConnection::connect(None)?;
        let reply = connection.xinput_xi_query_version(2, 4)?.reply()?;
        let version = (reply.major_version, reply.minor_version);
        if version < (2, 2) {
            return Err(X11Error::OldXInput { major: version.0, minor: version.1 });
        }

        handles::report_x_events(sdl_window.subsystem());
        let window = handles::window_id(sdl_window).ok_or(X11Error::NoWindowId)?;
        let root = connection.setup().roots[screen].root;
        let clock_window = hidden_window::create(&connection, screen, xproto::EventMask::PROPERTY_CHANGE)?;
        request_time(&connection, clock_window)?;
        let stamp = loop {
            if let XEvent::PropertyNotify(event) = connection.wait_for_event()? {
                break event.time;
            }
        };
        let now = Instant::now();
        let mut queue = EventQueue::new(stamp, now);
        // The first report of the window's size goes before any input.
        queue.mark(WindowChange::Resized);

        let pointer = XIEventMask::BUTTON_PRESS
            | XIEventMask::BUTTON_RELEASE
            | XIEventMask::MOTION
            | XIEventMask::ENTER
            | XIEventMask::LEAVE
            | XIEventMask::FOCUS_OUT;
        let touch = XIEventMask::TOUCH_BEGIN | XIEventMask::TOUCH_UPDATE | XIEventMask::TOUCH_END;
        let pinch = XIEventMask::from(if version >= (2, 4) { PINCH_EVENTS } else { 0 });
        let select = |window, devices: xinput::Device, mask| {
            connection
                .xinput_xi_select_events(window, &[EventMask { deviceid: devices.into(), mask: vec![mask] }])
                .map(|cookie| cookie.check())
        };
        select(window, xinput::Device::ALL_MASTER, pointer | pinch)??;
        let sdl_connection = SdlConnection::of(sdl_window);
        if let Some(sdl_connection) = &sdl_connection {
            // Only one client may receive a window's touches, and SDL2 subscribes whatever its hints say.
            sdl_connection.unsubscribe(window);
            // It also asks for all raw motion, so moving the mouse anywhere would wake a resting loop.
            sdl_connection.unsubscribe(root);
        }
        if let Err(error) = select(window, xinput::Device::ALL_MASTER, pointer | pinch | touch)? {
            log::warn!("touch screens cannot be used: {error}");
        }
        select(root, xinput::Device::ALL, XIEventMask::HIERARCHY)??;
        for (window, mask) in
            [(root, xproto::EventMask::PROPERTY_CHANGE), (window, xproto::EventMask::STRUCTURE_NOTIFY)]
        {
            connection.change_window_attributes(
                window,
                &xproto::ChangeWindowAttributesAux::new().event_mask(mask),
            )?;
        }

        let atoms = Atoms::new(&connection)?.reply()?;
        let connection = Arc::new(connection);
        let mut input = Self {
            sdl_connection,
            window,
            window_size: sdl_window.size(),
            clock_window,
            round_trip: (now, now),
            atoms,
            devices: FxHashMap::default(),
            last_device: 0,
            pinch_scale: 1.0,
            desktop_scale: read_scale(&connection),
            chosen_scale: None,
            queue,
            resume_watching: watch_socket(connection.clone(), waker),
            connection,
        };
        input.refresh_devices()?;
        Ok(input)
    }

    /// Lists the devices again, and returns the kinds of those that have been unplugged.
    fn refresh_devices(&mut self) -> Result<Vec<Device>, X11Error> {
        let mut old = std::mem::replace(&mut self.devices, devices::list(&self.connection, &self.atoms)?);
        for (id, device) in &mut self.devices {
            match old.remove_entry(id) {
                // A pen in the middle of a stroke keeps its pressure when something else is plugged in.
                Some((_, known)) if known.name == device.name => *device = known,
                replaced => old.extend(replaced),
            }
        }
        for (&id, _) in self.devices.iter().filter(|(_, device)| device.kind.is_pen()) {
            if let Err(error) = self.select_proximity(id) {
                log::debug!("no proximity events from device {id}: {error}");
            }
        }
        Ok(old.into_values().map(|unplugged| unplugged.kind).collect())
    }

    /// Subscribes to a pen's proximity events, which only XInput 1 has.
    fn select_proximity(&self, id: u16) -> Result<(), X11Error> {
        let short_id = u8::try_from(id).map_err(|_| X11Error::DeviceIdTooLarge(id))?;
        let device = self.connection.xinput_open_device(short_id)?.reply()?;
        let proximity =
            device.class_info.iter().filter(|class| class.class_id == xinput::InputClass::PROXIMITY);
        let events = proximity.flat_map(|class| {
            [0, 1].map(|offset| u32::from(id) << 8 | (u32::from(class.event_type_base) + offset))
        });
        Ok(self
            .connection
            .xinput_select_extension_event(self.window, &events.collect::<Vec<_>>())?
            .check()?)
    }

    fn handle(&mut self, event: XEvent) {
        match event {
            XEvent::XinputMotion(event) => self.handle_pointer(&event, PointerAction::Move),
            XEvent::XinputButtonPress(event) => self.handle_pointer(&event, PointerAction::Press),
            XEvent::XinputButtonRelease(event) => self.handle_pointer(&event, PointerAction::Release),
            XEvent::XinputTouchBegin(event) => self.handle_touch(&event, TouchPhase::Down),
            XEvent::XinputTouchUpdate(event) => self.handle_touch(&event, TouchPhase::Move),
            XEvent::XinputTouchEnd(event) => self.handle_touch(&event, TouchPhase::Up),
            XEvent::XinputGesturePinchBegin(_) => self.pinch_scale = 1.0,
            XEvent::XinputGesturePinchUpdate(event) if event.scale > 0 => {
                let total = from_fixed(event.scale);
                let pinch = Input::Pinch {
                    position: self.to_logical(event.event_x, event.event_y),
                    factor: total / std::mem::replace(&mut self.pinch_scale, total),
                    drift: self.to_logical(event.delta_x, event.delta_y),
                };
                self.set_device(event.time, event.sourceid);
                self.push(event.time, pinch);
            }
            XEvent::XinputProximityIn(event) => self.push(event.time, Input::PenNear(true)),
            XEvent::XinputProximityOut(event) => self.push(event.time, Input::PenNear(false)),
            XEvent::XinputEnter(_) => {
                for device in self.devices.values_mut() {
                    device.reset_scroll_totals();
                }
            }
            // The other modes mean that the window manager has grabbed a click.
            XEvent::XinputLeave(event) if event.mode == NotifyMode::NORMAL => {
                self.push(event.time, Input::PointerLeft);
            }
            // The core event that SDL receives has no time stamp. Like SDL, this ignores keyboard grabs.
            XEvent::XinputFocusOut(event)
                if [NotifyMode::NORMAL, NotifyMode::WHILE_GRABBED].contains(&event.mode)
                    && ![NotifyDetail::INFERIOR, NotifyDetail::POINTER].contains(&event.detail) =>
            {
                self.push(event.time, Input::FocusLost);
            }
            XEvent::XinputHierarchy(event) => match self.refresh_devices() {
                Ok(unplugged) => {
                    for kind in unplugged {
                        self.push(event.time, Input::Unplugged(kind));
                    }
                }
                Err(error) => log::warn!("cannot list input devices: {error}"),
            },
            XEvent::ConfigureNotify(event) => {
                let size = (event.width.into(), event.height.into());
                if std::mem::replace(&mut self.window_size, size) != size {
                    self.queue.mark(WindowChange::Resized);
                }
            }
            XEvent::UnmapNotify(_) => self.queue.mark(WindowChange::Hidden),
            XEvent::MapNotify(_) => self.queue.mark(WindowChange::Shown),
            XEvent::PropertyNotify(event) if event.window == self.clock_window => {
                let (requested, replied) = self.round_trip;
                self.queue.clock.calibrate(event.time, requested, replied);
            }
            XEvent::PropertyNotify(event) if event.atom == u32::from(AtomEnum::RESOURCE_MANAGER) => {
                self.desktop_scale = read_scale(&self.connection);
                self.queue.mark(WindowChange::Resized);
            }
            _ => {}
        }
    }

    fn handle_pointer(&mut self, event: &ButtonPressEvent, action: PointerAction) {
        let input = self.pointer_input(event, action);
        self.set_device(event.time, event.sourceid);
        if let Some(input) = input {
            self.push(event.time, input);
        }
    }

    fn handle_touch(&mut self, event: &xinput::TouchBeginEvent, phase: TouchPhase) {
        self.set_device(event.time, event.sourceid);
        if self.devices.get(&event.sourceid).is_some_and(|device| device.kind == Device::Finger) {
            let position = self.to_logical(event.event_x, event.event_y);
            self.push(event.time, Input::Touch { finger: event.detail.into(), phase, position });
        }
    }

    fn pointer_input(&mut self, event: &ButtonPressEvent, action: PointerAction) -> Option<Input> {
        let position = self.to_logical(event.event_x, event.event_y);
        let modifiers = modifiers(event.mods);
        let source = self.devices.entry(event.sourceid).or_default();
        let is_emulated = event.flags.contains(xinput::PointerEventFlags::POINTER_EMULATED);
        let scroll = |notches: DVec2| {
            let smooth = notches.distance(notches.round()) > 1e-6;
            Some(Input::Scroll { position, notches, smooth, modifiers })
        };
        let button = |number: u32| [Button::Left, Button::Middle, Button::Right][number as usize - 1];
        let phase = match (action, event.detail) {
            (PointerAction::Press, wheel @ 4..=7) if !is_emulated || source.needs_wheel_buttons => {
                return scroll([DVec2::NEG_Y, DVec2::Y, DVec2::NEG_X, DVec2::X][wheel as usize - 4]);
            }
            _ if is_emulated => return None,
            (PointerAction::Move, _) => Phase::Move,
            (PointerAction::Press, number @ 1..=3) => Phase::Down(button(number)),
            (PointerAction::Release, number @ 1..=3) => Phase::Up(button(number)),
            _ => return None,
        };
        let notches = source.update(&event.valuator_mask, &event.axisvalues);
        if notches != DVec2::ZERO && phase == Phase::Move {
            return scroll(notches);
        }
        let is_pen = source.kind.is_pen();
        if let Some(tip) = source.implied_tip(phase) {
            let pen = Pointer {
                phase,
                device: source.kind,
                position,
                pressure: Some(source.pressure),
                tilt: source.tilt,
                modifiers,
            };
            // The button goes down before the tip, and comes up after it.
            let [first, second] = if matches!(tip, Phase::Down(_)) { [phase, tip] } else { [tip, phase] };
            self.push(event.time, Input::Pointer(Pointer { phase: first, ..pen }));
            return Some(Input::Pointer(Pointer { phase: second, ..pen }));
        }
        Some(Input::Pointer(Pointer {
            phase,
            device: if is_pen { source.kind } else { Device::Mouse },
            position,
            pressure: is_pen.then_some(source.pressure),
            tilt: source.tilt,
            modifiers,
        }))
    }

    /// Reports the name of the device that the next input comes from, if it has changed.
    fn set_device(&mut self, stamp: Stamp, id: u16) {
        if std::mem::replace(&mut self.last_device, id) != id
            && let Some(device) = self.devices.get(&id)
        {
            self.queue.push(stamp, Event::Device(device.name.clone()));
        }
    }

    fn push(&mut self, stamp: Stamp, input: Input) {
        self.queue.push(stamp, Event::Input(input));
    }

    fn to_logical(&self, x: Fp1616, y: Fp1616) -> DVec2 {
        dvec2(from_fixed(x), from_fixed(y)) / self.chosen_scale.or(self.desktop_scale).unwrap_or(1.0)
    }
}

impl PointerSource for XInput {
    fn read(&mut self) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            self.handle(event);
        }
    }

    fn needs_synchronising(&self) -> bool {
        self.queue.needs_synchronising(Instant::now())
    }

    /// When a socket is full, the server holds further events back, so an empty socket proves nothing.
    /// A reply does, because it follows every earlier event.
    fn synchronise(&mut self) {
        let requested = Instant::now();
        if let Err(error) = request_time(&self.connection, self.clock_window) {
            log::debug!("cannot ask the X server for its time: {error}");
        }
        self.round_trip = (requested, Instant::now());
        self.read();
        if let Some(sdl_connection) = &self.sdl_connection {
            sdl_connection.synchronise();
        }
    }

    fn details_of(&mut self, event: &sys::SDL_Event) -> Option<EventDetails> {
        handles::details_of(event, self.sdl_connection.as_ref())
    }

    fn position(&self) -> Option<DVec2> {
        let pointer = self.connection.query_pointer(self.window).ok()?.reply().ok()?;
        Some(self.to_logical(i32::from(pointer.win_x) << 16, i32::from(pointer.win_y) << 16))
    }

    fn merge(&mut self, from_sdl: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>) {
        self.queue.merge(from_sdl, Instant::now(), events);
        let _ = self.resume_watching.try_send(());
    }

    fn scale(&self) -> Option<f64> {
        self.desktop_scale
    }

    fn choose_scale(&mut self, scale: Option<f64>) {
        self.chosen_scale = scale;
    }
}

/// Starts a thread that wakes the loop when the socket is readable, and then waits to be resumed through
/// the returned sender. The loop does the reading itself, so that it can keep both connections in step.
fn watch_socket(connection: Arc<RustConnection>, waker: Waker) -> SyncSender<()> {
    let (resume, resumed) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut socket =
            libc::pollfd { fd: connection.stream().as_raw_fd(), events: libc::POLLIN, revents: 0 };
        while resumed.recv().is_ok() && socket.revents & (libc::POLLHUP | libc::POLLERR) == 0 {
            // SAFETY: `socket` is one valid entry, and `connection` keeps its descriptor open.
            unsafe { libc::poll(&raw mut socket, 1, -1) };
            waker.wake();
        }
    });
    resume
}

/// Makes the server send a `PropertyNotify` with its current time, and waits until that has arrived.
/// X has no direct request for the time.
fn request_time(connection: &RustConnection, clock_window: Window) -> Result<(), X11Error> {
    let mode = xproto::PropMode::REPLACE;
    Ok(connection
        .change_property(mode, clock_window, AtomEnum::WM_NAME, AtomEnum::STRING, 8, 0, &[])?
        .check()?)
}

fn from_fixed(value: Fp1616) -> f64 {
    f64::from(value) / 65536.0
}

fn modifiers(held: ModifierInfo) -> Modifiers {
    let has = |mask: ModMask| held.effective & u32::from(mask) != 0;
    Modifiers { ctrl: has(ModMask::CONTROL), shift: has(ModMask::SHIFT), alt: has(ModMask::M1) }
}
