//! Instructions.

use tepui_glsl::SamplerDim;
use tepui_ir::Op;

use super::operand::{Register, Source};
use super::{Parser, Result};
use crate::Texture;
use crate::math::{Vec4, projected, sample, xyz};
use crate::opcodes::{self, Form, Sampling};

impl<'b> Parser<'b, '_> {
    pub(super) fn instruction(&mut self) -> Result<()> {
        let stage = self.stage;
        let (form, saturates) = self.take("an instruction, a declaration or END", |name| opcodes::find(stage, name))?;
        match form {
            Form::Address => return self.load_address(),
            Form::Kill => return self.kill(),
            _ => {}
        }
        let (register, mask) = self.destination()?;
        let written = if let Register::Temporary(index) = register { Some(index) } else { None };
        self.expect(",")?;
        let mut sources = vec![match form {
            Form::Swizzle => self.extended_swizzle()?,
            _ => self.source(matches!(form, Form::Scalar(..)))?,
        }];
        let result = match form {
            Form::Vector(count, meaning) | Form::Scalar(count, meaning) => {
                for _ in 1..count {
                    self.expect(",")?;
                    sources.push(self.source(matches!(form, Form::Scalar(..)))?);
                }
                meaning(&sources.iter().map(|&(value, _)| value).collect::<Vec<_>>())
            }
            Form::Sample(sampling) => self.sample(sampling, sources[0].0)?,
            _ => sources[0].0,
        };
        if let Form::Sample(_) = form {
            self.count_lookup(sources[0], written);
        } else {
            self.counts.alu_instructions += 1;
            for index in sources.iter().filter_map(|&(_, temporary)| temporary).chain(written) {
                self.temporaries[index].computed_in = self.counts.indirections;
            }
        }
        let place = match register {
            Register::Temporary(index) => {
                self.temporaries[index].written_in = self.counts.indirections;
                &mut self.temporaries[index].value
            }
            Register::Output(destination) => self.result_register(destination),
        };
        mask.into_iter().for_each(|i| place[i] = if saturates { result[i].saturate() } else { result[i] });
        Ok(())
    }

    fn load_address(&mut self) -> Result<()> {
        let register = self.address_register()?;
        self.expect(",")?;
        self.addresses[register] = self.source(true)?.0[0].floor().to_i32();
        self.counts.alu_instructions += 1;
        Ok(())
    }

    fn kill(&mut self) -> Result<()> {
        let source = self.source(false)?;
        let [x, y, z, w] = source.0.map(|part| part.lt(0.0));
        self.b.inst(Op::Discard, &[x | y | z | w], &[]);
        self.count_lookup(source, None);
        Ok(())
    }

    /// A texture instruction starts another indirection if it has to wait for the present one.
    fn count_lookup(&mut self, (_, read): Source<'b>, written: Option<usize>) {
        let present = self.counts.indirections;
        let waits = read.is_some_and(|index| self.temporaries[index].written_in == present)
            || written.is_some_and(|index| self.temporaries[index].computed_in == present);
        self.counts.indirections += usize::from(waits);
        self.counts.texture_instructions += 1;
    }

    /// From the comma after the coordinates.
    fn sample(&mut self, sampling: Sampling, coords: Vec4<'b>) -> Result<Vec4<'b>> {
        self.expect(",")?;
        self.expect("texture")?;
        let unit = self.optional_subscript(self.texture_units)?;
        self.expect(",")?;
        let (start, has_shadows) = (self.lexer.start, self.options.has_shadows);
        let texture = self.take("a texture target", |name| {
            let shadowed = name.strip_prefix("SHADOW").filter(|_| has_shadows);
            let dim = match (shadowed.unwrap_or(name), shadowed) {
                ("1D", _) => SamplerDim::D1,
                ("2D", _) => SamplerDim::D2,
                ("RECT", _) => SamplerDim::Rectangle,
                ("3D", None) => SamplerDim::D3,
                ("CUBE", None) => SamplerDim::Cube,
                _ => return None,
            };
            Some(Texture { unit, dim, is_shadow: shadowed.is_some() })
        })?;
        let slot = self.textures.iter().position(|known| known.unit == unit).unwrap_or_else(|| {
            self.textures.push(texture);
            self.textures.len() - 1
        });
        if self.textures[slot] != texture {
            return Err(self.error_at(start, format_args!("texture unit {unit} is used with two targets")));
        }
        let place = if sampling == Sampling::Projective { projected(coords) } else { xyz(coords) };
        let bias = (sampling == Sampling::Biased).then_some(coords[3]);
        Ok(sample(slot, texture.dim, place, texture.is_shadow.then_some(place[2]), bias))
    }
}
