//! Gathers what the interface shows.

use super::clock::Clock;
use super::export_dialog::ExportDialog;
use super::handwriting::HandwritingController;
use super::lessons::LessonController;
use super::library::LibraryController;
use super::presentation;
use super::shape_library::ShapeLibrary;
use super::sharing::SharingController;
use super::stats::Stats;
use super::tab::Tab;
use super::tabs::Tabs;
use super::window::WindowStatus;
use crate::commands::{self, Keymap};
use crate::disk;
use crate::document::{Problem, SaveStatus};
use crate::i18n::tr;
use crate::store::Refusal;
use crate::ui::{Action, Banner, DebugInfo, TabLabel, Task, ViewModel};

/// The parts of the program that the interface shows something of.
pub struct Sources<'a> {
    pub tabs: &'a Tabs,
    pub keymap: &'a Keymap,
    pub export_dialog: &'a ExportDialog,
    pub library: &'a LibraryController,
    pub lessons: &'a LessonController,
    pub handwriting: &'a HandwritingController,
    pub sharing: &'a SharingController,
    pub shapes: &'a ShapeLibrary,
    pub clock: &'a Clock,
    pub stats: &'a Stats,
}

pub fn build(sources: Sources<'_>, window: WindowStatus) -> ViewModel<'_> {
    let Sources { tabs, keymap, export_dialog, library, lessons, handwriting, sharing, shapes, clock, stats } =
        sources;
    let WindowStatus { message, audience, timer, is_welcoming } = window;
    let tab = tabs.active();
    ViewModel {
        editor: &tab.editor,
        document: &tab.document,
        keymap,
        view: tab.state().camera.view_at(clock.alpha()),
        save_status: match tab.document.file.status(tab.now) {
            SaveStatus::Saved if tab.editor.has_large_edit() => SaveStatus::Saving,
            SaveStatus::Scratch if tab.document.is_read_only() => SaveStatus::ViewOnly,
            SaveStatus::Scratch
                if tab.document.session.as_ref().is_some_and(|session| session.status().is_connected()) =>
            {
                SaveStatus::Shared
            }
            status => status,
        },
        banners: [
            file_banner(tabs),
            lessons.banner(tabs),
            sharing.banner(tab),
            earlier_board_banner(tab),
            message,
            clock_banner(clock, keymap),
            quit_banner(tabs),
        ]
        .into_iter()
        .flatten()
        .collect(),
        task: task(tabs).or_else(|| handwriting.task()).or_else(|| lessons.task()),
        handwriting: handwriting.model(),
        presentation: presentation::current(tab),
        export_preview: export_dialog.preview.as_ref(),
        pdf_index: tab.pdf_search.index(),
        page_pictures: &tab.page_thumbnails.pictures,
        outline: tab.outline.rows.as_deref(),
        library: library.model(),
        shapes: shapes.entries.as_deref(),
        audience,
        timer,
        is_welcoming,
        lessons: lessons.model(tabs),
        sharing: sharing.model(tab),
        tabs: tabs.list().iter().map(tab_label).collect(),
        active_tab: tabs.list().active_index(),
        thumbnail: tab.view.thumbnail.as_ref(),
        debug_info: clock.shows_overlay.then(|| debug_info(tabs, clock, stats)),
    }
}

fn tab_label(tab: &Tab) -> TabLabel<'_> {
    TabLabel { name: tab.name(), path: tab.path(), is_failing: tab.document.file.failure().is_some() }
}

fn task(tabs: &Tabs) -> Option<Task> {
    if let Some(loader) = tabs.active().opening.as_ref().and_then(|opening| opening.loader.as_ref()) {
        let text = tr!("task-opening", name = tabs.active().name());
        return Some(Task { text, percent: loader.progress().percent() });
    }
    let (path, progress) = tabs.running_export()?;
    let text = tr!("task-exporting", name = path.file_name().unwrap_or_default().to_string_lossy());
    Some(Task { text, percent: progress.percent() })
}

fn file_banner(tabs: &Tabs) -> Option<Banner> {
    let file = &tabs.active().document.file;
    if let Some(cause) = file.failure() {
        let buttons = vec![("button-save-elsewhere", commands::NAME.into())];
        return Some(Banner {
            name: "file",
            text: tr!("banner-not-saved", cause = cause),
            is_error: true,
            buttons,
        });
    }
    if let Some((problem, path)) = file.in_place_problem().zip(file.path()) {
        let path = disk::shown(path);
        let text = match problem {
            Problem::Missing => tr!("banner-in-place-missing", path = path),
            Problem::PartlyRead(warning) => {
                tr!("banner-in-place-partly-read", path = path, warning = warning)
            }
            problem => tr!("banner-in-place-unreadable", path = path, cause = problem.to_string()),
        };
        return Some(Banner { name: "file", text, is_error: true, buttons: Vec::new() });
    }
    let text = if file.refusal()? == Refusal::InUse { tr!("banner-in-use") } else { tr!("banner-read-only") };
    let buttons =
        vec![("button-edit-copy", commands::SAVE_COPY.into()), ("command-new", commands::NEW.into())];
    Some(Banner { name: "file", text, is_error: false, buttons })
}

fn earlier_board_banner(tab: &Tab) -> Option<Banner> {
    let path = tab.earlier_board.found()?;
    Some(Banner {
        name: "earlier-board",
        text: tr!("banner-earlier-board", name = disk::stem_of(path)),
        is_error: false,
        buttons: vec![
            ("button-open-earlier", Action::OpenEarlierBoard(path.into())),
            ("button-start-afresh", Action::DismissEarlierBoard),
        ],
    })
}

fn clock_banner(clock: &Clock, keymap: &Keymap) -> Option<Banner> {
    let (text, button) = if clock.is_paused {
        let text = tr!(
            "banner-paused",
            resume = keymap.shortcut(commands::PAUSE),
            step = keymap.shortcut(commands::STEP)
        );
        (text, ("button-resume", commands::PAUSE.into()))
    } else if clock.is_slowed() {
        let text = tr!(
            "banner-slow-motion",
            speed = clock.speed().to_string(),
            key = keymap.shortcut(commands::SLOW_MOTION)
        );
        (text, ("button-change", commands::SLOW_MOTION.into()))
    } else {
        return None;
    };
    Some(Banner { name: "clock", text, is_error: false, buttons: vec![button] })
}

fn quit_banner(tabs: &Tabs) -> Option<Banner> {
    (tabs.is_quitting && !tabs.is_finished()).then(|| Banner {
        name: "quit",
        text: tr!("banner-quitting"),
        is_error: false,
        buttons: vec![("button-quit-now", Action::QuitNow), ("button-stay", Action::CancelQuit)],
    })
}

fn debug_info(tabs: &Tabs, clock: &Clock, stats: &Stats) -> DebugInfo {
    let tab = tabs.active();
    let step = &clock.timeline.step;
    let own_rows = [
        ("debug-updates", stats.updates.to_string()),
        ("debug-alpha", format!("{:.2}", step.alpha())),
        ("debug-accumulator", format!("{:.2} ms", step.alpha() * step.seconds() * 1000.0)),
        ("debug-dropped", format!("{:.3} s", step.dropped().as_secs_f64())),
        ("debug-items", tab.document.board().item_count().to_string()),
        ("debug-zoom", format!("{:.5}×", tab.state().camera.view_at(clock.alpha()).zoom)),
    ];
    let rows =
        stats.loop_rows(tab.now).into_iter().chain(own_rows).chain(stats.input_rows(tab.now)).collect();
    DebugInfo { rows, frame_ms: stats.frame_intervals(), renderer: stats.renderer.clone() }
}
