//! Fetch shaders give each vertex format's values.

use tepui_ir::Output;
use tepui_simulator::shader::Tables;
use tepui_translators::r600::{Conversion, Element, Encoding, Options};

use super::graphics::link;
use super::{CHIPS, card};

const VERTEX: &str = "#version 300 es
in vec4 wide; in vec2 first; in vec2 second; out vec4 both;
void main() { gl_Position = wide; both = vec4(first, second); }";
const FRAGMENT: &str = "#version 300 es
precision highp float; in vec4 both; out vec4 color; void main() { color = both; }";
const STRIDE: usize = 20;
const VERTICES: usize = 9;

/// By the formulas of OpenGL ES 3.0.
fn component(element: Element, bytes: &[u8], index: u32) -> f64 {
    let all = u128::from_le_bytes(bytes[..16].try_into().unwrap());
    let field = |at: u32, bits: u32, signed: bool| {
        let top = (all >> at << (128 - bits)) as i128;
        if signed { (top >> (128 - bits)) as f64 } else { (top as u128 >> (128 - bits)) as f64 }
    };
    match element.encoding {
        _ if index >= element.components.into() => f64::from(index == 3),
        Encoding::Float => f32::from_bits(field(32 * index, 32, false) as u32).into(),
        Encoding::Half => tepui_ir::Type::F16.float(field(16 * index, 16, false) as u64),
        Encoding::Fixed => field(32 * index, 32, true) / 65536.0,
        Encoding::Integer { bits, signed, conversion } => {
            let width = if (bits, index) == (10, 3) { 2 } else { bits.into() };
            let (value, largest) =
                (field(u32::from(bits) * index, width, signed), 2f64.powi(width as i32 - i32::from(signed)) - 1.0);
            if conversion == Conversion::Normalized { (value / largest).max(-1.0) } else { value }
        }
    }
}

#[test]
fn every_format_and_divisor_reaches_its_channels() {
    let integers =
        [8, 10, 16, 32].into_iter().flat_map(|bits| [(bits, false), (bits, true)]).flat_map(|(bits, signed)| {
            [Conversion::Float, Conversion::Normalized].map(|conversion| Encoding::Integer { bits, signed, conversion })
        });
    let encodings: Vec<_> = [Encoding::Float, Encoding::Half, Encoding::Fixed].into_iter().chain(integers).collect();
    let mut rng = fastrand::Rng::with_seed(4);
    // No float's exponent is all ones or all zeros.
    let buffer: Vec<u8> = (0..STRIDE * VERTICES).map(|_| rng.u8(..) & !0x40 | 0x10).collect();
    let source = link(VERTEX, FRAGMENT);
    let location = |name| source.reflection.attributes.iter().find(|each| each.name == name).unwrap().location.unwrap();
    for chip in CHIPS {
        let vertex = super::graphics::compile(&source, Options::new(chip)).vertex;
        assert_eq!(vertex.binary.gprs, 2, "the attributes share registers");
        for (&encoding, components) in encodings.iter().flat_map(|encoding| (1..=4).map(move |count| (encoding, count)))
        {
            let divisors = [(); 3].map(|()| rng.u32(..4));
            let element =
                |at: u8| Element { buffer: 0, offset: 4, divisor: divisors[usize::from(at)], encoding, components };
            let stage = (&vertex.binary, &vertex.interface);
            let vertices = card::run_vertices(stage, Tables::default(), (&buffer, STRIDE as u32), element, VERTICES);
            let position = (0..4).map(|chan| (Output::Position(chan), "wide", u32::from(chan)));
            let varyings = (0..4)
                .map(|slot| (Output::Varying(slot), ["first", "second"][usize::from(slot / 2)], u32::from(slot % 2)));
            for (output, name, index) in position.chain(varyings) {
                let element = element(location(name) as u8);
                for (lane, outputs) in vertices.iter().enumerate() {
                    let expected =
                        component(element, &buffer[lane / element.divisor.max(1) as usize * STRIDE + 4..], index);
                    let got = f64::from(f32::from_bits(outputs[&output]));
                    assert!(
                        (got - expected).abs() <= expected.abs() * 2f64.powi(-23),
                        "{element:?} on {chip}: {got}, not {expected}"
                    );
                }
            }
        }
    }
}
