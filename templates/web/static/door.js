// Takes the secret out of the address bar, and hands it in if the page asks for it.

function takeSecret() {
  const secret = /[0-9a-f]{32}/.exec(location.hash)?.[0];
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  const door = document.querySelector("#door");
  if (door) {
    door.elements.link.value = secret;
    door.submit();
  }
}

addEventListener("hashchange", takeSecret);
takeSecret();
