/** What is open, selected, hidden and in hand. It draws nothing. */

import { distance } from "../footage/geometry.js";
import { area, best, gripAt, holds, middle } from "./geometry.js";
import { extent, partsOf, shapeOf } from "./people.js";
import { Viewport } from "./viewport.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Grip, Shape} from "./geometry.js" */
/** @import {Id, Labels, Part, Person} from "./people.js" */
/** @import {Detections} from "./server.js" */
/** @import {Sheet} from "./sheet.js" */
/** @typedef {"open" | "change" | "view" | "motion" | "saved"} Happening */
/** @typedef {Part | "ignored"} Kind */
/** @typedef {Kind | "select" | "link" | "comment"} Tool */
/** @typedef {{kind: Kind, shape: Shape, person?: Person, region?: number}} Item One box, point or region. */
/** @typedef {{kind: Part, shape: Shape, owner?: Id, resized?: boolean}} Offer A box that came out too small. */

/** Sends "change" when anything that lasts has changed, "view" on a zoom or pan, and "motion" as the pointer moves. */
export class Editor extends EventTarget {
  /** @type {Tool} */ tool = "select";
  /** @type {Kind} */ lastDrawn = "body";
  /** @type {Set<Id>} */ selected = new Set();
  /** @type {Part | null} The part in hand, if one person is selected and not as a whole. */ part = null;
  /** @type {number | null} */ region = null;
  /** @type {Set<Kind>} */ hiddenKinds = new Set();
  /** @type {Set<Id>} */ hidden = new Set();
  /** @type {Set<Id>} */ locked = new Set();
  /** @type {Labels | null} What a drag would make of the labels. */ preview = null;
  /** @type {Labels | null} An old revision that is on show. */ old = null;
  /** @type {{kind: Kind | "marquee", shape: Shape} | null} */ sketch = null;
  /** @type {Offer | null} */ offer = null;
  /** @type {Point | null} Where the comment that is being written will go. */ pin = null;
  /** @type {Point | null} In the frame. */ pointer = null;
  /** @type {Person | undefined} */ hovered;
  /** @type {Detections | undefined} */ seen;
  completing = true;
  view = new Viewport(() => this.tell("view"));

  /**
   * @param {Sheet} sheet
   * @param {HTMLImageElement} picture
   */
  constructor(sheet, picture) {
    super();
    this.sheet = sheet;
    this.picture = picture;
  }

  /**
   * A frame opens whole, so that nobody in it is overlooked.
   * @param {Sheet} sheet
   * @param {HTMLImageElement} picture
   */
  open(sheet, picture) {
    Object.assign(this, { sheet, picture, preview: null, old: null, sketch: null, offer: null, pin: null });
    Object.assign(this, { seen: undefined, hidden: new Set(), locked: new Set() });
    this.view.frame = { width: sheet.task.width, height: sheet.task.height };
    this.view.fit();
    this.select([]);
    this.tell("open");
  }

  get task() {
    return this.sheet.task;
  }

  get labels() {
    return this.old ?? this.sheet.labels;
  }

  get canEdit() {
    return this.task.can_edit && !this.old;
  }

  get isDrawing() {
    return !["select", "link", "comment"].includes(this.tool);
  }

  get chosen() {
    return this.labels.people.filter((person) => this.selected.has(person.id));
  }

  /** The selected people who are not locked. */
  get unlocked() {
    return new Set([...this.selected].filter((id) => !this.locked.has(id)));
  }

  get held() {
    return this.heldIn(this.preview ?? this.labels);
  }

  /**
   * What has handles: the selected region, or the part in hand, or else one selected person's largest.
   * @param {Labels} labels
   * @returns {Item | undefined}
   */
  heldIn(labels) {
    if (this.region !== null) return { kind: "ignored", shape: labels.ignored[this.region], region: this.region };
    const person = this.selected.size === 1 ? labels.people.find(({ id }) => this.selected.has(id)) : undefined;
    const kind = person && (this.part ?? this.shownParts(person)[0]);
    return kind && { kind, shape: shapeOf(person, kind), person };
  }

  /** @type {(name: Happening) => void} */
  tell = (name) => void this.dispatchEvent(new Event(name));

  /** @type {(name: Happening, listener: () => void) => void} */
  on = (name, listener) => this.addEventListener(name, listener);

  /** @type {(person: Person) => Part[]} */
  shownParts = (person) =>
    this.hidden.has(person.id) ? [] : partsOf(person).filter((part) => !this.hiddenKinds.has(part));

  /** @type {(labels: Labels, run?: string) => void} */
  edit = (labels, run) => {
    if (this.canEdit) this.sheet.edit(labels, run);
  };

  /** Lets go of whatever is no longer in the labels, and has everything drawn again. */
  refresh() {
    const { chosen } = this;
    this.selected = new Set(chosen.map((person) => person.id));
    if (this.part && !(chosen.length === 1 && this.shownParts(chosen[0]).includes(this.part))) this.part = null;
    if (this.region !== null && !this.labels.ignored[this.region]) this.region = null;
    if (!this.canEdit && this.tool !== "comment") this.tool = "select";
    this.hovered = undefined;
    this.tell("change");
  }

  /** @type {(ids: Iterable<Id>, part?: Part | null, region?: number | null) => void} */
  select = (ids, part = null, region = null) => {
    Object.assign(this, { selected: new Set(ids), part, region });
    this.refresh();
  };

  /** @param {Id} id */
  toggleSelected(id) {
    this.select(this.selected.delete(id) ? this.selected : [...this.selected, id]);
  }

  /** @param {Item | undefined} item */
  take(item) {
    if (item?.person && item.kind !== "ignored") this.select([item.person.id], item.kind);
    else this.select([], null, item?.region);
  }

  /** @param {Person} person */
  goTo(person) {
    this.select([person.id]);
    this.view.reveal(extent(person));
  }

  /** @param {Tool} tool */
  use(tool) {
    Object.assign(this, { tool, sketch: null, offer: null });
    if (this.isDrawing) {
      this.lastDrawn = /** @type {Kind} */ (tool);
      this.hiddenKinds.delete(this.lastDrawn);
    }
    this.refresh();
  }

  /**
   * What is under a point. Boxes nest, so the smallest wins, unless the point is on a handle. Locked people are
   * passed over, which lets the pointer reach those behind them.
   * @param {Point} point
   * @param {number} reach
   * @param {Set<Id>} [passed] others to pass over
   * @returns {(Item & {grip: Grip | null}) | undefined}
   */
  pick(point, reach, passed) {
    const { held, labels } = this;
    const isOpen = (/** @type {Person} */ { id }) => !this.locked.has(id) && !passed?.has(id);
    /** @type {Item[]} */
    const items = this.hiddenKinds.has("ignored")
      ? []
      : labels.ignored.map((shape, region) => ({ kind: "ignored", shape, region }));
    for (const person of labels.people.filter(isOpen)) {
      for (const kind of this.shownParts(person)) items.push({ kind, shape: shapeOf(person, kind), person });
    }
    const under = items.filter(({ shape }) => holds(shape, point, reach));
    const item = best(under, ({ shape }) => 1 / (1 + area(shape) + distance(middle(shape), point)), 0);
    const grip = held && (!held.person || isOpen(held.person)) && gripAt(held.shape, point, reach);
    // A far person's head point lies within reach of their body's top edge.
    if (grip && item?.kind !== "point") return { ...held, grip };
    return item && { ...item, grip: gripAt(item.shape, point, reach) };
  }
}
