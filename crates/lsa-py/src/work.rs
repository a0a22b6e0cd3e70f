//! Running Rust without the GIL, so that Ctrl-C can stop it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::ThreadId;
use std::time::Duration;

use lsa_core::Progress;
use lsa_rs::ErrorKind;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below about this many bytes or multiplications, waking other threads costs more than the work.
const SMALL: usize = 20_000;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Interrupt(AtomicBool);

impl Progress for Interrupt {
    fn update(&self, _: &'static str, _: usize, _: Option<usize>) -> Result<(), lsa_core::Error> {
        if self.0.load(Relaxed) { Err(lsa_core::Error::Cancelled) } else { Ok(()) }
    }
}

/// `size` is a rough measure of the work.
pub fn run<T: Send>(
    py: Python,
    size: usize,
    work: impl FnOnce(&Arc<Interrupt>) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    match size < SMALL {
        true => py.detach(|| alone(|| work(&Arc::default()))).map_err(exception),
        false => run_in(py, pool()?, work),
    }
}

/// On threads of its own, for work that waits for other calls, which may be in this process.
pub fn run_apart<T: Send>(
    py: Python,
    work: impl FnOnce(&Arc<Interrupt>) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    run_on(py, 0, work)
}

/// On so many threads of its own; 0 is the usual number.
pub fn run_on<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Arc<Interrupt>) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    run_in(py, &new_pool(threads)?, work)
}

fn run_in<T: Send>(
    py: Python,
    pool: &ThreadPool,
    work: impl FnOnce(&Arc<Interrupt>) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let (sender, receiver) = channel();
    let interrupt = &Arc::<Interrupt>::default();
    let mut signal = Ok(());
    let result = py.detach(|| {
        let receiver = { receiver };
        let signal = &mut signal;
        pool.in_place_scope(move |scope| {
            scope.spawn(move |_| _ = sender.send(work(interrupt)));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) if signal.is_ok() => {
                        *signal = Python::attach(|py| py.check_signals());
                        interrupt.0.store(signal.is_err(), Relaxed);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    ended => return ended,
                }
            }
        })
    });
    signal?;
    result.expect("the scope passes a panic on").map_err(exception)
}

/// The thread that imported the module, which is taken to live long.
pub static IMPORTER: OnceLock<ThreadId> = OnceLock::new();

thread_local! {
    /// Makes this thread a pool of one, so that parallel loops simply run on it.
    static OWN_POOL: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
}

/// Runs small work on one thread, where it waits for no large fit. rayon never frees a pool that
/// is made of the calling thread, so all threads but the importer borrow a pool instead.
fn alone<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    /// Each with the process that it belongs to.
    static IDLE: Mutex<Vec<(u32, &ThreadPool)>> = Mutex::new(Vec::new());
    if IMPORTER.get() == Some(&std::thread::current().id()) {
        return OWN_POOL.with(|_| work());
    }
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    let known = idle().pop().filter(|known| known.0 == process);
    let pool = match known {
        Some((_, pool)) => pool,
        None => Box::leak(Box::new(ThreadPoolBuilder::new().num_threads(1).build()?)),
    };
    let result = pool.install(work);
    idle().push((process, pool));
    result
}

/// A forked child inherits a pool but not its threads, so each process makes its own.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.filter(|known| known.0 == std::process::id()) {
        return Ok(pool);
    }
    Ok(known.insert((std::process::id(), Box::leak(Box::new(new_pool(0)?)))).1)
}

fn new_pool(threads: usize) -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| exception(error.into()))
}

/// What Python itself raised; `OSError` if the system refused something; otherwise `ValueError`.
pub fn exception(error: anyhow::Error) -> PyErr {
    if let Some(raised) = error.chain().find_map(|cause| cause.downcast_ref::<PyErr>()) {
        return Python::attach(|py| raised.clone_ref(py));
    }
    let io = error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(lsa_rs::Error { kind: ErrorKind::Io(kind), .. }) => Some(*kind),
        _ => cause.downcast_ref().map(std::io::Error::kind),
    });
    let message = format!("{error:#}");
    match io {
        Some(kind) => std::io::Error::new(kind, message).into(),
        // scikit-learn's own words, which its checks look for.
        None if message.contains("is -")
            && message.contains("not negative")
            && !message.contains("-inf") =>
        {
            PyValueError::new_err(format!("Negative values in data: {message}"))
        }
        None => PyValueError::new_err(message),
    }
}
