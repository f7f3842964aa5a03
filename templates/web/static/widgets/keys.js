// Widgets with keys to press: the bits of a code, the nodes of an order, and a palette for a formula.

import { element } from "../common.js";
import { button, line } from "./controls.js";

const key = (label, onclick, ariaLabel = null) => button(label, onclick, { className: "key", ariaLabel });

export function bits(box, { symbols }, write, words) {
  const outputs = symbols.map((symbol) => {
    const output = element("output");
    const set = (word) => {
      output.value = word;
      const pairs = symbols.map((name, place) => [name, outputs[place].value]);
      write(pairs.filter(([, own]) => own).map((pair) => pair.join(" = ")).join(", "));
    };
    const digits = ["0", "1"].map((bit) => key(bit, () => set(output.value + bit)));
    box.appendChild(line(symbol)).append(...digits, key("⌫", () => set(output.value.slice(0, -1)), words.erase), output);
    return output;
  });
  return (given) => outputs.forEach((output, place) => (output.value = given?.[place] ?? ""));
}

export function order(box, { nodes }, write, words) {
  let chosen = [];
  const set = (next) => {
    chosen = next ?? [];
    keys.forEach((x, place) => (x.ariaPressed = String(chosen.includes(nodes[place]))));
  };
  const choose = (next) => {
    set(next);
    write(chosen.join(", "));
  };
  const toggled = (node) => (chosen.includes(node) ? chosen.filter((x) => x !== node) : [...chosen, node]);
  const keys = nodes.map((node) => key(node, () => choose(toggled(node))));
  box.append(element("div", { className: "line" }, ...keys, key("⌫", () => choose(chosen.slice(0, -1)), words.erase)));
  return set;
}

// Each key types its text where the cursor of the field is.
export function palette(box, { rows }, write, words, field) {
  const longestFirst = rows.flat().sort((a, b) => b.length - a.length);

  function edit(change) {
    const before = change(field.value.slice(0, field.selectionStart));
    write(before + field.value.slice(field.selectionEnd));
    field.setSelectionRange(before.length, before.length);
    if (before === field.value) field.scrollLeft = field.scrollWidth;
  }

  function withoutLast(text) {
    const last = longestFirst.find((piece) => text.endsWith(piece));
    return text.slice(0, -(last?.length ?? 1));
  }

  const keyFor = (text) => key(text.trim(), () => edit((before) => before + text));
  box.append(...rows.map((row) => element("div", { className: "line" }, ...row.map(keyFor))));
  box.lastChild.append(key("⌫", () => edit(withoutLast), words.erase));
  return () => {};
}
