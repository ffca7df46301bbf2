//! Joins what the units of one stage declare alike, after they were parsed into one tree.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_syntax::{Result, Span, bail};

use super::{ExprKind, FunctionId, Storage, Tree, Variable, VariableId};
use crate::builtins::variables::Special;
use crate::types::Type;
use crate::types::matching::Matcher;

/// The one of two declarations' types that says more, if they agree. `reach` is what subscripts need.
fn common_type(tree: &mut Tree, types: [Type; 2], reach: &[u32]) -> Option<Type> {
    match types.map(|ty| tree.types.split_array(ty)) {
        [(first, Some(a)), (second, Some(b))] if a == b || a.min(b) == 0 => {
            let (&needed, inner) = reach.split_first().unwrap_or((&0, &[]));
            let element = common_type(tree, [first, second], inner)?;
            let length = Some(a.max(b)).filter(|&length| length == 0 || length >= needed)?;
            tree.types.array_of(element, length, Span::default()).ok()
        }
        _ => Matcher::new([&tree.types; 2], false).same(types[0], types[1]).then_some(types[0]),
    }
}

impl Tree {
    pub fn merge_units(&mut self) -> Result<()> {
        self.merge_blocks()?;
        let (variables, functions) = (self.merge_variables()?, self.merge_functions()?);
        let variable = |id: &mut VariableId| *id = variables[*id].unwrap_or(*id);
        let function = |id: &mut FunctionId| *id = functions[*id].unwrap_or(*id);
        for expr in self.exprs.values_mut() {
            match &mut expr.kind {
                ExprKind::Variable(id) => variable(id),
                ExprKind::Call(id, _) => function(id),
                _ => {}
            }
        }
        for uses in self.functions.values_mut().map(|each| &mut each.uses).chain([&mut self.prologue_uses]) {
            uses.globals.iter_mut().for_each(variable);
            uses.calls.iter_mut().for_each(|(id, _)| function(id));
        }
        for each in self.variables.values_mut() {
            if let Storage::Resampled(input) = &mut each.storage {
                variable(input);
            }
        }
        self.prologue.iter_mut().for_each(variable);
        self.blocks.values_mut().flat_map(|block| &mut block.members).for_each(variable);
        Ok(())
    }

    /// Leaves the first block of each name with the members of all.
    fn merge_blocks(&mut self) -> Result<()> {
        let mut firsts = FxHashMap::default();
        for id in self.blocks.keys() {
            let block = &self.blocks[id];
            let first = *firsts.entry((block.name.clone(), block.storage)).or_insert(id);
            if first == id {
                continue;
            }
            let kept = &self.blocks[first];
            let names = |members: &[VariableId]| members.iter().map(|&id| &self.variables[id].name).collect::<Vec<_>>();
            let is_alike = (kept.implicit, &kept.instance, kept.length.is_some())
                == (block.implicit, &block.instance, block.length.is_some())
                && (kept.implicit || names(&kept.members) == names(&block.members));
            if !is_alike {
                bail!(None, "two shaders declare the block `{}` differently", block.name);
            }
            let (length, members) = (kept.length.max(block.length), std::mem::take(&mut self.blocks[id].members));
            members.iter().for_each(|&member| self.variables[member].block = Some(first));
            self.blocks[id].storage = Storage::Merged;
            self.blocks[first].length = length;
            if self.blocks[first].implicit {
                self.blocks[first].members.extend(members);
            }
        }
        Ok(())
    }

