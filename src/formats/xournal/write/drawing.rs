//! Writes an item as strokes, text and images, which are all that Xournal++ has.

use std::io::{self, Write};

use glam::DVec2;

use super::text::{TextWriter, write_formula};
use super::values::{hex_color, is_unrotated, to_points};
use crate::formats::error::ExportError;
use crate::formats::warnings::Warnings;
use crate::formats::writing::SIMPLE_DRAWING;
use crate::geometry::{Polyline, View};
use crate::ink::Nib;
use crate::media::{self, Asset, Format};
use crate::model::{Color, Content, Figure, Formula, Image, Item, LineWidth, Primitive, Stroke};
use crate::render::{Appearance, Painter, Raster};
use crate::text::PlacedFormula;

/// The width of the line round a fill that has no outline of its colour.
const HAIRLINE: f64 = 0.01;
/// Pixels to a board unit, for an item that is written as a PNG.
const PIXELS_PER_UNIT: f64 = 3.0;
/// The longest side in pixels of an item that is written as a PNG.
const MAX_SIDE: f64 = 3000.0;

pub struct ItemWriter<'a, W> {
    pub out: &'a mut W,
    pub appearance: Appearance,
    pub warnings: &'a mut Warnings,
}

/// How one `stroke` element is drawn. Lengths are in board units.
#[derive(Clone, Copy)]
struct StrokeAttributes<'a> {
    tool: &'static str,
    color: Color,
    /// The nominal width, then perhaps one for each segment.
    widths: &'a [f64],
    dashes: &'a [f64],
    /// The opacity of what it encloses.
    fill: Option<u8>,
}

impl<'a> StrokeAttributes<'a> {
    fn new(color: Color, widths: &'a [f64]) -> Self {
        Self { tool: "pen", color, widths, dashes: &[], fill: None }
    }
}

