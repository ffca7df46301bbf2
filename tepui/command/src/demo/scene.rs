//! The demo's GL calls: a shadow map, then land, sky and layers of cloud.

use anyhow::{Result, ensure};

use super::landscape::{Mesh, NOISE_SIZE, noise_texture};
use crate::api::*;

pub const SIZE: [i32; 2] = [1280, 720];
pub const SAMPLES: i32 = 4;
const SHADOW_SIZE: i32 = 1024;
/// Two triangles for each of the layers in `clouds.glsl`.
const CLOUD_VERTICES: i32 = 3 * 6;

/// Each holds both stages of one program.
const SOURCES: [&str; 4] =
    [include_str!("shadow.glsl"), include_str!("land.glsl"), include_str!("sky.glsl"), include_str!("clouds.glsl")];

/// It owns the thread's context.
pub struct Scene {
    gl: Api,
    programs: [u32; 4],
    shadow_framebuffer: u32,
    index_count: i32,
}

impl Scene {
    pub fn new(gl: Api) -> Result<Self> {
        gl.open_pbuffer(SIZE, SAMPLES)?;
        let [shadow, land, sky, clouds] = SOURCES.map(|source| program(&gl, source));
        let programs = [shadow?, land?, sky?, clouds?];
        let (mesh, noise) = (Mesh::new(), noise_texture());
        // SAFETY: each pointer is to as much data as the call says.
        unsafe {
            let new = |generate: unsafe extern "C" fn(i32, *mut u32)| {
                let mut name = 0;
                generate(1, &mut name);
                name
            };
            let upload = |target, bytes: &[u8]| {
                (gl.glBindBuffer)(target, new(gl.glGenBuffers));
                (gl.glBufferData)(target, bytes.len(), bytes.as_ptr(), GL_STATIC_DRAW);
            };
            upload(GL_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.vertices));
            upload(GL_ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices));
            for attribute in 0..2 {
                (gl.glVertexAttribPointer)(attribute, 3, GL_FLOAT, 0, 24, 12 * attribute as usize);
                (gl.glEnableVertexAttribArray)(attribute);
            }

            let (size, texels) = (NOISE_SIZE as i32, noise.as_flattened().as_ptr());
            (gl.glBindTexture)(GL_TEXTURE_2D, new(gl.glGenTextures));
            (gl.glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
            (gl.glGenerateMipmap)(GL_TEXTURE_2D);
            (gl.glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);

            let (shadow_map, shadow_framebuffer) = (new(gl.glGenTextures), new(gl.glGenFramebuffers));
            (gl.glActiveTexture)(GL_TEXTURE0 + 1);
            (gl.glBindTexture)(GL_TEXTURE_2D, shadow_map);
            (gl.glTexStorage2D)(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE);
            (gl.glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
            (gl.glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
            (gl.glBindFramebuffer)(GL_FRAMEBUFFER, shadow_framebuffer);
            (gl.glFramebufferTexture2D)(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map, 0);

            (gl.glEnable)(GL_DEPTH_TEST);
            (gl.glEnable)(GL_CULL_FACE);
            (gl.glBlendFunc)(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
            Ok(Self { gl, programs, shadow_framebuffer, index_count: mesh.indices.len() as i32 })
        }
    }

    /// Returns when the frame is finished.
    pub fn draw(&self, seconds: f32) -> Result<()> {
        let (gl, [shadow, land, sky, clouds]) = (&self.gl, self.programs);
        // SAFETY: the only pointer is a C string, and the indices are in a buffer.
        let error = unsafe {
            let select = |program| {
                (gl.glUseProgram)(program);
                (gl.glUniform1f)((gl.glGetUniformLocation)(program, c"seconds".as_ptr()), seconds);
            };
            let passes = [(self.shadow_framebuffer, [SHADOW_SIZE; 2], shadow), (0, SIZE, land)];
            for (framebuffer, [width, height], program) in passes {
                (gl.glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
                (gl.glViewport)(0, 0, width, height);
                (gl.glClear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
                select(program);
                (gl.glDrawElements)(GL_TRIANGLES, self.index_count, GL_UNSIGNED_INT, 0);
            }
            select(sky);
            (gl.glDrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
            select(clouds);
            (gl.glEnable)(GL_BLEND);
            (gl.glDrawArrays)(GL_TRIANGLES, 0, CLOUD_VERTICES);
            (gl.glDisable)(GL_BLEND);
            (gl.glFinish)();
            (gl.glGetError)()
        };
        ensure!(error == 0, "GL error {error:#06x}; TEPUI_LOG=warn explains it");
        Ok(())
    }

    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; (SIZE[0] * SIZE[1]) as usize];
        // SAFETY: there is room for every pixel.
        unsafe {
            (self.gl.glReadPixels)(0, 0, SIZE[0], SIZE[1], GL_RGBA, GL_UNSIGNED_BYTE, pixels.as_mut_ptr().cast())
        };
        pixels
    }

    pub fn triangles(&self) -> i32 {
        self.index_count / 3
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the function returns a C string.
        unsafe { text((self.gl.glGetString)(GL_RENDERER)) }
    }
}

fn program(gl: &Api, source: &str) -> Result<u32> {
    // SAFETY: each string comes with its length, or is a C string.
    unsafe {
        let program = (gl.glCreateProgram)();
        for (stage, header) in [(GL_VERTEX_SHADER, "#define VERTEX\n"), (GL_FRAGMENT_SHADER, "")] {
            let text = ["#version 300 es\n", header, include_str!("common.glsl"), source].concat();
            let shader = (gl.glCreateShader)(stage);
            (gl.glShaderSource)(shader, 1, &text.as_ptr(), &(text.len() as i32));
            (gl.glCompileShader)(shader);
            (gl.glAttachShader)(program, shader);
        }
        (gl.glLinkProgram)(program);
        let mut linked = 0;
        (gl.glGetProgramiv)(program, GL_LINK_STATUS, &mut linked);
        ensure!(linked != 0, "a program did not link; TEPUI_LOG=warn explains it");
        (gl.glUseProgram)(program);
        (gl.glUniform1i)((gl.glGetUniformLocation)(program, c"shadowMap".as_ptr()), 1);
        Ok(program)
    }
}
