//! Compares the cached, incremental rendering with direct drawing, pixel by pixel.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use glam::{DAffine2, DVec2, dvec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use skia_safe::IRect;

use super::*;
use crate::geometry::View;
use crate::history::Direction;
use crate::ink::{InkPoint, Nib, Smoothing};
use crate::jobs::{JobPool, Priority, Waker};
use crate::model::testing::{damage_of, random_board, random_operation, scribble};
use crate::model::{
    Board, Change, Color, Damage, Figure, Id, Item, LiveStroke, Operation, Scene, StrokeStyle, Text,
    TextContent,
};
use crate::settings::Paper;
use crate::testing::seeded;
use crate::text::{Align, Typography};

const SIZE: (i32, i32) = (600, 400);
const DOTTED: Appearance = Appearance { paper: Some(Paper::Dotted), ..Appearance::PRINT };
const PLAIN: Appearance = Appearance { paper: Some(Paper::Plain), ..DOTTED };

/// A board that keeps its damage for the screen, and can undo.
#[derive(Default)]
struct UndoableBoard {
    board: Board,
    damage: Vec<Damage>,
    done: Vec<Arc<Change>>,
    undone: Vec<Arc<Change>>,
}

impl UndoableBoard {
    fn new(board: Board) -> Self {
        Self { board, ..Self::default() }
    }

    fn apply(&mut self, operation: Operation) {
        let damage = damage_of(&mut self.board, operation);
        self.done.push(damage.change.clone());
        self.undone.clear();
        self.damage.push(damage);
    }

    fn step(&mut self, direction: Direction) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        };
        let Some(change) = from.pop() else { return };
        let damage = damage_of(&mut self.board, Operation::Restore(Arc::new(change.inverted())));
        to.push(damage.change.clone());
        self.damage.push(damage);
    }
}

/// A test window that, like the real one, redraws only the damage of each frame.
struct Screen {
    renderer: Renderer,
    woken: mpsc::Receiver<()>,
    frame: Frame,
    pixels: Raster,
}

impl Screen {
    fn new(appearance: Appearance) -> Self {
        let (wake, woken) = mpsc::channel();
        let renderer = Renderer::new(appearance, JobPool::new(Waker::new(move || _ = wake.send(()))));
        Self { renderer, woken, frame: Frame::default(), pixels: Raster::color(SIZE) }
    }

    fn draw(
        &mut self,
        board: &mut UndoableBoard,
        viewport: Viewport,
        draw_overlay: impl FnOnce(&mut Renderer, &mut Vec<DrawCommand>),
    ) -> Vec<IRect> {
        for damage in &std::mem::take(&mut board.damage) {
            self.renderer.apply_damage(damage);
        }
        let mut frame = Frame::default();
        self.renderer.draw_board(Some(board.board.scene()), viewport, &mut frame.commands);
        draw_overlay(&mut self.renderer, &mut frame.commands);
        let damage = frame.damage_since(&self.frame, IRect::from_size(SIZE));
        for &area in &damage {
            frame.draw(&self.pixels.canvas(), area);
        }
        self.frame = frame;
        damage
    }

    fn settle(&mut self, board: &mut UndoableBoard, view: View) {
        self.draw(board, still(view), |_, _| {});
        while !self.renderer.is_sharp(still(view)) {
            self.woken.recv_timeout(Duration::from_secs(30)).unwrap();
            self.draw(board, still(view), |_, _| {});
        }
    }
}

fn still(view: View) -> Viewport {
    Viewport { view, settling: Some(view), size: dvec2(SIZE.0.into(), SIZE.1.into()) }
}

fn direct(scene: &Scene, appearance: Appearance, view: View) -> Raster {
    let mut raster = Raster::color(SIZE);
    paint_scene(&mut raster, scene, appearance, still(view).drawn());
    raster
}

