// A decision tree, with a menu for each node.

import { element } from "../common.js";

export function tree(box, { attributes, classes }, write, words) {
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
    const chosen = () => {
      const below = Object.fromEntries(branches.map(([value, child]) => [value, child.chosen()]));
      return { [branches.length ? "attribute" : "label"]: select.value, branches: below };
    };
    return { text, chosen, elements: [element("span", { ariaHidden: "true" }, path.at(-1) ?? words.root), select, list] };
  }

  const isFinished = () => [...box.querySelectorAll("select")].every((select) => select.value);
  let root;
  box.onchange = () => write(root.text(), isFinished() ? null : root.chosen());
  return (state) => {
    root = node([], state);
    box.replaceChildren(...root.elements);
  };
}
