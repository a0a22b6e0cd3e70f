//! Holding back the signals that would end the process, for as long as a partial file has a name.

use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// The last signal that was held back, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// While one of these lives, such a signal waits. It takes effect when the last one is dropped.
/// Signals that the program handles or ignores are left alone.
pub(super) struct HeldSignals(());

impl HeldSignals {
    pub fn hold() -> Self {
        #[cfg(unix)]
        unix::hold();
        Self(())
    }

    /// Whether one is waiting, so that long work should stop.
    pub fn have_come(&self) -> bool {
        PENDING.load(SeqCst) != 0
    }
}

#[cfg(unix)]
impl Drop for HeldSignals {
    fn drop(&mut self) {
        unix::release();
    }
}

/// Blocking signals would not do, since that covers one thread and any other may receive them.
#[cfg(unix)]
#[allow(unsafe_code)] // Handlers can only be set through libc.
mod unix {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::sync::{Mutex, PoisonError};

    use libc::{
        SIG_DFL, SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGPROF, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2,
        SIGVTALRM, SIGXCPU, SIGXFSZ, c_int, sighandler_t,
    };

    use super::PENDING;

    const FATAL: [c_int; 12] = [
        SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGPROF, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM,
        SIGXCPU, SIGXFSZ,
    ];

    static HOLDERS: Mutex<usize> = Mutex::new(0);
    static IS_HOLDING: AtomicBool = AtomicBool::new(false);

    pub fn hold() {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders += 1;
        IS_HOLDING.store(true, SeqCst);
        replace_handlers(SIG_DFL, noting_handler());
    }

    pub fn release() {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders -= 1;
        if *holders == 0 {
            replace_handlers(noting_handler(), SIG_DFL);
            IS_HOLDING.store(false, SeqCst);
            deliver();
        }
    }

    fn noting_handler() -> sighandler_t {
        extern "C" fn note(signal: c_int) {
            PENDING.store(signal, SeqCst);
            // The last holder may have looked just before.
            if !IS_HOLDING.load(SeqCst) {
                deliver();
            }
        }
        note as extern "C" fn(c_int) as sighandler_t
    }

    fn deliver() {
        let signal = PENDING.swap(0, SeqCst);
        if signal != 0 {
            // SAFETY: `raise` takes no pointers, and may be called from a handler.
            unsafe { libc::raise(signal) };
        }
    }

    fn replace_handlers(old: sighandler_t, new: sighandler_t) {
        for signal in FATAL {
            // SAFETY: zeros are a valid `sigaction`, and the handler only uses atomics and `raise`.
            unsafe {
                let mut current: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut current);
                if current.sa_sigaction == old {
                    libc::signal(signal, new);
                }
            }
        }
    }
}

/// It runs itself in a second process, since the signal ends that.
#[cfg(unix)]
#[test]
fn a_signal_waits_and_then_ends_the_process() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    const IS_CHILD: &str = "LSA_TEST_IS_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let held = HeldSignals::hold();
        Command::new("sh").args(["-c", "kill -TERM $PPID"]).status().unwrap();
        while !held.have_come() {
            std::thread::yield_now();
        }
        println!("still here");
        return drop(held);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let ended = child.args(["a_signal_waits", "--nocapture"]).env(IS_CHILD, "1").output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stdout).contains("still here"));
    assert_eq!(ended.status.signal(), Some(libc::SIGTERM));
}
