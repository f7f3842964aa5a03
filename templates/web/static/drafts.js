// What has been typed into a sheet and is not saved yet. Each tab keeps its own drafts in the browser, so none
// overwrites another's, and each lists those of the others as leftovers.

import { keep, recall } from "./common.js";

const box = document.querySelector("#leftovers");
const [list, template] = [box.querySelector("div"), box.querySelector("template")];
const prefix = `draft ${box.dataset.sheet} `;
const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");

const ownName = (part) => `${prefix}${part} ${tab}`;

// A draft is what the page took to be saved and what was typed, or null for none.
export function keepDraft(part, draft) {
  keep("localStorage", ownName(part), draft);
}

export const hasDraft = (part) => recall("localStorage", ownName(part)) !== null;

export function discard(leftover) {
  keep("localStorage", leftover.name, null);
}

function storedNames() {
  try {
    return Object.keys(localStorage).map((name) => name.replace(/^kiai /, ""));
  } catch {
    return [];
  }
}

// The drafts of other tabs, open or closed. One that has been saved after all is dropped.
export function leftovers(saved) {
  const found = [];
  for (const name of storedNames().filter((name) => name.startsWith(prefix)).sort()) {
    const [part] = name.slice(prefix.length).split(" ");
    const [was, typed] = recall("localStorage", name) ?? [];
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
