//! Seeded random programs, full of jumps and mixed integer types, against gcc.

use fastrand::Rng;

use crate::rig::{built, run_c, seeds, words};

const ITEMS: u32 = 24;
const LABELS: usize = 6;
const TYPES: [&str; 8] =
    ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"];

struct Writer {
    random: Rng,
    /// How many have been defined.
    labels: usize,
    uses_gotos: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    in_loop: bool,
    can_break: bool,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn place(&mut self) -> String {
        match self.random.u32(..8) {
            0 => format!("list[h % 4].{}", self.pick(&["a", "b"])),
            _ => format!("v{}", self.random.usize(..TYPES.len())),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 {
            return if self.random.u32(..4) == 0 { self.random.i32(-9..300).to_string() } else { self.place() };
        }
        let (a, b) = (self.expression(depth - 1), self.expression(depth - 1));
        match self.random.u32(..8) {
            0 => format!("({}) {} {a}", self.pick(&TYPES), self.pick(&["-", "~", "!", "+"])),
            1 => format!("({a} {} (({b} & 15) + 1))", self.pick(&["/", "%", "<<", ">>"])),
            2 => format!("({a} & 1 ? {b} : {})", self.expression(0)),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"])),
        }
    }

    /// It changes the hash, so that evaluating it once too often shows.
    fn condition(&mut self) -> String {
        format!("(h = h * 69069 + 1) >> 20 & {}", self.pick(&["1", "3", "1 ^ 1"]))
    }

    fn block(&mut self, context: Context, cases: &mut Vec<String>) -> String {
        let inner = Context { depth: context.depth + 1, ..context };
        format!("{{\n{}}}", (0..self.random.u32(1..5)).map(|_| self.statement(inner, cases)).collect::<String>())
    }

    /// `cases` are the labels that the nearest `switch` has yet to place.
    fn statement(&mut self, context: Context, cases: &mut Vec<String>) -> String {
        let mut text = String::new();
        if self.uses_gotos && self.labels < LABELS && self.random.u32(..7) == 0 {
            text += &format!("l{}: ", self.labels);
            self.labels += 1;
        }
        while self.random.u32(..3) == 0
            && let Some(case) = cases.pop()
        {
            text += &case;
        }
        let repeated = Context { in_loop: true, can_break: true, ..context };
        let guard = if self.random.u32(..4) == 0 { String::new() } else { format!("if ({}) ", self.condition()) };
        text += &match self.random.u32(if context.depth < 4 { 0 } else { 6 }..15) {
            0 => format!("if ({}) {}", self.condition(), self.block(context, cases)),
            1 => {
                let arms = if self.random.u32(..12) == 0 { 9 } else { self.random.u32(1..3) };
                let shallow = Context { depth: context.depth + arms / 3, ..context };
                let arms: String = (0..arms)
                    .map(|_| format!("if ({}) {} else ", self.condition(), self.block(shallow, cases)))
                    .collect();
                arms + &self.block(context, cases)
            }
            2 => format!("for (h ^= 5; --fuel > 0 && {}; h += 3) {}", self.condition(), self.block(repeated, cases)),
            3 => format!("do {} while (--fuel > 0 && {});", self.block(repeated, cases), self.condition()),
            4 | 5 => self.switch(context),
            6 | 7 if self.uses_gotos => {
                format!("if (--fuel > 0 && {}) goto l{};", self.condition(), self.random.usize(..LABELS))
            }
            8 if self.uses_gotos && self.labels < LABELS => {
                format!("{guard}goto l{};", self.random.usize(self.labels..LABELS))
            }
            9 if context.can_break => format!("{guard}break;"),
            10 if context.in_loop => format!("{guard}continue;"),
            11 if context.depth > 1 && self.random.bool() => format!("{guard}return h;"),
            _ => {
                let (place, op) = (self.place(), self.pick(&["=", "+=", "-=", "*=", "^="]));
                format!("{place} {op} {}; {place}++; h = h * 31 + {place};", self.expression(2))
            }
        };
        text + "\n"
    }

    fn switch(&mut self, context: Context) -> String {
        let mut cases: Vec<String> =
            (0..4).map(|value| format!("case {value}: ")).chain(["default: ".into()]).collect();
        self.random.shuffle(&mut cases);
        let inner = Context { can_break: true, depth: context.depth + 1, ..context };
        let mut body = String::new();
        if self.random.bool() {
            body = self.block(inner, &mut cases);
        }
        for case in cases.iter().take(self.random.usize(..5)) {
            body += &[case, &self.statement(inner, &mut Vec::new()), self.pick(&["", "break;"])].concat();
        }
        format!("switch ((h >> 9) % 5) {{ {body} }}")
    }
}

fn function(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), labels: 0, uses_gotos: !seed.is_multiple_of(3) };
    let variables: String =
        TYPES.iter().enumerate().map(|(at, ty)| format!("{ty} v{at} = h * {at}1234567u;\n")).collect();
    let body: String = (0..5).map(|_| writer.statement(Context::default(), &mut Vec::new())).collect();
    let rest: String = (writer.labels..LABELS).map(|label| format!("l{label}: h = h * 7 + {label};\n")).collect();
    format!(
        "unsigned f{seed}(unsigned h) {{\nint fuel = 40;\nstruct {{ short a; unsigned b; }} list[4] = {{{{1, h}}}};\n\
         {variables}{body}{rest}return h + list[h % 4].a + list[1].b;\n}}\n"
    )
}

#[test]
fn programs_agree_with_gcc() {
    let seeds = seeds(0..60);
    let functions: Vec<String> = seeds.clone().map(function).collect();
    let calls: String =
        seeds.clone().map(|seed| format!("for (int i = 0; i < {ITEMS}; i++) printf(\"%u \", f{seed}(i));\n")).collect();
    let printed = run_c(&format!("#include <stdio.h>\n{}int main() {{ {calls} }}", functions.concat()));
    let expected: Vec<u32> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(expected.len(), functions.len() * ITEMS as usize);
    for ((seed, function), expected) in seeds.zip(&functions).zip(expected.chunks(ITEMS as usize)) {
        let source =
            format!("{function}kernel void k(global uint *out) {{ out[get_local_id(0)] = f{seed}(get_local_id(0)); }}");
        assert_eq!(words(&built(&source, "").kernels[0], ITEMS, expected.len()), expected, "{source}");
    }
}
