// Posts the form in the background, shows what comes back, and keeps the work for other tabs and later.

import { fill, post, recall, say, watch } from "../common.js";
import { keepLegible } from "../legible.js";
import { partsOf } from "../widgets.js";
import { history, roundName, save } from "./storage.js";

const PAUSE_MS = 250;

const form = document.querySelector("#answers");
const status = document.querySelector("#status");
const { exercise, token } = form.dataset;
const name = `work ${exercise} ${token}`;
const parts = partsOf(form).map((part) => ({ ...part, turn: form.elements[`turn-${part.id}`] }));
let queue = Promise.resolve();
let timer;
let isKept = true;

const fields = () => Object.fromEntries(new FormData(form));
const turns = () => parts.map(({ turn }) => turn.value).join();

function remember(changes) {
  isKept = save(name, { fields: { ...recall(name)?.fields, ...changes }, at: Date.now() });
}

// A verdict is about one text, so it goes at once when that changes, also without a connection.
function dropVerdict({ box }) {
  fill(box.querySelector(".outcome"), "");
}

// Takes over what is stored, which another tab may have changed.
function restore() {
  const stored = isKept ? (recall(name)?.fields ?? {}) : {};
  for (const part of parts) {
    const typed = stored[part.id] ?? part.field.value;
    if (typed !== part.field.value) {
      part.field.value = typed;
      dropVerdict(part);
    }
    part.turn.value = stored[part.turn.name] ?? part.turn.value;
  }
}

function show({ box, field, turn, showReading }, shown) {
  turn.value = shown.turn;
  box.dataset.outcome = shown.outcome;
  box.querySelector(".cost").hidden = !shown.hint_costs;
  say(box.querySelector(".counted"), shown.counted);
  fill(box.querySelector(".help"), shown.help);
  if (field.value === shown.typed) {
    showReading(shown.reading);
    fill(box.querySelector(".outcome"), shown.verdict);
  }
}

async function exchange(pressed, typedThen) {
  restore();
  const sent = turns();
  const mayEnd = pressed || parts.every(({ turn }) => JSON.parse(turn.value).outcome);
  const answer = await post(location.pathname, { ...fields(), ...typedThen, ...(mayEnd && history()), do: pressed });
  restore();
  if (turns() !== sent) return exchange(pressed, typedThen); // another tab came first, and its first tries stand
  parts.forEach((part) => show(part, answer.parts[part.id]));
  fill(document.querySelector("#ending"), answer.ending);
  if (turns() !== sent) {
    remember(Object.fromEntries(parts.map(({ turn }) => [turn.name, turn.value])));
    if (answer.round) save(roundName(exercise, token), answer.round);
  }
  say(status, isKept ? "" : status.dataset.notKept);
}

// One request at a time, as each needs the turns that the one before it gave.
// A button acts on the answers as they stood when it was pressed.
function send(pressed = "") {
  const typedThen = pressed ? Object.fromEntries(parts.map(({ id, field }) => [id, field.value])) : {};
  clearTimeout(timer);
  queue = queue.then(() => exchange(pressed, typedThen)).catch(() => say(status, status.dataset.offline));
}

function sendSoon() {
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
}

for (const part of parts) {
  part.field.addEventListener("input", () => {
    dropVerdict(part);
    remember({ [part.id]: part.field.value });
    sendSoon();
  });
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const pressed = event.submitter.value;
  const part = document.activeElement.closest(".part");
  send(pressed === "check" && part ? `check ${part.dataset.part}` : pressed);
});
addEventListener("online", () => send());
watch(name, () => {
  if (!recall(name)) location.reload(); // it has been forgotten
  restore();
  sendSoon();
});

keepLegible();
if (recall(name)) {
  restore();
  send();
}
