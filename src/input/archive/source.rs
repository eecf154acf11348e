//! The bytes of a file as they are stored, from a reader that need not be able to seek.

use std::io::{self, BufRead, Read};

use memchr::memmem;

/// How much is read or inflated at a time, and how far back the search for a member can go.
pub const BLOCK: usize = 128 << 10;

/// A buffered reader that counts bytes and can step back a little.
#[derive(Default)]
pub struct Source<'a> {
    reader: Option<&'a mut dyn Read>,
    buffer: Vec<u8>,
    /// The offset in the file of the buffer's first byte.
    base: u64,
    next: usize,
}

impl<'a> Source<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader: Some(reader), ..Self::default() }
    }

    /// Whether no byte has come yet.
    pub fn is_empty(&self) -> bool {
        self.base == 0 && self.buffer.is_empty()
    }

    pub fn position(&self) -> u64 {
        self.base + self.next as u64
    }

    fn unread(&self) -> &[u8] {
        self.buffer.get(self.next..).unwrap_or_default()
    }

    /// Adds to the buffer; false at the end of the file. A read that fails ends the file.
    fn refill(&mut self) -> io::Result<bool> {
        let Some(reader) = self.reader.take() else { return Ok(false) };
        let forgotten = self.next.saturating_sub(BLOCK);
        self.buffer.drain(..forgotten);
        self.base += forgotten as u64;
        self.next -= forgotten;
        self.buffer.reserve(2 * BLOCK);
        let added = Read::take(&mut *reader, 2 * BLOCK as u64).read_to_end(&mut self.buffer)?;
        self.reader = (added > 0).then_some(reader);
        Ok(added > 0)
    }

    /// Moves to the first `magic` at or after `from`, or to the end.
    pub fn find(&mut self, magic: &[u8], from: u64) -> io::Result<()> {
        let from = usize::try_from(from.saturating_sub(self.base)).unwrap_or(usize::MAX);
        self.next = from.min(self.buffer.len());
        loop {
            if let Some(found) = memmem::find(self.unread(), magic) {
                self.next += found;
                return Ok(());
            }
            self.next += self.unread().len().saturating_sub(magic.len() - 1);
            if !self.refill()? {
                self.next = self.buffer.len();
                return Ok(());
            }
        }
    }
}

impl Read for Source<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Source<'_> {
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
