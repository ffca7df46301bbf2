//! A builder for one stage, which declares inputs and numbers as they are first read.

use std::array::from_fn;
use std::cell::RefCell;

use tepui_arb::math::{Vec4, dot};
use tepui_ir::{Access, Builder, Input, Op, Output, Precision, Shader, Stage, Type, Val, Vals};

use super::numbers::{Layout, Number};

#[derive(Default)]
pub struct Outputs<'b>(pub Vec<(Output, Val<'b>)>);

impl<'b> Outputs<'b> {
    pub fn get(&self, output: Output) -> Option<Val<'b>> {
        self.0.iter().find(|(each, _)| *each == output).map(|&(_, value)| value)
    }

    pub fn set(&mut self, output: Output, value: Val<'b>) {
        match self.0.iter_mut().find(|(each, _)| *each == output) {
            Some((_, place)) => *place = value,
            None => self.0.push((output, value)),
        }
    }

    pub fn set_vector(&mut self, output: impl Fn(u8) -> Output, values: &[Val<'b>]) {
        (0..).zip(values).for_each(|(component, &value)| self.set(output(component), value));
    }

    pub fn set_varying(&mut self, first: u16, values: &[Val<'b>]) {
        self.set_vector(|component| Output::Varying(first + u16::from(component)), values);
    }

    pub fn update(&mut self, picks: impl Fn(Output) -> bool, change: impl Fn(Output, Val<'b>) -> Val<'b>) {
        for (output, value) in self.0.iter_mut().filter(|(output, value)| picks(*output) && value.ty() == Type::F32) {
            *value = change(*output, *value);
        }
    }
}

pub struct Writer<'l> {
    pub b: Builder,
    inputs: RefCell<Vec<Input>>,
    pub layout: &'l RefCell<Layout>,
}

impl<'l> Writer<'l> {
    pub fn new(layout: &'l RefCell<Layout>) -> Self {
        let b = Builder::new();
        b.set_precision(Precision::Relaxed);
        Self { b, inputs: RefCell::default(), layout }
    }

    pub fn finish(&self, stage: Stage, outputs: Outputs<'_>) -> Shader {
        let (outputs, results): (Vec<_>, Vec<_>) = outputs.0.into_iter().unzip();
        Shader { stage, inputs: self.inputs.take(), outputs, module: self.b.finish(&results) }
    }

    pub fn input(&self, input: Input, ty: Type) -> Val<'_> {
        let mut inputs = self.inputs.borrow_mut();
        let Some(index) = inputs.iter().position(|&known| known == input) else {
            inputs.push(input);
            return self.b.param(ty);
        };
        let param = self.b.raw().function.params[index];
        self.b.val(param).bitcast(ty)
    }

    pub fn component(&self, location: usize, component: usize) -> Val<'_> {
        self.input(Input::Attribute { location: location as u8, component: component as u8 }, Type::F32)
    }

    pub fn attribute<const N: usize>(&self, location: usize) -> [Val<'_>; N] {
        from_fn(|component| self.component(location, component))
    }

    /// The first `N` floats of a number.
    pub fn number<const N: usize>(&self, number: impl Into<Number>) -> [Val<'_>; N] {
        let first = self.layout.borrow_mut().place(number.into(), N);
        from_fn(|index| self.uniform(self.b.i32((first + index) as i32), Type::F32))
    }

    /// The first `N` vectors of a number.
    pub fn vectors<const N: usize>(&self, number: impl Into<Number>) -> [Vec4<'_>; N] {
        let first = self.layout.borrow_mut().place(number.into(), 4 * N);
        from_fn(|vector| from_fn(|i| self.uniform(self.b.i32((first + 4 * vector + i) as i32), Type::F32)))
    }

    pub fn uniform<'b>(&'b self, word: Val<'b>, ty: Type) -> Val<'b> {
        self.b.load(Access::uniform(1), ty, self.b.i32(0), word * 4)[0]
    }

    /// Copies an inlined shader, which must be the first to have variables here. `replace` is as for
    /// [`Builder::splice`]. There are no outputs from a geometry shader.
    pub fn splice<'b>(
        &'b self,
        shader: &Shader,
        input: impl Fn(Input, Type) -> Val<'b>,
        replace: impl FnMut(Op, &[Val<'b>], &[Type]) -> Option<Vals<'b>>,
    ) -> Outputs<'b> {
        let main = shader.module.main();
        let args: Vec<_> = shader.inputs.iter().zip(&main.params).map(|(&each, &p)| input(each, main.ty(p))).collect();
        self.b.module().variables = shader.module.variables.clone();
        Outputs(shader.outputs.iter().copied().zip(self.b.splice_function(main, 0, &args, replace)).collect())
    }
}

/// Summed as GLSL sums it, so that `ftransform` gives the same position.
pub fn transformed<'b>(columns: [Vec4<'b>; 4], vector: Vec4<'b>) -> Vec4<'b> {
    from_fn(|row| dot(columns.map(|column| column[row]), vector))
}
