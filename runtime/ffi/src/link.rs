//! The live link behind a handle.

use std::ffi::c_char;
use std::sync::Mutex;

use throughline_link::{DEFAULT_ADDRESS, Link};

use crate::error::{ThroughlineError, ThroughlineFault, free, guard, handle, locked, null, result, text};
use crate::program::ThroughlineProgram;
use crate::session::{ThroughlineSession, with};

/// An editor is attached.
pub const THROUGHLINE_LINK_ATTACHED: u32 = 1;
/// It has paused the game. No time passes in the session, and the game should keep its own world still too.
pub const THROUGHLINE_LINK_PAUSED: u32 = 2;
/// In this update, the content has changed. Ask for the scene again to show an edit of the level.
pub const THROUGHLINE_LINK_RELOADED: u32 = 4;
/// In this update, the game has been put in another state. The outputs restage it, and send each player to their place.
pub const THROUGHLINE_LINK_RESTORED: u32 = 8;

/// Waits for an editor, and keeps that in step with a session. It has a thread of its own.
pub struct ThroughlineLink(Mutex<Link>);

/// Listens for an editor that shows the pairing code `code`. `address` is such as "0.0.0.0:47474", or null for
/// "127.0.0.1:47474", which only this machine can reach. It fails for a release bundle. Unless `port` is null, it gets
/// the port, which the system chooses if the address has 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_link_listen(
    program: *const ThroughlineProgram,
    code: *const c_char,
    address: *const c_char,
    link: *mut *mut ThroughlineLink,
    port: *mut u16,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (port, made) = (result(port, "port").ok(), result(link, "link")?);
        let (program, code) = (program.as_ref().ok_or_else(|| null("program"))?, text(code, "code")?);
        let address = if address.is_null() { DEFAULT_ADDRESS } else { text(address, "address")? };
        let link = Link::listen_at(&program.0, code, address).map_err(|it| ThroughlineFault::Link.because(it))?;
        if let Some((port, address)) = port.zip(link.address()) {
            *port = address.port();
        }
        *made = handle(ThroughlineLink(link.into()));
        Ok(())
    })
}

/// Tells the editor what has been done to the session, and does what the editor asks. Call it once in each frame, paused
/// or not. It never waits. Unless `status` is null, it gets the sum of the `THROUGHLINE_LINK_` flags that hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_link_update(
    link: *mut ThroughlineLink,
    session: *mut ThroughlineSession,
    status: *mut u32,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let flags = result(status, "status").ok();
        let mut link = locked(&link.as_ref().ok_or_else(|| null("link"))?.0, "link")?;
        with(session, |state| {
            let status = link.update_with(&mut state.session, &mut state.host);
            if let Some(flags) = flags {
                *flags = u32::from(status.attached) * THROUGHLINE_LINK_ATTACHED
                    + u32::from(status.paused) * THROUGHLINE_LINK_PAUSED
                    + u32::from(status.reloaded) * THROUGHLINE_LINK_RELOADED
                    + u32::from(status.restored) * THROUGHLINE_LINK_RESTORED;
            }
            Ok(())
        })
    })
}

/// Detaches the editor, stops listening, and frees a link. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_link_free(link: *mut ThroughlineLink) {
    unsafe { free(link) }
}
