use super::*;
use crate::model::{Color, Connector, Dash, Head, ItemKind, ShapeKind};

fn items(source: &str) -> Vec<Item> {
    assert!(is_diagram(source));
    let import = read(source).unwrap();
    assert_eq!(import.warnings, [""; 0]);
    import.contents.items.iter().map(|item| Item::clone(item)).collect()
}

fn named<'a>(items: &'a [Item], text: &str) -> &'a Item {
    items.iter().find(|item| item.connector().is_none() && item.text().starts_with(text)).expect(text)
}

/// Returns each bound connector, with the first line of the text of the items that it joins.
fn edges(items: &[Item]) -> Vec<([&str; 2], &Connector)> {
    let text_of =
        |id| items.iter().find(|item| item.id == id).unwrap().text().lines().next().unwrap_or_default();
    let connectors = items.iter().filter_map(Item::connector).filter(|line| line.bindings != [None; 2]);
    connectors.map(|line| (line.bindings.map(|binding| text_of(binding.unwrap().to)), line)).collect()
}

#[test]
fn a_flowchart_has_its_shapes_styles_links_and_subgraphs() {
    let items = items(
        "```mermaid\r\n---\r\ntitle: Shop\r\n---\r\n%% a comment\r\nflowchart LR\r\n\
A[\"API <b>x</b><br>a &amp; b #quot;c#quot;\"] -->|reads| B[(Store)]\n\
subgraph S [Inner]\n C{Ok?}:::hot -.-> D((Done))\n end\n\
B ==> C\n A ~~~ D\n D --> D\n classDef hot fill:#f9f,color:#fff\n click A \"https://example.org/\"\n```",
    );
    let shape = |text| {
        if let Some(Figure::Shape(shape)) = named(&items, text).figure() { shape } else { panic!("{text}") }
    };
    assert_eq!(named(&items, "API").text(), "API x\na & b \"c\"");
    assert_eq!(named(&items, "API").link(), Some("https://example.org/"));
    assert_eq!(
        [&shape("Store").form, &shape("Ok?").form, &shape("Done").form],
        [&ShapeKind::Cylinder, &ShapeKind::Diamond, &ShapeKind::Ellipse]
    );
    assert_eq!(
        (shape("Ok?").style.fill, shape("Ok?").label.text_color),
        (Some(Color::rgb(0xff99ff)), Color::WHITE)
    );
    let edges = edges(&items);
    assert_eq!(
        Vec::from_iter(edges.iter().map(|(ends, _)| *ends)),
        [["API x", "Store"], ["Ok?", "Done"], ["Store", "Ok?"], ["Done", "Done"]]
    );
    assert_eq!((edges[0].1.label.text.as_str(), edges[1].1.style.dash), ("reads", Dash::Dashed));
    let cluster = items[0].bounds;
    assert!(["Inner", "Ok?", "Done"].iter().all(|text| cluster.encloses(named(&items, text).bounds)));
    assert!(
        named(&items, "Store").bounds.max.x < cluster.min.x
            && named(&items, "Shop").bounds.max.y < cluster.min.y
    );
}

#[test]
fn no_two_boxes_of_a_large_flowchart_overlap() {
    let mut random = fastrand::Rng::with_seed(5);
    let lines: String =
        (1..80).map(|node| format!("N{} --> N{node}[Step {node}]\n", random.usize(..node))).collect();
    let items = items(&format!("graph TD\n{lines}N70 -->|again| N3"));
    let boxes = Vec::from_iter(items.iter().filter(|item| item.kind() == ItemKind::Shape));
    assert_eq!((boxes.len(), edges(&items).len()), (80, 80));
    for (index, one) in boxes.iter().enumerate() {
        assert!(boxes[..index].iter().all(|other| !other.bounds.intersects(one.bounds)));
    }
}

