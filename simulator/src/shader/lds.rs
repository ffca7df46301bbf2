//! The local data share. Its reads answer through two queues, which ALU operands pop.

use tepui_r600::{Alu, AluOp};

use super::atomic::Atomic;
use super::word::{MAX_LANES, Row, each};
use super::{Fault, Lanes, Origin, Word};

/// Runs an instruction, lane after lane, and gives what it may queue on A and on B.
pub(super) fn execute(lds: &mut [Word], alu: &Alu, operands: &[Row; 3], lanes: Lanes) -> Result<[Row; 2], Fault> {
    let mut answers = [[Word::undefined(Origin::Result); MAX_LANES]; 2];
    for lane in each(lanes) {
        let operands = [operands[0][lane], operands[1][lane], operands[2][lane]];
        [answers[0][lane], answers[1][lane]] = execute_lane(lds, alu, operands)?;
    }
    Ok(answers)
}

fn execute_lane(lds: &mut [Word], alu: &Alu, [address, first, second]: [Word; 3]) -> Result<[Word; 2], Fault> {
    use AluOp::*;
    let address = address.get()?;
    let neighbour = address.wrapping_add(4 * u32::from(alu.lds_offset));
    let (op, value) = match alu.op {
        LdsByteWrite => return write_part(lds, address, 1, first),
        LdsShortWrite => return write_part(lds, address, 2, first),
        LdsUbyteReadRet => return read_part(lds, address, 1, |bits| (bits as u8).into()),
        LdsByteReadRet => return read_part(lds, address, 1, |bits| bits as i8 as u32),
        LdsUshortReadRet => return read_part(lds, address, 2, |bits| (bits as u16).into()),
        LdsShortReadRet => return read_part(lds, address, 2, |bits| bits as i16 as u32),
        LdsReadRelRet => return Ok([*cell(lds, address, 4)?, *cell(lds, neighbour, 4)?]),
        LdsRead2Ret => return Ok([*cell(lds, address, 4)?, *cell(lds, first.get()?, 4)?]),
        LdsWriteRel | LdsXchgRelRet => {
            let old = std::mem::replace(cell(lds, address, 4)?, first);
            return Ok([old, std::mem::replace(cell(lds, neighbour, 4)?, second)]);
        }
        LdsReadRet => (Atomic::Read, first),
        LdsWrite | LdsXchgRet => (Atomic::Write, first),
        LdsAdd | LdsAddRet => (Atomic::Add, first),
        LdsSub | LdsSubRet => (Atomic::Subtract, first),
        LdsRsub | LdsRsubRet => (Atomic::SubtractFrom, first),
        LdsInc | LdsIncRet => (Atomic::Increment, first),
        LdsDec | LdsDecRet => (Atomic::Decrement, first),
        LdsMinInt | LdsMinIntRet => (Atomic::Min, first),
        LdsMaxInt | LdsMaxIntRet => (Atomic::Max, first),
        LdsMinUint | LdsMinUintRet => (Atomic::MinUnsigned, first),
        LdsMaxUint | LdsMaxUintRet => (Atomic::MaxUnsigned, first),
        LdsAnd | LdsAndRet => (Atomic::And, first),
        LdsOr | LdsOrRet => (Atomic::Or, first),
        LdsXor | LdsXorRet => (Atomic::Xor, first),
        LdsMskor | LdsMskorRet => (Atomic::MaskedOr(first), second),
        LdsCmpStore | LdsCmpXchgRet => (Atomic::WriteIf(first), second),
        op => return Err(Fault::not_modelled(op)),
    };
    let cell = cell(lds, address, 4)?;
    Ok([std::mem::replace(cell, op.apply(*cell, value)); 2])
}

/// The dword that holds an access of so many bytes.
fn cell(lds: &mut [Word], address: u32, bytes: u32) -> Result<&mut Word, Fault> {
    if !address.is_multiple_of(bytes) {
        return Err(Fault::Unaligned(address));
    }
    lds.get_mut(address as usize / 4).ok_or(Fault::OutOfBounds("local memory", address.into()))
}

fn read_part(lds: &mut [Word], address: u32, bytes: u32, extend: fn(u32) -> u32) -> Result<[Word; 2], Fault> {
    Ok([cell(lds, address, bytes)?.shuffle(|bits| extend(bits >> (address % 4 * 8))); 2])
}

fn write_part(lds: &mut [Word], address: u32, bytes: u32, value: Word) -> Result<[Word; 2], Fault> {
    let (cell, shift) = (cell(lds, address, bytes)?, address % 4 * 8);
    *cell = cell.insert(value.shuffle(|bits| bits << shift), ((1 << (bytes * 8)) - 1) << shift);
    Ok([*cell; 2])
}