fn drawn(items: impl IntoIterator<Item = Item>, appearance: Appearance, view: View) -> Raster {
    direct(&Scene::new(items.into_iter().map(Arc::new), Default::default()), appearance, view)
}

/// Returns the number of bytes that differ by more than clipping can change an antialiased edge.
fn differences(a: &Raster, b: &Raster) -> usize {
    a.bytes.iter().zip(&b.bytes).filter(|(a, b)| a.abs_diff(**b) > 100).count()
}

/// Returns a pixel's blue, green and red.
fn pixel(raster: &Raster, x: usize, y: usize) -> [u8; 3] {
    raster.bytes[(y * SIZE.0 as usize + x) * 4..][..3].try_into().unwrap()
}

/// Returns the amount of ink on white paper, as an equivalent number of black pixels.
fn ink(raster: &Raster) -> f64 {
    raster.bytes.iter().step_by(4).map(|&blue| f64::from(255 - blue) / 255.0).sum()
}

fn stroke(id: u128, style: StrokeStyle, through: &[[f64; 2]]) -> Item {
    let point =
        |&position: &[f64; 2]| InkPoint { position: position.into(), pressure: 0.5, ..InkPoint::default() };
    Item {
        order: (id as i64).into(),
        ..Item::new_stroke(Id(id), DVec2::ZERO, style, &through.iter().map(point).collect::<Vec<_>>())
    }
}

#[derive(Clone, Debug)]
enum Action {
    Pan(DVec2),
    Zoom(f64),
    Undo,
    Redo,
    Edit { count: usize },
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        1 => (-50.0..250.0, -50.0..250.0).prop_map(|(x, y)| Action::Pan(dvec2(x, y))),
        1 => select(&[0.02, 0.3, 1.0, 1.7, 9.0][..]).prop_map(Action::Zoom),
        1 => Just(Action::Undo),
        1 => Just(Action::Redo),
        1 => Just(Action::Edit { count: 50 }),
        5 => Just(Action::Edit { count: 1 }),
    ]
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn the_cached_picture_matches_a_direct_drawing_after_random_edits_and_camera_moves(
        seed: u64,
        rounds in vec((action(), any::<bool>()), 150),
    ) {
        let mut board = UndoableBoard::new(random_board(seed, 600));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut screen = Screen::new(DOTTED);
        let mut view = View::default();
        for (round, (action, is_settled)) in rounds.into_iter().enumerate() {
            match action {
                Action::Pan(origin) => view.origin = origin,
                Action::Zoom(zoom) => view.zoom = zoom,
                Action::Undo => board.step(Direction::Undo),
                Action::Redo => board.step(Direction::Redo),
                Action::Edit { count } => {
                    for _ in 0..count {
                        board.apply(random_operation(&board.board, &mut random));
                    }
                }
            }
            // Most frames do not wait, so edits arrive while workers are busy with the same tiles.
            let viewport = Viewport { settling: is_settled.then_some(view), ..still(view) };
            screen.draw(&mut board, viewport, |_, _| {});
            if round % 10 == 0 {
                screen.settle(&mut board, view);
                let mut fresh = Screen::new(DOTTED);
                fresh.settle(&mut board, view);
                prop_assert!(screen.pixels.bytes == fresh.pixels.bytes, "round {round}");
                let expected = direct(board.board.scene(), DOTTED, view);
                prop_assert_eq!(differences(&screen.pixels, &expected), 0, "round {}", round);
            }
        }
    }
}

