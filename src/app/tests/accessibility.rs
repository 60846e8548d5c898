use std::collections::HashSet;

use accesskit::{Action, ActionData, ActionRequest, Node, NodeId, Role, TreeId};

use super::rig::Rig;
use super::tour;
use crate::app::{DesktopPreferences, Event};
use crate::editor::Tool;

fn nodes(rig: &mut Rig) -> Vec<(NodeId, Node)> {
    rig.app.frame();
    rig.app.accessibility_tree().nodes
}

fn focused(rig: &mut Rig) -> String {
    let nodes = nodes(rig);
    let focus = rig.app.accessibility_tree().focus;
    nodes.iter().find(|(id, _)| *id == focus).unwrap().1.label().unwrap().into()
}

fn request(rig: &mut Rig, name: &str, action: Action, data: Option<ActionData>) {
    let (target_node, _) = nodes(rig).into_iter().find(|(_, node)| node.label() == Some(name)).unwrap();
    rig.send(Event::ScreenReader(ActionRequest { action, target_tree: TreeId::ROOT, target_node, data }));
}

#[test]
fn every_control_has_a_name_and_the_tree_is_whole() {
    let mut controls = 0;
    tour::visit_everything(&mut Rig::new(), |rig, place| {
        let tree = rig.app.accessibility_tree();
        let ids = HashSet::<NodeId>::from_iter(tree.nodes.iter().map(|(id, _)| *id));
        let children = Vec::from_iter(tree.nodes.iter().flat_map(|(_, node)| node.children()));
        assert_eq!([ids.len(), children.len() + 1], [tree.nodes.len(); 2], "{place}");
        assert!(
            ids.contains(&tree.focus) && children.into_iter().all(|child| ids.contains(child)),
            "{place}"
        );
        for (_, node) in
            tree.nodes.iter().filter(|(_, node)| !matches!(node.role(), Role::Label | Role::TextRun))
        {
            assert!(node.label().is_some_and(|name| !name.is_empty()), "{place}: {node:?}");
            controls += 1;
        }
    });
    assert!(controls > 2000);
}

#[test]
fn items_are_made_walked_moved_and_connected_by_keyboard_alone() {
    let mut rig = Rig::recording();
    for (tool, label) in [("R Enter Enter", "client"), ("N Enter", "server")] {
        rig.keys(tool);
        rig.write(label);
        rig.keys("Escape Escape");
        rig.rest();
    }
    let [client, server] = <[_; 2]>::try_from(rig.items()).unwrap();
    assert!(client.bounds.max.x < server.bounds.min.x);
    rig.keys("] Shift+A ] Shift+A Shift+Down");
    assert_eq!(rig.items()[1].bounds.min.y, server.bounds.min.y + 10.0);
    assert_eq!(Vec::from_iter(rig.items()[2].targets()), [client.id, server.id]);
    let walked = ["]", "]", "[", "["].map(|key| {
        rig.keys(key);
        focused(&mut rig)
    });
    assert_eq!(
        walked,
        [
            "Arrow from client to server",
            "Rectangle: client",
            "Arrow from client to server",
            "Sticky note: server"
        ]
    );
    request(&mut rig, "Rectangle: client", Action::Click, None);
    assert_eq!(rig.selected(), [0]);
    rig.assert_replays();
}

#[test]
fn the_focus_goes_through_the_panels_in_order_and_shows_a_ring() {
    let mut rig = Rig::new();
    let rings = |rig: &Rig| {
        rig.app
            .workspace
            .window
            .ui
            .panels()
            .iter()
            .flat_map(|panel| &panel.content.widgets)
            .filter(|widget| widget.focused)
            .count()
    };
    let visited =
        ["Ctrl+F6", "Ctrl+F6 Tab", "Right", "Shift+Tab", "Ctrl+Shift+F6", "Ctrl+Shift+F6"].map(|keys| {
            rig.keys(keys);
            (focused(&mut rig), rings(&rig))
        });
    assert_eq!(
        visited,
        [("Main menu", 1), ("Select", 1), ("Lasso", 1), ("Select", 1), ("Main menu", 1), ("Board", 0)]
            .map(|(name, rings)| (name.into(), rings))
    );
    rig.keys("Ctrl+F6 Ctrl+F6 Tab Tab Enter");
    assert_eq!(rig.state().tools.tool, Tool::Lasso);
    rig.click([600.0, 400.0]);
    assert_eq!((focused(&mut rig), rings(&rig)), ("Board".into(), 0));
}

#[test]
fn a_dialog_takes_a_screen_readers_requests_and_shields_what_is_behind_it() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+,");
    request(&mut rig, "Smoothing", Action::SetValue, Some(ActionData::NumericValue(80.0)));
    request(&mut rig, "Smoothing", Action::Increment, None);
    request(&mut rig, "Eraser", Action::Click, None);
    assert_eq!((rig.state().settings.smoothing, rig.state().tools.tool), (0.85, Tool::Pen));
}

#[test]
fn reduced_motion_and_contrast_follow_the_desktop_without_being_saved() {
    let asked = DesktopPreferences { high_contrast: true, reduced_motion: true, is_dark: false };
    let mut rig = Rig::with(|launch| launch.desktop = asked);
    let state = |rig: &Rig| {
        (rig.state().camera.reduced_motion, rig.tab().appearance(&rig.app.workspace.window).high_contrast)
    };
    assert_eq!(state(&rig), (true, true));
    rig.send(Event::DesktopChanged(DesktopPreferences::default()));
    assert_eq!(state(&rig), (false, false));
    rig.send(Event::DesktopChanged(asked));
    assert_eq!(state(&rig), (true, true));
    assert_eq!(state(&Rig::in_home(rig.close(), |_| {})), (false, false));
}
