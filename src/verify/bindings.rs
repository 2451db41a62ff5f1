//! A resource for each binding of a test shader, as [`Case`] describes them.

use naga::valid::ModuleInfo;
use naga::{AddressSpace, ImageClass, ImageDimension, Module, ScalarKind, TypeInner};
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureFormat, TextureViewDimension};

use super::{Case, texel};

enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// The resources of group 0, by binding.
pub(super) struct Bindings(Vec<(u32, Resource)>);

impl Bindings {
    /// `output` is bound to the variable of that name.
    pub fn new(
        device: &wgpu::Device,
        (module, info): (&Module, &ModuleInfo),
        input: &[u32],
        output: &wgpu::Buffer,
    ) -> Result<Self, String> {
        let mut resources = Vec::new();
        for (handle, global) in module.global_variables.iter() {
            let mut entry_points = 0..module.entry_points.len();
            let is_used = entry_points.any(|index| !info.get_entry_point(index)[handle].is_empty());
            let Some(binding) = global.binding.filter(|_| is_used).map(|b| b.binding) else {
                continue;
            };
            let name = global.name.as_deref().unwrap_or_default();
            let unsupported = || format!("a case cannot bind the type of `{name}`");
            let resource = match module.types[global.ty].inner {
                TypeInner::Image {
                    dim,
                    arrayed,
                    class,
                } => Resource::Texture(
                    texture(device, binding, (dim, arrayed), class).ok_or_else(unsupported)?,
                ),
                TypeInner::Sampler { comparison } => Resource::Sampler(sampler(device, comparison)),
                _ if global.space == AddressSpace::Handle => return Err(unsupported()),
                _ if name == "output" => Resource::Buffer(output.clone()),
                ref ty => {
                    let mut words = input.to_vec();
                    let least = ty.size(module.to_ctx()).div_ceil(4) as usize;
                    words.resize(words.len().max(least), 0);
                    Resource::Buffer(device.create_buffer_init(&BufferInitDescriptor {
                        label: Some(name),
                        contents: bytemuck::cast_slice(&words),
                        usage: match global.space {
                            AddressSpace::Uniform => BufferUsages::UNIFORM,
                            _ => BufferUsages::STORAGE,
                        },
                    }))
                }
            };
            resources.push((binding, resource));
        }
        Ok(Self(resources))
    }

    /// `layout` is asked for only if there is something to bind.
    pub fn group(
        &self,
        device: &wgpu::Device,
        layout: impl FnOnce() -> wgpu::BindGroupLayout,
    ) -> Option<wgpu::BindGroup> {
        let entries: Vec<_> = (self.0.iter())
            .map(|(binding, resource)| wgpu::BindGroupEntry {
                binding: *binding,
                resource: match resource {
                    Resource::Buffer(buffer) => buffer.as_entire_binding(),
                    Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
                    Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                },
            })
            .collect();
        (!entries.is_empty()).then(|| {
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout(),
                entries: &entries,
            })
        })
    }
}

/// A [`Case::SIDE`] square texture.
pub(super) fn square(
    format: TextureFormat,
    layers: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: Case::SIDE,
            height: Case::SIDE,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn texture(
    device: &wgpu::Device,
    binding: u32,
    shape: (ImageDimension, bool),
    class: ImageClass,
) -> Option<wgpu::TextureView> {
    let (dimension, layers) = match shape {
        (ImageDimension::D2, false) => (TextureViewDimension::D2, 1),
        (ImageDimension::D2, true) => (TextureViewDimension::D2Array, 2),
        (ImageDimension::Cube, false) => (TextureViewDimension::Cube, 6),
        (ImageDimension::Cube, true) => (TextureViewDimension::CubeArray, 12),
        _ => return None,
    };
    let side = Case::SIDE;
    let texels = (0..layers * side * side)
        .map(|i| texel(binding, [i % side, i / side % side, i / side / side]))
        .map(|colour| colour.map(|channel| (channel * 255.0).round() as u8));
    let (format, data): (_, Vec<u8>) = match class {
        ImageClass::Sampled {
            kind: ScalarKind::Float,
            multi: false,
        } => (TextureFormat::Rgba8Unorm, texels.flatten().collect()),
        // The one depth format that can be written from the CPU. A byte twice is the same fraction.
        ImageClass::Depth { multi: false } => (
            TextureFormat::Depth16Unorm,
            texels.flat_map(|colour| [colour[0]; 2]).collect(),
        ),
        _ => return None,
    };
    let descriptor = wgpu::TextureDescriptor {
        texture_binding_view_dimension: Some(dimension),
        ..square(format, layers, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let order = TextureDataOrder::LayerMajor;
    let texture = device.create_texture_with_data(&device.queue(), &descriptor, order, &data);
    Some(texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        ..Default::default()
    }))
}

fn sampler(device: &wgpu::Device, comparison: bool) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: comparison.then_some(wgpu::CompareFunction::Less),
        ..Default::default()
    })
}
