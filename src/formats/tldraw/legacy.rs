//! Rewrites a document of tldraw 1, which ran until 2023, as today's records.

use glam::DVec2;
use serde_json::{Value, json};

use crate::formats::conversions::value_of;
use crate::formats::foreign_json::{LenientValue, merged};

const COLORS: [(&str, &str); 5] =
    [("white", "black"), ("lightGray", "grey"), ("gray", "grey"), ("cyan", "light-blue"), ("indigo", "blue")];
/// Each size's name today, and how much larger its text was than today's of that name.
const SIZES: [(&str, (&str, f64)); 3] =
    [("small", ("s", 28.0 / 18.0)), ("medium", ("m", 2.0)), ("large", ("l", 96.0 / 36.0))];

/// A file has its assets in the document or beside it.
pub fn to_records(document: &Value, assets: &Value) -> Vec<Value> {
    let assets = members(&document["assets"]).chain(members(assets));
    let mut records: Vec<Value> =
        assets.map(|asset| json!({"typeName": "asset", "id": asset["id"], "props": asset})).collect();
    for page in in_order(&document["pages"]) {
        let name = |id: &Value| {
            if *id == page["id"] { id.text().into() } else { format!("{}/{}", page["id"].text(), id.text()) }
        };
        records.push(json!({"typeName": "page", "id": page["id"], "name": page["name"]}));
        for old in in_order(&page["shapes"]) {
            records.push(merged([
                shape(old),
                json!({"typeName": "shape", "id": name(&old["id"]), "parentId": name(&old["parentId"])}),
            ]));
        }
        records.extend(members(&page["bindings"]).map(|old| {
            let props = json!({"terminal": old["handleId"], "normalizedAnchor": old["point"].point().map(point)});
            json!({"typeName": "binding", "fromId": name(&old["fromId"]), "toId": name(&old["toId"]), "props": props})
        }));
    }
    records
}

fn members(object: &Value) -> impl Iterator<Item = &Value> {
    object.as_object().into_iter().flat_map(|members| members.values())
}

fn in_order(object: &Value) -> Vec<&Value> {
    let index = |member: &Value| member["childIndex"].number().unwrap_or(0.0);
    let mut members = Vec::from_iter(members(object));
    members.sort_by(|a, b| index(a).total_cmp(&index(b)));
    members
}

fn point(point: DVec2) -> Value {
    json!({"x": point.x, "y": point.y})
}

fn shape(old: &Value) -> Value {
    let style = &old["style"];
    let size = old["radius"].point().map(|radii| 2.0 * radii).or(old["size"].point()).unwrap_or_default();
    let (size_name, text_scale) = value_of(&SIZES, style["size"].text()).unwrap_or(SIZES[1].1);
    let color = value_of(&COLORS, style["color"].text()).unwrap_or(style["color"].text());
    let (kind, own) = match old["type"].text() {
        // The members of a group were placed on the page, not in the group.
        "group" => return json!({"type": "group"}),
        geo @ ("rectangle" | "ellipse" | "triangle") => ("geo", json!({"geo": geo, "text": old["label"]})),
        "sticky" => ("note", json!({"text": old["text"], "labelColor": "black", "growY": size.y - size.x})),
        "text" => {
            let scale = text_scale * style["scale"].number().unwrap_or(1.0);
            (
                "text",
                json!({"text": old["text"], "scale": scale, "textAlign": style["textAlign"].as_str().unwrap_or("start")}),
            )
        }
        "draw" => {
            let points =
                old["points"].list().iter().map(|point| json!({"x": point[0], "y": point[1], "z": point[2]}));
            (
                "draw",
                json!({"segments": [{"points": Value::from_iter(points)}], "isClosed": style["isFilled"], "isPen": true}),
            )
        }
        "arrow" => ("arrow", arrow(old)),
        other => (other, json!({"assetId": old["assetId"]})),
    };
    let common = json!({
        "w": size.x, "h": size.y, "size": size_name, "color": color, "labelColor": color, "dash": style["dash"],
        "fill": if style["isFilled"] == true { "solid" } else { "none" },
        // tldraw 1 misspelt the serif font's name.
        "font": if style["font"] == "erif" { "serif" } else { style["font"].text() },
    });
    // A shape turned about its centre, and now turns about its origin.
    let rotation = old["rotation"].number().unwrap_or(0.0);
    let origin = old["point"].point().unwrap_or_default() + size / 2.0
        - DVec2::from_angle(rotation).rotate(size / 2.0);
    merged([
        point(origin),
        json!({"type": kind, "rotation": rotation, "isLocked": old["isLocked"], "props": merged([common, own])}),
    ])
}

fn arrow(old: &Value) -> Value {
    let handle = |name: &str| old["handles"][name]["point"].point();
    let [start, end] = ["start", "end"].map(|name| handle(name).unwrap_or_default());
    let bend = handle("bend").map(|middle| (end - start).normalize_or_zero().perp_dot(middle - start));
    let head = |name: &str| old["decorations"][name].as_str().unwrap_or("none");
    json!({"start": point(start), "end": point(end), "bend": bend, "text": old["label"], "arrowheadStart": head("start"), "arrowheadEnd": head("end")})
}
