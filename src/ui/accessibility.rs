//! Describes the panels to screen readers, as AccessKit nodes.

use std::hash::{BuildHasher, Hash};

use accesskit::{Action, Live, Node, NodeId, Role as NodeRole, TextPosition, TextSelection};
use rustc_hash::FxBuildHasher;
use unicode_segmentation::UnicodeSegmentation;

use super::focus::in_reading_order;
use super::panel::{BENEATH, MODAL, Panel, PanelStyle};
use super::panel_stack::{PanelStack, WidgetPath};
use super::slider::Slider;
use super::widget::{Role, Trigger, Visual, Widget};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::text::Buffer;

/// A tooltip has this between a name and its shortcut.
const SHORTCUT_SEPARATOR: &str = "   ";
/// These only repeat what another panel says.
const UNSPOKEN_PANELS: [&str; 3] = ["tooltip", "dragged", BENEATH];

/// A part of the tree that screen readers are given. Bounds are in logical pixels.
#[derive(Clone, Default)]
pub struct Subtree {
    pub nodes: Vec<(NodeId, Node)>,
    /// The nodes that have no parent among these.
    pub roots: Vec<NodeId>,
    pub focus: Option<NodeId>,
}

impl Subtree {
    /// Gives the node `id` the lines and the caret of a text that is being edited.
    pub fn add_text(&mut self, id: NodeId, node: &mut Node, buffer: &Buffer) {
        let text = buffer.text();
        let run_id = |line: usize| node_id((id, line));
        let lines = text.split_inclusive('\n').chain((text.is_empty() || text.ends_with('\n')).then_some(""));
        for (number, line) in lines.enumerate() {
            let mut run = Node::new(NodeRole::TextRun);
            run.set_value(line);
            run.set_character_lengths(Vec::from_iter(
                characters(line).map(|character| character.len() as u8),
            ));
            node.push_child(run_id(number));
            self.nodes.push((run_id(number), run));
        }
        let position = |offset: usize| {
            let before = &text[..offset];
            let line = before.rsplit('\n').next().unwrap_or_default();
            TextPosition {
                node: run_id(before.matches('\n').count()),
                character_index: characters(line).count(),
            }
        };
        let selection = buffer.selection();
        let anchor = if buffer.caret() == selection.start { selection.end } else { selection.start };
        node.set_text_selection(TextSelection { anchor: position(anchor), focus: position(buffer.caret()) });
    }
}

/// Splits a text into graphemes, and any that is too long for AccessKit into its code points.
fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).flat_map(|grapheme| grapheme.split_inclusive(|_| grapheme.len() > u8::MAX.into()))
}

/// Returns the id for whatever `key` stands for, which is the same from one frame to the next.
pub fn node_id(key: impl Hash) -> NodeId {
    NodeId(FxBuildHasher.hash_one(key))
}

pub fn node_bounds(rect: Rect) -> accesskit::Rect {
    accesskit::Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y)
}

/// Returns the widget that a node stands for. While a menu or a dialog is open, nothing behind it can be reached.
pub fn find(stack: &PanelStack, target: NodeId) -> Option<(WidgetPath, &Widget)> {
    let is_modal = stack.get(MODAL).is_some();
    stack.panels.iter().filter(|panel| (panel.name == MODAL) == is_modal).find_map(|panel| {
        let widget =
            panel.content.widgets.iter().find(|widget| node_id((panel.name, &widget.id)) == target)?;
        Some((WidgetPath { panel: panel.name, widget: widget.id.clone() }, widget))
    })
}

pub fn describe(stack: &PanelStack, focus: Option<&WidgetPath>) -> Subtree {
    let mut tree = Subtree::default();
    for panel in in_reading_order(stack).into_iter().filter(|panel| !UNSPOKEN_PANELS.contains(&panel.name)) {
        let mut node = describe_panel(panel);
        let mut heading = "";
        for widget in &panel.content.widgets {
            let id = node_id((panel.name, &widget.id));
            if let Some(mut child) =
                describe_widget(widget, heading).filter(|_| !node.children().contains(&id))
            {
                child.set_bounds(node_bounds(panel.rect_of(widget)));
                if let Visual::TextField { field, .. } = &widget.visual {
                    tree.add_text(id, &mut child, &field.0);
                    tree.focus = tree.focus.or(Some(id));
                }
                if focus.is_some_and(|path| path.panel == panel.name && path.widget == widget.id) {
                    tree.focus = Some(id);
                }
                node.push_child(id);
                tree.nodes.push((id, child));
            }
            // A value is aligned to the right of its heading.
            if let Visual::Label(label) = &widget.visual
                && label.align == 0.0
                && widget.role() == Role::Label
            {
                heading = &label.text;
            }
        }
        let id = node_id(panel.name);
        if panel.name == MODAL {
            tree.focus = tree.focus.or(Some(id));
        }
        tree.roots.push(id);
        tree.nodes.push((id, node));
    }
    tree
}

