//! Running one test shader on a device.

use std::borrow::Cow;
use std::sync::mpsc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ImageClass, TypeInner};
use wgpu::{BufferUsages, DownlevelFlags, Features, TextureUsages};

use super::bindings::{Bindings, square};
use super::{Case, Outcome};
use crate::Toggles;
use crate::shader::{Source, limits, with_causes};

const TARGET_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const PIXEL_WORDS: usize = 4;
const ROW_WORDS: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize / 4;

/// A device for running test shaders.
///
/// A driver that crashes or hangs takes the calling process with it, so `toggles verify` makes each
/// run in a process of its own.
#[derive(Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    capabilities: Capabilities,
    downlevel: DownlevelFlags,
}

impl Gpu {
    /// Opens a device with whichever of the features that cases use `adapter` has.
    pub fn new(adapter: &wgpu::Adapter) -> Result<Self, wgpu::RequestDeviceError> {
        let wanted = Features::SHADER_F16 | Features::SUBGROUP | Features::SUBGROUP_VERTEX;
        let features = adapter.features() & wanted;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: features,
                required_limits: adapter.limits(),
                ..Default::default()
            }))?;
        let downlevel = adapter.get_downlevel_capabilities().flags;
        let mut gpu = Self {
            device,
            queue,
            capabilities: wgpu_naga_bridge::features_to_naga_capabilities(features, downlevel),
            downlevel,
        };
        // On NVIDIA's GL, wgpu offers compute shaders in a GLSL version that has none.
        if gpu
            .execute(
                "@compute @workgroup_size(1) fn main() {}",
                &[],
                &Toggles::default(),
            )
            .is_err()
        {
            gpu.downlevel.remove(DownlevelFlags::COMPUTE_SHADERS);
        }
        Ok(gpu)
    }

    /// Runs `case` with the passes of `toggles`, and compares the result with what it expects.
    pub fn run(&self, case: &Case, toggles: &Toggles) -> Outcome {
        let input: Vec<_> = (case.input)().into_iter().map(|word| word.bits()).collect();
        match self.execute(case.wgsl, &input, toggles) {
            Ok(result) => Outcome::of(case, &result, !toggles.enabled().is_empty()),
            Err(outcome) => outcome,
        }
    }

    /// Runs any shader that is laid out as a [`Case`]'s, and returns its result.
    pub fn execute(
        &self,
        wgsl: &str,
        input: &[u32],
        toggles: &Toggles,
    ) -> Result<Vec<u32>, Outcome> {
        let source = Source::new("case", wgsl);
        let stack = limits::measure_text(source.text, source.name).map_err(Outcome::failed)?;
        let (module, info) = stack
            .run(source.name, || source.parse(Capabilities::all()))
            .map_err(Outcome::failed)?;
        let stages = || module.entry_points.iter().map(|entry| entry.stage);
        let is_compute = stages().any(|stage| stage == naga::ShaderStage::Compute);
        if let Some(feature) = self.lacks(&module, is_compute) {
            return Err(Outcome::Unsupported(format!("the device lacks {feature}")));
        }

        // Bound as the original asks, so that a pass which changes the layout fails.
        let output = self.buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let bindings = self
            .catching(|| Bindings::new(&self.device, (&module, &info), input, &output))
            .flatten()
            .map_err(Outcome::Unsupported)?;

        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(source.name),
            source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
        };
        self.catching(|| {
            let shader = toggles
                .create_shader_module(&self.device, descriptor)
                .map_err(|error| error.to_string())?;
            let readback = self.buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            if is_compute {
                self.dispatch(&mut encoder, &shader, &bindings);
                encoder.copy_buffer_to_buffer(&output, 0, &readback, 0, None);
            } else {
                self.draw(&mut encoder, &shader, &bindings, &readback);
            }
            self.queue.submit([encoder.finish()]);
            let words = self.read(&readback).map_err(|error| with_causes(&*error))?;
            Ok(if is_compute { words } else { pixels(&words) })
        })
        .flatten()
        .map_err(Outcome::Failed)
    }

    /// The name of something that `module` needs and the device does not have.
    fn lacks(&self, module: &naga::Module, is_compute: bool) -> Option<&'static str> {
        let is_depth = |ty: &naga::Type| {
            matches!(
                ty.inner,
                TypeInner::Image {
                    class: ImageClass::Depth { .. },
                    ..
                }
            )
        };
        let mut needed = DownlevelFlags::empty();
        needed.set(DownlevelFlags::COMPUTE_SHADERS, is_compute);
        let has_depth = module.types.iter().any(|(_, ty)| is_depth(ty));
        needed.set(DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES, has_depth);
        if let Some((name, _)) = (needed - self.downlevel).iter_names().next() {
            return Some(name);
        }
        let fails = |allowed| {
            Validator::new(ValidationFlags::all(), allowed)
                .validate(module)
                .is_err()
        };
        if !fails(self.capabilities) {
            return None;
        }
        let mut absent = self.capabilities.complement().iter_names();
        let missed = absent.find(|&(_, one)| fails(one.complement()));
        Some(missed.map_or("a feature that the shader uses", |(name, _)| name))
    }

    fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        module: &wgpu::ShaderModule,
        bindings: &Bindings,
    ) {
        let pipeline = self
            .device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
        let group = bindings.group(&self.device, || pipeline.get_bind_group_layout(0));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group.as_ref(), &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        module: &wgpu::ShaderModule,
        bindings: &Bindings,
        readback: &wgpu::Buffer,
    ) {
        let pipeline = self
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(TARGET_FORMAT.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
        let group = bindings.group(&self.device, || pipeline.get_bind_group_layout(0));
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = self.device.create_texture(&square(TARGET_FORMAT, 1, usage));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group.as_ref(), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        let rows = wgpu::TexelCopyBufferInfo {
            buffer: readback,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT),
                ..Default::default()
            },
        };
        encoder.copy_texture_to_buffer(target.as_image_copy(), rows, target.size());
    }

    fn buffer(&self, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * Case::OUTPUT_WORDS as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            drop(sender.send(result))
        });
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        receiver.recv()??;
        Ok(bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..)?))
    }

    /// The first error that wgpu reports during `work`, in place of its panic.
    fn catching<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, OutOfMemory, Internal].map(|f| self.device.push_error_scope(f));
        let result = work();
        // A driver's refusal comes first: the validation errors are then its consequences.
        let errors: Vec<_> = (scopes.into_iter().rev())
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        errors
            .first()
            .map_or(Ok(result), |error| Err(error.to_string()))
    }
}

/// Drops the padding of a texture's rows.
fn pixels(rows: &[u32]) -> Vec<u32> {
    let side = Case::SIDE as usize;
    let rows = rows.chunks(ROW_WORDS).take(side);
    rows.flat_map(|row| &row[..side * PIXEL_WORDS])
        .copied()
        .collect()
}
