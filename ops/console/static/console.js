// Keys and small comforts. Every page works without this file.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const help = document.getElementById("keys");
const singleKeys = document.getElementById("single-keys");
const TEXT_ENTRY = "textarea, select, input:not([type=radio], [type=checkbox])";
let afterG = false;
let leavingUntil = 0;

// An element says which key works it, as data-key="a", or data-key="g r" for two keys in a row.
function press(key) {
  const target = all("[data-key]").find((each) => each.dataset.key === key && !each.disabled);
  if (!target) return false;
  target.focus();
  if (!target.matches(TEXT_ENTRY)) target.click();
  return true;
}

function moveInList(step) {
  const links = all("a[data-row]");
  if (!links.length) return false;
  const next = links.indexOf(document.activeElement) + step;
  links[Math.max(0, Math.min(links.length - 1, next))].focus();
  return true;
}

function onKey(event) {
  if (event.isComposing || !help || Date.now() < leavingUntil) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    if (!event.repeat && press("ctrl+enter")) event.preventDefault();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.target.matches(TEXT_ENTRY)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (!singleKeys.checked) return;
  const key = afterG ? `g ${event.key}` : event.key;
  afterG = key === "g";
  const moved = (key === "j" && moveInList(1)) || (key === "k" && moveInList(-1));
  // A key that is held down must not decide one verdict after another.
  if (moved || (!event.repeat && press(key))) event.preventDefault();
}

document.addEventListener("keydown", onKey);

// While the next page loads, a key that is meant for it must not decide the verdict that was just skipped.
document.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
  if (target.closest("a[data-key]") && !ctrlKey && !metaKey) leavingUntil = Date.now() + 30_000;
});
addEventListener("pageshow", () => (leavingUntil = 0));

if (help) {
  document.getElementById("open-keys").addEventListener("click", () => help.showModal());
  singleKeys.checked = localStorage.getItem("single-keys") !== "off";
  singleKeys.addEventListener("change", () => localStorage.setItem("single-keys", singleKeys.checked ? "on" : "off"));
}

// A form is sent once, however often its key is pressed.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));

// A choice made with the pointer applies at once. With keys, each arrow is a change, so the button applies it.
let byPointer = false;
document.addEventListener("pointerdown", () => (byPointer = true));
document.addEventListener("keydown", () => (byPointer = false));
document.addEventListener("change", ({ target }) => {
  if (byPointer && target.matches("[data-applies-itself] select")) target.form.requestSubmit();
});

// The key that agrees works only while the model's verdict is the one chosen.
const agree = document.getElementById("agree");
function offerAgreement() {
  const agreeing = agree.form.querySelector("[data-models]").checked;
  agree.disabled = agree.hidden = !agreeing;
  document.getElementById("record").hidden = agreeing;
}
if (agree) {
  agree.form.addEventListener("change", offerAgreement);
  addEventListener("pageshow", offerAgreement);
  offerAgreement();
}

// A page with data-refresh="SECONDS" keeps itself up to date, but never under someone's hands.
function refreshLater() {
  const seconds = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (seconds) setTimeout(() => refresh().catch(console.warn).finally(refreshLater), seconds * 1000);
}

async function refresh() {
  const main = document.getElementById("main");
  const inUse = () => main.contains(document.activeElement) || !getSelection().isCollapsed;
  if (document.hidden || inUse()) return;
  const reply = await fetch(location.href);
  if (reply.redirected) return location.reload();
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("main");
  if (reply.ok && !inUse()) main.replaceWith(fresh);
}
refreshLater();
