//! A client of the real AT-SPI bus, as a screen reader is.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ashpd::zbus::{self, Connection, MessageStream, connection};
use ashpd::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};
use futures_lite::StreamExt;
use futures_lite::future::block_on;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Home, Program, SessionBus, until};

/// The numbers of some states.
pub const CHECKED: u32 = 4;
pub const FOCUSED: u32 = 12;
pub const PRESSED: u32 = 20;
pub const SENSITIVE: u32 = 24;

type Object = (String, OwnedObjectPath);

#[derive(Clone, Debug)]
pub struct Accessible {
    object: Object,
    pub role: String,
    pub name: String,
    pub description: String,
    states: u32,
}

impl Accessible {
    pub fn is(&self, state: u32) -> bool {
        self.states >> state & 1 == 1
    }
}

pub struct ScreenReader {
    bus: Connection,
    announcements: Arc<Mutex<Vec<String>>>,
    _launcher: Program,
    pub session: SessionBus,
}

impl ScreenReader {
    pub fn start(home: &Home) -> Self {
        let session = SessionBus::start(home);
        let mut launcher = home.command("/usr/libexec/at-spi-bus-launcher");
        launcher.args(["--launch-immediately", "--a11y=1", "--screen-reader=1"]);
        launcher
            .env("DBUS_SESSION_BUS_ADDRESS", &session.address)
            .env("XDG_RUNTIME_DIR", home.path(""))
            .env("GSETTINGS_BACKEND", "memory")
            .env("PATH", "/usr/bin");
        let launcher = Program::start(&mut launcher);
        let asker = session.connect();
        let mut address = None;
        until("the accessibility bus starts", || {
            let reply = block_on(asker.call_method(
                Some("org.a11y.Bus"),
                "/org/a11y/bus",
                Some("org.a11y.Bus"),
                "GetAddress",
                &(),
            ));
            address = reply.ok().map(|reply| reply.body().deserialize::<String>().unwrap());
            address.is_some()
        });
        let bus = block_on(connection::Builder::address(&*address.unwrap()).unwrap().build()).unwrap();
        let mut signals =
            block_on(MessageStream::for_match_rule("type='signal',member='Announcement'", &bus, None))
                .unwrap();
        let announcements = Arc::new(Mutex::new(Vec::new()));
        let heard = announcements.clone();
        std::thread::spawn(move || {
            while let Some(Ok(signal)) = block_on(signals.next()) {
                let (_, _, _, text, _): (String, i32, i32, OwnedValue, HashMap<String, OwnedValue>) =
                    signal.body().deserialize().unwrap();
                heard.lock().unwrap().push(text.try_into().unwrap());
            }
        });
        Self { bus, announcements, _launcher: launcher, session }
    }

    pub fn announcements(&self) -> Vec<String> {
        self.announcements.lock().unwrap().clone()
    }

    /// Returns everything that is on the desktop, in order.
    pub fn all(&self) -> Vec<Accessible> {
        let root = ("org.a11y.atspi.Registry".into(), "/org/a11y/atspi/accessible/root".try_into().unwrap());
        let mut all = Vec::new();
        // An object that goes away meanwhile ends the walk, and the caller is waiting in a loop.
        let _ = self.walk(root, &mut all);
        all
    }

    #[track_caller]
    pub fn until(&self, what: &str, condition: impl Fn(&Accessible) -> bool) -> Accessible {
        let mut found = None;
        until(what, || {
            found = self.all().into_iter().find(&condition);
            found.is_some()
        });
        found.unwrap()
    }

    #[track_caller]
    pub fn named(&self, name: &str) -> Accessible {
        self.until(name, |accessible| accessible.name == name && accessible.role != "label")
    }

    #[track_caller]
    pub fn click(&self, name: &str) {
        assert!(
            self.call::<bool>(&self.named(name).object, "org.a11y.atspi.Action", "DoAction", &0).unwrap()
        );
    }

    pub fn text_of(&self, accessible: &Accessible) -> String {
        self.call(&accessible.object, "org.a11y.atspi.Text", "GetText", &(0, -1)).unwrap_or_default()
    }

    fn walk(&self, object: Object, all: &mut Vec<Accessible>) -> zbus::Result<()> {
        const ROLES: [(u32, &str); 14] = [
            (2, "alert"),
            (16, "dialog"),
            (29, "label"),
            (32, "list item"),
            (33, "menu"),
            (35, "menu item"),
            (43, "button"),
            (51, "slider"),
            (62, "toggle button"),
            (63, "tool bar"),
            (79, "entry"),
            (98, "list box"),
            (101, "notification"),
            (130, "switch"),
        ];
        const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
        let property = |name| -> zbus::Result<String> {
            Ok(self
                .call::<OwnedValue>(&object, "org.freedesktop.DBus.Properties", "Get", &(ACCESSIBLE, name))?
                .try_into()?)
        };
        let role: u32 = self.call(&object, ACCESSIBLE, "GetRole", &())?;
        all.push(Accessible {
            role: ROLES
                .iter()
                .find(|(number, _)| *number == role)
                .map_or_else(|| role.to_string(), |(_, name)| name.to_string()),
            name: property("Name")?,
            description: property("Description")?,
            states: self.call::<Vec<u32>>(&object, ACCESSIBLE, "GetState", &())?[0],
            object: object.clone(),
        });
        for child in self.call::<Vec<Object>>(&object, ACCESSIBLE, "GetChildren", &())? {
            self.walk(child, all)?;
        }
        Ok(())
    }

    fn call<T: DeserializeOwned + Type>(
        &self,
        (owner, path): &Object,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        block_on(self.bus.call_method(Some(&**owner), path, Some(interface), method, arguments))?
            .body()
            .deserialize()
    }
}
