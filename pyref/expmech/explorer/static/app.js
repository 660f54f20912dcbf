// Every control edits `state`, and `render` derives the page from it. Labels are only set as text.
import { drawChart } from "./chart.js";
import {
  MAX_CATEGORIES, MAX_VOTES, fault, format, parse, poll, question, readEpsilon, readVotes, removeRow,
} from "./state.js";

const $ = (selector, within = document) => within.querySelector(selector);
const HISTORY = 24;
const RETRY_MS = 500;
const BLANK = { value: 0, text: "…" };
let state;
let answer; // the server's latest law, with the question that it answers
let draws; // the draws from one poll at one ε
let asking = false;
let refusal = ""; // why the server refused a request, until the next edit
const unanswered = new Set(); // the views whose requests are being tried again
let queue = Promise.resolve(); // draws wait for each other, since each adds to the tally

const isCurrent = () => answer?.question === question(state);

// Categories that share a name are told apart by their places.
function names() {
  const typed = state.rows.map((row) => row.name.trim() || "(no name)");
  return typed.map((name, i) => (typed.indexOf(name) === typed.lastIndexOf(name) ? name : `${name} (${i + 1})`));
}

function element(name, className, ...children) {
  const node = Object.assign(document.createElement(name), { className });
  node.append(...children);
  return node;
}

function bar({ value, text } = BLANK) {
  const fill = element("div", "fill");
  fill.style.width = `${100 * value}%`;
  return [text, element("div", "track", fill)];
}

function gauge({ place, text }) {
  const dot = element("div", "dot");
  dot.style.left = `${100 * place}%`;
  return [text, element("div", "track gauge", dot)];
}

function fillTable(id, cellsOf) {
  const line = (name, i) => cellsOf(name, i).map((cell) => element("td", "", ...cell));
  $(`${id} tbody`).replaceChildren(...names().map((name, i) => element("tr", "", ...line(name, i))));
}

function fillField(input, text, wrong = false) {
  if (input.value !== text) input.value = text; // setting it would move the caret
  input.setAttribute("aria-invalid", wrong);
}

// Each box grows to hold its text. Firefox's long-term release lacks `field-sizing`, which would do this.
function fitFields() {
  $("#epsilon").style.setProperty("--length", state.epsilon.length);
  for (const name of document.querySelectorAll(".name")) {
    name.style.height = "";
    name.style.height = `${name.scrollHeight + name.offsetHeight - name.clientHeight}px`;
  }
}

function renderControls() {
  const [all, list, epsilon] = [names(), $("#categories"), readEpsilon(state.epsilon)];
  fillField($("#epsilon"), state.epsilon, epsilon === null);
  if (epsilon !== null) $("#slider").value = Math.max(Math.log10(epsilon), $("#slider").min);
  $("#slider").setAttribute("aria-valuetext", state.epsilon);
  while (list.children.length > all.length) list.lastChild.remove();
  while (list.children.length < all.length) list.append(newRow(list.children.length));
  state.rows.forEach(({ name, votes }, i) => {
    const row = list.children[i];
    fillField($(".name", row), name);
    fillField($(".votes", row), votes, readVotes(votes) === null);
    const labels = { name: `Name of category ${i + 1}`, votes: `Votes for ${all[i]}`,
      less: `One vote fewer for ${all[i]}`, more: `One vote more for ${all[i]}`, remove: `Remove ${all[i]}` };
    for (const [part, label] of Object.entries(labels)) $(`.${part}`, row).setAttribute("aria-label", label);
    $(".remove", row).disabled = all.length === 1;
  });
  for (const end of ["from", "to"]) {
    const select = $(`#${end}`);
    // Replacing the options would close a list that is open.
    if ([...select.options].map((option) => option.textContent).join("\n") !== all.join("\n")) {
      select.replaceChildren(...all.map((name) => new Option(name)));
    }
    select.selectedIndex = state[end];
  }
  $("#add").disabled = all.length >= MAX_CATEGORIES;
  $("#full").hidden = all.length < MAX_CATEGORIES;
  for (const button of document.querySelectorAll("[data-draws]")) button.disabled = !question(state);
}

function renderResults() {
  const { law = [], neighbor, errors } = answer ?? {};
  const all = names();
  document.querySelectorAll(".chance").forEach((cell, i) => cell.replaceChildren(...bar(law[i])));
  $("#no-neighbor").hidden = !($("#neighbor").hidden = neighbor === null);
  [$("#low").textContent, $("#high").textContent] = neighbor?.limits ?? ["", ""];
  const moves = { [state.from]: "loses a vote", [state.to]: "gains a vote" };
  fillTable("#neighbor", (name, i) => [
    [name, element("small", "", moves[i] ?? "")],
    bar(law[i]),
    bar(neighbor?.law[i]),
    neighbor ? gauge(neighbor.ratios[i]) : bar(),
  ]);
  fillTable("#many", (name, i) => [[name], bar(law[i]), bar(draws.frequencies?.[i] ?? { value: 0, text: "none yet" })]);
  $("#many-total").value = draws.total
    ? `Draws: ${draws.total}. Total variation distance from the law: ${draws.distance}.`
    : "No draws from this law yet.";
  $("#latest").value = all[draws.history[0]] ?? "no draw yet";
  $("#history").replaceChildren(...draws.history.map((i) => element("li", "", all[i])));
  $("#tied").hidden = !errors?.tied;
  drawChart($("#chart"), $(".legend"), errors);
}

