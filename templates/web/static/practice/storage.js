// What practice keeps in the browser. The server works out what it means.
//
//   round <exercise> <token>   how a variant went. It has one entry, so it counts once in however many tabs
//   work <exercise> <token>    the fields of its page
//   exam <name>                the answers and the clock of a mock exam
//   progress                   the tallies of version 0.1.0, which still count

import { keep, recall } from "../common.js";

const PREFIX = "kiai ";
const MOST_PAGES = 100;

export const load = (name) => recall("localStorage", name);

// Says whether the browser did keep it.
export function save(name, value) {
  keep("localStorage", name, value);
  return JSON.stringify(load(name)) === JSON.stringify(value);
}

export function names(kind) {
  try {
    const all = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}${kind} `));
    return all.map((key) => key.slice(PREFIX.length));
  } catch {
    return []; // this browser refuses storage
  }
}

// Calls back when another tab changes this entry.
export function watch(name, changed) {
  addEventListener("storage", ({ key }) => key === PREFIX + name && changed());
}

export const roundName = (exercise, token) => `round ${exercise} ${token}`;

// The fields in which the server expects the history.
export function history() {
  return { rounds: JSON.stringify(names("round").map(load)), tallies: JSON.stringify(load("progress")) };
}

const everything = () => [...["round", "work", "exam"].flatMap(names), "progress"];

export const hasAnything = () => everything().some(load);

export function forget() {
  everything().forEach((name) => save(name, null));
}

// Drops the rounds that the coach no longer needs, and the oldest pages that count for nothing.
export function tidy(faded) {
  for (const [exercise, token] of faded) {
    save(roundName(exercise, token), null);
    save(`work ${exercise} ${token}`, null);
  }
  const unscored = names("work").filter((name) => !load(name.replace("work", "round")));
  const latestFirst = [...unscored, ...names("exam")].sort((a, b) => load(b)?.at - load(a)?.at);
  latestFirst.slice(MOST_PAGES).forEach((name) => save(name, null));
}
