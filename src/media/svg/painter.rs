//! Paints usvg's tree with Skia. All stays vectors except what has a filter, which resvg turns into pixels.

use resvg::tiny_skia::{self, PathSegment, Transform};
use resvg::usvg::{self, Group, ImageKind, Node};
use skia_safe::canvas::SaveLayerRec;
use skia_safe::gradient::{self, Colors, Gradient, Interpolation};
use skia_safe::paint::{Cap, Join, Style};
use skia_safe::{
    AlphaType, AutoCanvasRestore, BlendMode, Canvas, Color, Color4f, ColorFilter, FilterMode, Matrix, Paint,
    Path, PathBuilder, PathEffect, PathFillType, PictureRecorder, Rect, Shader, TileMode,
};

use crate::media::skia::{draw_image, image_from_rgba};
use crate::media::{Asset, bitmap};

/// A filter is worked out as though the whole picture had this many pixels on its longer side.
const FILTER_RESOLUTION: f32 = 2048.0;
/// One picture's filters and images may take this many pixels. Each filter gets at most a quarter of what is left.
const MAX_PIXELS: usize = 32 << 20;

pub struct Painter {
    /// The number of pixels to a unit of the picture, for filters.
    density: f32,
    pixels: usize,
}

impl Painter {
    pub fn new(size: usvg::Size) -> Self {
        Self { density: (FILTER_RESOLUTION / size.width().max(size.height())).max(1.0), pixels: 0 }
    }

    pub fn image_bytes(&self) -> usize {
        4 * self.pixels
    }

    /// Paints the children of a group.
    pub fn paint(&mut self, canvas: &Canvas, parent: &Group) {
        for node in parent.children() {
            match node {
                Node::Group(group) if !group.filters().is_empty() => drop(self.filtered(canvas, node, group)),
                Node::Group(group) => self.group(canvas, group),
                Node::Text(text) => self.group(canvas, text.flattened()),
                Node::Path(path) if path.is_visible() => self.path(canvas, path),
                Node::Image(image) if image.is_visible() => self.image(canvas, image),
                Node::Path(_) | Node::Image(_) => {}
            }
        }
    }

