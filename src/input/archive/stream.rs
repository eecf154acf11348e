//! The bytes of an archive, plain or compressed, past any damage.

use std::io::{self, BufRead, ErrorKind, Read};

use super::members::Members;
use super::source::BLOCK;
use crate::decompress::Codec;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The file is not compressed.
    Plain,
    BetweenMembers,
    InMember,
    /// The member stops early, which is reported once its bytes have been used.
    CutShort,
}

/// The uncompressed bytes. After an error, reading goes on at the next member.
pub struct Stream<'a> {
    members: Members<'a>,
    state: State,
    buffer: Box<[u8]>,
    unread: std::ops::Range<usize>,
    consumed: u64,
    /// Where the current member starts in the file, and in the uncompressed bytes.
    member: (u64, u64),
    /// Where decoding last failed. Never going back before it keeps the time linear.
    last_failure: u64,
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read) -> io::Result<Self> {
        let mut members = Members::new(reader)?;
        // A failed download leaves such a file.
        if members.source().is_empty() {
            return Err(io::Error::other("the file is empty"));
        }
        Ok(Self {
            state: if members.codec().is_some() { State::BetweenMembers } else { State::Plain },
            members,
            buffer: vec![0; BLOCK].into(),
            unread: 0..0,
            consumed: 0,
            member: (0, 0),
            last_failure: 0,
        })
    }

    /// Whether the next byte, once [`Self::fill_buf`] has it, starts a member.
    pub fn at_member_start(&self) -> bool {
        self.state != State::Plain && self.member.1 == self.consumed
    }

    /// Where the next byte is: in the file if it starts a member, else once uncompressed.
    pub fn offset(&self) -> u64 {
        if self.at_member_start() { self.member.0 } else { self.consumed }
    }

    fn refill(&mut self) -> io::Result<()> {
        while self.unread.is_empty() {
            match self.state {
                State::Plain => {
                    self.unread = 0..self.members.read(&mut self.buffer)?;
                    break;
                }
                State::BetweenMembers if self.members.source().fill_buf()?.is_empty() => break,
                State::BetweenMembers => self.start_member(),
                State::InMember => self.decode()?,
                State::CutShort => return Err(self.recover(&ErrorKind::UnexpectedEof.into())),
            }
        }
        Ok(())
    }

    fn start_member(&mut self) {
        self.member = (self.members.source().position(), self.consumed);
        self.members.start();
        self.state = State::InMember;
    }

    /// Fills the buffer or finishes the member, so that its checksum is known to be right before
    /// the last of its bytes is used.
    fn decode(&mut self) -> io::Result<()> {
        let mut filled = 0;
        while let (State::InMember, Some(free @ [_, ..])) =
            (self.state, self.buffer.get_mut(filled..))
        {
            match self.members.read(free) {
                Ok(0) => self.state = State::BetweenMembers,
                Ok(length) => filled += length,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    self.state = State::CutShort;
                }
                Err(error) => return Err(self.recover(&error)),
            }
        }
        self.unread = 0..filled;
        Ok(())
    }

    /// Looks for the next member, which a damaged one may have run into.
    fn recover(&mut self, error: &io::Error) -> io::Error {
        let (problem, magic) =
            (self.members.explain(error), self.members.codec().and_then(Codec::magic));
        let source = self.members.source();
        let from = (self.member.0 + 1).max(self.last_failure);
        self.last_failure = self.last_failure.max(source.position());
        self.state = State::BetweenMembers;
        let searched = magic.map_or(Ok(()), |magic| source.find(magic, from));
        searched.err().unwrap_or_else(|| io::Error::other(problem))
    }
}

impl BufRead for Stream<'_> {
    /// Some of the next bytes, from one member; none at the end of the file.
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.refill()?;
        }
        Ok(self.buffer.get(self.unread.clone()).unwrap_or_default())
    }

    fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
        self.consumed += amount as u64;
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}
