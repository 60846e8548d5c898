//! Draws one tab's board. Nothing here changes the board, the camera or a gesture.

use glam::DVec2;

use crate::aids::ShownAids;
use crate::document::Document;
use crate::editor::{Editor, Overlay};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Color, Item, Scene};
use crate::render::{Appearance, DrawCommand, Renderer, Thumbnail, Viewport, WetStroke, skia_rect};
use crate::sharing::{Presence, Role};
use crate::ui;

/// How the board is to be drawn in one frame.
#[derive(Clone, Copy)]
pub struct FrameOptions {
    pub appearance: Appearance,
    pub viewport: Viewport,
    /// The view in logical pixels.
    pub view: View,
    /// How far the frame is between the last two ticks.
    pub alpha: f64,
    /// Ticks are running, so the live stroke is being smoothed.
    pub is_simulating: bool,
    /// The tiles hold the stored overview of a board that is still loading.
    pub shows_overview: bool,
    pub wants_thumbnail: bool,
}

pub struct BoardView {
    pub renderer: Renderer,
    /// The audience window has tiles of its own, since it has another size and may have another view.
    audience_renderer: Renderer,
    /// The minimap's picture.
    pub thumbnail: Option<Thumbnail>,
    pool: JobPool,
}

impl BoardView {
    pub fn new(pool: &JobPool) -> Self {
        let renderer = || Renderer::new(Appearance::PRINT, pool.clone());
        Self { renderer: renderer(), audience_renderer: renderer(), thumbnail: None, pool: pool.clone() }
    }

    /// Tells the tiles how the editor's scene has changed.
    pub fn apply_damage(&mut self, editor: &mut Editor) {
        for damage in editor.take_damage() {
            self.renderer.apply_damage(&damage);
            self.audience_renderer.apply_damage(&damage);
        }
    }

    /// Discards all tiles.
    pub fn clear(&mut self) {
        self.renderer.clear();
        self.audience_renderer.clear();
    }

    /// Marks all tiles as out of date.
    pub fn invalidate(&mut self) {
        self.renderer.invalidate();
        self.audience_renderer.invalidate();
    }

    /// Gives up the audience's tiles, which then stay as they are.
    pub fn take_audience_renderer(&mut self) -> Renderer {
        std::mem::replace(&mut self.audience_renderer, Renderer::new(Appearance::PRINT, self.pool.clone()))
    }

    /// Returns the scene of the replay or else of the editor, and brings the tiles up to date with it.
    pub fn shown_scene(&mut self, document: &mut Document, editor: &mut Editor, alpha: f64) -> Scene {
        self.follow(document, editor, alpha)
            .map_or_else(|| editor.state().scene().clone(), |(scene, _)| scene)
    }

    /// Draws the board, any dragged items, the live stroke and the selection, in that order. While
    /// the board loads, it draws `preview_scene` instead. Also returns the aids that go over those.
    pub fn draw(
        &mut self,
        document: &mut Document,
        editor: &mut Editor,
        preview_scene: Option<&Scene>,
        options: FrameOptions,
    ) -> (Vec<DrawCommand>, ShownAids) {
        let FrameOptions { appearance, viewport, .. } = options;
        let replayed = self.follow(document, editor, options.alpha);
        let mut commands = draw_ink(&mut self.renderer, document, editor, replayed, preview_scene, options);
        let (overlay, aids) = overlay_and_aids(document, editor, options);
        ui::draw_overlay(overlay, appearance, viewport.drawn(), viewport.size, &mut commands);
        if !options.wants_thumbnail {
            self.thumbnail = None;
        } else if editor.drag_preview().is_none() {
            self.thumbnail = self.renderer.thumbnail(editor.state().scene());
        }
        (commands, aids)
    }

    pub fn draw_for_audience(
        &mut self,
        document: &mut Document,
        editor: &mut Editor,
        options: FrameOptions,
    ) -> Vec<DrawCommand> {
        let replayed = self.follow(document, editor, options.alpha);
        draw_ink(&mut self.audience_renderer, document, editor, replayed, None, options)
    }

