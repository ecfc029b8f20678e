// Reading the controls and writing the figures.

export function element<T extends HTMLElement>(id: string, Type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof Type)) throw new Error(`the page has no ${Type.name} #${id}`);
  return found;
}

export function slider(id: string): number {
  return element(id, HTMLInputElement).valueAsNumber;
}

export function checked(id: string): boolean {
  return element(id, HTMLInputElement).checked;
}

export function chosen(name: string): string | undefined {
  return document.querySelector<HTMLInputElement>(`input[name="${name}"]:checked`)?.value;
}

/** Sets the text of the elements with these ids. */
export function show(figures: Record<string, string | number>): void {
  for (const [id, value] of Object.entries(figures)) {
    const text = typeof value === "number" ? value.toLocaleString("en") : value;
    const target = element(id, HTMLElement);
    if (target.textContent !== text) target.textContent = text;
  }
}

/** A colour from the style sheet. */
export function color(
  name: "stage" | "raised" | "text" | "muted" | "cool" | "warm" | "hot" | "cell",
) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
