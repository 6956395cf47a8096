// In the course's notebooks, Find sees what the student can see: nothing under the veil,
// and nothing in a closed fold.
import { holdsFolds, isShown } from "./page.js";

export function once({ cells: { CellSearchProvider }, search: { HTMLSearchEngine } }) {
  const search = HTMLSearchEngine.search.bind(HTMLSearchEngine);
  HTMLSearchEngine.search = async (query, root) => {
    const matches = await search(query, root);
    const isOurs = root.closest?.(".potts-course");
    return matches.filter(({ node }) => !isOurs || isShown(node.parentElement));
  };

  // Each search makes a finder for each cell, and begins by calling this.
  const { setIsActive } = CellSearchProvider.prototype;
  CellSearchProvider.prototype.setIsActive = function (isActive) {
    if (holdsFolds(this.cell) && this.cell.rendered) searchAsDrawn(this);
    return setIsActive.call(this, isActive && !this.cell.node.inert);
  };
}

/** JupyterLab searches a cell's source, and opens it at a match. This searches its text instead. */
function searchAsDrawn(finder) {
  const text = finder.renderedProvider;
  const fixed = (match) => (match ? { ...match, readOnly: true } : undefined);
  const overrides = {
    get matchesCount() {
      return text.matchesCount;
    },
    get currentMatchIndex() {
      return text.currentMatchIndex;
    },
    startQuery: (query) => text.startQuery(finder.isActive ? query : null),
    getCurrentMatch: () => fixed(text.currentMatch),
    highlightNext: async (_, options) => fixed(await text.highlightNext(false, options)),
    highlightPrevious: async (_, options) => fixed(await text.highlightPrevious(false, options)),
    isReadOnlyProvider: () => true,
  };
  Object.defineProperties(finder, Object.getOwnPropertyDescriptors(overrides));
}
