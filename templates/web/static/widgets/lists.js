// Widgets for a list that grows: hypotheses, and the factors of a product.

import { element } from "../common.js";
import { button, ticks } from "./controls.js";

// `fillRow(row, state)` puts the controls in a row, and gives a function for its text.
function list(box, write, words, joint, fillRow) {
  const rows = element("ol");
  const texts = new Map();
  const changed = () => write([...rows.children].map((row) => texts.get(row)()).filter(Boolean).join(joint));

  function add(state) {
    const row = rows.appendChild(element("li", { className: "line" }));
    texts.set(row, fillRow(row, state));
    const remove = () => {
      row.remove();
      adding.focus();
      changed();
    };
    row.append(button("✕", remove, { className: "remove", ariaLabel: words.remove }));
    return row;
  }

  const adding = button(`+ ${words.add}`, () => add().querySelector("select").focus());
  box.append(rows, adding);
  box.onchange = changed;
  return (states) => {
    rows.replaceChildren();
    texts.clear();
    (states?.length ? states : [undefined]).forEach((state) => add(state));
  };
}

// It also offers a value that was typed and is not among the options.
function menu(options, value, properties = {}) {
  const all = new Set([...options, value]);
  return Object.assign(element("select", properties, ...[...all].map((x) => new Option(x || "…", x))), { value });
}

export function hypotheses(box, { places }, write, words) {
  const writeAll = (text) => {
    const chosen = [...box.querySelectorAll("li")].map((row) => [...row.querySelectorAll("select")].map((x) => x.value));
    write(text, chosen.flat().every(Boolean) ? null : chosen);
  };
  return list(box, writeAll, words, ", ", (row, state) => {
    const menus = places.map(([, values], place) => menu(["", ...values], state?.[place] ?? ""));
    row.append(...menus.map((select, place) => element("label", { className: "place" }, places[place][0], select)));
    return () => (menus.some((x) => x.value) ? `(${menus.map((x) => x.value).filter(Boolean).join(", ")})` : "");
  });
}

// `variables` has the spellings of each variable: its letter, or its two values.
export function factors(box, { variables, joint }, write, words) {
  const sameVariable = (a, b) => variables.some((spellings) => spellings.includes(a) && spellings.includes(b));
  return list(box, write, words, joint, (row, [asked, given] = [[], []]) => {
    const select = menu(["", ...variables.flat()], asked.join(", "), { ariaLabel: words.probability });
    const conditions = element("span", { role: "group", ariaLabel: words.given });
    const group = ticks(conditions, variables.flat());
    // A variable stands once in a factor, so the latest choice clears the other.
    const settle = (latest) => {
      for (const input of group.inputs) {
        input.parentNode.hidden = !select.value || sameVariable(input.value, select.value);
        if (input.parentNode.hidden || (input !== latest && sameVariable(input.value, latest?.value))) input.checked = false;
      }
    };
    group.show(given);
    settle();
    row.onchange = ({ target }) => settle(target);
    row.append("P(", select, "|", conditions, ")");
    return () => select.value && `P(${[select.value, group.chosen().join(", ")].filter(Boolean).join(" | ")})`;
  });
}
