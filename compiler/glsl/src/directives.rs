//! Runs the preprocessor, and obeys `#version`, `#extension` and `#pragma`.

use tepui_syntax::{Diagnostic, Dialect, Directive, Preprocessed, Preprocessor, Punct, Result, Source, Symbols, bail};

use crate::version::{self, Feature, Language, VERSIONS, Version, Versions};
use crate::{CompileOptions, Extensions, Profile, Stage};

pub fn preprocess<'a>(
    source: &'a Source,
    stage: Stage,
    options: &CompileOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Preprocessed<'a>, Language)> {
    let mut preprocessor = Preprocessor::new(source);
    let directive = preprocessor.leading_directive("version")?;
    let (version, is_compatible) = version(directive.as_ref(), preprocessor.symbols(), options.profile)?;
    let (is_es, supported) = (version.is_in(version::ES), supported(version, options));
    let mut enabled = supported & Extensions::ARB_texture_rectangle;
    enabled.set(Extensions::ARB_compatibility, is_compatible);
    let mut language = Language { version, stage, enabled, warned: Extensions::empty(), all_invariant: false };
    if stage == Stage::Geometry && is_es {
        bail!(directive.map(|directive| directive.span), "{} has no geometry shaders", version.name);
    }

    preprocessor.predefine("__VERSION__", version.number);
    let has_profile = version.is_in(version::FROM_150);
    let macros = [
        ("GL_ES", is_es),
        ("GL_FRAGMENT_PRECISION_HIGH", !version.is_in(version::BEFORE_130)),
        ("GL_core_profile", has_profile),
        ("GL_compatibility_profile", has_profile && is_compatible),
    ];
    macros.iter().filter(|(_, is_defined)| *is_defined).for_each(|(name, _)| preprocessor.predefine(*name, 1));
    let announced = if version.is_in(version::ES300) { supported & Extensions::LASTING } else { supported };
    for (name, _) in announced.iter_names() {
        preprocessor.predefine(["GL_", name].concat(), 1);
    }
    let text = preprocessor.run(Dialect {
        own_directives: &["version", "extension", "pragma"],
        reserved_prefix: Some("GL_"),
        undefined_is_error: is_es,
        continued_comments: language.has(Feature::CONTINUED_COMMENTS),
        pasting: !is_es,
        long_tokens: !is_es,
    })?;

    let (mut position, mut braces) = (0, 0);
    for directive in &text.directives {
        let passed = &text.tokens[std::mem::replace(&mut position, directive.tokens_before)..directive.tokens_before];
        braces += passed
            .iter()
            .map(|token| i32::from(token.is(Punct::LeftBrace)) - i32::from(token.is(Punct::RightBrace)))
            .sum::<i32>();
        let operands = spellings(directive, &text.symbols);
        let operands: Vec<&str> = operands.iter().map(String::as_str).collect();
        match directive.name {
            "version" => bail!(directive.span, "only comments and white space can precede `#version`"),
            "extension" => warnings.extend(extension(directive, &operands, supported, &mut language)?),
            _ if matches!(operands[..], ["debug" | "optimize", "(", "on" | "off", ")"])
                && braces > 0
                && !language.has(Feature::INNER_PRAGMAS) =>
            {
                bail!(directive.span, "{} does not allow this pragma inside a function", version.name);
            }
            _ if operands == ["STDGL", "invariant", "(", "all", ")"] && !version.is_in(Versions::V110) => {
                if stage == Stage::Fragment && !version.is_in(version::ES100) {
                    bail!(directive.span, "{} does not allow this pragma in a fragment shader", version.name);
                }
                language.all_invariant = true;
            }
            _ => {}
        }
    }
    // `#extension all : disable` does not change the profile.
    language.enabled.set(Extensions::ARB_compatibility, is_compatible || language.offers(version::COMPATIBILITY));
    Ok((text, language))
}

/// The extensions that a shader of this version can enable.
fn supported(version: &Version, options: &CompileOptions) -> Extensions {
    let mut desktop = options.extensions - Extensions::ES;
    desktop.set(Extensions::ARB_compatibility, options.profile == Profile::Compatibility);
    match options.profile {
        Profile::Es => options.extensions & Extensions::ES,
        // Desktop GL has all that they add, under other names.
        _ if version.is_in(version::ES) => Extensions::ES,
        _ => desktop,
    }
}

fn spellings(directive: &Directive, symbols: &Symbols) -> Vec<String> {
    directive.operands.iter().map(|token| symbols.spell(token.kind).into_owned()).collect()
}

/// Also says whether the shader asks for the compatibility profile, or gets it from its context.
fn version(directive: Option<&Directive>, symbols: &Symbols, profile: Profile) -> Result<(&'static Version, bool)> {
    let written = match directive {
        Some(directive) => spellings(directive, symbols).join(" "),
        None if profile == Profile::Es => "100".into(),
        None => "110".into(),
    };
    let span = directive.map(|directive| directive.span);
    let known = || VERSIONS.iter().filter(|version| profile != Profile::Es || version.is_in(version::ES));
    let spell =
        |version: &Version| format!("{}{}", version.number, if version.is_in(version::ES300) { " es" } else { "" });
    let (number, suffix) = written.split_once(' ').unwrap_or((&written, ""));
    let takes_suffix = |version: &Version| match suffix {
        "" => !version.is_in(version::ES300),
        "es" => version.is_in(version::ES300),
        "core" | "compatibility" => version.is_in(version::FROM_150),
        _ => false,
    };
    let Some(version) = known().find(|version| number.parse() == Ok(version.number) && takes_suffix(version)) else {
        bail!(span, "the version `{written}` is not one of `{}`", known().map(spell).collect::<Vec<_>>().join("`, `"));
    };
    if suffix == "compatibility" && profile != Profile::Compatibility {
        bail!(span, "this context does not have the compatibility profile");
    }
    Ok((version, suffix == "compatibility" || version.is_in(Versions::V140) && profile == Profile::Compatibility))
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
    if directive.tokens_before > 0 && !language.has(Feature::LATE_EXTENSIONS) {
        bail!(span, "`#extension` must precede all declarations");
    }
    let too_new =
        if language.version.is_in(version::FROM_150) { Extensions::empty() } else { Extensions::ARB_gpu_shader5 };
    let named = match name {
        "all" if matches!(behaviour, "require" | "enable") => bail!(span, "`all` takes only `warn` or `disable`"),
        "all" if behaviour == "warn" => supported - Extensions::ARB_compatibility - too_new,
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
