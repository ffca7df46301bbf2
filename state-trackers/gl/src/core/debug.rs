//! `KHR_debug`'s messages, filters and groups.

use std::collections::VecDeque;
use std::ffi::c_void;

use rustc_hash::FxHashMap;

use super::limits::{MAX_DEBUG_LOGGED_MESSAGES, MAX_DEBUG_MESSAGE_LENGTH};
use crate::gl;

const MAX_UNDELIVERED: usize = 4096;

pub const SOURCES: [u32; 6] = [
    gl::DEBUG_SOURCE_API,
    gl::DEBUG_SOURCE_WINDOW_SYSTEM,
    gl::DEBUG_SOURCE_SHADER_COMPILER,
    gl::DEBUG_SOURCE_THIRD_PARTY,
    gl::DEBUG_SOURCE_APPLICATION,
    gl::DEBUG_SOURCE_OTHER,
];

pub const KINDS: [u32; 9] = [
    gl::DEBUG_TYPE_ERROR,
    gl::DEBUG_TYPE_DEPRECATED_BEHAVIOR,
    gl::DEBUG_TYPE_UNDEFINED_BEHAVIOR,
    gl::DEBUG_TYPE_PORTABILITY,
    gl::DEBUG_TYPE_PERFORMANCE,
    gl::DEBUG_TYPE_OTHER,
    gl::DEBUG_TYPE_MARKER,
    gl::DEBUG_TYPE_PUSH_GROUP,
    gl::DEBUG_TYPE_POP_GROUP,
];

pub const SEVERITIES: [u32; 4] =
    [gl::DEBUG_SEVERITY_HIGH, gl::DEBUG_SEVERITY_MEDIUM, gl::DEBUG_SEVERITY_LOW, gl::DEBUG_SEVERITY_NOTIFICATION];

/// Source, type, id, severity, length, text and the application's pointer.
pub type DebugProc = unsafe extern "C" fn(u32, u32, u32, u32, i32, *const u8, *const c_void);

#[derive(Clone, Copy, Default)]
pub struct Callback {
    pub function: Option<DebugProc>,
    pub user: usize,
}

#[derive(Clone)]
pub struct Message {
    pub source: u32,
    pub kind: u32,
    pub id: u32,
    pub severity: u32,
    pub text: Vec<u8>,
}

/// The positions in `all` that `value` selects: one, or every one for `GL_DONT_CARE`.
fn selected(all: &[u32], value: u32) -> impl Iterator<Item = usize> {
    (0..all.len()).filter(move |&i| value == gl::DONT_CARE || all[i] == value)
}

fn severity_bits(severity: u32) -> u8 {
    selected(&SEVERITIES, severity).fold(0, |bits, i| bits | 1 << i)
}

/// The severities that are let through, for one source and type.
#[derive(Clone)]
struct Filter {
    default: u8,
    by_id: FxHashMap<u32, u8>,
}

fn filter_indices(source: u32, kind: u32) -> impl Iterator<Item = usize> {
    selected(&SOURCES, source)
        .flat_map(move |source| selected(&KINDS, kind).map(move |kind| source * KINDS.len() + kind))
}

pub struct Debug {
    pub is_enabled: bool,
    /// Only for queries: the callback always runs before the command that caused it returns.
    pub is_synchronous: bool,
    pub callback: Callback,
    pub log: VecDeque<Message>,
    /// Messages for the callback, which cannot run while a command is using the context.
    undelivered: VecDeque<Message>,
    filters: Vec<Filter>,
    /// The message that opened each group, and the filters to go back to.
    groups: Vec<(Message, Vec<Filter>)>,
}

impl Debug {
    pub fn new(is_enabled: bool) -> Self {
        let filter = Filter { default: !severity_bits(gl::DEBUG_SEVERITY_LOW), by_id: FxHashMap::default() };
        Self {
            is_enabled,
            is_synchronous: false,
            callback: Callback::default(),
            log: VecDeque::new(),
            undelivered: VecDeque::new(),
            filters: vec![filter; SOURCES.len() * KINDS.len()],
            groups: Vec::new(),
        }
    }

    pub fn emit(&mut self, mut message: Message) {
        let passes = |filter: &Filter| {
            filter.by_id.get(&message.id).unwrap_or(&filter.default) & severity_bits(message.severity) != 0
        };
        if !self.is_enabled || !filter_indices(message.source, message.kind).any(|i| passes(&self.filters[i])) {
            return;
        }
        message.text.truncate(MAX_DEBUG_MESSAGE_LENGTH - 1);
        if self.callback.function.is_some() {
            // One call of a display list can make any number.
            if self.undelivered.len() < MAX_UNDELIVERED {
                self.undelivered.push_back(message);
            }
        } else if self.log.len() < MAX_DEBUG_LOGGED_MESSAGES {
            self.log.push_back(message);
        }
    }

    #[inline(always)]
    pub fn has_undelivered(&self) -> bool {
        !self.undelivered.is_empty()
    }

    pub fn next_delivery(&mut self) -> Option<(DebugProc, usize, Message)> {
        let message = self.undelivered.pop_front()?;
        Some((self.callback.function?, self.callback.user, message))
    }

    /// Turns messages on or off: those with these ids, or if there are none, those of this severity.
    pub fn control(&mut self, source: u32, kind: u32, severity: u32, ids: &[u32], enabled: bool) {
        let bits = severity_bits(severity);
        let apply = |mask: &mut u8| *mask = if enabled { *mask | bits } else { *mask & !bits };
        for index in filter_indices(source, kind) {
            let Filter { default, by_id } = &mut self.filters[index];
            if ids.is_empty() {
                by_id.values_mut().chain([default]).for_each(apply);
            } else {
                ids.iter().for_each(|&id| apply(by_id.entry(id).or_default()));
            }
        }
    }

    /// Counts the default group.
    pub fn depth(&self) -> usize {
        self.groups.len() + 1
    }

    pub fn push_group(&mut self, message: Message) {
        self.groups.push((message.clone(), self.filters.clone()));
        self.emit(message);
    }

    pub fn pop_group(&mut self) {
        if let Some((message, filters)) = self.groups.pop() {
            self.filters = filters;
            self.emit(Message { kind: gl::DEBUG_TYPE_POP_GROUP, ..message });
        }
    }
}
