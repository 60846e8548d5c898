use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine2, dvec2};
use proptest::prelude::*;
use yrs::{Any, Doc, Map, MapPrelim, ReadTxn, StateVector, Transact};

use super::access::{Credentials, digest};
use super::assets::Assets;
use super::crdt::{Outgoing, SharedBoard};
use super::hosting::RoomKeys;
use super::replica::details_of;
use super::wire::{CheckedUpdate, Malformed, Message};
use super::{HostControl, Link, LinkKind, Presence, Refusal, RelayAddress, Role};
use crate::model::testing::{random_board, scribble};
use crate::model::{Board, Change, Color, Id, Item, StyleProperty};
use crate::testing::seeded;

fn seeded_with(board: &Board, assets: &Assets) -> SharedBoard {
    let mut shared = SharedBoard::new(assets.clone());
    let items = Vec::from_iter(board.scene().items().into_iter().cloned());
    shared.make_equal_to(&items, &details_of("Test", board.scene().layers())).unwrap();
    shared
}

fn copy_of(shared: &SharedBoard, assets: &Assets) -> SharedBoard {
    let mut copy = SharedBoard::new(assets.clone());
    copy.apply(&shared.difference_from(&StateVector::default())).unwrap();
    copy
}

fn replace(shared: &mut SharedBoard, before: &Item, after: Option<Item>) -> Vec<u8> {
    let change = Change {
        removed: vec![Arc::new(before.clone())],
        added: Vec::from_iter(after.map(Arc::new)),
        layers: None,
    };
    shared.publish(&Outgoing { number: 1, change: Arc::new(change), details: None }).unwrap()
}

fn item_in(shared: &mut SharedBoard, id: Id) -> Option<Item> {
    shared.report_again([id]);
    let (_, item) = shared.take_incoming().items.into_iter().find(|(own, _)| *own == id)?;
    item.map(Arc::unwrap_or_clone)
}

fn one_stroke() -> (Item, SharedBoard, SharedBoard) {
    let stroke = scribble(&mut fastrand::Rng::with_seed(1), dvec2(5.0, 5.0), 50.0, 9);
    let assets = Assets::default();
    let first = seeded_with(&Board::new(vec![Arc::new(stroke.clone())], Default::default()), &assets);
    let second = copy_of(&first, &assets);
    (stroke, first, second)
}

fn update_setting(root: &str, key: &str, value: impl yrs::block::Prelim) -> Vec<u8> {
    let doc = Doc::new();
    doc.get_or_insert_map(root).insert(&mut doc.transact_mut(), key, value);
    doc.transact().encode_diff_v1(&StateVector::default())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_kind_of_item_arrives_as_it_was(seed: u64) {
        let (board, assets) = (random_board(seed, 60), Assets::default());
        let arrived = copy_of(&seeded_with(&board, &assets), &assets).take_incoming().items;
        prop_assert_eq!(arrived.len(), board.item_count());
        for (id, item) in arrived {
            prop_assert_eq!(&*item.unwrap(), &Item::clone(board.get(id).unwrap()).measured());
        }
    }

    #[test]
    fn a_damaged_message_is_refused_or_gives_only_valid_items(seed: u64) {
        let assets = Assets::default();
        let update = seeded_with(&random_board(seed, 12), &assets).difference_from(&StateVector::default());
        let whole = Message::Update(&update).write("room");
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..60 {
            let mut bytes = whole.to_vec();
            for _ in 0..random.usize(1..4) {
                // Digits keep the JSON readable, and so reach the checks behind it.
                let at = random.usize(..bytes.len());
                bytes[at] = if random.bool() { random.u8(..) } else { *random.choice(b"0e9-.").unwrap() };
            }
            let mut shared = SharedBoard::new(assets.clone());
            if let Ok(Some((_, Message::Update(update)))) = Message::read(&bytes) && shared.apply(update).is_ok() {
                let items = shared.take_incoming().items.into_iter().filter_map(|(_, item)| item);
                prop_assert!(items.into_iter().all(|item| item.validate().is_ok()));
            }
        }
    }
}

#[test]
fn a_move_and_a_new_colour_at_the_same_time_both_survive() {
    let (stroke, mut first, mut second) = one_stroke();
    let red = StyleProperty::Color(Color::rgb(0xff0000));
    let moved = stroke.transformed(DAffine2::from_translation(dvec2(100.0, 0.0)));
    let updates = [
        replace(&mut first, &stroke, Some(moved.clone())),
        replace(&mut second, &stroke, Some(stroke.restyled(red))),
    ];
    for (shared, update) in [&mut second, &mut first].into_iter().zip(updates) {
        shared.apply(&update).unwrap();
        assert_eq!(item_in(shared, stroke.id), Some(moved.restyled(red).measured()));
    }
}

