// Saves a sheet as it is typed. Each answer goes with what this page takes to be saved, and the server
// changes it only if that is still so. What is not saved yet is also kept in the browser.

import { post, say } from "./common.js";
import { secret } from "./door.js";
import { discard, hasDraft, keepDraft, leftovers, savedAtLoad, showLeftovers } from "./drafts.js";
import { keepLegible } from "./legible.js";
import { partsOf } from "./widgets.js";

const PAUSE_MS = 400;
const RETRY_MS = 2000;
// A page that is in view asks this often what another device, or the deadline, has changed.
const CHECK_MS = 30000;

const form = document.querySelector("#answers");
const status = document.querySelector("#status");
const otherTabs = new BroadcastChannel(`kiai sheet ${form.dataset.sheet}`);
const parts = partsOf(form).map((part) => ({
  ...part,
  was: form.elements[`was-${part.id}`],
  conflict: part.box.querySelector(".conflict"),
  tooLong: part.box.querySelector(".too-long"),
}));

let saved = savedAtLoad();
let isDirty = false;
let isBusy = false;
let isClosed = "closed" in form.dataset;
// A request without an answer may have arrived, so it goes again as it was before anything newer does.
let unanswered = null;
let trouble = "";
let timer;

const isUnsaved = (part) => part.field.value !== part.was.value;
const isStale = (part) => part.was.value !== (saved[part.id] ?? "");
const isTooLong = (part) => [...part.field.value].length > Number(form.dataset.longest);
const isDue = (part) => (isUnsaved(part) || isStale(part)) && !isTooLong(part);
const isUnderWay = (part) => part.id in (unanswered ?? {});
const isWaiting = (part) => (isDue(part) || isUnderWay(part)) && part.conflict.hidden;

function remember(part) {
  const isAtRisk = isUnsaved(part) || isUnderWay(part);
  keepDraft(part.id, isAtRisk ? [part.was.value, part.field.value] : null);
}

function state(hasLeftovers) {
  if (isClosed) return parts.some(isUnsaved) || hasLeftovers ? "tooLate" : "closed";
  if (trouble === "signedOut") return trouble;
  if (parts.some(isWaiting)) return trouble || "saving";
  if (parts.some(isTooLong)) return "tooLong";
  if (parts.some(isUnsaved)) return "undecided";
  return hasLeftovers ? "leftOver" : "saved";
}

function report() {
  const found = leftovers(saved);
  const now = state(found.length > 0);
  showLeftovers(found, report, isClosed ? null : take);
  parts.forEach((part) => (part.tooLong.hidden = !isTooLong(part)));
  say(status, status.dataset[now]);
  status.classList.toggle("trouble", !["saving", "saved", "closed"].includes(now));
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
  remember(part);
}

function close() {
  isClosed = true;
  parts.forEach((part) => (part.field.readOnly = true));
  form.querySelectorAll(".widget, .bar button").forEach((control) => (control.hidden = true));
}

function receive(answer) {
  const sent = unanswered;
  const hasChanged = JSON.stringify(answer.saved) !== JSON.stringify(saved);
  [unanswered, trouble, saved] = [null, "", answer.saved];
  // An extension has opened the sheet again. The page that loads takes over the drafts.
  if (isClosed && !answer.closed) location.reload();
  if (answer.closed) close();
  parts.forEach((part) => settle(part, sent, answer.parts[part.id]));
  isDirty ||= parts.some((part) => isStale(part) && isDue(part) && !(part.id in sent));
  if (hasChanged) otherTabs.postMessage("saved");
}

async function save() {
  if (isBusy) return;
  if (!unanswered) {
    const due = parts.filter(isDue).flatMap(({ field, was }) => [field, was]);
    unanswered = Object.fromEntries([form.elements.token, ...due].map(({ name, value }) => [name, value]));
    isDirty = false;
  }
  isBusy = true;
  try {
    receive(await post(form.action, unanswered));
  } catch (error) {
    trouble = error.status === 403 ? "signedOut" : "offline";
    if (error.status === 413) unanswered = null;
  }
  isBusy = false;
  if (trouble === "offline") saveSoon(RETRY_MS);
  else if (isDirty && !trouble) saveSoon(PAUSE_MS);
  report();
}

function changed(part, delay) {
  remember(part);
  saveSoon(delay);
}

// Puts another tab's draft in its field, in place of what is there.
function take(leftover) {
  const part = parts.find(({ id }) => id === leftover.part);
  part.field.value = leftover.typed;
  discard(leftover);
  part.field.focus();
  changed(part, 0);
}

// A new page goes on with one draft for each part. It is saved only if nothing else was saved there since.
function resume(part) {
  const draft = leftovers(saved).find((leftover) => leftover.part === part.id);
  if (!draft || isUnsaved(part)) return;
  // A draft that went back to what was saved may follow a save that did arrive.
  if (draft.was === draft.typed) return;
  [part.was.value, part.field.value] = [draft.was, draft.typed];
  discard(draft);
  changed(part, 0);
}

function watch(part) {
  const decide = (name, input) => {
    part.conflict.querySelector(name).onclick = () => {
      input.value = part.conflict.querySelector("q").textContent;
      part.conflict.hidden = true;
      part.field.focus();
      changed(part, 0);
    };
  };
  part.field.addEventListener("input", () => changed(part, PAUSE_MS));
  part.conflict.querySelector(".buttons").hidden = false;
  decide(".keep", part.was);
  decide(".take", part.field);
}

if (!isClosed) {
  parts.forEach(watch);
  parts.forEach(resume);
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  saveSoon(0);
});
// Leaving saves at once, and coming back brings what was typed elsewhere.
document.addEventListener("visibilitychange", () => (document.hidden && !isDirty) || saveSoon(0));
["focus", "online"].forEach((event) => addEventListener(event, () => saveSoon(0)));
otherTabs.onmessage = () => saveSoon(0);
setInterval(() => document.hidden || isDirty || saveSoon(0), CHECK_MS);
addEventListener("storage", report);
addEventListener("beforeunload", (event) => {
  // On the way to a new link or a reopened sheet, a draft that the browser holds comes along.
  const isSafe = (part) => !isUnsaved(part) || ((isClosed || secret()) && hasDraft(part.id));
  if (!parts.every(isSafe)) event.preventDefault();
});
report();
keepLegible();
