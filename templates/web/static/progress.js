// Per exercise, whether each of the latest parts was right at the first try. It stays in this browser.

import { keep, recall } from "./common.js";

// Older parts fade, so that an exercise that has since been mastered stops coming back.
const REMEMBERED_PARTS = 24;

const history = () => recall("localStorage", "progress") ?? {};

export function record(exercise, right) {
  const all = history();
  all[exercise] = [...(all[exercise] ?? []), right].slice(-REMEMBERED_PARTS);
  keep("localStorage", "progress", all);
}

export function tallies() {
  return Object.entries(history()).map(([exercise, parts]) => [exercise, parts.filter(Boolean).length, parts.length]);
}

export function forget() {
  keep("localStorage", "progress", null);
}
