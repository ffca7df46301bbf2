//! The preprocessor, through its public interface.

use tepui_syntax::{Dialect, Preprocessor, Source};

const STRICT: Dialect = Dialect {
    own_directives: &["pragma"],
    reserved_prefix: Some("GL_"),
    undefined_is_error: true,
    continued_comments: true,
    pasting: false,
    long_tokens: false,
};

/// The tokens with a space between them, or the error.
fn run(strings: &[&str], dialect: Dialect) -> Result<String, String> {
    let source = Source::new(&strings.iter().map(|string| string.as_bytes()).collect::<Vec<_>>()).unwrap();
    let text = Preprocessor::new(&source).run(dialect).map_err(|error| error.message)?;
    Ok(text.tokens.iter().map(|token| text.symbols.spell(token.kind)).collect::<Vec<_>>().join(" ").trim_end().into())
}

#[test]
fn expansion() {
    let cases = [
        ("a+++b<<=1.5e-3 0xE+1 .5", "a ++ + b <<= 1.5e-3 0xE + 1 .5"),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define F(x, y) y x\nF((1, 2), F(3,\n4)) F", "4 3 ( 1 , 2 ) F"),
        ("#define F (x)\n#define G() 1\n#define H(x) [x]\nF G() H()", "( x ) 1 [ ]"),
        ("#define F(x) x\n#define G F\nG(1) F(F)(2)", "1 F ( 2 )"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define N 1 + N\n#define F(x) x\nF(F(N))", "1 + N"),
        ("#define A 1 +/**/2\n#define A  1 + 2\n#undef A\n#define A 3\nA", "3"),
        ("#def\\\nine A /*\n*/ 1\nA // \\\n2", "1"),
        ("#if 0\n#junk '\n#if (\n#else x\n#endif\n#elif 2 * 3 - 1 == 5\na\n#elif 1 / 0\nb\n#else\nc\n#endif", "a"),
        ("#if 1 || UNKNOWN / 0\na\n#endif\n#if defined(A) && A || !defined B\nb\n#endif", "a b"),
        ("__LINE__\n#line 2 * 5 3\n__LINE__ __FILE__\n__LINE__", "1 10 3 11"),
        ("#\n#pragma anything ' at all\na", "a"),
    ];
    for (text, expected) in cases {
        assert_eq!(run(&[text], STRICT).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn errors() {
    let cases = [
        ("/* a", "never ends"),
        ("#if 1", "no `#endif`"),
        ("#endif", "no `#if`"),
        ("#if 1\n#else\n#elif 1\n#endif", "only `#endif`"),
        ("#if 1 2\n#endif", "unexpected `2`"),
        ("#if 1.0\n#endif", "not an integer"),
        ("#if 1 % 0\n#endif", "division by zero"),
        ("#if A\n#endif", "not defined"),
        ("#define A 1+2\n#define A 1 + 2", "another definition"),
        ("#define F(a, a)", "two parameters"),
        ("#define F(a,) a", "expected names"),
        ("#define F(a) a\nF(1, 2)", "takes 1"),
        ("#define F(a) a\nF(1", "no `)`"),
        ("#define GL_A", "reserved"),
        ("#undef __LINE__", "predefined"),
        ("#error too  old", "#error too  old"),
        ("#include <a>", "no directive"),
    ];
    for (text, expected) in cases {
        let result = run(&[text], STRICT);
        assert!(result.as_ref().is_err_and(|message| message.contains(expected)), "{text}: {result:?}");
    }
}

#[test]
fn strings_join_and_number_their_own_lines() {
    let strings = ["\u{feff}a", "b\r", "", "\n__LINE__\r__LINE__ __FILE__"];
    assert_eq!(run(&strings, STRICT).as_deref(), Ok("ab 1 2 3"));
}

#[test]
fn a_lax_dialect() {
    assert_eq!(run(&["#if !A\n#define GL_A 1 // \\\nGL_A\n#endif"], Dialect::default()).as_deref(), Ok("1"));
}
