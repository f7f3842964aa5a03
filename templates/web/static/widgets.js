// Ways to enter an answer without typing. Each only writes one line into the ordinary field.
// A widget takes what there is to choose from, and gives a function that shows an answer as the server read it.

import { fill } from "./common.js";

let groups = 0;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function option(type, name, value, ...label) {
  const input = element("input", { type, name, value });
  input.setAttribute("form", ""); // belongs to no form, so it is not posted
  return [input, element("label", {}, input, ...label)];
}

function radios(container, options) {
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

function choice(box, { options }, write) {
  const group = radios(box, options.map((name) => [name, name]));
  box.onchange = () => write(group.chosen());
  return group.show;
}

function set(box, { members }, write, words) {
  const made = members.map(([name, long]) => option("checkbox", "", name, long ? `${name} (${long})` : name));
  const [none, noneLabel] = option("checkbox", "", "", words.none);
  const inputs = made.map(([input]) => input);
  box.append(...made.map(([, label]) => label), noneLabel);
  const show = (chosen) => {
    inputs.forEach((input) => (input.checked = Boolean(chosen?.includes(input.value))));
    none.checked = chosen?.length === 0;
  };
  box.onchange = ({ target }) => {
    const ticked = inputs.filter((input) => input.checked).map((input) => input.value);
    const chosen = target === none ? (none.checked ? [] : null) : ticked.length ? ticked : null;
    show(chosen);
    write(chosen ? `{${chosen.join(", ")}}` : "");
  };
  return show;
}

function policy(box, { states, actions, layout }, write) {
  const cells = states.map((state) => {
    const cell = element("div", { className: layout.length ? "cell" : "state", role: "radiogroup", ariaLabel: state });
    cell.append(element("span", { ariaHidden: "true" }, state));
    const group = radios(cell, actions.map(([name, arrow]) => [name, arrow || name]));
    group.inputs.forEach((input) => (input.ariaLabel = input.value));
    return { cell, ...group };
  });
  const waiting = [...cells];
  const rows = layout.map((row) => row.map((sign) => (sign === "." ? waiting.shift() : { sign })));
  const terminal = (reward) => element("div", { className: "cell terminal" }, reward.replace(/^(?=[1-9])/, "+").replace("-", "−"));
  const drawn = ({ cell, sign }) => cell ?? (sign === "#" ? element("div", { className: "cell wall" }) : terminal(sign));
  box.append(...rows.map((row) => element("div", { className: "row" }, ...row.map(drawn))));
  box.append(...waiting.map(({ cell }) => cell));
  const arrows = new Map(actions);
  const inRow = (row) => row.filter((x) => x.cell).map((x) => arrows.get(x.chosen()) ?? "?").join(" ");
  const byName = (x, place) => `${states[place]} = ${x.chosen() ?? "?"}`;
  box.onchange = () => write(layout.length ? rows.map(inRow).filter(Boolean).join(" / ") : cells.map(byName).join(", "));
  return (chosen) => cells.forEach((cell, place) => cell.show(chosen?.[place]));
}

function tree(box, { attributes, classes }, write, words) {
  const values = new Map(attributes);

  function node(path, state) {
    const choices = (label, names) => element("optgroup", { label }, ...names.map((name) => new Option(name)));
    const splits = choices(words.split, [...values.keys()]);
    const select = element("select", { ariaLabel: path.join(", ") || words.root });
    select.append(new Option(words.pick, ""), splits, choices(words.leaf, classes));
    select.value = state?.attribute ?? state?.label ?? "";
    const list = element("ul");
    let branches = [];
    const grow = (given) => {
      const below = select.selectedOptions[0].parentNode === splits ? values.get(select.value) : [];
      branches = below.map((value) => [value, node([...path, `${select.value} = ${value}`], given?.[value])]);
      list.replaceChildren(...branches.map(([, child]) => element("li", {}, ...child.elements)));
    };
    select.onchange = () => grow();
    grow(state?.branches);
    // An unfinished branch is left out, which costs only that branch.
    const text = () => {
      if (!branches.length) return select.value;
      const done = branches.map(([value, child]) => [value, child.text()]).filter(([, below]) => below);
      if (!done.length) return path.length ? "" : `${select.value}(`;
      return `${select.value}(${done.map((pair) => pair.join(": ")).join(", ")})`;
    };
    return { text, elements: [element("span", { ariaHidden: "true" }, path.at(-1) ?? words.root), select, list] };
  }

  let root;
  box.onchange = () => write(root.text());
  return (state) => {
    root = node([], state);
    box.replaceChildren(...root.elements);
  };
}

const WIDGETS = { choice, set, policy, tree };

// Gives a part its widget. Returns the function that shows how the text in its field was read.
export function equip(part) {
  const [field, box, reading] = [".answer", ".widget", ".reading"].map((name) => part.querySelector(name));
  if (!box) return ([html]) => fill(reading, html);
  const given = JSON.parse(box.dataset.widget);
  // The widget may hold more than its line does, such as a split without branches, so it is redrawn only for other text.
  let shownFor = field.value;
  const write = (text) => {
    field.value = shownFor = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  box.oninput = (event) => event.stopPropagation();
  const show = WIDGETS[given.kind](box, given, write, JSON.parse(box.dataset.words));
  show(JSON.parse(box.dataset.state));
  box.classList.add(given.kind);
  box.hidden = false;
  return ([html, state]) => {
    fill(reading, html);
    if (field.value !== shownFor) show(state);
    shownFor = field.value;
  };
}
