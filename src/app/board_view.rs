//! Draws one tab's board. Nothing here changes the board, the camera or a gesture.

use glam::DVec2;

use crate::document::Document;
use crate::editor::Editor;
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Color, Scene};
use crate::render::{Appearance, DrawCommand, Renderer, Thumbnail, Viewport, WetStroke, skia_rect};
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
    /// The minimap's picture.
    pub thumbnail: Option<Thumbnail>,
}

impl BoardView {
    pub fn new(pool: &JobPool) -> Self {
        Self { renderer: Renderer::new(Appearance::PRINT, pool.clone()), thumbnail: None }
    }

    /// Tells the tiles how the editor's scene has changed.
    pub fn apply_damage(&mut self, editor: &mut Editor) {
        for damage in editor.take_damage() {
            self.renderer.apply_damage(&damage);
        }
    }

    /// Draws the board, any dragged items, the live stroke and the selection, in that order. While
    /// the board loads, it draws `preview_scene` instead.
    pub fn draw(
        &mut self,
        document: &mut Document,
        editor: &mut Editor,
        preview_scene: Option<&Scene>,
        options: FrameOptions,
    ) -> Vec<DrawCommand> {
        let FrameOptions { appearance, viewport, .. } = options;
        self.renderer.set_appearance(appearance);
        self.apply_damage(editor);
        let scene = editor.state().scene();
        let mut commands = Vec::new();
        if let Some(player) = &mut document.replay {
            let snapshot = player.snapshot(options.alpha);
            if let Some(damage) = &snapshot.damage {
                self.renderer.apply_damage(damage);
            }
            self.renderer.draw_board(Some(&snapshot.scene), viewport, &mut commands);
            if let Some(stroke) = snapshot.unfinished {
                self.renderer.draw_item(stroke, &snapshot.scene, viewport, &mut commands);
            }
        } else {
            let shown = if options.shows_overview { preview_scene } else { Some(scene) };
            self.renderer.draw_board(shown, viewport, &mut commands);
        }
        self.renderer.draw_drag_preview(editor.drag_preview().cloned(), viewport, &mut commands);
        let background = editor.wet_stroke().and_then(|stroke| scene.background_color(stroke.template()));
        let wet = editor.wet_stroke().map(|stroke| WetStroke {
            stroke,
            is_smoothed: options.is_simulating,
            tip: editor.predicted_tip().filter(|_| options.is_simulating),
        });
        self.renderer.draw_live_stroke(wet, background, viewport, &mut commands);
        ui::draw_overlay(
            editor.overlay(document, options.view),
            appearance,
            viewport.drawn(),
            viewport.size,
            &mut commands,
        );
        if !options.wants_thumbnail {
            self.thumbnail = None;
        } else if editor.drag_preview().is_none() {
            self.thumbnail = self.renderer.thumbnail(scene);
        }
        commands
    }

    /// Returns whether the last frame was waiting for tiles, so that a later one will look better.
    pub fn is_sharpening(&self, editor: &Editor, options: FrameOptions) -> bool {
        let updates_thumbnail = options.wants_thumbnail && editor.drag_preview().is_none();
        !self.renderer.is_sharp(options.viewport)
            || (updates_thumbnail && !self.renderer.thumbnail_is_current())
    }
}

/// Returns the command that blanks the window during a slideshow.
pub fn black_screen(viewport: Viewport) -> DrawCommand {
    DrawCommand::Paper {
        appearance: Appearance { background: Some(Color::BLACK), ..Appearance::PRINT },
        view: viewport.view,
        area: skia_rect(Rect::at(DVec2::ZERO, viewport.size)).round(),
    }
}
