//! Requests to the editor that carry a value, and so are not commands. Input logs hold them by these names.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::SidePanels;
use super::actions::plots::PlotEdit;
use crate::formats::markup::Clipping;
use crate::geometry::{Rect, View};
use crate::input::{Key, Modifiers};
use crate::media::Asset;
use crate::model::{Color, ColorRole, Id, Page, ShapeKind, StyleProperty};
use crate::settings::{Paper, Setting};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditorAction {
    /// Restyles the selection, or else the tool. A slider sends many of these, which are previewed
    /// until the `last` and then become one step.
    Restyle {
        to: StyleProperty,
        last: bool,
    },
    RememberColor(Color),
    /// Has the next press on the board set this colour to the one that is under it.
    PickColor(ColorRole),
    SetShapeKind(ShapeKind),
    EditPlot(PlotEdit),
    /// Holds modifier keys down for the current tool, for a user who has only a pen.
    Latch(Modifiers),
    SetEraserSize(usize),
    /// Adds a blank page or frame after the slide with this index.
    AddSlide(usize),
    /// Inserts the items of a JSON board, centred on a place in the window.
    InsertItems {
        json: String,
        at: DVec2,
    },
    /// Stores the current pen as the preset with this index.
    SavePreset(usize),
    Layers(LayerEdit),
    SetPattern(Paper),
    /// Sets the colour of the board's background, or lets it follow the theme.
    SetBackground(Option<Color>),
    Set(Setting),
    CentreOn(DVec2),
    #[serde(rename = "jump")]
    JumpTo(View),
    #[serde(rename = "fly")]
    FlyTo(View),
    /// Goes to the page with this index.
    GoToPage(usize),
    /// Swaps the slide that has this index with the next.
    #[serde(rename = "postpone_slide")]
    SwapSlides(usize),
    /// Gives the page or frame with the index `from` the index `to`.
    MovePage {
        from: usize,
        to: usize,
    },
    /// Inserts pages so that the first has this index. With a `pdf`, they show pages of that.
    InsertPages {
        index: usize,
        pages: Vec<Page>,
        pdf: Option<Asset>,
    },
    HighlightPdfText(Color),
    /// Goes to a match of the find bar. `occurrence` counts those on a page of a PDF, from 0.
    ShowPhrase {
        item: Id,
        phrase: String,
        occurrence: usize,
    },
    ClearMatches,
    /// Goes to a handwritten word that a search has found, and highlights it.
    ShowInk(Rect),
    /// Replaces strokes with the text that they say, whose top left is `at`.
    ConvertInk {
        strokes: Vec<Id>,
        text: String,
        at: DVec2,
        font_size: f64,
    },
    /// Selects an item, and brings it into view.
    Select(Id),
    /// Selects an item and flies to its text, as the find bar did in older logs.
    Reveal(Id),
    /// Goes to an item that a search has found, and highlights the words of `query` in it.
    ShowMatch {
        item: Id,
        query: String,
    },
    /// Inserts an image, given its size in pixels.
    #[serde(rename = "place")]
    InsertImage(Asset, DVec2),
    /// Pastes the clipboard's text as it is.
    Paste(String),
    /// Pastes with the styles and tables of the clipboard's HTML or Markdown.
    PasteStyled(Clipping),
    /// Links the selected text or items to a URL or an item's id, or removes their link.
    SetLink(Option<String>),
    FollowLink(String),
    /// Sets the language of the code block that is being typed in. It is empty for plain text.
    SetLanguage(String),
    /// Inserts a symbol or a template into the formula that is being typed.
    InsertTex(String),
    /// Presses a key of the formula palette. Its arrows and Backspace go by whole symbols.
    PressKey(Key),
    /// Moves the selection by some pixels, as part of one edit that ends when `key` is released.
    Nudge {
        pixels: DVec2,
        key: Key,
    },
    /// Puts the board back as it was before the log's entry with this number.
    Restore(u64),
    ClearHistory,
    ViewOnly(bool),
    /// Sets the window's size, in logical pixels.
    Resize(DVec2),
    /// Sets how many logical pixels the strip of tabs takes at the top of the window.
    SetTopInset(f64),
    SetSidePanels(SidePanels),
}

/// An edit that names no layer acts on the active one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LayerEdit {
    Activate(Id),
    ToggleHidden(Id),
    ToggleLocked(Id),
    Add,
    Rename(String),
    Raise,
    Lower,
    /// Deletes the layer and all that is on it.
    Delete,
    /// Moves the selection onto the layer.
    TakeSelection,
}
