// A mock exam: keeps the answers and the clock, and hands in when the student or the time says so.

import { fill, post, recall, say, watch } from "../common.js";
import { keepLegible } from "../legible.js";
import { partsOf } from "../widgets.js";
import { history, roundName, save } from "./storage.js";

const PAUSE_MS = 400;
const DOUBLE_CLICK_MS = 700;
const SOON_S = 5 * 60;

const form = document.querySelector("#answers");
const [status, clock, diagnosis] = ["#status", "#clock", "#diagnosis"].map((x) => document.querySelector(x));
const name = `exam ${form.dataset.name}`;
const parts = partsOf(form);
let exam = recall(name) ?? { at: Date.now(), answers: {} };
let warnedAt = null;
let timer;

const secondsLeft = () => Math.max(0, Math.ceil(60 * form.dataset.minutes - (Date.now() - exam.at) / 1000));

function change(changes) {
  exam = { ...exam, ...changes };
  if (!save(name, exam)) say(status, status.dataset.notKept);
}

async function showReadings() {
  const sent = exam.answers;
  try {
    const { readings } = await post(location.pathname, sent);
    parts.filter(({ id, field }) => field.value === (sent[id] ?? "")).forEach((x) => x.showReading(readings[x.id]));
  } catch {
    // The answers are kept here, so an exam goes on without a connection.
  }
}

async function handIn() {
  if (!exam.isHandedIn) change({ isHandedIn: true });
  parts.forEach(({ box }) => (box.inert = true));
  clock.hidden = true;
  try {
    const { html, rounds } = await post(location.pathname, { ...exam.answers, ...history(), do: "hand-in" });
    if (!exam.isMarked) {
      rounds.forEach((round) => save(roundName(round.exercise, round.token), round));
      change({ isMarked: true });
    }
    fill(diagnosis, html);
    form.hidden = true;
    diagnosis.focus();
    scrollTo(0, 0);
  } catch {
    say(status, status.dataset.handedIn);
  }
}

function tick() {
  if (exam.isHandedIn) return;
  const left = secondsLeft();
  say(clock.querySelector("strong"), `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  clock.classList.toggle("soon", left <= SOON_S);
  if (!left) handIn();
}

function restore() {
  exam = recall(name) ?? exam;
  parts.forEach(({ id, field }) => (field.value = exam.answers[id] ?? ""));
  clock.hidden = false;
  if (exam.isHandedIn) handIn();
  else showReadings();
}

form.addEventListener("input", ({ target }) => {
  tick();
  if (exam.isHandedIn) return;
  warnedAt = null;
  say(status, "");
  change({ answers: { ...exam.answers, [target.name]: target.value } });
  clearTimeout(timer);
  timer = setTimeout(showReadings, PAUSE_MS);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const hasReadWarning = warnedAt !== null && Date.now() - warnedAt > DOUBLE_CLICK_MS;
  if (exam.isHandedIn || hasReadWarning || parts.every(({ field }) => field.value.trim())) return handIn();
  warnedAt ??= Date.now();
  say(status, status.dataset.blank);
});
addEventListener("online", () => form.hidden || restore());
watch(name, () => form.hidden || restore());

keepLegible();
change({});
restore();
tick();
setInterval(tick, 1000);
