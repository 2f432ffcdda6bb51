//! Typed array indices.

/// An index into one kind of array.
pub trait Id: Copy {
    /// The id of `index`, which must fit the id's type.
    fn from_index(index: usize) -> Self;
    /// The array index.
    fn index(self) -> usize;
}

impl Id for usize {
    #[inline]
    fn from_index(index: usize) -> Self {
        index
    }

    #[inline]
    fn index(self) -> usize {
        self
    }
}

/// Defines 32-bit newtypes that implement [`Id`].
#[macro_export]
macro_rules! define_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $crate::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok());
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

define_ids! {
    /// A vertex of a search graph.
    VertexId,
    /// An arc of a search graph.
    ArcId,
}

impl VertexId {
    /// The maximum number of vertices. Search labels use the top bit of an id as a flag.
    pub const MAX_COUNT: usize = 1 << 31;
}

/// A direction along a way, or of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// In the order of the way's nodes; for a search, from the source along the arcs.
    Forward,
    /// Against the order of the way's nodes; for a search, from the target against the arcs.
    Backward,
}

impl Direction {
    /// Both directions, in the order of arrays that hold a value for each.
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    /// The other direction.
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}
