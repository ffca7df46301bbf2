//! Joins units by the names that they share, and refuses recursion.

use rustc_hash::FxHashMap;
use tepui_syntax::{Diagnostic, Span};

use crate::tree::{FunctionId, Home, Linkage, Tree, VariableId};
use crate::{Kernel, lower};

/// An error comes with the number of the unit that its span is in.
pub type Linked<T> = Result<T, (usize, Box<Diagnostic>)>;

/// Something, and the number of its unit.
pub type InUnit<T> = (usize, T);

fn error<T>(unit: usize, span: Span, message: String) -> Linked<T> {
    Err((unit, Diagnostic::error(span, message)))
}

/// The definitions that units offer to each other.
#[derive(Default)]
pub struct Exports<'t> {
    pub trees: &'t [&'t Tree],
    functions: FxHashMap<&'t str, InUnit<FunctionId>>,
    variables: FxHashMap<&'t str, InUnit<VariableId>>,
}

impl<'t> Exports<'t> {
    /// Of which nothing is resolved.
    pub fn none(trees: &'t [&'t Tree]) -> Self {
        Self { trees, ..Self::default() }
    }

    fn add(&mut self, unit: usize) -> Linked<()> {
        let tree = self.trees[unit];
        for (id, function) in tree.functions.iter().filter(|each| each.1.body.is_some()) {
            let old = self.functions.get(&*function.name).map(|&(unit, id)| self.trees[unit].functions[id].linkage);
            match (old, function.linkage) {
                (Some(_), _) if function.is_kernel => {}
                (Some(Linkage::External), Linkage::External) => {}
                (Some(_), Linkage::Weak) | (_, Linkage::Internal) => continue,
                _ => {
                    self.functions.insert(&function.name, (unit, id));
                    continue;
                }
            }
            return error(unit, function.span, format!("`{}` is defined in two units", function.name));
        }
        for (id, variable) in tree.variables.iter().filter(|each| each.1.is_external) {
            if let (Home::Constant(Some(_)), Some(name)) = (&variable.home, variable.name)
                && self.variables.insert(&tree.names[name.index()], (unit, id)).is_some()
            {
                return error(unit, variable.span, format!("`{}` is defined in two units", tree.names[name.index()]));
            }
        }
        Ok(())
    }

    pub fn function(&self, (unit, id): InUnit<FunctionId>) -> Option<InUnit<FunctionId>> {
        let function = &self.trees[unit].functions[id];
        match function.linkage {
            _ if function.body.is_some() => Some((unit, id)),
            Linkage::Internal => None,
            _ => self.functions.get(&*function.name).copied(),
        }
    }

    /// A variable that nothing defines stands for itself.
    pub fn variable(&self, (unit, id): InUnit<VariableId>) -> InUnit<VariableId> {
        let variable = &self.trees[unit].variables[id];
        let name = variable.name.filter(|_| matches!(variable.home, Home::Constant(None)));
        name.and_then(|name| self.variables.get(&*self.trees[unit].names[name.index()]).copied()).unwrap_or((unit, id))
    }

    /// Whether a declaration and a definition pass their values alike.
    fn agree(&self, declared: InUnit<FunctionId>, defined: InUnit<FunctionId>) -> bool {
        let passing = |(unit, id): InUnit<FunctionId>| {
            let (function, types) = (&self.trees[unit].functions[id], &self.trees[unit].types);
            let kinds = function.params.iter().chain([&function.result]);
            kinds.map(move |&kind| (lower::registers(types, kind), kind.is_aggregate(), types.size_of(kind)))
        };
        declared == defined || passing(declared).eq(passing(defined))
    }

    /// Follows every call from `root`. `finished` says of each function met whether all its calls have been.
    fn check_calls(&self, root: InUnit<FunctionId>, finished: &mut FxHashMap<InUnit<FunctionId>, bool>) -> Linked<()> {
        let needs_definitions = self.trees[root.0].functions[root.1].is_kernel;
        let mut path = vec![(root, 0)];
        while let Some(((unit, id), next)) = path.pop() {
            let calls = self.trees[unit].functions[id].body.as_ref().map_or(&[][..], |body| &body.calls);
            finished.insert((unit, id), next == calls.len());
            let Some(&(callee, span)) = calls.get(next) else { continue };
            path.push(((unit, id), next + 1));
            let name = &self.trees[unit].functions[callee].name;
            match self.function((unit, callee)) {
                None if needs_definitions => return error(unit, span, format!("`{name}` is not defined")),
                None => {}
                Some(defined) if !self.agree((unit, callee), defined) => {
                    return error(unit, span, format!("`{name}` is defined with another type"));
                }
                Some(defined) => match finished.get(&defined) {
                    Some(false) => {
                        return error(unit, span, format!("`{name}` calls itself, and OpenCL C has no recursion"));
                    }
                    Some(true) => {}
                    None => path.push((defined, 0)),
                },
            }
        }
        Ok(())
    }
}

pub fn link(trees: &[&Tree], tables: &mut lower::Tables) -> Linked<Vec<Kernel>> {
    let (mut exports, mut kernels, mut others) = (Exports::none(trees), Vec::new(), Vec::new());
    for (unit, tree) in trees.iter().enumerate() {
        exports.add(unit)?;
        for (id, function) in tree.functions.iter().filter(|each| each.1.body.is_some()) {
            match function.linkage {
                _ if function.is_kernel => kernels.push((unit, id)),
                Linkage::External => others.push((unit, id)),
                _ => {}
            }
        }
    }
    let mut finished = FxHashMap::default();
    kernels.iter().chain(&others).try_for_each(|&root| exports.check_calls(root, &mut finished))?;
    kernels.into_iter().map(|kernel| lower::kernel(&exports, kernel, tables)).collect()
}
