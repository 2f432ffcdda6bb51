//! Unpacks the shortcuts of a path into arcs of the search graph.
//!
//! Unpacking sequentially has a cache miss at every arc. So all segments of the path are unpacked in
//! lockstep, and their misses overlap.

use wayline_graph::{ArcId, Digraph, Id, PackedPath, ShortcutChildren, VertexId, prefetch};

/// A part of a path: its first vertex and its bit-packed arcs.
#[derive(Clone, Copy)]
pub struct PackedSegment {
    pub start: VertexId,
    pub path: PackedPath,
}

/// The state of one segment during unpacking: its remaining part, and its index in `arc_buffers`.
#[derive(Clone, Copy)]
struct UnpackCursor {
    remaining: PackedSegment,
    buffer_index: u32,
}

const MAX_ARCS_PER_SEGMENT: usize = PackedPath::MAX_INLINE_ARCS.next_power_of_two();

#[derive(Default)]
pub struct Unpacker {
    /// The segments of the path, in the order of travel.
    segments: Vec<PackedSegment>,
    next_segments: Vec<PackedSegment>,
    cursors: Vec<UnpackCursor>,
    arc_buffers: Vec<[ArcId; MAX_ARCS_PER_SEGMENT]>,
    arc_counts: Vec<u8>,
}

impl Unpacker {
    /// Appends the arcs of `segments` to `arcs`.
    pub fn unpack(
        &mut self,
        graph: &Digraph<'_>,
        shortcut_children: &[ShortcutChildren],
        segments: impl Iterator<Item = PackedSegment>,
        arcs: &mut Vec<ArcId>,
    ) {
        self.segments.clear();
        self.segments.extend(segments);
        self.split_long_shortcuts(graph, shortcut_children);
        let Self { segments, cursors, arc_buffers, arc_counts, .. } = self;
        arc_buffers.resize(arc_buffers.len().max(segments.len()), Default::default());
        arc_counts.resize(arc_buffers.len(), 0);
        cursors.extend(
            (0..)
                .zip(segments.iter())
                .map(|(buffer_index, &remaining)| UnpackCursor { remaining, buffer_index }),
        );

        for arc_index in 0..PackedPath::MAX_INLINE_ARCS as u8 {
            let mut active_count = 0;
            for cursor_index in 0..cursors.len() {
                let mut cursor = cursors[cursor_index];
                let arc = cursor.remaining.path.pop_arc(graph, cursor.remaining.start);
                arc_buffers[cursor.buffer_index as usize][usize::from(arc_index)] = arc;
                arc_counts[cursor.buffer_index as usize] = arc_index + 1;
                graph.items.prefetch(arc.index());
                cursors[active_count] = cursor;
                active_count += usize::from(cursor.remaining.path > PackedPath::EMPTY);
            }
            cursors.truncate(active_count);
            for UnpackCursor { remaining, buffer_index } in cursors.iter_mut() {
                remaining.start = graph
                    .items
                    .get(arc_buffers[*buffer_index as usize][usize::from(arc_index)].index());
                graph.offsets.prefetch(remaining.start);
            }
        }
        for (buffer, &arc_count) in arc_buffers.iter().zip(arc_counts.iter()).take(segments.len()) {
            // Copying a fixed size and dropping the excess is faster than copying what is needed.
            arcs.extend_from_slice(buffer);
            arcs.truncate(arcs.len() - MAX_ARCS_PER_SEGMENT + usize::from(arc_count));
        }
    }

    /// Replaces each long shortcut by its two children, one level at a time, until all segments are
    /// bit-packed.
    fn split_long_shortcuts(
        &mut self,
        graph: &Digraph<'_>,
        shortcut_children: &[ShortcutChildren],
    ) {
        let Self { segments, next_segments, .. } = self;
        loop {
            next_segments.clear();
            for &segment in segments.iter() {
                let Some(ShortcutChildren { halves: [first, second], middle }) = segment
                    .path
                    .as_children_index()
                    .map(|children_index| shortcut_children[children_index])
                else {
                    next_segments.push(segment);
                    continue;
                };
                for children_index in
                    [first, second].into_iter().filter_map(PackedPath::as_children_index)
                {
                    assert!(
                        Some(children_index) < segment.path.as_children_index(),
                        "a shortcut's children must have smaller indices than the shortcut"
                    );
                    prefetch(shortcut_children, children_index);
                }
                graph.offsets.prefetch(middle);
                next_segments.extend([
                    PackedSegment { path: first, ..segment },
                    PackedSegment { start: middle, path: second },
                ]);
            }
            std::mem::swap(segments, next_segments);
            if segments.len() == next_segments.len() {
                return;
            }
        }
    }
}
