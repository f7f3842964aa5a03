// Ways to enter an answer without typing. Each only writes one line into the ordinary field.
// A widget takes what there is to choose from, and gives a function that shows an answer as the server read it.

import { element, fill, keep, recall } from "./common.js";
import { choice, parents, policy, set } from "./widgets/choosing.js";
import { bits, order, palette } from "./widgets/keys.js";
import { factors, hypotheses } from "./widgets/lists.js";
import { tree } from "./widgets/tree.js";

const WIDGETS = { bits, choice, factors, hypotheses, order, palette, parents, policy, set, tree };

// A reading is about one text. When that changes and no new reading comes, as without a connection, it goes.
function readingOf(field, reading) {
  let readFor = field.value;
  field.addEventListener("input", () => reading.classList.toggle("outdated", field.value !== readFor));
  return (html) => {
    readFor = field.value;
    reading.classList.remove("outdated");
    fill(reading, html);
  };
}

// Gives a part its widget. Returns the function that shows how the text in its field was read.
function equip(part) {
  const [field, box, reading] = [".answer", ".widget", ".reading"].map((name) => part.querySelector(name));
  const read = readingOf(field, reading);
  if (!box) return ([html]) => read(html);
  const given = JSON.parse(box.dataset.widget);
  const unfinished = element("p", {}, box.dataset.unfinished).outerHTML;
  // The widget may hold more than its line does, such as a split without branches. So it is redrawn only for
  // other text, and what is `unread` in it stays in the browser.
  const name = `clicks ${location.pathname} ${part.dataset.part}`;
  let shownFor = field.value;
  let clicked = null;
  const write = (text, unread = null) => {
    field.value = shownFor = clicked = text;
    keep(name, unread && { text, unread });
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  box.oninput = (event) => event.stopPropagation();
  const draw = WIDGETS[given.kind](box, given, write, box.dataset, field);
  const show = (state) => {
    const kept = recall(name);
    if (kept?.text === field.value) clicked = kept.text;
    draw(kept?.text === field.value ? kept.unread : state);
  };
  const start = JSON.parse(box.dataset.state);
  show(start);
  if (start === null && clicked) read(unfinished);
  box.classList.add(given.kind);
  box.hidden = false;
  return ([html, state]) => {
    if (field.value !== shownFor) show(state);
    shownFor = field.value;
    // Someone who clicks has no use for advice on how to type.
    read(html && state === null && field.value === clicked ? unfinished : html);
  };
}

// The parts of a form, each with its widget.
export function partsOf(form) {
  const boxes = [...form.querySelectorAll(".part")];
  return boxes.map((box) => ({ box, id: box.dataset.part, field: box.querySelector(".answer"), showReading: equip(box) }));
}
