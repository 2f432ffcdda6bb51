//! The search for places and streets. See [`Router::search`].

use wayline_graph::Interrupt;
use wayline_query::places::{PlaceIndex, search_places};

pub use wayline_graph::PlaceKind;
pub use wayline_query::places::{MAX_SEARCH_RESULTS, Place, PlaceOptions};

use crate::{QueryError, Router};

impl Router {
    /// Returns up to 10 places, streets or coordinates that match `query`, best first.
    ///
    /// Each word of `query` may be the start of a word, in any letter case and with or without accents. The
    /// first search builds an index in memory.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let street = &router.search("etelaesp")?[0];
    /// assert_eq!(street.name, "Eteläesplanadi");
    /// let route = router.route(street.location, router.search("60.175, 24.951")?[0].location)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&self, query: &str) -> Result<Vec<Place>, QueryError> {
        self.search_with(query, &PlaceOptions::default())
    }

    /// Like [`Self::search`], with a position to search near and a limit in `options`.
    pub fn search_with(
        &self,
        query: &str,
        options: &PlaceOptions,
    ) -> Result<Vec<Place>, QueryError> {
        let root = self.get_root();
        root.run_query(|map| {
            let build_index = || Ok::<_, QueryError>(PlaceIndex::new(&map.network));
            search_places(
                &map.network,
                root.0.place_index.get_or_compute(&Interrupt::default(), build_index)?,
                query,
                options,
            )
        })
    }
}
