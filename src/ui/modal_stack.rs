//! The menu or dialog that is open, and the library beneath it if it is one of the library's own.

use super::keyboard::OpenModal;
use super::modals::LibraryDialog;
use super::panel::{BENEATH, MODAL, Panel};
use super::panel_stack::PanelStack;
use super::{Modal, ViewModel};
use crate::geometry::Rect;
use crate::text::Fonts;

#[derive(Default)]
pub struct ModalStack {
    /// The one that takes the input.
    pub top: Option<OpenModal>,
    beneath: Option<OpenModal>,
}

impl ModalStack {
    pub fn modal(&self) -> Option<&Modal> {
        self.top.as_ref().map(|open| &open.modal)
    }

    pub fn is_over_library(&self) -> bool {
        self.beneath.is_some()
    }

    pub fn library(&self) -> Option<&LibraryDialog> {
        match &self.beneath.as_ref().or(self.top.as_ref())?.modal {
            Modal::Library(dialog) => Some(dialog),
            _ => None,
        }
    }

    pub fn library_mut(&mut self) -> Option<&mut LibraryDialog> {
        match &mut self.beneath.as_mut().or(self.top.as_mut())?.modal {
            Modal::Library(dialog) => Some(dialog),
            _ => None,
        }
    }

    /// Opens `modal` in place of all that is open, or with `None` closes it all.
    pub fn replace_all(&mut self, modal: Option<Modal>, panels: &mut PanelStack) {
        *self = Self { top: modal.map(|modal| OpenModal { modal, focus: None }), beneath: None };
        panels.scroll_to(MODAL, 0.0);
    }

    /// Opens a menu or a question over the library, in place of any that is there.
    pub fn open_over_library(&mut self, modal: Modal, panels: &mut PanelStack) {
        if self.beneath.is_none() {
            self.beneath = self.top.take();
            panels.scroll_to(BENEATH, panels.scroll_of(MODAL));
        }
        self.top = Some(OpenModal { modal, focus: None });
        panels.scroll_to(MODAL, 0.0);
    }

    pub fn close_top(&mut self, panels: &mut PanelStack) {
        self.top = self.beneath.take();
        panels.scroll_to(MODAL, if self.top.is_some() { panels.scroll_of(BENEATH) } else { 0.0 });
    }

    /// Returns the panels from back to front.
    pub fn lay_out(
        &mut self,
        fonts: &Fonts,
        model: &ViewModel,
        window: Rect,
        panels: &mut PanelStack,
    ) -> Vec<Panel> {
        if let Some(OpenModal { modal: Modal::Library(dialog), focus }) = &mut self.top {
            dialog.settle_focus(focus, panels, model);
        }
        let lay_out = |(name, OpenModal { modal, focus }): (&'static str, &OpenModal)| Panel {
            name,
            ..modal.lay_out(fonts, model, window, panels.scroll_of(name), focus.as_deref())
        };
        self.named().map(lay_out).collect()
    }

    /// Marks the widgets that have the focus, in panels that have just been laid out.
    pub fn highlight_focus(&mut self, panels: &mut PanelStack) {
        if let Some(top) = &mut self.top {
            top.focus_first_row(panels);
        }
        for (name, open) in self.named() {
            panels.highlight(name, open.focus.as_deref().unwrap_or_default());
        }
    }

    /// Returns whether all that is behind the panel with this name is dimmed.
    pub fn dims_behind(&self, panel: &str) -> bool {
        let leaves_view_clear = |modal: &Modal| {
            matches!(
                modal,
                Modal::Menu(..) | Modal::FileMenu(..) | Modal::Find(_) | Modal::Paper | Modal::Shapes(_)
            )
        };
        self.named().any(|(name, open)| name == panel && !leaves_view_clear(&open.modal))
    }

    /// Returns where in the window the widget that has the focus is.
    pub fn focused_rect(&self, panels: &PanelStack) -> Option<Rect> {
        let panel = panels.get(MODAL)?;
        Some(panel.rect_of(panel.widget(self.top.as_ref()?.focus.as_ref()?)?))
    }

    fn named(&self) -> impl Iterator<Item = (&'static str, &OpenModal)> {
        [(BENEATH, &self.beneath), (MODAL, &self.top)]
            .into_iter()
            .filter_map(|(name, open)| Some((name, open.as_ref()?)))
    }
}
