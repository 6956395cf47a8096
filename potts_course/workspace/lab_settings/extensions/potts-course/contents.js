// A heading can give an answer away too, so those of veiled cells leave the table of contents.
import { oncePerFrame } from "./page.js";

export async function once({ app }) {
  await app.restored;
  const panels = ["left", "right"].flatMap((side) => [...app.shell.widgets(side)]);
  const contents = panels.find((panel) => panel.id === "table-of-contents");
  if (!contents) return; // it can be switched off
  const refresh = oncePerFrame(() => {
    const headings = contents.model?.headings ?? [];
    contents.node.querySelectorAll(".jp-tocItem").forEach((item, k) => {
      item.style.display = headings[k]?.cellRef?.node.inert ? "none" : "";
    });
  });
  const changes = new MutationObserver(refresh);
  changes.observe(contents.node, { childList: true, characterData: true, subtree: true });
  changes.observe(app.shell.node, { attributeFilter: ["inert"], subtree: true });
  refresh();
}
