//! One document with its editor. All that reaches the editor goes through here, and into the input log.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::{DAffine2, DVec2};

use super::board_view::BoardView;
use super::earlier_board::EarlierBoard;
use super::following::Following;
use super::input_log::InputLog;
use super::log_event::{EditorRequest, LogEvent};
use super::opening::{AfterOpening, Opening};
use super::outline::Outline;
use super::page_thumbnails::PageThumbnails;
use super::pdf_search::PdfSearch;
use super::window::Window;
use crate::commands::{self, PasteMode};
use crate::document::{Document, FileEvent, Reload};
use crate::editor::actions::pages;
use crate::editor::{Editor, EditorAction, EditorEvent, EditorState};
use crate::geometry::{Rect, View};
use crate::lesson::Recorder;
use crate::library::ThumbnailStyle;
use crate::model::{Id, Item, Operation, Origin, Scene, Transaction};
use crate::render::{Appearance, Viewport};
use crate::settings::Theme;

/// A board with fewer items loads and draws about as fast as its overview would.
const MIN_OVERVIEW_ITEMS: usize = 20_000;
/// A lost file is noticed in one round, put back in the next, and put elsewhere in a third.
const FLUSH_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slideshow {
    pub index: usize,
    pub is_blank: bool,
}

pub struct Tab {
    pub document: Document,
    pub editor: Editor,
    /// The board that is to take the place of `document`.
    pub opening: Option<Opening>,
    pub view: BoardView,
    pub log: InputLog,
    pub slideshow: Option<Slideshow>,
    /// The time stamp of whatever is being handled.
    pub now: Duration,
    /// The pastes that the clipboard has not answered yet, oldest first.
    pub pending_pastes: VecDeque<PasteMode>,
    /// A revision that need not be saved, because it has been copied or the user has given it up.
    pub discardable_revision: Option<u64>,
    /// The view that fitted the board when it opened. While that is still the view, a resize fits again.
    fitted_view: Option<View>,
    /// The slide that a slideshow ended on, and the view of it. The window is about to leave full screen.
    pub last_slide: Option<(Rect, View)>,
    /// The board that was drawn on while this one loaded. Its file goes once this one's has that work.
    pub stand_in: Option<Document>,
    pub earlier_board: EarlierBoard,
    pub pdf_search: PdfSearch,
    pub page_thumbnails: PageThumbnails,
    pub outline: Outline,
    pub recorder: Option<Recorder>,
    /// A recording that a search has found, and the time to play it from.
    pub recording_to_play: Option<(Id, f64)>,
    pub following: Following,
    /// How many times the user has brought everyone on a shared board to their view.
    pub summons: u32,
    /// When the other people's work was last taken in.
    pub received_at: Duration,
    editor_events: Vec<EditorEvent>,
    file_events: Vec<FileEvent>,
}

impl Tab {
    pub fn new(mut document: Document, mut editor: Editor, opening: Option<Opening>, now: Duration) -> Self {
        editor.attach(&mut document);
        Self {
            view: BoardView::new(&document.jobs.pool),
            document,
            editor,
            opening,
            log: InputLog::default(),
            slideshow: None,
            now,
            pending_pastes: VecDeque::new(),
            discardable_revision: None,
            fitted_view: None,
            last_slide: None,
            stand_in: None,
            earlier_board: EarlierBoard::default(),
            pdf_search: PdfSearch::default(),
            page_thumbnails: PageThumbnails::default(),
            recorder: None,
            recording_to_play: None,
            following: Following::default(),
            summons: 0,
            received_at: Duration::ZERO,
            outline: Outline::default(),
            editor_events: Vec::new(),
            file_events: Vec::new(),
        }
    }

    pub fn state(&self) -> &EditorState {
        self.editor.state()
    }

    pub fn name(&self) -> String {
        self.opening
            .as_ref()
            .map_or_else(|| self.document.file.name().into(), |opening| opening.source.name())
    }

    /// Returns the file that the board is saved in, whether or not it has loaded.
    pub fn path(&self) -> Option<&Path> {
        self.opening.as_ref().map_or(self.document.file.path(), |opening| opening.source.own_path())
    }

    /// Returns whether the board is a new one that the user has neither drawn on nor named.
    pub fn is_unused(&self) -> bool {
        let file = &self.document.file;
        let is_idle = self.opening.is_none() && !self.is_busy() && !self.is_mid_edit();
        is_idle && self.document.session.is_none() && self.document.is_untouched() && file.is_untitled()
    }

    /// Returns whether the board is an unedited import of a file that another board has the user's marks on.
    pub fn is_needless_import(&self) -> bool {
        let is_unedited = self.document.history().numbers().end == 0
            && self.document.recordings().is_empty()
            && !self.is_busy()
            && !self.is_mid_edit();
        self.earlier_board.found().is_some() && is_unedited && self.document.file.is_in_default_folder()
    }

    /// Passes something from the user to the editor, unless a log is being played.
    pub fn send(&mut self, event: impl Into<LogEvent>) {
        if !self.log.is_playing() {
            self.deliver(event.into());
        }
    }

