// Widgets in which each thing is ticked: a choice, a set, the parents of each node, and a policy.

import { element } from "../common.js";
import { line, option, radios, ticks } from "./controls.js";

export function choice(box, { options }, write) {
  const group = radios(box, options.map((name) => [name, name]));
  box.onchange = () => write(group.chosen());
  return group.show;
}

export function set(box, { members }, write, words) {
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

export function parents(box, { nodes }, write, words) {
  const rows = nodes.map(([node, candidates]) => {
    const row = box.appendChild(line(`${words.parents} ${node}`));
    if (!candidates.length) row.append(words.none);
    return { node, ...ticks(row, candidates) };
  });
  box.onchange = () => write(rows.map((row) => `${row.node}: ${row.chosen().join(", ") || "-"}`).join("; "));
  return (graph) => rows.forEach((row) => row.show(graph?.[row.node]));
}

export function policy(box, { states, actions, layout }, write) {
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
