//! Lookup of ids that arrive in mostly ascending order.

/// Searches a sorted list of ids, fastest when each id is close to the previous one.
pub struct IdCursor<'a> {
    ids: &'a [i64],
    /// The insertion point of the previous id.
    index: usize,
}

impl<'a> IdCursor<'a> {
    pub fn new(ids: &'a [i64]) -> Self {
        Self { ids, index: 0 }
    }

    /// Returns the index of `id` in the list, if it is present.
    pub fn find(&mut self, id: i64) -> Option<u32> {
        let window = self.index.saturating_sub(2)..self.ids.len().min(self.index + 4);
        let is_in_window = self.ids[window.clone()].first().is_some_and(|&first| first <= id)
            && id <= self.ids[window.end - 1];
        let range = if is_in_window { window } else { 0..self.ids.len() };
        self.index = range.start + self.ids[range].partition_point(|&other| other < id);
        (self.ids.get(self.index) == Some(&id)).then_some(self.index as u32)
    }
}
