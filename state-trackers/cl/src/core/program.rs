//! A program, and how it is compiled and linked.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};

use opencl_sys::*;
use tepui_clc::{Failure, Target, Unit};
use tepui_pipe::float_mode;

use super::binary::Binary;
use super::executable::{self, Function};
use super::features::compiler_target;
use super::recipe::{Headers, Recipe};
use super::registry::Identity;
use super::{Context, lock};

pub struct Program {
    pub identity: Identity,
    pub origin: Origin,
    state: Mutex<State>,
    pub context: Arc<Context>,
}

pub enum Origin {
    Source(Arc<[u8]>),
    Binary(Binary),
    Link,
}

pub struct State {
    pub status: cl_build_status,
    pub options: String,
    pub log: String,
    pub product: Option<Product>,
    /// The kernel objects that are alive.
    pub kernels: usize,
}

#[derive(Clone)]
pub struct Product {
    pub binary: Binary,
    /// One for each recipe, or none if it was loaded or is an executable.
    units: Vec<Arc<Unit>>,
    /// Once it has been built as an executable.
    pub functions: Option<Vec<Arc<Function>>>,
}

/// One run of the compiler and linker.
pub struct Build<'a> {
    context: &'a Context,
    target: Target,
    log: String,
    recipes: Vec<Arc<Recipe>>,
    units: Vec<Arc<Unit>>,
}

impl Build<'_> {
    pub fn compile(&mut self, source: &Arc<[u8]>, options: &str, embedded: &Headers) -> Result<(), Failure> {
        let (recipe, unit) = Recipe::record(source.clone(), options, embedded, &self.target)?;
        self.log += unit.log();
        self.recipes.push(recipe.into());
        self.units.push(unit.into());
        Ok(())
    }

    pub fn include(&mut self, product: &Product) -> Result<(), Failure> {
        for (index, recipe) in product.binary.recipes.iter().enumerate() {
            let unit = product.units.get(index).cloned();
            self.units.push(unit.map_or_else(|| recipe.replay(&self.target).map(Arc::new), Ok)?);
            self.recipes.push(recipe.clone());
        }
        Ok(())
    }

    fn finish(&mut self, kind: cl_program_binary_type) -> Result<Product, Failure> {
        let binary = Binary { kind, recipes: std::mem::take(&mut self.recipes) };
        let units = std::mem::take(&mut self.units);
        if kind != CL_PROGRAM_BINARY_TYPE_EXECUTABLE {
            return Ok(Product { binary, units, functions: None });
        }
        Ok(Product { functions: Some(executable::link(self.context.device, &units)?), ..Product::loaded(binary) })
    }
}

impl State {
    /// Whether it was given to the last build, or to the compiler for any of the program's units.
    pub fn has_option(&self, option: &str) -> bool {
        let recipes = self.product.iter().flat_map(|product| &product.binary.recipes);
        let mut lists = recipes.map(|recipe| &recipe.options).chain([&self.options]);
        lists.any(|list| list.split_whitespace().any(|word| word == option))
    }
}

impl Product {
    pub fn loaded(binary: Binary) -> Self {
        Self { binary, units: Vec::new(), functions: None }
    }
}

impl Program {
    pub fn new(context: Arc<Context>, origin: Origin) -> Self {
        let (options, log, product) = (String::new(), String::new(), origin.product());
        let state = Mutex::new(State { status: CL_BUILD_NONE, options, log, product, kernels: 0 });
        Self { identity: Identity::default(), origin, state, context }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Makes a binary of this kind from what `gather` puts together, and says whether that worked. The
    /// caller has marked the build as in progress.
    pub fn build(
        &self,
        kind: cl_program_binary_type,
        gather: impl FnOnce(&mut Build<'_>) -> Result<(), Failure>,
    ) -> bool {
        let _mode = float_mode::Guard::new();
        let (context, (log, recipes, units)) = (&*self.context, Default::default());
        let target = compiler_target(context.device.caps.address_bits, context.device.caps.wide_types);
        let mut build = Build { context, target, log, recipes, units };
        let work = AssertUnwindSafe(|| gather(&mut build).and_then(|()| build.finish(kind)));
        let result = catch_unwind(work)
            .unwrap_or_else(|_| Err(Failure { log: "error: an internal error in Tepui's compiler\n".to_owned() }));
        let mut state = self.state();
        (state.status, state.log, state.product) = match result {
            Ok(product) => (CL_BUILD_SUCCESS, build.log, Some(product)),
            Err(failure) => (CL_BUILD_ERROR, build.log + &failure.log, self.origin.product()),
        };
        state.status == CL_BUILD_SUCCESS
    }
}

impl Origin {
    fn product(&self) -> Option<Product> {
        if let Self::Binary(binary) = self { Some(Product::loaded(binary.clone())) } else { None }
    }
}
