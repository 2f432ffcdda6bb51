//! A union-find (disjoint-set) structure.

/// Disjoint sets over `0..count`, stored as the parent of each element. Each element starts as a
/// singleton.
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Returns `count` singletons.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Merges the sets of two `elements`. Returns whether they were in different sets.
    #[inline]
    pub fn union(&mut self, elements: [u32; 2]) -> bool {
        let [first_root, second_root] = elements.map(|element| self.find_root(element));
        self.0[first_root.max(second_root) as usize] = first_root.min(second_root);
        first_root != second_root
    }

    /// Returns the representative of the set of `element`, with path halving.
    #[inline]
    pub fn find_root(&mut self, mut element: u32) -> u32 {
        while self.0[element as usize] != element {
            self.0[element as usize] = self.0[self.0[element as usize] as usize];
            element = self.0[element as usize];
        }
        element
    }
}
