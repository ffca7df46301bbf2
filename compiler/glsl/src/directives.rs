//! Runs the preprocessor, and obeys `#version`, `#extension` and `#pragma`.

use tepui_syntax::{Diagnostic, Dialect, Directive, Preprocessed, Preprocessor, Result, Source, Symbols, bail};

use crate::version::{Feature, Language, VERSIONS, Version};
use crate::{Extensions, Stage};

pub fn preprocess<'a>(
    source: &'a Source,
    stage: Stage,
    supported: Extensions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Preprocessed<'a>, Language)> {
    let mut preprocessor = Preprocessor::new(source);
    let version = match preprocessor.leading_directive("version")? {
        Some(directive) => version(&directive, preprocessor.symbols())?,
        None => &VERSIONS[0],
    };
    preprocessor.predefine("__VERSION__", version.number);
    preprocessor.predefine("GL_ES", 1);
    preprocessor.predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
    let announced = if version.has(Feature::EXTENSION_MACROS) { supported } else { supported & Extensions::LASTING };
    for (name, _) in announced.iter_names() {
        preprocessor.predefine(["GL_", name].concat(), 1);
    }
    let text = preprocessor.run(Dialect {
        own_directives: &["version", "extension", "pragma"],
        reserved_prefix: Some("GL_"),
        undefined_is_error: true,
        continued_comments: version.has(Feature::CONTINUED_COMMENTS),
        ..Dialect::default()
    })?;

    let none = Extensions::empty();
    let mut language = Language { version, stage, enabled: none, warned: none, all_invariant: false };
    for directive in &text.directives {
        let operands = spellings(directive, &text.symbols);
        let operands: Vec<&str> = operands.iter().map(String::as_str).collect();
        match directive.name {
            "version" => bail!(directive.span, "only comments and white space can precede `#version`"),
            "extension" => warnings.extend(extension(directive, &operands, supported, &mut language)?),
            _ if operands == ["STDGL", "invariant", "(", "all", ")"] => {
                if stage == Stage::Fragment && !version.has(Feature::INVARIANT_INPUTS) {
                    bail!(directive.span, "{} does not allow this pragma in a fragment shader", version.name);
                }
                language.all_invariant = true;
            }
            _ => {}
        }
    }
    Ok((text, language))
}

fn spellings(directive: &Directive, symbols: &Symbols) -> Vec<String> {
    directive.operands.iter().map(|token| symbols.spell(token.kind).into_owned()).collect()
}

fn version(directive: &Directive, symbols: &Symbols) -> Result<&'static Version> {
    let spell = |version: &Version| format!("{} {}", version.number, version.profile).trim_end().to_owned();
    let written = spellings(directive, symbols).join(" ");
    VERSIONS.iter().find(|version| spell(version) == written).ok_or_else(|| {
        let known = VERSIONS.each_ref().map(spell).join("`, `");
        Diagnostic::error(directive.span, format_args!("the version `{written}` is not one of `{known}`"))
    })
}

/// Returns a warning, if one is due.
fn extension(
    directive: &Directive,
    operands: &[&str],
    supported: Extensions,
    language: &mut Language,
) -> Result<Option<Diagnostic>> {
    let span = directive.operands.last().map_or(directive.span, |last| directive.span.to(last.span));
    let &[name, ":", behaviour @ ("require" | "enable" | "warn" | "disable")] = operands else {
        bail!(span, "expected `#extension NAME : require`, or `enable`, `warn` or `disable`");
    };
    if !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        bail!(span, "`{name}` is not the name of an extension");
    }
    if directive.tokens_before > 0 {
        bail!(span, "`#extension` must precede all declarations");
    }
    let named = match name {
        "all" if matches!(behaviour, "require" | "enable") => bail!(span, "`all` takes only `warn` or `disable`"),
        "all" => supported,
        _ => Extensions::from_gl_names([name]) & supported,
    };
    if named.is_empty() && name != "all" {
        let message = format!("the extension `{name}` is not supported");
        if behaviour == "require" {
            bail!(span, "{message}");
        }
        return Ok(Some(Diagnostic::warning(span, message)));
    }
    language.enabled.set(named, behaviour != "disable");
    language.warned.set(named, behaviour == "warn");
    Ok(None)
}
