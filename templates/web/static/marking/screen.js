// The marking screen. A key chooses a remark, and Enter saves the mark and opens the next answer that needs one.

import { fill, keep, post, recall, say, tab } from "../common.js";
import { gist, Pile } from "./pile.js";
import { edit, hasUnsavedRemark, numberFor, showRubric, watchEditor } from "./rubric.js";

const LOOK_MS = 4000;
const MOST_NAMES = 5;

const byId = (id) => document.getElementById(id);
const [screen, form, words] = [byId("screen"), byId("mark"), byId("words").dataset];
const pile = new Pile(JSON.parse(screen.dataset.start));
const drafts = new Map(); // by group: the changes that are not saved
const questions = new Map(); // by sheet: the question as it stands there

let group;
let taken = []; // whose answers colleagues have open
let isOffered = false; // the screen chose this group, and may pass it to a colleague who came first
let isBusy = false;

const worded = (name, facts = {}) => words[name].replace(/\{(\w+)\}/g, (_, fact) => facts[fact]);
const draft = () => drafts.get(group) ?? pile.startDraft(group);

function tell(text, isTrouble = false) {
  say(byId("status"), text);
  byId("status").classList.toggle("trouble", isTrouble);
}

function showAnswer() {
  const [first] = group;
  const names = group.slice(0, MOST_NAMES).map((answer) => answer.name);
  say(byId("place"), worded("place", { number: pile.groups.indexOf(group) + 1, count: pile.groups.length }));
  say(byId("names"), byId("anonymous").checked ? "" : names.join(", ") + (group[MOST_NAMES] ? ", …" : ""));
  say(byId("together"), group[1] ? worded("together", { count: group.length }) : "");
  say(byId("essay"), first.isBlank || !first.text ? words.blank : first.text);
  say(byId("taken"), taken.includes(first.who) ? words.taken : "");
  byId("split").hidden = !group[1];
  byId("elsewhere").hidden = first.isWhole;
  byId("elsewhere").firstChild.href = first.files;
  const question = questions.get(first.sheet);
  if (question) Object.entries(question).forEach(([id, html]) => fill(byId(id), html));
  byId("story").hidden = !question?.setting;
}

function showMark() {
  const [now, mark] = [draft(), pile.markOf(group[0])];
  const points = now.own || now.remarks.length ? pile.points(now, Number(screen.dataset.most)) : NaN;
  const standing = mark ? worded("marked", mark) : group[0].isBlank ? words.zero : words.unmarked;
  showRubric(pile.rubric, now.remarks, words.edit);
  for (const name of ["own", "comment"]) {
    if (form.elements[name].value !== now[name]) form.elements[name].value = now[name];
  }
  say(byId("total"), `${Number.isNaN(points) ? "–" : points} / ${screen.dataset.most}`);
  say(byId("standing"), drafts.has(group) ? `${standing} ${words.unsaved}` : standing);
}

function show() {
  const [done, count] = [pile.answers.filter(pile.isDone).length, pile.answers.length];
  const left = drafts.size - drafts.has(group);
  say(byId("progress"), worded("progress", { done, count }) + (left ? ` ${worded("left", { count: left })}` : ""));
  Object.assign(screen.querySelector("progress"), { max: count, value: done });
  showAnswer();
  showMark();
}

async function ask(address, fields) {
  const always = { token: screen.dataset.token, since: pile.since, by: byId("by").value };
  const answer = await post(address, [...Object.entries(always), ...fields]);
  pile.update(answer.news);
  return answer;
}

// Tells the server which answer is open, and hears what colleagues have done.
async function look() {
  const [asked, { who, sheet }] = [group, group[0]];
  const fields = { tab, who, ...(questions.has(sheet) ? {} : { sheet }) };
  const answer = await ask(screen.dataset.look, Object.entries(fields)).catch(() => null);
  if (!answer) return;
  if (answer.shown) questions.set(sheet, answer.shown);
  if (asked !== group) return;
  taken = answer.taken;
  const other = isOffered && taken.includes(who) && pile.nextWaiting(group, taken);
  isOffered = false;
  if (other && !taken.includes(other[0].who)) open(other, true);
  else show();
}

function open(chosen, offered = false) {
  [group, isOffered] = [chosen, offered];
  // The setting differs from sheet to sheet, so that of the last answer must not stand beside this one.
  if (!questions.has(group[0].sheet)) byId("setting").replaceChildren();
  show();
  look();
}

function step(by) {
  tell("");
  open(pile.groups.at((pile.groups.indexOf(group) + by) % pile.groups.length));
}

function change(changes) {
  const changed = { ...draft(), ...changes };
  if (gist(changed) === gist(pile.startDraft(group))) drafts.delete(group);
  else drafts.set(group, changed);
  isOffered = false;
  tell("");
  show();
}

