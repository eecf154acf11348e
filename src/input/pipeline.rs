//! Many inputs at once, in their order and in bounded memory.
//!
//! Readers take an input each, so that many archives are inflated side by side. A reader works on
//! its first documents itself, each while it is in the cache. It hands the rest of a long input to the
//! workers, so that one archive keeps several cores busy too. The order is kept by queues of
//! channels: a place is reserved in the queue before the work is done.

use std::iter::Peekable;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use super::directory::Input;
use super::{Container, Item, Loader, Skipped};

/// A batch is full at this many documents, or this many bytes of body.
const BATCH_LENGTH: usize = 64;
const BATCH_SIZE: usize = 256 << 10;

/// How many batches a reader may be ahead of the output: more than a Common Crawl archive makes.
const LEAD: usize = 24;

/// Documents that were read one after another, and what has been made of them.
#[derive(Default)]
struct Batch<T> {
    made: T,
    /// Those that are left for a worker.
    waiting: Vec<Item>,
    length: usize,
    size: usize,
    inputs_finished: u64,
    skipped: Skipped,
}

/// A batch, once a worker has got to it.
type Promise<T> = Receiver<Batch<T>>;

/// Reads every input, and calls `work` in parallel to fold runs of documents into a `T` each.
/// `emit` gets those in the order of the inputs, with how many inputs came to their end in each.
/// An error from it ends the run. Returns what was passed over in archives.
pub fn run<T: Default + Send, E>(
    inputs: impl Iterator<Item = Input> + Send,
    loader: &Loader,
    jobs: NonZeroUsize,
    work: impl Fn(&mut T, Item) + Sync,
    mut emit: impl FnMut(T, u64) -> Result<(), E>,
) -> Result<Skipped, E> {
    let (jobs, mut inputs, work) = (jobs.get(), inputs.peekable(), &work);
    let mut skipped = Skipped::default();
    let mut emit = |batch: Batch<T>| {
        skipped += batch.skipped;
        emit(batch.made, batch.inputs_finished)
    };
    if jobs == 1 {
        let mut result = Ok(());
        while let (Ok(()), Some(task)) = (&result, next_task(&mut inputs, loader)) {
            read(task, loader, usize::MAX, work, |batch| {
                result = emit(batch);
                result.is_ok()
            });
        }
        return result.map(|()| skipped);
    }
    let (book, bookings) = sync_channel::<Receiver<Promise<T>>>(2 * jobs);
    let (submit, submissions) = sync_channel::<(Batch<T>, SyncSender<Batch<T>>)>(jobs);
    let (inputs, submissions) = (&Mutex::new(inputs), &Mutex::new(submissions));
    thread::scope(|scope| {
        for _ in 0..jobs {
            let (book, submit) = (book.clone(), submit.clone());
            scope.spawn(move || {
                while let Some((task, queue)) = claim(inputs, loader, &book) {
                    read(task, loader, LEAD, work, |batch| {
                        let (fulfil, promise) = sync_channel(1);
                        if batch.waiting.is_empty() {
                            fulfil.send(batch).is_ok() && queue.send(promise).is_ok()
                        } else {
                            queue.send(promise).is_ok() && submit.send((batch, fulfil)).is_ok()
                        }
                    });
                }
            });
            scope.spawn(move || {
                let next = || submissions.lock().ok()?.recv().ok();
                while let Some((mut batch, fulfil)) = next() {
                    batch.waiting.drain(..).for_each(|item| work(&mut batch.made, item));
                    // Nobody is waiting if the run has ended early.
                    let _ = fulfil.send(batch);
                }
            });
        }
        drop((book, submit));
        bookings.into_iter().flatten().flatten().try_for_each(emit)
    })?;
    Ok(skipped)
}

/// Takes the next task and reserves its place, under one lock so that places are in order.
fn claim<T>(
    inputs: &Mutex<Peekable<impl Iterator<Item = Input>>>,
    loader: &Loader,
    book: &SyncSender<Receiver<Promise<T>>>,
) -> Option<(Vec<Input>, SyncSender<Promise<T>>)> {
    let mut inputs = inputs.lock().ok()?;
    let task = next_task(&mut inputs, loader)?;
    let (queue, booking) = sync_channel(LEAD);
    book.send(booking).ok()?;
    Some((task, queue))
}

/// One archive or URL, or a run of plain files, each too quick to be worth a task of its own.
fn next_task(
    inputs: &mut Peekable<impl Iterator<Item = Input>>,
    loader: &Loader,
) -> Option<Vec<Input>> {
    let is_quick = |input: &Input| {
        let container = input.as_ref().map(|input| loader.container_of(input));
        matches!(container, Err(_) | Ok(Some(Container::Raw | Container::Http)))
    };
    let quick = std::iter::from_fn(|| inputs.next_if(is_quick));
    let task: Vec<Input> = quick.take(BATCH_LENGTH).collect();
    if task.is_empty() { Some(vec![inputs.next()?]) } else { Some(task) }
}

/// Reads the inputs of a task in batches, for as long as `deliver` returns true, and does the work
/// of the first `own` of them.
fn read<T: Default>(
    task: Vec<Input>,
    loader: &Loader,
    own: usize,
    work: impl Fn(&mut T, Item),
    mut deliver: impl FnMut(Batch<T>) -> bool,
) {
    let (mut batch, mut delivered, mut wanted) = (Batch::default(), 0, true);
    for input in task {
        let mut add = |item: Item| {
            batch.length += 1;
            batch.size += item.as_ref().map_or(0, |loaded| loaded.body.len());
            if delivered < own {
                work(&mut batch.made, item);
            } else {
                batch.waiting.push(item);
            }
            if batch.length >= BATCH_LENGTH || batch.size >= BATCH_SIZE {
                delivered += 1;
                wanted = deliver(std::mem::take(&mut batch));
            }
            if wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let skipped = match input {
            Ok(input) => loader.each(&input, &mut add),
            Err(failure) => {
                _ = add(Err(failure));
                Skipped::default()
            }
        };
        batch.skipped += skipped;
        batch.inputs_finished += 1;
        if !wanted {
            return;
        }
    }
    deliver(batch);
}
