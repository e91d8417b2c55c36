// The dialog in which a button asks for its options.

/** @import { Form } from "./shapes.js" */
import { byId, make } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("form"));
byId("form-cancel").onclick = () => dialog.close();

/**
 * @param {Form} form
 * @param {(options: Record<string, string>) => Promise<string>} send Resolves to a fault, which keeps it open, or "".
 */
export function ask(form, send) {
  const inputs = form.fields.map((field) => make("input", { name: field.name, autocomplete: "off", autocapitalize: "off" }));
  const labels = form.fields.map((field, index) => {
    const hint = field.hint === field.label ? [] : [make("small", { className: "quiet" }, field.hint)];
    return make("label", {}, field.label, ...hint, inputs[index]);
  });
  byId("form-title").textContent = form.title;
  byId("form-fault").textContent = "";
  byId("form-fields").replaceChildren(...labels);
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    byId("form-fault").textContent = await send(Object.fromEntries(inputs.map((each) => [each.name, each.value])));
  };
  dialog.showModal();
}

export const closeForm = () => dialog.close();
