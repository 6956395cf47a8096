// Lets a lesson be worked by keyboard alone.
import { cellOf, goTo, isShown, oncePerFrame } from "./page.js";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
const FIELDS = ".widget-text input, .widget-textarea textarea";
const OWN_KEYS = ["Enter", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];
const INSIDE = ".jp-OutputArea, .jp-MarkdownOutput, .potts-veil, .potts-still, .potts-welcome";

// Letters and digits too: as shortcuts, x would cut the cell, and 2 would make a heading of it.
const isOwnKey = (key) => key.length === 1 || OWN_KEYS.includes(key);
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
const leavesField = ({ target, key, shiftKey }) =>
  target.matches(FIELDS) && (shiftKey ? key === "Enter" : key === "Tab" || key === "Escape");

function consume(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Return the controls and links of a cell's output or prose, in the order of the page. */
function controlsOf(cell) {
  return [...cell.node.querySelectorAll(`:is(${INSIDE}) :is(${CONTROLS})`)].filter(
    (node) => node.tabIndex >= 0 && !node.disabled && isShown(node),
  );
}

export function join({ content: notebook }) {
  function advance(cell) {
    const next = notebook.widgets[notebook.widgets.indexOf(cell) + 1];
    const leave = new Event("potts-leave", { bubbles: true, cancelable: true }); // veil.js may refuse
    if (!next || !cell.node.dispatchEvent(leave)) return false;
    goTo(notebook, next);
    return true;
  }

  // Left alone, Tab leaps to the next cell that has a control, over cells that have not been run.
  function tab(event, cell) {
    const controls = controlsOf(cell);
    const next = controls[controls.indexOf(event.target) + 1];
    if (event.target !== cell.node && !controls.includes(event.target)) return;
    if (next) next.focus();
    if (next || advance(cell)) consume(event);
  }

  function steer(event) {
    const cell = cellOf(notebook, event.target);
    if (!cell || hasModifier(event) || event.target.closest(".jp-Stdin")) return;
    if (event.key === "Tab" && !event.shiftKey) return tab(event, cell);
    if (!event.target.closest(INSIDE)) return;
    if (event.key === "Enter" && event.shiftKey) {
      consume(event); // go on, rather than run the cell again and lose the controls' settings
      advance(cell);
    } else if (event.key === "Escape") {
      cell.node.focus({ preventScroll: true });
    } else if (isOwnKey(event.key) && event.target.matches(CONTROLS)) {
      if (event.target.matches(".potts-prediction :is(input, button)")) choose(event);
      event.stopPropagation();
    }
  }

  // This listener runs after a control has seen the key, and before JupyterLab's shortcuts do.
  notebook.node.addEventListener("keydown", steer);
  // A text field lets no key bubble up, so the keys that leave it are caught on their way down.
  notebook.node.addEventListener("keydown", (event) => leavesField(event) && steer(event), true);
  notebook.node.addEventListener("click", holdEarlyCommit, true);
  keepFocus(notebook);
}

/** A widget that rebuilds itself, as the drill does, drops the focus. Then no key would work. */
function keepFocus(notebook) {
  let control, cell;
  notebook.node.addEventListener("focusin", ({ target }) => {
    [control, cell] = target.closest(INSIDE) ? [target, cellOf(notebook, target)] : [];
  });
  const restore = oncePerFrame(() => {
    if (document.activeElement !== document.body || !cell || cell !== notebook.activeCell) return;
    const isAnswered = cell.node.querySelector(".potts-reply");
    const question = isAnswered ? null : cell.node.querySelector(".potts-prediction input");
    (question ?? (control.isConnected ? control : cell.node)).focus({ preventScroll: true });
  });
  const changes = new MutationObserver(restore);
  changes.observe(notebook.node, { childList: true, subtree: true });
  notebook.disposed.connect(() => changes.disconnect());
}

/** ipywidgets does not group its radio buttons, so the browser gives them no arrow keys. */
function choose(event) {
  const ballot = event.target.closest(".potts-prediction");
  const options = [...ballot.querySelectorAll("input")];
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (step) {
    // The arrows work from the button too, which is where Enter leaves the focus.
    const chosen = options.findIndex((option) => option.checked);
    const from = event.target.matches("input") ? options.indexOf(event.target) : Math.max(chosen, 0);
    // While nothing is chosen, the first press down chooses the option that has the focus.
    const stays = step === 1 && chosen < 0;
    const next = options.at((from + (stays ? 0 : step)) % options.length);
    next.focus();
    next.click();
    event.preventDefault();
  } else if (event.key === "Enter") {
    const commit = ballot.querySelector("button");
    commit.focus();
    commit.click();
    event.preventDefault();
  }
}

/** A press can overtake a change of option on its way to the kernel, and commit to the old one. */
function holdEarlyCommit(event) {
  const commit = event.target.closest(".potts-prediction button");
  const options = commit?.closest(".potts-prediction").querySelectorAll("input") ?? [];
  const chosen = [...options].findIndex((option) => option.checked);
  const isKnown = () => commit.classList.contains(`potts-option-${chosen}`);
  if (chosen < 0 || isKnown()) return;
  consume(event);
  commit.pottsWait?.disconnect();
  commit.pottsWait = new MutationObserver(() => {
    if (!isKnown()) return;
    commit.pottsWait.disconnect();
    commit.click();
  });
  commit.pottsWait.observe(commit, { attributeFilter: ["class"] });
}
