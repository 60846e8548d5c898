//! What the window shows. Nothing here changes the board, the camera or a gesture.

use glam::DVec2;

use super::App;
use super::showing::Showing;
use crate::disk;
use crate::editor::{Command, Debugging, Filing};
use crate::geometry::{Rect, View};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Frame, Viewport, skia_rect};
use crate::settings::Theme;
use crate::store::Refusal;
use crate::ui::{self, Banner, Cursor, CursorShape, Readout, Ui, ViewModel};

impl App {
    /// The board, dragged items, live ink, the selection and the interface, in that order.
    pub fn frame(&mut self) -> Frame {
        let (look, viewport, mut commands) = (self.look(), self.viewport(), Vec::new());
        self.stage.set_appearance(look);
        self.note_damage();
        let (editor, scene) = (&self.editor, self.editor.space.board.scene());
        let is_previewing = self.opening.as_ref().is_some_and(|opening| opening.previewed);
        match &mut self.showing {
            Some(Showing::Slides { is_blank: true, .. }) => {
                let black = Appearance { background: Some(Color::BLACK), ..Appearance::PRINT };
                return Frame {
                    commands: vec![DrawCommand::Paper {
                        appearance: black,
                        view: viewport.view,
                        area: skia_rect(Rect::at(DVec2::ZERO, viewport.size)).round(),
                    }],
                };
            }
            Some(Showing::Replay(player)) => {
                let moment = player.moment(self.pace.alpha());
                moment.damage.iter().for_each(|damage| self.stage.apply_damage(damage));
                self.stage.draw_board(Some(&moment.scene), viewport, &mut commands);
                moment
                    .unfinished
                    .into_iter()
                    .for_each(|stroke| self.stage.draw_item(stroke, &moment.scene, viewport, &mut commands));
            }
            _ => self.stage.draw_board((!is_previewing).then_some(scene), viewport, &mut commands),
        }
        self.stage.draw_drag_preview(editor.lift(), viewport, &mut commands);
        let ground = editor.wet_stroke().and_then(|stroke| scene.background_color(stroke.template()));
        self.stage.draw_live_stroke(editor.wet_stroke(), self.steps(), ground, viewport, &mut commands);
        ui::adorn(editor.adornments(self.view()), look, viewport.drawn(), viewport.size, &mut commands);

        if !self.wants_thumbnail() {
            self.thumbnail = None;
        } else if editor.lift().is_none() {
            self.thumbnail = self.stage.thumbnail(scene);
        }
        self.lay_out();
        self.ui.mark(Appearance { background: None, ..look }, &mut commands);
        Frame { commands }
    }

    /// Whether the last frame was waiting for workers, and a later one will show the same view better.
    pub fn is_sharpening(&self) -> bool {
        let wants_thumbnail = self.wants_thumbnail() && self.editor.lift().is_none();
        let is_blank = matches!(self.showing, Some(Showing::Slides { is_blank: true, .. }));
        !is_blank
            && (!self.stage.is_sharp(self.viewport())
                || (wants_thumbnail && !self.stage.thumbnail_is_current()))
    }

    /// Where text is being typed, in device pixels, for an input method to put its window beside.
    pub fn typing_place(&mut self) -> Option<Rect> {
        let in_field = self.ui.is_typing().then(|| Rect::around(self.ui.window * DVec2::new(0.4, 0.2), 0.0));
        let on_board = self.editor.caret().map(|caret| self.view().rect_to_screen(Rect::enclosing(caret)));
        in_field.or(on_board).map(|place| place.scaled(self.scale))
    }

    pub fn title(&self) -> String {
        format!("{} – Inkfield", self.document.name)
    }

    pub fn shows_overlay(&self) -> bool {
        self.shows_overlay
    }

    pub fn cursor(&self) -> Cursor {
        let is_on_ui = self.ui.is_modal() || (self.pointer_is_on_ui && !self.editor.is_held());
        Cursor { pointing: (!is_on_ui).then(|| self.editor.pointing()), look: self.look() }
    }

    pub fn cursor_shape(&self) -> CursorShape {
        self.ui.cursor_shape(self.cursor())
    }

    pub(super) fn note_damage(&mut self) {
        self.editor.space.board.take_damage().iter().for_each(|damage| self.stage.apply_damage(damage));
    }

    pub(super) fn look(&self) -> Appearance {
        let settings = self.editor.space.settings;
        let dark = settings.theme == Theme::Dark || (settings.theme == Theme::System && self.desktop_is_dark);
        Appearance {
            dark,
            paper: Some(settings.paper),
            background: self.editor.space.board.scene().layers().paper(),
            scale: self.scale,
        }
    }

