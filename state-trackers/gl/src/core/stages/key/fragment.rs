//! The key of a generated fragment stage.

use tepui_glsl::SamplerDim;
use tepui_glsl::conventional::slot;

use super::{Survey, Varyings, coords_slot};
use crate::core::fixed_function::MAX_UNITS;
use crate::core::fixed_function::texturing::Combiner;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UnitKey {
    pub dim: SamplerDim,
    pub compares: bool,
    /// Whether its texels may lie outside 0 to 1.
    pub is_wide: bool,
    pub combiners: [Combiner; 2],
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct FragmentKey {
    /// Whether anything uses the colour.
    pub has_color: bool,
    pub units: [Option<UnitKey>; MAX_UNITS],
    pub sums_colors: bool,
    pub clamps: bool,
}

impl FragmentKey {
    pub(super) fn new(survey: &Survey) -> Self {
        let (context, state) = (survey.context, &*survey.context.fixed_function);
        if !survey.targets.has_any && !state.alpha_test.enabled && !context.fixed.enabled.alpha_to_coverage {
            return Self::default();
        }
        let clamps = survey.targets.clamp(state.fragment_clamp);
        let units = std::array::from_fn(|unit| {
            let (found, environment) = (context.derived.choice.textures[unit]?, &state.environments[unit]);
            Some(UnitKey {
                dim: found.dim,
                compares: found.compares,
                is_wide: clamps && found.is_wide && !found.compares,
                combiners: environment.effective_combiners(found.channels),
            })
        });
        let is_lit = state.lighting.enabled;
        let has_specular = is_lit && state.lighting.separate_specular;
        let sums_colors = has_specular || (state.fog.sums_colors && !(is_lit && survey.generates_vertices));
        Self { has_color: true, units, sums_colors, clamps }
    }

    pub fn reads(&self) -> Varyings {
        let colors = slot::FRONT_COLORS.into_iter().zip([self.has_color, self.sums_colors]);
        let coords = self.units.iter().enumerate().map(|(unit, key)| (coords_slot(unit), key.is_some()));
        colors.chain(coords).filter(|&(_, is_read)| is_read).fold(Varyings::default(), |set, (slot, _)| set.with(slot))
    }
}
