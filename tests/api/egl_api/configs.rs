use std::ptr::{null, null_mut};

use super::*;

const ANY: [(u32, i32); 2] = [(egl::SURFACE_TYPE, PBUFFER as i32), (egl::RENDERABLE_TYPE, egl::OPENGL_ES2_BIT as i32)];

#[test]
fn every_config_draws_with_the_buffers_that_it_lists() {
    let display = Display::surfaceless();
    let (configs, mut total) = (display.choose(&ANY), 0);
    unsafe { accepted!(egl::GetConfigs(display.0, null_mut(), 0, &mut total)) };
    assert!(total > 0 && total as usize == configs.len());
    for config in configs {
        let _context = Context::on(display, config, display.pbuffer(config, [5, 3]), ES3, None);
        for (listed, actual) in [
            (egl::RED_SIZE, gl::RED_BITS),
            (egl::GREEN_SIZE, gl::GREEN_BITS),
            (egl::ALPHA_SIZE, gl::ALPHA_BITS),
            (egl::DEPTH_SIZE, gl::DEPTH_BITS),
            (egl::STENCIL_SIZE, gl::STENCIL_BITS),
            (egl::SAMPLES, gl::SAMPLES),
            (egl::SAMPLE_BUFFERS, gl::SAMPLE_BUFFERS),
        ] {
            assert_eq!(query(egl::GetConfigAttrib, display, config, listed), integer(actual), "{listed:#x}");
        }
        assert_eq!(pixel(4, 2)[..3], [0; 3], "a new surface is black");
        assert_draws();
    }
}

#[test]
fn configs_are_sorted_as_in_table_3_4() {
    let display = Display::surfaceless();
    let first = |wanted: &[(u32, i32)]| {
        let config = display.choose(&[&ANY, wanted].concat())[0];
        [egl::BUFFER_SIZE, egl::DEPTH_SIZE, egl::STENCIL_SIZE, egl::SAMPLES]
            .map(|name| query(egl::GetConfigAttrib, display, config, name))
    };
    assert_eq!(first(&[]), [16, 0, 0, 0]);
    assert_eq!(first(&[(egl::RED_SIZE, 1)]), [24, 0, 0, 0]);
    assert_eq!(first(&[(egl::RED_SIZE, egl::DONT_CARE), (egl::DEPTH_SIZE, 1)]), [16, 16, 0, 0]);
    assert_eq!(first(&[(egl::ALPHA_SIZE, 1), (egl::STENCIL_SIZE, 1), (egl::SAMPLES, 3)]), [32, 24, 8, 4]);

    let last = *display.choose(&ANY).last().unwrap();
    let id = query(egl::GetConfigAttrib, display, last, egl::CONFIG_ID);
    assert_eq!(display.choose(&[(egl::RED_SIZE, 99), (egl::CONFIG_ID, id)]), [last], "an id overrides all else");
    assert!(display.choose(&[ANY[0], (egl::RENDERABLE_TYPE, egl::OPENVG_BIT as i32)]).is_empty());
    assert_eq!(display.choose(&[ANY[0], (egl::RENDERABLE_TYPE, egl::OPENGL_BIT as i32)]), display.choose(&ANY));
}

#[test]
fn wrong_questions_are_refused() {
    let (display, mut value) = (Display::surfaceless(), 0);
    unsafe {
        for wrong in [(egl::WIDTH, 1), (egl::RED_SIZE, -2), (egl::LEVEL, egl::DONT_CARE), (egl::CONFIG_CAVEAT, 5)] {
            refused!(
                BAD_ATTRIBUTE,
                egl::ChooseConfig(display.0, attributes(&[wrong]).as_ptr(), null_mut(), 0, &mut value)
            );
        }
        refused!(BAD_PARAMETER, egl::ChooseConfig(display.0, null(), null_mut(), 0, null_mut()));
        refused!(BAD_CONFIG, egl::GetConfigAttrib(display.0, BOGUS, egl::RED_SIZE as i32, &mut value));
        refused!(
            BAD_ATTRIBUTE,
            egl::GetConfigAttrib(display.0, display.config(PBUFFER), egl::WIDTH as i32, &mut value)
        );
    }
}
