//! Made-up items and edits for the tests of this module and those that use it.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};

use super::*;
use crate::ink::{InkPoint, Nib, rounded};
use crate::text::{CharStyle, ParagraphKind, ParagraphStyle, RichText, inline_math};

/// Returns a looping stroke about `size` across.
pub fn scribble(random: &mut Rng, origin: DVec2, size: f64, count: usize) -> Item {
    let turns = 3.0 + random.f64() * 9.0;
    let phase = random.f64() * 6.0;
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

/// Applies one operation to a board that has no document, and returns the change.
pub fn edit(board: &mut Board, operation: Operation) -> Arc<Change> {
    damage_of(board, operation).change
}

/// Applies one operation to a board that has no document, and returns the damage.
pub fn damage_of(board: &mut Board, operation: Operation) -> Damage {
    let transaction = Transaction { origin: Origin::LOCAL, time: 0, operations: vec![operation] };
    board.apply(Arc::new(transaction.resolve(board).unwrap()))
}

/// Returns an operation that adds, removes, moves or reorders items near the origin, or edits the layers.
pub fn random_operation(board: &Board, random: &mut Rng) -> Operation {
    let layers = board.scene().layers();
    let some: Vec<_> =
        board.scene().items().into_iter().filter(|_| random.f64() < 0.15).take(3).cloned().collect();
    match random.usize(..10) {
        0 | 1 if !some.is_empty() => Operation::remove(&some),
        2 | 3 if !some.is_empty() => {
            let transform =
                DAffine2::from_angle_translation(random.f64() * 0.1, dvec2(random.f64() * 40.0, -9.0));
            Operation::transform(&some, transform)
        }
        4 if !some.is_empty() => {
            let groups: Box<[Id]> = [Id(random.u128(..))].into();
            Operation::replace(some.iter().map(|item| Item {
                order: OrderKey::from_number(item.order.whole() as f64 - 2.5),
                groups: groups.clone(),
                locked: true,
                ..Item::clone(item)
            }))
        }
        5 if !some.is_empty() => {
            let mut edited = layers.all().to_vec();
            if edited.len() < 3 {
                edited.push(Layer::new(Id(random.u128(..)), "Notes \"<&>\"".into()));
            }
            edited.rotate_left(1);
            edited[0].hidden = random.f64() < 0.2;
            Operation::SetLayers(edited.try_into().unwrap())
        }
        _ => {
            let origin = dvec2(random.f64() * 600.0, random.f64() * 400.0);
            let size = 200f64.powf(random.f64());
            let layer = layers.all()[random.usize(..layers.all().len())].id;
            let count = random.usize(1..40);
            let created = random.i64(0..1 << 41);
            let item = if random.f64() < 0.3 {
                random_figure(&Board::default(), random, origin, size)
            } else {
                scribble(random, origin, size, count)
            };
            Operation::insert([Item { layer, created, ..item.at_order(board.scene().order_in_front()) }])
        }
    }
}

pub fn random_board(seed: u64, steps: usize) -> Board {
    let mut board = Board::default();
    let mut random = Rng::with_seed(seed);
    for _ in 0..steps {
        let operation = random_operation(&board, &mut random);
        edit(&mut board, operation);
    }
    board
}

/// Returns a scene as plain values that can be compared.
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

/// Returns a PNG whose left half is red and whose right half is blue.
pub fn flag_png(width: u32, height: u32) -> Vec<u8> {
    let pixel = |index| if index % width < width / 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] };
    crate::media::encode_png(&(0..width * height).flat_map(pixel).collect::<Vec<u8>>(), [width, height])
        .unwrap()
}

/// Returns a figure of any kind, about `size` across. A connector is bound to items of `board`, if it has any.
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
    let mut figure = match random.usize(..11) {
        0 => Figure::Text(Text::new(content, random.bool().then_some(size.x))),
        1 => Figure::Note(Note { size, content, ..Note::default() }),
        2 => Figure::Image(Image {
            size,
            asset: Some(crate::media::Asset::new(&flag_png(8, 4))),
            ..Image::default()
        }),
        9 => Figure::Formula(Formula::new(r"\frac{a}{b} < \sqrt{x}")),
        10 => {
            let rows = vec![vec!["Name".into(), "Two <words>".into()], vec![styled_text()]];
            Figure::Table(Table::new(rows, &TextContent::default(), true).unwrap())
        }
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
    routing::route(&Item::new(Id(random.u128(..)), origin, figure), |id| BindTarget::of(board.get(id)?))
}

/// Returns a list item with a bold word, a formula and a link.
pub fn styled_text() -> RichText {
    let mut text = RichText::styled("Bold", &CharStyle { bold: Some(true), ..CharStyle::default() });
    text.push(" $x^2$ ", CharStyle::PLAIN);
    text.push("link", &CharStyle { link: Some("https://example.org/?a&b".into()), ..CharStyle::default() });
    text.set_last_paragraph_style(ParagraphStyle::of(ParagraphKind::Bullet));
    inline_math::mark(&mut text, 0..0);
    text
}

/// Returns a JSON board with a box for each of `labels`, one below the other.
pub fn labelled_boxes(labels: &[&str]) -> String {
    let item = |(index, label)| {
        let position = [100, 100 + 200 * index];
        serde_json::json!({"id": format!("box {index}"), "kind": "shape", "position": position, "size": [300, 100], "text": label})
    };
    let items: Vec<_> = labels.iter().enumerate().map(item).collect();
    serde_json::json!({"inkfield": 1, "items": items}).to_string()
}
