//! Shader modules with the workarounds applied.

use std::borrow::Cow;
use std::fmt;

use wgpu::{Backend, Device, DownlevelFlags, ShaderModule, ShaderModuleDescriptor, ShaderSource};

use crate::Toggles;
use crate::passes::{self, Report};
use crate::shader::{self, Code, Source, limits};

impl Toggles {
    /// [`Device::create_shader_module`] with the enabled workarounds applied.
    ///
    /// WGSL and naga IR are rewritten; other kinds of source pass through. When no enabled toggle
    /// has a pass, so does everything, and wgpu reports a shader's faults in its usual way.
    ///
    /// ```no_run
    /// # fn run(toggles: gpu_toggles::Toggles, device: wgpu::Device, descriptor: wgpu::ShaderModuleDescriptor) {
    /// // To go on without the workarounds where they cannot be applied:
    /// let module = toggles
    ///     .create_shader_module(&device, descriptor)
    ///     .unwrap_or_else(|error| device.create_shader_module(error.original()));
    /// # }
    /// ```
    pub fn create_shader_module(
        &self,
        device: &Device,
        descriptor: ShaderModuleDescriptor<'_>,
    ) -> Result<ShaderModule, ShaderError> {
        // Handing over the IR spares wgpu a second parse, but debuggers want the text.
        let (descriptor, _) = rewrite(self, device, descriptor, cfg!(debug_assertions))?;
        Ok(device.create_shader_module(descriptor))
    }

    /// Descriptor in, descriptor out, for callers who create the module themselves or want to know
    /// what changed. A shader with nothing to fix keeps its source.
    ///
    /// ```no_run
    /// # fn run(toggles: gpu_toggles::Toggles, device: wgpu::Device, descriptor: wgpu::ShaderModuleDescriptor) -> Result<(), gpu_toggles::ShaderError> {
    /// let (descriptor, report) = toggles.rewrite_descriptor(&device, descriptor)?;
    /// for change in report.changes() {
    ///     println!("{} changed {:?}", change.toggle, change.functions);
    /// }
    /// let module = device.create_shader_module(descriptor);
    /// # Ok(()) }
    /// ```
    pub fn rewrite_descriptor<'a>(
        &self,
        device: &Device,
        descriptor: ShaderModuleDescriptor<'a>,
    ) -> Result<(ShaderModuleDescriptor<'a>, Report), ShaderError> {
        rewrite(self, device, descriptor, true)
    }
}

fn rewrite<'a>(
    toggles: &Toggles,
    device: &Device,
    mut descriptor: ShaderModuleDescriptor<'a>,
    keep_text: bool,
) -> Result<(ShaderModuleDescriptor<'a>, Report), ShaderError> {
    let job = Job {
        toggles,
        device,
        name: descriptor.label.unwrap_or("shader"),
        keep_text,
    };
    let (replacement, report) = match &descriptor.source {
        ShaderSource::Wgsl(text) => job.text(text),
        ShaderSource::Naga(module) if passes::any_runs(toggles) => job.module(module),
        _ => Ok((None, Report::unread(toggles))),
    }
    .map_err(|cause| ShaderError::new(cause, &mut descriptor))?;
    if let Some(source) = replacement {
        descriptor.source = source;
    }
    Ok((descriptor, report))
}

/// A new source, unless the old one will do.
type Outcome = Result<(Option<ShaderSource<'static>>, Report), shader::Error>;

struct Job<'a> {
    toggles: &'a Toggles,
    device: &'a Device,
    name: &'a str,
    keep_text: bool,
}

