//! Finds this machine's adapter, applies its workarounds to a compute shader, runs that, and checks
//! the numbers.
//!
//! `GPU_TOGGLES_ENABLE=scalarize_max_min_clamp cargo run --example compute` adds a workaround that
//! the adapter does not need.

use gpu_toggles::{Database, Requests};
use wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};

const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> values: array<vec2f>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    var value = clamp(-abs(values[i]), vec2(-4.0), vec2(-1.0));
    // SWAP
    values[i] = value;
}";

const INPUT: [f32; 8] = [0.5, -1.5, 2.0, -2.5, 3.0, -3.5, 8.0, -9.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let subgroups = adapter.features() & wgpu::Features::SUBGROUP;
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: subgroups,
        ..Default::default()
    }))?;

    let mut requests = Requests::default();
    for mistake in requests.read_env(Database::built_in()) {
        eprintln!("{mistake}");
    }
    let info = adapter.get_info();
    let toggles = gpu_toggles::resolve_with(&(&info).into(), &requests);
    println!("{} on {}", info.name, info.backend);

    // Where there are subgroups, neighbouring invocations swap their values.
    let mut expected = INPUT.map(|x| (-x.abs()).clamp(-4.0, -1.0));
    let mut source = SHADER.to_owned();
    if !subgroups.is_empty() {
        source = source.replace("// SWAP", "value = subgroupShuffleXor(value, 1u);");
        expected.chunks_mut(4).for_each(|pair| pair.rotate_left(2));
    }
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some("example"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    };
    // `toggles.create_shader_module` does both steps, for those who need no report.
    let (descriptor, report) = toggles.rewrite_descriptor(&device, descriptor)?;
    let module = device.create_shader_module(descriptor);
    for change in report.changes() {
        println!("applied {}", change.toggle);
    }

    let result = run(&device, &queue, &module)?;
    assert_eq!(result, expected);
    println!("{result:?}, as computed on the CPU");
    Ok(())
}

/// Plain wgpu from here on.
fn run(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    module: &wgpu::ShaderModule,
) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let values = device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&INPUT),
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: values.as_entire_binding(),
        }],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let (sender, receiver) = std::sync::mpsc::channel();
    DownloadBuffer::read_buffer(device, queue, &values.slice(..), move |bytes| {
        let _ = sender.send(bytes.map(|bytes| bytemuck::pod_collect_to_vec(&bytes)));
    });
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(receiver.recv()??)
}
