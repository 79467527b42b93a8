// Typed access to the page's elements.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new TypeError(`the page has no ${type.name} at ${selector}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const button = (id) => find(`#${id}`, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(`#${id}`, HTMLInputElement);
/** @param {string} id */
export const select = (id) => find(`#${id}`, HTMLSelectElement);

/**
 * Leaves equal text alone, so that a selection stays and a screen reader does not repeat it.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Fills a container with buttons. Those that stay are not replaced, so that none is lost under a click.
 * @param {HTMLElement} container
 * @param {{text: string, act: () => void}[]} buttons
 */
export function setButtons(container, buttons) {
  while (container.children.length > buttons.length) container.lastElementChild?.remove();
  buttons.forEach(({ text, act }, i) => {
    const control = container.querySelectorAll("button")[i] ?? container.appendChild(document.createElement("button"));
    setText(control, text);
    control.onclick = act;
  });
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function draw(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.append(...children);
  return shape;
}