function toggle(number) {
  const { remarks } = draft();
  if (remarks.includes(number)) change({ remarks: remarks.filter((other) => other !== number) });
  else if (pile.rubric.some((line) => line.number === number && !line.isRetired)) change({ remarks: [...remarks, number] });
}

// Gives "saved", "refused", "outdated" or "lost". Nothing on the screen can be changed until it is known which.
async function send(address, fields) {
  const focused = document.activeElement;
  isBusy = form.inert = true;
  tell(words.saving);
  try {
    const { refused, isOutdated } = await ask(address, fields);
    tell(refused ? `${words.refused} ${refused}` : words.saved, Boolean(refused));
    if (isOutdated) return "outdated";
    return refused ? "refused" : "saved";
  } catch (error) {
    tell(error.status === 403 ? words.signedOut : words.offline, true);
    return "lost";
  } finally {
    isBusy = form.inert = false;
    focused.focus({ preventScroll: true });
    show();
  }
}

async function saveMark() {
  if (isBusy) return;
  if (drafts.has(group) || !group.every(pile.isDone)) {
    const { own, remarks, comment, versions } = draft();
    const answers = group.flatMap(({ who, seen }, place) => Object.entries({ who, seen, version: versions[place] }));
    const fields = [...Object.entries({ own, comment }), ...remarks.map((number) => ["remark", number]), ...answers];
    const outcome = await send(screen.dataset.mark, fields);
    // The marker has now been shown the colleague's mark, so saving again replaces it.
    if (outcome === "outdated") drafts.set(group, { own, remarks, comment, versions: pile.versions(group) });
    if (outcome !== "saved") return;
    drafts.delete(group);
  }
  const next = pile.nextWaiting(group, taken) ?? drafts.keys().next().value;
  if (!next) tell(words.done);
  screen.focus({ preventScroll: true });
  open(next ?? group, true);
  if (byId("place").getBoundingClientRect().top < 0) byId("place").scrollIntoView();
}

async function saveRemark(fields) {
  if (isBusy || (await send(screen.dataset.remark, Object.entries(fields))) !== "saved") return false;
  // A new remark is written for the answer at hand.
  const text = fields.text.trim().replace(/\s+/g, " ");
  const added = !fields.number && pile.rubric.findLast((line) => line.text === text);
  if (added && !draft().remarks.includes(added.number)) toggle(added.number);
  return true;
}

const KEYS = {
  enter: saveMark,
  j: () => step(1),
  k: () => step(-1),
  f: () => change({ own: screen.dataset.most }),
  0: () => change({ own: "0", remarks: [] }),
  "=": () => form.elements.own.select(),
  c: () => form.elements.comment.focus(),
  n: () => edit(),
  h: () => byId("anonymous").click(),
};

function actionFor({ key, target, shiftKey }) {
  if (key === "Escape") return () => screen.focus();
  if (target === form.elements.comment && key === "Enter" && !shiftKey) return saveMark;
  if (target.matches("textarea, input:not([type=checkbox]), #editor form *")) return null;
  if (key === "Enter" && target.matches("button, a, summary")) return null;
  const number = numberFor(key.toLowerCase());
  return number ? () => toggle(number) : KEYS[key.toLowerCase()];
}

// The keys also work after a click beside the screen, which takes the focus out of it.
document.onkeydown = (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!isBusy && !(event.repeat && event.key === "Enter")) action();
};
form.onsubmit = (event) => {
  event.preventDefault();
  saveMark();
};
form.oninput = ({ target }) => (target.name ? change({ [target.name]: target.value }) : toggle(Number(target.value)));
for (const [id, key] of Object.entries({ full: "f", nothing: "0", previous: "k", next: "j" })) {
  byId(id).onclick = () => {
    KEYS[key]();
    screen.focus({ preventScroll: true });
  };
}
byId("split").onclick = () => {
  if (isBusy) return;
  drafts.delete(group);
  open(pile.split(group));
  screen.focus();
};
for (const [id, property] of Object.entries({ anonymous: "checked", by: "value" })) {
  byId(id)[property] = recall(`marking ${id}`) ?? byId(id)[property];
  byId(id).onchange = () => {
    keep(`marking ${id}`, byId(id)[property]);
    show();
  };
}
watchEditor({
  send: saveRemark,
  current: (number) => pile.rubric.find((line) => line.number === number),
  closed: () => screen.focus({ preventScroll: true }),
});
addEventListener("beforeunload", (event) => (drafts.size || hasUnsavedRemark()) && event.preventDefault());
setInterval(() => document.hidden || isBusy || look(), LOOK_MS);

screen.hidden = false;
screen.focus({ preventScroll: true });
open(pile.nextWaiting(null, []) ?? pile.groups[0], true);
