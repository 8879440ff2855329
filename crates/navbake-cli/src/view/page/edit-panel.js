// The part of the side panel that edits the manifest.

import { titleOf } from "./editor.js";
import { element, input } from "./panel.js";
/** @import { Details, Editor, Tool } from "./editor.js" */
/** @import { About } from "./server.js" */

const agentInputs = () => Array.from(element("agent").querySelectorAll("input"));

export const isOpen = () => /** @type {HTMLDetailsElement} */ (element("editor")).open;

/** What the next portal, area or expectation is to be. @returns {Details} */
export function details() {
  const [name, action] = ["edit-name", "edit-action"].map((id) => input(id).value.trim());
  return { name, action, twoWay: input("edit-two-way").checked, cost: Number(input("edit-cost").value) };
}

/** @param {Editor} editor @param {(tool: Tool) => void} choose */
export function attach(editor, choose) {
  for (const button of Array.from(element("tools").querySelectorAll("button"))) {
    button.addEventListener("click", () => choose(/** @type {Tool} */ (button.value)));
  }
  for (const field of agentInputs()) {
    const value = () => (field.value === "" ? null : field.valueAsNumber);
    field.addEventListener("change", () => editor.edit({ do: "set-agent", values: { [field.name]: value() } }));
  }
  element("undo").addEventListener("click", () => editor.send("undo"));
  element("save").addEventListener("click", () => editor.send("save"));
  addEventListener("keydown", (event) => {
    const isUndo = event.key === "z" && !(event.target instanceof HTMLInputElement);
    if (!(event.ctrlKey || event.metaKey) || !(isUndo || event.key === "s")) return;
    event.preventDefault();
    editor.send(isUndo ? "undo" : "save");
  });
}

/** @param {About} about @param {Editor} editor */
export function showManifest({ manifest }, editor) {
  element("edit-controls").hidden = manifest === null;
  element("edit-absent").hidden = manifest !== null;
  for (const field of agentInputs()) {
    if (field !== document.activeElement) field.value = String(manifest?.agent[field.name] ?? "");
  }
  const rows = (manifest?.entries ?? []).map((entry) => {
    const button = Object.assign(document.createElement("button"), { textContent: "Remove", className: "note" });
    button.addEventListener("click", () => editor.remove(entry));
    const row = document.createElement("div");
    row.append(Object.assign(document.createElement("span"), { textContent: titleOf(entry) }), button);
    return row;
  });
  element("entries").replaceChildren(...rows);
}

/** @param {Editor} editor @param {number} unsaved */
export function showState({ prompt, error }, unsaved) {
  const count = unsaved > 0 ? `${unsaved} not saved.` : "All saved.";
  element("edit-state").textContent = prompt || [error, count].filter(Boolean).join("\n");
  for (const id of ["undo", "save"]) input(id).disabled = unsaved === 0;
}
