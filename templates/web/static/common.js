// What the pages share: posting a form, updating a part, and the browser's storage.

const PATIENCE_MS = 15000;
const PREFIX = "kiai ";

// Tells this tab from the others.
export const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");

// Rejects when there is no answer; the error has the status if there was one.
export async function post(address, fields) {
  const response = await fetch(address, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { status: response.status });
  return response.json();
}

// Leaves alone what is there already, so that a screen reader announces only what is new.
export function fill(container, html) {
  const fresh = element("template", { innerHTML: html });
  const [before, after] = [[...container.children], [...fresh.content.children]];
  let same = 0;
  while (same < before.length && before[same].isEqualNode(after[same])) same += 1;
  before.slice(same).forEach((child) => child.remove());
  container.append(...after.slice(same));
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A browser may refuse storage, or have none left. The pages then work without it.
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // see above
  }
}

// The names of the entries of one kind, which is how they start.
export function names(kind) {
  try {
    const all = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}${kind} `));
    return all.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

// Calls back when another tab changes this entry.
export function watch(name, changed) {
  addEventListener("storage", ({ key }) => key === PREFIX + name && changed());
}
