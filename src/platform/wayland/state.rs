//! Binds the compositor's devices, and routes each one's events to whatever translates them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wayland_backend::client::ObjectId;
use wayland_client::globals::{GlobalList, GlobalListContents};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_data_device::{self, WlDataDevice};
use wayland_client::protocol::wl_data_device_manager::WlDataDeviceManager;
use wayland_client::protocol::wl_data_offer::{self, WlDataOffer};
use wayland_client::protocol::wl_data_source::{self, WlDataSource};
use wayland_client::protocol::wl_keyboard::WlKeyboard;
use wayland_client::protocol::wl_pointer::WlPointer;
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::protocol::wl_touch::WlTouch;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child};
use wayland_protocols::wp::pointer_gestures::zv1::client::zwp_pointer_gesture_pinch_v1::ZwpPointerGesturePinchV1 as Pinch;
use wayland_protocols::wp::pointer_gestures::zv1::client::zwp_pointer_gestures_v1::ZwpPointerGesturesV1 as Gestures;
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_manager_v2::ZwpTabletManagerV2 as TabletManager;
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_pad_group_v2::{
    self as pad_group, ZwpTabletPadGroupV2 as PadGroup,
};
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_pad_ring_v2::ZwpTabletPadRingV2 as PadRing;
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_pad_strip_v2::ZwpTabletPadStripV2 as PadStrip;
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_pad_v2::{self as pad, ZwpTabletPadV2 as Pad};
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_seat_v2::{
    self as tablet_seat, ZwpTabletSeatV2 as TabletSeat,
};
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_tool_v2::{self as tool, ZwpTabletToolV2 as Tool};
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_v2::ZwpTabletV2 as Tablet;

use super::data_device::{DataDevice, Formats};
use super::error::WaylandError;
use super::keyboard::Keyboard;
use super::pointer::{Mouse, TouchScreen};
use super::queue::InputQueue;
use super::tablet::TabletTool;
use super::{cursor, transfer};
use crate::input::{Device, Input};
use crate::platform::clipboard::selection::Offer;
use crate::platform::events::Mailbox;

pub struct State {
    pub input: InputQueue,
    pub keyboard: Keyboard,
    pub data: DataDevice,
    mouse: Mouse,
    touch_screen: TouchScreen,
    /// Each tool, with the surface that is its cursor.
    tools: FxHashMap<ObjectId, (TabletTool, WlSurface)>,
    window: WlSurface,
    objects: Objects,
}

/// The compositor's objects. Those of devices come and go with the devices.
struct Objects {
    compositor: WlCompositor,
    crosshair: WlBuffer,
    gestures: Option<Gestures>,
    clipboard: Option<(WlDataDeviceManager, WlDataDevice)>,
    pointer: Option<(WlPointer, Option<Pinch>)>,
    keyboard: Option<WlKeyboard>,
    touch: Option<WlTouch>,
}

impl State {
    pub fn bind(
        globals: &GlobalList,
        queue: &QueueHandle<Self>,
        window: WlSurface,
        mailbox: Mailbox,
    ) -> Result<Self, WaylandError> {
        let seat: WlSeat = globals.bind(queue, 5..=7, ())?;
        match globals.bind::<TabletManager, _, _>(queue, 1..=1, ()) {
            Ok(manager) => drop(manager.get_tablet_seat(&seat, queue, ())),
            Err(error) => log::warn!("pens will work as a mouse, since there is no tablet protocol: {error}"),
        }
        let clipboard = globals.bind(queue, 3..=3, ()).ok().map(|manager: WlDataDeviceManager| {
            let device = manager.get_data_device(&seat, queue, ());
            (manager, device)
        });
        let objects = Objects {
            compositor: globals.bind(queue, 1..=4, ())?,
            crosshair: cursor::crosshair(&globals.bind(queue, 1..=1, ())?, queue)?,
            gestures: globals.bind(queue, 1..=1, ()).ok(),
            clipboard,
            pointer: None,
            keyboard: None,
            touch: None,
        };
        Ok(Self {
            input: InputQueue::new(),
            keyboard: Keyboard::default(),
            data: DataDevice::new(mailbox),
            mouse: Mouse::default(),
            touch_screen: TouchScreen::default(),
            tools: FxHashMap::default(),
            window,
            objects,
        })
    }

    /// Takes the clipboard.
    pub fn offer(&self, offers: Arc<[Offer]>, queue: &QueueHandle<Self>) -> Result<(), WaylandError> {
        let (manager, device) = self.objects.clipboard.as_ref().ok_or(WaylandError::NoClipboard)?;
        let source = manager.create_data_source(queue, offers.clone());
        for &name in offers.iter().flat_map(|offer| offer.names) {
            source.offer(name.into());
        }
        device.set_selection(Some(&source), self.input.serial);
        Ok(())
    }

