const TICK_STEPS_S = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

/**
 * The shortest round length of time that is at least `seconds`.
 * @param {number} seconds
 */
export function roundStep(seconds) {
  return TICK_STEPS_S.find((step) => step >= seconds) ?? 86400;
}

/**
 * Seconds as 1:05 or 2:01:05.
 * @param {number} seconds
 */
export function elapsed(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Wall-clock time at the camera's site, whatever zone the browser is in. */
export class Clock {
  /**
   * @param {number | null} startsAt The recording's start, in seconds since 1970. Without it, time counts from 0:00.
   * @param {string} timeZone
   */
  constructor(startsAt, timeZone) {
    this.startsAt = startsAt;
    this.times = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" });
    this.days = new Intl.DateTimeFormat("en-GB", { timeZone, day: "numeric", month: "short" });
  }

  /** @param {number} t */
  #date(t) {
    return new Date(Math.round(((this.startsAt ?? 0) + t) * 1000));
  }

  /** @param {number} t */
  time(t) {
    return this.startsAt === null ? elapsed(t) : this.times.format(this.#date(t));
  }

  /**
   * Marks at round local times.
   * @param {number} from
   * @param {number} to
   * @param {number} step
   */
  ticks(from, to, step) {
    const parts = this.times.format(this.#date(from)).split(":");
    const whole = parts.reduce((sum, part) => sum * 60 + Number(part), 0);
    const ofDay = this.startsAt === null ? from : whole + this.#date(from).getUTCMilliseconds() / 1000;
    const ticks = [];
    for (let t = from + ((step - (ofDay % step)) % step); t <= to; t += step) {
      ticks.push({ t, label: this.#label(t + 0.005, step) });
    }
    return ticks;
  }

  /**
   * @param {number} t
   * @param {number} step
   */
  #label(t, step) {
    const time = this.time(t);
    if (step < 1) return `${time}.${Math.floor(this.#date(t).getUTCMilliseconds() / 100)}`;
    if (time === "00:00:00") return this.days.format(this.#date(t));
    return step < 60 || this.startsAt === null ? time : time.slice(0, 5);
  }
}
