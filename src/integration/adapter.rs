//! wgpu's adapters: describing, resolving and ranking them.

use crate::adapter::Vocabulary;
use crate::{Adapter, Database, Ranked, Requests, Toggles, resolve};

impl Adapter {
    /// All that can be found out about one of this process's adapters. With the `vulkan` feature,
    /// a Vulkan adapter is asked for its exact driver ID, version and the facts in `vocabulary`.
    pub fn probe(adapter: &wgpu::Adapter, vocabulary: &Vocabulary) -> Self {
        let info = adapter.get_info();
        #[cfg(live_vulkan)]
        if let Some(exact) = super::vulkan::probe(adapter, &info, vocabulary) {
            return exact.on_this_machine();
        }
        Self::identify(&info, vocabulary).on_this_machine()
    }
}

/// [`Adapter::probe`] with the built-in vocabulary.
impl From<&wgpu::Adapter> for Adapter {
    fn from(adapter: &wgpu::Adapter) -> Self {
        Self::probe(adapter, Vocabulary::built_in())
    }
}

impl Toggles {
    /// The toggles for one of wgpu's adapters, by the built-in database.
    ///
    /// ```no_run
    /// # fn run(adapter: wgpu::Adapter, device: wgpu::Device, descriptor: wgpu::ShaderModuleDescriptor) -> Result<(), gpu_toggles::ShaderError> {
    /// let toggles = gpu_toggles::Toggles::for_adapter(&adapter);
    /// let shader = toggles.create_shader_module(&device, descriptor)?;
    /// # Ok(()) }
    /// ```
    pub fn for_adapter(adapter: &wgpu::Adapter) -> Self {
        resolve(&adapter.into())
    }
}

/// [`Database::rank`] for the adapters that wgpu enumerates, by the built-in database: known-bad
/// ones come last, and none is dropped.
///
/// ```no_run
/// # async fn run(instance: wgpu::Instance) -> Option<wgpu::Adapter> {
/// let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
/// let best = gpu_toggles::rank_adapters(adapters).into_iter().next()?;
/// for advice in &best.advice {
///     eprintln!("{advice}");
/// }
/// Some(best.adapter)
/// # }
/// ```
pub fn rank_adapters(
    adapters: impl IntoIterator<Item = wgpu::Adapter>,
) -> Vec<Ranked<'static, wgpu::Adapter>> {
    Database::built_in().rank(adapters, &Requests::default(), |adapter| adapter.into())
}
