//! Reads the tests in the files of piglit's OpenCL program tester.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[derive(Clone, Default)]
pub struct Test {
    settings: BTreeMap<String, String>,
    pub inputs: BTreeMap<usize, Argument>,
    pub outputs: BTreeMap<usize, Argument>,
}

#[derive(Clone)]
pub struct Argument {
    pub is_buffer: bool,
    /// Of one element, padded.
    pub stride: usize,
    pub length: usize,
    scalar: Scalar,
    components: usize,
    /// To be repeated as needed. There are none for `NULL`, which stands for local memory.
    values: Vec<u64>,
    tolerance: Tolerance,
}

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Integer { bytes: usize },
    Float,
}

#[derive(Clone, Copy)]
enum Tolerance {
    Absolute(f32),
    Ulps(f32),
}

/// The tests of a file, or none if it is for other devices or needs an extension or images.
pub fn read(path: &Path) -> Vec<Test> {
    let text = fs::read_to_string(path).unwrap();
    let text = text.split_once("/*!").map_or(&*text, |(_, rest)| rest.split_once("!*/").unwrap().0);
    let lines: Vec<_> = text.lines().map(|line| line.split('#').next().unwrap().trim()).collect();
    // The first section is the configuration, from which each test starts.
    let mut sections = vec![Test::default()];
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        if line == "[test]" {
            sections.push(sections[0].clone());
        }
        let test = sections.last_mut().unwrap();
        match line.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("device_regex" | "require_device_extensions" | "need_image_support", _)) => return Vec::new(),
            Some(("arg_in", value)) => test.inputs.extend([Argument::parse(value)]),
            Some(("arg_out", value)) => test.outputs.extend([Argument::parse(value)]),
            Some((key, value)) => test.settings.extend([(key.into(), value.into())]),
            None => {}
        }
    }
    sections.split_off(1)
}

impl Test {
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    pub fn dimensions(&self) -> usize {
        self.setting("dimensions").map_or(1, |count| count.parse().unwrap())
    }

    /// A size or an offset, with `unused` in the dimensions that the test does not have.
    pub fn triple(&self, key: &str, unused: u32) -> Option<[u32; 3]> {
        let given: Vec<_> = self.setting(key)?.split_whitespace().take(self.dimensions()).collect();
        Some([0, 1, 2].map(|axis| given.get(axis).map_or(unused, |value| value.parse().unwrap())))
    }
}

impl Argument {
    fn parse(text: &str) -> (usize, Self) {
        let (text, tolerance) = text.split_once("tolerance").unwrap_or((text, "0"));
        let tolerance = match tolerance.strip_suffix("ulp") {
            Some(ulps) => Tolerance::Ulps(ulps.trim().parse().unwrap()),
            None => Tolerance::Absolute(tolerance.trim().parse().unwrap()),
        };
        let mut words = text.split_whitespace().peekable();
        let index = words.next().unwrap().parse().unwrap();
        let is_buffer = words.next_if_eq(&"buffer").is_some();
        let kind = words.next().unwrap();
        let (kind, length) = kind.trim_end_matches(']').split_once('[').unwrap_or((kind, "1"));
        let name = kind.trim_end_matches(|c: char| c.is_ascii_digit());
        let components: usize = kind[name.len()..].parse().unwrap_or(1);
        let scalar = match name.trim_start_matches('u') {
            "char" => Scalar::Integer { bytes: 1 },
            "short" => Scalar::Integer { bytes: 2 },
            "int" => Scalar::Integer { bytes: 4 },
            "long" => Scalar::Integer { bytes: 8 },
            "float" => Scalar::Float,
            _ => panic!("the type {name} is not known"),
        };
        let values = words.filter(|word| !["repeat", "NULL"].contains(word)).map(|word| scalar.parse(word)).collect();
        let stride = scalar.bytes() * components.next_power_of_two();
        (index, Self { is_buffer, stride, length: length.parse().unwrap(), scalar, components, values, tolerance })
    }

    pub fn is_local(&self) -> bool {
        self.values.is_empty()
    }

    /// The byte offset and value of each scalar.
    fn scalars(&self) -> impl Iterator<Item = (usize, u64)> {
        let offset = |index| index / self.components * self.stride + index % self.components * self.scalar.bytes();
        (0..self.length * self.components).map(offset).zip(self.values.iter().copied().cycle())
    }

    pub fn bytes(&self) -> Vec<u8> {
        let size = self.scalar.bytes();
        let mut bytes = vec![0; self.stride * self.length];
        for (offset, value) in self.scalars() {
            bytes[offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
        bytes
    }

    pub fn compare(&self, bytes: &[u8]) -> Result<(), String> {
        let size = self.scalar.bytes();
        for (offset, expected) in self.scalars() {
            let mut actual = [0; 8];
            actual[..size].copy_from_slice(&bytes[offset..][..size]);
            let actual = u64::from_le_bytes(actual);
            if actual != expected && !(self.scalar == Scalar::Float && self.tolerance.allows(actual, expected)) {
                return Err(format!("byte {offset} has {actual:#x} for {expected:#x}"));
            }
        }
        Ok(())
    }
}

impl Tolerance {
    fn allows(self, actual: u64, expected: u64) -> bool {
        let [actual, expected] = [actual, expected].map(|bits| f32::from_bits(bits as u32));
        let limit = match self {
            Self::Absolute(limit) => limit,
            Self::Ulps(ulps) => ulps * (expected.abs().next_up() - expected.abs()),
        };
        // Where it expects a NaN piglit takes anything, and one file expects a NaN of 4 / 0.
        (actual - expected).abs() <= limit || expected.is_nan() && !actual.is_finite()
    }
}

impl Scalar {
    fn bytes(self) -> usize {
        match self {
            Self::Integer { bytes } => bytes,
            Self::Float => 4,
        }
    }

    fn parse(self, word: &str) -> u64 {
        let word = word.to_lowercase();
        let (sign, digits) = word.strip_prefix('-').map_or((1, &*word), |digits| (-1, digits));
        match (self, digits.strip_prefix("0x")) {
            (Self::Integer { bytes }, hex) => {
                let magnitude = hex.map_or_else(|| digits.parse(), |hex| i128::from_str_radix(hex, 16));
                (sign * magnitude.unwrap()) as u64 & u64::MAX >> (64 - 8 * bytes)
            }
            (Self::Float, None) => (word.parse::<f64>().unwrap() as f32).to_bits().into(),
            (Self::Float, Some(hex)) => {
                let (mantissa, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
                let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
                let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).unwrap();
                let exponent = exponent.parse::<i32>().unwrap() - 4 * fraction.len() as i32;
                ((sign as f64 * mantissa as f64 * 2f64.powi(exponent)) as f32).to_bits().into()
            }
        }
    }
}
