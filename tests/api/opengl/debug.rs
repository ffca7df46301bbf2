//! `KHR_debug`, and the log.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::Mutex;

use tepui_tests::child;
use tepui_tests::gl::*;

use super::support::*;

/// The type, id and text of each logged message.
fn logged() -> Vec<(u32, u32, String)> {
    let next = || unsafe {
        let (mut kind, mut id, mut text, none) = (0, 0, [0; 4096], ptr::null_mut());
        let count = GetDebugMessageLog(1, 4096, none, &mut kind, &mut id, none, ptr::null_mut(), text.as_mut_ptr());
        (count == 1).then(|| (kind, id, CStr::from_ptr(text.as_ptr()).to_str().unwrap().to_owned()))
    };
    std::iter::from_fn(next).collect()
}

fn insert(id: u32, severity: u32) {
    unsafe { DebugMessageInsert(DEBUG_SOURCE_APPLICATION, DEBUG_TYPE_MARKER, id, severity, -1, c"mark".as_ptr()) };
}

#[test]
fn an_error_explains_itself_to_a_callback_that_may_call_gl() {
    static SEEN: Mutex<Vec<(u32, String, u32)>> = Mutex::new(Vec::new());
    extern "system" fn callback(_: u32, kind: u32, _: u32, _: u32, _: i32, text: *const c_char, user: *mut c_void) {
        assert_eq!(user, offset(42));
        let text = unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned();
        SEEN.lock().unwrap().push((kind, text, integer(CULL_FACE_MODE)));
    }
    promises(|_| unsafe {
        DebugMessageCallback(Some(callback), offset(42));
        raises!(INVALID_ENUM, CullFace(LINEAR));
        Enable(DEBUG_OUTPUT);
        raises!(INVALID_ENUM, CullFace(NEAREST));
        let text = "GL_INVALID_ENUM in glCullFace: GL_NEAREST is not a face";
        assert_eq!(*SEEN.lock().unwrap(), [(DEBUG_TYPE_ERROR, text.to_owned(), BACK)]);
    });
}

#[test]
fn an_error_explains_itself_in_the_log() {
    if child::is_child() {
        let _context = small_context(None);
        return unsafe { LineWidth(-1.0) };
    }
    let log = String::from_utf8(child::finish(child::again().env("TEPUI_LOG", "warn")).stderr).unwrap();
    assert!(log.contains("GL_INVALID_VALUE in glLineWidth: the width is not positive: -1"), "{log}");
}

#[test]
fn a_group_has_filters_of_its_own() {
    conforms(|_| unsafe {
        Enable(DEBUG_OUTPUT);
        insert(1, DEBUG_SEVERITY_LOW);
        PushDebugGroup(DEBUG_SOURCE_APPLICATION, 9, 5, c"groups".as_ptr());
        DebugMessageControl(DEBUG_SOURCE_APPLICATION, DEBUG_TYPE_MARKER, DONT_CARE, 1, &2, FALSE);
        insert(2, DEBUG_SEVERITY_HIGH);
        insert(3, DEBUG_SEVERITY_HIGH);
        assert_eq!(integer(DEBUG_GROUP_STACK_DEPTH), 2);
        PopDebugGroup();
        insert(2, DEBUG_SEVERITY_HIGH);
        let expected = [
            (DEBUG_TYPE_PUSH_GROUP, 9, "group"),
            (DEBUG_TYPE_MARKER, 3, "mark"),
            (DEBUG_TYPE_POP_GROUP, 9, "group"),
            (DEBUG_TYPE_MARKER, 2, "mark"),
        ];
        assert_eq!(logged(), expected.map(|(kind, id, text)| (kind, id, text.to_owned())));
        raises!(STACK_UNDERFLOW, PopDebugGroup());
    });
}

#[test]
fn a_full_log_keeps_its_oldest_messages() {
    conforms(|_| unsafe {
        Enable(DEBUG_OUTPUT);
        let room = integer(MAX_DEBUG_LOGGED_MESSAGES);
        (0..room + 3).for_each(|id| insert(id, DEBUG_SEVERITY_HIGH));
        assert!(logged().iter().map(|message| message.1).eq(0..room));
    });
}

#[test]
fn a_label_stays_with_its_object() {
    conforms(|_| unsafe {
        let (name, mut text, mut length) = (texture(RED_PIXEL), [1; 8], 0);
        ObjectLabel(TEXTURE, name, -1, c"bricks".as_ptr());
        GetObjectLabel(TEXTURE, name, 4, &mut length, text.as_mut_ptr());
        assert_eq!((CStr::from_ptr(text.as_ptr()), length), (c"bri", 3));
        raises!(INVALID_VALUE, ObjectLabel(BUFFER, name, -1, c"none".as_ptr()));
        DeleteTextures(1, &name);
        BindTexture(TEXTURE_2D, name);
        GetObjectLabel(TEXTURE, name, 8, &mut length, text.as_mut_ptr());
        assert_eq!(length, 0);
    });
}
