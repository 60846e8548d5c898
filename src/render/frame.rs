//! A frame as a list of draw commands. Comparing two lists gives the damage, so no other code has to report
//! what it invalidated.

use std::ops::RangeInclusive;

use glam::{DAffine2, DVec2};
use skia_safe::canvas::{PointMode, SrcRectConstraint};
use skia_safe::region::RegionOp;
use skia_safe::{BlendMode, Canvas, FilterMode, IRect, Paint, PaintStyle, PathBuilder, Region, RoundOut};

use super::paper::paint_paper;
use super::surface::{skia_matrix, skia_points, skia_rect};
use super::{Appearance, Picture, skia_color};
use crate::geometry::{Rect, View};
use crate::model::Color;

/// Each damaged rectangle costs one pass over the commands. Beyond this many, a single pass over their
/// bounds is faster.
const MAX_PASSES: usize = 6;

/// Within these factors, a tile that is scaled without filtering passes for a smooth one while it moves.
const FAST_SCALES: RangeInclusive<f64> = 0.65..=1.6;

/// How tiles are scaled for the moment that they stand in for those of another zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Smooth,
    /// This halves the cost of a frame when there is no GPU.
    Fast,
}

/// One thing to draw, in device pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum DrawCommand {
    /// Draws the part `from` of a picture at `to`, transformed by `warp`. A mask is coloured by `tint`, and
    /// any other picture uses only its opacity.
    Picture {
        picture: Picture,
        from: Rect,
        to: Rect,
        warp: Option<DAffine2>,
        tint: Color,
        blend: BlendMode,
    },
    Paper {
        appearance: Appearance,
        view: View,
        area: IRect,
    },
    Boxes {
        rects: Vec<Rect>,
        radius: f64,
        fill: Option<Color>,
        edge: Color,
        edge_width: f64,
    },
    Line {
        points: Vec<DVec2>,
        color: Color,
        width: f64,
    },
    /// Fills the polygons as one path, so that they are no darker where they overlap.
    Polygons {
        polygons: Vec<Vec<DVec2>>,
        color: Color,
    },
}

impl DrawCommand {
    /// Returns the command that draws a whole picture, unscaled, with its top left at `at`.
    pub fn stamp(picture: Picture, at: DVec2, tint: Color, blend: BlendMode) -> Self {
        let from = Rect::at(DVec2::ZERO, picture.size());
        Self::Picture { picture, from, to: from.translated(at), warp: None, tint, blend }
    }

    pub(super) fn bounds(&self) -> IRect {
        let bounds = match self {
            Self::Picture { to, warp, .. } => warp.map_or(*to, |warp| to.transformed(warp).inflated(1.0)),
            Self::Paper { area, .. } => return *area,
            Self::Boxes { rects, edge_width, .. } => {
                rects.iter().copied().collect::<Rect>().inflated(edge_width + 1.0)
            }
            Self::Line { points, width, .. } => Rect::enclosing(points.iter().copied()).inflated(width + 1.0),
            Self::Polygons { polygons, .. } => {
                Rect::enclosing(polygons.iter().flatten().copied()).inflated(1.0)
            }
        };
        let bounds = bounds.intersection(Rect::around(DVec2::ZERO, 1e6));
        if bounds.is_empty() { IRect::new_empty() } else { skia_rect(bounds).round_out() }
    }

    /// Returns the pixels that differ from `earlier`'s, if that drew the same tile before a part was repainted.
    fn patch_since(&self, earlier: &Self) -> Option<IRect> {
        let Self::Picture { picture, from, to, warp: None, tint, blend } = self else { return None };
        let Self::Picture { picture: base, .. } = earlier else { return None };
        let patch = picture.difference_from(base)?;
        let unpatched = Self::Picture {
            picture: base.clone(),
            from: *from,
            to: *to,
            warp: None,
            tint: *tint,
            blend: *blend,
        };
        let offset = (to.min - from.min).as_ivec2();
        let is_aligned = from.size() == to.size() && offset.as_dvec2() == to.min - from.min;
        (is_aligned && unpatched == *earlier).then(|| {
            IRect::intersect(&patch.with_offset((offset.x, offset.y)), &self.bounds()).unwrap_or_default()
        })
    }

