import { Board } from "./board.js";

const AROUND_S = 3600;

if (document.querySelector("#board")) {
  new Board({
    fixed: true,
    click: (t, camera, mark) =>
      location.assign(mark ? `/incidents/${mark.id}/` : `/timeline/?t=${Math.round(t)}&span=${AROUND_S}&camera=${camera?.id ?? ""}`),
  });
}
