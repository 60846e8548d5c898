//! Sees the application's events before its window does, and keeps those of tablets and trackpads.

use std::cell::RefCell;
use std::ptr::NonNull;
use std::time::Duration;

use block2::RcBlock;
use glam::dvec2;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{
    NSEvent, NSEventMask, NSEventModifierFlags as Flags, NSEventSubtype, NSEventType, NSPointingDeviceType,
    NSWindow,
};
use objc2_foundation::NSProcessInfo;

use super::events::{AppKitEvent, Translator, View, button};
use super::system;
use crate::app::Event;
use crate::input::{Modifiers, Phase};
use crate::platform::events::Mailbox;
use crate::platform::native_events::NativeSender;

pub struct Hook(Retained<AnyObject>);

impl Hook {
    pub fn install(
        window: &sdl2::video::Window,
        sender: NativeSender,
        mailbox: Mailbox,
    ) -> Option<Box<Self>> {
        let window = system::window_of(window)?;
        // Otherwise a pen's samples are merged into one for each frame.
        NSEvent::setMouseCoalescingEnabled(false);
        let translator = RefCell::new(Translator::default());
        let handler = RcBlock::new(move |pointer: NonNull<NSEvent>| {
            // SAFETY: AppKit passes an event that lives for the length of the call.
            let event = unsafe { pointer.as_ref() };
            // Preferences are changed in another program, and this kind of event comes on returning from it.
            if event.r#type() == NSEventType::AppKitDefined {
                mailbox.send(Event::DesktopChanged(system::preferences()));
            }
            let is_kept =
                closes_tab(event) || keep(event, &window, &mut translator.borrow_mut(), &sender).is_some();
            if is_kept { std::ptr::null_mut() } else { pointer.as_ptr() }
        });
        // SAFETY: the handler returns either null or the event that it was given.
        let monitor =
            unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::Any, &handler) }?;
        Some(Box::new(Self(monitor)))
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        // SAFETY: this is the object that adding the monitor returned.
        unsafe { NSEvent::removeMonitor(&self.0) };
    }
}

/// Returns whether this is Cmd+W, which SDL has already reported as a key. Its menu would close the whole window too.
fn closes_tab(event: &NSEvent) -> bool {
    event.r#type() == NSEventType::KeyDown
        && event.modifierFlags().contains(Flags::Command)
        && event.charactersIgnoringModifiers().is_some_and(|characters| characters.to_string() == "w")
}

/// Sends an event on as input, or returns `None` to leave it to SDL.
fn keep(
    event: &NSEvent,
    window: &NSWindow,
    translator: &mut Translator,
    sender: &NativeSender,
) -> Option<()> {
    let is_proximity = event.r#type() == NSEventType::TabletProximity;
    let described =
        describe(event).filter(|_| is_proximity || event.windowNumber() == window.windowNumber())?;
    let size = window.contentView()?.frame().size;
    let view = View { size: dvec2(size.width, size.height), pixels_per_point: window.backingScaleFactor() };
    let held = event.modifierFlags();
    let modifiers = Modifiers {
        ctrl: held.contains(Flags::Command),
        shift: held.contains(Flags::Shift),
        alt: held.contains(Flags::Option),
    };
    let location = event.locationInWindow();
    let input = translator.translate(described, dvec2(location.x, location.y), view, modifiers)?;
    let age = Duration::try_from_secs_f64(NSProcessInfo::processInfo().systemUptime() - event.timestamp())
        .unwrap_or_default();
    sender.send([(age, input)]);
    Some(())
}

/// Asking an event for a property that its type does not have raises an exception, so the type is checked first.
fn describe(event: &NSEvent) -> Option<AppKitEvent> {
    let proximity = || AppKitEvent::Proximity {
        is_entering: event.isEnteringProximity(),
        is_eraser: event.pointingDeviceType() == NSPointingDeviceType::Eraser,
    };
    let phase = match event.r#type() {
        NSEventType::TabletProximity => return Some(proximity()),
        NSEventType::Magnify => return Some(AppKitEvent::Magnify(event.magnification())),
        NSEventType::ScrollWheel if event.hasPreciseScrollingDeltas() => {
            return Some(AppKitEvent::Scroll(dvec2(event.scrollingDeltaX(), event.scrollingDeltaY())));
        }
        NSEventType::LeftMouseDown | NSEventType::RightMouseDown | NSEventType::OtherMouseDown => {
            Phase::Down(button(event.buttonNumber())?)
        }
        NSEventType::LeftMouseUp | NSEventType::RightMouseUp | NSEventType::OtherMouseUp => {
            Phase::Up(button(event.buttonNumber())?)
        }
        NSEventType::MouseMoved
        | NSEventType::LeftMouseDragged
        | NSEventType::RightMouseDragged
        | NSEventType::OtherMouseDragged => Phase::Move,
        _ => return None,
    };
    match event.subtype() {
        NSEventSubtype::TabletProximity => Some(proximity()),
        NSEventSubtype::TabletPoint => Some(AppKitEvent::Tablet {
            phase,
            pressure: event.pressure().into(),
            tilt: dvec2(event.tilt().x, event.tilt().y),
        }),
        _ => None,
    }
}