    fn draw(&self, canvas: &Canvas, scaling: Scaling) {
        let mut paint = Paint::default();
        match self {
            Self::Picture { picture, from, to, warp, tint, blend } => {
                let is_unscaled = warp.is_none() && from.size() == to.size();
                let is_tile = warp.is_none() && *blend == BlendMode::Src;
                let is_coarse = scaling == Scaling::Fast
                    && is_tile
                    && FAST_SCALES.contains(&(to.size().x / from.size().x));
                let filter = if is_unscaled || is_coarse { FilterMode::Nearest } else { FilterMode::Linear };
                let _restore = skia_safe::AutoCanvasRestore::guard(canvas, warp.is_some());
                if let Some(warp) = warp {
                    canvas.concat(&skia_matrix(*warp));
                }
                paint.set_color(skia_color(*tint)).set_blend_mode(*blend);
                let from = Some((&skia_rect(*from), SrcRectConstraint::Fast));
                canvas.draw_image_rect_with_sampling_options(
                    &picture.image,
                    from,
                    skia_rect(*to),
                    filter,
                    &paint,
                );
            }
            Self::Paper { appearance, view, area } => paint_paper(canvas, *appearance, *view, *area),
            Self::Boxes { rects, radius, fill, edge, edge_width } => {
                paint.set_anti_alias(true).set_stroke_width(*edge_width as f32);
                let passes = fill
                    .map(|fill| (PaintStyle::Fill, fill))
                    .into_iter()
                    .chain([(PaintStyle::Stroke, *edge)]);
                for (style, color) in passes {
                    paint.set_style(style).set_color(skia_color(color));
                    for &rect in rects {
                        canvas.draw_round_rect(skia_rect(rect), *radius as f32, *radius as f32, &paint);
                    }
                }
            }
            Self::Line { points, color, width } => {
                paint.set_anti_alias(true).set_stroke_width(*width as f32).set_color(skia_color(*color));
                canvas.draw_points(PointMode::Polygon, &skia_points(points), &paint);
            }
            Self::Polygons { polygons, color } => {
                let mut path = PathBuilder::new();
                for polygon in polygons {
                    path.add_polygon(&skia_points(polygon), true);
                }
                canvas.draw_path(&path.detach(), paint.set_anti_alias(true).set_color(skia_color(*color)));
            }
        }
    }
}

/// The commands that draw the whole window, from back to front.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub commands: Vec<DrawCommand>,
}

impl Frame {
    /// Returns the parts of `window` that differ from `earlier`.
    pub fn damage_since(&self, earlier: &Self, window: IRect) -> Vec<IRect> {
        let same = |(a, b): &(&DrawCommand, &DrawCommand)| a == b;
        let common_prefix = self.commands.iter().zip(&earlier.commands).take_while(same).count();
        let new = &self.commands[common_prefix..];
        let old = &earlier.commands[common_prefix..];
        let common_suffix = new.iter().rev().zip(old.iter().rev()).take_while(same).count();
        let new = &new[..new.len() - common_suffix];
        let old = &old[..old.len() - common_suffix];

        let mut damage = Region::new();
        let mut removed: Vec<_> = old.iter().filter(|command| !new.contains(command)).collect();
        for command in new.iter().filter(|command| !old.contains(command)) {
            let patch =
                (0..removed.len()).find_map(|index| Some((index, command.patch_since(removed[index])?)));
            if let Some((index, _)) = patch {
                removed.swap_remove(index);
            }
            damage.op_rect(patch.map_or_else(|| command.bounds(), |(_, area)| area), RegionOp::Union);
        }
        for command in removed {
            damage.op_rect(command.bounds(), RegionOp::Union);
        }
        damage.op_rect(window, RegionOp::Intersect);
        let rects: Vec<IRect> = skia_safe::region::Iterator::new(&damage).collect();
        if rects.len() > MAX_PASSES { vec![*damage.bounds()] } else { rects }
    }

    pub fn draw(&self, canvas: &Canvas, area: IRect) {
        self.draw_with(canvas, area, Scaling::Smooth);
    }

    pub fn draw_with(&self, canvas: &Canvas, area: IRect, scaling: Scaling) {
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        canvas.clip_irect(area, None);
        for command in &self.commands {
            if IRect::intersects(&command.bounds(), &area) {
                command.draw(canvas, scaling);
            }
        }
    }
}
