//! Generated lists of names.

/// Name `i` is the text between bounds `i` and `i + 1`.
pub struct NameList {
    pub text: &'static str,
    pub bounds: &'static [u32],
}

impl NameList {
    pub fn get(&self, index: usize) -> &'static str {
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// The list must be sorted.
    pub fn position(&self, name: &str) -> Option<usize> {
        let starts = &self.bounds[..self.bounds.len() - 1];
        starts.binary_search_by(|start| starts.element_offset(start).map(|i| self.get(i)).cmp(&Some(name))).ok()
    }
}
