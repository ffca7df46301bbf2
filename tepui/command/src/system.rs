//! Which of the loaders this system has.

use libloading::Library;

use crate::contents::{CONTEXTS, OPENCL, OPENGL, StandIns};

fn open(name: &str) -> Option<Library> {
    // SAFETY: these are loaders and window systems' client libraries, which are safe to open and to close.
    unsafe { Library::new(name) }.ok()
}

pub fn has(name: &str) -> bool {
    open(name).is_some()
}

/// Whether the library is there, brings in `mark`, and is not the stand-in of an outer `tepui run`.
fn has_loader(name: &str, mark: &str) -> bool {
    // SAFETY: the symbols are not used.
    let exports = |library: &Library, symbol| unsafe { library.get::<*const ()>(symbol) }.is_ok();
    open(name).is_some_and(|library| exports(&library, mark) && !exports(&library, "__glx_Main"))
}

/// A library that is one driver's own takes no notice of Tepui, and counts as missing.
pub fn needed_stand_ins() -> impl Iterator<Item = StandIns> {
    let are_glvnd = |names: &[&str]| names.iter().all(|name| has_loader(name, "__glDispatchInit"));
    // libglvnd's OpenGL functions reach only the contexts that libglvnd made current, while Tepui's reach all.
    let has_contexts = are_glvnd(CONTEXTS.libraries);
    let has_opengl = has_contexts && are_glvnd(OPENGL.libraries);
    let has_opencl = has_loader(OPENCL.libraries[0], "clGetPlatformIDs");
    [(CONTEXTS, has_contexts), (OPENGL, has_opengl), (OPENCL, has_opencl)]
        .into_iter()
        .filter_map(|(group, has)| (!has).then_some(group))
}
