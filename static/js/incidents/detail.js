import { find } from "../dom.js";
import { connectActions } from "../review/keys.js";
import { DESK_KEYS, Desk } from "./desk.js";

/** @type {import("./cases.js").Case} */
const found = JSON.parse(find("#case", HTMLScriptElement).text);
const desk = new Desk({});
desk.id = found.id;
desk.take(found);
const follow = (/** @type {string} */ id) => () => document.getElementById(id)?.click();
connectActions(
  { ...DESK_KEYS, j: "following", t: "timeline" },
  { ...desk.actions, following: follow("following"), timeline: follow("on-timeline") },
);