    /// Returns what takes the place of each variable that goes.
    fn merge_variables(&mut self) -> Result<SecondaryMap<VariableId, Option<VariableId>>> {
        let (mut firsts, mut replacements) = (FxHashMap::default(), SecondaryMap::new());
        for id in self.variables.keys() {
            let variable = self.variables[id].clone();
            let name = match (variable.storage, self.types.split_array(variable.ty).0) {
                (Storage::Block, ty) => self.types.name(ty),
                (Storage::Local | Storage::Resampled(_), _) => continue,
                _ if variable.name.is_empty() => continue,
                _ => variable.name.to_string(),
            };
            let key = (variable.storage, self.block_name(&variable).to_owned(), name.clone());
            let first = *firsts.entry(key).or_insert(id);
            if first != id {
                if let Err(what) = self.absorb(first, variable) {
                    bail!(None, "two shaders give `{name}` different {what}");
                }
                self.variables[id].storage = Storage::Merged;
                replacements[id] = Some(first);
            }
        }
        Ok(replacements)
    }

    /// The error is what differs.
    fn absorb(&mut self, id: VariableId, other: Variable) -> std::result::Result<(), &'static str> {
        let mut kept = self.variables[id].clone();
        other.reaches.iter().enumerate().for_each(|(array, &reach)| kept.extend_reach(array, reach));
        kept.ty = common_type(self, [kept.ty, other.ty], &kept.reaches).ok_or("types")?;
        if let Some((a, b)) = kept.initialiser.zip(other.initialiser)
            && (self.constant(a).is_none() || self.constant(a) != self.constant(b))
        {
            return Err("initialisers");
        }
        let qualifiers = |v: &Variable| (v.interpolation, v.invariant, v.stream, v.packing, v.name.is_empty());
        let clash = |a: Option<u32>, b| a.zip(b).is_some_and(|(a, b)| a != b);
        if kept.special.is_none() && qualifiers(&kept) != qualifiers(&other)
            || kept.special == Some(Special::FragCoord) && kept.conventions != other.conventions
            || kept.qualified && other.qualified && kept.interpolation != other.interpolation
            || clash(kept.location, other.location)
            || clash(kept.index, other.index)
        {
            return Err("qualifiers");
        }
        self.variables[id] = Variable {
            initialiser: kept.initialiser.or(other.initialiser),
            interpolation: if other.qualified { other.interpolation } else { kept.interpolation },
            qualified: kept.qualified || other.qualified,
            location: kept.location.or(other.location),
            index: kept.index.or(other.index),
            invariant: kept.invariant || other.invariant,
            precise: kept.precise || other.precise,
            used: kept.used || other.used,
            written: kept.written | other.written,
            named: kept.named | other.named,
            named_length: kept.named_length.max(other.named_length),
            active: kept.active || other.active,
            needs_memory: kept.needs_memory || other.needs_memory,
            ..kept
        };
        Ok(())
    }

    /// Returns the definition of each function that its own unit only declares.
    fn merge_functions(&self) -> Result<SecondaryMap<FunctionId, Option<FunctionId>>> {
        let types = |id: FunctionId| self.functions[id].parameters.iter().map(|each| self.variables[each.variable].ty);
        let key =
            |id: FunctionId| (&self.functions[id].name, types(id).map(|ty| self.types.name(ty)).collect::<Vec<_>>());
        let (defined, declared): (Vec<_>, Vec<_>) =
            self.functions.keys().partition(|&id| self.functions[id].body.is_some());
        let mut definitions = FxHashMap::default();
        for id in defined {
            if definitions.insert(key(id), id).is_some() {
                bail!(None, "two shaders define `{}`", self.functions[id].name);
            }
        }
        let (mut replacements, mut matcher) = (SecondaryMap::new(), Matcher::new([&self.types; 2], false));
        for id in declared {
            let Some(&definition) = definitions.get(&key(id)) else { continue };
            let [a, b] = [id, definition].map(|id| &self.functions[id]);
            let is_alike =
                types(id).zip(types(definition)).chain([(a.result, b.result)]).all(|(a, b)| matcher.same(a, b))
                    && a.parameters.iter().zip(&b.parameters).all(|(a, b)| a.direction == b.direction);
            if !is_alike {
                bail!(None, "`{}` is not defined as another shader declares it", a.name);
            }
            replacements[id] = Some(definition);
        }
        Ok(replacements)
    }
}
