// Helpers that build the DOM. Strings become text nodes, so a road name cannot inject markup.

/** @type {(id: string) => HTMLElement} */
export const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
export const createElement = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

/** @type {(content: (Node | string)[], onclick: () => void, isPressed?: boolean) => HTMLElement} */
export const createButton = (content, onclick, isPressed) =>
  Object.assign(createElement("button", ...content), {
    onclick,
    ariaPressed: isPressed?.toString() ?? null,
  });
