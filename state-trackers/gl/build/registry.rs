//! The parts of `gl.xml` that the tracker uses.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

use crate::supported::{COMPATIBILITY_EXTENSIONS, DESKTOP_EXTENSIONS, VERSIONS};

/// A parameter, or a command's own name and result.
pub struct Declaration<'a> {
    pub name: &'a str,
    /// `None` is `void`.
    pub base_type: Option<&'a str>,
    pub is_const: bool,
    pub pointer_depth: usize,
    /// How many elements a pointer has, in the registry's notation.
    pub length: Option<&'a str>,
}

pub struct Command<'a> {
    pub result: Declaration<'a>,
    pub parameters: Vec<Declaration<'a>>,
    pub alias: Option<&'a str>,
}

/// A version or an extension.
pub struct Feature<'a> {
    pub name: &'a str,
    pub apis: Vec<&'a str>,
    pub commands: Vec<&'a str>,
    pub enums: Vec<&'a str>,
    /// Commands and enums that the core profile lacks: this feature's own or, for a version, earlier ones'.
    pub not_in_core: Vec<&'a str>,
}

pub struct Registry<'a> {
    pub commands: BTreeMap<&'a str, Command<'a>>,
    /// Those that fit a `GLenum`.
    pub enums: BTreeMap<&'a str, u32>,
    /// Versions, then extensions.
    pub features: Vec<Feature<'a>>,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn grandchildren<'a>(node: Node<'a, 'a>, outer: &'static str, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    children(node, outer).flat_map(move |child| children(child, tag))
}

fn declaration<'a>(node: Node<'a, 'a>) -> Declaration<'a> {
    let text_of = |tag| children(node, tag).next().and_then(|child| child.text());
    let punctuation: String = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    Declaration {
        name: text_of("name").expect("a declaration has a name"),
        base_type: text_of("ptype"),
        is_const: punctuation.starts_with("const"),
        pointer_depth: punctuation.matches('*').count(),
        length: node.attribute("len"),
    }
}

fn command<'a>(node: Node<'a, 'a>) -> Command<'a> {
    Command {
        result: declaration(children(node, "proto").next().expect("a command has a prototype")),
        parameters: children(node, "param").map(declaration).collect(),
        alias: children(node, "alias").find_map(|alias| alias.attribute("name")),
    }
}

fn enumerant<'a>(node: Node<'a, 'a>) -> Option<(&'a str, u32)> {
    let text = node.attribute("value")?;
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    Some((node.attribute("name")?, value.ok()?))
}

fn feature<'a>(node: Node<'a, 'a>) -> Feature<'a> {
    let name = node.attribute("name").expect("a feature has a name");
    let is_for_desktop =
        [VERSIONS, DESKTOP_EXTENSIONS, COMPATIBILITY_EXTENSIONS].iter().any(|ours| ours.contains(&name));
    let blocks = || children(node, "require").filter(|block| is_for_desktop || block.attribute("api") != Some("gl"));
    let names = |block, tag| children(block, tag).filter_map(|item| item.attribute("name"));
    let old =
        blocks().filter(|block| block.attribute("profile") == Some("compatibility")).chain(children(node, "remove"));
    Feature {
        name,
        apis: node.attribute("api").or(node.attribute("supported")).unwrap_or_default().split('|').collect(),
        commands: blocks().flat_map(|block| names(block, "command")).collect(),
        enums: blocks().flat_map(|block| names(block, "enum")).collect(),
        not_in_core: old.flat_map(|block| names(block, "command").chain(names(block, "enum"))).collect(),
    }
}

/// These mean something else than the commands without their suffixes.
const NAMESAKES: &[&str] = &[
    "glColorPointerEXT",
    "glEdgeFlagPointerEXT",
    "glGetProgramivARB",
    "glIndexPointerEXT",
    "glIsProgramARB",
    "glNormalPointerEXT",
    "glStencilFuncSeparateATI",
    "glTexCoordPointerEXT",
    "glVertexPointerEXT",
];

pub fn without_suffix(command: &str) -> &str {
    let bare = ["ARB", "ATI", "EXT", "KHR", "NV", "OES"].iter().find_map(|suffix| command.strip_suffix(suffix));
    bare.filter(|_| !NAMESAKES.contains(&command)).unwrap_or(command)
}

impl<'a> Registry<'a> {
    pub fn read(document: &'a Document<'a>) -> Self {
        let root = document.root_element();
        Self {
            commands: grandchildren(root, "commands", "command").map(command).map(|c| (c.result.name, c)).collect(),
            enums: grandchildren(root, "enums", "enum").filter_map(enumerant).collect(),
            features: children(root, "feature")
                .chain(grandchildren(root, "extensions", "extension"))
                .map(feature)
                .collect(),
        }
    }

    /// `None` for an extension that is newer than the registry.
    pub fn feature(&self, name: &str) -> Option<&Feature<'a>> {
        self.features.iter().find(|feature| feature.name == name)
    }

    /// The command that `name` is another name for, or `name` itself.
    pub fn unaliased(&self, name: &'a str) -> &'a str {
        self.commands[name].alias.map_or(name, |alias| self.unaliased(alias))
    }

    /// As [`Self::unaliased`], but also sees through a suffix: the registry leaves some aliases unmarked.
    pub fn canonical(&self, name: &'a str) -> &'a str {
        let name = self.unaliased(name);
        Some(without_suffix(name)).filter(|bare| self.commands.contains_key(bare)).unwrap_or(name)
    }
}