function status() {
  const waiting = unanswered.size ? "Waiting. Is expmech explore still running?" : "";
  return fault(state) || refusal || waiting || (isCurrent() ? "" : "Waiting for the server…");
}

function render() {
  renderControls();
  renderResults();
  fitFields();
  $("#status").textContent = status();
  document.body.classList.toggle("stale", !isCurrent());
}

// Gives the server's reply, or null. While the server is away, it tries again for as long as `wanted`.
async function ask(view, body, wanted) {
  const headers = { "Content-Type": "application/json" };
  let reply = null;
  while (!reply && wanted()) {
    try {
      reply = await (await fetch(`/api/${view}`, { method: "POST", headers, body })).json();
    } catch {
      unanswered.add(view);
      render();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  unanswered.delete(view);
  if (!reply?.error) return reply;
  refusal = reply.error;
  return null;
}

// One request at a time, so a slider in motion makes no backlog.
async function catchUp() {
  const asked = question(state);
  if (asking || !asked || isCurrent()) return;
  const wanted = () => asked === question(state);
  asking = true;
  const reply = await ask("law", asked, wanted);
  asking = false;
  if (!wanted()) catchUp();
  else if (reply) answer = { ...reply, question: asked };
  render();
}

async function draw(count, into) {
  const body = JSON.stringify({ ...into.poll, draws: count, tally: into.tally });
  const reply = await ask("draw", body, () => into === draws);
  Object.assign(into, reply);
  if (reply) into.history = [...reply.latest, ...into.history].slice(0, HISTORY);
  render();
}

// Draws last as long as their law. A field that is half typed has not changed it yet.
function drawsStand() {
  if (draws?.tally.length !== state.rows.length) return false;
  return Boolean(fault(state)) || JSON.stringify(draws.poll) === JSON.stringify(poll(state));
}

function show() {
  refusal = "";
  if (!drawsStand()) draws = { poll: poll(state), tally: state.rows.map(() => 0), history: [] };
  if (answer?.law.length !== state.rows.length) answer = undefined;
  render();
  catchUp();
}

// Back undoes an edit that is `lossy`, if it changed anything. Other edits replace the address.
function edit(change, lossy = false) {
  const before = format(state);
  change();
  show();
  const after = format(state);
  history[lossy && after !== before ? "pushState" : "replaceState"](null, "", after);
}

function load(fragment) {
  [state, answer, draws] = [parse(fragment), undefined, undefined];
}

function newRow(i) {
  const row = $("#category").content.firstElementChild.cloneNode(true);
  const step = (by) => {
    const votes = readVotes(state.rows[i].votes);
    if (votes !== null) state.rows[i].votes = String(Math.min(Math.max(votes + by, 0), MAX_VOTES));
  };
  $(".votes", row).setAttribute("aria-errormessage", ($(".problem", row).id = `problem${i}`));
  for (const part of ["name", "votes"]) {
    $(`.${part}`, row).oninput = ({ target }) => edit(() => (state.rows[i][part] = target.value));
  }
  // A name wraps by itself, and takes no line break.
  $(".name", row).addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertLineBreak") event.preventDefault();
  });
  $(".less", row).onclick = () => edit(() => step(-1));
  $(".more", row).onclick = () => edit(() => step(1));
  $(".remove", row).onclick = ({ detail }) => {
    if (detail > 1) return; // the next row has slid under a double click
    edit(() => removeRow(state, i), true);
    // The focus goes to a row and not to a button, so that a second press of the key does nothing.
    $("#categories").children[Math.min(i, state.rows.length - 1)].focus({ preventScroll: true });
  };
  return row;
}

// The slider holds the logarithm of ε, and its left end is 0. Browsers limit how often the
// address may change, so that waits for the end of a drag.
$("#slider").oninput = ({ target: { value, min } }) => {
  state.epsilon = value === min ? "0" : String(Number((10 ** value).toPrecision(2)));
  show();
};
$("#slider").onchange = () => history.replaceState(null, "", format(state));
$("#epsilon").oninput = ({ target }) => edit(() => (state.epsilon = target.value));
for (const end of ["from", "to"]) {
  $(`#${end}`).onchange = ({ target }) => edit(() => (state[end] = target.selectedIndex));
}
$("#reset").onclick = () => edit(() => load(""), true);
$("#add").onclick = () => {
  edit(() => state.rows.push({ name: `Category ${state.rows.length + 1}`, votes: "0" }));
  $("#categories li:last-child .name").focus();
  document.activeElement.select();
};
for (const button of document.querySelectorAll("[data-draws]")) {
  button.onclick = () => {
    const into = draws;
    queue = queue.then(() => draw(Number(button.dataset.draws), into));
  };
}
window.onresize = fitFields;
window.onhashchange = () => (load(location.hash), show());
window.onhashchange();
