// What has been typed into a sheet and is not saved yet. Each tab keeps its own drafts in the browser, so none
// overwrites another's, and each lists those of the others as leftovers.

import { keep, names, recall, tab } from "./common.js";

const box = document.querySelector("#leftovers");
const [list, template] = [box.querySelector("div"), box.querySelector("template")];
const kind = `draft ${box.dataset.sheet}`;

const ownName = (part) => `${kind} ${part} ${tab}`;

// A draft is what the page took to be saved and what was typed, or null for none.
export function keepDraft(part, draft) {
  keep(ownName(part), draft);
}

export const hasDraft = (part) => recall(ownName(part)) !== null;

export function discard(leftover) {
  keep(leftover.name, null);
}

// The drafts of other tabs, open or closed. One that has been saved after all is dropped.
export function leftovers(saved) {
  const found = [];
  for (const name of names(kind).sort()) {
    const [part] = name.slice(kind.length + 1).split(" ");
    const [was, typed] = recall(name) ?? [];
    if (name === ownName(part) || typed === undefined) continue;
    if (typed === (saved[part] ?? "")) discard({ name });
    else found.push({ name, part, was, typed });
  }
  return found;
}

export const savedAtLoad = () => JSON.parse(box.dataset.saved);

// `changed` is called when one has been discarded. Without `take`, they can only be read and discarded.
export function showLeftovers(found, changed, take) {
  const state = JSON.stringify([found, Boolean(take)]);
  if (box.dataset.shown === state) return;
  box.dataset.shown = state;
  box.hidden = !found.length;
  list.replaceChildren(
    ...found.map((leftover) => {
      const row = template.content.cloneNode(true);
      row.querySelector("strong").textContent = leftover.part;
      row.querySelector("q").textContent = leftover.typed;
      row.querySelector(".take").hidden = !take;
      row.querySelector(".take").onclick = () => take(leftover);
      row.querySelector(".discard").onclick = () => {
        discard(leftover);
        changed();
      };
      return row;
    }),
  );
}
