use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use sdl2::sys;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xinput::{
    self, ButtonPressEvent, ConnectionExt as _, EventMask, Fp1616, ModifierInfo, XIEventMask,
};
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, ModMask, Window};
use x11rb::rust_connection::RustConnection;

use super::clock::ServerClock;
use super::devices::{self, Atoms, Source};
use super::handles;
use crate::app::Event;
use crate::input::{Button, Device, Input, Modifiers, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;
use crate::platform::pens::Pointers;

/// Begin, update and end. `x11rb` has no names for the gestures of XInput 2.4.
const PINCH_EVENTS: u32 = 0b111 << 27;

pub struct XInput {
    connection: Arc<RustConnection>,
    window: Window,
    atoms: Atoms,
    sources: FxHashMap<u16, Source>,
    last_source: u16,
    pinch_scale: f64,
    desktop_scale: Option<f64>,
    clock: ServerClock,
    latest: Instant,
    /// Tells the thread that watches the socket to look again.
    drained: SyncSender<()>,
}

/// `Xft.dpi` over 96.
pub fn desktop_scale() -> Option<f64> {
    scale_on(&RustConnection::connect(None).ok()?.0)
}

fn scale_on(connection: &RustConnection) -> Option<f64> {
    let resources = x11rb::resource_manager::new_from_resource_manager(connection).ok()??;
    let dpi: f64 = resources.get_value("Xft.dpi", "").ok()??;
    Some(dpi / 96.0).filter(|scale| (0.5..=8.0).contains(scale))
}

impl XInput {
    pub fn connect(sdl_window: &sdl2::video::Window, waker: Waker) -> Result<Self> {
        let (connection, screen) = RustConnection::connect(None)?;
        let version = connection.xinput_xi_query_version(2, 4)?.reply()?;
        let version = (version.major_version, version.minor_version);
        ensure!(version >= (2, 2), "the server has only version {}.{}", version.0, version.1);

        handles::report_x_events(sdl_window.subsystem());
        let (window, root) = (
            handles::window_id(sdl_window).context("SDL does not give the window's id")?,
            connection.setup().roots[screen].root,
        );
        let mut clock = ServerClock::default();
        let latest = clock.instant(server_time(&connection, root)?, Instant::now());
        let pointer = XIEventMask::BUTTON_PRESS
            | XIEventMask::BUTTON_RELEASE
            | XIEventMask::MOTION
            | XIEventMask::ENTER
            | XIEventMask::LEAVE;
        let touch = XIEventMask::TOUCH_BEGIN | XIEventMask::TOUCH_UPDATE | XIEventMask::TOUCH_END;
        let pinch = XIEventMask::from(if version >= (2, 4) { PINCH_EVENTS } else { 0 });
        let select = |window, devices: xinput::Device, mask| {
            connection
                .xinput_xi_select_events(window, &[EventMask { deviceid: devices.into(), mask: vec![mask] }])
                .map(|cookie| cookie.check())
        };
        select(window, xinput::Device::ALL_MASTER, pointer | pinch)??;
        handles::release_touches(sdl_window);
        if let Err(error) = select(window, xinput::Device::ALL_MASTER, pointer | pinch | touch)? {
            log::warn!("touch screens cannot be used: {error}");
        }
        select(root, xinput::Device::ALL, XIEventMask::HIERARCHY)??;
        connection.change_window_attributes(
            root,
            &xproto::ChangeWindowAttributesAux::new().event_mask(xproto::EventMask::PROPERTY_CHANGE),
        )?;

        let (atoms, desktop_scale) = (Atoms::intern(&connection)?, scale_on(&connection));
        let connection = Arc::new(connection);
        let drained = watch(connection.clone(), waker);
        let sources = FxHashMap::default();
        let mut input = Self {
            connection,
            window,
            atoms,
            sources,
            last_source: 0,
            pinch_scale: 1.0,
            desktop_scale,
            clock,
            latest,
            drained,
        };
        input.list_devices()?;
        Ok(input)
    }

    /// Answers the kinds of the devices that have gone.
    fn list_devices(&mut self) -> Result<Vec<Device>> {
        let mut old = std::mem::replace(&mut self.sources, devices::list(&self.connection, &self.atoms)?);
        for (id, source) in &mut self.sources {
            match old.remove_entry(id) {
                // A pen in the middle of a stroke keeps its pressure when something else is plugged in.
                Some((_, known)) if known.name == source.name => *source = known,
                replaced => old.extend(replaced),
            }
        }
        for (&id, _) in self.sources.iter().filter(|(_, source)| source.kind.is_pen()) {
            if let Err(error) = self.select_proximity(id) {
                log::debug!("no proximity events from device {id}: {error}");
            }
        }
        Ok(old.into_values().map(|gone| gone.kind).collect())
    }

    /// Only XInput 1 says when a pen comes and goes.
    fn select_proximity(&self, id: u16) -> Result<()> {
        let device = self.connection.xinput_open_device(id.try_into()?)?.reply()?;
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

    fn translate(&mut self, event: XEvent, scale: f64) -> (Option<u32>, Vec<Event>) {
        let place = |x: Fp1616, y: Fp1616| fixed(x, y) / scale;
        let touch = |this: &mut Self, event: xinput::TouchBeginEvent, phase| {
            let is_screen =
                this.sources.get(&event.sourceid).is_some_and(|source| source.kind == Device::Finger);
            let touch = Input::Touch {
                finger: event.detail.into(),
                phase,
                position: place(event.event_x, event.event_y),
            };
            (Some(event.time), Some(event.sourceid), Vec::from_iter(is_screen.then_some(touch)))
        };
        let (time, source, inputs) = match event {
            XEvent::XinputMotion(event) => {
                (Some(event.time), Some(event.sourceid), self.point(&event, None, scale))
            }
            XEvent::XinputButtonPress(event) => {
                (Some(event.time), Some(event.sourceid), self.point(&event, Some(true), scale))
            }
            XEvent::XinputButtonRelease(event) => {
                (Some(event.time), Some(event.sourceid), self.point(&event, Some(false), scale))
            }
            XEvent::XinputTouchBegin(event) => touch(self, event, TouchPhase::Down),
            XEvent::XinputTouchUpdate(event) => touch(self, event, TouchPhase::Move),
            XEvent::XinputTouchEnd(event) => touch(self, event, TouchPhase::Up),
            XEvent::XinputGesturePinchBegin(_) => {
                self.pinch_scale = 1.0;
                Default::default()
            }
            XEvent::XinputGesturePinchUpdate(event) if event.scale > 0 => {
                let total = fixed(event.scale, 0).x;
                let factor = total / std::mem::replace(&mut self.pinch_scale, total);
                let pinch = Input::Pinch {
                    position: place(event.event_x, event.event_y),
                    factor,
                    drift: place(event.delta_x, event.delta_y),
                };
                (Some(event.time), Some(event.sourceid), vec![pinch])
            }
            XEvent::XinputProximityIn(event) => (Some(event.time), None, vec![Input::PenNear(true)]),
            XEvent::XinputProximityOut(event) => (Some(event.time), None, vec![Input::PenNear(false)]),
            XEvent::XinputEnter(_) => {
                self.sources.values_mut().for_each(Source::forget_scrolling);
                Default::default()
            }
            // A window manager's grab of a click is reported as a leaving too.
            XEvent::XinputLeave(event) if event.mode == xinput::NotifyMode::NORMAL => {
                (Some(event.time), None, vec![Input::PointerLeft])
            }
            XEvent::XinputHierarchy(event) => {
                let gone =
                    self.list_devices().inspect_err(|error| log::warn!("cannot list input devices: {error}"));
                (Some(event.time), None, gone.unwrap_or_default().into_iter().map(Input::Unplugged).collect())
            }
            XEvent::PropertyNotify(event) if event.atom == u32::from(AtomEnum::RESOURCE_MANAGER) => {
                self.desktop_scale = scale_on(&self.connection);
                Default::default()
            }
            _ => Default::default(),
        };
        let new_source = source.filter(|&id| std::mem::replace(&mut self.last_source, id) != id);
        let name =
            new_source.and_then(|id| self.sources.get(&id)).map(|source| Event::Device(source.name.clone()));
        (time, name.into_iter().chain(inputs.into_iter().map(Event::Input)).collect())
    }

    /// `pressed` says which way a button went, and is absent for motion.
    fn point(&mut self, event: &ButtonPressEvent, pressed: Option<bool>, scale: f64) -> Vec<Input> {
        let source = self.sources.entry(event.sourceid).or_default();
        let (position, modifiers) = (fixed(event.event_x, event.event_y) / scale, modifiers(event.mods));
        let is_emulated = event.flags.contains(xinput::PointerEventFlags::POINTER_EMULATED);
        let scroll = |notches: DVec2| {
            vec![Input::Scroll {
                position,
                notches,
                smooth: notches.distance(notches.round()) > 1e-6,
                modifiers,
            }]
        };
        let phase = match (pressed, event.detail) {
            (Some(true), wheel @ 4..=7) if !is_emulated || source.needs_wheel_buttons => {
                return scroll([DVec2::NEG_Y, DVec2::Y, DVec2::NEG_X, DVec2::X][wheel as usize - 4]);
            }
            _ if is_emulated => return Vec::new(),
            (None, _) => Phase::Move,
            (Some(pressed), number @ 1..=3) => {
                let button = [Button::Left, Button::Middle, Button::Right][number as usize - 1];
                if pressed { Phase::Down(button) } else { Phase::Up(button) }
            }
            _ => return Vec::new(),
        };
        match source.update(&event.valuator_mask, &event.axisvalues) {
            notches if notches != DVec2::ZERO && phase == Phase::Move => scroll(notches),
            _ => {
                let (device, pressure) = if source.kind.is_pen() {
                    (source.kind, Some(source.pressure))
                } else {
                    (Device::Mouse, None)
                };
                vec![Input::Pointer(Pointer {
                    phase,
                    device,
                    position,
                    pressure,
                    tilt: source.tilt,
                    modifiers,
                })]
            }
        }
    }
}

impl Pointers for XInput {
    fn read(&mut self, scale: f64, events: &mut Vec<(Instant, Event)>) {
        let mut translated = Vec::new();
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            translated.push(self.translate(event, scale));
        }
        let now = Instant::now();
        for (time, each) in translated {
            // Matching the clocks better must never put a sample before the one that it followed.
            self.latest = self.latest.max(time.map_or(now, |time| self.clock.instant(time, now)));
            events.extend(each.into_iter().map(|event| (self.latest, event)));
        }
        let _ = self.drained.try_send(());
    }

    fn time_of(&mut self, event: &sys::SDL_Event) -> Option<Instant> {
        handles::key_time(event).map(|stamp| self.clock.instant(stamp, Instant::now()))
    }

    fn scale(&self) -> Option<f64> {
        self.desktop_scale
    }
}

/// Wakes the loop whenever the socket has something. The loop does the reading itself, straight after
/// SDL's, so that a key never overtakes the samples that came before it.
fn watch(connection: Arc<RustConnection>, waker: Waker) -> SyncSender<()> {
    let (drained, wait) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut socket =
            libc::pollfd { fd: connection.stream().as_raw_fd(), events: libc::POLLIN, revents: 0 };
        while wait.recv().is_ok() && socket.revents & (libc::POLLHUP | libc::POLLERR) == 0 {
            // SAFETY: `socket` is one valid entry, and `connection` keeps its descriptor open.
            unsafe { libc::poll(&raw mut socket, 1, -1) };
            waker.wake();
        }
    });
    drained
}

