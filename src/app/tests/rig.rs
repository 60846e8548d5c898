use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, dvec2};
use tempfile::TempDir;

use crate::app::tab::Tab;
use crate::app::{
    App, AppError, AudioEvent, ClipboardContent, Event, Launch, PrintJob, RecordedLog, Request,
    SharingLaunch, SharingMode,
};
use crate::commands::FilePurpose;
use crate::editor::{EditorState, Overlay};
use crate::formats::markup::{self, Clipping};
use crate::geometry::View;
use crate::history::Direction;
use crate::input::{Button, Chord, Device, Input, Modifiers, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;
use crate::library::Folders;
use crate::model::testing::contents;
use crate::model::{Item, Layers};
use crate::render::Raster;
use crate::sharing::Identity;

pub const WINDOW: DVec2 = dvec2(1280.0, 800.0);
pub const MS: Duration = Duration::from_millis(1);
pub const SHIFT: Modifiers = Modifiers { ctrl: false, shift: true, alt: false };
pub const CTRL: Modifiers = Modifiers { ctrl: true, shift: false, alt: false };
pub const ALT: Modifiers = Modifiers { ctrl: false, shift: false, alt: true };

/// Plays the part of the platform, and of the user's hands.
pub struct Rig {
    pub app: App,
    pub home: Arc<TempDir>,
    pub now: Duration,
    /// The device, its pressure and the keys held, for the samples that follow.
    pub hand: Pointer,
    pub clipboard: Clipping,
    pub opened_urls: Vec<String>,
    pub shown_in_file_manager: Option<PathBuf>,
    pub print_job: Option<Box<PrintJob>>,
    /// Every event sent so far.
    pub sent: Vec<(Duration, Event)>,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Launch)) -> Self {
        Self::in_home(Arc::new(tempfile::tempdir().unwrap()), adjust)
    }

    pub fn recording() -> Self {
        Self::with(|launch| launch.record = Some(launch.folders.documents.join("log")))
    }

    pub fn in_home(home: Arc<TempDir>, adjust: impl FnOnce(&mut Launch)) -> Self {
        let mut rig = Self::loading(home, adjust);
        rig.app.wait_for_board(Duration::MAX);
        rig
    }

    /// Makes a rig whose board is still loading.
    pub fn loading(home: Arc<TempDir>, adjust: impl FnOnce(&mut Launch)) -> Self {
        let root = home.path();
        let mut launch = Launch {
            sharing: SharingLaunch {
                identity: Identity::new().unwrap(),
                listen: ([127, 0, 0, 1], 0).into(),
                mode: SharingMode::OnRequest,
            },
            file: None,
            edits_in_place: false,
            folders: Folders::under(root),
            update_hz: 120,
            time_scale: 1.0,
            debug: false,
            is_first_launch: false,
            never_idle: false,
            record: None,
            replay: None,
            desktop: Default::default(),
            system_language: Default::default(),
            window: WINDOW,
            id_seed: 1,
            start_time: 1_700_000_000_000,
        };
        adjust(&mut launch);
        let app = App::new(launch, Waker::default()).unwrap();
        Self {
            app,
            home,
            now: Duration::ZERO,
            hand: Pointer::default(),
            clipboard: Clipping::default(),
            opened_urls: Vec::new(),
            shown_in_file_manager: None,
            print_job: None,
            sent: Vec::new(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().canonicalize().unwrap().join(name)
    }

    pub fn file(&self) -> &Path {
        self.tab().document.file.path().unwrap()
    }

    pub fn close(mut self) -> Arc<TempDir> {
        self.shut_down().unwrap();
        self.home
    }

    pub fn shut_down(&mut self) -> Result<(), AppError> {
        self.app.shut_down()
    }

    pub fn tab(&self) -> &Tab {
        self.app.workspace.tabs.active()
    }

    pub fn tab_mut(&mut self) -> &mut Tab {
        self.app.workspace.tabs.active_mut()
    }

    pub fn overlay(&self) -> Overlay {
        self.tab().editor.overlay(&self.tab().document, self.view())
    }

    pub fn until_saved(&mut self) {
        self.until(|rig| rig.tab().document.file.path().is_some() && rig.tab().document.file.is_settled());
    }

    /// Waits until the library has nothing more to list, search or draw.
    pub fn until_listed(&mut self) {
        self.until(|rig| {
            rig.wait(10);
            rig.app.frame();
            !rig.app.workspace.library.is_working()
        });
    }

    pub fn until_loaded(&mut self) {
        self.until(|rig| rig.tab().opening.is_none());
    }

    /// Opens a file as the system's dialog does, and waits for it.
    pub fn open(&mut self, name: &str) {
        self.send(Event::Chosen(FilePurpose::Open, Some(self.path(name))));
        self.until_loaded();
    }

    pub fn tab_names(&self) -> Vec<String> {
        self.app.workspace.tabs.list().iter().map(Tab::name).collect()
    }

    /// Returns the titles of the library's cards, or the texts of its results, that are in view.
    pub fn cards(&mut self) -> Vec<String> {
        self.until_listed();
        let widgets = self.app.workspace.window.ui.panels().iter().flat_map(|panel| &panel.content.widgets);
        let is_entry =
            |id: &str| ["card-", "template-", "result-"].iter().any(|prefix| id.starts_with(prefix));
        widgets.filter(|widget| is_entry(&widget.id)).map(|widget| widget.text().into()).collect()
    }

    /// Returns whether any widget's text has `words` in it.
    pub fn says(&mut self, words: &str) -> bool {
        self.app.workspace.lay_out();
        let mut widgets =
            self.app.workspace.window.ui.panels().iter().flat_map(|panel| &panel.content.widgets);
        widgets.any(|widget| widget.text().contains(words))
    }

    /// Pastes as if the clipboard held an image.
    pub fn paste_image(&mut self, png: Vec<u8>) {
        self.send(Event::Pasted(self.tab().document.id(), ClipboardContent::Image(png)));
    }

    pub fn state(&self) -> &EditorState {
        self.tab().state()
    }

    /// Closes a recording rig, and checks that its log plays back to the same board and camera.
    pub fn assert_replays(mut self) {
        self.rest();
        let expected = (self.board(), self.view());
        let length = self.now;
        let log = self.path("log");
        let home = self.close();
        let mut again = Self::in_home(home, |launch| launch.replay = Some(RecordedLog::read(&log).unwrap()));
        while again.now <= length {
            again.now += 33 * MS;
            again.app.advance(again.now, Vec::new());
        }
        assert!(!again.tab().log.is_playing());
        assert_eq!((again.board(), again.view()), expected);
    }

    pub fn send(&mut self, event: Event) {
        self.now += 4 * MS;
        self.sent.push((self.now, event.clone()));
        self.app.advance(self.now, vec![(self.now, event)]);
        for request in self.app.take_requests() {
            match request {
                Request::Copy(clipping) => self.clipboard = clipping,
                Request::OpenUrl(url) => self.opened_urls.push(url),
                Request::Paste(document) => {
                    self.send(Event::Pasted(document, ClipboardContent::Text(self.clipboard.clone())))
                }
                Request::ChooseFile(purpose, start) => self.send(Event::NoFileDialog(purpose, start)),
                Request::ShowInFileManager(path) => self.shown_in_file_manager = Some(path),
                Request::Print(job) => self.print_job = Some(job),
                Request::ListMicrophones => {
                    self.send(Event::Audio(AudioEvent::Microphones(vec!["Headset".into()])))
                }
                Request::CopyPicture(_) | Request::ToggleFullScreen | Request::HoldFullScreen(_) => {}
            }
        }
    }

    pub fn input(&mut self, input: Input) {
        self.send(Event::Input(input));
    }

    pub fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds / 10 {
            self.now += 10 * MS;
            self.app.advance(self.now, Vec::new());
        }
    }

    pub fn rest(&mut self) {
        self.until(|rig| rig.tab().editor.is_resting());
    }

    /// Lets simulated time and the real threads run on until `condition` holds.
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "the condition never held");
            self.wait(10);
            std::thread::yield_now();
        }
    }

    /// Presses and releases each of the chords, which are separated by spaces.
    pub fn keys(&mut self, chords: &str) {
        for chord in chords.split(' ').map(|text| text.parse::<Chord>().unwrap()) {
            self.input(Input::KeyDown { chord, repeat: false });
            self.input(Input::KeyUp(chord.key));
        }
    }

    /// Selects the tool with this key, and clicks with it.
    pub fn place(&mut self, key: &str, at: impl Into<DVec2>) {
        self.keys(key);
        self.click(at);
    }

    /// Returns the board as a Markdown export has it.
    pub fn markdown(&self) -> String {
        let mut bytes = Vec::new();
        markup::write_board(&mut bytes, self.state().scene()).unwrap();
        String::from_utf8(bytes).unwrap().trim_end().into()
    }

    /// Clicks the widget that has this id.
    pub fn tap_id(&mut self, id: &str) {
        let place = self.find_id(id);
        self.click(place);
    }

    /// Returns the centre of the widget that has this id.
    pub fn find_id(&mut self, id: &str) -> DVec2 {
        self.app.workspace.lay_out();
        let panels = self.app.workspace.window.ui.panels().iter().rev();
        let place = panels.filter_map(|panel| Some(panel.rect_of(panel.widget(id)?).centre())).next();
        place.unwrap_or_else(|| panic!("nothing has the id {id}"))
    }

    /// Types one key at a time.
    pub fn write(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' => self.keys("Enter"),
                '\t' => self.keys("Tab"),
                _ => self.input(Input::Text(character.into())),
            }
        }
    }

    pub fn enter(&mut self, text: &str) {
        self.input(Input::Text(text.into()));
        self.keys("Enter");
    }

    /// Types into the selected item, and ends the typing.
    pub fn label(&mut self, text: &str) {
        self.keys("Enter");
        self.input(Input::Text(text.into()));
        self.keys("Escape");
    }

    /// Selects the tool with this key, and drags with it.
    pub fn make(&mut self, key: &str, from: impl Into<DVec2>, to: impl Into<DVec2>) {
        self.keys(key);
        self.drag(from, to);
    }

    pub fn double_click(&mut self, at: impl Into<DVec2> + Copy) {
        self.wait(500);
        self.click(at);
        self.click(at);
    }

    pub fn kinds(&self) -> Vec<&'static str> {
        self.items().iter().map(|item| item.kind().name()).collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.items().iter().map(|item| item.text().into()).collect()
    }

    /// Returns the window's pixels, once every tile is drawn.
    pub fn picture(&mut self) -> Raster {
        self.until(|rig| {
            rig.app.frame();
            !rig.app.is_sharpening()
        });
        let mut raster = Raster::color((WINDOW.x as i32, WINDOW.y as i32));
        let whole = skia_safe::IRect::from_size(raster.size());
        self.app.frame().draw(&raster.canvas(), whole);
        raster
    }

    /// Returns a pixel's red, green and blue.
    pub fn pixel(&mut self, x: usize, y: usize) -> [u8; 3] {
        let [blue, green, red, _] = self.picture().bytes.as_chunks().0[y * WINDOW.x as usize + x];
        [red, green, blue]
    }

    pub fn take_pen(&mut self, device: Device) {
        self.hand = Pointer { device, pressure: Some(0.5), ..self.hand };
    }

    pub fn move_to(&mut self, position: impl Into<DVec2>) {
        self.hand.position = position.into();
        self.input(Input::Pointer(self.hand));
    }

    /// Moves in a straight line, in ten samples.
    pub fn glide_to(&mut self, position: impl Into<DVec2>) {
        let (from, to) = (self.hand.position, position.into());
        (1..=10).for_each(|step| self.move_to(from.lerp(to, f64::from(step) / 10.0)));
    }

    pub fn press(&mut self, button: Button) {
        self.input(Input::Pointer(Pointer { phase: Phase::Down(button), ..self.hand }));
    }

    pub fn release(&mut self, button: Button) {
        self.input(Input::Pointer(Pointer { phase: Phase::Up(button), ..self.hand }));
    }

    pub fn begin_drag(&mut self, from: impl Into<DVec2>, to: impl Into<DVec2>) {
        self.move_to(from);
        self.press(Button::Left);
        self.glide_to(to);
    }

    pub fn drag(&mut self, from: impl Into<DVec2>, to: impl Into<DVec2>) {
        self.begin_drag(from, to);
        self.release(Button::Left);
    }

    pub fn click(&mut self, at: impl Into<DVec2>) {
        self.move_to(at);
        self.press(Button::Left);
        self.release(Button::Left);
    }

    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.hand.modifiers = modifiers;
        act(self);
        self.hand.modifiers = Modifiers::default();
    }

    pub fn wheel(&mut self, notches: f64) {
        let Pointer { position, modifiers, .. } = self.hand;
        self.input(Input::Scroll { position, notches: DVec2::Y * notches, smooth: false, modifiers });
    }

    pub fn touch(&mut self, finger: u64, phase: TouchPhase, position: impl Into<DVec2>) {
        self.input(Input::Touch { finger, phase, position: position.into() });
    }

    /// Returns the centre of the widget whose text or tooltip begins with `name`.
    pub fn find(&mut self, name: &str) -> Option<DVec2> {
        self.app.workspace.lay_out();
        self.app.workspace.window.ui.panels().iter().rev().find_map(|panel| {
            let widget = panel
                .content
                .widgets
                .iter()
                .find(|widget| widget.text().starts_with(name) || widget.tooltip.starts_with(name))?;
            Some(panel.content.visible_rect(widget).0.centre() + panel.position)
        })
    }

    /// Clicks the widget whose text or tooltip begins with `name`.
    pub fn tap(&mut self, name: &str) {
        let place = self.find(name).unwrap_or_else(|| panic!("nothing says {name}"));
        self.click(place);
    }

    pub fn board(&self) -> (Vec<Item>, Layers) {
        contents(self.state().scene())
    }

    /// Returns the items from back to front.
    pub fn items(&self) -> Vec<Item> {
        self.board().0
    }

    /// Returns where each stroke begins and ends, to the nearest unit.
    pub fn ends(&self) -> Vec<[[i32; 2]; 2]> {
        let ends = |item: &Item| {
            let discs = item.geometry().discs(View::default());
            [discs[0], discs[discs.len() - 1]].map(|disc| disc.centre.round().as_ivec2().into())
        };
        self.items().iter().map(ends).collect()
    }

    /// Returns the indexes of the selected items in `items`.
    pub fn selected(&self) -> Vec<usize> {
        let items = self.items();
        let selection = &self.state().selection;
        (0..items.len()).filter(|&place| selection.contains(items[place].id)).collect()
    }

    /// Returns the pixel that shows a point of the page with this index, measured from the page's top left.
    pub fn on_page(&self, index: usize, point: impl Into<DVec2>) -> DVec2 {
        self.view().to_screen(self.state().scene().pages()[index].bounds.min + point.into())
    }

    /// Runs the command that the palette finds first for `words`, and waits for the camera.
    pub fn run(&mut self, words: &str) {
        self.keys("Ctrl+K");
        self.enter(words);
        if !self.app.workspace.window.ui.is_modal() {
            self.rest();
        }
    }

    pub fn view(&self) -> View {
        self.state().camera.view()
    }

    /// Undoes every step, and returns the board before each one and after the last.
    pub fn past_boards(&mut self) -> Vec<(Vec<Item>, Layers)> {
        let mut boards = vec![self.board()];
        while self.tab().document.can_step(Direction::Undo) {
            self.keys("Ctrl+Z");
            boards.push(self.board());
        }
        boards
    }

    /// Checks that `act` changes the board in exactly one step, which undoes and redoes exactly.
    pub fn one_step(&mut self, act: impl FnOnce(&mut Self)) {
        let before = self.board();
        act(self);
        let after = self.board();
        assert_ne!(before, after);
        self.keys("Ctrl+Z");
        assert_eq!(self.board(), before);
        self.keys("Ctrl+Y");
        assert_eq!(self.board(), after);
    }
}
