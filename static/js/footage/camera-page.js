import { savedScene, Stage } from "./stage.js";

const scene = savedScene();
/** @type {Stage} */
const stage = new Stage(() => stage.draw(scene));
