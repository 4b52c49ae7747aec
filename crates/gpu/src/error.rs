//! What can go wrong on a GPU.

/// Why the GPU could not draw a picture.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// No driver offers an adapter.
    #[error(
        "no GPU adapter was found: install a Vulkan, Metal or Direct3D 12 driver \
         (Mesa's software one will do), or use the CPU back end"
    )]
    NoAdapter,
    /// The best adapter cannot run the shaders.
    #[error("the GPU adapter {adapter:?} cannot be used ({why}): use the CPU back end")]
    Unsuitable {
        /// Its name.
        adapter: String,
        /// What it lacks.
        why: String,
    },
    /// Something does not fit in one of the adapter's buffers.
    #[error("{what} would take {needed} bytes and the GPU allows {limit}: use the CPU back end")]
    TooLarge {
        /// What does not fit.
        what: &'static str,
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// The region is empty, or reaches outside the picture.
    #[error("the region is empty or reaches outside the picture")]
    Region,
    /// The device ran out of memory, was lost, or refused a command.
    #[error("the GPU failed: {0}")]
    Device(String),
}