    fn group(&mut self, canvas: &Canvas, group: &Group) {
        let _restore = AutoCanvasRestore::guard(canvas, true);
        canvas.concat(&matrix(group.transform()));
        if let Some(clip) = group.clip_path() {
            clip_to(canvas, clip);
        }
        if group.opacity().get() < 1.0
            || group.blend_mode() != usvg::BlendMode::Normal
            || group.mask().is_some()
            || group.isolate()
        {
            let mut paint = Paint::default();
            paint.set_alpha_f(group.opacity().get()).set_blend_mode(blend_mode(group.blend_mode()));
            canvas.save_layer(&SaveLayerRec::default().paint(&paint));
        }
        self.paint(canvas, group);
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let mut paint = Paint::default();
            paint
                .set_blend_mode(BlendMode::DstIn)
                .set_color_filter((mask.kind() == usvg::MaskType::Luminance).then(ColorFilter::luma));
            canvas.save_layer(&SaveLayerRec::default().paint(&paint));
            canvas.clip_rect(rect(mask.rect()), None, true);
            self.paint(canvas, mask.root());
            canvas.restore();
        }
    }

    fn filtered(&mut self, canvas: &Canvas, node: &Node, group: &Group) -> Option<()> {
        let area = group.layer_bounding_box()?.transform(group.transform())?;
        let (outer_x, outer_y) = group.abs_transform().get_scale();
        let (own_x, own_y) = group.transform().get_scale();
        let allowed = MAX_PIXELS.checked_sub(self.pixels)? as f32 / 4.0;
        let scale = (self.density * outer_x.max(outer_y) / own_x.max(own_y))
            .min((allowed / area.width() / area.height()).sqrt());
        let size = [area.width(), area.height()]
            .map(|side| (side * scale).ceil().min(4.0 * FILTER_RESOLUTION) as u32);
        let mut pixmap = tiny_skia::Pixmap::new(size[0], size[1])?;
        self.pixels += pixmap.pixels().len();
        // resvg moves a node by where it lies in the whole picture, which has to be undone.
        let whole = node.abs_layer_bounding_box()?;
        let transform = Transform::from_scale(size[0] as f32 / area.width(), size[1] as f32 / area.height())
            .pre_translate(whole.x() - area.x(), whole.y() - area.y());
        resvg::render_node(node, transform, &mut pixmap.as_mut())?;
        draw_over(canvas, &image_from_rgba(pixmap.data(), size, AlphaType::Premul).ok()?, rect(area));
        Some(())
    }

    fn path(&mut self, canvas: &Canvas, path: &usvg::Path) {
        let fill = path.fill().and_then(|fill| self.paint_of(fill.paint(), fill.opacity()));
        let stroke = path
            .stroke()
            .and_then(|stroke| Some(stroked(self.paint_of(stroke.paint(), stroke.opacity())?, stroke)));
        let paints = if path.paint_order() == usvg::PaintOrder::FillAndStroke {
            [fill, stroke]
        } else {
            [stroke, fill]
        };
        let outline = outline(path);
        for paint in paints.into_iter().flatten() {
            canvas.draw_path(&outline, &paint);
        }
    }

    fn image(&mut self, canvas: &Canvas, image: &usvg::Image) {
        match image.kind() {
            ImageKind::SVG(tree) => {
                let _restore = AutoCanvasRestore::guard(canvas, true);
                canvas.clip_rect(Rect::from_wh(tree.size().width(), tree.size().height()), None, true);
                self.paint(canvas, tree.root());
            }
            ImageKind::JPEG(bytes)
            | ImageKind::PNG(bytes)
            | ImageKind::GIF(bytes)
            | ImageKind::WEBP(bytes) => {
                let side = if self.pixels < MAX_PIXELS { FILTER_RESOLUTION.into() } else { 0.0 };
                if let Ok(decoded) = bitmap::decode_at_size(&Asset::new(bytes), side) {
                    self.pixels += decoded.dimensions().area() as usize;
                    draw_over(canvas, &decoded, Rect::from_wh(image.size().width(), image.size().height()));
                }
            }
        }
    }

    fn paint_of(&mut self, source: &usvg::Paint, opacity: usvg::Opacity) -> Option<Paint> {
        let mut paint = Paint::default();
        paint.set_anti_alias(true);
        match source {
            usvg::Paint::Color(usvg::Color { red, green, blue }) => {
                paint.set_color(Color::from_rgb(*red, *green, *blue))
            }
            usvg::Paint::LinearGradient(line) => paint.set_shader(shader_of(line, |colors, matrix| {
                gradient::shaders::linear_gradient(
                    ((line.x1(), line.y1()), (line.x2(), line.y2())),
                    colors,
                    matrix,
                )
            })?),
            usvg::Paint::RadialGradient(disc) => paint.set_shader(shader_of(disc, |colors, matrix| {
                let [focus, rim] =
                    [((disc.fx(), disc.fy()), disc.fr().get()), ((disc.cx(), disc.cy()), disc.r().get())];
                gradient::shaders::two_point_conical_gradient(focus, rim, colors, matrix)
            })?),
            usvg::Paint::Pattern(pattern) => paint.set_shader(self.tiles_of(pattern)?),
        };
        paint.set_alpha_f(opacity.get());
        Some(paint)
    }

    fn tiles_of(&mut self, pattern: &usvg::Pattern) -> Option<Shader> {
        let tile = Rect::from_wh(pattern.rect().width(), pattern.rect().height());
        let mut recorder = PictureRecorder::new();
        self.paint(recorder.begin_recording(tile, false), pattern.root());
        let placement = matrix(pattern.transform().pre_translate(pattern.rect().x(), pattern.rect().y()));
        Some(recorder.finish_recording_as_picture(None)?.to_shader(
            (TileMode::Repeat, TileMode::Repeat),
            FilterMode::Linear,
            &placement,
            &tile,
        ))
    }
}

fn shader_of(
    gradient: &usvg::BaseGradient,
    make: impl FnOnce(&Gradient, &Matrix) -> Option<Shader>,
) -> Option<Shader> {
    let color_of = |stop: &usvg::Stop| {
        let usvg::Color { red, green, blue } = stop.color();
        Color4f::from(Color::from_argb(stop.opacity().to_u8(), red, green, blue))
    };
    let (colors, offsets): (Vec<Color4f>, Vec<f32>) =
        gradient.stops().iter().map(|stop| (color_of(stop), stop.offset().get())).unzip();
    let mode = match gradient.spread_method() {
        usvg::SpreadMethod::Pad => TileMode::Clamp,
        usvg::SpreadMethod::Reflect => TileMode::Mirror,
        usvg::SpreadMethod::Repeat => TileMode::Repeat,
    };
    make(
        &Gradient::new(Colors::new(&colors, Some(&offsets), mode, None), Interpolation::default()),
        &matrix(gradient.transform()),
    )
}