#[test]
fn one_edit_on_a_crowded_board_shows_in_its_own_frame_and_redraws_little() {
    let mut random = fastrand::Rng::with_seed(1);
    let crowd = (0..10_000)
        .map(|n| scribble(&mut random, dvec2(f64::from(n % 100) * 6.0, f64::from(n / 100) * 4.0), 4.0, 20));
    let mut board = UndoableBoard::default();
    let mut screen = Screen::new(PLAIN);
    let view = View::default();
    board.apply(Operation::insert(crowd));
    screen.settle(&mut board, view);
    let before = screen.pixels.clone();

    board.apply(Operation::insert([stroke(9, StrokeStyle::default(), &[[50.0, 100.0], [150.0, 100.0]])]));
    let damage = screen.draw(&mut board, still(view), |_, _| {});
    assert_eq!((pixel(&screen.pixels, 100, 100), damage), ([0; 3], vec![IRect::new(0, 0, 256, 256)]));
    board.step(Direction::Undo);
    screen.draw(&mut board, still(view), |_, _| {});
    assert!(screen.pixels.bytes == before.bytes);
    assert_eq!(screen.draw(&mut board, still(view), |_, _| {}), []);
}

#[test]
fn what_was_shown_stays_shown_with_no_seams_while_the_zoom_changes() {
    // This has too many points for a frame to paint itself, so tiles from another zoom must be used.
    let zigzag: Vec<_> = (0..9000).map(|n| [300.0 + f64::from(n % 2), 200.0]).collect();
    let mut board = UndoableBoard::default();
    let mut screen = Screen::new(DOTTED);
    board.apply(Operation::insert([stroke(
        1,
        StrokeStyle { width: 2000.0, ..StrokeStyle::default() },
        &zigzag,
    )]));
    screen.settle(&mut board, View::default());
    for zoom in [1.013, 1.37, 2.9, 40.0] {
        let view = View::pinned(dvec2(256.0, 256.0), dvec2(256.3, 256.7), zoom);
        screen.draw(&mut board, Viewport { settling: None, ..still(view) }, |_, _| {});
        assert_eq!(ink(&screen.pixels), f64::from(SIZE.0 * SIZE.1), "at zoom {zoom}");
    }
}

/// Returns `old` with the pixels that `scroll` keeps moved into place, as the window system moves them.
fn scrolled(old: &Raster, scroll: &Scroll) -> Raster {
    let offset = |x: i32, y: i32| 4 * (y * SIZE.0 + x) as usize;
    let mut moved = old.clone();
    for rect in &scroll.kept {
        let length = 4 * rect.width() as usize;
        for y in rect.top..rect.bottom {
            let source = &old.bytes[offset(rect.left - scroll.by.x, y - scroll.by.y)..][..length];
            moved.bytes[offset(rect.left, y)..][..length].copy_from_slice(source);
        }
    }
    moved
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn scrolling_and_repairing_a_frame_gives_the_same_pixels_as_drawing_it(
        seed: u64,
        pans in vec((-30.0..30.0, -30.0..30.0), 40),
    ) {
        let mut board = UndoableBoard::new(random_board(seed, 200));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut screen = Screen::new(DOTTED);
        let mut translucent = Raster::color((80, 60));
        translucent.bytes.fill(99);
        let blend = skia_safe::BlendMode::SrcOver;
        let panel = DrawCommand::stamp(translucent.to_picture(), dvec2(50.0, 40.0), Color::BLACK, blend);
        let window = IRect::from_size(SIZE);
        let mut view = View::default();
        let mut scrolls = 0;
        screen.settle(&mut board, view);
        for (x, y) in pans {
            let old_frame = screen.frame.clone();
            let old_pixels = screen.pixels.clone();
            view.origin += dvec2(x, y);
            board.apply(Operation::insert([scribble(&mut random, view.origin + 300.0, 20.0, 9)]));
            screen.draw(&mut board, still(view), |_, commands| commands.push(panel.clone()));
            let Some(scroll) = Scroll::between(&old_frame, &screen.frame, window) else { continue };
            let mut pixels = scrolled(&old_pixels, &scroll);
            for &area in &scroll.damage {
                screen.frame.draw(&pixels.canvas(), area);
            }
            prop_assert!(pixels.bytes == screen.pixels.bytes);
            scrolls += 1;
        }
        prop_assert!(scrolls > 20);
    }
}

