//! Sorts a program's units into its stages.

use std::ops::Deref;

use tepui_syntax::{Result, Source, bail};

use super::{in_stage, stage_name};
use crate::builtins::variables::Special;
use crate::tree::Tree;
use crate::version::{self, Feature, Language};
use crate::{Profile, Stage, Unit, directives, parse};

pub enum StageTree<'a> {
    OfOne(&'a Tree),
    Merged(Box<Tree>),
}

impl Deref for StageTree<'_> {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        match self {
            Self::OfOne(tree) => tree,
            Self::Merged(tree) => tree,
        }
    }
}

/// Parses the units again, so that all their names and types are numbered together.
fn merge(units: &[&Unit]) -> Result<Tree> {
    let mut tree = Tree::default();
    for unit in units {
        let source = Source::new(&unit.sources.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let (text, language) = directives::preprocess(&source, unit.stage(), &unit.options, &mut Vec::new())?;
        tree = parse::parse(&text, language, &unit.options.limits, tree, true, &mut Vec::new())?;
    }
    tree.merge_units()?;
    tree.finish()?;
    Ok(tree)
}

/// Those that the program has, in the order in which they run. All have the program's newest version.
pub fn gather<'a>(units: &[&'a Unit], profile: Profile) -> Result<Vec<(StageTree<'a>, Language)>> {
    let of_stage = |stage| units.iter().copied().filter(|unit| unit.stage() == stage).collect::<Vec<_>>();
    let by_stage = [Stage::Vertex, Stage::Geometry, Stage::Fragment].map(|stage| (stage, of_stage(stage)));
    for (stage, units) in &by_stage {
        if profile == Profile::Es && *stage != Stage::Geometry && units.len() != 1 {
            bail!(None, "a program needs exactly one {} shader", stage_name(*stage));
        }
    }
    let Some(newest) = units.iter().max_by_key(|unit| unit.language.version.number) else {
        return if profile == Profile::Compatibility {
            Ok(Vec::new())
        } else {
            bail!(None, "the program has no shaders")
        };
    };
    let version = newest.language.version;
    let is_es = |unit: &Unit| unit.language.version.is_in(version::ES);
    if let Some(other) = units.iter().find(|unit| unit.language.version != version && (is_es(unit) || is_es(newest))) {
        let mut both = [other, newest].map(|unit| (unit.stage(), unit.language.version.name));
        both.sort();
        let [(a, first), (b, second)] = both.map(|(stage, version)| (stage_name(stage), version));
        bail!(None, "the {a} shader is {first}, but the {b} shader is {second}");
    }
    if by_stage[0].1.is_empty() && !by_stage[1].1.is_empty() {
        bail!(None, "a geometry shader cannot be linked without a vertex shader");
    }

    let mut stages = Vec::new();
    for (stage, units) in by_stage {
        let tree = match units[..] {
            [] => continue,
            [only] => StageTree::OfOne(&only.tree),
            _ => StageTree::Merged(Box::new(merge(&units).map_err(|error| in_stage(stage, &error))?)),
        };
        let all_invariant = units.iter().any(|unit| unit.language.all_invariant);
        let language = Language { version, all_invariant, ..units[0].language };
        let has_position = tree.output(Special::Position).is_some_and(|(_, position)| position.is_written());
        if stage == Stage::Vertex && !has_position && !language.has(Feature::OPTIONAL_POSITION) {
            bail!(None, "in {}, a vertex shader must write `gl_Position`", version.name);
        }
        stages.push((tree, language));
    }
    Ok(stages)
}