impl Job<'_> {
    fn text(&self, text: &str) -> Outcome {
        let source = Source::new(self.name, text);
        if !passes::any_runs(self.toggles) {
            return Ok((self.readable(text), Report::unread(self.toggles)));
        }
        if self.is_browser() {
            // wgpu would put IR through naga's WGSL writer, which is no drop-in.
            let options = shader::Options {
                name: self.name,
                ..Default::default()
            };
            let output = shader::transform(text, self.toggles, &options)?;
            let Code::Text(text) = output.code else {
                unreachable!("WGSL is text");
            };
            return Ok((Some(ShaderSource::Wgsl(text.into())), output.report));
        }
        let stack = limits::measure_text(source.text, self.name)?;
        stack.run(self.name, || {
            let parsed = source.parse(self.capabilities())?;
            let done = shader::apply(parsed, self.toggles, self.capabilities(), self.name)?;
            if done.report.is_unchanged() && self.keep_text {
                return Ok((self.readable(text), done.report));
            }
            Ok((
                Some(ShaderSource::Naga(Cow::Owned(done.module))),
                done.report,
            ))
        })
    }

    fn module(&self, module: &naga::Module) -> Outcome {
        limits::measure_module(module, self.name)?.run(self.name, || {
            let info = Source::new(self.name, "").validate(module, self.capabilities())?;
            let copy = (module.clone(), info);
            let done = shader::apply(copy, self.toggles, self.capabilities(), self.name)?;
            let changed = (!done.report.is_unchanged()).then_some(done.module);
            Ok((
                changed.map(|m| ShaderSource::Naga(Cow::Owned(m))),
                done.report,
            ))
        })
    }

    /// `text` without what wgpu's parser refuses, if it has any of that. A shader must not load on
    /// one adapter and fail on the next just because no pass touched it there.
    fn readable(&self, text: &str) -> Option<ShaderSource<'static>> {
        let readable = Source::new(self.name, text).for_naga();
        let differs = matches!(readable, Cow::Owned(_)) || readable.len() != text.len();
        (differs && !self.is_browser()).then(|| ShaderSource::Wgsl(readable.into_owned().into()))
    }

    fn is_browser(&self) -> bool {
        cfg!(target_family = "wasm") && self.device.adapter_info().backend == Backend::BrowserWebGpu
    }

    /// A device does not tell its downlevel flags, so wgpu is left to check those.
    fn capabilities(&self) -> naga::valid::Capabilities {
        wgpu_naga_bridge::features_to_naga_capabilities(
            self.device.features(),
            DownlevelFlags::all(),
        )
    }
}

/// A shader to which the workarounds could not be applied. It keeps the [`original`](Self::original).
pub struct ShaderError {
    cause: shader::Error,
    label: Option<String>,
    source: Box<ShaderSource<'static>>,
}

impl ShaderError {
    fn new(cause: shader::Error, descriptor: &mut ShaderModuleDescriptor<'_>) -> Self {
        let source = match &mut descriptor.source {
            ShaderSource::Wgsl(text) => {
                ShaderSource::Wgsl(std::mem::take(text).into_owned().into())
            }
            ShaderSource::Naga(module) => ShaderSource::Naga(std::mem::take(module)),
            _ => unreachable!("other kinds of source pass through"),
        };
        Self {
            cause,
            label: descriptor.label.map(Into::into),
            source: Box::new(source),
        }
    }

    /// What went wrong, and whether the shader is at fault.
    pub fn error(&self) -> &shader::Error {
        &self.cause
    }

    /// The descriptor as it was given, to go on without the workarounds.
    pub fn original(&self) -> ShaderModuleDescriptor<'_> {
        ShaderModuleDescriptor {
            label: self.label.as_deref(),
            source: (*self.source).clone(),
        }
    }
}

/// Takes the blocks apart one at a time: the module may have been refused for its depth.
impl Drop for ShaderError {
    fn drop(&mut self) {
        let ShaderSource::Naga(Cow::Owned(module)) = &mut *self.source else {
            return;
        };
        let mut blocks: Vec<_> = passes::FunctionId::all(module)
            .map(|id| std::mem::take(&mut id.get_mut(module).body))
            .collect();
        while let Some(mut block) = blocks.pop() {
            for statement in block.iter_mut() {
                passes::child_blocks(statement, |child| blocks.push(std::mem::take(child)));
            }
        }
    }
}

impl fmt::Display for ShaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.cause, f)
    }
}

/// As readable as `Display`, since `unwrap` and `main` print this.
impl fmt::Debug for ShaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.cause, f)
    }
}

impl std::error::Error for ShaderError {}
