//! What the preprocessor does for C alone.

use tepui_syntax::{Dialect, Host, Preprocessor, Source};

struct Files(Vec<String>);

impl Host for Files {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let text = match path {
            "lib/once.h" | "lib/../lib/once.h" => "#pragma once\nonce __FILE__",
            "lib/outer.h" => "#include \"../lib/once.h\"\nouter __LINE__",
            "open.h" => "#define F(x) [x]\nF",
            _ => return None,
        };
        Some(text.into())
    }

    fn folders(&self) -> &[String] {
        &self.0
    }

    fn predefined(&self, name: &str) -> Option<&'static str> {
        (name == "GIVEN").then_some(" (1 + 2)")
    }

    fn has(&self, name: &str) -> bool {
        name == "packed"
    }
}

/// The tokens with a space between them, then the pragmas and the warnings; or the error.
fn run(text: &str) -> String {
    let (source, mut files) = (Source::named("main.c", text.as_bytes()).unwrap(), Files(vec!["lib".into()]));
    let dialect = Dialect { own_directives: &["pragma"], ..Dialect::default() };
    let text = match Preprocessor::for_c(&source, "#define OPTION 7\n", &mut files).unwrap().run(dialect) {
        Ok(text) => text,
        Err(error) => return error.message,
    };
    let tokens = text.tokens.iter().chain(text.directives.iter().flat_map(|pragma| &pragma.operands));
    let words = tokens.map(|token| text.symbols.spell(token.kind)).filter(|word| !word.is_empty());
    words.chain(text.warnings.iter().map(|warning| (&warning.message).into())).collect::<Vec<_>>().join(" ")
}

fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(run(text), *expected, "{text}");
    }
}

#[test]
fn tokens() {
    check(&[
        (r#"a->b... "x//\"" '\'' 0x1p-3 $é <:%>"#, r#"a -> b ... "x//\"" '\'' 0x1p-3 $é [ }"#),
        ("#if 0\ndon't /* end\n#else\na\n#endif b", "a unexpected `b` in this directive"),
        ("#if 0\nplain\n/*\n#else\n*/\n  #else\na\n#endif", "a"),
    ]);
}

#[test]
fn pasting_and_spelling() {
    check(&[
        ("#define J(a, b, c) a ## b ## c\nJ(x, 1, y) J(, -, >) J(p q,, r s) J(,,)", "x1y -> p qr s"),
        ("#define J(a, b) a ## b\n#define K(a, b) J(a, b)\nJ(OPTION, 1) K(OPTION, 1) J(OPT, ION)", "OPTION1 71 7"),
        ("#define S(x) #x\nS( a  +\nb\"\\n\" ) S() S(OPTION)", r#""a + b\"\\n\"" "" "OPTION""#),
        ("#define S(x) #x\n#define T(x) S(x)\nT(a/OPTION.h GIVEN)", r#""a/7.h (1 + 2)""#),
        ("#define V(a, ...) f(a, ## __VA_ARGS__) #__VA_ARGS__\nV(1) V(1, 2,3)", r#"f ( 1 ) "" f ( 1 , 2 , 3 ) "2,3""#),
        ("#define V(rest...) [rest]\nV() V((a, b), c)", "[ ] [ ( a , b ) , c ]"),
        ("#define A ## x", "`##` cannot be at either end of a macro"),
        ("#define A(x) # y", "`#` needs a parameter"),
    ]);
}

#[test]
fn conditions() {
    let holding = [
        "-1 > 0u && -1 < 0L && 0xffffffffffffffff / 2 > 0 && -4 >> 1u == -2",
        "(0 ? 1 / 0 : 'a') == 97 && (1 ? -1 : 0u) > 0 && !UNKNOWN",
        "HAS && GIVEN == 3 && defined __has_include",
        "__has_include(<once.h>) && !__has_include(\"no.h\") && __has_attribute(packed) && !__has_builtin(x)",
    ];
    for condition in holding {
        assert_eq!(run(&format!("#define HAS defined(OPTION)\n#if {condition}\nyes\n#endif")), "yes", "{condition}");
    }
}

#[test]
fn headers() {
    check(&[
        ("#include <once.h>\n#include \"lib/outer.h\"\n__FILE__ __LINE__", r#"once "lib/once.h" outer 2 "main.c" 3"#),
        ("#define S(x) #x\n#include S(open.h)\n(1)", "[ 1 ]"),
        ("#define H <lib/once.h>\n#include H", r#"once "lib/once.h""#),
        ("#include <no.h>", "the header `no.h` was not found"),
    ]);
}

#[test]
fn other_directives() {
    check(&[
        ("#line 10 \"a.c\"\n__LINE__ __FILE__\n# 5 \"b.c\" 2\n__LINE__ __FILE__", r#"10 "a.c" 5 "b.c""#),
        ("#define P(x) _Pragma(#x)\na P(unroll 4) b __COUNTER__ __COUNTER__", "a b 0 1 unroll 4"),
        ("#undef GIVEN\nGIVEN\n#define OPTION 8\nOPTION", "GIVEN 8 the macro `OPTION` already has another definition"),
    ]);
}
