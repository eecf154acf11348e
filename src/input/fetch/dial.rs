//! Opens the TCP connection, and notes which of a host's addresses took it. ureq does not say.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ureq::Error;
use ureq::unversioned::transport::{
    ConnectionDetails, Connector, NextTimeout, TcpConnector, Transport,
};

/// The link of a connector chain that stands in for ureq's [`TcpConnector`], for one request.
#[derive(Clone, Debug, Default)]
pub struct Dial(Arc<OnceLock<IpAddr>>);

impl Dial {
    /// The address that was connected to.
    pub fn peer(&self) -> Option<IpAddr> {
        self.0.get().copied()
    }
}

impl<In: Transport> Connector<In> for Dial {
    type Out = <TcpConnector as Connector<In>>::Out;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        let tcp = TcpConnector::default();
        if chained.is_some() {
            return tcp.connect(details, chained);
        }
        let (started, mut outcome) = (Instant::now(), Err(Error::HostNotFound));
        for (index, &address) in details.addrs.iter().enumerate() {
            let left = details.timeout.after.checked_sub(started.elapsed());
            let left = left.ok_or(Error::Timeout(details.timeout.reason))?;
            // An address that never answers must leave time for the others.
            let time = if index + 1 < details.addrs.len() { left / 2 } else { left };
            outcome = tcp.connect(&narrowed(details, address, time), None);
            if outcome.is_ok() {
                self.0.get_or_init(|| address.ip());
                break;
            }
        }
        outcome
    }
}

/// The same connection, but to one address and within `time` from now.
fn narrowed<'a>(
    details: &ConnectionDetails<'a>,
    address: SocketAddr,
    time: Duration,
) -> ConnectionDetails<'a> {
    let mut addrs = details.resolver.empty();
    addrs.push(address);
    ConnectionDetails {
        addrs,
        now: (details.current_time)(),
        timeout: NextTimeout { after: time.into(), ..details.timeout },
        current_time: Arc::clone(&details.current_time),
        run_connector: Arc::clone(&details.run_connector),
        register_shutdown: Arc::clone(&details.register_shutdown),
        ..*details
    }
}