impl<W: Write> ItemWriter<'_, W> {
    /// Writes an item that is in the coordinates of its page.
    pub fn write(&mut self, item: &Item) -> Result<(), ExportError> {
        if item.link().is_some() {
            self.warnings.add("left out a link");
            return self.write(&item.with_link(None));
        }
        match &item.content {
            Content::Figure(figure)
                if let Figure::Formula(Formula { tex, picture: Some(picture), .. }) = &**figure =>
            {
                Ok(write_formula(self.out, tex, item.layout_bounds(), picture)?)
            }
            Content::Stroke(stroke) => Ok(self.ink(item, stroke)?),
            Content::Figure(figure) if let Figure::Image(image) = &**figure => self.image(item, image),
            Content::Figure(_) => self.figure(item),
        }
    }

    /// Writes any kind of figure from its drawing.
    fn figure(&mut self, item: &Item) -> Result<(), ExportError> {
        let drawing = item.drawing(SIMPLE_DRAWING);
        if drawing
            .iter()
            .any(|primitive| matches!(primitive, Primitive::Fill { .. } | Primitive::Lines { .. }))
        {
            self.warnings.add(format!("drew a {} with plain strokes", item.kind()));
        }
        for primitive in drawing {
            match primitive {
                Primitive::Fill { polygon, paint } => {
                    self.fill(&item.geometry().to_board(polygon), self.appearance.color_of(paint))?
                }
                Primitive::Lines { lines, width, dashes, paint } => {
                    let (width, color) = match width {
                        LineWidth::Units(width) => (width, self.appearance.color_of(paint)),
                        LineWidth::Hairline => (1.0, self.appearance.color_of(paint).opaque()),
                    };
                    for line in lines {
                        self.stroke(
                            &item.geometry().to_board(line),
                            StrokeAttributes { dashes: &dashes, ..StrokeAttributes::new(color, &[width]) },
                        )?;
                    }
                }
                Primitive::Image { .. } => {
                    self.warnings.add(format!("left out the image in a {}", item.kind()))
                }
                Primitive::Text(slot) => self.text_writer().text(item, slot)?,
                Primitive::Formula { tex, typeset, area, font_size, color } => {
                    let paint = self.appearance.text_paint(color, None);
                    let formula = PlacedFormula { tex: &tex, typeset, origin: DVec2::ZERO, font_size, paint };
                    self.text_writer().formula(&formula, item.geometry().text_placement(area))?;
                }
            }
        }
        Ok(())
    }

    fn ink(&mut self, item: &Item, Stroke { style, decoration, .. }: &Stroke) -> io::Result<()> {
        let mut discs = item.geometry().discs(View::default());
        if let [dot] = discs[..] {
            discs.push(dot);
        }
        let line: Polyline = discs.iter().map(|disc| disc.centre).collect();
        let mut widths = vec![2.0 * discs[0].radius];
        if discs.iter().any(|disc| disc.radius != discs[0].radius) {
            widths = vec![style.width_after(item.placement)];
            widths.extend(discs[..discs.len() - 1].iter().map(|disc| 2.0 * disc.radius));
        }
        let decoration = decoration.as_deref().cloned().unwrap_or_default();
        // A stroke can be filled only with its own colour.
        let own_fill = decoration.fill.filter(|fill| fill.opaque() == style.color.opaque());
        if let Some(fill) = decoration.fill.filter(|_| own_fill.is_none()) {
            self.fill(&line, fill)?;
        }
        let attributes = StrokeAttributes {
            tool: if style.nib == Nib::Highlighter { "highlighter" } else { "pen" },
            dashes: &decoration.dashes.iter().map(|dash| dash * item.scale()).collect::<Vec<_>>(),
            fill: own_fill.map(Color::alpha),
            ..StrokeAttributes::new(self.appearance.adapt(style.color), &widths)
        };
        self.stroke(&line, attributes)
    }

    fn fill(&mut self, contour: &[DVec2], color: Color) -> io::Result<()> {
        self.stroke(
            contour,
            StrokeAttributes {
                fill: Some(color.alpha()),
                ..StrokeAttributes::new(color.opaque(), &[HAIRLINE])
            },
        )
    }

    fn stroke(
        &mut self,
        line: &[DVec2],
        StrokeAttributes { tool, color, widths, dashes, fill }: StrokeAttributes,
    ) -> io::Result<()> {
        if color.alpha() < u8::MAX {
            self.warnings.add("left out a line's opacity");
        }
        write!(self.out, r#"<stroke tool="{tool}" color="{}" width=""#, hex_color(color))?;
        // Xournal++ drops a segment that has no width.
        self.lengths(widths.iter().map(|width| width.max(HAIRLINE)))?;
        if let Some(alpha) = fill {
            write!(self.out, r#"" fill="{alpha}"#)?;
        }
        if !dashes.is_empty() {
            write!(self.out, r#"" style="cust: "#)?;
            self.lengths(dashes.iter().copied())?;
        }
        write!(self.out, r#"">"#)?;
        self.lengths(line.iter().flat_map(|point| point.to_array()))?;
        writeln!(self.out, "</stroke>")
    }

    fn lengths(&mut self, lengths: impl Iterator<Item = f64>) -> io::Result<()> {
        for (index, length) in lengths.map(to_points).enumerate() {
            write!(self.out, "{}{length}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }

    fn text_writer(&mut self) -> TextWriter<'_, W> {
        TextWriter { out: self.out, appearance: self.appearance, warnings: self.warnings }
    }

    fn image(&mut self, item: &Item, image: &Image) -> Result<(), ExportError> {
        let is_unmodified = is_unrotated(item.placement.matrix2)
            && image.crop == Image::default().crop
            && image.opacity == u8::MAX;
        let (tag, formula, asset) =
            match image.asset.clone().filter(|asset| is_unmodified && media::examine(asset).is_ok()) {
                Some(asset) if is_png(&asset) => ("image", "", asset),
                Some(asset) if asset.format() == Format::Pdf => ("teximage", r#" text="""#, asset),
                _ => {
                    self.warnings.add("made an image a PNG of how it looks");
                    ("image", "", rasterize(item)?)
                }
            };
        let [left, top, right, bottom] = item.bounds.edges().map(to_points);
        let area = format!(r#"left="{left}" top="{top}" right="{right}" bottom="{bottom}""#);
        Ok(writeln!(self.out, "<{tag}{formula} {area}>{}</{tag}>", asset.to_base64()?)?)
    }
}

/// Returns whether an asset is a PNG, the one kind of image that every version of Xournal++ reads.
pub fn is_png(asset: &Asset) -> bool {
    asset.format() == Format::Bitmap(image::ImageFormat::Png)
}

/// Returns a PNG of an item that covers its bounds.
pub fn rasterize(item: &Item) -> Result<Asset, ExportError> {
    let zoom = PIXELS_PER_UNIT.min(MAX_SIDE / item.bounds.size().max_element());
    let size = (item.bounds.size() * zoom).round().max(DVec2::ONE).as_uvec2();
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    Painter::new(&raster.canvas(), Appearance::PRINT, View { origin: item.bounds.min, zoom })
        .paint(item, &Default::default());
    Ok(Asset::new(&media::encode_png(&raster.into_rgba(), size.into())?))
}
