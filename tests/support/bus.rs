//! A private D-Bus session bus.

use ashpd::zbus::{Connection, connection};
use futures_lite::future::block_on;

use super::{Home, Program, until};

pub struct SessionBus {
    pub address: String,
    _daemon: Program,
}

impl SessionBus {
    pub fn start(home: &Home) -> Self {
        let address = format!("unix:path={}", home.path("bus").display());
        let policy = "<policy context='default'><allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy>";
        std::fs::write(
            home.path("bus.conf"),
            format!("<busconfig><listen>{address}</listen>{policy}</busconfig>"),
        )
        .unwrap();
        let daemon = Program::start(
            home.command("/usr/bin/dbus-daemon").args(["--config-file=bus.conf", "--print-address"]),
        );
        until("the bus starts", || daemon.output().contains(&address));
        Self { address, _daemon: daemon }
    }

    pub fn connect(&self) -> Connection {
        block_on(connection::Builder::address(&*self.address).unwrap().build()).unwrap()
    }
}
