//! No text can crash the compiler, or take more than its limits allow.

use tepui_glsl::{LinkOptions, Profile, Stage};

use crate::{compile, es3, link, link_desktop};

/// What `docs/glsl.md` promises for a release build. Debug frames are far larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 4 << 20 } else { 256 << 10 };

/// The log of a fragment shader, which is empty if it links.
fn log_of(fragment: &str) -> String {
    let fragment = es3(&format!("uniform int u; out int o; int f(int x) {{ return x; }}\n{fragment}"));
    let build = move || link(&es3("void main() {}"), &fragment).err().map_or(String::new(), |failure| failure.log);
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(build).unwrap().join().unwrap()
}

#[test]
fn nesting_works_up_to_a_named_limit() {
    let expressions = [
        ("(", ")"),
        ("- ", ""),
        ("f(", ")"),
        ("int(", ")"),
        ("abs(", ")"),
        ("o = ", ""),
        ("u + (", ")"),
        ("a[", "]"),
        ("u > 0 ? 1 : ", ""),
        ("ivec2(", ").x"),
        ("M(", ")"),
        ("int[", "](1).length()"),
    ];
    let statements = [
        ("{", "}"),
        ("if (u > 0) {", "}"),
        ("for (;;) {", "}"),
        ("do ", "while (u > 0);"),
        ("switch (u) { default: ", "}"),
    ];
    let shapes = expressions
        .map(|(open, close)| ("o = ", open, "1", close, ";"))
        .into_iter()
        .chain(statements.map(|(open, close)| ("", open, "o++;", close, "")))
        .chain([("ivec2(u)", "", "", ".yx", ";"), ("\n#if ", "(", "1", ")", "\n#endif\n")]);
    for (before, open, core, close, after) in shapes {
        for depth in [50, 62, 98, 118, 126, 196, 20_000] {
            let (open, close) = (open.repeat(depth), close.repeat(depth));
            let log =
                log_of(&format!("#define M(x) x\nvoid main() {{ int a[2]; {before}{open}{core}{close}{after} }}"));
            let (works, refused) = (log.is_empty(), log.contains("over the limit of") && log.len() < 2000);
            assert!(
                if depth == 50 { works } else { refused || works && depth < 20_000 },
                "{depth} of {open:.20}: {log}"
            );
        }
    }
}

#[test]
fn long_chains_are_not_nesting() {
    for link in [" + u", ", u", " * 1 - f(u)"] {
        assert_eq!(log_of(&format!("void main() {{ o = u{}; }}", link.repeat(5000))), "");
    }
    assert_eq!(log_of(&format!("void main() {{ if (u > 0{}) o = 1; }}", " && u > 1 || u < 9".repeat(5000))), "");
    assert_eq!(log_of(&format!("void main() {{ {} o = 2; }}", "if (u > 0) o = 1; else ".repeat(5000))), "");
    assert_eq!(log_of(&format!("{}{}void main() {{}}", "#if 1\n".repeat(5000), "#endif\n".repeat(5000))), "");
}

#[test]
fn explosions_are_refused_by_name() {
    let tower = |height: usize, floor: &str| -> String {
        (1..=height).map(|n| floor.replace('@', &n.to_string()).replace('~', &(n - 1).to_string())).collect()
    };
    let cases = [
        (format!("#define M0\n{}M60", tower(60, "#define M@ M~ M~\n")), "macro expansion"),
        (
            format!("void f0() {{ o++; }} {} void main() {{ f40(); }}", tower(40, "void f@() { f~(); f~(); }")),
            "scalar operations",
        ),
        (format!("void f0() {{}} {}", tower(5000, "void f@() { f~(); }")), "function calls"),
        (format!("struct S0 {{ int a; }}; {}", tower(30, "struct S@ { S~ a, b; };")), "scalars in one type"),
        (format!("struct S0 {{ int a; }}; {}", tower(5000, "struct S@ { S~ a; };")), "structures and arrays"),
        (format!("uniform mat4 m; void main() {{ {} }}", "inverse(m);".repeat(5000)), "scalar operations"),
        (format!("void main() {{ {} }}", "transpose(mat4(1));".repeat(9000)), "constant expressions"),
        (format!("float x = 0.{};", "1".repeat(2000)), "characters in a name or a number"),
        ("mat4 a[0x7fffffff];".into(), "scalars in one type"),
        ("void main() { int a[1000000]; o = a[u]; }".into(), "variables"),
        (format!("int {};", "a".repeat(1025)), "characters in a name"),
        (" ".repeat(1 << 24), "bytes of source"),
    ];
    for (text, limit) in cases {
        let log = log_of(&text);
        assert!(log.contains("over the limit of") && log.contains(limit), "{limit}: {log}");
    }
}

