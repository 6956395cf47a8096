// Draws the scene that graph.py sends. Names only ever enter the page as text nodes.

const MODES = { given: "observes", x: "puts in X", y: "puts in Y" };
const ROLES = { given: "observed", x: "in X", y: "in Y", "": "not observed" };

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function render({ model, el }) {
  let mode = "given";
  const drawing = svg("svg", { role: "group" });
  const modes = html("div", { class: "modes", role: "group", "aria-label": "What a click does" });
  const notice = html("div", { class: "notice", role: "alert" });
  const status = html("div", { role: "status" });
  const paths = html("ul", { tabindex: 0, "aria-label": "Paths" });
  const note = html("p", { class: "note" });
  const board = html("div", { class: "board" }, html("div", { class: "sheet" }, drawing), modes);
  const words = html("div", { class: "words" }, notice, status, paths, note);
  el.append(html("div", { class: "potts-graph" }, board, words));

  // JupyterLab has its own uses for Enter and Space.
  function onPress(element, action) {
    element.addEventListener("click", action);
    element.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key) || event.shiftKey || event.ctrlKey) return;
      event.preventDefault();
      event.stopPropagation();
      element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    });
    return element;
  }

  const buttons = Object.entries(MODES).map(([role, label]) =>
    onPress(html("button", { type: "button", "data-role": role }, label), () => {
      mode = role;
      draw();
    }),
  );
  modes.append("A click", ...buttons);

  function drawEdge({ line, arrow, active }) {
    const parts = [svg("polyline", { points: line.join(" ") })];
    if (arrow.length) parts.push(svg("polygon", { points: arrow.join(" ") }));
    return svg("g", { class: active ? "edge active" : "edge" }, ...parts);
  }

  function drawNode({ name, lines, at, radii: [rx, ry], role }, number, locked) {
    const node = svg(
      "g",
      { class: `node ${role}`, transform: `translate(${at})`, role: locked ? "img" : "button" },
      svg("title", {}, name),
      svg("ellipse", { class: "halo", rx: rx + 6, ry: ry + 6 }),
      svg("ellipse", { class: "disc", rx, ry }),
      ...lines.map((line, k) => svg("text", { y: 19 * (k - (lines.length - 1) / 2) }, `${line} `)),
    );
    node.setAttribute("aria-label", `${name}, ${ROLES[role]}`);
    if (locked) return node;
    fill(node, { tabindex: 0, "aria-pressed": role === mode }, []);
    return onPress(node, () => model.send({ node: number, role: mode }));
  }

  // It lies outside its node, whose visible text must be part of its name for a screen reader.
  function drawBadge({ at, badge, role }) {
    const place = { class: `badge ${role}`, transform: `translate(${at}) translate(${badge})`, "aria-hidden": true };
    return svg("g", place, svg("circle", { r: 9 }), svg("text", {}, role.toUpperCase()));
  }

  function drawPath({ text, state, reason, edges }, lines) {
    const item = html("li", { class: state }, html("b", {}, `${text} is ${state}`), `: ${reason}.`);
    const trace = (on) => edges.forEach((k) => lines[k].classList.toggle("traced", on));
    item.addEventListener("mouseenter", () => trace(true));
    item.addEventListener("mouseleave", () => trace(false));
    return item;
  }

  function draw() {
    const scene = model.get("scene");
    const focused = [...drawing.querySelectorAll(".node")].indexOf(document.activeElement);
    const lines = scene.edges.map(drawEdge);
    const nodes = scene.nodes.map((node, number) => drawNode(node, number, scene.locked));
    fill(drawing, { viewBox: scene.box.join(" "), "aria-label": scene.description }, []);
    const badges = scene.nodes.filter(({ role }) => role === "x" || role === "y").map(drawBadge);
    drawing.replaceChildren(...lines, ...nodes, ...badges);
    nodes[focused]?.focus({ preventScroll: true });
    board.classList.toggle("wide", scene.wide);
    board.style.setProperty("--drawn-width", scene.box[2]);
    modes.hidden = Boolean(scene.fixed); // a recorded page holds one choice of X and Y
    modes.style.visibility = scene.locked ? "hidden" : "visible";
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.role === mode);
    notice.textContent = scene.notice;
    status.replaceChildren(
      ...["question", "verdict", "information"].map((key) => html("div", { class: key }, scene[key])),
    );
    paths.replaceChildren(...scene.paths.map((path) => drawPath(path, lines)));
    note.textContent = scene.note;
  }

  draw();
  model.on("change:scene", draw);
  return () => model.off("change:scene", draw);
}

export default { render };
