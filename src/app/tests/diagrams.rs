use glam::{DVec2, dvec2};

use super::rig::{CTRL, Rig, SHIFT};
use crate::editor::Tool;
use crate::geometry::{Rect, polyline};
use crate::input::Button;
use crate::model::{Figure, Item, Route, ShapeKind};

/// Two labelled boxes, and an arrow from the first to the second.
fn joined() -> Rig {
    let mut rig = Rig::recording();
    for (left, name) in [(400.0, "A"), (800.0, "B")] {
        rig.make("R", [left, 300.0], [left + 100.0, 400.0]);
        rig.label(name);
    }
    rig.one_step(|rig| rig.make("A", [450.0, 350.0], [850.0, 350.0]));
    rig
}

fn points(item: &Item) -> Vec<[i32; 2]> {
    item.geometry()
        .to_board(item.figure().unwrap().vertices())
        .iter()
        .map(|point| point.round().as_ivec2().into())
        .collect()
}

fn outline(item: &Item) -> [i32; 4] {
    Rect::enclosing(item.geometry().outline()).edges().map(|edge| edge.round() as i32)
}

fn targets(rig: &Rig, arrow: usize) -> Vec<usize> {
    let items = rig.items();
    items[arrow].targets().map(|id| items.iter().position(|item| item.id == id).unwrap()).collect()
}

#[test]
fn each_shape_is_dragged_out_in_board_units_and_shift_makes_it_square() {
    let mut rig = Rig::new();
    for key in ["R", "O", "D", "G", "C"] {
        rig.one_step(|rig| rig.make(key, [600.0, 400.0], [400.0, 300.0]));
        assert_eq!(
            (outline(rig.items().last().unwrap()), rig.state().tools.tool),
            ([400, 300, 600, 400], Tool::Select)
        );
        rig.keys("Ctrl+Z");
    }
    rig.holding(SHIFT, |rig| rig.make("O", [400.0, 300.0], [600.0, 350.0]));
    assert_eq!(outline(&rig.items()[0]), [400, 300, 600, 500]);
    rig.keys("R");
    rig.begin_drag([700.0, 300.0], [800.0, 400.0]);
    rig.keys("Escape");
    rig.release(Button::Left);
    assert_eq!(rig.items().len(), 1);
}

#[test]
fn an_arrow_meets_outlines_and_follows_a_move_a_resize_and_a_turn() {
    let mut rig = joined();
    assert_eq!(points(&rig.items()[2]), [[505, 350], [795, 350]]);
    rig.begin_drag([850.0, 320.0], [450.0, 620.0]);
    let while_dragged = rig.items().iter().find(|item| item.connector().is_some()).map(points);
    rig.release(Button::Left);
    assert_eq!(
        (Some(points(&rig.items()[2])), points(&rig.items()[2])),
        (while_dragged, vec![[450, 405], [450, 595]])
    );

    rig.one_step(|rig| rig.drag([470.0, 593.0], [470.0, 543.0]));
    assert!((points(&rig.items()[2])[1][1] - 545).abs() <= 1);
    rig.one_step(|rig| rig.drag([450.0, 519.0], [650.0, 625.0]));
    assert!((points(&rig.items()[2])[1][1] - 570).abs() <= 2, "{:?}", points(&rig.items()[2]));
    rig.assert_replays();
}

#[test]
fn deleting_duplicating_pasting_and_undoing_keep_bindings_right() {
    let mut rig = joined();
    rig.keys("Ctrl+A Ctrl+C Ctrl+D");
    rig.move_to([700.0, 600.0]);
    rig.keys("Ctrl+V");
    assert_eq!([2, 5, 8].map(|arrow| targets(&rig, arrow)), [[0, 1], [3, 4], [6, 7]]);
    rig.keys("Ctrl+Z Ctrl+Z Escape");

    rig.click([850.0, 320.0]);
    rig.one_step(|rig| rig.keys("Delete"));
    assert_eq!((targets(&rig, 1), points(&rig.items()[1])), (vec![0], vec![[505, 350], [795, 350]]));
    rig.keys("Ctrl+Z");
    assert_eq!(targets(&rig, 2), [0, 1]);

    rig.click([580.0, 350.0]);
    rig.keys("Ctrl+D");
    assert!(targets(&rig, 3).is_empty());
    rig.keys("Ctrl+Z");
    rig.drag([580.0, 350.0], [580.0, 550.0]);
    assert!(targets(&rig, 2).is_empty(), "an arrow that is dragged away comes loose");
}

