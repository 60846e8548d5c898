//! What the audience window shows: the page that the teacher is on, with no controls.

use glam::{DVec2, dvec2};

use super::board_view::{BoardView, FrameOptions, black_screen, overlay_and_aids};
use crate::aids::{AidPainter, ShownAids, Viewer};
use crate::document::Document;
use crate::editor::actions::pages;
use crate::editor::{Editor, EditorState, Overlay};
use crate::geometry::{Rect, View};
use crate::model::{Color, Scene};
use crate::render::{Appearance, DrawCommand, Frame, Renderer, Viewport};
use crate::ui::{self, AudienceMode, TimerModel, Ui};

/// A page that fills less than this fraction of the teacher's window, both ways, is not the only thing being shown.
const MIN_PAGE_SHARE: f64 = 0.5;
const TIMER_FONT_SIZE: u8 = 36;

#[derive(Default)]
pub struct Audience {
    pub is_blank: bool,
    is_frozen: bool,
    /// What it showed when it was frozen. The next frame takes this, if it is frozen and has none.
    still: Option<Still>,
}

struct Still {
    /// This no longer hears of the board's changes.
    renderer: Renderer,
    scene: Scene,
    area: Rect,
    appearance: Appearance,
    aids: ShownAids,
}

/// The tab that the teacher is on.
pub struct TeacherTab<'a> {
    pub document: &'a mut Document,
    pub editor: &'a mut Editor,
    pub view: &'a mut BoardView,
    /// How the teacher's window is drawn.
    pub options: FrameOptions,
    /// A slideshow has been blanked.
    pub is_blank: bool,
    pub timer: Option<TimerModel>,
}

impl Audience {
    pub fn mode(&self) -> AudienceMode {
        match (self.is_blank, self.is_frozen) {
            (true, _) => AudienceMode::Blank,
            (false, true) => AudienceMode::Frozen,
            (false, false) => AudienceMode::Live,
        }
    }

    pub fn toggle_freeze(&mut self) {
        *self = Self { is_frozen: self.is_blank || !self.is_frozen, ..Self::default() };
    }

    /// Returns the frame for a window of `size` device pixels.
    pub fn frame(&mut self, teacher_tab: TeacherTab, ui: &mut Ui, size: DVec2) -> Frame {
        let TeacherTab { document, editor, view: board_view, options: teacher, is_blank, timer } =
            teacher_tab;
        let (overlay, aids) = overlay_and_aids(document, editor, teacher);
        let live = (shown_area(editor.state(), teacher.view), teacher.appearance, aids);
        if self.is_frozen && self.still.is_none() {
            let scene = board_view.shown_scene(document, editor, teacher.alpha);
            let (area, appearance, aids) = live.clone();
            self.still =
                Some(Still { renderer: board_view.take_audience_renderer(), scene, area, appearance, aids });
        }
        let (area, appearance, aids) =
            self.still.as_ref().map_or(live, |still| (still.area, still.appearance, still.aids.clone()));
        let view = View::pinned(area.centre(), size / 2.0, (size / area.size()).min_element());
        let is_settled = self.still.is_some()
            || teacher.viewport.settling.is_some_and(|settling| settling.zoom == teacher.viewport.view.zoom);
        let viewport = Viewport { view, settling: is_settled.then_some(view), size };
        let appearance =
            Appearance { scale: (size.y / 800.0 * 4.0).round().clamp(4.0, 12.0) / 4.0, ..appearance };
        let mut commands = Vec::new();
        match &mut self.still {
            _ if self.is_blank || (is_blank && !self.is_frozen) => {
                return Frame { commands: vec![black_screen(viewport)] };
            }
            Some(Still { renderer, scene, .. }) => {
                renderer.set_appearance(appearance);
                renderer.draw_board(Some(scene), viewport, &mut commands);
            }
            None => {
                commands = board_view.draw_for_audience(
                    document,
                    editor,
                    FrameOptions { appearance, viewport, ..teacher },
                );
                let Overlay { laser, eraser, snapped_to, .. } = overlay;
                ui::draw_overlay(
                    Overlay { laser, eraser, snapped_to, ..Overlay::default() },
                    appearance,
                    viewport.drawn(),
                    size,
                    &mut commands,
                );
            }
        }
        add_surround(ui, appearance, viewport, area, &aids, timer, &mut commands);
        Frame { commands }
    }
}

/// Adds the aids, black round `area` so that nothing beside it is given away, and the timer.
fn add_surround(
    ui: &mut Ui,
    appearance: Appearance,
    viewport: Viewport,
    area: Rect,
    aids: &ShownAids,
    timer: Option<TimerModel>,
    commands: &mut Vec<DrawCommand>,
) {
    let mut painter = AidPainter::new(appearance, viewport.drawn(), viewport.size, Viewer::Audience);
    painter.draw(aids);
    let Rect { min, max } = viewport.drawn().rect_to_screen(area);
    let size = viewport.size;
    for (from, to) in [
        (DVec2::ZERO, size.with_x(min.x)),
        (DVec2::ZERO, size.with_y(min.y)),
        (dvec2(max.x, 0.0), size),
        (dvec2(0.0, max.y), size),
    ] {
        painter.fill(Rect { min: from.round(), max: to.round() }, Color::BLACK);
    }
    if let Some(timer) = timer {
        painter.plate(
            timer.text,
            TIMER_FONT_SIZE,
            dvec2(size.x, 0.0) + dvec2(-100.0, 48.0) * appearance.scale,
        );
    }
    ui.draw_aids(painter.finish(), appearance, commands);
}

/// Returns the page or frame that the teacher has wholly in view, or else all that the teacher sees.
fn shown_area(state: &EditorState, view: View) -> Rect {
    let visible = view.visible(state.camera.viewport());
    let page = pages::with_current(state).map(|(pages, index)| pages[index].layout_bounds());
    let is_subject = |page: &Rect| {
        visible.inflated(2.0 / view.zoom).encloses(*page)
            && (page.size() / visible.size()).max_element() >= MIN_PAGE_SHARE
    };
    page.filter(is_subject).unwrap_or(visible)
}
