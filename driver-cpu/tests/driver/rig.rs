//! A context that draws flat colours.

use tepui_ir::{Input, Output, Shader, Stage};
use tepui_pipe::*;

/// Some tiles are whole and some are not.
pub const WIDTH: u32 = 301;
pub const HEIGHT: u32 = 75;
pub const WHOLE: Region = Region { level: 0, origin: [0; 3], size: [WIDTH, HEIGHT, 1] };

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % limit as u64) as i32
    }
}

/// One for each instruction set that runs here, the fastest last.
pub fn devices() -> impl DoubleEndedIterator<Item = DeviceRef> {
    let settings = |isa| Settings { isa: Some(isa), threads: Some(3), ..Settings::default() };
    [Isa::Interp, Isa::Avx2, Isa::Avx512]
        .into_iter()
        .filter_map(move |isa| tepui_driver_cpu::create_device(&settings(isa)).ok())
}

/// The viewport is 512 pixels square, so this is exact.
pub fn from_subpixels([x, y]: [i32; 2]) -> [f32; 4] {
    [x as f32 / 65536.0 - 1.0, y as f32 / 65536.0 - 1.0, 0.0, 1.0]
}

pub struct Rig {
    pub device: DeviceRef,
    pub context: Box<dyn Context>,
    /// Draws the sum of the first words of uniform buffers 0 and 1 to one `R32Float` target.
    pub state: DrawState,
}

impl Rig {
    pub fn new(device: &DeviceRef, samples: u32) -> Self {
        let vertex = Shader {
            stage: Stage::Vertex,
            inputs: (0..4).map(|component| Input::Attribute { location: 0, component }).collect(),
            outputs: (0..4).map(Output::Position).collect(),
            module: "entry f0(%x: f32, %y: f32, %z: f32, %w: f32) -> (f32, f32, f32, f32) { return (%x, %y, %z, %w) }"
                .parse()
                .unwrap(),
        };
        let text = "entry f0() -> (f32) {
              %own: f32 = load uniform 4 x 1 at 0 invariant (i32 0, i32 0)
              %bound: f32 = load uniform 4 x 1 at 0 invariant (i32 1, i32 0)
              %sum: f32 = fadd (%own, %bound)
              return (%sum)
            }";
        let fragment = Shader {
            stage: Stage::Fragment,
            inputs: Vec::new(),
            outputs: vec![Output::BroadcastColor(0)],
            module: text.parse().unwrap(),
        };
        let program = device.create_program(ProgramDesc {
            geometry: None,
            vertex,
            fragment,
            captures: Vec::new(),
            capture_strides: Vec::new(),
        });
        let state = DrawState {
            program: Some(program.unwrap()),
            framebuffer: Framebuffer { width: WIDTH, height: HEIGHT, samples, ..Framebuffer::default() },
            viewport: Viewport {
                x: 0.0,
                y: 0.0,
                width: 512.0,
                height: 512.0,
                near: 0.0,
                far: 1.0,
                ..Viewport::default()
            },
            ..DrawState::default()
        };
        let mut rig = Self { device: device.clone(), context: device.create_context().unwrap(), state };
        rig.state.framebuffer.colors[0] = Some(rig.image(Format::R32Float, samples));
        rig.state.blend.targets[0].write_mask = 0xf;
        rig
    }

    pub fn image(&self, format: Format, samples: u32) -> Image {
        Image {
            texture: self.device.create_texture(&TextureDesc::image(format, WIDTH, HEIGHT, samples)).unwrap(),
            level: 0,
            layer: 0,
        }
    }

    pub fn bind_vertices(&mut self, buffer: BufferRef) {
        let format = VertexFormat::floats(4);
        self.state.attributes[0] = Attribute::Array { buffer, offset: 0, stride: 16, divisor: 0, format };
    }

    pub fn draw_bound(&mut self, topology: Topology, count: usize, changed: Changed) {
        let draw = Draw { topology, indices: None, base_vertex: 0, count: count as u32, instances: 1 };
        self.context.draw(&self.state, changed, &draw).unwrap();
    }

    pub fn draw(&mut self, topology: Topology, vertices: &[[f32; 4]], color: f32) {
        let buffer = self.device.create_buffer(size_of_val(vertices)).unwrap();
        self.context.write_buffer(&buffer, 0, bytemuck::cast_slice(vertices), Access::Write).unwrap();
        self.bind_vertices(buffer);
        self.state.uniforms = vec![color.to_bits()];
        self.draw_bound(topology, vertices.len(), Changed::all());
    }

    /// The words of an image of four bytes a pixel, with its samples resolved.
    pub fn read(&mut self, image: &Image) -> Vec<u32> {
        let mut image = image.clone();
        if image.texture.desc().samples > 1 {
            let resolved = self.image(image.format(), 1);
            let (whole, aspects) = ([0, 0, WIDTH as i32, HEIGHT as i32], image.format().aspects());
            let (source, target) = (image, resolved.clone());
            let blit = Blit {
                ignores_srgb: false,
                source,
                source_rect: whole,
                target,
                target_rect: whole,
                aspects,
                filter: Filter::Nearest,
                scissor: None,
            };
            self.context.blit(&blit).unwrap();
            image = resolved;
        }
        self.bytes(&image).as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    pub fn bytes(&mut self, image: &Image) -> Vec<u8> {
        let layout = PixelLayout::packed(image.format(), WIDTH, HEIGHT);
        let mut bytes = vec![0; layout.layer_stride];
        self.context.read_texture(&image.texture, &WHOLE, &layout, &mut bytes).unwrap();
        bytes
    }

    pub fn colors(&mut self) -> Vec<f32> {
        self.read(&self.state.framebuffer.colors[0].clone().unwrap()).into_iter().map(f32::from_bits).collect()
    }
}
