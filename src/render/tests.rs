use std::sync::{Arc, mpsc};
use std::time::Duration;

use glam::{DAffine2, DVec2, dvec2};
use skia_safe::IRect;

use super::*;
use crate::geometry::View;
use crate::ink::{InkPoint, Nib, Smoothing};
use crate::jobs::{JobPool, Waker};
use crate::model::testing::{random_board, random_change, scribble};
use crate::model::{Board, Change, Color, Id, Item, LiveStroke, Scene, StrokeStyle};
use crate::settings::Paper;

const SIZE: (i32, i32) = (600, 400);
const DOTTED: Appearance = Appearance { dark: false, paper: Some(Paper::Dotted), ground: None, scale: 1.0 };
const PLAIN: Appearance = Appearance { paper: Some(Paper::Plain), ..DOTTED };

/// A window that, like the real one, redraws only what a frame says has changed.
struct Screen {
    renderer: Renderer,
    woken: mpsc::Receiver<()>,
    frame: Frame,
    pixels: Raster,
}

impl Screen {
    fn new(look: Appearance) -> Self {
        let (wake, woken) = mpsc::channel();
        let renderer = Renderer::new(look, JobPool::new(Waker::new(move || _ = wake.send(()))));
        Self { renderer, woken, frame: Frame::default(), pixels: Raster::color(SIZE) }
    }

    fn draw(
        &mut self,
        board: &mut Board,
        viewport: Viewport,
        more: impl FnOnce(&mut Renderer, &mut Vec<DrawCommand>),
    ) -> Vec<IRect> {
        board.take_damage().iter().for_each(|damage| self.renderer.note(damage));
        let mut frame = Frame::default();
        self.renderer.show_board(Some(board.scene()), viewport, &mut frame.commands);
        more(&mut self.renderer, &mut frame.commands);
        let damage = frame.damage_since(&self.frame, IRect::from_size(SIZE));
        damage.iter().for_each(|&area| frame.draw(&self.pixels.canvas(), area));
        self.frame = frame;
        damage
    }

    fn settle(&mut self, board: &mut Board, view: View) {
        self.draw(board, still(view), |_, _| {});
        while !self.renderer.is_supplied(still(view)) {
            self.woken.recv_timeout(Duration::from_secs(30)).unwrap();
            self.draw(board, still(view), |_, _| {});
        }
    }
}

fn still(view: View) -> Viewport {
    Viewport { view, settling: Some(view), size: dvec2(SIZE.0.into(), SIZE.1.into()) }
}

fn direct(scene: &Scene, look: Appearance, view: View) -> Raster {
    let mut raster = Raster::color(SIZE);
    paint_scene(&mut raster, scene, look, still(view).drawn());
    raster
}

fn drawn(items: impl IntoIterator<Item = Item>, look: Appearance, view: View) -> Raster {
    direct(&Scene::new(items.into_iter().map(Arc::new), Default::default()), look, view)
}

/// Pixels that differ by more than antialiasing does when an edge is clipped at another place.
fn differences(a: &Raster, b: &Raster) -> usize {
    a.bytes.iter().zip(&b.bytes).filter(|(a, b)| a.abs_diff(**b) > 100).count()
}

/// Blue, green and red.
fn pixel(raster: &Raster, x: usize, y: usize) -> [u8; 3] {
    raster.bytes[(y * SIZE.0 as usize + x) * 4..][..3].try_into().unwrap()
}

/// Black pixels' worth of ink on white paper.
fn ink(raster: &Raster) -> f64 {
    raster.bytes.iter().step_by(4).map(|&blue| f64::from(255 - blue) / 255.0).sum()
}

fn stroke(id: u128, style: StrokeStyle, through: &[[f64; 2]]) -> Item {
    let point =
        |&position: &[f64; 2]| InkPoint { position: position.into(), pressure: 0.5, ..InkPoint::default() };
    Item {
        order: id as f64,
        ..Item::new_stroke(Id(id), DVec2::ZERO, style, &through.iter().map(point).collect::<Vec<_>>())
    }
}

#[test]
fn the_cached_picture_matches_a_direct_drawing_after_random_edits_and_camera_moves() {
    for seed in 0..3 {
        let (mut board, mut random) = (random_board(seed, 600), fastrand::Rng::with_seed(seed));
        let (mut screen, mut view) = (Screen::new(DOTTED), View::default());
        for round in 0..150 {
            match random.usize(..10) {
                0 => view.origin = dvec2(random.f64(), random.f64()) * 300.0 - 50.0,
                1 => view.zoom = [0.02, 0.3, 1.0, 1.7, 9.0][random.usize(..5)],
                2 => drop(board.undo()),
                3 => drop(board.redo()),
                4 => (0..50).for_each(|_| board.apply(random_change(&board, &mut random))),
                _ => board.apply(random_change(&board, &mut random)),
            }
            // Most frames do not wait, so edits land while workers are busy with the same tiles.
            screen.draw(
                &mut board,
                Viewport { settling: random.bool().then_some(view), ..still(view) },
                |_, _| {},
            );
            if round % 10 == 0 {
                screen.settle(&mut board, view);
                let mut fresh = Screen::new(DOTTED);
                fresh.settle(&mut board, view);
                assert!(screen.pixels.bytes == fresh.pixels.bytes, "seed {seed}, round {round}");
                assert_eq!(
                    differences(&screen.pixels, &direct(board.scene(), DOTTED, view)),
                    0,
                    "seed {seed}, round {round}"
                );
            }
        }
    }
}

