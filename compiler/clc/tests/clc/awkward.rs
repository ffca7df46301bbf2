//! No text crashes the compiler, even on a small stack.

use crate::language::{PROGRAMS, whole};
use crate::rig::{build, built, seeds, unit, words};

const STACK: usize = 768 << 10;

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK).spawn(work).unwrap().join().unwrap();
}

fn in_kernel(body: &str) -> String {
    format!(
        "typedef struct s {{ global struct s *next; int a; }} s; int f(int x) {{ return x; }}
         kernel void k(global int *p) {{ int n = *p; global s *q = (global s *)p; {body}; }}"
    )
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn nesting_builds_up_to_a_limit_that_the_error_names() {
    const NESTS: &[[&str; 4]] = &[
        ["n = ", "(", "1", ")"],
        ["n = ", "n + (", "n", ")"],
        ["n = ", "- ", "n", ""],
        ["n = ", "(int)", "n", ""],
        ["n = ", "f(", "n", ")"],
        ["n = ", "abs(", "n", ")"],
        ["n = ", "get_local_id(", "n", ")"],
        ["n = ", "p[", "n", "]"],
        ["n = ", "n ? 1 : ", "n", ""],
        ["n = ", "n && (", "n", ")"],
        ["n = ", "({ ", "n", "; })"],
        ["n = ", "(int){", "n", "}"],
        ["n = ", "(int2)(1, ", "n", ").x"],
        ["n = ", "sizeof(int[", "1", "])"],
        ["n = ", "sizeof(struct { int a[", "1", "]; })"],
        ["n = ", "sizeof(enum { E = ", "1", "})"],
        ["n = ", "", "0", "[p]"],
        ["", "n += ", "1", ""],
        ["", "{", "", "}"],
        ["", "if (n) ", "n++", ""],
        ["", "for (;n;) ", "break", ""],
        ["", "switch (n) case 1: ", "n++", ""],
        ["", "for (int i = ({", "1", ";});;) break; 1"],
        ["", "typeof(", "n", ")"],
        ["int ", "(", "x", ")"],
        ["int ", "*", "x", ""],
        ["int x", "", "", "[1]"],
        ["int x = ", "{", "1", "}"],
        ["", "struct { ", "int", " a; }"],
        ["", "void g(", "int", ")"],
        ["\n#define F(x) x\n", "F(", "n", ")"],
        ["\n#if ", "1 ? 1 : ", "1\n#endif\n", ""],
    ];
    on_small_stack(|| {
        for [start, open, middle, close] in NESTS {
            let attempt =
                |depth| build(&in_kernel(&[start, &*open.repeat(depth), middle, &close.repeat(depth)].concat()), "");
            for depth in [40, 60, 80, 120, 250] {
                drop(attempt(depth));
            }
            let log = attempt(5000).err().unwrap_or_else(|| panic!("5000 of {open}{close} build"));
            assert!(log.contains("over the limit of"), "{open}{close}: {log}");
        }
    });
}

#[test]
fn long_chains_build() {
    on_small_stack(|| {
        let chains = [
            format!("n = 0{}", " + n".repeat(50_000)),
            format!("n = n{}", " && n || n, n".repeat(5000)),
            format!("q = q{}", "->next++".repeat(10_000)),
            numbered(10_000, |at| format!("if (n == {at}) n++; else ")),
            numbered(10_000, |at| format!("if (n == {at}) goto l{}; l{at}: n++;", at * 7919 % 10_000)),
            format!("switch (n) {{ {} }}", numbered(10_000, |at| format!("case {at}: n++; break;"))),
        ];
        for chain in chains {
            assert_eq!(built(&in_kernel(&chain), "").kernels.len(), 1);
        }
    });
}

#[test]
fn long_chains_stay_shallow_enough_to_run() {
    let arms = numbered(300, |at| format!("if (n + 299 == {at}) p[1] = {at}; else "));
    let cases = numbered(300, |at| format!("case {at}: p[2] += {at};"));
    let source = in_kernel(&format!("{arms}; switch (n + 298) {{ {cases} }} p[3] = 1{}", " && !n".repeat(300)));
    assert_eq!(words(&built(&source, "").kernels[0], 1, 4), [0, 299, 597, 1]);
}

#[test]
fn a_loop_with_many_exits_and_many_variables_runs() {
    let variables = numbered(1000, |at| format!("int a{at} = 0;"));
    let steps = numbered(1000, |at| format!("if (n == {at} + 5000) break; a{at} += {at};"));
    let sum = numbered(1000, |at| format!(" + a{at}"));
    let source = in_kernel(&format!("{variables} for (n += 6000;; n = 5002) {{ {steps} }} p[1] = 0{sum}"));
    assert_eq!(words(&built(&source, "").kernels[0], 1, 2), [0, 999 * 1000 / 2 + 1]);
}

#[test]
fn explosions_are_refused() {
    on_small_stack(|| {
        let calls = numbered(5000, |at| format!("int f{}(int x) {{ return f{at}(x) + f{at}(x + 1); }}", at + 1));
        let sources = [
            format!("int f0(int x) {{ return x; }} {calls} kernel void k(global int *p) {{ *p = f5000(*p); }}"),
            numbered(60, |at| format!("#define M{} M{at} M{at}\n", at + 1)) + "#define M0\nM60",
            format!("#define S(x) #x\n#define T(x) S(x)\n{}\"\"{}", "T(".repeat(60), ")".repeat(60)),
            "typedef int t0[2];".to_owned() + &numbered(60, |at| format!("typedef t{at} t{}[2];", at + 1)),
            in_kernel(&format!("struct {{ char a[500]; }} x, y; {}", "x = y;".repeat(100_000))),
            format!("#define S \"{}\"\n{}", "a".repeat(1 << 20), "#if __has_include(S)\n#endif\n".repeat(100_000)),
            format!("#line 1 \"{}\"\n{}", "a".repeat(1 << 20), "__FILE__ ".repeat(100_000)),
            "constant char huge[2000000000] = {1};".into(),
            "constant char huge[] = {[0 ... 2000000000] = 1};".into(),
        ];
        for source in sources {
            let log = build(&source, "").err().unwrap();
            assert!(log.contains("over the limit of"), "{log}");
        }
        let endless = [("a.h", "#include \"a.h\"")];
        assert!(unit(endless[0].1, "", &endless).err().unwrap().log.contains("over the limit of"));
    });
}

#[test]
fn mutated_programs_build_or_get_a_located_error() {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let texts = PROGRAMS.map(|(_, text)| whole(text).chars().collect::<Vec<char>>());
    let programs = texts.each_ref().map(|text| text.chunk_by(|&a, &b| is_word(a) && is_word(b)).collect::<Vec<_>>());
    for seed in seeds(0..3000) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pieces = random.choice(&programs).unwrap().clone();
        for _ in 0..random.u32(1..3) {
            let (at, donor) =
                (random.usize(..pieces.len()), if random.bool() { &pieces } else { random.choice(&programs).unwrap() });
            // A word for a word, or a mark for a mark, most often gives a program that goes far.
            let alike = |piece: &&[char]| is_word(piece[0]) == is_word(pieces[at][0]) && piece[0] != ' ';
            let from = random.usize(..donor.len());
            let graft: Vec<&[char]> = match random.u32(..4) {
                0 => donor[from..].iter().copied().take(random.usize(..6)).collect(),
                _ => donor[from..].iter().copied().filter(alike).take(1).collect(),
            };
            pieces.splice(at..=at, graft);
        }
        let source: String = pieces.concat().into_iter().collect();
        let result = std::panic::catch_unwind(|| build(&source, "-cl-std=CL3.0").err());
        let log = result.unwrap_or_else(|_| panic!("seed {seed}:\n{source}"));
        assert!(log.is_none_or(|log| log.contains("--> ")), "seed {seed}");
    }
}
