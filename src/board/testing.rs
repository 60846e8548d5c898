//! Made-up items and edits for the tests of this module and those that use it.

use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};

use super::{Board, Change, Color, Id, Item, Layer, Layers, Scene, Style};
use crate::ink::{InkPoint, Nib, rounded};

/// A looping stroke about `size` across.
pub fn scribble(random: &mut Rng, origin: DVec2, size: f64, count: usize) -> Item {
    let (turns, phase) = (3.0 + random.f64() * 9.0, random.f64() * 6.0);
    let points: Vec<InkPoint> = (0..count)
        .map(|index| {
            let t = index as f64 / count as f64;
            let position = (DVec2::from_angle(turns * t + phase) * 0.3 + dvec2(t, 0.0)) * size;
            InkPoint {
                position: position.map(|coordinate| rounded(coordinate, 4)),
                pressure: rounded(0.5 + 0.4 * (t * 5.0).sin(), 3),
                milliseconds: index as f64 * 5.0,
                tilt: dvec2(20.0, -10.0),
            }
        })
        .collect();
    let nib = [Nib::Pen, Nib::Fineliner, Nib::Highlighter, Nib::Traced][random.usize(..4)];
    let color = Color::rgb(random.u32(..0x1000000)).with_alpha(if random.bool() { 255 } else { 160 });
    Item::stroke(Id(random.u128(..)), origin, Style { nib, color, width: size / 20.0 }, &points)
}

/// Adds, removes, moves or reorders items around the first 600 by 400 units, or alters the layers.
pub fn random_change(board: &Board, random: &mut Rng) -> Change {
    let layers = board.scene().layers();
    let some: Vec<_> =
        board.scene().items().into_iter().filter(|_| random.f64() < 0.15).take(3).cloned().collect();
    match random.usize(..10) {
        0 | 1 if !some.is_empty() => Change::removing(some),
        2 | 3 if !some.is_empty() => {
            let transform =
                DAffine2::from_angle_translation(random.f64() * 0.1, dvec2(random.f64() * 40.0, -9.0));
            Change::altering(&some, |item| item.transformed(transform))
        }
        4 if !some.is_empty() => {
            let groups: Box<[Id]> = [Id(random.u128(..))].into();
            Change::altering(&some, |item| Item {
                order: item.order - 2.5,
                groups: groups.clone(),
                locked: true,
                ..item.clone()
            })
        }
        5 if !some.is_empty() => {
            let mut altered = layers.all().to_vec();
            if altered.len() < 3 {
                altered.push(Layer::new(Id(random.u128(..)), "Notes \"<&>\"".into()));
            }
            altered.rotate_left(1);
            altered[0].hidden = random.f64() < 0.2;
            Change { layers: Some([layers.clone(), altered.try_into().unwrap()]), ..Change::default() }
        }
        _ => {
            let (origin, size) =
                (dvec2(random.f64() * 600.0, random.f64() * 400.0), 200f64.powf(random.f64()));
            let layer = layers.all()[random.usize(..layers.all().len())].id;
            let (count, created) = (random.usize(1..40), random.i64(0..1 << 41));
            Change::adding([Item {
                order: board.next_order(),
                layer,
                created,
                ..scribble(random, origin, size, count)
            }])
        }
    }
}

pub fn random_board(seed: u64, steps: usize) -> Board {
    let (mut board, mut random) = (Board::default(), Rng::with_seed(seed));
    (0..steps).for_each(|_| board.apply(random_change(&board, &mut random)));
    board
}

/// A scene as plain values that can be compared.
pub fn contents(scene: &Scene) -> (Vec<Item>, Layers) {
    (scene.items().into_iter().map(|item| Item::clone(item)).collect(), scene.layers().clone())
}
