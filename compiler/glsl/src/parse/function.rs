//! Prototypes and definitions of functions.

use tepui_syntax::{Punct, Result, bail};

use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::Specifier;
use super::{Enclosing, Name, Parser};
use crate::builtins;
use crate::keywords::{StorageWord, Word};
use crate::tree::{Direction, ExprList, Function, FunctionId, Parameter, Storage, Uses, Variable};
use crate::types::{Holds, Type, TypeList};
use crate::version::Feature;

impl Parser<'_> {
    /// What follows the type of a function's result.
    pub(super) fn function(&mut self, qualifiers: &Qualifiers, result: Specifier) -> Result<()> {
        let name = self.name()?;
        let is_local = !self.scopes.is_global();
        if is_local && !self.has(Feature::LOCAL_PROTOTYPES) {
            bail!(name.span, "a function cannot be declared inside another");
        }
        qualifiers.allow(Kinds::PRECISION | Kinds::PRECISE, "a function's result")?;
        self.check_prototype_type(result)?;
        self.check_copyable(result.ty, result.span)?;
        let result_precision = self.precision_of(qualifiers, result)?;
        if self.has(Feature::SEPARATE_FUNCTION_NAMES)
            && !matches!(self.scopes.get(name.symbol), Some(Binding::Struct(_)))
        {
            self.check_new_name(name)?;
        } else {
            self.declare(name, Binding::Function)?;
        }

        self.scopes.open();
        let function = Function {
            name: self.text(name).into(),
            result: result.sized()?,
            result_precision,
            parameters: self.parameters()?,
            body: None,
            has_prototype: self.peek().is(Punct::Semicolon),
            precise: qualifiers.kinds.contains(Kinds::PRECISE),
            returned: ExprList::new(),
            uses: Uses::default(),
        };
        let id = self.add_function(name, function)?;
        if is_local {
            self.expect(Punct::Semicolon)?;
        } else if !self.eat(Punct::Semicolon) {
            self.body(name, id)?;
        }
        self.scopes.close();
        Ok(())
    }

    fn check_prototype_type(&self, specifier: Specifier) -> Result<()> {
        if specifier.defines_struct { self.require(Feature::STRUCTURES_IN_PROTOTYPES, specifier.span) } else { Ok(()) }
    }

    /// Takes `()` or `(void)`, if that is next.
    pub(super) fn eat_empty_list(&mut self) -> bool {
        let length = 2 + usize::from(self.word_at(1) == Some(Word::Type(Type::Void)));
        let found = self.peek().is(Punct::LeftParen) && self.peek_at(length - 1).is(Punct::RightParen);
        self.position += if found { length } else { 0 };
        found
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        if self.eat_empty_list() {
            return Ok(Vec::new());
        }
        self.expect(Punct::LeftParen)?;
        let mut parameters = vec![self.parameter()?];
        while self.eat(Punct::Comma) {
            parameters.push(self.parameter()?);
        }
        self.expect(Punct::RightParen)?;
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let qualifiers = self.qualifiers()?;
        qualifiers.allow(Kinds::CONST | Kinds::STORAGE | Kinds::PRECISION | Kinds::PRECISE, "a parameter")?;
        let direction = match qualifiers.storage {
            None | Some(StorageWord::In) => Direction::In,
            Some(StorageWord::Out) => Direction::Out,
            Some(StorageWord::InOut) => Direction::InOut,
            Some(_) => bail!(qualifiers.span, "a parameter can only be `in`, `out` or `inout`"),
        };
        let mut specifier = self.value_specifier()?;
        self.check_prototype_type(specifier)?;
        let precision = self.precision_of(&qualifiers, specifier)?;
        let name = self.optional_name();
        if name.is_some() {
            specifier = self.array_suffix(specifier)?;
        }
        let read_only = qualifiers.kinds.contains(Kinds::CONST);
        if direction != Direction::In && (read_only || self.tree.types.holds(specifier.ty, Holds::SAMPLER)) {
            bail!(qualifiers.span, "a constant or a sampler cannot be `out` or `inout`");
        }
        if direction != Direction::In && specifier.ty.is_array() {
            self.require(Feature::ARRAY_OUT_PARAMETERS, specifier.span)?;
        }
        let precise = qualifiers.kinds.contains(Kinds::PRECISE);
        let variable = Variable::new(name.map_or("", |name| self.text(name)), specifier.sized()?, Storage::Local);
        let variable = self.tree.variables.push(Variable { precision, read_only, precise, ..variable });
        if let Some(name) = name {
            self.declare(name, Binding::Variable(variable))?;
        }
        Ok(Parameter { variable, direction })
    }

    /// Adds a function, or merges it with an earlier declaration.
    fn add_function(&mut self, name: Name, new: Function) -> Result<FunctionId> {
        let text = self.text(name);
        let types: TypeList =
            new.parameters.iter().map(|parameter| self.tree.variables[parameter.variable].ty).collect();
        if text == "main" && (new.result != Type::Void || !types.is_empty()) {
            bail!(name.span, "`main` must be `void main()`");
        }
        if !self.has(Feature::REDEFINING_BUILT_INS) && builtins::is_function(text, &self.language) {
            self.require(Feature::OVERLOADING_BUILT_INS, name.span)?;
            if builtins::resolve(text, &types, &self.tree.types, &self.language).is_some() {
                bail!(name.span, "the built-in function `{text}` cannot be redefined");
            }
        }
        let key = (name.symbol, types);
        let Some(&id) = self.overloads.get(&key) else {
            let id = self.tree.functions.push(new);
            self.overloads.insert(key, id);
            self.functions_named.entry(name.symbol).or_default().push(id);
            return Ok(id);
        };

        let old = &self.tree.functions[id];
        if (old.result, old.result_precision) != (new.result, new.result_precision) {
            bail!(name.span, "`{text}` was declared with another type or precision for its result");
        }
        let qualifiers = |parameter: &Parameter| {
            let variable = &self.tree.variables[parameter.variable];
            (parameter.direction, variable.read_only, variable.precision)
        };
        if !old.parameters.iter().map(qualifiers).eq(new.parameters.iter().map(qualifiers)) {
            bail!(name.span, "`{text}` was declared with other qualifiers on its parameters");
        }
        let is_precise = old.precise || new.precise;
        if new.has_prototype {
            if old.has_prototype {
                self.require(Feature::REPEATED_PROTOTYPES, name.span)?;
            }
            self.tree.functions[id].has_prototype = true;
        } else if old.body.is_some() {
            bail!(name.span, "`{text}` is already defined with these parameters");
        } else {
            self.tree.functions[id].parameters = new.parameters;
        }
        self.tree.functions[id].precise = is_precise;
        Ok(id)
    }

    fn body(&mut self, name: Name, id: FunctionId) -> Result<()> {
        if self.tree.functions[id].parameters.iter().any(|each| self.tree.variables[each.variable].name.is_empty()) {
            self.require(Feature::UNNAMED_PARAMETERS, name.span)?;
        }
        self.enclosing.function = Some(id);
        let mut body = Vec::new();
        if self.has(Feature::HIDING_PARAMETERS) {
            self.scoped(|this| this.braces(&mut body))?;
        } else {
            self.braces(&mut body)?;
        }
        let Enclosing { has_return, .. } = std::mem::take(&mut self.enclosing);
        if !has_return && self.tree.functions[id].result != Type::Void {
            bail!(name.span, "`{}` has a result, but no `return`", self.text(name));
        }
        self.tree.functions[id].body = Some(body);
        Ok(())
    }
}
