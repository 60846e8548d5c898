//! Writes a stroke as an ink annotation, which other PDF readers can move, restyle and delete.

use glam::{DAffine2, DVec2};
use hayro_write::pdf_writer::{Content, Name};
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use skia_safe::BlendMode;

use super::objects::{number, number_array, rect_array};
use crate::formats::writing::appearance_of;
use crate::geometry::Rect;
use crate::ink;
use crate::model::{Item, Scene};

/// The maximum error of an outline, in the page's units.
const TOLERANCE: f64 = 0.02;
/// The flag that has an annotation printed with its page.
const PRINT_FLAG: i64 = 4;

/// Returns the annotation for a stroke. `to_page` maps the stroke's local coordinates to the page.
///
/// An ink annotation has one width. Its appearance, which readers show until it is edited, has the stroke's
/// true outline.
pub fn annotation(pdf: &mut Document, item: &Item, to_page: DAffine2, scene: &Scene) -> Option<Dictionary> {
    let stroke = item.stroke()?;
    let discs = stroke.style.discs(&stroke.points.unpack(), to_page);
    let reach: Rect = discs.iter().map(|disc| Rect::around(disc.centre, disc.radius)).collect();
    let width = stroke.style.width_after(to_page) * stroke.style.nib.spread_at(stroke.points.mean_pressure());
    let (color, blend) = appearance_of(scene, item).ink(stroke.style);
    let [red, green, blue, opacity] = color.0.map(|channel| f64::from(channel) / 255.0);
    let blend = match blend {
        BlendMode::Multiply => "Multiply",
        BlendMode::Screen => "Screen",
        _ => "Normal",
    };

    let rounded = |point: DVec2| (point * 1000.0).round() / 1000.0;
    let mut bounds = reach;
    let mut content = Content::new();
    content.set_parameters(Name(b"G")).set_fill_rgb(red as f32, green as f32, blue as f32);
    let clip = reach.inflated(reach.size().max_element());
    ink::outline(&discs, 0..discs.len(), stroke.style.nib.is_curved(), clip, TOLERANCE, |polygon| {
        bounds = bounds.union(Rect::enclosing(polygon.iter().copied()));
        let mut corners = polygon.iter().map(|&corner| rounded(corner).as_vec2());
        let Some(first) = corners.next() else { return };
        content.move_to(first.x, first.y);
        for corner in corners {
            content.line_to(corner.x, corner.y);
        }
        content.close_path();
    });
    content.fill_nonzero();

    let bounds = rect_array(bounds.inflated(1.0));
    let state = dictionary! { "ca" => number(opacity), "CA" => number(opacity), "BM" => blend };
    let form = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Form",
        "BBox" => bounds.clone(),
        "Resources" => dictionary! { "ExtGState" => dictionary! { "G" => state } },
    };
    let mut appearance = Stream::new(form, content.finish().to_vec());
    // A stream that fails to compress is left as it is.
    let _ = appearance.compress();

    // A dot is a line of no length.
    let line = discs.iter().chain(discs.first().filter(|_| discs.len() == 1));
    Some(dictionary! {
        "Type" => "Annot",
        "Subtype" => "Ink",
        "NM" => Object::string_literal(item.id.to_string()),
        "Rect" => bounds,
        "F" => PRINT_FLAG,
        "InkList" => vec![number_array(line.flat_map(|disc| rounded(disc.centre).to_array()))],
        "C" => number_array([red, green, blue]),
        "CA" => number(opacity),
        "BM" => blend,
        "BS" => dictionary! { "W" => number(width) },
        "AP" => dictionary! { "N" => pdf.add_object(appearance) },
    })
}
