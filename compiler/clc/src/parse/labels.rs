//! Numbers a function's labels, and finds the statements that a backward `goto` repeats.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_syntax::{Result, Span, Symbol, bail};

use super::Parser;
use crate::tree::{Label, LabelName, Stmt, StmtKind};
use crate::types::Kind;

struct Name {
    label: Option<Label>,
    /// Where it was first met.
    span: Span,
    /// The statement expression that it belongs to, which no jump may enter or leave.
    island: usize,
}

pub struct Cases {
    pub selector: Kind,
    pub list: Vec<(Label, Option<(u64, u64)>)>,
    pub seen: FxHashSet<Option<u64>>,
}

#[derive(Default)]
pub struct Labels {
    pub count: Label,
    /// How many of them the program has named.
    pub written_count: usize,
    names: Vec<Name>,
    written: FxHashMap<Symbol, LabelName>,
    /// The targets of backward jumps that no finished block holds.
    backward: Vec<Label>,
    pub island: usize,
    pub islands: usize,
    pub breaks: Option<LabelName>,
    pub continues: Option<LabelName>,
    pub cases: Option<Cases>,
}

/// A block that is being read.
pub struct Sequence {
    pub statements: Vec<Stmt>,
    first_label: Label,
    first_jump: usize,
    /// Each backward jump in it, with the index of the statement that holds it.
    jumps: Vec<(usize, Label)>,
}

impl Parser<'_> {
    /// A statement that holds no label.
    pub(super) fn leaf(&self, kind: StmtKind) -> Stmt {
        self.holding(kind, self.labels.count)
    }

    /// A statement that holds the labels from `first` on.
    pub(super) fn holding(&self, kind: StmtKind, first: Label) -> Stmt {
        Stmt { kind, labels: first..self.labels.count }
    }

    pub(super) fn fresh_name(&mut self) -> LabelName {
        self.labels.names.push(Name { label: None, span: self.peek().span, island: self.labels.island });
        self.labels.names.len() - 1
    }

    pub(super) fn written_name(&mut self) -> Result<LabelName> {
        let (span, next) = (self.peek().span, self.labels.names.len());
        let symbol = self.expect_name()?;
        let name = *self.labels.written.entry(symbol).or_insert(next);
        if name == next {
            self.labels.names.push(Name { label: None, span, island: self.labels.island });
        }
        self.check_island(name, span)?;
        Ok(name)
    }

    fn check_island(&self, name: LabelName, span: Span) -> Result<()> {
        if self.labels.names[name].island != self.labels.island {
            bail!(span, "only `return` can jump into or out of a statement expression");
        }
        Ok(())
    }

    /// The next label, as a statement.
    pub(super) fn label(&mut self) -> Stmt {
        self.labels.count += 1;
        self.holding(StmtKind::Label, self.labels.count - 1)
    }

    pub(super) fn place(&mut self, name: LabelName, span: Span) -> Result<Stmt> {
        if self.labels.names[name].label.replace(self.labels.count).is_some() {
            bail!(span, "this label is already defined");
        }
        Ok(self.label())
    }

    pub(super) fn goto(&mut self, name: LabelName, span: Span) -> Result<Stmt> {
        self.check_island(name, span)?;
        self.labels.backward.extend(self.labels.names[name].label);
        Ok(self.leaf(StmtKind::Goto(name)))
    }

    pub(super) fn finish_labels(&mut self) -> Result<Vec<Label>> {
        let names = std::mem::take(&mut self.labels).names;
        if let Some(missing) = names.iter().find(|name| name.label.is_none()) {
            bail!(missing.span, "this label is not defined");
        }
        Ok(names.iter().filter_map(|name| name.label).collect())
    }

    pub(super) fn begin_sequence(&self) -> Sequence {
        let (first_label, first_jump) = (self.labels.count, self.labels.backward.len());
        Sequence { statements: Vec::new(), first_label, first_jump, jumps: Vec::new() }
    }

    /// Takes note of the jumps in the statements that were just added, which end with the one that holds them.
    pub(super) fn note_jumps(&mut self, sequence: &mut Sequence, holder: usize) {
        sequence.jumps.extend(self.labels.backward.drain(sequence.first_jump..).map(|label| (holder, label)));
    }

    /// Gathers into one cycle each run of statements that overlapping backward jumps span.
    pub(super) fn end_sequence(&mut self, sequence: Sequence) -> Stmt {
        let Sequence { mut statements, first_label, jumps, .. } = sequence;
        // From the last to the first: the first statement of each, its last, and its targets.
        let mut cycles: Vec<(usize, usize, Vec<Label>)> = Vec::new();
        for (last, label) in jumps.into_iter().rev() {
            if label < first_label {
                self.labels.backward.push(label);
                continue;
            }
            let first = statements.partition_point(|statement| statement.labels.end <= label);
            match cycles.last_mut().filter(|cycle| cycle.0 <= last) {
                Some(cycle) => {
                    cycle.0 = cycle.0.min(first);
                    cycle.2.push(label);
                }
                None => cycles.push((first, last, vec![label])),
            }
        }
        let mut tail = Vec::new();
        for (first, last, targets) in cycles {
            tail.extend(statements.drain(last + 1..).rev());
            let labels = statements[first].labels.start..statements[last].labels.end;
            tail.push(Stmt { kind: StmtKind::Cycle(statements.split_off(first), targets), labels });
        }
        statements.extend(tail.into_iter().rev());
        self.holding(StmtKind::Block(statements), first_label)
    }
}