    /// Does what the board was opened for.
    pub fn follow_up(&mut self, then: AfterOpening) {
        match then {
            AfterOpening::Edit(action) => self.send(action),
            AfterOpening::Play(recording, seconds) => self.recording_to_play = Some((recording, seconds)),
        }
    }

    /// Records an event, and passes it to the editor.
    pub fn deliver(&mut self, event: LogEvent) {
        self.log.record(self.now, &event);
        self.editor.set_time(self.now);
        match event {
            LogEvent::Input(input) => self.editor.handle_input(&mut self.document, &input),
            LogEvent::Request(EditorRequest::Command(command)) => {
                command.run_in_editor(&mut self.editor, &mut self.document)
            }
            LogEvent::Request(EditorRequest::Action(action)) => {
                self.editor.handle_action(&mut self.document, action)
            }
            LogEvent::Interrupt => self.editor.interrupt(&mut self.document),
            LogEvent::Dropped(_) => {}
        }
        self.collect_editor_events();
    }

    /// Delivers the next event of the log that is being played.
    pub fn play_next(&mut self) {
        if let Some(event) = self.log.pop() {
            self.deliver(event);
            self.keep_only_toasts();
        }
    }

    /// Runs one fixed step of the editor, unless a log's next event came before this tick.
    pub fn tick(&mut self, dt: f64) {
        if self.log.peek().is_none_or(|(_, tick)| self.log.ticks < tick) {
            self.editor.tick(&mut self.document, dt);
            self.log.ticks += 1;
            self.collect_editor_events();
        }
        if self.log.is_playing() {
            self.keep_only_toasts();
        }
    }

    pub fn take_editor_events(&mut self) -> Vec<EditorEvent> {
        std::mem::take(&mut self.editor_events)
    }

    /// Returns whether closing the tab now would drop something that the user asked for.
    pub fn is_busy(&self) -> bool {
        !self.pending_pastes.is_empty() || self.document.jobs.is_busy() || self.editor.has_large_edit()
    }

    pub fn is_blank(&self) -> bool {
        self.slideshow.is_some_and(|slideshow| slideshow.is_blank)
    }

