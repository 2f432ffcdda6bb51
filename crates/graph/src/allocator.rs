//! Returns freed memory to the operating system.

/// Releases the free memory of the system allocator.
///
/// glibc keeps freed blocks of up to 32 MB for reuse. The next stage of a build needs other sizes, so without
/// this call they would add a third to its peak memory.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[allow(unsafe_code)]
        // SAFETY: this is the signature in `malloc.h`. The function is thread-safe, and accepts any value.
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
