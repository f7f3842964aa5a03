// What practice keeps in the browser. The server works out what it means.
//
//   round <exercise> <token>   how a variant went. It has one entry, so it counts once in however many tabs
//   work <exercise> <token>    the fields of its page
//   exam <name>                the answers and the clock of a mock exam
//   clicks <address> <part>    what a widget holds while its answer is not finished
//   progress                   the tallies of version 0.1.0, which still count

import { keep, names, recall } from "../common.js";

const MOST_PAGES = 100;

// Says whether the browser did keep it.
export function save(name, value) {
  keep(name, value);
  return JSON.stringify(recall(name)) === JSON.stringify(value);
}

export const roundName = (exercise, token) => `round ${exercise} ${token}`;

// The fields in which the server expects the history.
export function history() {
  return { rounds: JSON.stringify(names("round").map(recall)), tallies: JSON.stringify(recall("progress")) };
}

const everything = () => [...["round", "work", "exam", "clicks"].flatMap(names), "progress"];

export const hasAnything = () => everything().some(recall);

export function forget() {
  everything().forEach((name) => save(name, null));
}

// Drops the rounds that the coach no longer needs, and the oldest pages that count for nothing.
export function tidy(faded) {
  for (const [exercise, token] of faded) {
    save(roundName(exercise, token), null);
    save(`work ${exercise} ${token}`, null);
  }
  const unscored = names("work").filter((name) => !recall(name.replace("work", "round")));
  const latestFirst = [...unscored, ...names("exam")].sort((a, b) => recall(b)?.at - recall(a)?.at);
  latestFirst.slice(MOST_PAGES).forEach((name) => save(name, null));
}