    fn follow_devices(&mut self, seat: &WlSeat, present: Capability, queue: &QueueHandle<Self>) {
        let Objects { pointer, keyboard, touch, gestures, .. } = &mut self.objects;
        if present.contains(Capability::Pointer) {
            pointer.get_or_insert_with(|| {
                let pointer = seat.get_pointer(queue, ());
                let pinch = gestures.as_ref().map(|gestures| gestures.get_pinch_gesture(&pointer, queue, ()));
                (pointer, pinch)
            });
        } else if let Some((pointer, pinch)) = pointer.take() {
            pinch.inspect(Pinch::destroy);
            pointer.release();
            self.input.push(Input::Unplugged(Device::Mouse));
        }
        if present.contains(Capability::Keyboard) {
            keyboard.get_or_insert_with(|| seat.get_keyboard(queue, ()));
        } else if let Some(keyboard) = keyboard.take() {
            keyboard.release();
        }
        if present.contains(Capability::Touch) {
            touch.get_or_insert_with(|| seat.get_touch(queue, ()));
        } else if let Some(touch) = touch.take() {
            touch.release();
            self.input.push(Input::Unplugged(Device::Finger));
        }
    }

    fn handle_tool(&mut self, object: &Tool, event: tool::Event, queue: &QueueHandle<Self>) {
        let new_tool = || (TabletTool::new(), self.objects.compositor.create_surface(queue, ()));
        let (tool, cursor) = self.tools.entry(object.id()).or_insert_with(new_tool);
        if let tool::Event::ProximityIn { serial, .. } = event {
            object.set_cursor(serial, Some(cursor), cursor::HOTSPOT, cursor::HOTSPOT);
            cursor.attach(Some(&self.objects.crosshair), 0, 0);
            cursor.damage(0, 0, i32::MAX, i32::MAX);
            cursor.commit();
        }
        let is_removed = matches!(event, tool::Event::Removed);
        tool.handle(event, &self.window, &mut self.input);
        if is_removed {
            object.destroy();
            cursor.destroy();
            self.tools.remove(&object.id());
        }
    }
}

/// Implements `Dispatch` for an object. The closure's last argument is the queue, and the list names the objects
/// that its events create.
macro_rules! route {
    ($object:ty, $data:ty, $handle:expr $(, $children:tt)?) => {
        impl Dispatch<$object, $data> for State {
            fn event(
                state: &mut Self,
                object: &$object,
                event: <$object as Proxy>::Event,
                data: &$data,
                _: &Connection,
                queue: &QueueHandle<Self>,
            ) {
                let handle: fn(&mut Self, &$object, <$object as Proxy>::Event, &$data, &QueueHandle<Self>) = $handle;
                handle(state, object, event, data, queue);
            }

            $(event_created_child!(State, $object, $children);)?
        }
    };
}

route!(WlRegistry, GlobalListContents, |_, _, _, _, _| {});
route!(WlSeat, (), |state, seat, event, _, queue| {
    if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(present) } = event {
        state.follow_devices(seat, present, queue);
    }
});
route!(WlKeyboard, (), |state, _, event, _, _| state.keyboard.handle(event, &mut state.input));
route!(WlPointer, (), |state, _, event, _, _| state.mouse.handle(event, &state.window, &mut state.input));
route!(Pinch, (), |state, _, event, _, _| state.mouse.handle_pinch(event, &mut state.input));
route!(WlTouch, (), |state, _, event, _, _| state.touch_screen.handle(
    event,
    &state.window,
    &mut state.input
));
route!(Tool, (), |state, tool, event, _, queue| state.handle_tool(tool, event, queue));
route!(TabletSeat, (), |_, _, _, _, _| {}, [
    tablet_seat::EVT_TABLET_ADDED_OPCODE => (Tablet, ()),
    tablet_seat::EVT_TOOL_ADDED_OPCODE => (Tool, ()),
    tablet_seat::EVT_PAD_ADDED_OPCODE => (Pad, ()),
]);
// A tablet's pad is not used, but its objects have to be accepted.
route!(Pad, (), |_, _, _, _, _| {}, [pad::EVT_GROUP_OPCODE => (PadGroup, ())]);
route!(PadGroup, (), |_, _, _, _, _| {}, [
    pad_group::EVT_RING_OPCODE => (PadRing, ()),
    pad_group::EVT_STRIP_OPCODE => (PadStrip, ()),
]);
route!(WlDataDevice, (), |state, _, event, _, _| state.data.handle(event, &state.input), [
    wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, Formats::default()),
]);
route!(WlDataOffer, Formats, |_, _, event, formats, _| {
    if let wl_data_offer::Event::Offer { mime_type } = event {
        formats.add(mime_type);
    }
});
route!(WlDataSource, Arc<[Offer]>, |_, source, event, offers, _| match event {
    wl_data_source::Event::Send { mime_type, fd } => transfer::write(offers.clone(), mime_type, fd),
    wl_data_source::Event::Cancelled => source.destroy(),
    _ => {}
});

delegate_noop!(State: ignore WlCompositor);
delegate_noop!(State: ignore WlSurface);
delegate_noop!(State: ignore WlShm);
delegate_noop!(State: ignore WlShmPool);
delegate_noop!(State: ignore WlBuffer);
delegate_noop!(State: ignore WlDataDeviceManager);
delegate_noop!(State: ignore Gestures);
delegate_noop!(State: ignore TabletManager);
delegate_noop!(State: ignore Tablet);
delegate_noop!(State: ignore PadRing);
delegate_noop!(State: ignore PadStrip);
