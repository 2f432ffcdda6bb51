//! Closes the roads that intersect a polygon.

use geo::{BoundingRect, Intersects, Polygon, Rect};
use wayline_graph::area::{AreaError, AreaSearch, collect_sides, contains_point, iter_rings};
use wayline_graph::{BoundingBox, Coord, LonLat, Overlay, rtree};

use super::ChangeError;
use super::builder::OverlayBuilder;

/// The maximum total number of vertices in a map's avoided areas.
pub const MAX_AREA_POINTS: usize = 500_000;

/// Fails if an area is outside the bounds of all `trees`, but intersects one with longitude and
/// latitude swapped. Any other area outside the maps is valid.
pub fn validate_axis_order(
    trees: &[&rtree::RTree<'_>],
    areas: &[Polygon],
) -> Result<(), ChangeError> {
    let intersects_any_map = |area: Rect| {
        let mut bounds = trees.iter().map(|tree| tree.bounds);
        bounds.any(|bbox| Rect::new(bbox.min.to_degrees(), bbox.max.to_degrees()).intersects(&area))
    };
    let is_swapped = |area: Rect| {
        let [min, max] = [area.min(), area.max()].map(|corner| (corner.y, corner.x));
        !intersects_any_map(area) && intersects_any_map(Rect::new(min, max))
    };
    let index = areas.iter().position(|area| area.bounding_rect().is_some_and(is_swapped));
    index.map_or(Ok(()), |index| Err(ChangeError::SwappedArea { index }))
}

/// Closes the edges that intersect `areas`, and stores the areas in the overlay. Returns the indices
/// of the areas that intersect no road.
pub fn close_areas(
    builder: &mut OverlayBuilder<'_>,
    tree: &rtree::RTree<'_>,
    areas: &[Polygon],
) -> Result<Vec<usize>, ChangeError> {
    let point_count = areas.iter().flat_map(iter_rings).map(|ring| ring.0.len()).sum::<usize>();
    if point_count + builder.overlay.areas.items.len() > MAX_AREA_POINTS {
        return Err(ChangeError::Invalid(format!(
            "the avoided areas have more than {MAX_AREA_POINTS} points, which is the limit; simplify them"
        )));
    }
    let mut search = AreaSearch::new(&builder.network.roads, tree, builder.interrupt);
    let mut unmatched = Vec::new();
    for (index, polygon) in areas.iter().enumerate() {
        let convert_error = |error| match error {
            AreaError::Invalid(cause) => {
                ChangeError::Invalid(format!("avoided area {} {cause}", index + 1))
            }
            AreaError::Interrupted(cause) => cause.into(),
        };
        let sides = collect_sides(polygon).map_err(convert_error)?;
        if !search
            .visit_edges(&sides, |edge| builder.close_both_directions(edge))
            .map_err(convert_error)?
        {
            unmatched.push(index);
        }
        let corners = sides.iter().map(|&[from, _]| BoundingBox::from_point(from));
        builder
            .overlay
            .area_bounds
            .to_mut()
            .push(corners.fold(BoundingBox::EMPTY, BoundingBox::union));
        builder.overlay.areas.push(sides);
    }
    Ok(unmatched)
}

/// Whether `position` is inside an avoided area.
#[inline]
pub fn is_in_avoided_area(overlay: &Overlay<'_>, position: LonLat) -> bool {
    overlay.area_bounds.iter_entries().any(|(area, &bounds)| {
        let point = Coord::from_degrees(position);
        bounds.union(BoundingBox::from_point(point)) == bounds
            && contains_point(&overlay.areas[area], point)
    })
}