#[test]
fn files_as_editors_save_them_compile_as_clean_ones() {
    let clean = "#version 300 es\n// a\n#define A \\\n 2\nout int o; /* b */\nvoid main() { o = A + __LINE__; }\n";
    let ir = |text: &[u8]| {
        let units = [&compile(Stage::Vertex, es3("void main() {}")).unwrap(), &compile(Stage::Fragment, text).unwrap()];
        tepui_glsl::link(&units, &Default::default()).unwrap().fragment.as_ref().unwrap().module.to_string()
    };
    let noisy: Vec<u8> =
        clean.bytes().flat_map(|byte| if byte == b'b' { b"\0\xff\xe9\x1a'\"".to_vec() } else { vec![byte] }).collect();
    for text in
        [clean.replace('\n', "\r\n").into(), clean.replace('\n', "\r").into(), format!("\u{feff}{clean}").into(), noisy]
    {
        assert_eq!(ir(&text), ir(clean.as_bytes()));
    }
}

/// With a word or two removed, or replaced.
fn mutate(seed: &str, random: &mut fastrand::Rng) -> String {
    let words: Vec<&str> = seed.split(' ').filter(|word| !word.is_empty()).collect();
    let extra =
        ["\0", "é", "\\\n", "/*", "//", "#line", "void", "0", "-", "\u{202e}", "\t", "gl_FragCoord", "return ;"];
    let is_name = |word: &str| word.starts_with(|first: char| first.is_alphanumeric());
    let mut mutant = words.clone();
    for _ in 0..random.usize(1..3) {
        let at = random.usize(..mutant.len());
        mutant[at] = match random.u8(..8) {
            0 => "",
            1 => random.choice(extra).unwrap(),
            _ => std::iter::repeat_with(|| words[random.usize(..words.len())])
                .find(|word| is_name(word) == is_name(mutant[at]))
                .unwrap(),
        };
    }
    mutant.join(" ")
}

#[test]
fn mutated_shaders_fail_cleanly_or_give_valid_ir() {
    let seed = "\n #define M( a , b ) ( a + b ) \n #if defined M && 1 < 2 \n
        struct S { float f [ 2 ] ; bool b ; ivec2 i ; } ; uniform S s [ 2 ] ; uniform sampler2D t ; uniform B { mat2 m ; } k ; \n #endif \n
        const vec2 c [ ] = vec2 [ ] ( vec2 ( 1 ) , vec2 ( 2.0 , 3u ) ) ; out vec4 o ; float g = 1.0 ;
        float h ( inout S a , out vec2 v , int n ) { a . i [ n ] ++ ; v = c [ n ] ; if ( a . b ) return g ; return a . f [ n ] ; }
        void main ( ) { S a = s [ 1 ] ; vec2 v ; int n = a . f . length ( ) ;
        for ( int i = 0 ; i < n ; i ++ ) { switch ( i ) { case 0 : continue ; default : g += h ( a , v , i ) ; break ; } }
        do { v . yx *= k . m ; if ( a == s [ n ] || v . x > g ) discard ; else n -- ; } while ( n > 0 ) ;
        o = texture ( t , v ) * ( a . b ? M( g , 1.0 ) : modf ( g , v . y ) ) ; }";
    let (mut random, mut linked) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        match link(&es3("void main() {}"), &es3(&mutate(seed, &mut random))) {
            Ok(_) => linked += 1,
            Err(failure) => assert!(failure.log.starts_with("error: ") && !failure.log.contains('\0'), "{failure}"),
        }
    }
    assert!(linked > 30, "only {linked} mutants reached the linker");
}

