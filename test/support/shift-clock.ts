const RealDate = Date;

/** Puts this process's wall clock that far from the true one, until it is called with 0. The monotonic clock runs on. */
export function shiftClock(ms) {
  const now = () => RealDate.now() + ms;
  globalThis.Date = !ms
    ? RealDate
    : new Proxy(RealDate, {
        construct: (_, given) => new RealDate(...(given.length > 0 ? given : [now()])),
        get: (_, name) => (name === 'now' ? now : RealDate[name]),
      });
}

export const TEN_DAYS = 10 * 86_400_000;