/// X has no request for the time, but stamps the notice of a changed property.
fn server_time(connection: &RustConnection, root: Window) -> Result<u32> {
    let (window, notices) = (
        connection.generate_id()?,
        xproto::CreateWindowAux::new().event_mask(xproto::EventMask::PROPERTY_CHANGE),
    );
    connection.create_window(0, window, root, 0, 0, 1, 1, 0, xproto::WindowClass::INPUT_ONLY, 0, &notices)?;
    connection.change_property(
        xproto::PropMode::REPLACE,
        window,
        AtomEnum::WM_NAME,
        AtomEnum::STRING,
        8,
        0,
        &[],
    )?;
    connection.destroy_window(window)?.check()?;
    let stamp = |event| if let XEvent::PropertyNotify(notice) = event { Some(notice.time) } else { None };
    std::iter::from_fn(|| connection.poll_for_event().ok()?)
        .find_map(stamp)
        .context("the server does not tell the time")
}

fn fixed(x: Fp1616, y: Fp1616) -> DVec2 {
    dvec2(x.into(), y.into()) / 65536.0
}

fn modifiers(held: ModifierInfo) -> Modifiers {
    let has = |mask: ModMask| held.effective & u32::from(mask) != 0;
    Modifiers { ctrl: has(ModMask::CONTROL), shift: has(ModMask::SHIFT), alt: has(ModMask::M1) }
}
