//! Transform feedback.

use std::sync::Arc;

use tepui_pipe::Topology;

use super::{generate_names, names_to_delete};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::feedback::{Feedback, Recording};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub fn gen_transform_feedbacks(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.feedbacks, count, out)
}

pub fn delete_transform_feedbacks(context: &mut Context, count: i32, names: In<u32>) -> Result {
    let names = names_to_delete(count, names)?;
    for name in names.clone() {
        let is_active = context.feedbacks.get(name).is_some_and(|feedback| feedback.recording.is_some());
        ensure!(!is_active, INVALID_OPERATION, "transform feedback object {name} is active");
    }
    for name in names {
        context.feedbacks.remove(name);
        if context.feedback == name {
            context.feedback = 0;
        }
    }
    Ok(())
}

pub fn is_transform_feedback(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.feedbacks.is_object(name))
}

pub fn bind_transform_feedback(context: &mut Context, target: u32, name: u32) -> Result {
    if target != gl::TRANSFORM_FEEDBACK {
        bad_enum!(target, "GL_TRANSFORM_FEEDBACK");
    }
    ensure!(!context.is_capturing, INVALID_OPERATION, "transform feedback is active and not paused");
    ensure!(context.feedbacks.is_generated(name), INVALID_OPERATION, "there is no transform feedback object {name}");
    context.feedbacks.get_or_insert_with(name, Feedback::default);
    context.feedback = name;
    Ok(())
}

pub fn begin_transform_feedback(context: &mut Context, mode: u32) -> Result {
    if !matches!(mode, gl::POINTS | gl::LINES | gl::TRIANGLES) {
        bad_enum!(mode, "GL_POINTS, GL_LINES or GL_TRIANGLES");
    }
    ensure!(context.recording().is_none(), INVALID_OPERATION, "transform feedback is active already");
    let Some(executable) = context.executable.clone() else { bail!(INVALID_OPERATION, "no program is in use") };
    let buffers = executable.reflection.capture_strides.len();
    ensure!(!executable.reflection.captured_varyings.is_empty(), INVALID_OPERATION, "the program records no varyings");
    let mut ranges = Vec::new();
    for (index, binding) in context.feedbacks[context.feedback].bindings.iter().take(buffers).enumerate() {
        let Some(buffer) = &binding.buffer else {
            bail!(INVALID_OPERATION, "no buffer is bound to binding point {index}")
        };
        ranges.push(binding.part_of(buffer.lock().storage.clone()));
    }
    let recorder = context.gpu.pipe.create_recorder(ranges);
    let (topology, program) = (Topology::from_gl(mode)?, context.program);
    context.update_recording(|slot| {
        *slot = Some(Recording { topology, program, executable, is_paused: false, recorder, vertices: 0 })
    });
    Ok(())
}

pub fn end_transform_feedback(context: &mut Context) -> Result {
    let Some(recording) = context.recording() else { bail!(INVALID_OPERATION, "transform feedback is not active") };
    let (recorder, name) = (recording.recorder.clone(), context.feedback);
    context.feedbacks[name].finished = Some(recorder);
    context.update_recording(|recording| *recording = None);
    Ok(())
}

fn set_paused(context: &mut Context, is_paused: bool) -> Result {
    context.update_recording(|recording| recording.iter_mut().for_each(|recording| recording.is_paused = is_paused));
    Ok(())
}

pub fn pause_transform_feedback(context: &mut Context) -> Result {
    ensure!(context.is_capturing, INVALID_OPERATION, "transform feedback is not active, or is paused already");
    set_paused(context, true)
}

pub fn resume_transform_feedback(context: &mut Context) -> Result {
    let Some(recording) = context.recording().filter(|recording| recording.is_paused) else {
        bail!(INVALID_OPERATION, "transform feedback is not paused");
    };
    let is_same_program =
        context.executable.as_ref().is_some_and(|current| Arc::ptr_eq(current, &recording.executable));
    ensure!(is_same_program, INVALID_OPERATION, "program {} was being recorded, and is not in use", recording.program);
    set_paused(context, false)
}

pub fn draw_transform_feedback(context: &mut Context, mode: u32, name: u32) -> Result {
    super::draw::topology_of(context, mode)?;
    let Some(feedback) = context.feedbacks.get(name) else {
        bail!(INVALID_VALUE, "there is no transform feedback object {name}")
    };
    let Some(recorder) = &feedback.finished else {
        bail!(INVALID_OPERATION, "object {name} has never finished recording")
    };
    let count = context.gpu.pipe.recorded_vertices(recorder);
    super::draw_arrays(context, mode, 0, count as i32)
}