#[test]
fn mutated_desktop_programs_fail_cleanly_or_give_valid_ir() {
    let seeds = [
        (
            Stage::Vertex,
            "struct S { float f [ 2 ] ; } ; in vec2 a [ 2 ] ; uniform float u [ ] ; uniform int n = 1 ; float g = u [ 1 ] ;
            out B { vec4 c ; float d [ ] ; S s ; } b ; S f ( S s , out int i ) ;
            void main ( ) { b . d [ 1 ] = g ; b . s = f ( S ( float [ ] ( 1 , 2 ) ) , b . c . x ) ; gl_Position = ftransform ( ) ;
            gl_TexCoord [ 1 ] = gl_LightSource [ n ] . position ; gl_ClipDistance [ 2 ] = a [ n ] . x ; }",
        ),
        (
            Stage::Vertex,
            "struct S { float f [ 2 ] ; } ; uniform float u [ 3 ] ; uniform int n ; float g ; out vec4 gl_TexCoord [ 2 ] ;
            S f ( S s , out int i ) { precise float p = g * u [ n ] + 1 ; i = n ; s . f [ i ] = frexp ( p , i ) ; return s ; }",
        ),
        (
            Stage::Geometry,
            "struct S { float f [ 2 ] ; } ; in B { vec4 c ; float d [ ] ; S s ; } b [ ] ; out C { vec2 v [ 2 ] ; } o [ 2 ] ;
            void e ( ) { o [ 1 ] . v [ 0 ] = b [ 1 ] . c . xy * b [ 0 ] . d [ 1 ] ; EmitStreamVertex ( 0 ) ; }
            layout ( lines , invocations = 2 ) in ; layout ( points , max_vertices = 2 ) out ; layout ( stream = 1 ) out int x ;
            void main ( ) { for ( int i = 0 ; i < gl_in . length ( ) ; i ++ ) { gl_Position = gl_in [ i ] . gl_Position ;
            gl_ClipDistance [ 0 ] = gl_in [ i ] . gl_ClipDistance [ 2 ] ; gl_TexCoord [ 0 ] = gl_in [ i ] . gl_TexCoord [ 1 ] ;
            gl_Layer = x = gl_PrimitiveID = gl_PrimitiveIDIn + gl_InvocationID ; e ( ) ; } EndPrimitive ( ) ; }",
        ),
        (
            Stage::Fragment,
            "in C { vec2 v [ 2 ] ; } o [ 2 ] ; layout ( origin_upper_left ) in vec4 gl_FragCoord ; out vec4 c [ ] ;
            uniform U { int i ; float w [ ] ; } k [ 2 ] ; uniform sampler1DArray t [ 2 ] ; uniform sampler2DRectShadow r ;
            vec2 f ( int i ) { return interpolateAtSample ( o [ i ] . v [ 1 ] , i ) + interpolateAtCentroid ( o [ 0 ] . v [ i ] ) ; }
            void main ( ) { int i = k [ gl_PrimitiveID ] . i ; vec2 p = f ( i ) * k [ 1 ] . w [ 1 ] * gl_ClipDistance [ 0 ] ;
            c [ 0 ] = textureGradOffset ( t [ i ] , p , 1 , 2 , 1 ) + interpolateAtOffset ( gl_TexCoord [ 0 ] , gl_FragCoord . xy ) ;
            c [ 1 ] = textureGatherOffset ( r , p , 1 , textureSize ( r ) ) + shadow2DRect ( r , p . xyx ) ; }",
        ),
    ];
    let options = LinkOptions { captured_varyings: &["C[1].v".into()], ..Default::default() };
    let link = |sources: &[(Stage, String)]| {
        let header = "#version 150 compatibility\n#extension GL_ARB_gpu_shader5 : require\n";
        let sources: Vec<_> = sources.iter().map(|(stage, text)| (*stage, format!("{header}{text}"))).collect();
        link_desktop(Profile::Compatibility, &sources, &options)
    };
    let seeds = seeds.map(|(stage, text)| (stage, text.to_owned()));
    link(&seeds).unwrap_or_else(|failure| panic!("{failure}"));
    let (mut random, mut linked) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..4000 {
        let mut mutant = seeds.clone();
        let (_, text) = &mut mutant[round % seeds.len()];
        *text = mutate(text, &mut random);
        linked += usize::from(link(&mutant).is_ok());
    }
    assert!(linked > 40, "only {linked} mutants linked");
}