fn describe_panel(panel: &Panel) -> Node {
    let widgets = &panel.content.widgets;
    let first_label =
        widgets.iter().find(|widget| widget.role() == Role::Label).map(|label| label.text().to_owned());
    let is_menu = widgets.iter().all(|widget| matches!(widget.role(), Role::MenuItem | Role::Separator));
    let (role, name) = match panel.name {
        MODAL if is_menu => (NodeRole::Menu, tr!("spoken-menu")),
        MODAL => {
            let hint = widgets.iter().find_map(|widget| {
                if let Visual::TextField { hint, .. } = &widget.visual { Some(hint.clone()) } else { None }
            });
            let title = widgets.first().filter(|widget| widget.role() == Role::Label).and(first_label);
            (NodeRole::Dialog, title.or(hint).unwrap_or_else(|| tr!("spoken-menu")))
        }
        _ if panel.is_announced => (NodeRole::Alert, first_label.unwrap_or_default()),
        "tools" => (NodeRole::Toolbar, tr!("spoken-tools")),
        "title" => (NodeRole::Toolbar, tr!("spoken-title")),
        "presets" => (NodeRole::Toolbar, tr!("spoken-presets")),
        "zoom" => (NodeRole::Toolbar, tr!("spoken-zoom")),
        "tabs" => (NodeRole::TabList, tr!("spoken-tabs")),
        "style" => (NodeRole::Group, tr!("spoken-style")),
        "minimap" => (NodeRole::Group, tr!("spoken-minimap")),
        _ => (NodeRole::Group, first_label.unwrap_or_else(|| tr!("spoken-panel"))),
    };
    let mut node = Node::new(role);
    node.set_label(name);
    node.set_bounds(node_bounds(panel.rect()));
    if panel.is_announced {
        node.set_live(if panel.content.style == PanelStyle::Error { Live::Assertive } else { Live::Polite });
    }
    if panel.name == MODAL {
        node.set_modal();
    }
    node
}

/// Returns `None` for what is only decoration. `heading` is the last label before the widget.
fn describe_widget(widget: &Widget, heading: &str) -> Option<Node> {
    let (tooltip, shortcut) = widget.tooltip.split_once(SHORTCUT_SEPARATOR).unwrap_or((&widget.tooltip, ""));
    let name = match (&widget.visual, &widget.trigger) {
        (Visual::Divider | Visual::Spinner(_), _) => return None,
        (_, Trigger::Drag(Slider::Hue(_))) => tr!("spoken-hue"),
        (_, Trigger::Drag(Slider::Shade(_))) => tr!("spoken-shade"),
        (_, Trigger::Drag(Slider::Minimap(_))) => tr!("spoken-minimap"),
        (_, Trigger::Drag(slider)) => tr!(slider.id()),
        (Visual::QrCode(_), _) => tr!("spoken-qr-code"),
        (Visual::TextField { hint, .. }, _) => hint.clone(),
        (Visual::Switch(_) | Visual::Meter(_), _) if tooltip.is_empty() => heading.into(),
        (Visual::Formula(source), _) if tooltip.is_empty() => (*source).into(),
        _ if widget.text().is_empty() => tooltip.into(),
        _ => widget.text().into(),
    };
    if name.is_empty() && widget.trigger == Trigger::None {
        return None;
    }
    let mut node = Node::new(node_role(widget));
    // Without this, each button of a banner would be announced along with its text.
    node.set_live(Live::Off);
    let detail = match &widget.visual {
        Visual::Row { detail, .. } | Visual::SearchResult { detail, .. } => detail,
        Visual::Card(card) => &card.detail.text,
        // The heading tells the red of a fill from the red of a line.
        _ if widget.selected.is_some() && !heading.is_empty() => heading,
        _ => Some(tooltip).filter(|&tooltip| tooltip != name).unwrap_or_default(),
    };
    if !detail.is_empty() {
        node.set_description(detail);
    }
    if let Some(shortcut) = shortcut.lines().next() {
        node.set_keyboard_shortcut(shortcut);
    }
    if widget.role() == Role::Label {
        node.set_value(name)
    } else {
        node.set_label(name)
    }
    describe_state(widget, &mut node);
    Some(node)
}

fn node_role(widget: &Widget) -> NodeRole {
    match widget.role() {
        Role::Button | Role::ToggleButton => NodeRole::Button,
        Role::MenuItem if widget.selected.is_some() => NodeRole::MenuItemRadio,
        Role::MenuItem => NodeRole::MenuItem,
        Role::Tab => NodeRole::Tab,
        Role::Switch => NodeRole::Switch,
        Role::Slider if widget.fraction().is_some() => NodeRole::Slider,
        Role::TextField => NodeRole::TextInput,
        Role::Label => NodeRole::Label,
        Role::Image | Role::Slider | Role::Separator => NodeRole::Image,
        Role::ProgressIndicator => NodeRole::ProgressIndicator,
    }
}

fn describe_state(widget: &Widget, node: &mut Node) {
    match (&widget.visual, widget.selected) {
        (&Visual::Switch(is_on), _) => node.set_toggled(is_on.into()),
        (Visual::Tab(_), Some(is_selected)) => node.set_selected(is_selected),
        (_, Some(is_selected)) => node.set_toggled(is_selected.into()),
        _ => {}
    }
    if widget.disabled {
        node.set_disabled();
    }
    if widget.action().is_some() {
        node.add_action(Action::Click);
    }
    if let Some(fraction) = widget.fraction() {
        node.set_min_numeric_value(0.0);
        node.set_max_numeric_value(100.0);
        node.set_numeric_value((fraction * 100.0).round());
        for action in [Action::Increment, Action::Decrement, Action::SetValue] {
            node.add_action(action);
        }
    }
    if widget.is_interactive() || widget.role() == Role::TextField {
        node.add_action(Action::Focus);
    }
}