#[test]
fn an_end_is_rebound_by_dragging_it_and_ctrl_leaves_it_free() {
    let mut rig = joined();
    rig.make("O", [800.0, 550.0], [900.0, 650.0]);
    rig.click([580.0, 350.0]);
    rig.one_step(|rig| rig.drag([795.0, 350.0], [850.0, 600.0]));
    let tip = DVec2::from(points(&rig.items()[2])[1].map(f64::from));
    assert_eq!((targets(&rig, 2), tip.distance(dvec2(850.0, 600.0)).round()), (vec![0, 3], 55.0));
    rig.holding(CTRL, |rig| rig.drag(tip, [850.0, 330.0]));
    assert_eq!((targets(&rig, 2), points(&rig.items()[2])[1]), (vec![0], [850, 330]));
}

#[test]
fn an_elbow_stays_square_and_keeps_a_segment_where_it_was_dragged() {
    let mut rig = joined();
    rig.tap("Elbow");
    rig.drag([850.0, 320.0], [850.0, 420.0]);
    assert_eq!(points(&rig.items()[2]).len(), 4, "{:?}", points(&rig.items()[2]));
    rig.click([560.0, 350.0]);
    rig.one_step(|rig| rig.drag([650.0, 400.0], [720.0, 400.0]));
    rig.drag([850.0, 420.0], [950.0, 620.0]);
    assert_eq!(points(&rig.items()[2]), [[505, 350], [720, 350], [720, 650], [895, 650]]);
    rig.click([560.0, 350.0]);
    rig.tap("Curved");
    assert_eq!(
        (rig.items()[2].connector().unwrap().route, points(&rig.items()[2]).len()),
        (Route::Curved, 3)
    );
}

#[test]
fn clicks_make_a_line_or_a_polygon_whose_points_can_be_edited() {
    let mut rig = Rig::recording();
    rig.keys("L");
    [[400.0, 300.0], [600.0, 320.0], [520.0, 500.0]].into_iter().for_each(|point| rig.click(point));
    rig.click([800.0, 600.0]);
    rig.move_to([900.0, 700.0]);
    rig.keys("Ctrl+Z Enter");
    assert_eq!(points(&rig.items()[0]), [[400, 300], [600, 320], [520, 500]]);

    rig.keys("Delete L");
    [[400.0, 300.0], [600.0, 320.0], [520.0, 500.0], [402.0, 301.0]]
        .into_iter()
        .for_each(|point| rig.click(point));
    assert!(
        matches!(rig.items()[0].figure(), Some(Figure::Shape(shape)) if matches!(shape.form, ShapeKind::Polygon(_)))
    );
    rig.one_step(|rig| rig.drag([560.0, 410.0], [700.0, 450.0]));
    rig.double_click([600.0, 320.0]);
    assert_eq!(points(&rig.items()[0]), [[400, 300], [700, 450], [520, 500]]);
    rig.assert_replays();
}

#[test]
fn ctrl_and_an_arrow_key_adds_a_connected_copy_in_a_free_place() {
    let mut rig = Rig::new();
    rig.make("R", [400.0, 300.0], [500.0, 360.0]);
    rig.label("Start");
    rig.one_step(|rig| rig.keys("Ctrl+Right"));
    rig.click([450.0, 330.0]);
    rig.keys("Ctrl+Right");
    assert_eq!(rig.texts(), ["Start", "", "", "", ""]);
    assert_eq!((targets(&rig, 2), targets(&rig, 4)), (vec![0, 1], vec![0, 3]));
    assert!(!rig.items()[1].bounds.intersects(rig.items()[3].bounds));
}

#[test]
fn holding_the_pen_still_makes_a_shape_and_undo_gives_the_ink_back() {
    let circle = |rig: &mut Rig, hold: u32| {
        let path = polyline::arc(dvec2(600.0, 400.0), dvec2(100.0, 96.0), [0.0, 0.98], 0.2);
        rig.move_to(path[0]);
        rig.press(Button::Left);
        path.into_iter().for_each(|point| rig.move_to(point));
        rig.wait(hold);
        rig.release(Button::Left);
    };
    let mut rig = Rig::recording();
    circle(&mut rig, 300);
    circle(&mut rig, 900);
    assert_eq!((rig.kinds(), outline(&rig.items()[1])), (vec!["stroke", "shape"], [502, 302, 698, 498]));
    rig.keys("Ctrl+Z Ctrl+,");
    rig.tap("Hold the pen");
    let switch = rig.find("Hold the pen").unwrap() + dvec2(240.0, 0.0);
    rig.click(switch);
    rig.keys("Escape");
    circle(&mut rig, 900);
    assert_eq!(rig.kinds(), ["stroke"; 3]);
    rig.assert_replays();
}

