//! Places widgets in rows, left to right and top to bottom.

use glam::{DVec2, dvec2};

use super::panel::{Panel, PanelContent};
use super::theme::{SPACE_M, SPACE_S, SPACE_XS, TARGET_SIZE};
use super::widget::{Label, Visual, Widget};
use crate::geometry::Rect;
use crate::text::{Fonts, Run};

const UNLIMITED: f64 = 1e5;
const HEADING_HEIGHT: f64 = 18.0;

pub struct Layout<'a> {
    fonts: &'a Fonts,
    padding: f64,
    /// The width inside the padding. With no width, there is one row as long as its widgets.
    width: Option<f64>,
    cursor: DVec2,
    row_height: f64,
    header: f64,
    widgets: Vec<Widget>,
}

impl<'a> Layout<'a> {
    pub fn bar(fonts: &'a Fonts) -> Self {
        Self { width: None, ..Self::column(fonts, 0.0, SPACE_XS) }
    }

    pub fn column(fonts: &'a Fonts, width: f64, padding: f64) -> Self {
        Self {
            fonts,
            padding,
            width: Some(width),
            cursor: DVec2::ZERO,
            row_height: 0.0,
            header: 0.0,
            widgets: Vec::new(),
        }
    }

    /// Returns the width that is left in this row.
    pub fn room(&self) -> f64 {
        self.width.unwrap_or(UNLIMITED) - self.cursor.x
    }

    /// Returns the width that this row has taken so far.
    pub fn used_width(&self) -> f64 {
        self.cursor.x
    }

    pub fn measure(&self, label: &Label, width: f64) -> DVec2 {
        let paragraph = self.fonts.lay_out(run_of(label, width, 0));
        dvec2(f64::from(paragraph.longest_line().max(0.0)) + 1.0, paragraph.height().into()).ceil()
    }

    pub fn button_width(&self, text: &str) -> f64 {
        self.measure(&Label::new(text), UNLIMITED).x + 2.0 * SPACE_M + SPACE_XS
    }

    /// Places a widget, on the next row if this one has no room.
    pub fn put(&mut self, widget: impl Into<Widget>, width: f64, height: f64) {
        if width > self.room() + 0.5 {
            self.end_row();
        }
        self.widgets.push(Widget {
            rect: Rect::at(self.cursor + self.padding, dvec2(width, height)),
            ..widget.into()
        });
        self.cursor.x += width;
        self.row_height = self.row_height.max(height);
    }

    /// Places a widget over the last one, in the part of that one's rectangle that `place` returns.
    pub fn overlay(&mut self, widget: Widget, place: impl FnOnce(Rect) -> Rect) {
        let rect = place(self.widgets.last().map_or(Rect::EMPTY, |last| last.rect));
        self.widgets.push(Widget { rect, ..widget });
    }

    pub fn square(&mut self, widget: Widget) {
        self.put(widget, TARGET_SIZE, TARGET_SIZE);
    }

    /// Places a widget in a row of its own.
    pub fn line(&mut self, widget: impl Into<Widget>, height: f64) {
        self.end_row();
        self.put(widget, self.room(), height);
        self.end_row();
    }

    pub fn paragraph(&mut self, label: Label) {
        self.end_row();
        let height = self.measure(&label, self.room()).y;
        self.line(label, height);
    }

    /// Places a caption over what follows, with its value on the right.
    pub fn heading(&mut self, text: &str, value: &str) {
        self.end_row();
        self.skip(SPACE_XS);
        self.put(Label::caption(text), self.room() * 0.6, HEADING_HEIGHT);
        self.put(Label::caption(value).aligned(1.0), self.room() - SPACE_XS, HEADING_HEIGHT);
        self.end_row();
    }

    pub fn divider(&mut self) {
        match self.width {
            Some(_) => self.line(Widget::new(Visual::Divider), SPACE_S + 1.0),
            None => self.put(Widget::new(Visual::Divider), SPACE_S + 1.0, TARGET_SIZE),
        }
    }

    /// Returns the width that `buttons` takes.
    pub fn buttons_width(&self, buttons: &[Widget]) -> f64 {
        buttons.iter().map(|button| self.width_of(button) + SPACE_S).sum()
    }

    /// Places buttons in a row, against the right edge.
    pub fn buttons(&mut self, buttons: Vec<Widget>) {
        self.skip(self.room() - self.buttons_width(&buttons));
        for button in buttons {
            self.skip(SPACE_S);
            let width = self.width_of(&button);
            self.put(button, width, TARGET_SIZE);
        }
    }

    fn width_of(&self, button: &Widget) -> f64 {
        if let Visual::Button { text, .. } = &button.visual { self.button_width(text) } else { TARGET_SIZE }
    }

    pub fn skip(&mut self, width: f64) {
        self.cursor.x += width;
    }

    pub fn space(&mut self, height: f64) {
        self.end_row();
        self.cursor.y += height;
    }

    pub fn end_row(&mut self) {
        self.cursor = dvec2(0.0, self.cursor.y + std::mem::take(&mut self.row_height));
    }

    /// Ends the header. What has been placed so far stays still while the rest scrolls.
    pub fn end_header(&mut self) {
        self.end_row();
        self.header = self.cursor.y + self.padding;
    }

    pub fn finish(self, name: &'static str) -> Panel {
        let size = (dvec2(self.width.unwrap_or(self.cursor.x), self.cursor.y + self.row_height)
            + 2.0 * self.padding)
            .ceil();
        Panel::new(name, PanelContent::new(size, self.widgets, self.header))
    }
}

pub fn run_of(label: &Label, width: f64, argb: u32) -> Run {
    Run {
        text: label.text.clone(),
        size: label.size,
        bold: label.bold,
        argb,
        width: width.ceil() as u32,
        lines: label.lines,
        height: None,
    }
}
