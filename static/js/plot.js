/**
 * `<line-plot data-plot="JSON">`: a line chart that is read with the pointer or the arrow keys.
 * It draws into a shadow tree, so that a live region around it compares equal while its data is the same.
 *
 * @typedef {[number, number | null]} Point a null leaves a gap
 * @typedef {{name: string, points: Point[], dashed?: boolean, colour?: number}} Series
 * @typedef {{x?: number, y?: number, text: string}} Mark
 * @typedef {object} Plot
 * @property {string} title
 * @property {string} x
 * @property {string} y
 * @property {Series[]} series
 * @property {[number, number]} [x_range]
 * @property {[number, number]} [y_range]
 * @property {boolean} [log] for the y axis
 * @property {Mark[]} [marks]
 */

const MARGIN = { left: 56, right: 12, top: 10, bottom: 42 };
const COLOURS = 5;
const NUMBERS = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 4 });
const WHOLE = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 0 });

/** @param {number} value */
const written = (value) => (Math.abs(value) >= 1000 ? WHOLE : NUMBERS).format(value || 0);

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/**
 * An axis that holds the values, with round ticks.
 * @param {number[]} values
 * @param {[number, number]} ends in pixels
 * @param {number} spacing the least, between ticks, in pixels
 * @param {{range?: [number, number], log?: boolean, rounded?: boolean}} options
 */
