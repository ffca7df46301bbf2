//! A text and its headers, as C and in the dialect of GLSL that the first byte picks.

#![no_main]

use tepui_syntax::{Diagnostic, Dialect, Host, Preprocessed, Preprocessor, Result, Source, TokenKind};

struct Headers<Read>(Read);

impl<Read: FnMut(&str) -> Option<Vec<u8>>> Host for Headers<Read> {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0(path)
    }

    fn folders(&self) -> &[String] {
        &[]
    }

    fn predefined(&self, name: &str) -> Option<&'static str> {
        (name == "P").then_some("(x) x + 1")
    }

    fn has(&self, name: &str) -> bool {
        name.len() > 4
    }
}

fn check(source: &Source, result: Result<Preprocessed<'_>>) {
    let messages = result.map_or_else(
        |error| vec![*error],
        |mut text| {
            let end = text.tokens.iter().position(|token| token.kind == TokenKind::End).unwrap();
            assert_eq!(end + 1, text.tokens.len());
            // A front end may complain of any token.
            text.warnings.truncate(2);
            text.warnings.push(Diagnostic::warning(text.tokens[end / 2].span.to(text.tokens[end].span), "here"));
            text.warnings
        },
    );
    messages.iter().for_each(|message| tepui_fuzz::check_log(&message.render(Some(source))));
}

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, input) = input;
    let (text, read) = tepui_fuzz::with_headers(input);
    let (Ok(source), mut host) = (Source::named("main.c", text), Headers(read)) else { return };
    let c = Dialect { own_directives: &["pragma"], ..Dialect::default() };
    check(&source, Preprocessor::for_c(&source, "#define D 1\n", &mut host).and_then(|reader| reader.run(c)));

    // Here the form feeds part the strings of one shader.
    let Ok(source) = Source::new(&Vec::from_iter(input.split(|&byte| byte == b'\x0c'))) else { return };
    let glsl = Dialect {
        own_directives: &["version", "extension", "pragma"],
        reserved_prefix: Some("GL_"),
        undefined_is_error: choice & 1 != 0,
        continued_comments: choice & 2 != 0,
        pasting: choice & 4 != 0,
        long_tokens: choice & 8 != 0,
    };
    let mut reader = Preprocessor::new(&source);
    reader.predefine("__VERSION__", 300);
    check(&source, reader.leading_directive("version").and_then(|_| reader.run(glsl)));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    tepui_fuzz::words::mutate(data, size, most, seed)
});
