//! `printf`, against C's.

use crate::rig::{built, run, run_c};

fn printed(body: &str, items: u32, room: usize) -> String {
    let program = built(&format!("kernel void k() {{ {body} }}"), "");
    assert_eq!(program.kernels[0].print_binding, Some(0));
    String::from_utf8(program.printed(&run(&program.kernels[0], items, &[], room))).unwrap()
}

#[test]
fn scalars_print_as_in_c() {
    let mut body = String::new();
    let mut add = |formats: &str, values: &[&str]| {
        for value in values {
            let args = format!(", {value}").repeat(formats.matches('%').count());
            body += &format!("printf(\"{formats}\\n\"{args});\n");
        }
    };
    add("%d|%+5i|%-5u|%05d|% .3d|%.0d|%#x|%#8.3X|%#o|%hhd|%hu|%08.3d", &["0", "-42", "70000"]);
    add("%ld|%lu|%lx", &["-1L", "1L << 40"]);
    let reals = ["0.0", "-0.0", "1.5f", "2.5", "0.1", "-123456.789", "9.9999999e-5", "1e6", "1e300", "5e-324", "1e999"];
    add("%f|%.0f|%#.0f|%+012.3f|%e|%-12.1E|%g|%#g|%.0g|%.10G|%a|%.2a|%.0A|%020a", &reals);
    add("%s|%8s|%-8.2s|", &["\"text\"", "\"\""]);
    add("%c|%3c|", &["'x'"]);
    body += "printf(\"%%|%*d|%.*f\\n\", -4, 1, 2, 0.125);";
    let expected = run_c(&format!("#include <stdio.h>\nint main() {{ {body} }}"));
    assert_eq!(printed(&body, 1, 1 << 16).lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn vectors_print_with_commas() {
    let body =
        r#"printf("%#v4hhx %5.1v2hlf %v3ld %v2hf", (char4)(-1, 0, 1, 2), (float2)(1, 2), (long3)-3, (half2)0.5f);"#;
    assert_eq!(printed(body, 1, 256), "0xff,0,0x1,0x2   1.0,  2.0 -3,-3,-3 0.500000,0.500000");
}

#[test]
fn strings_need_not_be_literals() {
    let body = r#"char own[] = "a?"; own[1] = '0' + get_local_id(0); printf(get_local_id(0) ? "[%s]" : "%s", own);"#;
    assert_eq!(printed(body, 3, 256), "a0[a1][a2]");
}

#[test]
fn a_full_buffer_drops_whole_records() {
    let body = r#"for (int i = 0; i < 9; i++) if (printf("%d ", i) != 0) printf("never");"#;
    assert_eq!(printed(body, 1, 4 + 3 * 8 + 5), "0 1 2 ");
}

#[test]
fn garbage_in_the_buffer_does_no_harm() {
    let source =
        r#"kernel void k(constant char *s) { printf(s, s, 1.0, 2); printf("%*.*f%v4hld%", 1, 2, 3.0, (int4)1); }"#;
    let (program, mut random) = (built(source, ""), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let noise = (0..60).map(|_| random.choice(*b"%%*.9-#vhlsfgaxc\0\0\xff").unwrap()).collect::<Vec<u8>>();
        let buffer = [&[255, 0, 0, 0, random.u8(..4), 0, 0, 0], &noise[..]].concat();
        assert!(program.printed(&buffer[..random.usize(..=buffer.len())]).len() < 1 << 20);
    }
}