function axis(values, [from, to], spacing, { range, log, rounded }) {
  const placed = log ? Math.log10 : Number;
  const all = (range ?? values).map(placed).filter(Number.isFinite);
  let low = all.reduce((a, b) => Math.min(a, b), all[0] ?? 0);
  let high = all.reduce((a, b) => Math.max(a, b), low);
  if (high - low <= Math.abs(low) * 1e-6) [low, high] = [low - (low > 0 ? Math.min(low, 1) : 0), high + 1];
  const rough = (high - low) / Math.max(Math.abs(to - from) / spacing, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const step = log ? Math.ceil(round) : round;
  if (rounded && !range) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const first = Math.ceil(low / step - 1e-9);
  const ticks = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
  return {
    ticks: log ? ticks.map((tick) => 10 ** tick) : ticks,
    pixel: (/** @type {number} */ value) => from + ((placed(value) - low) / (high - low)) * (to - from),
  };
}

/**
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => number} distance
 */
const nearest = (things, distance) =>
  things.reduce((best, thing) => (Math.abs(distance(thing)) < Math.abs(distance(best)) ? thing : best), things[0]);

class LinePlot extends HTMLElement {
  static observedAttributes = ["data-plot"];
  #svg = shape("svg", { role: "img", tabindex: 0 });
  #legend = Object.assign(document.createElement("div"), { className: "legend", ariaLive: "polite" });
  #resized = new ResizeObserver(() => this.#draw());

  constructor() {
    super();
    const href = new URL("../css/plot.css", import.meta.url).href;
    const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    styles.onload = () => this.#draw();
    this.attachShadow({ mode: "open" }).append(styles, this.#svg, this.#legend);
  }

  connectedCallback() {
    this.#resized.observe(this);
  }

  disconnectedCallback() {
    this.#resized.disconnect();
  }

  attributeChangedCallback() {
    if (this.isConnected) this.#draw();
  }

  #draw() {
    /** @type {Plot} */
    const plot = JSON.parse(this.dataset.plot ?? "");
    const { width, height } = this.#svg.getBoundingClientRect();
    if (!width) return;
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
    /** @param {Point | undefined} point @returns {point is [number, number]} */
    const isDrawn = (point) => typeof point?.[1] === "number" && (!plot.log || point[1] > 0);
    const drawn = plot.series.map(({ points }) => points.filter(isDrawn));
    const marks = plot.marks ?? [];
    const xs = [...new Set(drawn.flat().map(([at]) => at))].sort((a, b) => a - b);
    const ys = [...drawn.flat().map(([, value]) => value), ...marks.flatMap((mark) => mark.y ?? [])];
    const x = axis(xs, [left, right], 70, { range: plot.x_range });
    const y = axis(ys, [bottom, top], 32, { range: plot.y_range, log: plot.log, rounded: true });
    /** @param {number} number */
    const look = (number) => {
      const { colour = number, dashed = colour >= COLOURS } = plot.series[number];
      return `series-${colour % COLOURS} ${dashed ? "dashed" : ""}`;
    };
    /** @type {(number: number, point: [number, number]) => SVGElement} */
    const dot = (number, [at, value]) => shape("circle", { class: `dot ${look(number)}`, cx: x.pixel(at), cy: y.pixel(value), r: 4 });
    /** @type {(kind: string, value: number) => SVGElement} */
    const across = (kind, value) => shape("path", { class: kind, d: `M${left},${y.pixel(value)}H${right}` });
    /** @type {(kind: string, at: number) => SVGElement} */
    const down = (kind, at) => shape("path", { class: kind, d: `M${x.pixel(at)},${top}V${bottom}` });
    const cursor = shape("g", {});

    this.#svg.replaceChildren(
      ...y.ticks.flatMap((tick) => [
        across("rule", tick),
        shape("text", { x: left - 8, y: y.pixel(tick) + 4, "text-anchor": "end" }, written(tick)),
      ]),
      ...x.ticks.map((tick) => shape("text", { x: x.pixel(tick), y: bottom + 17, "text-anchor": "middle" }, written(tick))),
      shape("text", { x: (left + right) / 2, y: height - 5, "text-anchor": "middle" }, plot.x),
      shape("text", { transform: `translate(10,${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, plot.y),
      ...marks.flatMap(({ x: at = 0, y: value, text }) =>
        value === undefined
          ? [down("mark", at), shape("text", { x: x.pixel(at) + 4, y: top + 10 }, text)]
          : [across("mark", value), shape("text", { x: right, y: y.pixel(value) - 4, "text-anchor": "end" }, text)],
      ),
      ...plot.series.flatMap(({ points }, number) => {
        const steps = points.map((point, i) =>
          isDrawn(point) ? `${isDrawn(points[i - 1]) ? "L" : "M"}${x.pixel(point[0])},${y.pixel(point[1])}` : "",
        );
        const alone = points.filter((_, i) => !isDrawn(points[i - 1]) && !isDrawn(points[i + 1])).filter(isDrawn);
        return [shape("path", { class: `line ${look(number)}`, d: steps.join("") }), ...alone.map((point) => dot(number, point))];
      }),
      cursor,
    );
    this.#svg.ariaLabel = `${plot.title}: ${plot.y} by ${plot.x}. The arrow keys read its values.`;

    let place = -1;
    /** @param {number} to an index of xs, or -1 for no read-out */
    const read = (to) => {
      place = to;
      const at = xs[place];
      const points = drawn.map((series) =>
        series.some(([other]) => other <= at) && series.some(([other]) => other >= at)
          ? nearest(series, ([other]) => other - at)
          : null,
      );
      const keys = plot.series.map(({ name }, number) =>
        Object.assign(document.createElement("span"), {
          className: `key ${look(number)}`,
          textContent: points[number] ? `${name}: ${written(points[number][1])}` : name,
        }),
      );
      this.#legend.replaceChildren(...keys, at === undefined ? "" : `${plot.x}: ${written(at)}`);
      cursor.replaceChildren(
        ...(at === undefined ? [] : [down("cursor", at)]),
        ...points.flatMap((point, number) => (point ? dot(number, point) : [])),
      );
    };
    this.#svg.onpointermove = (event) => {
      const pointed = event.clientX - this.#svg.getBoundingClientRect().left;
      read(xs.indexOf(nearest(xs, (at) => x.pixel(at) - pointed)));
    };
    this.#svg.onpointerleave = this.#svg.onblur = () => read(-1);
    this.#svg.onkeydown = (event) => {
      const stride = Math.ceil(xs.length / 50);
      const to = { ArrowLeft: place - stride, ArrowRight: place + stride, Home: 0, End: xs.length }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      read(Math.min(Math.max(to, 0), xs.length - 1));
    };
    read(-1);
  }
}

customElements.define("line-plot", LinePlot);
