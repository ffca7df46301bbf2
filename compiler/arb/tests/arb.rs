//! What piglit's parser tests leave out: messages, limits, counts, and texts that are cut or damaged.

use tepui_arb::{Error, LIMITS, Program, assemble};
use tepui_ir::Stage;

const VERTEX: &str = "!!ARBvp1.0 # caf\u{e9}
ATTRIB position = vertex.position; ADDRESS a; TEMP t; ALIAS u = t;
PARAM table[] = { state.matrix.mvp.invtrans.row[1..2], program.env[0..3], {1, -2.5e1}, .5 };
ARL a.x, position.w; LIT u, -table[a.x - 3].wzyx; SWZ result.color.back.secondary.xz, t, -1, 0, -y, w;
LOG result.texcoord[7], state.light[2].spot.direction.x; END";

const FRAGMENT: &str = "!!ARBfp1.0 OPTION ARB_fog_exp; OPTION ARB_fragment_program_shadow;
TEMP a, b; TEX a, fragment.texcoord[1], texture[3], SHADOWRECT; TXP b, fragment.position, texture, 1D;
TXB_SAT a, b, texture[1], CUBE; KIL -b.r; LRP result.color.rg, a, b, state.texenv[1].color; END";

fn fragment(text: &str) -> Result<Program, Error> {
    assemble(Stage::Fragment, text.as_bytes(), 16)
}

#[test]
fn resources_are_counted() {
    let counts = fragment(FRAGMENT).unwrap().counts;
    assert_eq!((counts.alu_instructions, counts.texture_instructions, counts.indirections), (1, 4, 2));
    assert_eq!((counts.temporaries, counts.parameters, counts.attributes), (2, 1, 2));
}

#[test]
fn errors_say_where_and_why() {
    for (body, message) in [
        ("\r\nMOV result.color.yx, 1;", "2:18: expected components in their order, and found `yx`"),
        ("\r\rTEMP t,;", "3:8: expected a name that is not yet in use, and found `;`"),
        ("\nTEMP t\0", "2:7: expected `;`, and found `\\x00`"),
        ("\nTEMP t; TEX t, t, texture[16], 2D;", "2:27: expected a whole number below 16, and found `16`"),
        ("\nTEMP t;", "2:8: expected an instruction, a declaration or END, and found the end of the text"),
    ] {
        assert_eq!(fragment(&format!("!!ARBfp1.0{body}")).unwrap_err().message, message);
    }
}

#[test]
fn the_limit_is_exact() {
    let text = |count| format!("!!ARBfp1.0 TEMP t; {} END", "MOV t, t;".repeat(count));
    assert!(fragment(&text(LIMITS.instructions)).is_ok());
    let long = text(LIMITS.instructions + 1);
    assert_eq!(fragment(&long).unwrap_err().position, long.len());
}

#[test]
fn what_would_fill_memory_is_refused_by_name() {
    let arrays: String = (0..100).map(|number| format!("PARAM a{number}[] = {{ program.local[0..1023] }};")).collect();
    for (body, limit) in [(arrays, "65536 elements in arrays"), (" ".repeat(1 << 24), "16777216 bytes of text")] {
        assert!(fragment(&format!("!!ARBfp1.0 {body} END")).unwrap_err().message.ends_with(limit));
    }
}

#[test]
fn a_text_saved_on_windows_gives_the_same_program() {
    let saved = format!("\u{feff}{}", FRAGMENT.replace('\n', "\r\n"));
    assert_eq!(
        fragment(&saved).unwrap().shader.module.to_string(),
        fragment(FRAGMENT).unwrap().shader.module.to_string()
    );
}

#[test]
fn damage_gives_an_error_or_valid_ir() {
    for (stage, text) in [(Stage::Vertex, VERTEX.as_bytes()), (Stage::Fragment, FRAGMENT.as_bytes())] {
        assemble(stage, text, 16).unwrap();
        for at in 0..text.len() {
            assert!(assemble(stage, &text[..at], 16).is_err());
            for byte in *b" .9[x-\xff" {
                let mut damaged = text.to_vec();
                damaged[at] = byte;
                match assemble(stage, &damaged, 16) {
                    Ok(program) => tepui_ir::validate(&program.shader.module).unwrap(),
                    Err(error) => assert!(error.position <= text.len()),
                }
            }
        }
    }
}
