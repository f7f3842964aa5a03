// The controls that widgets are made of. None belongs to the form, so none is posted.

import { element } from "../common.js";

let groups = 0;

export function option(type, name, value, ...label) {
  const input = element("input", { type, name, value });
  input.setAttribute("form", "");
  return [input, element("label", {}, input, ...label)];
}

export function radios(container, options) {
  const name = `group-${(groups += 1)}`;
  const made = options.map(([value, label]) => option("radio", name, value, label));
  container.append(...made.map(([, label]) => label));
  const inputs = made.map(([input]) => input);
  return {
    inputs,
    chosen: () => inputs.find((input) => input.checked)?.value,
    show: (values) => inputs.forEach((x) => (x.checked = values?.length === 1 && values[0] === x.value)),
  };
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

// A checkbox for each name.
export function ticks(container, names) {
  const made = names.map((name) => option("checkbox", "", name, name));
  container.append(...made.map(([, label]) => label));
  const inputs = made.map(([input]) => input);
  return {
    inputs,
    chosen: () => inputs.filter((input) => input.checked).map((input) => input.value),
    show: (values) => inputs.forEach((input) => (input.checked = Boolean(values?.includes(input.value)))),
  };
}

// A labelled row of controls.
export function line(label) {
  return element("div", { className: "line", role: "group", ariaLabel: label }, element("span", { ariaHidden: "true" }, label));
}
