//! Describes the board to screen readers, and joins that with the interface into one tree.

use accesskit::{ActionRequest, Affine, Node, NodeId, Role, TreeId, TreeInfo, TreeUpdate};
use rustc_hash::FxHashMap;

use super::tab::Tab;
use crate::document::DocumentId;
use crate::editor::EditorAction;
use crate::editor::actions::keyboard::figures_in_order;
use crate::geometry::Rect;
use crate::i18n::{self, Language, tr};
use crate::model::{Board, Figure, Head, Id, Item, ShapeKind};
use crate::ui::{Action, Subtree, node_bounds, node_id};

const WINDOW: NodeId = NodeId(0);
const BOARD: NodeId = NodeId(1);
const TYPED_TEXT: NodeId = NodeId(2);
/// At most this many items are described at a time, around the selected one, and this many of the links of each.
const MAX_ITEMS: usize = 500;
const MAX_LINKS: usize = 20;
/// An item is named by this many characters where another refers to it.
const MAX_NAME_LENGTH: usize = 60;

/// `scale` is the number of device pixels in a logical one.
pub fn tree(title: String, scale: f64, interface: Subtree, board: Subtree) -> TreeUpdate {
    let mut window = Node::new(Role::Window);
    window.set_label(title);
    window.set_language(i18n::language().tag());
    window.set_transform(Affine::scale(scale));
    window.set_children([interface.roots, board.roots].concat());
    TreeUpdate {
        nodes: [(WINDOW, window)].into_iter().chain(interface.nodes).chain(board.nodes).collect(),
        tree: Some(TreeInfo::new(WINDOW)),
        tree_id: TreeId::ROOT,
        focus: interface.focus.or(board.focus).unwrap_or(BOARD),
    }
}

/// The nodes of the board's items, which are made again only when the board or the selection changes.
#[derive(Default)]
pub struct BoardNodes {
    made_for: Option<(DocumentId, u64, Option<Id>, Language)>,
    /// Their bounds are on the board.
    items: Vec<(Id, Node)>,
    stroke_count: usize,
}

impl BoardNodes {
    pub fn describe(&mut self, tab: &Tab) -> Subtree {
        let state = tab.state();
        let selected =
            state.selection.items().iter().find(|item| item.figure().is_some()).map(|item| item.id);
        let key = (tab.document.id(), tab.document.revision(), selected, i18n::language());
        if self.made_for.replace(key) != Some(key) {
            self.remake(tab.document.board(), selected);
        }

        let view = state.camera.view();
        let mut board = Node::new(Role::ListBox);
        board.set_label(tr!("spoken-board"));
        if self.stroke_count > 0 {
            board.set_description(tr!("spoken-strokes", count = self.stroke_count));
        }
        board.add_action(accesskit::Action::Focus);
        board.set_transform(Affine::scale(view.zoom) * Affine::translate((-view.origin.x, -view.origin.y)));
        board.set_bounds(node_bounds(state.camera.visible()));
        let mut tree = Subtree { roots: vec![BOARD], ..Subtree::default() };
        for (id, node) in &self.items {
            let mut node = node.clone();
            node.set_selected(state.selection.contains(*id));
            tree.focus = tree.focus.or((selected == Some(*id)).then(|| node_id(id)));
            board.push_child(node_id(id));
            tree.nodes.push((node_id(id), node));
        }
        tree.nodes.push((BOARD, board));

        if let Some((item, text)) = state.typed_item().zip(state.typed_text()) {
            let mut field = Node::new(Role::MultilineTextInput);
            field.set_label(kind_name(item));
            field.set_bounds(node_bounds(view.rect_to_screen(item.bounds)));
            field.add_action(accesskit::Action::Focus);
            tree.add_text(TYPED_TEXT, &mut field, text);
            tree.nodes.push((TYPED_TEXT, field));
            tree.roots.push(TYPED_TEXT);
            tree.focus = Some(TYPED_TEXT);
        }
        tree
    }

    /// Returns what a screen reader's request for one of the items asks of the editor.
    pub fn action_for(&self, request: &ActionRequest) -> Option<Action> {
        let (id, _) = self.items.iter().find(|(id, _)| node_id(id) == request.target_node)?;
        matches!(request.action, accesskit::Action::Click | accesskit::Action::Focus)
            .then(|| EditorAction::Select(*id).into())
    }