fn stroked(mut paint: Paint, stroke: &usvg::Stroke) -> Paint {
    paint
        .set_style(Style::Stroke)
        .set_stroke_width(stroke.width().get())
        .set_stroke_miter(stroke.miterlimit().get());
    paint
        .set_path_effect(stroke.dasharray().and_then(|dashes| PathEffect::dash(dashes, stroke.dashoffset())));
    paint.set_stroke_cap(match stroke.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    });
    paint.set_stroke_join(match stroke.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
    });
    paint
}

fn clip_to(canvas: &Canvas, clip: &usvg::ClipPath) {
    for clip in std::iter::successors(Some(clip), |clip| clip.clip_path()) {
        let mut parts = Vec::new();
        collect_outlines(clip.root(), clip.transform(), &mut parts);
        let union = |all: Path, part: Path| all.op(&part, skia_safe::PathOp::Union).unwrap_or(all);
        canvas.clip_path(&parts.into_iter().reduce(union).unwrap_or_default(), None, true);
    }
}

fn collect_outlines(parent: &Group, transform: Transform, outlines: &mut Vec<Path>) {
    for node in parent.children() {
        match node {
            Node::Group(group) => collect_outlines(group, transform.pre_concat(group.transform()), outlines),
            Node::Text(text) => collect_outlines(text.flattened(), transform, outlines),
            Node::Path(path) if path.is_visible() => {
                outlines.push(outline(path).with_transform(&matrix(transform)))
            }
            Node::Path(_) | Node::Image(_) => {}
        }
    }
}

fn outline(path: &usvg::Path) -> Path {
    let is_even_odd = path.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd);
    let mut outline = PathBuilder::new_with_fill_type(if is_even_odd {
        PathFillType::EvenOdd
    } else {
        PathFillType::Winding
    });
    let point = |tiny_skia::Point { x, y }| (x, y);
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => outline.move_to(point(to)),
            PathSegment::LineTo(to) => outline.line_to(point(to)),
            PathSegment::QuadTo(control, to) => outline.quad_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => {
                outline.cubic_to(point(first), point(second), point(to))
            }
            PathSegment::Close => outline.close(),
        };
    }
    outline.detach()
}

fn draw_over(canvas: &Canvas, image: &skia_safe::Image, area: Rect) {
    let _restore = AutoCanvasRestore::guard(canvas, true);
    canvas.translate((area.left, area.top)).scale((area.width(), area.height()));
    draw_image(canvas, image, &Paint::default());
}

fn matrix(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> Matrix {
    Matrix::from_affine(&[sx, ky, kx, sy, tx, ty])
}

fn rect(rect: usvg::NonZeroRect) -> Rect {
    Rect::from_xywh(rect.x(), rect.y(), rect.width(), rect.height())
}

fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    match mode {
        usvg::BlendMode::Normal => BlendMode::SrcOver,
        usvg::BlendMode::PlusLighter => BlendMode::Plus,
        usvg::BlendMode::Multiply => BlendMode::Multiply,
        usvg::BlendMode::Screen => BlendMode::Screen,
        usvg::BlendMode::Overlay => BlendMode::Overlay,
        usvg::BlendMode::Darken => BlendMode::Darken,
        usvg::BlendMode::Lighten => BlendMode::Lighten,
        usvg::BlendMode::ColorDodge => BlendMode::ColorDodge,
        usvg::BlendMode::ColorBurn => BlendMode::ColorBurn,
        usvg::BlendMode::HardLight => BlendMode::HardLight,
        usvg::BlendMode::SoftLight => BlendMode::SoftLight,
        usvg::BlendMode::Difference => BlendMode::Difference,
        usvg::BlendMode::Exclusion => BlendMode::Exclusion,
        usvg::BlendMode::Hue => BlendMode::Hue,
        usvg::BlendMode::Saturation => BlendMode::Saturation,
        usvg::BlendMode::Color => BlendMode::Color,
        usvg::BlendMode::Luminosity => BlendMode::Luminosity,
    }
}
