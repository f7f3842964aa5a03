// The list of remarks, and the form that adds or changes one.

import { element } from "../common.js";

// A remark keeps its key for as long as it exists.
const KEYS = "123456789qwertyuiop";

const list = document.querySelector("#rubric");
const editor = document.querySelector("#editor");
const form = editor.querySelector("form");
let edited = null;

export const numberFor = (key) => (key.length === 1 ? KEYS.indexOf(key) + 1 : 0);

function row(line, editWord) {
  const box = element("input", { type: "checkbox", value: line.number });
  const key = element("kbd", {}, KEYS[line.number - 1]?.toUpperCase() ?? "·");
  const label = element("label", {}, box, key, element("span", { innerHTML: line.html }), element("b", {}, line.points));
  const change = element("button", { type: "button", className: "quiet", onclick: () => edit(line) }, editWord);
  change.ariaLabel = `${editWord} ${line.number}`;
  return element("li", { className: line.isRetired ? "retired" : "" }, label, change);
}

// The rows stay as long as the rubric does, so that the focus does too.
export function showRubric(rubric, chosen, editWord) {
  const offered = rubric.filter((line) => !line.isRetired || chosen.includes(line.number));
  const state = JSON.stringify(offered);
  if (list.dataset.shown !== state) list.replaceChildren(...offered.map((line) => row(line, editWord)));
  list.dataset.shown = state;
  list.querySelectorAll("input").forEach((box) => (box.checked = chosen.includes(Number(box.value))));
}

// Without a line, the form is for a new remark.
export function edit(line = null) {
  if (line || edited) {
    form.elements.text.value = line?.text ?? "";
    form.elements.points.value = line?.points ?? "";
    form.elements.retired.checked = line?.isRetired ?? false;
  }
  aim(line);
  editor.open = true;
  form.elements.text.focus();
}

function aim(line) {
  edited = line;
  form.querySelectorAll("#retiring, #reach").forEach((part) => (part.hidden = !line));
}

export const hasUnsavedRemark = () => form.elements.text.value !== (edited?.text ?? "");

// `send` posts the fields and gives whether they were taken. `current` gives a line as it reads now.
export function watchEditor({ send, current, closed }) {
  form.onreset = () => {
    aim(null);
    editor.open = false;
    closed();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const which = edited ? { number: edited.number, was: edited.state } : {};
    if (await send({ ...Object.fromEntries(new FormData(form)), ...which })) form.reset();
    else if (edited) aim(current(edited.number) ?? null);
  };
}