    fn remake(&mut self, board: &Board, selected: Option<Id>) {
        let figures = figures_in_order(board.scene());
        let mut links = Links::default();
        for [from, to] in figures.iter().filter_map(|item| ends_of(item, board)) {
            links.outgoing.entry(from.id).or_default().push(to);
            links.incoming.entry(to.id).or_default().push(from);
        }
        let first =
            figures.iter().position(|item| Some(item.id) == selected).unwrap_or(0) / MAX_ITEMS * MAX_ITEMS;
        self.items = figures
            .iter()
            .skip(first)
            .take(MAX_ITEMS)
            .map(|item| (item.id, describe_item(item, board, &links)))
            .collect();
        self.stroke_count = 0;
        board.scene().any_in(Rect::EVERYTHING, |item| {
            self.stroke_count += usize::from(item.stroke().is_some() && board.scene().is_visible(item));
            false
        });
    }
}

/// The items at the other ends of each item's connectors.
#[derive(Default)]
struct Links<'a> {
    outgoing: FxHashMap<Id, Vec<&'a Item>>,
    incoming: FxHashMap<Id, Vec<&'a Item>>,
}

/// Returns the items that a connector joins, in the direction that it points.
fn ends_of<'a>(item: &Item, board: &'a Board) -> Option<[&'a Item; 2]> {
    let connector = item.connector()?;
    let [start, end] = connector
        .bindings
        .map(|binding| board.get(binding?.to).filter(|item| board.scene().is_visible(item)));
    let is_reversed = connector.heads[0] != Head::None && connector.heads[1] == Head::None;
    Some(if is_reversed { [end?, start?] } else { [start?, end?] })
}

fn describe_item(item: &Item, board: &Board, links: &Links) -> Node {
    let kind = match ends_of(item, board) {
        Some([from, to]) => {
            tr!("spoken-connector", kind = kind_name(item), from = short_name(from), to = short_name(to))
        }
        None => kind_name(item),
    };
    let text = text_of(item);
    let names = |links: &FxHashMap<Id, Vec<&Item>>| {
        Some(
            Vec::from_iter(links.get(&item.id)?.iter().take(MAX_LINKS).map(|other| short_name(other)))
                .join(", "),
        )
    };
    let sentences = [
        names(&links.outgoing).map(|items| tr!("spoken-leads-to", items = items)),
        names(&links.incoming).map(|items| tr!("spoken-comes-from", items = items)),
        item.locked.then(|| tr!("spoken-locked")),
    ];
    let mut node = Node::new(Role::ListBoxOption);
    node.set_label(if text.is_empty() { kind } else { tr!("spoken-item", kind = kind, text = text) });
    node.set_description(Vec::from_iter(sentences.into_iter().flatten()).join(" "));
    node.set_bounds(node_bounds(item.bounds));
    node.add_action(accesskit::Action::Click);
    node.add_action(accesskit::Action::Focus);
    node
}

fn text_of(item: &Item) -> String {
    let cells = item.texts();
    match cells.len() {
        0 | 1 => item.text().into(),
        _ => Vec::from_iter(cells.iter().map(|cell| cell.content.text.to_string())).join(", "),
    }
}

fn short_name(item: &Item) -> String {
    match item.text().lines().next() {
        Some(line) => line.chars().take(MAX_NAME_LENGTH).collect(),
        None => kind_name(item),
    }
}

/// An item is called what the tool that makes it is.
fn kind_name(item: &Item) -> String {
    let tool = match item.figure() {
        None => "pen",
        Some(Figure::Shape(shape)) => {
            ShapeKind::STANDARD.iter().find(|(_, kind)| *kind == shape.form).map_or("line", |(name, _)| name)
        }
        Some(Figure::Connector(connector)) if connector.heads == [Head::None; 2] => "line",
        Some(Figure::Connector(_)) => "arrow",
        Some(Figure::Image(_)) => return tr!("spoken-image"),
        Some(Figure::Page(_)) => return tr!("spoken-page"),
        Some(_) if item.is_placeholder() => return item.kind_name().into(),
        Some(_) => item.kind_name(),
    };
    i18n::message(&format!("command-{tool}"), None)
}
