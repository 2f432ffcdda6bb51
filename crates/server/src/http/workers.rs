//! Worker pools.
//!
//! `Inline` jobs run on the I/O thread. Every other cost class has its own queue and threads, so
//! the OS scheduler shares the cores among the classes, and no job queues behind a larger class.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use wayline::{CancelFlag, Interrupt, RouteOptions};

use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::MAX_CONNECTIONS;
use crate::services::CostClass;

/// Each derivation is parallel. With two threads in the pool, a short one need not wait for a long one.
const MAX_RUNNING_DERIVATIONS: usize = 2;

pub struct Workers {
    small: WorkerPool,
    medium: WorkerPool,
    large: WorkerPool,
    derivation: WorkerPool,
    /// One permit for each router that may exist outside the cache.
    uncached_routers: Arc<Semaphore>,
}

struct WorkerPool {
    pool: ThreadPool,
    /// One permit for each job that may run concurrently.
    running: Arc<Semaphore>,
    /// One permit for each job that may be queued.
    waiting: Semaphore,
    max_queue_length: usize,
}

/// Cancels a job when its future is dropped, on a client disconnect or a timeout.
struct CancelOnDrop(CancelFlag);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Workers {
    pub fn new(thread_count: usize, max_queue_length: usize) -> anyhow::Result<Self> {
        let create_pool = |name: &'static str, thread_count, max_running| {
            let pool = ThreadPoolBuilder::new()
                .num_threads(thread_count)
                .thread_name(move |_| name.into())
                .build()?;
            let (running, waiting) =
                (Arc::new(Semaphore::new(max_running)), Semaphore::new(max_queue_length));
            anyhow::Ok(WorkerPool { pool, running, waiting, max_queue_length })
        };
        Ok(Self {
            // Small jobs need no queue limit: each connection has at most one, and they are short.
            small: create_pool("small", thread_count, MAX_CONNECTIONS)?,
            medium: create_pool("medium", thread_count, thread_count)?,
            large: create_pool("large", thread_count, thread_count)?,
            // Half the cores, so that cache misses leave the others to queries.
            derivation: create_pool(
                "derivation",
                thread_count.div_ceil(2),
                MAX_RUNNING_DERIVATIONS,
            )?,
            uncached_routers: Arc::new(Semaphore::new(2 * thread_count)),
        })
    }

    /// The number of jobs that wait for a thread.
    pub fn queued_job_count(&self) -> usize {
        [&self.medium, &self.large, &self.derivation]
            .iter()
            .map(|pool| pool.max_queue_length - pool.waiting.available_permits())
            .sum()
    }

    /// Runs `job` in the pool of `cost_class`, passing it options with the deadline and a cancel
    /// flag.
    pub async fn run<T: Send + 'static>(
        &self,
        cost_class: CostClass,
        deadline: Instant,
        job: impl FnOnce(RouteOptions) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let job = move |options: RouteOptions| catch_panic(|| job(options.deadline(deadline)));
        let pool = match cost_class {
            CostClass::Inline => return job(RouteOptions::default()),
            CostClass::Small => &self.small,
            CostClass::Medium => &self.medium,
            CostClass::Large => &self.large,
        };
        let result = tokio::time::timeout_at(deadline.into(), pool.run(job)).await;
        result.unwrap_or_else(|_| Err(ApiError::timeout()))
    }

    /// Runs `job`, which derives a router, with a permit to keep that router outside the cache. It
    /// has no deadline, and is cancelled when the future is dropped.
    pub async fn run_derivation<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Interrupt, OwnedSemaphorePermit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.derivation.acquire_permit(&self.uncached_routers).await?;
        self.derivation.run(move |options| catch_panic(|| job(options.interrupt(), permit))).await
    }
}

fn catch_panic<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
        Err(ErrorCode::InternalError
            .with_message("Internal server error; see the server's log for the cause"))
    })
}

impl WorkerPool {
    /// Acquires a permit of `semaphore`, waiting in this pool's queue if none is available.
    async fn acquire_permit(&self, semaphore: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit> {
        if let Ok(permit) = semaphore.clone().try_acquire_owned() {
            return Ok(permit);
        }
        let _queue_permit = self.waiting.try_acquire().map_err(|_| ApiError::busy())?;
        semaphore.clone().acquire_owned().await.map_err(|_| ApiError::busy())
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(RouteOptions) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let run_permit = self.acquire_permit(&self.running).await?;
        let (guard, (sender, receiver)) = (CancelOnDrop(CancelFlag::new()), oneshot::channel());
        let options = RouteOptions::default().cancel(guard.0.clone());
        self.pool.spawn(move || {
            let result = job(options);
            drop(run_permit);
            _ = sender.send(result);
        });
        receiver.await.unwrap_or_else(|_| Err(ApiError::busy()))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    fn get_error_code<T>(result: Result<T>) -> Option<ErrorCode> {
        result.err().map(|error| error.code)
    }

    #[tokio::test]
    async fn a_full_pool_rejects_jobs_without_blocking_other_pools() {
        let workers = Workers::new(1, 1).unwrap();
        let deadline = Instant::now() + Duration::from_secs(600);
        let (sender, receiver) = mpsc::channel();
        let running = workers.run(CostClass::Large, deadline, move |_| Ok(receiver.recv()));
        let waiting = workers.run(CostClass::Large, deadline, |_| Ok(()));
        let others = async {
            assert_eq!(workers.queued_job_count(), 1);
            assert_eq!(
                get_error_code(workers.run(CostClass::Large, deadline, |_| Ok(())).await),
                Some(ErrorCode::Busy)
            );
            assert_eq!(workers.run(CostClass::Medium, deadline, |_| Ok(1)).await, Ok(1));
            assert_eq!(workers.run(CostClass::Small, deadline, |_| Ok(2)).await, Ok(2));
            sender.send(()).unwrap();
        };
        let (running, waiting, ()) = tokio::join!(biased; running, waiting, others);
        assert_eq!([get_error_code(running), get_error_code(waiting)], [None; 2]);
    }

    #[tokio::test]
    async fn uncached_routers_block_further_derivations() {
        let workers = Workers::new(1, 0).unwrap();
        let derive = || workers.run_derivation(|_, permit| Ok(permit));
        let permits = [derive().await.unwrap(), derive().await.unwrap()];
        assert_eq!(get_error_code(derive().await), Some(ErrorCode::Busy));
        drop(permits);
        assert_eq!(get_error_code(derive().await), None);
    }

    #[tokio::test]
    async fn a_timed_out_job_is_cancelled() {
        let workers = Workers::new(1, 1).unwrap();
        let (sender, receiver) = mpsc::channel();
        let run_until_cancelled = move |options: RouteOptions| {
            while !options.interrupt().cancel.as_ref().is_some_and(CancelFlag::is_cancelled) {
                std::thread::yield_now();
            }
            Ok(sender.send(()))
        };
        assert_eq!(
            get_error_code(
                workers.run(CostClass::Large, Instant::now(), run_until_cancelled).await
            ),
            Some(ErrorCode::Timeout)
        );
        assert_eq!(receiver.recv(), Ok(()));
    }
}
