import { csrfToken } from "../api.js";
import { find } from "../dom.js";

const root = find("#swagger", HTMLElement);
const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followTheme);
followTheme();

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: root,
  url: root.dataset.url,
  // By default the description would be sent to an outside service to be checked.
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  filter: true,
  /** @param {{headers: Record<string, string>}} request */
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = csrfToken();
    return request;
  },
});
