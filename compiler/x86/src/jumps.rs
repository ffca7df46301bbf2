//! Takes needless jumps out of allocated code.

use crate::encode::Item;

/// The most instructions at a loop's top that are worth repeating at its bottom.
const MAX_TEST: usize = 4;

/// Returns the new number of labels.
pub(crate) fn straighten(items: &mut Vec<Item>, labels: usize) -> usize {
    thread_jumps(items, labels);
    drop_unreachable(items, labels);
    shorten_jumps(items);
    let more = rotate_loops(items, labels);
    if more > labels {
        shorten_jumps(items);
    }
    more
}

/// Points each jump past any others that it would lead straight to.
fn thread_jumps(items: &mut [Item], labels: usize) {
    // Each label's last alias. Going backwards, a forward jump's target is settled already.
    let mut targets: Vec<usize> = (0..labels).collect();
    let mut onwards = None;
    for item in items.iter().rev() {
        match *item {
            Item::Label(label) => targets[label] = *onwards.get_or_insert(label),
            Item::Jump(None, label) => onwards = Some(targets[label]),
            _ => onwards = None,
        }
    }
    for item in items {
        if let Item::Jump(_, label) = item {
            *label = targets[*label];
        }
    }
}

/// Drops the labels that nothing jumps to, and the jumps that nothing then reaches.
fn drop_unreachable(items: &mut Vec<Item>, labels: usize) {
    let mut referenced = vec![false; labels];
    for item in items.iter() {
        if let Item::Jump(_, label) = item {
            referenced[*label] = true;
        }
    }
    let mut reachable = true;
    items.retain(|item| match *item {
        Item::Label(label) => {
            reachable |= referenced[label];
            referenced[label]
        }
        Item::Jump(None, _) => std::mem::take(&mut reachable),
        _ => reachable,
    });
}

/// Drops jumps to the next instruction, and turns a branch around a jump into one branch.
fn shorten_jumps(items: &mut Vec<Item>) {
    let (mut kept, mut next) = (0, 0);
    while next < items.len() {
        let placed_at = |start: usize, wanted: usize| {
            let labels =
                items[start..].iter().map_while(|item| if let Item::Label(l) = item { Some(*l) } else { None });
            { labels }.any(|label| label == wanted)
        };
        let (item, consumed) = match items[next..] {
            [Item::Jump(_, to), ..] if placed_at(next + 1, to) => (None, 1),
            [Item::Jump(Some(condition), over), Item::Jump(None, to), ..] if placed_at(next + 2, over) => {
                (Some(Item::Jump(Some(!condition), to)), 2)
            }
            _ => (Some(items[next]), 1),
        };
        next += consumed;
        if let Some(item) = item {
            items[kept] = item;
            kept += 1;
        }
    }
    items.truncate(kept);
}

/// Replaces a jump back to a short test by a copy of the test. Returns the new number of labels.
fn rotate_loops(items: &mut Vec<Item>, labels: usize) -> usize {
    // For each label so far, its place. Then the tests that gain a label after them, and the jumps that go.
    let (mut places, mut tests, mut jumps) = (vec![None; labels], Vec::new(), Vec::new());
    for (at, item) in items.iter().enumerate() {
        match *item {
            Item::Label(label) => places[label] = Some(at + 1),
            Item::Jump(None, label) if let Some(top) = places[label] => {
                let end =
                    top + items[top..].iter().take(MAX_TEST).take_while(|item| matches!(item, Item::Inst(_))).count();
                // Only a test that leads beyond the jump is a loop's.
                if let Item::Jump(Some(condition), exit) = items[end]
                    && places[exit].is_none()
                {
                    jumps.push((at, top..end, condition, exit));
                    tests.push((end, labels + tests.len()));
                }
            }
            _ => {}
        }
    }
    if jumps.is_empty() {
        return labels;
    }
    tests.sort_unstable();
    let (count, mut rotated) = (labels + tests.len(), Vec::with_capacity(items.len() + 8 * jumps.len()));
    let (mut tests, mut jumps) = (tests.into_iter().peekable(), jumps.into_iter().zip(labels..).peekable());
    for (at, &item) in items.iter().enumerate() {
        if let Some(((_, test, condition, exit), body)) = jumps.next_if(|(jump, _)| jump.0 == at) {
            rotated.extend_from_slice(&items[test]);
            rotated.extend([Item::Jump(Some(!condition), body), Item::Jump(None, exit)]);
        } else {
            rotated.push(item);
        }
        rotated.extend(std::iter::from_fn(|| tests.next_if(|test| test.0 == at)).map(|test| Item::Label(test.1)));
    }
    *items = rotated;
    count
}
