import { find } from "../dom.js";
import { connectControls } from "./controls.js";
import { Feed } from "./feed.js";
import { connectPanels } from "./panels.js";
import { Player } from "./player.js";
import { connectTimeline } from "./timeline.js";

const status = JSON.parse(find("#status", HTMLScriptElement).text);
const feed = new Feed(find("#player", HTMLElement).dataset.statusUrl ?? "", status);
const player = new Player(feed);
connectControls(player, connectTimeline(feed, player));
connectPanels(player);
player.seek(Number(new URLSearchParams(location.search).get("t")) || 0);
