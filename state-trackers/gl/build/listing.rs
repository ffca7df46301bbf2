//! What each command does between `glBegin` and `glEnd`, and while a display list is being compiled.

use std::fmt::Write;

use crate::attributes;
use crate::entry_points::function_name;
use crate::registry::{Command, without_suffix};

/// Besides the attribute commands and `glRect*`, those that see to both cases by themselves.
const VERTEX_COMMANDS: &str = "ArrayElement Begin EdgeFlag EdgeFlagv End PrimitiveRestart";

/// The starts of the names of other commands that may come between `glBegin` and `glEnd`.
const IN_PRIMITIVE: &str = "CallList EvalCoord EvalPoint Material";

/// The starts of the names of commands that are never compiled (OpenGL 3.3, section 5.5.1).
const UNLISTED: &str = "AreTextures AttachShader BindAttribLocation BindBuffer BindFragData BindFramebuffer \
    BindRenderbuffer BindVertexArray Buffer CheckFramebuffer ClearBufferData ClearBufferSubData ClientActiveTexture \
    ClientWaitSync CompileShader CopyBufferSubData Create Debug Delete DetachShader DisableClientState \
    DisableVertexAttribArray Discard DrawTex EGLImage EnableClientState EnableVertexAttribArray EndList \
    FeedbackBuffer FenceSync Finish Flush Framebuffer Gen Get InterleavedArrays Invalidate Is LinkProgram LockArrays \
    MapBuffer NewList Object PixelStore PopClientAttrib PopDebugGroup PrimitiveRestartIndex ProgramBinary \
    PushClientAttrib PushDebugGroup QueryMatrix ReadPixels ReadnPixels ReleaseShaderCompiler Renderbuffer RenderMode \
    SelectBuffer ShaderBinary ShaderSource TexBuffer TexImage2DMultisample TexImage3DMultisample TexStorage \
    TransformFeedbackVaryings UnlockArrays UnmapBuffer ValidateProgram VertexAttribDivisor";

pub fn starts_with_any(name: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| name.starts_with(start))
}

/// Whether it draws from the vertex arrays.
pub fn is_draw(name: &str) -> bool {
    starts_with_any(&name[2..], "DrawArrays DrawElements DrawRangeElements MultiDraw")
}

/// Code to run before `call`, which may return in its place.
pub fn detour(command: &Command, call: &str, arguments: &str) -> String {
    let full_name = command.result.name;
    let name = &without_suffix(full_name)[2..];
    let is_attribute = attributes::form(full_name).is_some() && !starts_with_any(name, "EvalCoord RasterPos WindowPos");
    if is_attribute || name.starts_with("Rect") || VERTEX_COMMANDS.split_whitespace().any(|each| each == name) {
        return String::new();
    }
    let action = if starts_with_any(name, UNLISTED) || name.contains("Pointer") {
        "context.leave_vertices(Place::Outside)?;".into()
    } else if is_draw(full_name) && name.contains("Instanced") {
        "api::listed::refuse(context)?; context.leave_vertices(Place::Outside)?;".into()
    } else if is_draw(full_name) {
        let function = function_name(full_name);
        format!(
            "if context.lists.is_compiling() {{ return api::listed::{function}(context{arguments}); }} \
             context.leave_vertices(Place::Outside)?;"
        )
    } else {
        let place = if starts_with_any(name, IN_PRIMITIVE) { "Anywhere" } else { "Outside" };
        let recording = recording(command, name, call);
        format!(
            "if !context.intercept({full_name:?}, Place::{place}, &move |context| {{ {recording} }})? {{ return Ok(()); }}"
        )
    };
    format!("if context.has_detours() {{ {action} }} ")
}

/// Code that makes a list's copy of the call, or `None` if the call is not to be compiled after all.
fn recording(command: &Command, name: &str, call: &str) -> String {
    let argument = |name: &str| command.parameters.iter().position(|each| each.name == name).map(|i| format!("p{i}"));
    let (mut keep, mut call) = (String::new(), call.to_owned());
    if starts_with_any(name, "TexImage CompressedTexImage") {
        keep += "if api::listed::is_proxy(p0) { return Ok(None); } ";
    }
    for (i, pointer) in command.parameters.iter().enumerate().filter(|(_, each)| each.pointer_depth > 0) {
        let given = |name| argument(name).unwrap_or_else(|| panic!("{} has no {name}", command.result.name));
        let size = ["width", "height", "depth"].map(|extent| argument(extent).unwrap_or("1".into())).join(", ");
        let is_3d = argument("depth").is_some();
        let pixels = match (name, pointer.name) {
            ("Bitmap", _) => format!("pixels(context, gl::COLOR_INDEX, gl::BITMAP, [{size}], false"),
            ("PolygonStipple", _) => "pixels(context, gl::COLOR_INDEX, gl::BITMAP, [32, 32, 1], false".into(),
            (_, "pixels") => format!("pixels(context, {}, {}, [{size}], {is_3d}", given("format"), given("type")),
            (_, "data") => format!("blocks(context, {}", given("imageSize")),
            _ if name.starts_with("PixelMap") => "table(context, p1".into(),
            _ => String::new(),
        };
        if !pixels.is_empty() {
            write!(keep, "let kept = api::listed::{pixels}, p{i})?; ").unwrap();
            call = format!("kept.unpack(context, |context, p{i}| {{ {call} }})");
            continue;
        }
        let length = pointer.length.unwrap_or_default();
        let count = match length.split_once('*') {
            _ if let Some(form) = attributes::form(command.result.name) => form.count.to_string(),
            _ if name == "CallLists" => "api::listed::name_bytes(p0, p1)".into(),
            _ if name.starts_with("ClearBuffer") => "if p0 == gl::COLOR { 4 } else { 1 }".into(),
            _ if name.starts_with("Map1") => "api::control_values(p0, &[[p3, p4]])".into(),
            _ if name.starts_with("Map2") => "api::control_values(p0, &[[p3, p4], [p7, p8]])".into(),
            _ if length == "COMPSIZE(pname)" => format!("api::listed::parameter_count({})", given("pname")),
            _ if length.parse::<u32>().is_ok() => length.into(),
            Some((count, each)) => format!("i64::from({}) * {each}", given(count)),
            None => format!("{}.into()", given(length)),
        };
        write!(keep, "let p{i} = p{i}.keep({count})?; ").unwrap();
        call = format!("let p{i} = p{i}.pointer(); {call}");
    }
    format!("{keep}Ok(Some(Box::new(move |context| {{ {call} }})))")
}
