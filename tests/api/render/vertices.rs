//! Every vertex format.

use std::ptr;

use tepui_tests::*;

use super::format_table::{Kind, random_pixels};
use super::scene::*;

const INTEGERS: [(&str, u32); 6] = named![BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT];
const COUNT: i32 = 37;

/// Makes each vertex a pixel whose colour is attribute 1.
fn show_attribute(kind: Kind) {
    let vector = format!("{}vec4", kind.prefix());
    target([COUNT, 1], kind.widest());
    program(
        &format!(
            "layout(location = 1) in {vector} value; flat out {vector} passed;
            void main() {{
                gl_Position = vec4(float(2 * gl_VertexID + 1) / {COUNT}.0 - 1.0, 0, 0, 1);
                gl_PointSize = 1.0;
                passed = value;
            }}"
        ),
        &format!("flat in {vector} passed; out {vector} color; void main() {{ color = passed; }}"),
    );
    unsafe { gl::EnableVertexAttribArray(1) };
}

/// Strides and offsets: packed, and interleaved.
const LAYOUTS: [(i32, usize); 2] = [(0, 0), (20, 12)];

#[test]
fn every_format_converts_to_float() {
    compare_with_mesa(|gallery| unsafe {
        show_attribute(Kind::Float);
        let others = named![FIXED, HALF_FLOAT, FLOAT, INT_2_10_10_10_REV, UNSIGNED_INT_2_10_10_10_REV];
        for (name, data_type) in INTEGERS.into_iter().chain(others) {
            let (mut bytes, mut data_type) = (random_pixels(&mut rng(), data_type, 3 * COUNT), data_type);
            // Mesa divides by 65535, so it is given the floats that these stand for.
            if data_type == gl::FIXED && loader::is_mesa() {
                let convert = |word: &mut [u8; 4]| *word = (i32::from_ne_bytes(*word) as f32 / 65536.0).to_ne_bytes();
                bytes.as_chunks_mut().0.iter_mut().for_each(convert);
                data_type = gl::FLOAT;
            }
            buffer(gl::ARRAY_BUFFER, &bytes);
            for size in if name.ends_with("REV") { 4..=4 } else { 1..=4 } {
                for (normalized, (stride, offset)) in
                    [0, 1].into_iter().flat_map(|flag| LAYOUTS.map(|layout| (flag, layout)))
                {
                    gl::VertexAttribPointer(1, size, data_type, normalized, stride, ptr::without_provenance(offset));
                    gl::DrawArrays(gl::POINTS, 0, COUNT);
                    gallery.add::<f32>(format!("{size} {name}, normalised {normalized}, stride {stride}"), FLOAT);
                }
            }
        }
    });
}

#[test]
fn every_integer_format_stays_integer() {
    compare_with_mesa(|gallery| unsafe {
        buffer(gl::ARRAY_BUFFER, &random_bytes(&mut rng(), 1024));
        for (name, data_type) in INTEGERS {
            let kind = if name.starts_with("UNSIGNED") { Kind::Uint } else { Kind::Int };
            show_attribute(kind);
            for size in 1..=4 {
                for (stride, offset) in LAYOUTS {
                    gl::VertexAttribIPointer(1, size, data_type, stride, ptr::without_provenance(offset));
                    gl::DrawArrays(gl::POINTS, 0, COUNT);
                    kind.add(gallery, format!("{size} {name}, stride {stride}"), Tolerance::EXACT);
                }
            }
        }
    });
}

#[test]
fn attributes_come_from_client_memory_and_current_values() {
    compare_with_mesa(|gallery| unsafe {
        show_attribute(Kind::Float);
        let (bytes, indices) = (random_bytes(&mut rng(), 7 * COUNT as usize), [30u16, 9, 12]);
        gl::VertexAttribPointer(1, 3, gl::UNSIGNED_BYTE, gl::TRUE, 7, bytes[1..].as_ptr().cast());
        clear([0.0; 4]);
        gl::DrawArrays(gl::POINTS, 15, 10);
        gl::DrawElements(gl::POINTS, 3, gl::UNSIGNED_SHORT, indices.as_ptr().cast());
        gl::DisableVertexAttribArray(1);
        gl::VertexAttrib2f(1, 3.0, -4.0);
        gl::DrawArrays(gl::POINTS, 0, 3);
        gl::VertexAttrib4f(1, 5.0, 6.0, 7.0, 8.0);
        gl::DrawArrays(gl::POINTS, 4, 3);
        gallery.add::<f32>("points", FLOAT);
    });
}
