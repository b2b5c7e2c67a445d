export const DAY_S = 86400;
const STEPS_S = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

/**
 * The shortest round length of time that is at least `seconds`.
 * @param {number} seconds
 */
export function roundStep(seconds) {
  return STEPS_S.find((step) => step >= seconds) ?? Math.ceil(seconds / DAY_S) * DAY_S;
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

/** @param {number} t In seconds since 1970. */
export const iso = (t) => new Date(Math.round(t * 1000)).toISOString();

/** Wall-clock time at the camera's site, whatever zone the browser is in. */
export class Clock {
  /**
   * @param {number | null} startsAt When `t` is 0, in seconds since 1970. Without it, time counts from 0:00.
   * @param {string} timeZone
   */
  constructor(startsAt, timeZone) {
    this.startsAt = startsAt;
    const format = (/** @type {Intl.DateTimeFormatOptions} */ options, locale = "en-GB") =>
      new Intl.DateTimeFormat(locale, { timeZone, ...options });
    this.times = format({ timeStyle: "medium" });
    this.days = format({ weekday: "short", day: "numeric", month: "short" });
    this.dates = format({ dateStyle: "medium" });
    this.zones = format({ timeZoneName: "short" });
    // Swedish writes dates and times as ISO 8601 does.
    this.readings = format({ dateStyle: "short", timeStyle: "medium" }, "sv-SE");
  }

  /** @param {number} t */
  #date(t) {
    return new Date(Math.round(((this.startsAt ?? 0) + t) * 1000));
  }

  /** @param {number} t */
  time(t) {
    return this.startsAt === null ? elapsed(t) : this.times.format(this.#date(t));
  }

  /** @param {number} t */
  date(t) {
    return this.dates.format(this.#date(t));
  }

  /**
   * "BST", which tells apart the two passes of an hour when the clocks go back.
   * @param {number} t
   */
  zone(t) {
    return this.zones.formatToParts(this.#date(t)).find(({ type }) => type === "timeZoneName")?.value ?? "";
  }

  /** @param {number} t */
  moment(t) {
    return `${this.days.format(this.#date(t))}, ${this.time(t)} ${this.zone(t)}`;
  }

  /**
   * As a `datetime-local` field holds it.
   * @param {number} t
   */
  reading(t) {
    return this.readings.format(this.#date(t)).replace(" ", "T");
  }

  /**
   * What to add to `t` to have the clock's own count of seconds, in which every day is as long as any other.
   * @param {number} t
   */
  #offset(t) {
    if (this.startsAt === null) return 0;
    const whole = Math.floor(this.#date(t).getTime() / 1000);
    return this.startsAt + Date.parse(`${this.reading(t)}Z`) / 1000 - whole;
  }

  /**
   * The first round local time after `t`. Long steps keep to the clock when it changes, and short ones run on.
   * @param {number} t
   * @param {number} step
   */
  after(t, step) {
    const offset = this.#offset(t);
    const next = (Math.floor((t + offset + 0.001) / step) + 1) * step - offset;
    const kept = next + offset - this.#offset(next);
    return step > 3600 && kept > t && this.#offset(kept) === this.#offset(next) ? kept : next;
  }

  /**
   * The midnights around a day.
   * @param {string} day As 2026-03-29.
   * @returns {[number, number]}
   */
  day(day) {
    const noon = Date.parse(`${day}T12:00Z`) / 1000 - (this.startsAt ?? 0);
    const atNoon = noon - this.#offset(noon) + (this.startsAt ?? 0);
    return [this.after(atNoon - DAY_S, DAY_S), this.after(atNoon, DAY_S)];
  }

  /**
   * Marks at round local times.
   * @param {number} from
   * @param {number} to
   * @param {number} step
   */
  ticks(from, to, step) {
    const changes = Math.abs(this.#offset(from) - this.#offset(to)) > 1;
    const ticks = [];
    for (let t = this.after(from - 0.002, step); t <= to; t = this.after(t, step)) {
      const at = t + 0.005;
      const day = step >= DAY_S || (step >= 1 && this.time(at) === "00:00:00");
      const time = changes ? `${this.#label(at, step)} ${this.zone(at)}` : this.#label(at, step);
      ticks.push({ t, day, label: day && this.startsAt !== null ? this.days.format(this.#date(at)) : time });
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
    return step < 60 || this.startsAt === null ? time : time.slice(0, 5);
  }
}
