//! What a kernel loads as it starts.

use rspirv::spirv::{BuiltIn, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use tepui_ir::{Action, Type, Value};

use super::translate::KernelTranslator;
use super::{KernelFeatures, KernelKey, KernelLong, KernelWord, PUSHED_WORDS};
use crate::spirv::writer::ids;

impl KernelTranslator<'_> {
    /// Defines the parameters, and gives the words that it reads.
    pub(super) fn define_inputs(&mut self, key: &KernelKey, device: &KernelFeatures) -> Vec<KernelWord> {
        self.define_ids();
        let (function, read) = (self.core.function, tepui_opt::used_values(self.core.function));
        let params: Vec<(KernelWord, Value)> = self
            .lowered
            .words
            .iter()
            .copied()
            .zip(function.params[4..].iter().copied())
            .filter(|&(_, param)| read.contains(param))
            .collect();
        let mut words: Vec<_> =
            params.iter().map(|&(word, _)| word).chain(device.is_llvmpipe.then_some(KernelWord::Zero)).collect();
        words.sort_unstable();
        words.dedup();
        if words.len() > PUSHED_WORDS {
            words.splice(
                PUSHED_WORDS - 2..PUSHED_WORDS - 2,
                [false, true].map(|is_high| KernelWord::Long(KernelLong::Rest, is_high)),
            );
        }
        let loaded: FxHashMap<KernelWord, Word> = words.iter().copied().zip(self.load_words(words.len())).collect();
        params.iter().for_each(|(word, param)| self.core.define(*param, loaded[word]));
        if device.is_llvmpipe {
            let (index, w) = (self.core.id(function.params[0]), &mut self.core.w);
            let size = w.uint(key.group_size.iter().product());
            let end = w.scalar(Op::IAdd, Type::I32, &[size, loaded[&KernelWord::Zero]]);
            let is_idle = w.scalar(Op::UGreaterThanEqual, Type::Bool, &[index, end]);
            self.core.define(function.params[function.params.len() - 1], is_idle);
            self.hide_zeros(loaded[&KernelWord::Zero], device.floats.doubles.is_some());
        }
        words
    }

    fn define_ids(&mut self) {
        let (params, w) = (&self.core.function.params, &mut self.core.w);
        let word = w.ty(Type::I32);
        let triple = w.vector(word, 3);
        let [local, group] = [BuiltIn::LocalInvocationId, BuiltIn::WorkgroupId].map(|meaning| {
            let variable = w.built_in(StorageClass::Input, triple, meaning);
            w.op(Op::Load, triple, &[variable])
        });
        for (&param, (vector, axis)) in params.iter().zip([(local, 0), (group, 0), (group, 1), (group, 2)]) {
            let id = self.core.w.extract(word, vector, axis);
            self.core.define(param, id);
        }
    }

    fn load_words(&mut self, count: usize) -> Vec<Word> {
        let w = &mut self.core.w;
        let word = w.ty(Type::I32);
        let block = w.block_type(&(0..PUSHED_WORDS as u32).map(|index| (word, 4 * index)).collect::<Vec<_>>());
        let block = w.global(StorageClass::PushConstant, block, None);
        let load_pushed = |index| {
            let member = w.uint(index as u32);
            let pointer = w.element(StorageClass::PushConstant, word, block, &[member]);
            w.op(Op::Load, word, &[pointer])
        };
        let mut loaded: Vec<Word> = (0..count.min(PUSHED_WORDS)).map(load_pushed).collect();
        if count > PUSHED_WORDS {
            let halves = w.compose(word, &loaded[PUSHED_WORDS - 2..]);
            let rest = w.scalar(Op::Bitcast, Type::I64, &[halves]);
            for index in 0..count - PUSHED_WORDS {
                let offset = self.core.w.constant(Type::I64, 4 * index as u64);
                let address = self.core.w.scalar(Op::IAdd, Type::I64, &[rest, offset]);
                let operands = [ids(&[self.physical(word, address)]), self.qualifiers(Action::Read, None, 4)].concat();
                loaded.push(self.core.w.inst(Op::Load, word, operands));
            }
        }
        loaded
    }

    /// llvmpipe would drop the addition of a zero, and make a choice between -1 and 0 the negation of one between 1
    /// and 0. It does the latter to integers with those bits too.
    fn hide_zeros(&mut self, zero: Word, has_doubles: bool) {
        let w = &mut self.core.w;
        for float in [Type::F32].into_iter().chain(has_doubles.then_some(Type::F64)) {
            let int = Type::int(float.bytes());
            let zero = if int == Type::I32 { zero } else { w.scalar(Op::UConvert, int, &[zero]) };
            let [negative_zero, _] = [-0.0, -1.0].map(|value| {
                let known = w.constant(int, float.round(value));
                let hidden = w.scalar(Op::BitwiseOr, int, &[zero, known]);
                w.substitute(int, float.round(value), hidden);
                hidden
            });
            for (value, bits) in [(0.0, zero), (-0.0, negative_zero)] {
                let hidden = w.scalar(Op::Bitcast, float, &[bits]);
                w.substitute(float, float.round(value), hidden);
            }
        }
    }
}
