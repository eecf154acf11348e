//! Times in a log, and the period that a replay covers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use jiff::civil::{self, DateTime};
use jiff::fmt::strtime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

/// An instant, and the zone in which the log wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    instant: Timestamp,
    offset: Offset,
}

impl Time {
    /// Reads `10/Oct/2026:13:55:36 -0700`, or the same in ISO 8601.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let (clock, offset) = if let Ok(time) = strtime::parse("%d/%b/%Y:%H:%M:%S %z", text) {
            (time.to_datetime().ok()?, time.offset()?)
        } else {
            let pieces = Pieces::parse(text).ok()?;
            (pieces.date().to_datetime(pieces.time()?), pieces.to_numeric_offset()?)
        };
        Self::new(clock, offset)
    }

    /// Reads the `date` and `time` fields of the W3C format.
    pub(super) fn from_utc(date: &[u8], time: &[u8]) -> Option<Self> {
        let parser = DateTimeParser::new();
        let clock = parser.parse_date(date).ok()?.to_datetime(parser.parse_time(time).ok()?);
        Self::new(clock, Offset::UTC)
    }

    /// Reads what [`Self::parse`] does, a Unix time, or Caddy's `2026/10/10 20:55:36` in UTC.
    pub(super) fn parse_any(text: &str) -> Option<Self> {
        if let Ok(number) = text.parse() {
            return Self::from_unix(number);
        }
        Self::parse(text.as_bytes()).or_else(|| {
            Self::new(DateTime::strptime("%Y/%m/%d %H:%M:%S%.f", text).ok()?, Offset::UTC)
        })
    }

    /// Of seconds, milliseconds, microseconds and nanoseconds, only one gives a year from 1973 to 5138.
    fn from_unix(number: f64) -> Option<Self> {
        let readings = [1.0, 1e3, 1e6, 1e9].map(|per_second| number / per_second);
        let seconds = readings.into_iter().find(|seconds| (1e8..1e11).contains(seconds))?;
        let duration = SignedDuration::try_from_secs_f64(seconds.floor()).ok()?;
        Some(Self { instant: Timestamp::from_duration(duration).ok()?, offset: Offset::UTC })
    }

    /// Drops fractions of a second, so that a period holds the same requests in every format.
    fn new(clock: DateTime, offset: Offset) -> Option<Self> {
        let second = offset.to_timestamp(clock).ok()?.as_second();
        Some(Self { instant: Timestamp::from_second(second).ok()?, offset })
    }

    fn compare(self, bound: Bound) -> Ordering {
        let clock = || self.offset.to_datetime(self.instant);
        match bound {
            Bound::Instant(time) => self.instant.cmp(&time.instant),
            Bound::Clock(time) => clock().cmp(&time),
            Bound::Day(day) => clock().date().cmp(&day),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(f)
    }
}

/// One end of a [`Period`], which includes it.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    /// A time with a zone.
    Instant(Time),
    /// A time without one, which is read in the zone of each log line.
    Clock(DateTime),
    /// A whole day in that zone.
    Day(civil::Date),
}

impl FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let local = || {
            let pieces = Pieces::parse(text).ok().filter(|p| p.time_zone_annotation().is_none())?;
            let day = pieces.date();
            Some(pieces.time().map_or(Self::Day(day), |time| Self::Clock(day.to_datetime(time))))
        };
        let bound = Time::parse(text.as_bytes()).map(Self::Instant).or_else(local);
        bound.ok_or("expected a time such as 2026-10-01, 2026-10-01T14:30 or 2026-10-01T14:30Z")
    }
}

/// The time in which the rules applied.
#[derive(Clone, Copy, Debug, Default)]
pub struct Period {
    /// Its start, if it has one.
    pub since: Option<Bound>,
    /// Its end, if it has one.
    pub until: Option<Bound>,
}

impl Period {
    /// Whether it ends before it starts. Where only one end has a zone, that depends on the log.
    pub(super) fn is_backwards(&self) -> bool {
        let on_clock = |bound, time_of_day| match bound {
            Bound::Instant(_) => None,
            Bound::Clock(time) => Some(time),
            Bound::Day(day) => Some(day.to_datetime(time_of_day)),
        };
        match self.since.zip(self.until) {
            Some((Bound::Instant(since), until @ Bound::Instant(_))) => {
                since.compare(until).is_gt()
            }
            Some((since, until)) => on_clock(since, civil::Time::MIN)
                .zip(on_clock(until, civil::Time::MAX))
                .is_some_and(|(since, until)| since > until),
            None => false,
        }
    }

    pub(super) fn contains(&self, time: Time) -> bool {
        self.since.is_none_or(|since| time.compare(since).is_ge())
            && self.until.is_none_or(|until| time.compare(until).is_le())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_without_a_zone_is_on_the_clock_of_the_log() {
        let time = Time::parse(b"10/Oct/2026:23:30:00 -0700").unwrap();
        let sides = |bound: &str| {
            let bound = Some(bound.parse().unwrap());
            let since = Period { since: bound, until: None };
            (since.contains(time), Period { since: None, until: bound }.contains(time))
        };
        assert_eq!(sides("2026-10-10"), (true, true));
        assert_eq!(sides("2026-10-11"), (false, true));
        assert_eq!(sides("2026-10-11 06:00"), (false, true));
        assert_eq!(sides("2026-10-11T06:00Z"), (true, false));
        assert_eq!(sides("11/Oct/2026:08:30:00 +0200"), (true, true));
        assert!("01/02/2026".parse::<Bound>().is_err());
    }
}
