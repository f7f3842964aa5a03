// Saves a sheet as it is typed. Each answer goes with what this page takes to be saved, and the server
// changes it only if that is still so. What is not saved yet is also kept in the browser.

import "./door.js";
import { keep, post, recall, say } from "./common.js";
import { equip } from "./widgets.js";

const PAUSE_MS = 400;
const RETRY_MS = 2000;

const form = document.querySelector("#answers");
const status = document.querySelector("#status");
const parts = [...form.querySelectorAll(".part")].map((box) => ({
  id: box.dataset.part,
  field: form.elements[box.dataset.part],
  was: form.elements[`was-${box.dataset.part}`],
  conflict: box.querySelector(".conflict"),
  showReading: equip(box),
  isStale: false, // it has been changed elsewhere
}));

let isDirty = false;
let isBusy = false;
let isClosed = "closed" in form.dataset;
// A request without an answer may have arrived, so it goes again as it was before anything newer does.
let unanswered = null;
let trouble = "";
let timer;

const draftName = (part) => `draft ${form.dataset.sheet} ${part.id}`;
const isUnsaved = (part) => part.field.value !== part.was.value;

function keepDraft(part) {
  keep("localStorage", draftName(part), isUnsaved(part) ? [part.was.value, part.field.value] : null);
}

function state() {
  if (isClosed) return parts.some(isUnsaved) ? "tooLate" : "closed";
  if (trouble) return trouble;
  if (isDirty || isBusy) return "saving";
  return parts.some(isUnsaved) ? "undecided" : "saved";
}

function report() {
  say(status, status.dataset[state()]);
  status.classList.toggle("trouble", !["saving", "saved"].includes(state()));
}

function saveSoon(delay) {
  isDirty = true;
  clearTimeout(timer);
  timer = setTimeout(save, delay);
  report();
}

function settle(part, sent, news) {
  const isRefused = Boolean(news) && news.shown !== news.saved;
  part.conflict.hidden = !isRefused || isClosed;
  if (!news) return;
  const isAsSent = part.field.value === sent[part.id];
  if (isRefused) {
    say(part.conflict.querySelector("q"), news.saved);
  } else if (isAsSent) {
    if (part.field.value !== news.saved) part.field.value = news.saved;
    part.was.value = news.saved;
  } else if (sent[part.id] === news.saved) {
    part.was.value = news.saved;
  }
  if (isAsSent) part.showReading(news.reading);
  keepDraft(part);
}

function close() {
  isClosed = true;
  parts.forEach((part) => (part.field.readOnly = true));
  form.querySelectorAll(".widget, .bar button").forEach((control) => (control.hidden = true));
}

async function save() {
  if (isBusy || isClosed) return;
  if (!unanswered) {
    const due = parts.filter((part) => isUnsaved(part) || part.isStale).flatMap(({ field, was }) => [field, was]);
    unanswered = Object.fromEntries([form.elements.token, ...due].map(({ name, value }) => [name, value]));
    isDirty = false;
  }
  isBusy = true;
  try {
    const answer = await post(location.pathname, unanswered);
    if (answer.closed) close();
    parts.forEach((part) => settle(part, unanswered, answer.parts[part.id]));
    parts.forEach((part) => (part.isStale = part.was.value !== (answer.saved[part.id] ?? "")));
    isDirty ||= parts.some((part) => part.isStale && !(part.id in unanswered));
    [unanswered, trouble] = [null, ""];
  } catch (error) {
    trouble = error.status === 403 ? "signedOut" : "offline";
    if (error.status === 413) unanswered = null;
  }
  isBusy = false;
  if (isDirty || trouble === "offline") saveSoon(trouble ? RETRY_MS : PAUSE_MS);
  report();
}

function watch(part) {
  const changed = (delay) => {
    keepDraft(part);
    saveSoon(delay);
  };
  const theirs = () => part.conflict.querySelector("q").textContent;
  const decide = (name, input) => {
    part.conflict.querySelector(name).onclick = () => {
      input.value = theirs();
      part.field.focus();
      changed(0);
    };
  };
  part.field.addEventListener("input", () => changed(PAUSE_MS));
  part.conflict.querySelector(".buttons").hidden = false;
  decide(".keep", part.was);
  decide(".take", part.field);
  const draft = recall("localStorage", draftName(part));
  if (draft) {
    [part.was.value, part.field.value] = draft;
    saveSoon(0);
  }
}

if (!isClosed) {
  parts.forEach(watch);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveSoon(0);
  });
  // Leaving saves at once, and coming back brings what was typed elsewhere.
  document.addEventListener("visibilitychange", () => (document.hidden && !isDirty) || saveSoon(0));
  ["focus", "online"].forEach((event) => addEventListener(event, () => saveSoon(0)));
  addEventListener("beforeunload", (event) => !isClosed && parts.some(isUnsaved) && event.preventDefault());
  report();
}
