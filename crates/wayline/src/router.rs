//! The [`Router`] type and the storage of its map. Other modules add its public methods.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use wayline_graph::file::MapFile;
use wayline_graph::{CchIndex, Damaged, Map, TimeZones};
use wayline_query::changes::Unmatched;
use wayline_query::places::PlaceIndex;
use wayline_query::{Backend, QueryError, RouteOptions, Scratch, ScratchPool};

use crate::layers::{DerivedMap, Layers};
use crate::lazy::Lazy;
use crate::metric::LazyMetric;
use crate::time::WeekCache;
use crate::vehicle::VehicleCache;

/// Runs queries on one map.
///
/// Cloning is cheap, and clones share the map. Each querying thread gets its own scratch memory,
/// which later queries reuse, so threads never block each other.
#[derive(Clone)]
pub struct Router(pub(crate) Arc<SharedState>);

impl Router {
    pub(crate) fn new(storage: Storage) -> Self {
        Self(Arc::new(SharedState::new(storage, Arc::default())))
    }

    /// Returns a router that replaces `layers` of this router's root. `metric` is `None` if it has
    /// the same costs as this router.
    pub(crate) fn derive(
        &self,
        layers: Layers,
        metric: Option<LazyMetric>,
        unmatched: Unmatched,
    ) -> Self {
        let (layer_bytes, owns_metric) =
            (layers.count_unshared_bytes(self.0.storage.get_layers()), metric.is_some());
        let state =
            self.derive_state(layers, metric.map_or_else(|| self.0.metric.clone(), Arc::new));
        Self(Arc::new(SharedState { owns_metric, layer_bytes, unmatched, ..state }))
    }

    /// Like [`Self::derive`], for a router whose layers and `metric` have another owner.
    pub(crate) fn derive_with_metric(&self, layers: Layers, metric: Arc<LazyMetric>) -> Self {
        Self(Arc::new(self.derive_state(layers, metric)))
    }

    /// Returns a router that differs only in the `name` of its profile. It takes the place of this
    /// one, and so reports its memory.
    pub(crate) fn with_profile_name(&self, name: &str) -> Self {
        let mut layers = self.clone_layers();
        layers.metadata.profile = name.into();
        let SharedState { owns_metric, layer_bytes, ref metric, .. } = *self.0;
        Self(Arc::new(SharedState {
            owns_metric,
            layer_bytes,
            ..self.derive_state(layers, metric.clone())
        }))
    }

    fn derive_state(&self, layers: Layers, metric: Arc<LazyMetric>) -> SharedState {
        let storage = Storage::Derived(DerivedMap::new(layers, Layers::to_map));
        SharedState { metric, ..SharedState::new(storage, self.0.scratch_pool.clone()) }
    }

    /// Returns the parts of the root's map that this router replaces.
    pub(crate) fn clone_layers(&self) -> Layers {
        self.0.storage.get_layers().cloned().unwrap_or_else(|| Layers::from_root(self))
    }

    /// Returns the router that owns the roads.
    pub(crate) fn get_root(&self) -> &Self {
        self.0.storage.get_layers().map_or(self, |layers| &layers.root)
    }

    /// Verifies the checksums if opening skipped them. Call it before an operation that reads the
    /// whole map and would copy corrupt data into its result.
    pub(crate) fn verify_checksums(&self) -> Result<(), Damaged> {
        if let Storage::File(file) = &self.get_root().0.storage {
            file.verify_checksums()
        } else {
            Ok(())
        }
    }

    pub(crate) fn map(&self) -> &Map<'_> {
        self.0.storage.map()
    }

    /// Returns the backend for `options`, and computes its metric if that is still pending. Call it
    /// within [`Self::run_query`].
    #[inline]
    pub(crate) fn get_backend(&self, options: &RouteOptions) -> Result<Backend<'_>, QueryError> {
        Ok(Backend::select(self.map(), options, || self.get_cch(options.interrupt()))?)
    }

    /// Runs `query` on the map. All queries use this, so that a corrupt map gives a [`Damaged`]
    /// error instead of a panic.
    pub(crate) fn run_query<'a, T, E: From<Damaged>>(
        &'a self,
        query: impl FnOnce(&'a Map<'a>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.map().catch_corruption(|| query(self.map()))
    }

    /// Like [`Self::run_query`], with the backend and this thread's scratch memory.
    pub(crate) fn run_search<T, E: From<Damaged> + From<QueryError>>(
        &self,
        options: &RouteOptions,
        query: impl FnOnce(Backend<'_>, &mut Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run_query(|_| {
            let backend = self.get_backend(options)?;
            self.0.scratch_pool.with(|scratch| query(backend, scratch))
        })
    }
}

/// The state that the clones of a [`Router`] share.
pub(crate) struct SharedState {
    pub storage: Storage,
    /// A derived router shares the pool of its original, so that its first query reuses memory.
    pub scratch_pool: Arc<ScratchPool>,
    pub unmatched: Unmatched,
    pub metric: Arc<LazyMetric>,
    /// Whether `metric` is not shared with the router that this one was derived from.
    pub owns_metric: bool,
    /// The size of the layers that are not shared with that router.
    pub layer_bytes: usize,
    /// In a root router, the customizable hierarchy if its file has none.
    pub derived_cch: Lazy<CchIndex<'static>>,
    /// This router with its changes contracted, once [`Router::fastest_for`] has built it.
    pub contracted_router: OnceLock<Router>,
    /// The estimated number of vertices that batches have settled without `contracted_router`.
    pub batch_settled_count: AtomicUsize,
    pub last_vehicle: VehicleCache,
    /// In a root router, the zones of its map.
    pub time_zones: Lazy<Arc<TimeZones>>,
    /// In a root router, the names of its map.
    pub place_index: Lazy<PlaceIndex>,
    pub weeks: WeekCache,
}

impl SharedState {
    pub fn new(storage: Storage, scratch_pool: Arc<ScratchPool>) -> Self {
        Self {
            storage,
            scratch_pool,
            last_vehicle: VehicleCache::default(),
            time_zones: Lazy::default(),
            place_index: Lazy::default(),
            weeks: WeekCache::default(),
            unmatched: Unmatched::default(),
            metric: Arc::default(),
            owns_metric: false,
            layer_bytes: 0,
            derived_cch: Lazy::default(),
            contracted_router: OnceLock::new(),
            batch_settled_count: AtomicUsize::new(0),
        }
    }
}

/// The owner of a router's map.
pub enum Storage {
    File(MapFile),
    #[cfg(feature = "build")]
    Memory(Box<InMemoryMap>),
    Derived(DerivedMap),
}

/// A map that was built in memory.
#[cfg(feature = "build")]
pub struct InMemoryMap {
    pub map: Map<'static>,
    pub report: Option<crate::Report>,
    /// The absolute paths of the input files, which [`Router::save`] must not overwrite.
    pub input_paths: Vec<std::path::PathBuf>,
}

impl Storage {
    #[inline]
    pub fn map(&self) -> &Map<'_> {
        match self {
            Self::File(file) => file.map(),
            #[cfg(feature = "build")]
            Self::Memory(in_memory) => &in_memory.map,
            Self::Derived(derived) => derived.borrow_dependent(),
        }
    }

    /// Returns the layers of a derived map.
    pub fn get_layers(&self) -> Option<&Layers> {
        match self {
            Self::Derived(derived) => Some(derived.borrow_owner()),
            _ => None,
        }
    }
}