#[test]
fn a_stroke_looks_the_same_live_as_finished() {
    for (nib, width) in [(Nib::Pen, 3.0), (Nib::Highlighter, 20.0)] {
        let mut board = UndoableBoard::default();
        let mut screen = Screen::new(PLAIN);
        let viewport = still(View::default());
        let sample = |n: u32| {
            let t = f64::from(n) / 40.0;
            InkPoint {
                position: DVec2::from_angle(t) * 80.0 + dvec2(100.0 + t * 25.0, 200.0),
                pressure: 0.6,
                ..InkPoint::default()
            }
        };
        let smoothing =
            Smoothing { strength: 0.5, pixel: 1.0, pressure_from_speed: false, removes_hook: false };
        let mut live = LiveStroke::begin(
            stroke(1, StrokeStyle { nib, width, ..StrokeStyle::default() }, &[[0.0; 2]]),
            smoothing,
            sample(0),
            false,
        );
        for n in 1..=600 {
            live.feed(sample(n));
            live.settle();
            let damage = screen.draw(&mut board, viewport, |renderer, commands| {
                let wet = WetStroke::of(&live, true, None);
                renderer.draw_live_stroke(Some(wet), None, viewport, commands)
            });
            assert!(
                n < 9 || damage.iter().map(|area| area.width() * area.height()).sum::<i32>() <= 6 * 128 * 128
            );
        }
        let finished = drawn([live.item_from(0)], PLAIN, viewport.view);
        assert_eq!(differences(&screen.pixels, &finished), 0);
        assert!((ink(&screen.pixels) / ink(&finished) - 1.0).abs() < 0.01);
    }
}

#[test]
fn dragged_items_show_where_they_will_land() {
    let moved = DAffine2::from_translation(dvec2(40.0, 170.0));
    let turned = DAffine2::from_scale_angle_translation(DVec2::splat(1.6), 0.4, dvec2(-60.0, -90.0));
    let squashed = DAffine2::from_scale(dvec2(1.7, 0.1));
    // The second stroke has too many points to redraw each frame, so its picture is transformed.
    for (points, transforms) in [(2, &[moved, turned, squashed][..]), (6500, &[moved, turned])] {
        let path: Vec<_> = (0..points)
            .map(|n| f64::from(n) / f64::from(points - 1))
            .map(|t| [200.0 + 50.0 * t, 100.0 + 20.0 * t])
            .collect();
        let item = stroke(1, StrokeStyle { width: 10.0, ..StrokeStyle::default() }, &path);
        let scene = Arc::new(Scene::new([Arc::new(item.clone())], Default::default()));
        let mut screen = Screen::new(PLAIN);
        let viewport = still(View::default());
        for &transform in transforms {
            let expected = drawn([item.transformed(transform)], PLAIN, viewport.view);
            loop {
                let preview = DragPreview { scene: scene.clone(), transform };
                screen.draw(&mut UndoableBoard::default(), viewport, |renderer, commands| {
                    renderer.draw_drag_preview(Some(preview), viewport, commands)
                });
                if differences(&screen.pixels, &expected) == 0 {
                    break;
                }
                screen
                    .woken
                    .recv_timeout(Duration::from_secs(10))
                    .expect("the picture is wrong, and no better one is coming");
            }
        }
    }
}

#[test]
fn a_highlighter_is_even_where_it_crosses_itself_and_hides_no_ink_on_either_paper() {
    let marker = StrokeStyle { nib: Nib::Highlighter, color: Color::rgb(0xffd43b), width: 20.0 };
    let cross =
        stroke(2, marker, &[[100.0, 200.0], [400.0, 200.0], [400.0, 100.0], [300.0, 100.0], [300.0, 300.0]]);
    let line =
        stroke(1, StrokeStyle { width: 6.0, ..StrokeStyle::default() }, &[[150.0, 100.0], [150.0, 300.0]]);
    for dark in [false, true] {
        let picture = drawn([line.clone(), cross.clone()], Appearance { dark, ..PLAIN }, View::default());
        let [paper, tinted, crossing, bare_ink, tinted_ink] =
            [(20, 20), (220, 200), (300, 200), (150, 120), (150, 200)].map(|(x, y)| pixel(&picture, x, y));
        let gap =
            |a: [u8; 3], b: [u8; 3]| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap();
        assert_eq!(crossing, tinted);
        assert!(gap(paper, tinted) > 80 && gap(paper, bare_ink) > 200 && gap(bare_ink, tinted_ink) < 12);
    }
}