#[test]
fn removing_an_item_beats_an_edit_at_the_same_time() {
    let (stroke, mut first, mut second) = one_stroke();
    let updates = [
        replace(&mut first, &stroke, None),
        replace(&mut second, &stroke, Some(stroke.translated(dvec2(1.0, 1.0)))),
    ];
    for (shared, update) in [&mut second, &mut first].into_iter().zip(updates) {
        shared.apply(&update).unwrap();
        assert_eq!(item_in(shared, stroke.id), None);
    }
}

#[test]
fn an_edit_that_would_make_an_item_invalid_is_left_out() {
    let (stroke, mut first, mut second) = one_stroke();
    second.apply(&replace(&mut first, &stroke, Some(stroke.translated(dvec2(1e200, 0.0))))).unwrap();
    assert_eq!(item_in(&mut second, stroke.id), Some(stroke.measured()));
}

#[test]
fn an_update_may_hold_only_strings_and_bytes_in_the_boards_own_maps() {
    assert!(CheckedUpdate::new(&update_setting("edits", "key", "text")).is_ok());
    let nested = Any::from(HashMap::from([("deeper".to_owned(), Any::from(vec![1]))]));
    for refused in [
        update_setting("other", "key", "text"),
        update_setting("items", "key", nested),
        update_setting("items", "key", MapPrelim::default()),
    ] {
        assert_eq!(CheckedUpdate::new(&refused).err(), Some(Malformed));
    }
}

#[test]
fn an_update_that_builds_on_an_unknown_one_is_told_from_one_that_does_not() {
    let (stroke, mut first, second) = one_stroke();
    let state = super::wire::read_state_vector(&second.state_vector()).unwrap();
    let [earlier, later] =
        [1.0, 2.0].map(|x| replace(&mut first, &stroke, Some(stroke.translated(dvec2(x, 0.0)))));
    assert!(CheckedUpdate::new(&earlier).unwrap().follows_on_from(&state));
    assert!(!CheckedUpdate::new(&later).unwrap().follows_on_from(&state));
}

#[test]
fn the_policy_gives_each_link_its_role() {
    let mut keys = RoomKeys::new().unwrap();
    let (host, links) = (keys.host_link("http://host"), keys.invitation("http://host", false));
    let roles = |keys: &RoomKeys| {
        [(&host.token, "ann"), (&links.edit.token, "bo"), (&links.view.token, "cy"), (&host.room, "")].map(
            |(token, secret)| {
                keys.policy().role_of(&host.room, &Credentials::presented_as(&format!("{token}:{secret}")))
            },
        )
    };
    let wrong = Err(Refusal::WrongLink);
    assert_eq!(roles(&keys), [Ok(Role::Host), Ok(Role::Editor), Ok(Role::Viewer), wrong]);
    keys.control(HostControl::Lock(true)).unwrap();
    keys.control(HostControl::GivePen(Some(digest("cy")))).unwrap();
    assert_eq!(roles(&keys), [Ok(Role::Host), Ok(Role::Viewer), Ok(Role::Editor), wrong]);
    keys.control(HostControl::Remove(digest("cy"))).unwrap();
    keys.control(HostControl::Revoke(LinkKind::Edit)).unwrap();
    assert_eq!(roles(&keys), [Ok(Role::Host), wrong, Err(Refusal::Removed), wrong]);
}

#[test]
fn links_and_relays_are_read_as_people_paste_them() {
    let link: Link = " https://example.org/boards/abc?from=mail#123\n".parse().unwrap();
    assert_eq!(
        (link.to_string(), link.socket_url()),
        ("https://example.org/boards/abc#123".into(), "wss://example.org/boards/abc".into())
    );
    for text in [
        "http://example.org/abc",
        "http://example.org#123",
        "ftp://example.org/abc#123",
        "http://example.org/a b#123",
    ] {
        assert!(text.parse::<Link>().is_err(), "{text}");
    }
    for text in ["example.org", "https://example.org/", "wss://example.org"] {
        assert_eq!(text.parse::<RelayAddress>().unwrap().url(), "https://example.org");
    }
}

#[test]
fn presence_that_could_not_be_drawn_is_left_out() {
    let ink = r#"{"id":"a","nib":"pen","color":"red","width":2,"origin":[0,0],"first":0,"points":[]}"#;
    let json = format!(
        r#"{{"name":" A\nB ","cursor":[1e300,0],"view":[[5,5],[5,5]],"laser":[[0,0,7,true]],"ink":{ink}}}"#
    );
    assert_eq!(Presence::read(&json), Some(Presence { name: "AB".into(), ..Presence::default() }));
}
