// Makes the page's elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Gives a button an icon and a name.
 * @param {HTMLButtonElement} button
 * @param {string} name
 * @param {string} path The icon, as SVG path data in a square of 24.
 */
export function setIcon(button, name, path) {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  button.replaceChildren(icon);
  button.title = name;
  button.setAttribute("aria-label", name);
}

/**
 * @param {string} id
 * @param {string} name
 * @param {string} path
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
export function iconButton(id, name, path, onclick) {
  const button = element("button", { id, onclick });
  setIcon(button, name, path);
  return button;
}
