import { HordeView } from "./horde/view.js";
import { element, show } from "./page.js";
import { TreeView } from "./tree/view.js";

addEventListener("error", (event) => {
  show({ error: event.message });
});

const views = { horde: new HordeView(), tree: new TreeView() };

function currentView(): keyof typeof views {
  return location.hash === "#tree" ? "tree" : "horde";
}

function navigate(): void {
  for (const name of Object.keys(views)) {
    const current = name === currentView();
    element(`${name}-view`, HTMLElement).hidden = !current;
    document.querySelector(`a[href="#${name}"]`)?.setAttribute("aria-current", String(current));
  }
}

function animate(now: number): void {
  views[currentView()].frame(now);
  requestAnimationFrame(animate);
}

addEventListener("hashchange", navigate);
navigate();
requestAnimationFrame(animate);
