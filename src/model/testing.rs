//! Made-up items and edits for the tests of this module and those that use it.

use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};

use super::*;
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
    Item::new_stroke(Id(random.u128(..)), origin, StrokeStyle { nib, color, width: size / 20.0 }, &points)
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
            let item = if random.f64() < 0.3 {
                random_figure(&Board::default(), random, origin, size)
            } else {
                scribble(random, origin, size, count)
            };
            Change::adding([Item { order: board.next_order(), layer, created, ..item }])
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

impl Item {
    pub fn style(&self) -> StrokeStyle {
        self.stroke().unwrap().style
    }

    pub fn points(&self) -> &crate::ink::Points {
        &self.stroke().unwrap().points
    }
}

/// A PNG whose left half is red and whose right half is blue.
pub fn flag_png(width: u32, height: u32) -> Vec<u8> {
    let pixel = |index| if index % width < width / 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] };
    crate::media::encode_png(&(0..width * height).flat_map(pixel).collect::<Vec<u8>>(), [width, height])
        .unwrap()
}

/// A figure of any kind, about `size` across. A connector is bound to items of `board`, if it has any.
pub fn random_figure(board: &Board, random: &mut Rng, origin: DVec2, size: f64) -> Item {
    let size = dvec2(20.0 + size, 20.0 + size * random.f64());
    let content = TextContent { text: "Two <words> & שלום".into(), ..TextContent::label() };
    let style = ShapeStyle {
        sketchy: random.bool(),
        fill: random.bool().then_some(Color::rgb(0xa5d8ff)),
        dash: random.choice([Dash::Solid, Dash::Dotted]).unwrap(),
        pattern: random.choice([Pattern::Solid, Pattern::Hatched]).unwrap(),
        ..ShapeStyle::default()
    };
    let forms = [
        ShapeKind::Rectangle,
        ShapeKind::Ellipse,
        ShapeKind::Diamond,
        ShapeKind::Triangle,
        ShapeKind::Cylinder,
        ShapeKind::Polygon(vec![DVec2::ZERO, DVec2::X, dvec2(0.3, 1.0)]),
    ];
    let mut figure = match random.usize(..9) {
        0 => Figure::Text(Text::new(content, random.bool().then_some(size.x))),
        1 => Figure::Note(Note { size, content, ..Note::default() }),
        2 => Figure::Image(Image {
            size,
            asset: Some(crate::media::Asset::new(&flag_png(8, 4))),
            ..Image::default()
        }),
        3 => Figure::Frame(Frame::new("Part one".into(), size)),
        4 | 5 => {
            let others = board.scene().items();
            let bindings =
                [(); 2].map(|()| Some(super::BindTarget::of(random.choice(&others)?)?.centre_binding()));
            let mut connector = Connector {
                bindings,
                heads: [Head::HollowDot, Head::Arrow],
                style: ShapeStyle { fill: None, ..style },
                ..Connector::new(vec![DVec2::ZERO, size])
            };
            connector.set_route(random.choice([Route::Straight, Route::Curved, Route::Elbow]).unwrap());
            Figure::Connector(connector)
        }
        _ => Figure::Shape(Shape { style, radius: 8.0, ..Shape::new(random.choice(forms).unwrap(), size) }),
    };
    if random.bool() {
        figure.edit_text(&|content| content.text = "Label".into());
    }
    Item::new(Id(random.u128(..)), origin, figure).routed(|id| board.hull(id))
}
