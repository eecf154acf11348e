//! The bytes of a WARC file, plain or gzipped, from a source that need not be able to seek.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;
use memchr::memmem;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";

/// How much is read or inflated at a time, and how far back the search for a member can go.
const BLOCK: usize = 128 << 10;

/// A buffered reader that counts bytes and can step back a little.
#[derive(Default)]
struct Source {
    reader: Option<Box<dyn Read>>,
    buffer: Vec<u8>,
    /// The offset in the file of the buffer's first byte.
    base: u64,
    next: usize,
}

impl Source {
    fn position(&self) -> u64 {
        self.base + self.next as u64
    }

    fn unread(&self) -> &[u8] {
        self.buffer.get(self.next..).unwrap_or_default()
    }

    /// Adds to the buffer; false at the end of the file. A read that fails ends the file.
    fn refill(&mut self) -> io::Result<bool> {
        let Some(mut reader) = self.reader.take() else { return Ok(false) };
        let forgotten = self.next.saturating_sub(BLOCK);
        self.buffer.drain(..forgotten);
        self.base += forgotten as u64;
        self.next -= forgotten;
        self.buffer.reserve(2 * BLOCK);
        let added = reader.by_ref().take(2 * BLOCK as u64).read_to_end(&mut self.buffer)?;
        self.reader = (added > 0).then_some(reader);
        Ok(added > 0)
    }

    /// Moves to the first gzip header at or after `from`, or to the end.
    fn find_member(&mut self, from: u64) -> io::Result<()> {
        let from = usize::try_from(from.saturating_sub(self.base)).unwrap_or(usize::MAX);
        self.next = from.min(self.buffer.len());
        loop {
            if let Some(found) = memmem::find(self.unread(), GZIP_MAGIC) {
                self.next += found;
                return Ok(());
            }
            self.next += self.unread().len().saturating_sub(GZIP_MAGIC.len() - 1);
            if !self.refill()? {
                self.next = self.buffer.len();
                return Ok(());
            }
        }
    }
}

impl Read for Source {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread().is_empty() {
            self.refill()?;
        }
        Ok(self.unread())
    }

    fn consume(&mut self, amount: usize) {
        self.next += amount;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The file is not compressed.
    Plain,
    BetweenMembers,
    InMember,
    /// The member stops early, which is reported once its bytes have been used.
    CutShort,
}

/// The uncompressed bytes. After an error, reading goes on at the next gzip member.
pub struct Stream {
    /// One inflater serves every member: setting one up costs as much as a small record.
    decoder: GzDecoder<Source>,
    state: State,
    buffer: Box<[u8]>,
    unread: std::ops::Range<usize>,
    consumed: u64,
    /// Where the current member starts in the file, and in the uncompressed bytes.
    member: (u64, u64),
    /// Where inflating last failed. Never going back before it keeps the time linear.
    last_failure: u64,
}

impl Stream {
    pub fn new(reader: Box<dyn Read>) -> io::Result<Self> {
        let mut source = Source { reader: Some(reader), ..Source::default() };
        // The first member may be the damaged one, so any gzip header near the start counts.
        let start = source.fill_buf()?;
        let gzip = !start.trim_ascii_start().starts_with(b"WARC/")
            && memmem::find(start, GZIP_MAGIC).is_some()
            && (start.starts_with(GZIP_MAGIC) || memmem::find(start, b"\nWARC/1.").is_none());
        let mut decoder = GzDecoder::new(Source::default());
        *decoder.get_mut() = source;
        Ok(Self {
            decoder,
            state: if gzip { State::BetweenMembers } else { State::Plain },
            buffer: vec![0; BLOCK].into(),
            unread: 0..0,
            consumed: 0,
            member: (0, 0),
            last_failure: 0,
        })
    }

    /// Whether the file has no bytes at all, as a failed download leaves it.
    pub fn is_empty(&self) -> bool {
        let source = self.decoder.get_ref();
        source.base == 0 && source.buffer.is_empty()
    }

    /// Some of the next bytes, from one gzip member; none at the end of the file.
    #[inline]
    pub fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.refill()?;
        }
        Ok(self.buffer.get(self.unread.clone()).unwrap_or_default())
    }

    pub fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
        self.consumed += amount as u64;
    }

    /// Whether the next byte, once [`Self::fill_buf`] has it, starts a gzip member.
    pub fn at_member_start(&self) -> bool {
        self.state != State::Plain && self.member.1 == self.consumed
    }

    /// Where the next byte is: in the file if it starts a gzip member, else once uncompressed.
    pub fn offset(&self) -> u64 {
        if self.at_member_start() { self.member.0 } else { self.consumed }
    }

    fn refill(&mut self) -> io::Result<()> {
        while self.unread.is_empty() {
            match self.state {
                State::Plain => {
                    self.unread = 0..self.decoder.get_mut().read(&mut self.buffer)?;
                    break;
                }
                State::BetweenMembers if self.decoder.get_mut().fill_buf()?.is_empty() => break,
                State::BetweenMembers => self.start_member(),
                State::InMember => self.inflate()?,
                State::CutShort => return Err(self.recover("the gzip data stops early")),
            }
        }
        Ok(())
    }

    fn start_member(&mut self) {
        let source = self.decoder.reset(Source::default());
        self.member = (source.position(), self.consumed);
        *self.decoder.get_mut() = source;
        self.state = State::InMember;
    }

    /// Fills the buffer or finishes the member, so that its checksum is known to be right before
    /// the last of its bytes is used.
    fn inflate(&mut self) -> io::Result<()> {
        let mut filled = 0;
        while let (State::InMember, Some(free @ [_, ..])) =
            (self.state, self.buffer.get_mut(filled..))
        {
            match self.decoder.read(free) {
                Ok(0) => self.state = State::BetweenMembers,
                Ok(length) => filled += length,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    self.state = State::CutShort;
                }
                Err(_) => return Err(self.recover("the gzip data is damaged")),
            }
        }
        self.unread = 0..filled;
        Ok(())
    }

    /// Looks for the next member, which a damaged one may have run into.
    fn recover(&mut self, problem: &str) -> io::Error {
        let source = self.decoder.get_mut();
        let from = (self.member.0 + 1).max(self.last_failure);
        self.last_failure = self.last_failure.max(source.position());
        self.state = State::BetweenMembers;
        source.find_member(from).err().unwrap_or_else(|| io::Error::other(problem))
    }
}