#[test]
fn a_sequences_messages_are_level_in_order_and_bound_to_lifelines() {
    let items = items(
        "sequenceDiagram\nautonumber\nactor A as Ann\nA->>+B: ask\nloop daily\nB->>B: think\nend\nB-->>-A: answer\nNote over A,B: over",
    );
    let [ask, think, answer] = ["1. ask", "2. think", "3. answer"]
        .map(|text| items.iter().find(|item| item.text() == text).expect(text));
    assert!(
        ask.bounds.centre().y < think.bounds.centre().y && think.bounds.centre().y < answer.bounds.centre().y
    );
    assert_eq!(ask.connector().unwrap().points[1].y, 0.0);
    let group_of = |id| &items.iter().find(|item| item.id == id).unwrap().groups;
    assert!(answer.targets().map(group_of).eq(["B", "Ann"].map(|name| &named(&items, name).groups)));
    let title = named(&items, "loop [daily]");
    let block =
        items.iter().find(|item| item.kind() == ItemKind::Shape && item.groups == title.groups).unwrap();
    assert!(block.bounds.contains(think.bounds.centre()) && !block.bounds.contains(answer.bounds.centre()));
    assert!(named(&items, "over").bounds.min.y > answer.bounds.centre().y);
}

#[test]
fn classes_and_entities_are_tables_whose_connectors_have_their_notations_heads() {
    let classes = items(
        "classDiagram\nclass List~T~ {\n+int size\n+get(i) T\n}\nList <|-- Stack\nStack \"1\" *-- \"many\" Node : has",
    );
    assert_eq!(named(&classes, "List<T>").text(), "List<T>\n+int size\n+get(i) : T");
    let heads = |items| Vec::from_iter(edges(items).into_iter().map(|(ends, line)| (ends, line.heads)));
    assert_eq!(
        heads(&classes),
        [
            (["List<T>", "Stack"], [Head::HollowTriangle, Head::None]),
            (["Stack", "Node"], [Head::Diamond, Head::None])
        ]
    );
    assert!(named(&classes, "many").bounds.inflated(30.0).intersects(named(&classes, "Node").bounds));

    let entities = items("erDiagram\nUSER ||--o{ POST : writes\nUSER {\nint id PK\n}");
    assert_eq!(named(&entities, "USER").text(), "USER\nid: int [PK]");
    assert_eq!(heads(&entities), [(["USER", "POST"], [Head::ExactlyOne, Head::ZeroOrMany])]);
}

#[test]
fn a_composite_state_holds_its_own_states() {
    let items = items(
        "stateDiagram-v2\n[*] --> Idle\nIdle --> Busy : go\nstate Busy {\n[*] --> Reading\n}\nnote right of Idle : waits",
    );
    assert!(
        items[0].bounds.encloses(named(&items, "Reading").bounds)
            && !items[0].bounds.intersects(named(&items, "Idle").bounds)
    );
    assert_eq!(
        Vec::from_iter(edges(&items).iter().map(|(ends, _)| *ends)),
        [["", "Idle"], ["Idle", ""], ["", "Reading"], ["Idle", "waits"]]
    );
}

#[test]
fn a_mistake_or_another_kind_of_diagram_is_named_with_its_line() {
    for (source, expected) in [
        ("%% first\n\nflowchart TD\n A --> B\n C --> --> [\n", "line 5 is not Mermaid"),
        (
            "```mermaid\n---\ntitle: é\n---\nsequenceDiagram\n A->>B: x\n foo bar baz\n```",
            "line 7 is not Mermaid",
        ),
        ("graph TD\n A --> B[open\n\n\n", "line 2 is not Mermaid"),
        ("%%{init: {\n'theme': 'dark'}}%%\npie\n \"a\": 1", "line 3 says \"pie\""),
        ("flowchart TD", "it has no boxes"),
    ] {
        let message = read(source).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    let huge: String = (0..1200).map(|node| format!("N{node}\n")).collect();
    assert!(read(&format!("graph TD\n{huge}")).unwrap_err().to_string().contains("more than 1000 boxes"));
    assert!(!is_diagram("graph of the function --> see below") && !is_diagram("flowchart"));
}