    pub(super) fn viewport(&self) -> Viewport {
        // A camera that is not being stepped will stay where it is, so that view is worth sharpening.
        let settling =
            if self.steps() { self.editor.space.camera.settling_view() } else { Some(self.view()) };
        let magnified = |view: View| view.magnified(self.scale);
        Viewport {
            view: magnified(self.view()),
            settling: settling.map(magnified),
            size: (self.ui.window * self.scale).round(),
        }
    }

    pub(super) fn lay_out(&mut self) {
        let alpha = self.pace.alpha();
        self.with_facts(|ui, facts| ui.lay_out(facts, alpha));
    }

    pub(super) fn with_facts<T>(&mut self, use_them: impl FnOnce(&mut Ui, &ViewModel) -> T) -> T {
        let facts = ViewModel {
            editor: &self.editor,
            keymap: &self.keymap,
            view: self.view(),
            name: self.document.name.clone(),
            saving: self.document.saving(self.now),
            banners: self.banners(),
            working: self.work_under_way(),
            show: self.showing.as_ref().map(|showing| showing.summary(self.editor.space.board.scene())),
            preview: self.exports.preview.as_ref(),
            recent: &self.recent,
            thumbnail: self.thumbnail.as_ref(),
            readout: self.shows_overlay.then(|| self.readout()),
        };
        use_them(&mut self.ui, &facts)
    }

    fn wants_thumbnail(&self) -> bool {
        self.editor.space.settings.minimap && self.ui.wants_thumbnail() && self.showing.is_none()
    }

    fn work_under_way(&self) -> Option<(String, u32)> {
        let opening = self
            .opening
            .as_ref()
            .map(|opening| (format!("Opening {}", disk::stem_of(&opening.path)), opening.progress.percent()));
        opening.or_else(|| {
            self.exports
                .running
                .as_ref()
                .map(|(name, progress)| (format!("Exporting {name}"), progress.percent()))
        })
    }

    /// Between the last two ticks, in logical pixels.
    fn view(&self) -> View {
        self.editor.space.camera.view_at(self.pace.alpha())
    }

    pub(super) fn banners(&self) -> Vec<Banner> {
        let notice = |text: String, buttons| Banner { text, is_trouble: false, buttons };
        let (file, debug) =
            (|filing| Command::File(filing).into(), |debugging| Command::Debug(debugging).into());
        let key = |debugging| self.keymap.shortcut(Command::Debug(debugging));

        let trouble = self.document.trouble().map(|cause| Banner {
            text: format!("Not saved, because {cause}. Your work is still here, and Inkfield keeps trying."),
            is_trouble: true,
            buttons: vec![("Save elsewhere…", file(Filing::Name))],
        });
        let refusal = self.document.refusal.as_ref().map(|(_, refusal)| {
            let why = if *refusal == Refusal::InUse { "open in another window" } else { "read-only" };
            notice(
                format!("This board is {why}, so it can only be viewed here."),
                vec![("Edit a copy…", file(Filing::SaveCopy)), ("New board", file(Filing::New))],
            )
        });
        let pace = if self.pace.paused {
            Some(notice(
                format!(
                    "Paused. {} resumes, and {} runs one step.",
                    key(Debugging::Pause),
                    key(Debugging::Step)
                ),
                vec![("Resume", debug(Debugging::Pause))],
            ))
        } else {
            let text = format!(
                "Slow motion: {}× speed. {} changes it.",
                self.pace.speed(),
                key(Debugging::SlowMotion)
            );
            self.pace.is_slowed().then(|| notice(text, vec![("Change", debug(Debugging::SlowMotion))]))
        };
        [trouble.or(refusal), self.message.clone(), pace].into_iter().flatten().collect()
    }

    fn readout(&self) -> Readout {
        let step = &self.pace.timeline.step;
        let own = [
            ("Updates in all", self.stats.updates.to_string()),
            ("Alpha", format!("{:.2}", step.alpha())),
            ("Accumulator", format!("{:.2} ms", step.alpha() * step.seconds() * 1000.0)),
            ("Dropped", format!("{:.3} s", step.dropped().as_secs_f64())),
            ("Items", self.editor.space.board.item_count().to_string()),
            ("Zoom", format!("{:.5}×", self.view().zoom)),
        ];
        let rows = self
            .stats
            .loop_rows(self.now)
            .into_iter()
            .chain(own)
            .chain(self.stats.input_rows(self.now))
            .collect();
        Readout { rows, frame_ms: self.stats.frame_intervals(), renderer: self.stats.renderer.clone() }
    }
}