#[test]
fn one_edit_on_a_crowded_board_shows_in_its_own_frame_and_redraws_little() {
    let mut random = fastrand::Rng::with_seed(1);
    let crowd = (0..10_000)
        .map(|n| scribble(&mut random, dvec2(f64::from(n % 100) * 6.0, f64::from(n / 100) * 4.0), 4.0, 20));
    let (mut board, mut screen, view) = (Board::default(), Screen::new(PLAIN), View::default());
    board.apply(Change::adding(crowd));
    screen.settle(&mut board, view);
    let before = screen.pixels.clone();

    board.apply(Change::adding([stroke(9, StrokeStyle::default(), &[[50.0, 100.0], [150.0, 100.0]])]));
    let damage = screen.draw(&mut board, still(view), |_, _| {});
    assert_eq!((pixel(&screen.pixels, 100, 100), damage), ([0; 3], vec![IRect::new(0, 0, 256, 256)]));
    board.undo();
    screen.draw(&mut board, still(view), |_, _| {});
    assert!(screen.pixels.bytes == before.bytes);
    assert_eq!(screen.draw(&mut board, still(view), |_, _| {}), []);
}

#[test]
fn what_was_shown_stays_shown_with_no_seams_while_the_zoom_changes() {
    // Too many points for a frame to draw itself, so stand-ins must do.
    let zigzag: Vec<_> = (0..9000).map(|n| [300.0 + f64::from(n % 2), 200.0]).collect();
    let (mut board, mut screen) = (Board::default(), Screen::new(DOTTED));
    board.apply(Change::adding([stroke(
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

#[test]
fn sliding_and_mending_a_frame_gives_the_same_pixels_as_drawing_it() {
    let (mut board, mut screen, mut random) =
        (random_board(2, 200), Screen::new(DOTTED), fastrand::Rng::with_seed(2));
    let mut glass = Raster::color((80, 60));
    glass.bytes.fill(99);
    let panel = DrawCommand::stamp(
        glass.to_picture(),
        dvec2(50.0, 40.0),
        Color::BLACK,
        skia_safe::BlendMode::SrcOver,
    );
    let (mut view, mut slides) = (View::default(), 0);
    screen.settle(&mut board, view);
    for _ in 0..40 {
        let (earlier, old) = (screen.frame.clone(), screen.pixels.clone());
        view.origin += (dvec2(random.f64(), random.f64()) - 0.5) * 60.0;
        board.apply(Change::adding([scribble(&mut random, view.origin + 300.0, 20.0, 9)]));
        screen.draw(&mut board, still(view), |_, commands| commands.push(panel.clone()));
        let Some(scroll) = screen.frame.scroll_since(&earlier, IRect::from_size(SIZE)) else { continue };
        let (mut slid, at) = (old.clone(), |x: i32, y: i32| 4 * (y * SIZE.0 + x) as usize);
        for (rect, y) in scroll.kept.iter().flat_map(|rect| (rect.top..rect.bottom).map(move |y| (rect, y))) {
            let source =
                &old.bytes[at(rect.left - scroll.by.x, y - scroll.by.y)..][..4 * rect.width() as usize];
            slid.bytes[at(rect.left, y)..at(rect.right, y)].copy_from_slice(source);
        }
        scroll.damage.iter().for_each(|&area| screen.frame.draw(&slid.canvas(), area));
        assert!(slid.bytes == screen.pixels.bytes);
        slides += 1;
    }
    assert!(slides > 20);
}

#[test]
fn a_stroke_looks_the_same_live_as_finished() {
    for (nib, width) in [(Nib::Pen, 3.0), (Nib::Highlighter, 20.0)] {
        let (mut board, mut screen, viewport) =
            (Board::default(), Screen::new(PLAIN), still(View::default()));
        let sample = |n: u32| {
            let t = f64::from(n) / 40.0;
            InkPoint {
                position: DVec2::from_angle(t) * 80.0 + dvec2(100.0 + t * 25.0, 200.0),
                pressure: 0.6,
                ..InkPoint::default()
            }
        };
        let smoothing = Smoothing { strength: 0.5, pixel: 1.0, pressure_from_speed: false };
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
                renderer.show_live(Some(&live), true, None, viewport, commands)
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
    // The second has too many points to draw afresh, so its picture is warped.
    for (points, transforms) in [(2, &[moved, turned, squashed][..]), (6500, &[moved, turned])] {
        let path: Vec<_> = (0..points)
            .map(|n| f64::from(n) / f64::from(points - 1))
            .map(|t| [200.0 + 50.0 * t, 100.0 + 20.0 * t])
            .collect();
        let item = stroke(1, StrokeStyle { width: 10.0, ..StrokeStyle::default() }, &path);
        let scene = Arc::new(Scene::new([Arc::new(item.clone())], Default::default()));
        let (mut screen, viewport) = (Screen::new(PLAIN), still(View::default()));
        for &transform in transforms {
            let expected = drawn([item.transformed(transform)], PLAIN, viewport.view);
            loop {
                let lift = DragPreview { scene: scene.clone(), transform };
                screen.draw(&mut Board::default(), viewport, |renderer, commands| {
                    renderer.show_lift(Some(lift), viewport, commands)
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
fn ink_far_from_the_origin_at_high_zoom_is_the_same_picture_as_at_home() {
    let home = scribble(&mut fastrand::Rng::with_seed(4), dvec2(200.0, 200.0), 250.0, 40);
    let far =
        home.transformed(DAffine2::from_scale_angle_translation(DVec2::splat(1e-3), 0.0, DVec2::splat(1e6)));
    let (mut board, mut screen) = (Board::default(), Screen::new(PLAIN));
    board.apply(Change::adding([far]));
    screen.settle(&mut board, View { origin: DVec2::splat(1e6), zoom: 1e3 });
    assert!(ink(&screen.pixels) > 500.0);
    assert_eq!(differences(&screen.pixels, &drawn([home], PLAIN, View::default())), 0);
}
