//! What strangers, viewers and broken clients cannot do. Each test is run on the host's own server and on the relay.

use serde_json::json;
use sha2::{Digest, Sha256};
use yrs::encoding::write::Write;

use super::{BOARD, Room, until_items};
use crate::support::Home;
use crate::support::room::{AUTH, RawClient, STATUS, SYNC, parts_of};

const PDF: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/sample.pdf");

fn on_both_servers(test: impl Fn(&Room, usize)) {
    for has_relay in [false, true] {
        let home = Home::new();
        home.succeed(&["convert", PDF, BOARD]);
        let pages = home.items(BOARD).len();
        test(&Room::open(home, has_relay), pages);
    }
}

fn with_token(link: &str, token: &str) -> String {
    format!("{}#{token}", link.split('#').next().unwrap())
}

/// Returns the status of a request for something in a link's room.
fn request(method: &str, link: &str, path: &str, body: &[u8]) -> u16 {
    let [address, room, token] = parts_of(link);
    let mut request =
        ureq::http::Request::builder().method(method).uri(format!("http://{address}/rooms/{room}{path}"));
    if !token.is_empty() {
        request = request.header("authorization", format!("Bearer {token}"));
    }
    let agent: ureq::Agent =
        ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
    agent.run(request.body(body).unwrap()).unwrap().status().as_u16()
}

fn asset_path(bytes: &[u8]) -> String {
    format!("/assets/{}", hex::encode(Sha256::digest(bytes)))
}

#[test]
fn nothing_can_be_read_without_the_right_token() {
    on_both_servers(|Room { host, home, .. }, pages| {
        assert_eq!(home.items(&host.view).len(), pages);
        let pdf = asset_path(&std::fs::read(PDF).unwrap());
        assert_eq!(request("GET", &host.view, &pdf, &[]), 200);
        for token in ["", "0123456789abcdef0123456789abcdef", parts_of(&host.view)[1]] {
            let link = with_token(&host.view, token);
            assert!(matches!(request("GET", &link, &pdf, &[]), 401 | 403));
            let mut stranger = RawClient::connect(&link);
            stranger.send(&[SYNC, 0], &[0]);
            stranger.send(&[AUTH, 0], token.as_bytes());
            assert_eq!(stranger.next(), Some((AUTH, b"\x01\x0awrong-link".to_vec())));
        }
        let refused = home.run(&["info", &with_token(&host.view, "wrong")]);
        assert_eq!(refused.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&refused.stderr).contains("the link is wrong"));
    });
}

#[test]
fn a_view_link_changes_nothing_and_an_edit_link_only_the_board() {
    on_both_servers(|Room { host, home, .. }, pages| {
        let (mut viewer, mut editor) = (RawClient::join(&host.view), RawClient::join(&host.edit));
        viewer.add_note("from a viewer");
        assert_eq!(viewer.next_of(STATUS), [0]);
        editor.add_note("from an editor");
        assert_eq!(
            until_items(home, BOARD, pages + 1)
                .iter()
                .filter(|item| item["text"] == "from an editor")
                .count(),
            1
        );
        assert_eq!(home.items(&host.view).len(), pages + 1);

        viewer.send_presence(
            &json!({ "name": "viewer", "role": "host", "cursor": [1, 1], "summons": 5, "curtain": 0 }),
        );
        let seen = std::iter::repeat_with(|| editor.next_presence())
            .flatten()
            .find(|state| state["name"] == "viewer")
            .unwrap();
        assert_eq!(seen["role"], "viewer");
        assert!(seen["cursor"].is_null() && seen["curtain"].is_null() && seen["summons"] != 5, "{seen}");

        assert_eq!(request("PUT", &host.view, &asset_path(b"new"), b"new"), 403);
        assert_eq!(request("PUT", &host.edit, &asset_path(b"new"), b"forged"), 400);
        assert_eq!(request("PUT", &host.edit, &asset_path(b"new"), b"new"), 200);
        let policy =
            json!({ "edit": "", "view": "", "locked": true, "pen": null, "removed": [] }).to_string();
        for link in [&host.view, &host.edit] {
            assert_eq!(
                [request("PUT", link, "", policy.as_bytes()), request("DELETE", link, "", &[])],
                [403; 2]
            );
        }
    });
}

#[test]
fn an_item_that_no_file_could_hold_is_left_off_the_board() {
    on_both_servers(|Room { host, home, .. }, pages| {
        let mut editor = RawClient::join(&host.edit);
        let ink = json!({ "nib": "pen", "color": "#000000", "width": 2 });
        editor.add(1, &json!({ "kind": "stroke", "properties": ink }), b"not points");
        editor.add(
            2,
            &json!({ "kind": "connector", "properties": { "kind": "connector", "points": [] } }),
            &[],
        );
        editor.add(3, &json!({ "kind": "note", "properties": { "kind": "note", "size": [-5, 1e300] } }), &[]);
        editor.add(
            4,
            &json!({ "kind": "note", "placement": [1, 0, 0, 1, 1e300, 0], "properties": { "kind": "note" } }),
            &[],
        );
        editor.add(5, &json!({ "kind": "note", "order": "first", "properties": { "kind": "note" } }), &[]);
        editor.add_note("valid");
        assert!(until_items(home, BOARD, pages + 1).iter().any(|item| item["text"] == "valid"));
        home.succeed(&["check", BOARD]);
    });
}

#[test]
fn a_client_that_breaks_the_limits_is_told_why_and_the_others_carry_on() {
    // One block in the map `items`, whose value is an array in an array, 100,000 deep.
    let mut nested = vec![1, 1, 7, 0, 0x28, 1];
    nested.write_string("items");
    nested.write_string("key");
    nested.extend([&[1][..], &[117, 1].repeat(100_000), &[126, 0]].concat());
    on_both_servers(|Room { host, home, .. }, pages| {
        let mut bystander = RawClient::join(&host.edit);
        for (link, update, reason) in [
            (&host.edit, &nested[..], "malformed"),
            (&host.edit, &[255; 20], "malformed"),
            (&host.view, &vec![0; 5 << 20], "too-large"),
            (&host.edit, &vec![0; 65 << 20], "too-large"),
        ] {
            let mut client = RawClient::join(link);
            client.send(&[SYNC, 2], update);
            assert_eq!(client.reason_for_closing(), reason);
        }
        let mut flooder = RawClient::join(&host.view);
        (0..30_000).all(|_| flooder.send(&[SYNC, 2], &[0, 0]));
        assert_eq!(flooder.reason_for_closing(), "too-fast");
        bystander.add_note("still here");
        until_items(home, BOARD, pages + 1);
    });
}

#[test]
fn a_viewer_who_reads_nothing_holds_nobody_up() {
    on_both_servers(|Room { host, .. }, _| {
        let (_stalled, mut viewer) = (RawClient::join(&host.view), RawClient::join(&host.view));
        let mut editor = RawClient::join(&host.edit);
        // This is several times what the system's buffers hold.
        for id in 0..24 {
            editor.add(id, &json!({ "kind": "filler", "properties": {} }), &vec![1; 1 << 20]);
            while viewer.next_of(SYNC).len() < 1 << 20 {}
        }
    });
}