    /// Tells the tiles of all changes. Returns the scene of any replay, and the stroke that it is in the middle of.
    fn follow(
        &mut self,
        document: &mut Document,
        editor: &mut Editor,
        alpha: f64,
    ) -> Option<(Scene, Option<Item>)> {
        self.apply_damage(editor);
        let snapshot = document.replay.as_mut()?.snapshot(alpha);
        if let Some(damage) = &snapshot.damage {
            self.renderer.apply_damage(damage);
            self.audience_renderer.apply_damage(damage);
        }
        Some((snapshot.scene, snapshot.unfinished))
    }

    /// Returns whether the last frame was waiting for tiles, so that a later one will look better.
    pub fn is_sharpening(&self, editor: &Editor, options: FrameOptions) -> bool {
        let updates_thumbnail = options.wants_thumbnail && editor.drag_preview().is_none();
        !self.renderer.is_sharp(options.viewport)
            || (updates_thumbnail && !self.renderer.thumbnail_is_current())
    }
}

/// Returns what goes over the board. While a lesson plays, the laser and the aids are the recorded ones.
pub fn overlay_and_aids(document: &Document, editor: &Editor, options: FrameOptions) -> (Overlay, ShownAids) {
    let mut overlay = editor.overlay(document, options.view);
    let aids = match document.playing_lesson() {
        Some((lesson, player)) => {
            // The selection is of the present board, which is not the one that shows.
            overlay = Overlay { laser: overlay.laser, ..Overlay::default() };
            overlay.laser.extend(lesson.laser_at(player.time()));
            lesson.aids_at(player.time()).clone()
        }
        None => {
            overlay.laser.extend(document.people().iter().flat_map(|person| person.presence.laser_points()));
            let own = editor.state().shown_aids(options.view, overlay.reading.take());
            host_cover(document).map_or(own.clone(), |host| own.covered(host.curtain, host.spotlight))
        }
    };
    (overlay, aids)
}

/// Returns the presence of a shared board's host, while their curtain or spotlight covers part of it.
pub fn host_cover(document: &Document) -> Option<&Presence> {
    let mut others = document.people().iter().map(|person| &person.presence);
    others.find(|other| other.role == Role::Host && (other.curtain.is_some() || other.spotlight.is_some()))
}

/// Draws the finished items, those that are being dragged, and everyone's live strokes.
fn draw_ink(
    renderer: &mut Renderer,
    document: &Document,
    editor: &Editor,
    replayed: Option<(Scene, Option<Item>)>,
    preview_scene: Option<&Scene>,
    options: FrameOptions,
) -> Vec<DrawCommand> {
    let scene = editor.state().scene();
    let viewport = options.viewport;
    let mut commands = Vec::new();
    renderer.set_appearance(options.appearance);
    if let Some((scene, unfinished)) = replayed {
        renderer.draw_board(Some(&scene), viewport, &mut commands);
        if let Some(stroke) = unfinished {
            renderer.draw_item(stroke, &scene, viewport, &mut commands);
        }
    } else {
        renderer.draw_board(
            if options.shows_overview { preview_scene } else { Some(scene) },
            viewport,
            &mut commands,
        );
        let others = document.people().iter().filter_map(|person| person.stroke.as_ref());
        let unfinished =
            others.filter(|stroke| document.board().get(stroke.template.id).is_none()).map(|stroke| {
                WetStroke { template: &stroke.template, settled: &stroke.settled, tail: stroke.tail.clone() }
            });
        renderer.draw_others_strokes(unfinished, scene, viewport, &mut commands);
    }
    renderer.draw_drag_preview(editor.drag_preview().cloned(), viewport, &mut commands);
    let background = editor.wet_stroke().and_then(|stroke| scene.background_color(stroke.template()));
    let tip = editor.predicted_tip().filter(|_| options.is_simulating);
    let wet = editor.wet_stroke().map(|stroke| WetStroke::of(stroke, options.is_simulating, tip));
    renderer.draw_live_stroke(wet, background, viewport, &mut commands);
    commands
}

/// Returns the command that blanks the window during a slideshow.
pub fn black_screen(viewport: Viewport) -> DrawCommand {
    DrawCommand::Paper {
        appearance: Appearance { background: Some(Color::BLACK), ..Appearance::PRINT },
        view: viewport.view,
        area: skia_rect(Rect::at(DVec2::ZERO, viewport.size)).round(),
    }
}
