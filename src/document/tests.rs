use std::collections::BTreeMap;

use glam::{DAffine2, DVec2};
use proptest::prelude::*;

use super::*;
use crate::history::Direction;
use crate::jobs::{JobPool, Waker};
use crate::library::Folders;
use crate::model::testing::{contents, random_operation, scribble};
use crate::model::{Color, Content, EditError, Id, Item, Operation, Origin, Transaction};
use crate::testing::seeded;

const ORIGINS: [Origin; 2] = [Origin::LOCAL, Origin(7)];

fn scratch_document() -> Document {
    let pool = JobPool::new(Waker::default());
    let folders = Folders::under("unused".as_ref());
    Document::empty(None, DocumentFile::scratch("Test".into(), &folders, pool.waker()), &pool)
}

fn apply(document: &mut Document, origin: Origin, operation: Operation) {
    document.apply(Transaction { origin, time: 0, operations: vec![operation] }).unwrap();
}

fn step(document: &mut Document, direction: Direction, origin: Origin) -> bool {
    document.step(direction, origin, 0).unwrap().is_some()
}

fn stroke(id: u128) -> Item {
    Item { id: Id(id), ..scribble(&mut fastrand::Rng::with_seed(1), DVec2::ZERO, 50.0, 9) }
}

fn item(document: &Document, id: Id) -> Item {
    Item::clone(document.board().get(id).unwrap())
}

fn recolor(document: &Document, id: Id, color: Color) -> Operation {
    let mut item = item(document, id);
    if let Content::Stroke(stroke) = &mut item.content {
        stroke.style.color = color.with_alpha(stroke.style.color.alpha());
    }
    Operation::replace([item])
}

fn translate(id: Id, x: f64) -> Operation {
    Operation::Transform(vec![id], DAffine2::from_translation(DVec2::X * x))
}

/// What one origin has done: the places of its own items, and its own field of the shared item.
type Work = (BTreeMap<Id, f64>, String);

fn work_of(document: &Document, who: usize) -> Work {
    let own = document
        .board()
        .scene()
        .items()
        .into_iter()
        .filter(|item| item.id.0 % 2 == who as u128 && item.id != Id(0));
    let shared = item(document, Id(0));
    let field =
        if who == 0 { format!("{:?}", shared.style().color) } else { format!("{:?}", shared.placement) };
    (own.map(|item| (item.id, item.placement.translation.x)).collect(), field)
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Each origin has items of its own, and one field of an item that they share. However their steps
    /// interleave, each one's work must be what its own edits, undos and redos alone would give.
    #[test]
    fn neither_of_two_origins_undoes_the_work_of_the_other(steps in prop::collection::vec((0..2usize, 0..9u8, any::<prop::sample::Index>()), 1..120)) {
        let mut document = scratch_document();
        apply(&mut document, Origin(99), Operation::insert([stroke(0)]));
        let mut pasts = [0, 1].map(|who| vec![work_of(&document, who)]);
        let mut presents = [0usize; 2];
        for (number, (who, action, index)) in (1..).zip(steps) {
            let origin = ORIGINS[who];
            let own: Vec<Id> = work_of(&document, who).0.into_keys().collect();
            let operation = match action {
                0..=2 => {
                    prop_assert_eq!(step(&mut document, Direction::Undo, origin), presents[who] > 0);
                    presents[who] = presents[who].saturating_sub(1);
                    None
                }
                3 => {
                    step(&mut document, Direction::Redo, origin);
                    presents[who] = (presents[who] + 1).min(pasts[who].len() - 1);
                    None
                }
                4 if who == 0 => Some(recolor(&document, Id(0), Color::rgb(number))),
                4 => Some(translate(Id(0), number.into())),
                5 if !own.is_empty() => Some(translate(*index.get(&own), number.into())),
                6 if !own.is_empty() => Some(Operation::Remove(vec![*index.get(&own)])),
                _ => Some(Operation::insert([stroke(u128::from(number) * 2 + who as u128)])),
            };
            if let Some(operation) = operation {
                apply(&mut document, origin, operation);
                presents[who] += 1;
                pasts[who].truncate(presents[who]);
                pasts[who].push(work_of(&document, who));
            }
            for who in 0..2 {
                prop_assert_eq!(&work_of(&document, who), &pasts[who][presents[who]]);
            }
        }
    }

    #[test]
    fn any_interleaving_of_edits_to_the_same_items_leaves_a_valid_board(seed: u64) {
        let mut document = scratch_document();
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..80 {
            let origin = ORIGINS[random.usize(..2)];
            match random.usize(..5) {
                0 => drop(step(&mut document, Direction::Undo, origin)),
                1 => drop(step(&mut document, Direction::Redo, origin)),
                _ => {
                    let operation = random_operation(document.board(), &mut random);
                    apply(&mut document, origin, operation);
                }
            }
            prop_assert_eq!(document.board().scene().items().len(), document.board().item_count());
        }
    }
}

#[test]
fn an_undo_leaves_a_field_that_another_origin_has_overwritten() {
    let [me, other] = ORIGINS;
    let mut document = scratch_document();
    apply(&mut document, me, Operation::insert([stroke(1), stroke(2)]));
    for (origin, color) in [(me, 0xff0000), (other, 0x0000ff)] {
        let operation = recolor(&document, Id(1), Color::rgb(color));
        apply(&mut document, origin, operation);
    }
    // The recolouring is passed over, and of the two new items only the one that nobody edited goes.
    assert!(step(&mut document, Direction::Undo, me));
    assert_eq!(item(&document, Id(1)).style().color.opaque(), Color::rgb(0x0000ff));
    assert_eq!(document.board().item_count(), 1);
}

#[test]
fn a_refused_transaction_changes_nothing() {
    let mut document = scratch_document();
    apply(&mut document, Origin::LOCAL, Operation::insert([stroke(1)]));
    let before = (contents(document.board().scene()), document.revision());
    let operations = vec![translate(Id(1), 5.0), Operation::Remove(vec![Id(2)])];
    assert_eq!(
        document.apply(Transaction { origin: Origin::LOCAL, time: 0, operations }),
        Err(EditError::NoSuchItem(Id(2)))
    );
    assert_eq!((contents(document.board().scene()), document.revision()), before);
}