#[test]
fn shrinking_ink_keeps_its_darkness_then_fades_but_never_vanishes() {
    let wave: Vec<_> = (0..60).map(|n| [f64::from(n) * 5.0, (f64::from(n) / 3.0).sin() * 60.0]).collect();
    let item = stroke(1, StrokeStyle { width: 5.0, ..StrokeStyle::default() }, &wave);
    let at =
        |zoom: f64| ink(&drawn([item.clone()], PLAIN, View::pinned(DVec2::ZERO, dvec2(99.0, 200.0), zoom)));
    for zoom in [0.5, 0.2, 0.14, 0.1, 0.03] {
        assert!((at(zoom) / (at(1.0) * zoom * zoom) - 1.0).abs() < 0.15, "at zoom {zoom}");
    }
    for zoom in [1e-2, 1e-3, 1e-5] {
        assert!((0.2..1.0).contains(&at(zoom)), "at zoom {zoom}");
    }
}

#[test]
fn ink_far_from_the_origin_at_high_zoom_looks_the_same_as_near_it() {
    let near = scribble(&mut fastrand::Rng::with_seed(4), dvec2(200.0, 200.0), 250.0, 40);
    let far =
        near.transformed(DAffine2::from_scale_angle_translation(DVec2::splat(1e-3), 0.0, DVec2::splat(1e6)));
    let mut board = UndoableBoard::default();
    let mut screen = Screen::new(PLAIN);
    board.apply(Operation::insert([far]));
    screen.settle(&mut board, View { origin: DVec2::splat(1e6), zoom: 1e3 });
    assert!(ink(&screen.pixels) > 500.0);
    assert_eq!(differences(&screen.pixels, &drawn([near], PLAIN, View::default())), 0);
}

#[test]
fn a_pile_of_strokes_is_shown_as_a_draft_that_keeps_lone_items_and_then_exactly() {
    let mut random = fastrand::Rng::with_seed(3);
    let lone = stroke(1, StrokeStyle { width: 6.0, ..StrokeStyle::default() }, &[[20.0, 20.0], [40.0, 20.0]]);
    let piled = (2..3000).map(|id| {
        // Only the stroke at the very bottom of the pile has a tail.
        let height = if id == 2 { 14.0 } else { random.f64() };
        let path: Vec<_> =
            (0..120).map(|n| [130.0 + f64::from(n) / 2.0, 135.0 + height * f64::from(n) / 120.0]).collect();
        stroke(id, StrokeStyle::default(), &path)
    });
    let mut board = UndoableBoard::default();
    board.apply(Operation::insert(piled.chain([lone])));
    let (wake, woken) = mpsc::channel();
    let pool = JobPool::new(Waker::new(move || _ = wake.send(())));
    let blocked = pool.block(Priority::Refinement);
    let mut screen = Screen { renderer: Renderer::new(PLAIN, pool), woken, ..Screen::new(PLAIN) };
    let inked = |screen: &Screen| {
        [(30, 20), (160, 135), (188, 148)].map(|(x, y)| pixel(&screen.pixels, x, y)[0] < 128)
    };

    screen.settle(&mut board, View::default());
    assert_eq!(inked(&screen), [true, true, false]);
    board.apply(Operation::Remove(vec![Id(1)]));
    screen.settle(&mut board, View::default());
    assert_eq!(inked(&screen), [false, true, false], "an edit does not wait for the exact picture");

    drop(blocked);
    while inked(&screen) != [false, true, true] {
        screen.woken.recv_timeout(Duration::from_secs(60)).expect("the draft was never refined");
        screen.draw(&mut board, still(View::default()), |_, _| {});
    }
    assert_eq!(differences(&screen.pixels, &direct(board.board.scene(), PLAIN, View::default())), 0);
}

