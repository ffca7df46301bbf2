//! Each picture changes one thing from the last, so a program or a number that stays stale shows against Mesa.

use tepui_tests::{compile, link, parameters, texture};

use super::*;

fn steps(gallery: &mut Gallery, steps: &[(&str, fn())]) {
    for (name, change) in steps {
        change();
        picture(gallery, name, square);
    }
}

fn gradient_texture() {
    texture(TEXTURE_2D);
    parameters(TEXTURE_2D, &[(TEXTURE_MIN_FILTER, LINEAR), (TEXTURE_MAG_FILTER, LINEAR)]);
    let texels: [u8; 16] = [255, 40, 0, 255, 0, 200, 90, 120, 60, 0, 255, 200, 250, 250, 250, 30];
    unsafe { TexImage2D(TEXTURE_2D, 0, RGBA8 as i32, 2, 2, 0, RGBA, UNSIGNED_BYTE, texels.as_ptr().cast()) };
}

fn use_only(stage: u32, source: &str) {
    unsafe {
        let program = CreateProgram();
        AttachShader(program, compile(stage, &format!("#version 120\n{source}")).unwrap());
        UseProgram(link(program).unwrap());
    }
}

#[test]
fn lighting_follows_each_change() {
    compare(|gallery| unsafe {
        Enable(LIGHT0);
        steps(
            gallery,
            &[
                ("lit", || Enable(LIGHTING)),
                ("shiny", || Materialfv(FRONT, SPECULAR, [0.8, 0.6, 0.2, 1.0].as_ptr())),
                ("shininess", || Materialf(FRONT, SHININESS, 6.0)),
                ("local light", || Lightfv(LIGHT0, POSITION, [0.5, 0.2, 1.0, 1.0].as_ptr())),
                ("local viewer", || LightModeli(LIGHT_MODEL_LOCAL_VIEWER, 1)),
                ("scaled", || Scalef(0.8, 0.8, 0.8)),
                ("rescaled", || Enable(RESCALE_NORMAL)),
                ("tracking", || Enable(COLOR_MATERIAL)),
                ("tracking emission", || ColorMaterial(FRONT, EMISSION)),
                ("no longer tracking", || Disable(COLOR_MATERIAL)),
                ("back material", || Materialfv(BACK, AMBIENT, [1.0, 2.0, 0.0, 1.0].as_ptr())),
                ("turned over", || FrontFace(CW)),
                ("two sides", || LightModeli(LIGHT_MODEL_TWO_SIDE, 1)),
                ("flat", || ShadeModel(FLAT)),
            ],
        );
        FrontFace(CCW);
        ShadeModel(SMOOTH);
        picture(gallery, "a material for each vertex", || {
            Begin(TRIANGLES);
            for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]] {
                Materialfv(FRONT, EMISSION, [x, y, 0.2, 1.0].as_ptr());
                Vertex2f(x, y);
            }
            End();
        });
        picture(gallery, "the last of them stays", square);
    });
}

#[test]
fn texturing_follows_each_change() {
    compare(|gallery| unsafe {
        gradient_texture();
        steps(
            gallery,
            &[
                ("modulated", || Enable(TEXTURE_2D)),
                ("generated", || Enable(TEXTURE_GEN_S)),
                ("eye plane", || TexGenfv(S, EYE_PLANE, [0.5, 0.25, 0.5, 0.5].as_ptr())),
                ("moved", || Translatef(0.125, 0.0, 0.25)),
                ("object plane", || TexGeni(S, TEXTURE_GEN_MODE, OBJECT_LINEAR as i32)),
                ("sphere", || TexGeni(S, TEXTURE_GEN_MODE, SPHERE_MAP as i32)),
                ("projected", || {
                    TexGenfv(Q, EYE_PLANE, [0.25, 0.0, 0.0, 1.0].as_ptr());
                    Enable(TEXTURE_GEN_Q);
                }),
                ("matrix", || {
                    MatrixMode(TEXTURE);
                    Rotatef(20.0, 0.0, 0.0, 1.0);
                }),
                ("blend", || TexEnvi(TEXTURE_ENV, TEXTURE_ENV_MODE, BLEND as i32)),
                ("its colour", || TexEnvfv(TEXTURE_ENV, TEXTURE_ENV_COLOR, [0.2, 2.0, 0.4, 0.5].as_ptr())),
                ("intensity", || {
                    TexImage2D(TEXTURE_2D, 0, INTENSITY8 as i32, 1, 1, 0, RED, UNSIGNED_BYTE, [99u8].as_ptr().cast());
                }),
                ("secondary colour", || SecondaryColor3f(0.3, 0.0, 0.1)),
                ("summed", || Enable(COLOR_SUM)),
                ("fog", || Enable(FOG)),
                ("thicker", || Fogf(FOG_DENSITY, 2.0)),
                ("alpha test", || {
                    AlphaFunc(GREATER, 0.4);
                    Enable(ALPHA_TEST);
                }),
                ("its reference", || AlphaFunc(GREATER, 0.6)),
            ],
        );
    });
}

