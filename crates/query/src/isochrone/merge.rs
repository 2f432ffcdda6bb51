//! The union of the isochrones of several points.

use geo::{BoundingRect, Intersects, LineString, MultiPolygon, Polygon, Rect};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use wayline_graph::Coord;

use super::result::{Isochrones, Shape};
use crate::QueryError;

/// Pending shapes are merged at this count, which bounds their memory.
const MAX_PENDING_COUNT: usize = 4_096;

/// Collects isochrones, and computes the area that any of them covers for each limit.
#[derive(Debug, Default)]
pub struct IsochroneUnion {
    /// The first isochrones, without their polygons.
    template: Option<Isochrones>,
    /// For each limit, the pending shapes.
    shapes: Vec<Vec<BoundedShape>>,
}

type BoundedShape = (Rect, MultiPolygon);

impl IsochroneUnion {
    /// Adds `isochrones`. Fails unless they are polygons, for the same limits as those before.
    pub fn add(&mut self, mut isochrones: Isochrones) -> Result<(), QueryError> {
        let take_polygons = |shape: &mut Shape| match shape {
            Shape::Polygons(polygons) => Some(MultiPolygon(std::mem::take(&mut polygons.0))),
            Shape::Roads(_) => None,
        };
        let shapes: Option<Vec<_>> = isochrones
            .contours
            .iter_mut()
            .map(|contour| take_polygons(&mut contour.shape))
            .collect();
        let has_same_limits = self.template.iter().all(|template| {
            (template.unit, &template.contours) == (isochrones.unit, &isochrones.contours)
        });
        let shapes = shapes.filter(|_| has_same_limits).ok_or_else(|| {
            QueryError::BadRequest(
                "only polygons for the same limits can be merged; omit `roads`".into(),
            )
        })?;
        self.template.get_or_insert(isochrones);
        self.shapes.resize_with(shapes.len(), Vec::new);
        for (pending, shape) in self.shapes.iter_mut().zip(shapes) {
            pending.extend(attach_bounds(shape));
            if pending.len() == MAX_PENDING_COUNT {
                *pending = Vec::from_iter(attach_bounds(compute_union(pending)));
            }
        }
        Ok(())
    }

    /// Returns the union, computed in parallel, with the waypoint of the first isochrones. Returns `None` if
    /// none were added.
    pub fn finish(self) -> Option<Isochrones> {
        let mut union = self.template?;
        for (contour, mut pending) in union.contours.iter_mut().zip(self.shapes) {
            contour.shape = Shape::Polygons(compute_union(&mut pending));
        }
        Some(union)
    }
}

fn attach_bounds(shape: MultiPolygon) -> Option<BoundedShape> {
    Some((shape.bounding_rect()?, shape))
}

/// Takes the polygons of `shapes`, and returns their union. Neighbours are merged first, which drops
/// most outlines early.
fn compute_union(shapes: &mut [BoundedShape]) -> MultiPolygon {
    let Some(extent) = geo::MultiPoint::from_iter(shapes.iter().map(|(bounds, _)| bounds.center()))
        .bounding_rect()
    else {
        return MultiPolygon::empty();
    };
    if let [(_, shape)] = shapes {
        return std::mem::replace(shape, MultiPolygon::empty());
    }
    let get_position = |(bounds, _): &BoundedShape| {
        if extent.width() > extent.height() { bounds.center().x } else { bounds.center().y }
    };
    shapes.sort_by(|left, right| get_position(left).total_cmp(&get_position(right)));
    let (left, right) = shapes.split_at_mut(shapes.len() / 2);
    let (left, right) = rayon::join(|| compute_union(left), || compute_union(right));

    // Only the polygons that reach into the other half can change.
    let partition =
        |shape: MultiPolygon, other_bounds: Option<Rect>| -> (Vec<Polygon>, Vec<Polygon>) {
            shape.into_iter().partition(|polygon| {
                polygon
                    .bounding_rect()
                    .zip(other_bounds)
                    .is_some_and(|(bounds, other)| bounds.intersects(&other))
            })
        };
    let (left_bounds, right_bounds) = (left.bounding_rect(), right.bounding_rect());
    let ((left_shared, left_own), (right_shared, right_own)) =
        (partition(left, right_bounds), partition(right, left_bounds));
    let shared = merge_polygons(left_shared.iter().chain(&right_shared));
    shared.into_iter().chain(left_own).chain(right_own).collect()
}

/// Returns the union of `polygons`. It is computed in the units of [`Coord`], because rounding a result to
/// those would make some rings cross.
fn merge_polygons<'a>(polygons: impl Iterator<Item = &'a Polygon>) -> Vec<Polygon> {
    let mut overlay = Overlay::<i64>::new_custom(0, IntOverlayOptions::ogc(), Default::default());
    for ring in polygons.flat_map(|polygon| polygon.interiors().iter().chain([polygon.exterior()]))
    {
        let points = ring.points().skip(1).map(|point| Coord::from_degrees(point.into()));
        overlay.add_path_iter(
            points.map(|point| IntPoint::new(point.lon.into(), point.lat.into())),
            ShapeType::Subject,
        );
    }
    overlay
        .overlay(OverlayRule::Subject, FillRule::NonZero)
        .into_iter()
        .filter_map(|rings| {
            let to_position = |point: IntPoint<i64>| {
                Coord { lon: point.x as i32, lat: point.y as i32 }.to_degrees()
            };
            let mut rings = rings
                .into_iter()
                .map(|ring| LineString::from_iter(ring.into_iter().map(to_position)));
            Some(Polygon::new(rings.next()?, rings.collect()))
        })
        .collect()
}
