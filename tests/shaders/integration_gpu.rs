//! Descriptor in, descriptor or module out.

use std::borrow::Cow;
use std::sync::LazyLock;

use gpu_toggles::shader::ErrorKind;
use gpu_toggles::{Toggle, Toggles};
use wgpu::{ShaderModuleDescriptor, ShaderSource};

use crate::support::{ADAPTER, every_pass, parse};

static DEVICE: LazyLock<wgpu::Device> = LazyLock::new(|| {
    pollster::block_on(ADAPTER.request_device(&Default::default()))
        .unwrap()
        .0
});

fn descriptor(source: ShaderSource<'_>) -> ShaderModuleDescriptor<'_> {
    ShaderModuleDescriptor {
        label: Some("mine.wgsl"),
        source,
    }
}

fn wgsl(text: &str) -> ShaderModuleDescriptor<'_> {
    descriptor(ShaderSource::Wgsl(text.into()))
}

fn ir(module: naga::Module) -> ShaderModuleDescriptor<'static> {
    descriptor(ShaderSource::Naga(Cow::Owned(module)))
}

#[test]
#[ignore = "needs a GPU"]
fn text_and_ir_are_rewritten() {
    let text = "fn flip(x: f32) -> f32 { return -x; }";
    for input in [wgsl(text), ir(parse(text).0)] {
        let (output, report) = every_pass().rewrite_descriptor(&DEVICE, input).unwrap();
        assert!(report.changed(Toggle::SpirvPolyfillFloatNegation));
        assert_eq!(output.label, Some("mine.wgsl"));
        assert!(
            matches!(&output.source, ShaderSource::Naga(m) if format!("{m:?}").contains("Bitcast"))
        );
        let _ = DEVICE.create_shader_module(output);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn nothing_to_fix_keeps_its_source() {
    // With no pass to run, the text is not even parsed.
    for (toggles, text) in [
        (every_pass(), "fn f() {}"),
        (Toggles::default(), "not WGSL"),
    ] {
        let (output, report) = toggles.rewrite_descriptor(&DEVICE, wgsl(text)).unwrap();
        assert!(report.is_unchanged());
        assert!(matches!(output.source, ShaderSource::Wgsl(Cow::Borrowed(same)) if same == text));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn standard_wgsl_loads_whichever_passes_are_on() {
    for toggles in [every_pass(), Toggles::default()] {
        let input = wgsl("\u{feff}enable subgroups;\nfn f() {}");
        toggles.create_shader_module(&DEVICE, input).unwrap();
    }
}

#[test]
#[ignore = "needs a GPU"]
fn errors_show_the_users_line() {
    // The second is valid, but not on this device.
    for line in [
        "fn f() { oops(); }",
        "fn f(x: f32) -> f32 { return -subgroupAdd(x); }",
    ] {
        let text = format!("// First.\n{line}");
        let error = every_pass()
            .create_shader_module(&DEVICE, wgsl(&text))
            .unwrap_err();
        assert_eq!(error.error().kind(), ErrorKind::Invalid);
        let message = error.to_string();
        assert!(
            message.contains("mine.wgsl:2:") && message.contains(line),
            "{message}"
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_refused_shader_can_go_on_as_it_was() {
    let text: String = (0..300)
        .map(|n| format!("struct S{} {{ a: S{n} }}", n + 1))
        .collect();
    let text = text + "alias S0 = f32;";
    let error = every_pass()
        .create_shader_module(&DEVICE, wgsl(&text))
        .unwrap_err();
    assert_eq!(error.error().kind(), ErrorKind::Limit);
    assert!(matches!(error.original().source, ShaderSource::Wgsl(same) if same == text));
    let _ = DEVICE.create_shader_module(error.original());
}

#[test]
#[ignore = "needs a GPU"]
fn deep_ir_is_refused_and_dropped_without_recursion() {
    let mut module = parse("fn f() {}").0;
    let (_, function) = module.functions.iter_mut().next().unwrap();
    for _ in 0..200_000 {
        let inner = naga::Statement::Block(std::mem::take(&mut function.body));
        function.body = naga::Block::from_vec(vec![inner]);
    }
    let error = every_pass()
        .create_shader_module(&DEVICE, ir(module))
        .unwrap_err();
    assert_eq!(error.error().kind(), ErrorKind::Limit);
}