    /// Returns whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        self.editor.is_resting() && self.document.replay.as_ref().is_none_or(|player| player.is_resting())
    }

    /// Returns the selection with its contents, or else the whole board.
    pub fn selection_or_board(&self) -> Scene {
        let EditorState { selection, .. } = self.state();
        let scene = self.state().scene();
        if selection.is_empty() {
            return scene.clone();
        }
        Scene::new(selection.with_contents(scene, self.document.board()), scene.layers().clone())
    }

    pub fn appearance(&self, window: &Window) -> Appearance {
        let settings = self.state().settings;
        let loading = self.opening.as_ref().and_then(|opening| opening.overview_layers.as_ref());
        let layers = loading.unwrap_or(self.state().scene().layers());
        let dark =
            settings.theme == Theme::Dark || (settings.theme == Theme::System && window.desktop.is_dark);
        Appearance {
            dark,
            high_contrast: settings.high_contrast,
            dark_pages: dark && settings.dark_pages,
            paper: Some(layers.pattern().unwrap_or(settings.paper)),
            background: layers.paper(),
            scale: window.scale,
            min_line_width: 0.0,
        }
    }

    pub fn thumbnail_style(&self, window: &Window) -> ThumbnailStyle {
        ThumbnailStyle { is_dark: self.appearance(window).dark, scale: window.scale.ceil() as u8 }
    }

    /// Keeps what the sidebar and the find bar show up to date. Returns whether the find bar has more to search.
    pub fn update_for_panels(&mut self, window: &Window) -> bool {
        self.page_thumbnails.collect();
        if window.ui.shows_outline() {
            self.outline.update(&self.document);
        }
        self.pdf_search.update(window.ui.is_finding(), self.editor.state().scene(), &self.document.jobs.pool)
    }

    /// Fits the board in the window, as it is when it has no view of its own.
    pub fn fit(&mut self) {
        let fitting = pages::initial_view(self.state(), self.state().scene());
        self.send(EditorAction::JumpTo(fitting.unwrap_or_default()));
        let view = self.state().camera.view();
        self.fitted_view = fitting.and(Some(view));
        self.document.file.set_initial_view(view);
    }

    /// Follows the window to a new size. The board is fitted again, unless the user has moved the view.
    pub fn resize(&mut self, size: DVec2) {
        let slide = self.last_slide.take().filter(|(_, view)| *view == self.state().camera.view());
        self.send(EditorAction::Resize(size));
        if let Some((slide, _)) = slide {
            self.send(EditorAction::JumpTo(self.state().camera.fitting(slide)));
        }
        if self.slideshow.is_none() && self.fitted_view == Some(self.state().camera.view()) {
            self.fit();
        }
    }

    /// Puts a board that has loaded in place of the scratch one that stood in for it, and returns that.
    pub fn replace_document(&mut self, document: Document) -> Document {
        self.editor.interrupt(&mut self.document);
        let scratch = std::mem::replace(&mut self.document, document);
        self.editor.attach(&mut self.document);
        self.fitted_view = None;
        self.pdf_search = PdfSearch::default();
        self.outline = Outline::default();
        scratch
    }

    /// Adds what was drawn in `scene` through `drawn_in`, so that it stays where it is in the window.
    pub fn carry_over(&mut self, scene: &Scene, drawn_in: View) {
        let view = self.state().camera.view();
        let layer = self.state().active_layer().id;
        let rescale = DAffine2::from_scale(DVec2::splat(drawn_in.zoom / view.zoom));
        let transform =
            DAffine2::from_translation(view.origin) * rescale * DAffine2::from_translation(-drawn_in.origin);
        for item in scene.items() {
            let order = self.document.board().scene().order_in_front();
            let operations =
                vec![Operation::insert([Item { layer, order: order.into(), ..item.transformed(transform) }])];
            if let Err(error) = self.document.apply_recovered(Transaction {
                origin: Origin::LOCAL,
                time: item.created,
                operations,
            }) {
                log::warn!("an item that was drawn while the board loaded was left out: {error}");
            }
        }
        self.editor.attach(&mut self.document);
    }

    /// Applies an edit that is being worked out in the background, if it is ready within `timeout`.
    pub fn finish_large_edit(&mut self, timeout: Duration) {
        self.editor.finish_large_edit(&mut self.document, timeout);
        self.collect_editor_events();
    }

    /// Saves drafts and the view, tries for a file if there is none, and collects the writer's reports.
    pub fn update_file(&mut self) {
        let reload = self.document.update_in_place(self.is_mid_edit(), self.now);
        self.apply_reload(reload);
        let file = &mut self.document.file;
        file.save_drafts(self.editor.unfinished(), self.now);
        if self.editor.is_resting() {
            file.save_view(self.editor.state().camera.view());
        }
        self.file_events.extend(file.poll(self.now));
        if let Some(path) = file.path_to_try(self.now) {
            self.move_to(path, false);
        }
    }

    /// Lets go of what the board's file now holds: old history, and the stand-in's file.
    pub fn release_saved(&mut self) {
        self.document.follow_file();
        if let Some(mut stand_in) = self.stand_in.take_if(|_| self.document.file.is_saved()) {
            stand_in.file.delete_on_close();
            stand_in.close();
        }
    }

    /// Saves the view, and for a large board a picture of it, to show while the board next loads.
    pub fn save_view_and_overview(&mut self, scale: f64) {
        let camera = &self.editor.state().camera;
        let view = camera.view();
        let viewport = Viewport {
            view: view.magnified(scale),
            settling: Some(view.magnified(scale)),
            size: (camera.viewport() * scale).round(),
        };
        self.document.file.save_view(view);
        if self.document.board().item_count() >= MIN_OVERVIEW_ITEMS {
            self.view.apply_damage(&mut self.editor);
            self.document.file.save_overview(view, self.view.renderer.overview(viewport));
        }
    }

    pub fn take_file_events(&mut self) -> Vec<FileEvent> {
        std::mem::take(&mut self.file_events)
    }

    /// Writes the board to `path`, and goes on saving it there.
    pub fn move_to(&mut self, path: PathBuf, overwrite: bool) {
        let snapshot = self.document.snapshot();
        self.document.file.move_to(path, overwrite, snapshot, self.editor.state().camera.view());
    }

    /// Waits for all work to reach the disk, and returns why it did not, if anything would be lost.
    pub fn flush(&mut self) -> Option<String> {
        self.finish_large_edit(Duration::MAX);
        self.update_file();
        for _ in 0..FLUSH_ROUNDS {
            self.document.file.flush();
            let reload = self.document.flush_in_place(self.is_mid_edit());
            self.apply_reload(reload);
            self.update_file();
            if self.document.file.is_settled() {
                break;
            }
        }
        let matters =
            !self.document.is_untouched() && self.discardable_revision != Some(self.document.revision());
        self.document.file.failure().filter(|_| matters)
    }

    /// Returns whether the user is in the middle of something that a change to the board would cut short.
    fn is_mid_edit(&self) -> bool {
        let editor = &self.editor;
        editor.has_gesture()
            || editor.has_large_edit()
            || editor.state().typed_item().is_some()
            || self.document.replay.is_some()
    }

    fn apply_reload(&mut self, reload: Option<Reload>) {
        let Some((reload, path)) = reload.zip(self.document.file.path()) else { return };
        self.file_events.push(FileEvent::Reloaded { path: path.into(), kept: reload.kept.clone() });
        self.editor.set_time(self.now);
        self.editor.context(&mut self.document).reload(reload);
        self.collect_editor_events();
    }

    /// A log must not touch the clipboard or open a menu. What was chosen from the menu is in the log.
    fn keep_only_toasts(&mut self) {
        self.editor_events.retain(|event| matches!(event, EditorEvent::Toast(_)));
    }

    fn collect_editor_events(&mut self) {
        for event in self.editor.take_events() {
            match event {
                // The touches are in the log already, so the command is not recorded as well.
                EditorEvent::UndoGesture => {
                    commands::UNDO.run_in_editor(&mut self.editor, &mut self.document)
                }
                event => self.editor_events.push(event),
            }
        }
    }
}