#[test]
fn an_arrow_made_from_ink_binds_like_any_other() {
    let mut rig = joined();
    rig.keys("Ctrl+Z P");
    rig.begin_drag([480.0, 350.0], [810.0, 350.0]);
    [[780.0, 330.0], [810.0, 350.0], [780.0, 370.0]].into_iter().for_each(|point| rig.glide_to(point));
    rig.wait(900);
    rig.release(Button::Left);
    assert_eq!(targets(&rig, 2), [0, 1]);
}

#[test]
fn the_eraser_takes_ink_off_a_note_and_the_note_only_by_a_tap() {
    let mut rig = Rig::new();
    rig.make("N", [400.0, 300.0], [700.0, 600.0]);
    rig.keys("Escape");
    rig.make("P", [450.0, 400.0], [650.0, 400.0]);
    (0..2).for_each(|_| rig.make("E", [550.0, 350.0], [550.0, 700.0]));
    assert_eq!(rig.kinds(), ["note"]);
    rig.one_step(|rig| rig.click([550.0, 500.0]));
    assert!(rig.items().is_empty());
}

#[test]
fn a_frame_is_named_and_carries_its_contents() {
    let mut rig = joined();
    rig.make("F", [350.0, 250.0], [550.0, 450.0]);
    rig.label("Left");
    rig.holding(CTRL, |rig| rig.one_step(|rig| rig.drag([380.0, 420.0], [380.0, 620.0])));
    assert_eq!(rig.texts(), ["A", "B", "", "Left"]);
    assert_eq!([0, 1].map(|index| outline(&rig.items()[index])[1]), [500, 300]);
    assert_eq!((targets(&rig, 2), rig.selected()), (vec![0, 1], vec![3]));
    rig.keys("Ctrl+D");
    assert!(!rig.items()[3].bounds.intersects(rig.items()[5].bounds), "a copy goes beside its frame");
}

#[test]
fn a_page_put_between_others_pushes_them_down_with_their_ink() {
    let mut rig = Rig::recording();
    for keys in ["Ctrl+Enter", "Ctrl+Enter"] {
        rig.keys(keys);
        rig.rest();
    }
    rig.drag([600.0, 400.0], [680.0, 400.0]);
    rig.drag([950.0, 400.0], [1000.0, 400.0]);
    let number = |rig: &mut Rig| {
        rig.rest();
        crate::editor::actions::pages::with_current(rig.state())
            .map(|(pages_or_frames, nearest)| (nearest + 1, pages_or_frames.len()))
            .unwrap()
    };
    rig.keys("PageUp");
    assert_eq!(number(&mut rig), (1, 2));
    rig.keys("Ctrl+K");
    rig.enter("add a 16:9");
    assert_eq!(number(&mut rig), (2, 3));
    let scene = rig.state().scene();
    assert_eq!(scene.pages().iter().map(|page| scene.contents_of(page).len()).collect::<Vec<_>>(), [0, 0, 1]);
    assert!(
        scene
            .pages()
            .windows(2)
            .all(|pair| (pair[1].bounds.min.y - pair[0].bounds.max.y - 40.0).abs() < 1e-6)
    );
    rig.make("J", [640.0, 300.0], [640.0, 400.0]);
    let [.., last, on_it, in_its_margin] = &rig
        .state()
        .scene()
        .intersecting(Rect::EVERYTHING)
        .iter()
        .map(|item| item.bounds.centre().y)
        .filter(|&y| y > 2000.0)
        .collect::<Vec<_>>()[..]
    else {
        panic!("something was left behind")
    };
    assert!((last - on_it).abs() < 1.0 && (last - in_its_margin).abs() < 1.0);
    rig.keys("Ctrl+J");
    rig.enter("3");
    assert_eq!(number(&mut rig), (3, 3));
    rig.assert_replays();
}

#[test]
fn black_ink_stays_black_on_a_white_page_in_the_dark_theme() {
    let mut rig = Rig::with(|launch| launch.desktop.is_dark = true);
    rig.keys("Ctrl+Enter 5");
    rig.rest();
    rig.drag([600.0, 400.0], [700.0, 400.0]);
    rig.drag([1100.0, 400.0], [800.0, 400.0]);
    assert_eq!(rig.pixel(820, 400), [0; 3], "a stroke that runs onto the page turns black there");
    assert_eq!(
        [rig.pixel(650, 400), rig.pixel(650, 420), rig.pixel(1050, 400)],
        [[0; 3], [255; 3], [236; 3]]
    );
}