#[test]
fn retyping_a_text_repaints_few_tiles_and_leaves_the_same_picture_as_drawing_it_afresh() {
    let lines = |count| (0..count).map(|line| format!("Égy line {line} of the text\n")).collect::<String>();
    for (align, wrap, zoom) in
        [(Align::Start, None, 1.0), (Align::Centre, Some(300.0), 1.0), (Align::End, None, 0.1)]
    {
        let text_item = |text: String| {
            let typography = Typography { align, ..Typography::default() };
            let content = TextContent { text: text.into(), typography, ..TextContent::default() };
            Item::new(Id(1), dvec2(20.0, 10.0), Figure::Text(Text::new(content, wrap)))
        };
        let view = View { origin: DVec2::ZERO, zoom };
        let mut board = UndoableBoard::default();
        let mut screen = Screen::new(PLAIN);
        board.apply(Operation::insert([text_item(lines(15))]));
        screen.settle(&mut board, view);

        board.apply(Operation::replace([text_item(lines(15).replace("line 1 ", "lane 1 "))]));
        let damage = screen.draw(&mut board, still(view), |_, _| {});
        assert!(!damage.is_empty() && damage.iter().all(|area| area.bottom <= 256), "{damage:?}");
        let longer = lines(15).replace("line 3", "a line that is much longer than all the others");
        for text in [longer, lines(15).replace("line 2", "line\n2"), lines(4), "x".into()] {
            board.apply(Operation::replace([text_item(text)]));
            screen.settle(&mut board, view);
            let mut fresh = Screen::new(PLAIN);
            fresh.settle(&mut board, view);
            assert!(screen.pixels.bytes == fresh.pixels.bytes, "{align:?}");
        }
    }
}

#[test]
fn an_overview_is_shown_only_with_the_theme_paper_and_scale_that_it_was_drawn_with() {
    let mut screen = Screen::new(DOTTED);
    screen.settle(&mut UndoableBoard::default(), View::default());
    let overview = screen.renderer.overview(still(View::default()));
    let looks = [DOTTED, PLAIN, Appearance { dark: true, ..DOTTED }, Appearance { scale: 2.0, ..DOTTED }];
    let is_shown = looks.map(|appearance| {
        let mut renderer = Renderer::new(appearance, JobPool::default());
        let mut commands = Vec::new();
        renderer.load_overview(overview.clone());
        renderer.draw_board(None, still(View::default()), &mut commands);
        commands.iter().any(|command| matches!(command, DrawCommand::Picture { .. }))
    });
    assert_eq!(is_shown, [true, false, false, false]);
}

#[test]
fn a_least_line_width_darkens_a_small_picture_of_a_stroke() {
    let stroke = [DVec2::new(100.0, 100.0), DVec2::new(900.0, 700.0)]
        .map(|position| InkPoint { position, ..Default::default() });
    let item = Item::stroke_through(Id(1), StrokeStyle::default(), &mut stroke.to_vec());
    let scene = Scene::new([item.into()], Default::default());
    let dark_pixels = |min_line_width| {
        let mut raster = Raster::color((50, 50));
        paint_scene(
            &mut raster,
            &scene,
            Appearance { min_line_width, ..Appearance::PRINT },
            View { origin: DVec2::ZERO, zoom: 0.05 },
        );
        raster.into_rgba().chunks(4).filter(|pixel| pixel[0] < 80).count()
    };
    assert!(dark_pixels(0.0) == 0 && dark_pixels(3.0) > 90);
}