#[test]
fn stages_of_different_sources_meet() {
    compare(|gallery| unsafe {
        gradient_texture();
        Enable(TEXTURE_2D);
        ClipPlane(CLIP_PLANE0, [1.0, 0.5, 0.0, 0.3].as_ptr());
        steps(
            gallery,
            &[
                ("a vertex shader", || {
                    use_only(
                        VERTEX_SHADER,
                        "void main() { gl_Position = ftransform(); gl_ClipVertex = gl_Vertex;
                    gl_FrontColor = 2.0 * gl_Color * gl_FrontMaterial.diffuse; gl_TexCoord[0] = gl_MultiTexCoord0; }",
                    );
                }),
                ("its material", || Materialfv(FRONT, DIFFUSE, [0.3, 0.9, 0.4, 1.0].as_ptr())),
                ("its matrix", || Scalef(0.75, 1.0, 1.0)),
                ("clipped", || Enable(CLIP_PLANE0)),
                ("with a fragment program", || {
                    load_program(
                        FRAGMENT_PROGRAM_ARB,
                        "!!ARBfp1.0 TEMP t; TEX t, fragment.texcoord, texture, 2D;
                    MAD result.color, t.bgra, fragment.color, program.local[1]; END",
                    );
                    Enable(FRAGMENT_PROGRAM_ARB);
                }),
                ("its parameter", || ProgramLocalParameter4fARB(FRAGMENT_PROGRAM_ARB, 1, 0.0, 0.3, 0.0, 0.0)),
                ("a fragment shader", || {
                    use_only(
                        FRAGMENT_SHADER,
                        "void main() { gl_FragColor = gl_Color.gbra + gl_TexCoord[0] * gl_Fog.color; }",
                    );
                }),
                ("its fog colour", || Fogfv(FOG_COLOR, [0.5, 0.2, 0.0, 0.0].as_ptr())),
                ("with a vertex program", || {
                    load_program(
                        VERTEX_PROGRAM_ARB,
                        "!!ARBvp1.0 OPTION ARB_position_invariant;
                    MOV result.texcoord, vertex.normal; MUL result.color, vertex.color, state.material.diffuse; END",
                    );
                    Enable(VERTEX_PROGRAM_ARB);
                }),
                ("two programs", || UseProgram(0)),
                ("stippled", || {
                    PolygonStipple(std::array::from_fn::<u8, 128, _>(|index| (index * 37) as u8).as_ptr());
                    Enable(POLYGON_STIPPLE);
                }),
                ("no programs", || {
                    [VERTEX_PROGRAM_ARB, FRAGMENT_PROGRAM_ARB].into_iter().for_each(|target| Disable(target))
                }),
            ],
        );
    });
}

#[test]
fn a_new_program_never_gets_the_variant_of_a_deleted_one() {
    let _context = Context::compatibility();
    for red in 0..20u8 {
        use_only(FRAGMENT_SHADER, &format!("void main() {{ gl_FragColor = vec4({red}.0 / 255.0, 0, 0, 1); }}"));
        square();
        assert_eq!(pixel(16, 16), [red, 0, 0, 255]);
        unsafe {
            DeleteProgram(tepui_tests::integer(CURRENT_PROGRAM) as u32);
            UseProgram(0);
        }
    }
}
